"""The facts of one file."""

import textwrap

import pytest

from apicompat.source.extraction import extract
from apicompat.source.facts import effective
from apicompat.source.imports import ModuleName
from apicompat.source.statements import Assignment, Declaration, Import, Nesting, WrittenParameter


def facts_of(source):
    return extract(textwrap.dedent(source).lstrip("\n"))


def only(facts, name):
    (binding,) = facts.names[name]
    return binding


def test_imports():
    facts = facts_of("""
        import os.path, json as json
        from ..core import run as start
        from . import *
    """)
    assert only(facts, "os") == Import("os", 1, Nesting(), ModuleName("os"), None, False)
    assert only(facts, "json").is_explicit
    assert only(facts, "start") == Import(
        "start", 2, Nesting(), ModuleName("core", 2), "run", False
    )
    assert [each.module for each in facts.star_imports] == [ModuleName("", 1)]


def test_assignments_keep_their_source_text():
    facts = facts_of("""
        size: int = 1 << 4
        name: "é"
        a, b = 1, "é" + x
        c, d = pair()
        e, *f = pair()
    """)
    assert only(facts, "size") == Assignment("size", 1, Nesting(), "1 << 4", "int")
    assert only(facts, "name") == Declaration("name", 2, Nesting(), '"é"')
    assert only(facts, "b").expression == '"é" + x'
    assert (only(facts, "d").expression, only(facts, "d").position) == ("pair()", 1)
    assert only(facts, "e").expression is None


def test_what_a_statement_stands_inside():
    facts = facts_of("""
        if TYPE_CHECKING:
            typed = 1
        if not typing.TYPE_CHECKING:
            running = 1
        try:
            tried = 1
        finally:
            pass
        for item in ():
            looped = 1
        with open(name) as stream:
            inside = 1
    """)
    assert only(facts, "typed").nesting == Nesting(is_typing_only=True)
    assert only(facts, "running").nesting == only(facts, "inside").nesting == Nesting()
    assert only(facts, "tried").nesting == Nesting(is_conditional=True)
    temporary = {name for name in facts.names if only(facts, name).is_temporary}
    assert temporary == {"item", "looped", "stream"}


def test_the_bindings_that_can_decide_a_value():
    facts = facts_of("""
        mode = "overwritten"
        mode: str
        mode = "usual"
        if windows:
            mode = "special"
    """)
    assert [each.expression for each in effective(facts.names["mode"])] == ['"usual"', '"special"']


def test_names_that_are_changed_after_their_assignment():
    facts = facts_of("""
        table["a"]["b"] = 1
        items.append(1)
        untouched.copy()
        def reset():
            global counter
            if stale:
                del cache["key"]
    """)
    assert facts.mutated == {"table", "items", "counter", "cache"}


def test_a_function_is_found_by_the_line_of_its_first_decorator():
    facts = facts_of("""
        @typing.final
        @deprecated("use g(x).h")
        async def f(a, /, b: int = 1, *c, d=None, **e) -> str:
            "Docstring."
    """)
    function = facts.functions[1]
    assert (function.line, function.docstring_line, function.returns) == (3, 4, "str")
    assert function.is_async and function.decorators == ("final", "deprecated")
    assert function.parameters == (
        WrittenParameter("a", "positional_only", None, None),
        WrittenParameter("b", "positional", "int", "1"),
        WrittenParameter("c", "var_positional", None, None),
        WrittenParameter("d", "keyword_only", None, "None"),
        WrittenParameter("e", "var_keyword", None, None),
    )


def test_a_decorator_is_named_by_its_syntax_and_not_by_its_text():
    facts = facts_of("""
        @handlers["x.overload("]
        @(overload)
        @overload("x").register
        def f(): ...
    """)
    assert only(facts, "f").decorators == ("", "overload", "register")


def test_a_function_has_the_overloads_just_before_it():
    facts = facts_of("""
        @overload
        def f(a: int): ...
        @overload
        def f(a: str): ...
        def f(a): ...
        def f(b): ...
    """)
    *_, implementation, replacement = facts.names["f"]
    assert [each.line for each in implementation.overloads] == [2, 4]
    assert replacement.overloads == ()


def test_instance_attributes():
    facts = facts_of("""
        class Box:
            def __new__(cls):
                made = object.__new__(cls)
                made.created = True
                return made
            def __init__(this, other):
                this.size = other.ignored = 0
                this.size: int = 1
                this.counted += 1
                object.__setattr__(this, "frozen", 1)
            @classmethod
            def build(cls):
                cls.shared = 1
    """)
    attributes = only(facts, "Box").instance_attributes
    assert {name: each.annotation for name, each in attributes.items()} == {
        "created": None,
        "size": "int",
        "frozen": None,
    }


def test_only_a_warning_that_every_call_raises_counts():
    facts = facts_of("""
        def positional():
            warnings.warn("x", A)
        def keyword():
            from .errors import B
            warn("x", category=B)
        def instance():
            warn(C("x"))
        def guarded(old):
            if old:
                warn("x", D)
        def late(new):
            if new:
                return
            warn("x", E)
    """)
    warnings = [each for name in facts.names for each in only(facts, name).body.warnings]
    assert [each.categories for each in warnings] == [("A",), ("B",), ("C",)]
    assert warnings[1].local_imports[0].module == ModuleName("errors", 1)


def test_what_a_wrapper_does_with_its_arguments():
    facts = facts_of("""
        def hands_on(self, *args, **kwargs):
            return super().hands_on(*args, **kwargs)
        def adds(self, *args, **kwargs):
            return super().adds(1, *args, **kwargs)
        def collects(*args):
            return list(wrapped(*args))
        def casts(*args):
            return cast(T, wrapped(*args))
    """)
    functions = facts.functions.values()
    assert [each.name for each in functions if each.body.delegates] == ["hands_on"]
    assert [each.name for each in functions if each.body.converts_result] == ["collects"]


def test_a_definition_inside_a_function_knows_the_local_names():
    facts = facts_of("""
        def factory(size):
            doubled = size * 2
            class Made: ...
    """)
    (made,) = facts.classes.values()
    assert made.qualname == "factory.<locals>.Made"
    assert made.nesting.local_names == ("size", "doubled")
    assert "Made" not in facts.names


@pytest.mark.parametrize(
    ("docstring", "is_private"),
    [
        ("This module is private.", True),
        ("This module is *internal* and may change.", True),
        ("This module is for internal use.", True),
        ("This module is considered private API.", True),
        ("This package is an implementation detail of pkg.", True),
        ("This module is not part of the public API.", True),
        ("Internal module for parsing.", True),
        ("Private API: do not use.", True),
        ("For internal use only", True),
        ("Private API endpoints of the exchange.", False),
        ("Private API.", False),
        ("Helpers.\n\n:meta private:", True),
        ("It honours :meta private: fields.", False),
        ("This module is for private and public keys.", False),
        ("Private API for orders and balances.", False),
        ("Internal module loader.", False),
        ("This module is for private key handling.", False),
        ("This module is a private API client.", False),
        ("This module is an internal combustion model.", False),
        ("Everything here is private messaging.", False),
    ],
)
def test_only_a_docstring_that_calls_the_module_itself_private_says_so(docstring, is_private):
    assert extract(repr(docstring)).says_private == is_private
