"""What the package tells those who use something deprecated, as far as its source shows."""

from __future__ import annotations

import ast
import inspect
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ..model.api import Attribute, Function
from ..model.insides import Notice
from ..source.bodies import SOUNDS_LIKE_A_WARNING
from ..source.definitions import Caller, callee_of, caller_in, origin_of
from ..source.facts import expression_of
from ..source.scopes import AnyDefinition, Definition, Scope, defines_function, definition_of
from ..source.statements import assigned_pairs, local_imports
from ..source.syntax import FunctionNode, called_name, dotted_parts, last_name, statements_in
from .inputs.files import definition_at, tree_of
from .members.described import Described, DescribedMembers
from .objects import attempt, inner_function, instance_dict
from .package import Package

_SENTENCE = 3  # words; fewer may be a version, or a name for a helper to put into words
_MOST_STEPS = 8
_GAP = "..."
_TWO_WORDS = re.compile(r"[^\W\d]\S* +\W*[^\W\d]")
_FOR_A_SUCCESSOR = re.compile(r"alternative|instead|replace|successor|^new($|_)|^use$")
_PLACEHOLDER = re.compile(r"%(?:\((\w+)\))?[sdr]|\{(\w*)[^{}]*\}")
_DIRECTIVE = re.compile(r"^( *)\.\. deprecated::.*((?:\n(?:\1 +\S.*)?)+)", re.MULTILINE)


class _Place(NamedTuple):
    """Where an expression stands."""

    caller: Caller
    statements: list[ast.stmt]
    name: str  # of what is deprecated
    arguments: Mapping[str, str]  # in a helper: the texts that it was given
    depth: int = 0


def gather_notices(package: Package, members: DescribedMembers) -> dict[str, Notice]:
    """By path. A parameter's is `path(name)`, and a setter's or a deleter's `path(setter)`."""
    notices: dict[str, Notice] = {}
    for path, described in members.items():
        notices.update((path + part, each) for part, each in _of_member(package, described))
    for path, cls in package.classes.items():
        notices[path] = _of_object(package, cls, package.statements.find(cls), is_marked=False)
    for path, module in package.modules.items():
        if module.file and module.file.facts.warnings:
            body = tree_of(module.file.path).body
            place = _Place(Caller(Scope(module.file), is_module=True), body, path, {})
            notices[path] = _of_calls(package, _calls_in(body), place)
    return {path: notice for path, notice in notices.items() if notice != Notice()}


def _of_member(package: Package, described: Described) -> Iterator[tuple[str, Notice]]:
    member, definition = described.member, described.definition
    value = inner_function(described.value)
    if member.deprecated:
        yield "", _of_object(package, value.fget if type(value) is property else value, definition)
    if isinstance(member, Function):
        for name in member.deprecated_args:
            yield f"({name})", _of_parameter(package, name, definition)
    if isinstance(member, Attribute) and definition:
        accessors = {"setter": member.deprecated_setter, "deleter": member.deprecated_deleter}
        for kind in filter(accessors.get, accessors):
            for binding in definition.siblings:
                accessor = Definition(definition.file, binding)
                if defines_function(accessor) and kind in accessor.binding.decorators:
                    yield f"({kind})", _of_object(package, None, accessor)


def _of_object(
    package: Package, value: object, definition: AnyDefinition | None, is_marked: bool = True
) -> Notice:
    """Unless it `is_marked` as deprecated, only a decorator gives it a notice."""
    message = instance_dict(value).get("__deprecated__")  # what `warnings.deprecated` was given
    message = message if type(message) is str else ""
    node = _node_of(definition)
    if definition is None or node is None:
        return Notice(message)
    place = _place_in(definition, node)
    decorators = [
        each if isinstance(each, ast.Call) else ast.Call(each, [], [])
        for each in node.decorator_list
    ]
    calls = [each for each in decorators if not re.search("arg|param", called_name(each))]
    calls += _calls_in(node.body)
    sure = [each for each in calls if SOUNDS_LIKE_A_WARNING.search(called_name(each))]
    if not (is_marked or sure or message):
        return Notice()
    written = _of_calls(package, sure or calls, place)
    message = message or written.message or _in_docstring(value)
    return Notice(message, written.successor, _delegate_of(node))


def _of_parameter(package: Package, name: str, definition: AnyDefinition | None) -> Notice:
    node = _node_of(definition)
    if definition is None or node is None:
        return Notice()
    place = _place_in(definition, node)
    decorators = [each for each in node.decorator_list if name in _words_in(each)]
    calls = [each for each in decorators if isinstance(each, ast.Call)]
    successor = next(filter(None, (_renamed_to(name, each) for each in calls)), "")
    for statement in place.statements:
        if isinstance(statement, ast.If) and name in _words_in(statement.test):
            calls += _calls_in([*statement.body, *statement.orelse])
    written = _of_calls(package, calls, place)
    return Notice(written.message, written.successor or successor)


def _node_of(definition: AnyDefinition | None) -> FunctionNode | ast.ClassDef | None:
    return definition_at(definition.file.path, definition.binding.line) if definition else None


def _place_in(definition: AnyDefinition, node: FunctionNode | ast.ClassDef) -> _Place:
    caller = caller_in(definition) if defines_function(definition) else Caller(definition.scope)
    name = caller.cls.binding.name if caller.cls and node.name.endswith("__") else node.name
    return _Place(caller, statements_in(node.body), name, {})


def _calls_in(block: list[ast.stmt]) -> list[ast.Call]:
    """Those that stand alone and sound like a warning, or else the first: it may be a helper."""
    values = [each.value for each in block if isinstance(each, ast.Expr)]
    calls = [each for each in values if isinstance(each, ast.Call)]
    return [each for each in calls if SOUNDS_LIKE_A_WARNING.search(called_name(each))] or calls[:1]


def _words_in(node: ast.AST) -> set[object]:
    """Its names, keywords and constants."""
    return {
        getattr(each, field)
        for each in ast.walk(node)
        for field in ("id", "arg", "value")
        if type(getattr(each, field, None)) is str
    }


def _renamed_to(name: str, decorator: ast.Call) -> str:
    """For `@renamed(old="new")` and `@renamed("old", "new")`."""
    for keyword in decorator.keywords:
        if keyword.arg == name and isinstance(keyword.value, ast.Constant):
            return str(keyword.value.value)
    match decorator.args:
        case [ast.Constant(str(old)), ast.Constant(str(new)), *_] if old == name:
            return new
    return ""


def _delegate_of(node: FunctionNode | ast.ClassDef) -> str:
    """What a function hands all its work to, or a class's only base."""
    if isinstance(node, ast.ClassDef):
        return ".".join(dotted_parts(node.bases[0]) or ()) if len(node.bases) == 1 else ""
    *earlier, last = node.body
    result = last.value if isinstance(last, (ast.Return, ast.Expr)) else None
    result = result.value if isinstance(result, ast.Await) else result
    if result is None or not all(isinstance(each, (ast.Expr, ast.ImportFrom)) for each in earlier):
        return ""
    return ".".join(dotted_parts(result.func if isinstance(result, ast.Call) else result) or ())


def _in_docstring(value: object) -> str:
    docstring = attempt(value, "__doc__")
    found = _DIRECTIVE.search(inspect.cleandoc(docstring)) if type(docstring) is str else None
    return " ".join(found[2].split()) if found else ""


def _of_calls(package: Package, calls: list[ast.Call], place: _Place) -> Notice:
    notices = (_of_call(package, call, place) for call in calls)
    return next((each for each in notices if each != Notice()), Notice())


def _of_call(package: Package, call: ast.Call, place: _Place) -> Notice:
    """A helper of the package's own is followed, for the words that it puts around its texts."""
    texts = [_text(package, each, place) for each in call.args]
    named = {each.arg: _text(package, each.value, place) for each in call.keywords if each.arg}
    given = (*texts, *named.values())
    message = next((each for each in given if len(each.split()) >= _SENTENCE), "")
    imports = local_imports((dotted_parts(call.func) or [])[:1], place.statements)
    helper = callee_of(package.source, call.func, place.caller, imports)
    inner = Notice()
    if helper and place.depth < _MOST_STEPS:
        definition = helper.definition
        names = [each.name for each in definition.binding.parameters[helper.is_bound :]]
        named = {**dict(zip(names, texts, strict=False)), **named}
        node = _node_of(definition)
        nodes = ast.walk(node) if node and not message else ()
        statements = [each for each in nodes if isinstance(each, ast.stmt)]
        inside = _Place(caller_in(definition), statements, place.name, named, place.depth + 2)
        inner = _of_calls(package, _calls_in(statements), inside)
    successors = [text for key, text in named.items() if _FOR_A_SUCCESSOR.search(key)]
    successor = next((each for each in successors if each not in ("", _GAP)), inner.successor)
    return Notice(message or inner.message or _short_message(call, given), successor)


def _short_message(call: ast.Call, given: Sequence[str]) -> str:
    """Two words, such as "use read". One word counts only as the text that `warn` is given."""
    if not SOUNDS_LIKE_A_WARNING.search(called_name(call)):
        return ""
    if called_name(call) == "warn" and call.args and isinstance(call.args[0], ast.Constant):
        return given[0]
    return next(filter(_TWO_WORDS.search, given), "")


def _text(package: Package, node: ast.expr, place: _Place) -> str:
    """With a gap for each part that is computed."""

    def text(node: ast.expr) -> str:
        return _text(package, node, place._replace(depth=place.depth + 1))

    match node if place.depth < 2 * _MOST_STEPS else None:
        case ast.Constant(value):
            return "" if value is None else str(value)
        case ast.JoinedStr(parts):
            return "".join(map(text, parts))
        case ast.FormattedValue(value):
            return text(value)
        case ast.BinOp(left, ast.Add(), right):
            return text(left) + text(right)
        case ast.BinOp(form, ast.Mod(), values):
            return _filled(text(form), list(map(text, getattr(values, "elts", [values]))), {})
        case ast.Call(ast.Attribute(form, "format"), values, keywords):
            named = {each.arg: text(each.value) for each in keywords}
            return _filled(text(form), list(map(text, values)), named)
        case ast.Call(function, [value, *_]) if re.search("Warning$|^dedent$", last_name(function)):
            return text(value)
        case ast.Name() | ast.Attribute():
            return _text_of_name(package, node, place)
    return _GAP


def _text_of_name(package: Package, node: ast.expr, place: _Place) -> str:
    """A function or a class gives its name."""
    if last_name(node) in ("__name__", "__qualname__"):  # of its class, or of what is decorated
        cls = place.caller.cls
        return cls.binding.name if cls and place.caller.receiver in _words_in(node) else place.name
    deeper = place._replace(depth=place.depth + 1)
    name = ".".join(dotted_parts(node) or ())
    if name in place.arguments:
        return place.arguments[name]
    for statement in place.statements:
        for target, value in assigned_pairs(statement):
            if isinstance(target, ast.Name) and target.id == name:
                return _text(package, value, deeper)
    definition = definition_of(origin_of(package.source, node, place.caller, ()))
    if definition is None:
        return _GAP
    if constant := expression_of(definition.binding):
        at_the_top = deeper._replace(caller=Caller(definition.scope), statements=[], arguments={})
        return _text(package, constant, at_the_top)
    return name


def _filled(form: str, values: list[str], named: Mapping[str | None, str]) -> str:
    remaining = iter(values)

    def value_of(placeholder: re.Match[str]) -> str:
        key = placeholder[1] or placeholder[2]
        if key and key.isdigit() and int(key) < len(values):
            return values[int(key)]
        return named.get(key, _GAP) if key else next(remaining, _GAP)

    return _PLACEHOLDER.sub(value_of, form)
