"""`diff` between folders and git refs."""

import shutil

import pytest


def test_folders_and_refs(library):
    library.commit("v1.0.0")
    shutil.copytree(library.root / "goldens", library.root / "before")
    assert library.report("diff", "before", "git:v1.0.0", code=0)["findings"] == []
    library.module("def more(): ...", "extra")
    library.run("update")
    assert library.report("diff", "git:v1.0.0", "goldens", code=0)["bump"] == "minor"
    assert library.findings("diff", "goldens", "before") == [("module-removed", "pkg.extra")]
    library.run("diff", "goldens", "before", "--exclude", "pkg.extra")
    assert library.run(
        "diff", "goldens", "before", "--format", "markdown", code=1
    ).stdout.startswith("### Breaking changes\n\n- `pkg.extra`: module 'pkg.extra' was removed\n")


@pytest.mark.parametrize(
    ("side", "expected"),
    [
        ("nowhere", "not a goldens directory"),
        ("src", "no goldens in src"),
        ("git:v9", "unknown git ref"),
        ("git:--help", "unknown git ref"),
        ("six>=1", "name==version"),
    ],
)
def test_a_side_that_cannot_be_read(library, side, expected):
    library.commit()
    assert expected in library.error("diff", "goldens", side)
