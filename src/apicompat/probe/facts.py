"""What one source file says, as plain data that can be cached.

Expressions are kept as text and parsed again only if they turn out to matter.
"""

from __future__ import annotations

import ast
import sys
from collections.abc import Iterator
from typing import TypedDict

from .syntax import (
    FUNCTIONS,
    assigned_attributes,
    blocks_of,
    delegates,
    flatten,
    forwards,
    is_string,
    last_name,
    statements_in,
    targets_of,
)

POSITIONAL_ONLY = "positional_only"
POSITIONAL = "positional"
VAR_POSITIONAL = "var_positional"
KEYWORD_ONLY = "keyword_only"
VAR_KEYWORD = "var_keyword"

_MUTATORS = frozenset(
    (
        "add append clear discard extend insert pop popitem remove reverse setdefault sort update"
    ).split()
)
_LONGEST_EXPRESSION = 100_000


class Binding(TypedDict, total=False):
    """One statement that gives a name its meaning."""

    kind: str  # def, class, assign, declare, import, loop, or type for `type X = ...`
    name: str
    line: int
    conditional: bool
    typing_only: bool
    in_loop: bool
    expression: str
    annotation: str
    # import
    module: str  # with its leading dots
    attribute: str
    explicit: bool  # `import x as x`
    # def and class
    decorators: list[str]
    type_parameters: dict[str, tuple[str, str | None, str | None]]  # stars, bound, default
    owner: int  # the line of the class whose body holds this
    enclosed: list[str]  # the local names of enclosing functions
    docstring_line: int
    # def
    parameters: list[tuple[str, str, str | None, str | None]]  # name, kind, annotation, default
    returns: str | None
    is_async: bool
    overloads: list[Binding]
    warns: str  # the category of a warning that every call raises
    converts: bool  # a wrapper that returns something made from the wrapped call's result
    delegates: bool  # it hands its `*args, **kwargs` to the same method of `super()`
    # class
    qualname: str
    last_line: int
    bases: list[str]
    names: dict[str, list[Binding]]
    attributes: dict[str, Binding]  # those assigned through `self`


class Facts(TypedDict):
    names: dict[str, list[Binding]]
    stars: list[str]
    mutated: set[str]
    functions: dict[int, Binding]  # by the code object's first line
    classes: dict[int, Binding]
    warns: str


def no_facts() -> Facts:
    return Facts(names={}, stars=[], mutated=set(), functions={}, classes={}, warns="")


def extract(source: str) -> Facts:
    tree = ast.parse(source)
    reader = _Reader(source)
    reader.block(tree.body, reader.facts["names"], Binding(), "")
    reader.facts["warns"] = reader.unconditional_warning(tree.body)
    return reader.facts


def is_decorated(binding: Binding, *names: str) -> bool:
    decorators = binding.get("decorators", ())
    return any(text.partition("(")[0].rpartition(".")[2] in names for text in decorators)


class _Reader:
    def __init__(self, source: str) -> None:
        self.lines = source.encode("utf-8", "surrogatepass").split(b"\n")
        self.facts = no_facts()

    def text(self, node: ast.expr) -> str:
        first, last = node.lineno - 1, (node.end_lineno or node.lineno) - 1
        if first == last:
            return sys.intern(self.lines[first][node.col_offset : node.end_col_offset].decode())
        lines = self.lines[first : last + 1]
        lines[0], lines[-1] = lines[0][node.col_offset :], lines[-1][: node.end_col_offset]
        return b"\n".join(lines).decode()

    def optional(self, node: ast.expr | None) -> str | None:
        return None if node is None else self.text(node)

    def block(
        self, body: list[ast.stmt], names: dict[str, list[Binding]], context: Binding, prefix: str
    ) -> None:
        """Bind the names of a module's or a class's body. Each binding inherits `context`."""
        for node in body:
            if isinstance(node, (*FUNCTIONS, ast.ClassDef)):
                self.definition(node, names, context, prefix)
                continue
            self.note_mutation(node)
            for binding in self.bindings(node):
                binding.update(context)
                binding["line"] = node.lineno
                if binding.pop("in_loop", False) and binding["kind"] == "assign":
                    binding["kind"] = "loop"
                names.setdefault(binding["name"], []).append(binding)
            for inner, block in self.branches(node, context):
                self.block(block, names, inner, prefix)

    def branches(
        self, node: ast.stmt, context: Binding
    ) -> Iterator[tuple[Binding, list[ast.stmt]]]:
        if isinstance(node, ast.If):
            test, taken, other = node.test, node.body, node.orelse
            if isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
                test, taken, other = test.operand, other, taken
            if last_name(test).lstrip("_") == "TYPE_CHECKING":
                yield {**context, "typing_only": True}, taken
                yield context, other
                return
        if isinstance(node, (ast.For, ast.While)):
            context = {**context, "in_loop": True}
        for block in blocks_of(node):
            if block:
                yield (
                    context if isinstance(node, ast.With) else {**context, "conditional": True},
                    block,
                )

    def bindings(self, node: ast.stmt) -> Iterator[Binding]:
        if isinstance(node, ast.Import):
            for alias in node.names:
                name = alias.asname or alias.name.partition(".")[0]
                module = alias.name if alias.asname else name
                yield Binding(
                    kind="import", name=name, module=module, explicit=alias.asname == alias.name
                )
        elif isinstance(node, ast.ImportFrom):
            module = "." * node.level + (node.module or "")
            for alias in node.names:
                if alias.name == "*":
                    self.facts["stars"].append(module)
                    continue
                yield Binding(
                    kind="import",
                    name=alias.asname or alias.name,
                    module=module,
                    attribute=alias.name,
                    explicit=alias.asname == alias.name,
                )
        elif isinstance(node, ast.Assign):
            for target in node.targets:
                yield from self.assignments(target, node.value)
        elif isinstance(node, ast.AnnAssign) and isinstance(node.target, ast.Name):
            declared = Binding(kind="declare", name=node.target.id)
            if node.value:
                (declared,) = self.assignments(node.target, node.value)
            yield {**declared, "annotation": self.text(node.annotation)}
        elif type(node).__name__ == "TypeAlias":
            parts = vars(node)
            yield Binding(
                kind="type",
                name=parts["name"].id,
                expression=self.text(parts["value"]),
                type_parameters=self.type_parameters(node),
            )
        else:
            kind = "assign" if isinstance(node, ast.AugAssign) else "loop"
            for target in targets_of(node):
                if isinstance(target, ast.Name):
                    yield Binding(kind=kind, name=target.id)

    def assignments(self, target: ast.expr, value: ast.expr) -> Iterator[Binding]:
        if isinstance(value, ast.Lambda):
            self.facts["functions"].setdefault(
                value.lineno, Binding(line=value.lineno, parameters=self.parameters(value.args))
            )
        text = self.text(value)
        known = len(text) < _LONGEST_EXPRESSION
        if isinstance(target, ast.Name):
            binding = Binding(kind="assign", name=target.id)
            yield {**binding, "expression": text} if known else binding
        elif isinstance(target, (ast.Tuple, ast.List)):
            flat = all(isinstance(element, ast.Name) for element in target.elts)
            if flat and isinstance(value, ast.Tuple) and len(value.elts) == len(target.elts):
                for element, part in zip(target.elts, value.elts, strict=True):
                    yield from self.assignments(element, part)
                return
            for index, leaf in enumerate(flatten(target)):
                if isinstance(leaf, ast.Name):
                    binding = Binding(kind="assign", name=leaf.id)
                    yield (
                        {**binding, "expression": f"({text})[{index}]"}
                        if flat and known
                        else binding
                    )

    def note_mutation(self, node: ast.stmt) -> None:
        changed: list[ast.expr] = []
        if isinstance(node, ast.Global):
            self.facts["mutated"].update(node.names)
        elif isinstance(node, ast.Expr):
            called = node.value.func if isinstance(node.value, ast.Call) else None
            if isinstance(called, ast.Attribute) and called.attr in _MUTATORS:
                changed = [called.value]
        else:
            targets = node.targets if isinstance(node, ast.Delete) else targets_of(node)
            changed = [target for target in targets if isinstance(target, ast.Subscript)]
        for target in changed:
            while isinstance(target, ast.Subscript):
                target = target.value
            if isinstance(target, ast.Name):
                self.facts["mutated"].add(target.id)

    def definition(
        self,
        node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef,
        names: dict[str, list[Binding]],
        context: Binding,
        prefix: str,
    ) -> None:
        binding: Binding = {**context, "name": node.name, "line": node.lineno}
        if node.decorator_list:
            binding["decorators"] = [self.text(each) for each in node.decorator_list]
        if parameters := self.type_parameters(node):
            binding["type_parameters"] = parameters
        if is_string(node.body[0]):
            binding["docstring_line"] = node.body[0].lineno
        siblings = names.setdefault(node.name, [])
        if isinstance(node, ast.ClassDef):
            self.class_body(node, binding, prefix + node.name)
        else:
            self.function_body(node, binding, prefix + node.name)
            earlier = siblings[-1] if siblings else Binding()
            if is_decorated(earlier, "overload"):
                shape = earlier.copy()
                binding["overloads"] = [*shape.pop("overloads", ()), shape]
        siblings.append(binding)

    def class_body(self, node: ast.ClassDef, binding: Binding, qualname: str) -> None:
        binding["kind"], binding["qualname"] = "class", qualname
        binding["last_line"] = node.end_lineno or node.lineno
        binding["bases"] = [self.text(base) for base in node.bases]
        binding["names"], binding["attributes"] = {}, {}
        self.facts["classes"][node.lineno] = binding
        context = Binding(owner=node.lineno)
        if "enclosed" in binding:
            context["enclosed"] = binding["enclosed"]
        self.block(node.body, binding["names"], context, qualname + ".")

    def function_body(
        self, node: ast.FunctionDef | ast.AsyncFunctionDef, binding: Binding, qualname: str
    ) -> None:
        binding["kind"] = "def"
        binding["parameters"] = self.parameters(node.args)
        binding["returns"] = self.optional(node.returns)
        if isinstance(node, ast.AsyncFunctionDef):
            binding["is_async"] = True
        if category := self.unconditional_warning(node.body):
            binding["warns"] = category
        first = node.decorator_list[0] if node.decorator_list else node
        self.facts["functions"][first.lineno] = binding
        statements = list(statements_in(node.body))
        nested = []
        for statement in statements:
            if isinstance(statement, (*FUNCTIONS, ast.ClassDef)):
                nested.append(statement)
            elif not isinstance(statement, ast.Return):
                self.note_mutation(statement)
            elif node.args.vararg and isinstance(statement.value, ast.Call):
                result = statement.value
                if any(map(forwards, result.args)) and last_name(result.func) != "cast":
                    binding["converts"] = True
        if len(binding["parameters"]) == 3 and delegates(node):
            binding["delegates"] = True
        self.instance_attributes(node, statements, binding)
        if nested:
            local = [name for name, *_ in binding["parameters"]]
            local += [
                t.id for each in statements for t in targets_of(each) if isinstance(t, ast.Name)
            ]
            context = Binding(enclosed=[*binding.get("enclosed", ()), *local])
            scope: dict[str, list[Binding]] = {}
            for definition in nested:
                self.definition(definition, scope, context, qualname + ".<locals>.")

    def instance_attributes(
        self, node: ast.FunctionDef | ast.AsyncFunctionDef, body: list[ast.stmt], method: Binding
    ) -> None:
        receivers = node.args.posonlyargs or node.args.args
        if "owner" not in method or not receivers:
            return
        if node.name == "__init_subclass__" or is_decorated(method, "staticmethod", "classmethod"):
            return
        selves = {receivers[0].arg}
        if node.name == "__new__":
            returned = (each.value for each in body if isinstance(each, ast.Return))
            selves = {value.id for value in returned if isinstance(value, ast.Name)}
        attributes = self.facts["classes"][method["owner"]]["attributes"]
        for statement in body:
            for name in assigned_attributes(statement, selves):
                found = attributes.setdefault(name, Binding(line=statement.lineno))
                if isinstance(statement, ast.AnnAssign):
                    found.setdefault("annotation", self.text(statement.annotation))

    def parameters(self, args: ast.arguments) -> list[tuple[str, str, str | None, str | None]]:
        kinds = [POSITIONAL_ONLY] * len(args.posonlyargs) + [POSITIONAL] * len(args.args)
        defaults: list[ast.expr | None] = [None] * (len(kinds) - len(args.defaults))
        rows = list(zip(args.posonlyargs + args.args, kinds, defaults + args.defaults, strict=True))
        if args.vararg:
            rows.append((args.vararg, VAR_POSITIONAL, None))
        for arg, default in zip(args.kwonlyargs, args.kw_defaults, strict=True):
            rows.append((arg, KEYWORD_ONLY, default))
        if args.kwarg:
            rows.append((args.kwarg, VAR_KEYWORD, None))
        return [
            (arg.arg, kind, self.optional(arg.annotation), self.optional(default))
            for arg, kind, default in rows
        ]

    def type_parameters(self, node: ast.stmt) -> dict[str, tuple[str, str | None, str | None]]:
        return {
            each.name: (
                {"ParamSpec": "**", "TypeVarTuple": "*"}.get(type(each).__name__, ""),
                self.optional(getattr(each, "bound", None)),
                self.optional(getattr(each, "default_value", None)),
            )
            for each in getattr(node, "type_params", ())
        }

    def unconditional_warning(self, body: list[ast.stmt]) -> str:
        for node in body:
            if isinstance(node, ast.Expr) and isinstance(call := node.value, ast.Call):
                if last_name(call.func) == "warn":
                    named = [each.value for each in call.keywords if each.arg == "category"]
                    instances = [each.func for each in call.args[:1] if isinstance(each, ast.Call)]
                    for category in (*named, *call.args[1:2], *instances):
                        return self.text(category)
            elif not isinstance(node, (ast.Expr, ast.Assign, ast.Import, ast.ImportFrom)):
                if any(isinstance(each, ast.Return) for each in statements_in([node])):
                    break
        return ""
