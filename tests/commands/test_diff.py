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
    ).stdout.startswith(
        "### Removed\n\n- **Breaking:** `pkg.extra`: module 'pkg.extra' was removed\n"
    )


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


def test_a_type_named_through_a_sibling_package_is_the_same_type(project):
    source = """
        from typing import TYPE_CHECKING
        from .core import Converter
        __all__ = ["Converter", "convert"]
        if TYPE_CHECKING:
            import legacy
        def convert(using: "{}"): ...
    """
    project.write({"src/legacy/__init__.py": "from pkg.core import Converter as Converter"})
    project.module("class Converter: ...", "core")
    project.module(source.format("legacy.Converter"))
    project.run("update", code=0)
    project.module(source.format("Converter"))
    rules = {rule for rule, _ in project.findings("diff", "goldens", ".", code=0)}
    assert rules <= {"detail-changed"}
