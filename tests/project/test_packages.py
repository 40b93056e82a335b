"""Finding the packages."""

import pytest

from tests.support.projects import make_environment

LAYOUTS = {
    "src": (["src/pkg/__init__.py"], "", ["pkg"]),
    "flat": (
        ["pkg/__init__.py", "tests/__init__.py", "docs/conf.py", "setup.py", "helper.py"],
        "",
        ["pkg"],
    ),
    "one file": (["pkg.py", "noxfile.py", "release.py"], "", ["pkg"]),
    "one file under another name": (["six.py", "setup.py", "test_six.py"], "", ["six"]),
    "another import name": (["yaml_ish/__init__.py"], "", ["yaml_ish"]),
    "several": (["src/a/__init__.py", "src/b.py", "src/_c/__init__.py"], "", ["a", "b"]),
    "namespace": (["src/acme/tool/__init__.py"], "", ["acme.tool"]),
    "flat namespace": (["acme/tool/__init__.py"], "", ["acme.tool"]),
    "setuptools": (
        ["lib/x/__init__.py"],
        """
        [tool.setuptools]
        package-dir = {"" = "lib"}
        """,
        ["x"],
    ),
    "hatch": (
        ["py/x/__init__.py", "py/y/__init__.py"],
        """
        [tool.hatch.build.targets.wheel]
        packages = ["py/x"]
        """,
        ["x"],
    ),
    "poetry": (
        ["lib/x/__init__.py"],
        """
        [tool.poetry]
        packages = [{include = "x", from = "lib"}]
        """,
        ["x"],
    ),
}


@pytest.mark.parametrize(("files", "table", "packages"), LAYOUTS.values(), ids=LAYOUTS)
def test_layouts_from_a_subfolder(project, files, table, packages):
    project.write(dict.fromkeys([*files, "docs/notes/keep"], ""))
    project.write({"pyproject.toml": project.read("pyproject.toml") + table})
    project.run("update", cwd="docs/notes")
    assert project.goldens().keys() == {
        "apicompat-manifest.toml",
        *(f"{name}.pbtxt" for name in packages),
    }
    project.run("check")


def test_nothing_to_check_is_an_error(project):
    assert "found no package" in project.error("check")
    project.module("")
    assert "no goldens of pkg" in project.error("check")
    assert "package ghost was not found" in project.error("update", "ghost")
    assert "not an import name" in project.error("update", "my-dist")
    assert "leaves nothing" in project.error("update", "--exclude", "*")


def test_a_deleted_package_does_not_pass(project):
    project.write({"src/a.py": "", "src/b.py": ""})
    project.run("update")
    (project.root / "src/b.py").unlink()
    assert "package b was not found" in project.error("check")


def test_part_of_a_recorded_package_is_refused(library):
    library.module("", "sub")
    assert "run this for pkg" in library.error("update", "pkg.sub")


def test_an_installed_copy_may_not_shadow_the_checkout(project):
    make_environment(project.root / ".venv", {"pkg/__init__.py": "def old(): ..."})
    project.write({"code/pkg/__init__.py": "def new(): ..."})
    assert "pass --search-path code" in project.error("update", "pkg")
    assert "code/pkg" in project.run("update", "pkg", "--search-path", "code").stdout
