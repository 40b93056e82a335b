"""Reading a file's facts off its syntax tree."""

from __future__ import annotations

import ast
import re
from collections.abc import Collection, Iterator
from typing import Literal

from .bodies import assigned_attributes, instance_names, read_body, unconditional_warnings
from .facts import Binding, ClassStatement, Facts, FunctionStatement, ListingChange, no_facts
from .outline import outline_of
from .statements import (
    Assignment,
    Import,
    Nesting,
    SourceText,
    assigned_pairs,
    bindings_of,
    nested_statements,
)
from .syntax import (
    DEFINITIONS,
    FunctionNode,
    assigned_names,
    called_name,
    decorator_name,
    docstring_line,
    first_line,
    last_name,
    mutated_names,
    statements_in,
)

_BindingsByName = dict[str, list[Binding]]

# The commonest statements of a function, none of which changes a variable.
_INERT = frozenset({ast.Return, ast.If, ast.Raise, ast.Assert, ast.Pass, ast.Try, ast.ImportFrom})
_NAME_MAKING_WORDS = ("globals(", "exec(", "locals()", "vars()", "sys.modules[")
_MAKES_NAMES = re.compile(
    r"\b(globals|exec)\(|^(?=\S).*\b(locals|vars)\(\)|sys\.modules\[__name__", re.M
)

# The word must end its phrase: in "private keys" it is about another thing.
_ENDS = r"(?=\s*($|[.,;:!(]|-\s|--|\N{EM DASH}|(and|only|so|to)\b(?!\s(public|external))))"
_KEEP_OUT_WORDS = ("private", "internal", "implementation detail", " api")  # it is slow to compile
_KEEP_OUT = rf"""(?x)
    \b(this|the\ contents\ of\ this)\ (sub)?(module|package|file)(\ and\ [\w ]{{1,30}})?\ (is|are)\s
        ((considered|intended|meant|strictly|purely|entirely|only|to\ be|an?)\ )*
        ( (private|internal)(\ (api|module|package))?{_ENDS}
        | (for\ )?(private|internal)\ (use|usage|implementation\ details?)\b
        | implementation\ detail
        | not\ (a\ )?part\ of(\ [\w']+){{0,3}}\ api\b
        | not\ (a\ )?public\ api{_ENDS}
        )
    | \beverything\ (in\ this\ module|here)\ is\ (considered\ )?(private|internal)(\ api)?{_ENDS}
    | \A\W*(private|internal)\ module({_ENDS}|\ (for|that|which|with|containing)\b)
    | \A\W*(private|internal)\ api\W+((do\ not|don't)\ (use|import|rely)|(may|subject\ to)\ change)
    | \A\W*(for\ )?internal\ use\ only
    """

_TAKING_INPUT = frozenset("input parse_args parse_known_args".split())
# No hook sees what a database's driver does.
_SURE_SIGNS = _TAKING_INPUT.union("commit drop_all execute executemany executescript".split())
_ACTING = _SURE_SIGNS.union(
    "create_all exit main mainloop quit run run_forever run_until_complete serve_forever sleep "
    "system".split()
)


def extract(source: str) -> Facts:
    module = ast.parse(source)
    text = SourceText(source)
    facts = no_facts()
    _Extractor(facts, text).read_block(module.body, facts.names, Nesting(), "")
    warnings = tuple(unconditional_warnings(module.body, text))
    return facts._replace(
        warnings=warnings,
        says_private=_says_private(module),
        may_make_names=_may_make_names(source),
        is_script=_is_script(module, source),
        may_refuse=any(map(_may_refuse, statements_in(module.body))),
        outline=outline_of(module, text.lines),
        mentions_argparse="argparse" in source,
    )


def _may_refuse(statement: ast.stmt) -> bool:
    """`import a.b` binds only `a`, and a bare call may check for anything."""
    match statement:
        case ast.Raise() | ast.Assert() | ast.Expr(ast.Call()):
            return True
        case ast.Import(names):
            return any("." in each.name and not each.asname for each in names)
    return False


def _may_make_names(source: str) -> bool:
    """The words are looked for first, since the pattern is slow."""
    words = [word for word in _NAME_MAKING_WORDS if word in source]
    lines = source.split("\n") if words else []
    return any(_MAKES_NAMES.search(line) for word in words for line in lines if word in line)


class _Extractor:
    """Fills in `facts`. A `prefix` is how the qualified names in a scope start."""

    def __init__(self, facts: Facts, text: SourceText) -> None:
        self._facts = facts
        self._text = text

    def read_block(
        self, body: list[ast.stmt], names: _BindingsByName, nesting: Nesting, prefix: str
    ) -> None:
        """Bind the names of a module's or a class's body."""
        for node, inner in nested_statements(body, nesting, self._text.of):
            if isinstance(node, DEFINITIONS):
                self._read_definition(node, names, inner, prefix)
            else:
                self._read_statement(node, names, inner)

    def _read_statement(self, node: ast.stmt, names: _BindingsByName, nesting: Nesting) -> None:
        for binding in bindings_of(node, nesting, self._text):
            if isinstance(binding, Import) and binding.name == "*":
                self._facts.star_imports.append(binding)
            else:
                names.setdefault(binding.name, []).append(binding)
        self._facts.mutated.update(mutated_names(node))
        if isinstance(node, ast.Delete):
            self._facts.deleted.update(map(self._text.of, node.targets))
        elif change := _listing_change(node, nesting, self._text):
            self._facts.listing_changes.append(change)
        for _, value in assigned_pairs(node):
            if isinstance(value, ast.Lambda):
                parameters = self._text.parameters(value.args)
                function = FunctionStatement("<lambda>", value.lineno, Nesting(), parameters)
                self._facts.functions.setdefault(value.lineno, function)

    def _read_definition(
        self,
        node: FunctionNode | ast.ClassDef,
        names: _BindingsByName,
        nesting: Nesting,
        prefix: str,
    ) -> None:
        siblings = names.setdefault(node.name, [])
        qualname = prefix + node.name
        if isinstance(node, ast.ClassDef):
            siblings.append(self._read_class(node, nesting, qualname))
        else:
            overloads = _last_overloads(siblings)
            siblings.append(self._read_function(node, nesting, qualname, overloads))

    def _read_class(self, node: ast.ClassDef, nesting: Nesting, qualname: str) -> ClassStatement:
        statement = ClassStatement(
            name=node.name,
            line=node.lineno,
            nesting=nesting,
            qualname=qualname,
            last_line=node.end_lineno or node.lineno,
            bases=tuple(map(self._text.of, node.bases)),
            keywords={each.arg: self._text.of(each.value) for each in node.keywords if each.arg},
            type_parameters=self._text.type_parameters(node),
            decorators=tuple(map(decorator_name, node.decorator_list)),
            docstring_line=docstring_line(node.body),
            names={},
            instance_attributes={},
        )
        self._facts.classes[node.lineno] = statement
        inside = Nesting(class_line=node.lineno, local_names=nesting.local_names)
        self.read_block(node.body, statement.names, inside, qualname + ".")
        return statement

    def _read_function(
        self,
        node: FunctionNode,
        nesting: Nesting,
        qualname: str,
        overloads: tuple[FunctionStatement, ...],
    ) -> FunctionStatement:
        statements = statements_in(node.body)
        function = FunctionStatement(
            name=node.name,
            line=node.lineno,
            nesting=nesting,
            parameters=self._text.parameters(node.args),
            returns=self._text.of_optional(node.returns),
            type_parameters=self._text.type_parameters(node),
            decorators=tuple(map(decorator_name, node.decorator_list)),
            docstring_line=docstring_line(node.body),
            is_async=isinstance(node, ast.AsyncFunctionDef),
            overloads=overloads,
            body=read_body(node, statements, self._text),
        )
        self._facts.functions[first_line(node)] = function
        active = [each for each in statements if type(each) not in _INERT]
        for statement in active:
            self._facts.mutated.update(mutated_names(statement))
        if _is_instance_method(function):
            instances = instance_names(node, statements)
            self._read_instance_attributes(active, instances, nesting)
        self._read_inner_definitions(function, active, qualname + ".<locals>.")
        return function

    def _read_instance_attributes(
        self, statements: list[ast.stmt], instances: set[str], nesting: Nesting
    ) -> None:
        attributes = self._facts.classes[nesting.class_line].instance_attributes
        for statement in statements:
            for name in assigned_attributes(statement, instances):
                first = attributes.setdefault(name, Assignment(name, statement.lineno, nesting))
                if isinstance(statement, ast.AnnAssign) and first.annotation is None:
                    annotation = self._text.of(statement.annotation)
                    attributes[name] = first._replace(annotation=annotation)

    def _read_inner_definitions(
        self, function: FunctionStatement, statements: list[ast.stmt], prefix: str
    ) -> None:
        """A factory's functions and classes can be public too."""
        inner = [each for each in statements if isinstance(each, DEFINITIONS)]
        if not inner:
            return
        local_names = list(function.nesting.local_names)
        local_names += [parameter.name for parameter in function.parameters]
        for statement in statements:
            local_names += assigned_names(statement)
        nesting = Nesting(local_names=tuple(local_names))
        names: _BindingsByName = {}
        for node in inner:
            self._read_definition(node, names, nesting, prefix)


def _listing_change(node: ast.stmt, nesting: Nesting, text: SourceText) -> ListingChange | None:
    line = node.lineno
    match node:
        case ast.Assign([ast.Name("__all__")], value) | ast.AnnAssign(
            ast.Name("__all__"), _, ast.expr() as value
        ):
            return ListingChange("set", text.of(value), line, nesting)
        case ast.AugAssign(ast.Name("__all__"), ast.Add(), value):
            return ListingChange("add", text.of(value), line, nesting)
        case ast.Expr(ast.Call(ast.Attribute(ast.Name("__all__"), method), [value])):
            if method in ("extend", "update"):
                return ListingChange("add", text.of(value), line, nesting)
            kind: Literal["add", "remove"] = "remove" if method in ("remove", "discard") else "add"
            return ListingChange(kind, f"[{text.of(value)}]", line, nesting)
    return None


def _last_overloads(siblings: list[Binding]) -> tuple[FunctionStatement, ...]:
    """The run of overloads with which a name's bindings end."""
    match siblings:
        case [*_, FunctionStatement() as last] if "overload" in last.decorators:
            return (*last.overloads, last)
    return ()


def _is_instance_method(function: FunctionStatement) -> bool:
    if not function.nesting.class_line:
        return False
    return {"staticmethod", "classmethod"}.isdisjoint(function.decorators)


def _says_private(module: ast.Module) -> bool:
    """Whether its docstring tells users to keep out."""
    docstring = ast.get_docstring(module, clean=False) or ""
    if any(line.strip() == ":meta private:" for line in docstring.splitlines()):
        return True
    text = " ".join(docstring.replace("*", "").lower().split())
    return any(word in text for word in _KEEP_OUT_WORDS) and bool(re.search(_KEEP_OUT, text))


def _is_script(module: ast.Module, source: str) -> bool:
    """Whether importing it plainly does a program's work.

    Many a library's module calls something as it is imported, so a call alone is no sign.
    """
    has_shebang = source.startswith("#!")
    functions = {each.name: each for each in module.body if isinstance(each, FunctionNode)}
    for statement in _always_run(module.body):
        if _acts(statement, _ACTING):
            return True
        name = called_name(statement.value) if isinstance(statement, ast.Expr) else ""
        if has_shebang and (name == "print" or name in functions):
            return True
        body = statements_in(functions[name].body) if name in functions else []
        if any(_acts(each, _SURE_SIGNS) for each in body):
            return True
    return False


def _always_run(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """What stands under an `if` or an `except` is more often a module's refusal to import."""
    for statement in body:
        yield statement
        if isinstance(statement, (ast.For, ast.Try, ast.While, ast.With)):
            yield from _always_run(statement.body)


def _acts(statement: ast.stmt, acting: Collection[str]) -> bool:
    match statement:
        case ast.Expr(ast.Call(callee)):
            return last_name(callee) in acting
        case ast.Assign(_, ast.Call(callee)):
            return last_name(callee) in _TAKING_INPUT
        case ast.Assign(_, ast.Subscript(ast.Attribute(_, "argv"), ast.Constant(position))):
            return position != 0
    return False
