"""Finding the packages where no back end's settings name them."""

import shutil
import sys

import pytest

from tests.support.projects import make_environment

SCRIPT = """
from setuptools import setup

setup(name="my-lib", version="1.0", packages=["mine"], package_dir=dict(mine={folder!r}))
"""


def install(project, *options):
    """Into the project's own environment, with the setuptools that the tests have."""
    site = make_environment(project.root / ".venv")
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-build-isolation", "--no-index"]
    project.call(*pip, "--prefix", project.root / ".venv", *options, ".")
    return site


@pytest.mark.parametrize(
    "files",
    [
        ["src/__init__.py"],
        ["source/mine/__init__.py"],
        ["code/pkg/__init__.py"],
        ["packages/mine/src/mine/__init__.py"],
        ["plugins/one/pyproject.toml", "plugins/one/one/__init__.py"],
        ["setup.py", "mine/__init__.py", "devtools/__init__.py"],
    ],
    ids=lambda files: files[0],
)
def test_a_doubtful_layout_is_refused(project, files):
    project.write(dict.fromkeys(files, ""))
    assert "`packages` takes the import names" in project.error("update")
    assert not project.goldens()


@pytest.mark.parametrize(
    ("folder", "options"), [("mine", []), ("code/mine", []), ("odd", ["-e"])], ids=str
)
def test_the_install_records_tell_what_a_script_ships(project, folder, options):
    (project.root / "pyproject.toml").write_text("")
    project.write({f"{folder}/__init__.py": "def f(): ...", "devtools/__init__.py": ""})
    project.write({"setup.py": SCRIPT.format(folder=folder)})
    install(project, *options)
    assert f"mine ({folder})" in project.run("init").stdout
    assert project.goldens().keys() == {
        "apicompat-manifest.toml",
        "mine.pbtxt",
    }
    assert ('search-paths = ["code"]' in project.read("pyproject.toml")) == (folder == "code/mine")
    project.write({f"{folder}/__init__.py": ""})
    assert project.findings("check") == [("name-removed", "mine.f")]


def test_import_names_say_what_is_public(project):
    project.write(dict.fromkeys(["src/one.py", "src/two.py", "src/three.py"], ""))
    names = 'import-names = ["one", "two; private"]'
    project.write({"pyproject.toml": project.read("pyproject.toml") + names})
    project.run("update")
    assert project.goldens().keys() == {
        "apicompat-manifest.toml",
        "one.pbtxt",
    }


def test_a_package_that_must_be_compiled(project):
    project.module("from ._core import f\n__all__ = ['f']")
    project.write({"src/pkg/_core.c": ""})
    assert "set `search-paths = []`" in project.error("init")

    built = {"pkg/__init__.py": "def f(): ...", "pkg-1.0.0.dist-info/RECORD": "pkg/__init__.py,,"}
    make_environment(project.root / ".venv", built)
    project.configure("search-paths = []")
    assert "older than" not in project.run("init").stderr
    project.write({"src/pkg/_core.c": "/* edited */"})
    assert "the installed pkg is older than src/pkg/_core.c" in project.run("check").stderr


def test_a_submodule_that_must_be_compiled(library):
    library.module("from . import _speedups", "fast")
    library.write({"src/pkg/_speedups.pyx": ""})
    assert "`pip install -e .`" in library.error("check")


def test_an_old_install_does_not_stand_in_for_a_deleted_package(library):
    installed = {
        "pkg/__init__.py": library.read("src/pkg/__init__.py"),
        "pkg-1.0.0.dist-info/RECORD": "pkg/__init__.py,,",
    }
    make_environment(library.root / ".venv", installed)
    shutil.rmtree(library.root / "src/pkg")
    assert "an install of this project, which has no such source" in library.error("check")


def test_a_package_that_ships_but_is_not_listed_gets_a_notice(library):
    library.write({"src/two.py": ""})
    ships = '[tool.setuptools]\npackage-dir = {"" = "src"}'
    library.configure(f'packages = ["pkg"]\n{ships}')
    assert "ships two too" in library.run("check").stderr
    library.configure(f'packages = ["pkg"]\nexclude = ["two"]\n{ships}')
    assert not library.run("check").stderr


def test_a_subpackage_from_another_folder(project):
    project.write({"pkg/__init__.py": "", "plug/__init__.py": "def f(): ..."})
    ships = 'packages = ["pkg", "pkg.plug"]\npackage-dir = {"pkg.plug" = "plug"}'
    project.write({"pyproject.toml": f"{project.read('pyproject.toml')}[tool.setuptools]\n{ships}"})
    project.run("init")
    project.write({"plug/__init__.py": ""})
    assert project.findings("check") == [("name-removed", "pkg.plug.f")]
