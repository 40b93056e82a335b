"""The source text of the parts of a statement, which is how facts hold them."""

from __future__ import annotations

import ast
import functools
import sys
from importlib.util import decode_source
from typing import TYPE_CHECKING, Literal

from .facts import WrittenParameter, WrittenTypeParameter

if TYPE_CHECKING:
    from ..model.api import ParameterKind

_STARS: dict[str, Literal["", "*", "**"]] = {"TypeVarTuple": "*", "ParamSpec": "**"}
# Most parameters are like many others, and one that is shared is stored and loaded once.
_shared_parameter = functools.cache(WrittenParameter)


def decoded(source: bytes) -> str:
    """Line ends go first, as in the compiler: they say where a `coding` comment may stand."""
    return decode_source(source.replace(b"\r\n", b"\n").replace(b"\r", b"\n"))


class SourceText:
    def __init__(self, source: str) -> None:
        self.lines = source.encode("utf-8", "surrogatepass").split(b"\n")  # columns count bytes

    def of(self, node: ast.expr) -> str:
        first = node.lineno - 1
        last = (node.end_lineno or node.lineno) - 1
        if first == last:
            return sys.intern(self.lines[first][node.col_offset : node.end_col_offset].decode())
        lines = self.lines[first : last + 1]
        lines[0] = lines[0][node.col_offset :]
        lines[-1] = lines[-1][: node.end_col_offset]
        return b"\n".join(lines).decode()

    def of_optional(self, node: ast.expr | None) -> str | None:
        return None if node is None else self.of(node)

    def parameters(self, args: ast.arguments) -> tuple[WrittenParameter, ...]:
        positional = args.posonlyargs + args.args
        defaults: list[ast.expr | None] = [None] * (len(positional) - len(args.defaults))
        defaults += args.defaults
        parameters = []
        for index, arg in enumerate(positional):
            if index < len(args.posonlyargs):
                parameters.append(self._parameter(arg, "positional_only", defaults[index]))
            else:
                parameters.append(self._parameter(arg, "positional", defaults[index]))
        if args.vararg:
            parameters.append(self._parameter(args.vararg, "var_positional", None))
        for arg, default in zip(args.kwonlyargs, args.kw_defaults, strict=True):
            parameters.append(self._parameter(arg, "keyword_only", default))
        if args.kwarg:
            parameters.append(self._parameter(args.kwarg, "var_keyword", None))
        return tuple(parameters)

    def _parameter(
        self, arg: ast.arg, kind: ParameterKind, default: ast.expr | None
    ) -> WrittenParameter:
        annotation = self.of_optional(arg.annotation)
        return _shared_parameter(arg.arg, kind, annotation, self.of_optional(default))

    def type_parameters(self, node: ast.stmt) -> tuple[WrittenTypeParameter, ...]:
        """Through `getattr`, because Python has had them only since 3.12."""
        parameters = []
        for each in getattr(node, "type_params", ()):
            stars = _STARS.get(type(each).__name__, "")
            bound = self.of_optional(getattr(each, "bound", None))
            default = self.of_optional(getattr(each, "default_value", None))
            parameters.append(WrittenTypeParameter(each.name, stars, bound, default))
        return tuple(parameters)
