"""What a comparison leaves out."""

from apicompat.model.api import Api, Function, Module
from apicompat.sides.exclusions import leave_out, leave_out_at_the_gate


def test_excluded_paths_are_ignored_on_both_sides(library):
    before = library.goldens()
    library.module("""
        def fetch(url, timeout=10): ...
        def scratch(): ...
    """)
    library.configure('exclude = ["pkg.Client", "pkg.scratch"]')
    library.run("check")
    library.run("update")
    assert library.goldens() == before


def api_of(modules, skipped=()):
    """`modules` gives the names of each module's functions."""
    built = {
        path: Module(path, {name: Function(name) for name in names})
        for path, names in modules.items()
    }
    return Api(built, skipped=dict.fromkeys(skipped, "ImportError"))


def test_an_excluded_name_stays_as_the_old_side_has_it():
    old = api_of({"pkg": ["gone", "kept"]})
    new = api_of({"pkg": ["fresh", "added"]})
    assert leave_out(old, new, ["pkg.gone", "pkg.fresh"]) == api_of({"pkg": ["gone", "added"]})


def test_what_either_side_skipped_is_left_out():
    old = api_of({"pkg": [], "pkg.a": ["f"]}, skipped=["pkg.b"])
    new = api_of({"pkg": [], "pkg.b": ["g"]}, skipped=["pkg.a"])
    assert leave_out(old, new) == old


def test_at_the_gate_goldens_stand_in_for_a_skipped_module():
    released = api_of({"pkg": [], "pkg.recorded": ["f"], "pkg.unknown": ["g"]})
    goldens = api_of({"pkg": [], "pkg.recorded": []})
    code = api_of({"pkg": []}, skipped=["pkg.recorded", "pkg.unknown"])
    expected = api_of({"pkg": [], "pkg.recorded": [], "pkg.unknown": ["g"]})
    assert leave_out_at_the_gate(released, goldens, code, []) == expected
