"""What is recorded of classes."""

from apicompat.model.api import Attribute
from apicompat.model.types import Named
from apicompat.model.values import Constant


def test_a_class_that_names_builtins_as_its_module_keeps_its_length(describe):
    api = describe("""
        class Rows:
            __module__ = "builtins"  # as that of a compiled class is, unless it names another
            def __len__(self): ...
    """)
    assert list(api.classes["pkg.Rows"].members) == ["__len__"]


def test_a_class_lists_only_what_it_adds(describe):
    api = describe("""
        class Base(dict):
            def same(self): ...
            def changed(self): ...
        class _Mixin:
            def folded(self):
                self.late: int = 1
        class Child(_Mixin, Base):
            def same(self): ...
            def changed(self, more): ...
            class Inner: ...
    """)
    child = api.classes["pkg.Child"]
    assert (child.bases, set(child.members)) == (
        ("pkg.Base", "dict"),
        {"folded", "late", "changed", "Inner"},
    )
    assert child.members["late"] == Attribute("late", "instance", annotation=Named("int"))
    assert "pkg.Child.Inner" in api.classes


def test_generated_constructors(describe):
    api = describe("""
        import attrs, dataclasses, pydantic, typing
        @dataclasses.dataclass
        class D:
            a: int
            seed: dataclasses.InitVar[int] = 0
            b: list[int] = dataclasses.field(default_factory=list, kw_only=True)
            LIMIT: typing.ClassVar[int] = 3
        @attrs.frozen
        class A:
            _a: int = attrs.field(default=2)
        class P(pydantic.BaseModel):
            a: int = pydantic.Field(3, alias="A")
    """)
    classes = api.classes
    assert {path: str(cls.members["__init__"].signature) for path, cls in classes.items()} == {
        "pkg.D": "(self, a: int, seed: int = 0, *, b: list[int] = [])",
        "pkg.A": "(self, a: int = 2)",
        "pkg.P": "(self, *, A: int = 3)",
    }
    assert "frozen" in classes["pkg.A"].options
    assert classes["pkg.D"].members["LIMIT"].value == Constant("3")


def test_an_override_that_only_hands_on_its_arguments_adds_nothing(describe):
    api = describe("""
        class Base:
            def __init__(self, size): ...
        class Child(Base):
            def __init__(self, *args, **kwargs):
                super().__init__(*args, **kwargs)
    """)
    assert api.classes["pkg.Child"].members == {}


def test_a_signature_with_no_source_is_not_taken_for_the_written_one_of_a_base(describe):
    api = describe("""
        class Base:
            def close(self): ...
        class Child(Base):
            exec("def close(self): ...")
    """)
    assert set(api.classes["pkg.Child"].members) == {"close"}


def test_what_a_metaclass_gives_its_classes(describe):
    api = describe("""
        class _Meta(type):
            def __call__(cls, *args, **kwargs): ...
            def __getitem__(cls, key): ...
            def __len__(cls): ...
            def create(cls): ...
        class Model(metaclass=_Meta): ...
    """)
    members = api.classes["pkg.Model"].members
    assert {name: each.method_kind for name, each in members.items()} == {
        "__class_getitem__": "class",
        "__class__.__len__": "class",
        "create": "class",
    }


def test_a_key_may_be_a_member_of_a_string_enum(project):
    project.module("""
        import enum, typing
        class _Key(str, enum.Enum):
            SIZE = "size"
        Options = typing.TypedDict("Options", {_Key.SIZE: int})
    """)
    assert list(project.api().classes["pkg.Options"].members) == ["size"]


def test_a_class_of_no_known_module_is_the_packages_once_it_has_a_public_name(describe):
    api = describe("""
        Proxy = type("Proxy", (), {"__module__": "_native", "size": 1})
        class Earlier(Proxy): ...
    """)
    assert set(api.classes["pkg.Proxy"].members) == {"size"}
