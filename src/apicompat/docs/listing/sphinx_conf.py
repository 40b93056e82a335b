"""What a Sphinx project's `conf.py` says. The file is parsed, and never run."""

from __future__ import annotations

import ast
import functools
import re
import textwrap
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from apicompat.docs.listing.markup import Line, lines_of
from apicompat.source.evaluation import Evaluator, NotConstantError
from apicompat.system.errors import ApicompatError
from apicompat.system.files import read_bytes, shown

# What only running the file would show. It is a string, so that a text around it is still known.
_COMPUTED = "\N{REPLACEMENT CHARACTER}"
_EXCLUSIONS = ("exclude_patterns", "templates_path", "html_static_path", "html_extra_path")
_LOADS_MORE = re.compile(rb"\b(exec|execfile|setup_extension|add_source_suffix)\(")
_FAULTS = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)
_WILDCARDS = {"**": ".*", "*": "[^/]*", "?": "[^/]"}


@dataclass(frozen=True)
class SphinxSite:
    folder: Path  # of its sources
    suffixes: Mapping[str, bool]  # of its pages, each with whether it means Markdown
    included: re.Pattern[str]
    excluded: re.Pattern[str]
    prolog: Sequence[Line]
    epilog: Sequence[Line]
    autodoc_options: Mapping[str, str]  # as a directive writes them

    def builds(self, file: Path) -> bool:
        if not file.name.endswith(tuple(self.suffixes)) or not file.is_relative_to(self.folder):
            return False
        path = file.relative_to(self.folder)
        if any(self.excluded.fullmatch(each.as_posix()) for each in (path, *path.parents[:-1])):
            return False
        return self.included.fullmatch(path.as_posix()) is not None


def conf_file_in(folder: Path) -> Path | None:
    return folder / "conf.py" if (folder / "conf.py").is_file() else None


def read_sphinx_site(conf: Path) -> SphinxSite:
    reader = _ConfReader(conf)
    values = reader.values
    included = _strings(values["include_patterns"])
    excluded = [each for key in _EXCLUSIONS for each in _strings(values.get(key))]
    return SphinxSite(
        _source_folder(conf, values),
        _suffixes(values, reader.is_complete),
        _pattern(["**"] if _COMPUTED in "".join(included) else included, conf),
        _pattern([*excluded, "**/_sources", ".#*", "**/.#*"], conf),
        reader.lines("rst_prolog"),
        reader.lines("rst_epilog"),
        _autodoc_options(values.get("autodoc_default_options")),
    )


def _strings(value: object) -> list[str]:
    if isinstance(value, list | tuple | set | dict):
        return [each for each in value if isinstance(each, str)]
    return [value] if isinstance(value, str) else []


def _source_folder(conf: Path, values: Mapping[str, Any]) -> Path:
    """The file's own, unless the first page is just below it, as `sphinx-build -c` allows."""
    root = Path(str(values.get("root_doc") or values.get("master_doc") or "index"))
    for folder in (conf.parent, conf.parent / "source", conf.parent / "src"):
        if any(each.stem == root.name for each in (folder / root).parent.glob("*.*")):
            return folder
    return conf.parent


def _suffixes(values: Mapping[str, Any], is_complete: bool) -> dict[str, bool]:
    extensions = _strings(values.get("extensions", _COMPUTED))
    stated = values.get("source_suffix", ".rst" if is_complete else _COMPUTED)
    suffixes = {each: each in (".md", ".markdown", ".myst") for each in _strings(stated)}
    if isinstance(stated, dict):
        for suffix in suffixes:
            suffixes[suffix] |= stated[suffix] in ("markdown", "myst", "myst-nb")
    if _COMPUTED in suffixes:
        suffixes = {".rst": False, ".txt": False} | suffixes
    # Any extension but Sphinx's own may load a Markdown parser.
    if not is_complete or not all(each.startswith("sphinx.ext.") for each in extensions):
        suffixes[".md"] = True
    return suffixes


def _pattern(globs: Sequence[str], conf: Path) -> re.Pattern[str]:
    """Unlike in `fnmatch` and `glob`, only `**` matches a slash, and it does so anywhere."""

    def translated(part: re.Match[str]) -> str:
        if len(part[0]) > 2:
            return part[0].replace("\\", "\\\\").replace("[^", r"[\^").replace("[!", "[^/")
        return _WILDCARDS.get(part[0]) or re.escape(part[0])

    try:
        return re.compile("|".join(re.sub(r"\*\*|\[[^]]+\]|.", translated, x) for x in globs))
    except re.error as error:
        raise ApicompatError(f"{shown(conf)} has a bad pattern of files: {error.msg}") from None


def _autodoc_options(stated: object) -> dict[str, str]:
    """A flag is on if it is there at all, even as False."""
    options = {}
    for name, value in stated.items() if isinstance(stated, dict) else ():
        if value is not False or name != "members":
            options[name] = value.strip(_COMPUTED) if isinstance(value, str) else ""
    return options


class _ConfReader(Evaluator):
    """Follows the assignments in order. Where a part of a value is unknown, the rest is kept."""

    def __init__(self, conf: Path) -> None:
        self.values: dict[str, Any] = {"include_patterns": ["**"]}
        self.is_complete = True  # it takes no settings from elsewhere
        self._places: dict[str, tuple[Path, int]] = {}
        super().__init__(
            lambda parts: self.values.get(".".join(parts), _COMPUTED),
            lambda parts: ".".join(["builtins", *parts]),
        )
        self._files: set[Path] = set()
        self._read_file(conf)

    def lines(self, name: str) -> list[Line]:
        text = self.values.get(name)
        return lines_of(text, *self._places[name]) if isinstance(text, str) else []

    def _read_file(self, file: Path) -> None:
        self._files.add(file)
        source = read_bytes(file)
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(source)
        except (SyntaxError, ValueError) as error:
            raise ApicompatError(f"can't read {shown(file)}: {error}") from None
        self.is_complete &= not _LOADS_MORE.search(source)
        self._read(tree, file)

    def _read(self, node: ast.AST, file: Path) -> None:
        match node:
            case ast.Assign([*_, target], value) | ast.AnnAssign(target, _, ast.expr() as value):
                self._assign(target, self._value(value), (file, value.lineno))
            case ast.AugAssign(target, ast.Add() | ast.BitOr(), value):
                joined = _joined(self._value(target), self._value(value))
                self._assign(target, joined, (file, value.lineno))
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), method)) as call):
                self._change(name, method, call)
            case ast.ImportFrom(str(module), [ast.alias("*")]):
                beside = file.with_name(f"{module}.py")
                self.is_complete &= beside.is_file()
                if beside.is_file() and beside not in self._files:
                    self._read_file(beside)
            case ast.Module() | ast.If() | ast.Try() | ast.With() | ast.For():
                self._read_block(node, file)

    def _read_block(self, node: ast.AST, file: Path) -> None:
        """A page that is left out only under some condition is built otherwise."""
        excluded = _strings(self.values.get("exclude_patterns"))
        included = _strings(self.values["include_patterns"])
        for child in ast.iter_child_nodes(node):
            self._read(child, file)
        if isinstance(node, ast.If):
            later = _strings(self.values.get("exclude_patterns"))
            self.values["exclude_patterns"] = [each for each in excluded if each in later]
            self.values["include_patterns"] = list(
                {*included, *_strings(self.values["include_patterns"])}
            )

    def _assign(self, target: ast.expr, value: Any, place: tuple[Path, int]) -> None:
        match target:
            case ast.Name(name):
                self.values[name] = value
                self._places[name] = place
            case ast.Subscript(ast.Name(name), ast.Constant(key)) if name in self.values:
                self.values[name] = _joined(self.values[name], {key: value})

    def _change(self, name: str, method: str, call: ast.Call) -> None:
        if name not in self.values:
            return
        value, arguments = self.values[name], list(map(self._value, call.args))
        if method in ("append", "insert"):
            self.values[name] = _joined(value, arguments[-1:])
        elif method in ("extend", "update"):
            keywords = {each.arg: self._value(each.value) for each in call.keywords}
            self.values[name] = _joined(value, arguments[0] if arguments else keywords)
        elif method == "remove":
            self.values[name] = [each for each in _strings(value) if each not in arguments]

    def _value(self, node: ast.expr) -> Any:
        match node:
            case ast.BinOp(left, ast.Add() | ast.BitOr(), right):
                return _joined(self._value(left), self._value(right))
            case ast.Dict(keys, values) if None in keys:  # it unpacks another
                parts = [ast.Dict([k], [v]) if k else v for k, v in zip(keys, values, strict=True)]
                return functools.reduce(_joined, map(self._value, parts), {})
            case ast.Call(function, [text]) if ast.unparse(function).endswith("dedent"):
                return textwrap.dedent(str(self._value(text)))
        try:
            return super()._value(node)
        except (NotConstantError, *_FAULTS):
            match node:
                case ast.Call(ast.Attribute(template, "format")) | ast.BinOp(template, ast.Mod()):
                    return self._value(template)
            return _COMPUTED


def _joined(left: Any, right: Any) -> Any:
    if isinstance(left, str) and isinstance(right, str):
        return left + right
    if isinstance(left, dict):
        return left | (right if isinstance(right, dict) else {_COMPUTED: _COMPUTED})
    if isinstance(right, dict):
        return {_COMPUTED: _COMPUTED} | right
    return _strings(left) + _strings(right)
