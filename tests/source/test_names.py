"""Following names through source that is never imported."""

from apicompat.source.definitions import member_stub, module_stub
from apicompat.source.scopes import LOCAL_VARIABLE, Definition, Scope, body_of


def resolve(source, name, **options):
    return source.resolve(Scope(source.module("pkg")), name.split("."), **options)


def test_a_name_is_followed_through_imports_to_its_statement(read):
    source = read(
        {
            "__init__.py": """
                from .sub.shim import Renamed
                from ._star import *
                import os.path as paths
            """,
            "sub/shim.py": "from .._core import Box as Renamed",
            "_core.py": "class Box: ...",
            "_star.py": "LIMIT = _hidden = 1",
        }
    )
    origin = resolve(source, "Renamed.size")
    assert (origin.dotted, origin.attributes, origin.name) == ("pkg._core.Box", ("size",), "size")
    assert origin.definition.binding.qualname == "Box" and origin.is_certain
    assert resolve(source, "LIMIT").dotted == "pkg._star.LIMIT"
    assert resolve(source, "_hidden").definition is None
    assert resolve(source, "paths.join").dotted == "os.path.join"
    assert resolve(source, "len").dotted == "builtins.len"


def test_a_name_is_certain_only_if_every_step_is_bound_once(read):
    source = read(
        {
            "__init__.py": """
                once = twice = changed = []
                twice = 2
                changed.append(1)
                try:
                    from ._other import imported
                except ImportError:
                    pass
            """,
            "_other.py": "imported = 1",
        }
    )
    names = ("once", "twice", "changed", "imported")
    assert [name for name in names if resolve(source, name).is_certain] == ["once"]


def test_a_type_checker_sees_the_typing_only_binding(read):
    source = read(
        {
            "__init__.py": """
                if TYPE_CHECKING:
                    from decimal import Decimal as Number
                else:
                    Number = object
            """
        }
    )
    assert resolve(source, "Number", typing=True).dotted == "decimal.Decimal"
    assert resolve(source, "Number").dotted == "pkg.Number"


def test_a_cycle_of_imports_ends(read):
    source = read({"__init__.py": "from .other import x", "other.py": "from . import x"})
    assert resolve(source, "x").definition is None


def test_a_class_body_sees_what_it_has_bound_so_far(read):
    source = read(
        {
            "__init__.py": """
                size = 1
                class Box:
                    size = 2
                    def list(self): ...
            """
        }
    )
    body = body_of(resolve(source, "Box").definition)
    assert source.resolve(body, ["size"], before=4).dotted == "pkg.size"
    assert source.resolve(body, ["size"], before=5).dotted == "pkg.Box.size"
    assert source.resolve(body, ["list"], typing=True).dotted == "builtins.list"


def test_only_typings_own_marker_makes_a_class_attribute_a_type(read):
    source = read(
        {
            "__init__.py": """
                from typing import TypeAlias as Alias
                from .nodes import TypeAlias
                class MyTypeAlias: ...
                class Box:
                    int: Alias = float
                    str: MyTypeAlias = MyTypeAlias()
                    bytes: TypeAlias = TypeAlias()
            """,
            "nodes.py": "class TypeAlias: ...",
        }
    )
    body = body_of(resolve(source, "Box").definition)
    seen = [source.resolve(body, [name], typing=True).dotted for name in ("int", "str", "bytes")]
    assert seen == ["pkg.Box.int", "builtins.str", "builtins.bytes"]


def test_a_variable_of_an_enclosing_function_hides_a_global(read):
    source = read(
        {
            "__init__.py": """
                size = 1
                def factory(size):
                    def made(a=size): ...
            """
        }
    )
    file = source.module("pkg")
    made = Definition(file, file.facts.functions[4])
    assert source.resolve(made.scope, ["size"]) is LOCAL_VARIABLE


def test_a_package_owns_its_private_twin_and_no_lookalike(read):
    source = read({"__init__.py": ""})
    assert list(filter(source.owns, ["pkg", "pkg.a", "_pkg.a", "pkg2"])) == [
        "pkg",
        "pkg.a",
        "_pkg.a",
    ]


def test_a_stubs_class_has_the_members_of_its_bases(read):
    source = read(
        {
            "__init__.py": "class Box: ...",
            "__init__.pyi": """
                from ._base import Base
                class Box(Base[int]): ...
            """,
            "_base.pyi": """
                class Base:
                    def open(self) -> None: ...
            """,
        }
    )
    box = module_stub(source, ["pkg.absent", "pkg.Box"])
    assert member_stub(source, box, "open").file.module == "pkg._base"
    assert member_stub(source, box, "close") is None


def test_a_star_import_takes_what_all_lists_even_from_a_module_that_is_not_imported(read):
    source = read(
        {
            "__init__.py": "from ._first import *\nfrom ._second import *",
            "_first.py": "from ._deep import *\nshared = 1",
            "_deep.py": "passed_on = 1",
            "_second.py": "__all__ = ['_listed']\n_listed = shared = 2",
        }
    )
    homes = [resolve(source, name).dotted for name in ("shared", "passed_on", "_listed")]
    assert homes == ["pkg._first.shared", "pkg._deep.passed_on", "pkg._second._listed"]


def test_a_stubs_bases_are_searched_in_pythons_order(read):
    source = read(
        {
            "__init__.pyi": """
                class Top:
                    def open(self) -> object: ...
                class Left(Top): ...
                class Right(Top):
                    def open(self) -> int: ...
                class Box(Left, Right): ...
            """
        }
    )
    assert member_stub(source, module_stub(source, ["pkg.Box"]), "open").binding.returns == "int"
