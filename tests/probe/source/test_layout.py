"""Which files of a folder are modules."""

import os

from apicompat.probe.source.layout import source_files, submodules


def test_data_entry_points_and_tests_are_not_modules(project):
    empty = "__init__.py __main__.py conftest.py a.py _b.py not-a-name.py notes.txt"
    empty += " regular/__init__.py namespace/c.py data/table.csv tests/__init__.py"
    project.write(dict.fromkeys(empty.split(), ""))
    project.write(
        {
            "test_things.py": """
                def test_it(x):
                    assert x
            """,
            "test_util.py": """
                def test_odd(value):
                    return value % 2
            """,
        }
    )
    assert submodules([str(project.root)]) == ["_b", "a", "namespace", "regular", "test_util"]


def test_a_link_to_a_folder_above_is_not_followed(project):
    project.write(dict.fromkeys(["pkg/__init__.py", "pkg/sub/a.py", "pkg/sub/a.pyi"], ""))
    (project.root / "pkg/sub/loop").symlink_to(project.root / "pkg")
    files = [
        os.path.relpath(each, project.root) for each in source_files(str(project.root / "pkg"))
    ]
    assert files == ["pkg/__init__.py", "pkg/sub/a.py", "pkg/sub/a.pyi"]


def test_a_missing_folder_holds_nothing(tmp_path):
    assert submodules([str(tmp_path / "absent")]) == []
