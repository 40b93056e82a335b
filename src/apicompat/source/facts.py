"""What one source file says, as plain data that can be cached.

Expressions are kept as source text, and parsed again only if they turn out to matter. These are
named tuples because a large package has some 100,000 of them, and every run loads them all.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:  # the process that only reads source has no use for the model
    from ..model.api import ParameterKind


class ModuleName(NamedTuple):
    """A module as an import statement names it."""

    name: str
    level: int = 0  # how many dots come first


class Guard(NamedTuple):
    """An `if` or a `try` that decides whether a statement runs."""

    line: int
    test: str | None  # of an `if`
    imports: tuple[tuple[ModuleName, str | None], ...] = ()  # of a `try`: each module and name
    attempt: str | None = None  # of a `try` without imports: what it works out first
    holds: bool = True  # False under `else` and `except`


class Nesting(NamedTuple):
    """What a statement stands inside."""

    is_conditional: bool = False
    is_typing_only: bool = False  # under `if TYPE_CHECKING:`
    is_in_loop: bool = False
    class_line: int = 0  # of the class whose body holds the statement, if one does
    local_names: tuple[str, ...] = ()  # of the functions around it
    guards: tuple[Guard, ...] = ()  # in its own scope, outermost first


class Import(NamedTuple):
    name: str
    line: int
    nesting: Nesting
    module: ModuleName
    attribute: str | None  # None if the module itself is bound
    is_explicit: bool  # `import x as x`


class Assignment(NamedTuple):
    name: str
    line: int
    nesting: Nesting
    expression: str | None = None  # None if no one expression gives the value, as for `x += 1`
    annotation: str | None = None
    position: int | None = None  # the name's place in `a, b = expression`
    is_temporary: bool = False  # bound by `for` or `with`, or inside a loop


class Declaration(NamedTuple):
    """An annotation with no value: `x: int`."""

    name: str
    line: int
    nesting: Nesting
    annotation: str


class WrittenTypeParameter(NamedTuple):
    """The `T: int` of `def f[T: int]()`."""

    name: str
    stars: Literal["", "*", "**"]
    bound: str | None
    default: str | None


class TypeStatement(NamedTuple):
    """`type X = ...`"""

    name: str
    line: int
    nesting: Nesting
    expression: str
    type_parameters: tuple[WrittenTypeParameter, ...]


class WrittenParameter(NamedTuple):
    name: str
    kind: ParameterKind
    annotation: str | None
    default: str | None


class WarningCall(NamedTuple):
    """A call of `warnings.warn`, or of what may be a helper for it."""

    callee: str
    categories: tuple[str, ...]  # those of its arguments that may be one
    local_imports: tuple[Import, ...] = ()  # of those names, if they are in the same body
    if_passed: tuple[Key, ...] = ()  # the parameters that lead to it; none if it is always made


class Key(NamedTuple):
    """The name of a parameter, or else a variable that holds one or several."""

    name: str
    is_variable: bool = False


class Forward(NamedTuple):
    """The one call to which a function hands its `*args`, its `**kwargs` or both."""

    callee: str
    local_imports: tuple[Import, ...]
    leading: int  # how many positional arguments it adds
    keywords: tuple[str, ...]  # those that it adds
    has_args: bool
    has_kwargs: bool


class VariadicUse(NamedTuple):
    """What a function does with its `*args` and `**kwargs`."""

    served: tuple[Key, ...]  # the keywords that it looks for
    supplied: tuple[str, ...]  # those that it sets
    tables: tuple[str, ...]  # variables that go to a helper along with `kwargs`
    forward: Forward | None
    hands_on: bool  # whether `**kwargs` goes to any call at all
    repacks_args: bool  # it passes `*args` on by keyword


class FunctionStatement(NamedTuple):
    """A `def`, or a lambda that is given a name."""

    name: str
    line: int
    nesting: Nesting
    parameters: tuple[WrittenParameter, ...]
    returns: str | None = None
    type_parameters: tuple[WrittenTypeParameter, ...] = ()
    decorators: tuple[str, ...] = ()  # the last name of each: `final` for `@typing.final`
    docstring_line: int | None = None
    is_async: bool = False
    overloads: tuple[FunctionStatement, ...] = ()  # those that come just before it
    warnings: tuple[WarningCall, ...] = ()
    variadics: VariadicUse | None = None
    converts_result: bool = False  # a wrapper that returns something made from the wrapped result
    delegates: bool = False  # it hands its `*args, **kwargs` to the same method of `super()`
    always_raises: bool = False


class ClassStatement(NamedTuple):
    name: str
    line: int
    nesting: Nesting
    qualname: str
    last_line: int
    bases: tuple[str, ...]
    keywords: dict[str, str]  # such as `total=False`
    type_parameters: tuple[WrittenTypeParameter, ...]
    decorators: tuple[str, ...]
    docstring_line: int | None
    names: dict[str, list[Binding]]
    instance_attributes: dict[str, Assignment]  # those assigned through `self`


# One statement that gives a name its meaning.
Binding = Import | Assignment | Declaration | TypeStatement | FunctionStatement | ClassStatement


class ListingChange(NamedTuple):
    """A statement that sets `__all__`, or changes it."""

    kind: Literal["set", "add", "remove"]
    names: str  # an expression for a list of them
    line: int
    nesting: Nesting


class Outline(NamedTuple):
    """Digests of a file's text, which tell what an edit has touched with no copy of the file."""

    outside_bodies: bytes = b""
    bodies: tuple[tuple[int, int, bytes], ...] = ()  # with each function's first and last lines


class Facts(NamedTuple):
    names: dict[str, list[Binding]]
    star_imports: list[ModuleName]
    mutated: set[str]  # names whose value is changed in place, or from inside a function
    functions: dict[int, FunctionStatement]  # by the code object's first line
    classes: dict[int, ClassStatement]  # by line
    guarded_stars: list[Import]  # those star imports that stand under a guard
    listing_changes: list[ListingChange]
    deleted: set[str]  # by `del`, outside functions
    warnings: tuple[WarningCall, ...] = ()
    says_private: bool = False  # in its docstring
    may_make_names: bool = False  # as through `globals()`
    is_script: bool = False  # it plainly acts as it is imported
    outline: Outline = Outline()


def no_facts() -> Facts:
    return Facts(
        names={},
        star_imports=[],
        mutated=set(),
        functions={},
        classes={},
        guarded_stars=[],
        listing_changes=[],
        deleted=set(),
    )


def is_decorated(binding: Binding, name: str) -> bool:
    return isinstance(binding, (FunctionStatement, ClassStatement)) and name in binding.decorators


def is_def_or_class(binding: Binding) -> bool:
    return isinstance(binding, (FunctionStatement, ClassStatement))


def is_temporary(binding: Binding) -> bool:
    return isinstance(binding, Assignment) and binding.is_temporary


def binds_at_run_time(binding: Binding) -> bool:
    return not isinstance(binding, Declaration) and not binding.nesting.is_typing_only


def annotation_of(binding: Binding) -> str | None:
    if isinstance(binding, (Assignment, Declaration)):
        return binding.annotation
    return None


def type_parameters_of(binding: Binding) -> tuple[WrittenTypeParameter, ...]:
    if isinstance(binding, (FunctionStatement, ClassStatement, TypeStatement)):
        return binding.type_parameters
    return ()


def effective(bindings: list[Binding]) -> list[Binding]:
    """Those of a name's bindings that can decide its value at run time."""
    if len(bindings) <= 1:
        return bindings
    live = list(filter(binds_at_run_time, bindings)) or bindings
    for index in reversed(range(len(live))):
        if not live[index].nesting.is_conditional:
            return live[index:]
    return live
