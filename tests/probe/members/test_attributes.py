"""What is recorded of values, aliases and attributes. No marker is known by a part of its name."""

from apicompat.model.api import Attribute
from apicompat.model.types import ANY, Named
from apicompat.model.values import Constant, Unknown


def test_a_type_that_is_named_like_init_var_is_an_ordinary_type(describe):
    api = describe("""
        import dataclasses
        from dataclasses import InitVar as Given
        class InitVarStore: ...
        class Engine:
            def __init__(self):
                self.store: InitVarStore = InitVarStore()
        @dataclasses.dataclass
        class Data:
            seed: Given[int]
            _: dataclasses.KW_ONLY
    """)
    classes = api.classes
    store = Attribute("store", "instance", annotation=Named("pkg.InitVarStore"))
    assert classes["pkg.Engine"].members["store"] == store
    assert "seed" not in classes["pkg.Data"].members


def test_aliases_and_type_variables_have_fields_of_their_own(describe):
    api = describe("""
        from typing import TypeAlias as Alias, TypeVar
        class MyTypeAlias(str): ...
        Quoted: Alias = "None | int"
        PLAIN: MyTypeAlias = "int"
        T = TypeVar("T", bound=int)
    """)
    members = api.modules["pkg"].members
    quoted, plain, variable = members["Quoted"], members["PLAIN"], members["T"]
    assert (quoted.kind, str(quoted.aliased_type), quoted.value) == (
        "type_alias",
        "int | None",
        None,
    )
    assert (plain.kind, plain.value) == ("value", Constant("'int'"))
    assert (variable.kind, variable.type_parameter.bound) == ("type_variable", Named("int"))


def test_any_is_recorded_only_where_it_is_written(describe):
    api = describe("""
        from typing import Any as Whatever, Final, Final as AnyFinal
        written: Whatever = 1
        qualified: Final[Whatever] = 1
        bare: Final = 1
        lookalike: AnyFinal = 1
    """)
    members = api.modules["pkg"].members
    assert {name: each.annotation for name, each in members.items()} == {
        "written": ANY,
        "qualified": ANY,
        "bare": None,
        "lookalike": None,
    }


def test_a_real_ellipsis_is_unknown(describe):
    api = describe("""
        EVERYTHING = ...
        def cut(index=...): ...
    """)
    members = api.modules["pkg"].members
    assert isinstance(members["EVERYTHING"].value, Unknown)
    assert isinstance(members["cut"].signature.parameters[0].default, Unknown)


def test_properties_and_slots(describe):
    api = describe("""
        class Box:
            __slots__ = ("size",)
            def __init__(self):
                self.size: int = 0
            @property
            async def label(self) -> str: ...
            @label.deleter
            def label(self): ...
    """)
    members = api.classes["pkg.Box"].members
    assert members["size"] == Attribute("size", "instance", annotation=Named("int"))
    assert members["label"] == Attribute(
        "label", "property", annotation=Named("str"), read_only=True, deletable=True, is_async=True
    )
