"""One canonical spelling for each type, built from the source's structure and never evaluated."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable
from typing import NamedTuple

from .constants import spell
from .expressions import Expressions, public_spelling
from .facts import Binding
from .objects import is_class
from .source import Definition, Origin, Scope, dotted_parts, parse

PRIVATE_CLASS = "_Private"
_TYPING_MODULES = ("typing", "typing_extensions", "collections.abc", "builtins")
_RESPELLED = {
    "AbstractSet": "Set",
    "AsyncContextManager": "contextlib.AbstractAsyncContextManager",
    "ChainMap": "collections.ChainMap",
    "ContextManager": "contextlib.AbstractContextManager",
    "Counter": "collections.Counter",
    "DefaultDict": "collections.defaultdict",
    "Deque": "collections.deque",
    "Dict": "dict",
    "FrozenSet": "frozenset",
    "List": "list",
    "Match": "re.Match",
    "NoReturn": "Never",
    "OrderedDict": "collections.OrderedDict",
    "Pattern": "re.Pattern",
    "Set": "set",
    "Text": "str",
    "Tuple": "tuple",
    "Type": "type",
}
_QUALIFIERS = frozenset(
    "Annotated ClassVar Final NotRequired ReadOnly Required dataclasses.InitVar".split()
)
_VARIABLE_MAKERS = {"TypeVar": "", "ParamSpec": "**", "TypeVarTuple": "*"}
_ARITY = {"Generator": 3, "AsyncGenerator": 2}  # trailing arguments default to None
_LONGEST_ALIAS = 4000
# A type variable is a numbered mark until its place in a signature gives it a name.
_MARK = re.compile("\0(\\d+)\0")


class Variable(NamedTuple):
    prefix: str  # stars, or the variance as + or -
    bound: ast.expr | None
    default: ast.expr | None
    scope: Scope


class Context(NamedTuple):
    scope: Scope
    local: tuple[tuple[str, str], ...] = ()  # names that stand for a ready text


class Annotations:
    def __init__(self, expressions: Expressions) -> None:
        self.expressions = expressions
        self.catalogue, self.source = expressions.constants.catalogue, expressions.source
        self._variables: list[Variable] = []
        self._marks: dict[object, str] = {}
        self._texts: dict[object, str] = {}
        self._contexts: dict[Scope, Context] = {}
        self._class_variables: dict[Scope, dict[str, str]] = {}
        self._aliases: dict[int, list[str]] = {}
        self._expanding: list[int] = []

    def context(self, scope: Scope, binding: Binding | None = None) -> Context:
        """The scope, with the PEP 695 parameters of its class and of the statement itself."""
        if scope not in self._contexts:
            self._contexts[scope] = Context(scope, self._declared(scope.cls, scope))
        context = self._contexts[scope]
        if binding and "type_parameters" in binding:
            return Context(scope, (*context.local, *self._declared(binding, scope)))
        return context

    def _declared(self, binding: Binding, scope: Scope) -> tuple[tuple[str, str], ...]:
        found = []
        for name, (stars, bound, default) in binding.get("type_parameters", {}).items():
            variable = Variable(
                stars, parse(bound) if bound else None, parse(default) if default else None, scope
            )
            found.append((name, self._mark((id(binding), name), variable)))
        return tuple(found)

    def _mark(self, key: object, variable: Variable) -> str:
        if key not in self._marks:
            self._marks[key] = f"\0{len(self._variables)}\0"
            self._variables.append(variable)
        return self._marks[key]

    def template(self, text: str, context: Context) -> str:
        """The type's text, its type variables not yet named."""
        key = (context.scope.around(text), context.local, text)
        if key not in self._texts:
            self._texts[key] = self._text(parse(text), context)
        return self._texts[key]

    def spell(self, text: str, scope: Scope) -> str | None:
        return self.name_variables([self.template(text, self.context(scope))], scope)[0][0]

    def name_variables(
        self, templates: list[str | None], scope: Scope
    ) -> tuple[list[str | None], list[str]]:
        """Call the class's variables T1, T2... and the others U1, U2..., and declare the others."""
        if not any(text and "\0" in text for text in templates):
            return templates, []
        names = dict(self._variables_of_class(scope))
        fresh = [mark for mark in _marks_in(filter(None, templates)) if mark not in names]
        names.update((mark, f"U{index}") for index, mark in enumerate(fresh, 1))
        texts = [text and _substitute(text, names) for text in templates]
        return texts, [self._declaration(mark, names, variance=False) for mark in fresh]

    def class_parameters(self, scope: Scope) -> list[str]:
        names = self._variables_of_class(scope)
        return [self._declaration(mark, names, variance=True) for mark in names]

    def _variables_of_class(self, scope: Scope) -> dict[str, str]:
        if scope not in self._class_variables:
            context = self.context(scope)
            outside = Context(Scope(scope.module, 0, scope.enclosed), context.local)
            generic = [
                self.template(base, outside) for base in scope.cls.get("bases", ()) if "[" in base
            ]
            declared = [text for text in generic if text.startswith(("Generic[", "Protocol["))]
            marks = [mark for _, mark in context.local] or _marks_in(declared or generic)
            self._class_variables[scope] = {mark: f"T{i}" for i, mark in enumerate(marks, 1)}
        return self._class_variables[scope]

    def _declaration(self, mark: str, names: dict[str, str], *, variance: bool) -> str:
        variable = self._variables[int(mark.strip("\0"))]
        context = self.context(variable.scope)
        text = (variable.prefix if variance else variable.prefix.strip("+-")) + names[mark]
        if variable.bound:
            text += ": " + self._text(variable.bound, context)
        if variable.default:
            text += " = " + self._text(variable.default, context)
        return _substitute(text, names)

    def describe_variable(self, definition: Definition) -> str | None:
        """`TypeVar("T", bound=X)` as `T1: X`; None if the statement makes no type variable."""
        mark = self._variable(definition)
        return mark and self._declaration(mark, {mark: "T1"}, variance=True)

    def describe_alias(self, definition: Definition) -> str | None:
        binding, scope = definition.binding, definition.scope
        if "expression" not in binding:
            return None
        node, form = parse(binding["expression"]), "{}"
        if isinstance(node, ast.Call):
            maker = self._maker(node, scope)
            if maker not in ("NewType", "TypeAliasType") or len(node.args) < 2:
                return None
            node, form = node.args[1], "NewType[{}]" if maker == "NewType" else form
        return self.spell_node(node, scope, binding, form)

    def spell_node(
        self, node: ast.expr, scope: Scope, binding: Binding | None = None, form: str = "{}"
    ) -> str | None:
        template = form.format(self._text(node, self.context(scope, binding)))
        return self.name_variables([template], scope)[0][0]

    def qualifiers(self, node: ast.expr, scope: Scope) -> set[str]:
        """`ClassVar`, `NotRequired` and the like, around a type."""
        found: set[str] = set()
        node = _unquoted(node)
        while True:
            parts = dotted_parts(node.value if isinstance(node, ast.Subscript) else node)
            origin = parts and self.source.resolve(scope, parts, typing=True)
            name = _foreign(origin.dotted) if origin and not origin.definition else ""
            if name not in _QUALIFIERS:
                return found
            found.add(name)
            if not isinstance(node, ast.Subscript):
                return found
            node = _unquoted(_arguments(node)[0])

    def _text(self, node: ast.expr, context: Context) -> str:
        return _join(self._union(node, context))

    def _union(self, node: ast.expr, context: Context) -> list[str]:
        """The alternatives of a type: one, unless it is a union."""
        node = _unquoted(node)
        if parts := dotted_parts(node):
            return self._named(parts, None, context)
        match node:
            case ast.Constant(value):
                return [spell(value)]
            case ast.BinOp(left, ast.BitOr(), right):
                return self._union(left, context) + self._union(right, context)
            case ast.Subscript(value) if parts := dotted_parts(value):
                return self._named(parts, _arguments(node), context)
            case ast.List(elts):
                return ["[" + ", ".join(self._text(each, context) for each in elts) + "]"]
            case ast.Tuple(elts):
                return ["(" + ", ".join(self._text(each, context) for each in elts) + ")"]
            case ast.Starred(value):
                return [f"Unpack[{self._text(value, context)}]"]
            case ast.Call(ast.Name("type"), [ast.Constant(None)]):
                return ["None"]
        return [self.expressions.spell(node, context.scope)]

    def _named(
        self, parts: list[str], arguments: list[ast.expr] | None, context: Context
    ) -> list[str]:
        for name, text in reversed(context.local):
            if name == parts[0]:
                return [".".join([text, *parts[1:]])]
        origin = self.source.resolve(context.scope, parts, typing=True)
        definition = origin.definition
        if definition is None and not self.source.owns(origin.dotted):
            if re.search(r"\._[^._]\w*$", origin.dotted):
                return [PRIVATE_CLASS]
            return self._applied(_foreign(origin.dotted), arguments, context)
        if definition and (mark := self._variable(definition)):
            return [".".join([mark, *origin.rest])]
        if path := self.catalogue.path_of(origin):
            return self._applied(".".join([path, *origin.rest]), arguments, context)
        if definition and "expression" in definition.binding and not origin.rest:
            expanded = self._alias(definition, arguments, context)
            if expanded:
                return expanded
        return self._unexported(origin, arguments, context)

    def _unexported(
        self, origin: Origin, arguments: list[ast.expr] | None, context: Context
    ) -> list[str]:
        name = (origin.dotted.rpartition(".")[2], *origin.rest)[-1]
        if not name.startswith("_"):
            return self._applied(name, arguments, context)
        cls = origin.runtime()
        ancestors = self.catalogue.ancestors(cls) if is_class(cls) else []
        base = ancestors and self.catalogue.type_name(ancestors[0])
        return [f"{PRIVATE_CLASS}[{_foreign(base)}]" if base else PRIVATE_CLASS]

    def _alias(
        self, definition: Definition, arguments: list[ast.expr] | None, context: Context
    ) -> list[str] | None:
        """What a private alias stands for."""
        binding = definition.binding
        node = parse(binding["expression"])
        inside = self.context(definition.scope, binding)
        if isinstance(node, ast.Call):
            if self._maker(node, definition.scope) not in ("NewType", "TypeAliasType"):
                return None
            node = node.args[1] if len(node.args) > 1 else ast.Constant(...)
        if dotted_parts(node) and id(binding) not in self._expanding:  # another name for a class
            self._expanding.append(id(binding))
            head = self._union(node, inside)
            self._expanding.pop()
            if len(head) == 1 and "[" not in head[0] and "\0" not in head[0]:
                return self._applied(head[0], arguments, context)
        if id(binding) in self._expanding:
            return ["Any"]  # a recursive alias
        found = self._aliases.get(id(binding))
        if found is None:
            outermost = not self._expanding
            self._expanding.append(id(binding))
            found = list(dict.fromkeys(self._union(node, inside)))
            self._expanding.pop()
            if sum(map(len, found)) > _LONGEST_ALIAS:
                found = [PRIVATE_CLASS]
            if outermost:  # inside another alias, the text depends on where a cycle is cut
                self._aliases[id(binding)] = found
        own = [mark for _, mark in self._declared(binding, definition.scope)]
        marks = own or _marks_in(
            [self._unsorted(node, inside, binding)] if any("\0" in t for t in found) else []
        )
        values = [self._union(each, context) for each in arguments or ()]
        given = dict(zip(marks, values, strict=False))
        texts = {mark: _join(value) for mark, value in given.items()}
        return [part for text in found for part in given.get(text) or [_substitute(text, texts)]]

    def _unsorted(self, node: ast.expr, context: Context, binding: Binding) -> str:
        """The names in a type in the order written, which is the order of an alias's parameters."""
        self._expanding.append(id(binding))
        names = (each for each in _walk(node) if isinstance(each, ast.Name))
        text = " ".join(self._text(name, context) for name in names)
        self._expanding.pop()
        return text

    def _applied(self, name: str, arguments: list[ast.expr] | None, context: Context) -> list[str]:
        if arguments is None:
            return ["Any" if name == "Final" else name]
        if name == "Literal":
            return [part for each in arguments for part in self._literal(each, context)]
        if name in _QUALIFIERS and arguments:
            return self._union(arguments[0], context)
        if name in ("Union", "Optional"):
            parts = [part for each in arguments for part in self._union(each, context)]
            return [*parts, "None"] if name == "Optional" else parts
        texts = [self._text(each, context) for each in arguments] or ["()"]
        texts += ["None"] * (_ARITY.get(name, 0) - len(texts))
        return [f"{name}[{', '.join(texts)}]"]

    def _literal(self, node: ast.expr, context: Context) -> list[str]:
        if isinstance(node, ast.Subscript | ast.Name):
            return self._union(node, context)
        text = self.expressions.spell(node, context.scope)
        return [text if text == "None" else f"Literal[{text}]"]

    def _maker(self, call: ast.Call, scope: Scope) -> str:
        parts = dotted_parts(call.func)
        return (
            self.source.resolve(scope, parts, typing=True).dotted.rpartition(".")[2]
            if parts
            else ""
        )

    def _variable(self, definition: Definition) -> str | None:
        binding = definition.binding
        if id(binding) in self._marks:
            return self._marks[id(binding)]
        call = parse(binding.get("expression", "..."))
        if not isinstance(call, ast.Call):
            return None
        prefix = _VARIABLE_MAKERS.get(self._maker(call, definition.scope))
        if prefix is None:
            return None
        options = {keyword.arg: keyword.value for keyword in call.keywords}
        for option, sign in (("covariant", "+"), ("contravariant", "-")):
            if getattr(options.get(option), "value", False) is True:
                prefix = sign
        bound = ast.Tuple(call.args[1:]) if call.args[1:] else options.get("bound")
        return self._mark(
            id(binding), Variable(prefix, bound, options.get("default"), definition.scope)
        )


def _foreign(dotted: str) -> str:
    module, _, name = dotted.rpartition(".")
    if module in ("typing", "typing_extensions"):
        return _RESPELLED.get(name, name)
    if dotted == "types.NoneType":
        return "None"
    return name if module in _TYPING_MODULES else public_spelling(dotted)


def _unquoted(node: ast.expr) -> ast.expr:
    while isinstance(node, ast.Constant) and isinstance(node.value, str):
        inner = parse(node.value.strip())
        if isinstance(inner, ast.Constant) and inner.value is ...:
            return ast.Name("Any")  # prose, not a type
        node = inner
    return node


def _walk(node: ast.AST) -> Iterable[ast.AST]:
    node = _unquoted(node) if isinstance(node, ast.expr) else node
    yield node
    for child in ast.iter_child_nodes(node):
        yield from _walk(child)


def _arguments(node: ast.Subscript) -> list[ast.expr]:
    return node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]


def _order(text: str) -> tuple[bool, str]:
    return text == "None", _MARK.sub("", text) if "\0" in text else text


def _join(alternatives: list[str]) -> str:
    if len(alternatives) == 1:
        return alternatives[0]
    unique = dict.fromkeys(alternatives)
    literals = sorted(text[8:-1] for text in unique if text.startswith("Literal["))
    others = [text for text in unique if not text.startswith("Literal[")]
    if literals:
        others.append(f"Literal[{', '.join(literals)}]")
    return " | ".join(sorted(others, key=_order)) or "Never"


def _marks_in(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(match[0] for text in texts for match in _MARK.finditer(text)))


def _substitute(text: str, names: dict[str, str]) -> str:
    return _MARK.sub(lambda match: names.get(match[0], "Any"), text)
