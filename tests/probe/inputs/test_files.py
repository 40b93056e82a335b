"""Which files of a folder are modules."""

import os

from apicompat.probe.inputs.files import source_files, submodules
from tests.support.platforms import posix_only


def test_data_and_entry_points_are_not_modules(project):
    empty = "__init__.py __main__.py conftest.py a.py _b.py not-a-name.py notes.txt"
    empty += " regular/__init__.py namespace/c.py data/table.csv tests/__init__.py"
    project.write(dict.fromkeys(empty.split(), ""))
    modules = submodules("pkg", [str(project.root)])
    assert {each.path: each.is_test for each in modules} == {
        "pkg._b": False,
        "pkg.a": False,
        "pkg.conftest": True,
        "pkg.namespace": False,
        "pkg.regular": False,
        "pkg.tests": True,
    }


@posix_only
def test_a_link_to_a_folder_above_is_not_followed(project):
    project.write(dict.fromkeys(["pkg/__init__.py", "pkg/sub/a.py", "pkg/sub/a.pyi"], ""))
    (project.root / "pkg/sub/loop").symlink_to(project.root / "pkg")
    files = [
        os.path.relpath(each, project.root)
        for each in source_files("pkg", str(project.root / "pkg"))
    ]
    assert files == ["pkg/__init__.py", "pkg/sub/a.py", "pkg/sub/a.pyi"]


def test_a_missing_folder_holds_nothing(tmp_path):
    assert submodules("pkg", [str(tmp_path / "absent")]) == []
