"""Finding the package, the interpreter and the configuration."""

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
    "setuptools": (["lib/x/__init__.py"], '[tool.setuptools]\npackage-dir = {"" = "lib"}', ["x"]),
    "hatch": (
        ["py/x/__init__.py", "py/y/__init__.py"],
        '[tool.hatch.build.targets.wheel]\npackages = ["py/x"]',
        ["x"],
    ),
    "poetry": (
        ["lib/x/__init__.py"],
        '[tool.poetry]\npackages = [{include = "x", from = "lib"}]',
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


@pytest.mark.parametrize("variable", [None, "VIRTUAL_ENV", "CONDA_PREFIX"])
def test_the_projects_environment_is_used(project, tmp_path, variable):
    folder = tmp_path / "elsewhere" if variable else project.root / ".venv"
    make_environment(folder, {"dependency.py": ""})
    project.module(
        "import dependency, importlib.util as u\nassert not u.find_spec('click') and not u.find_spec('walk')"
    )
    project.run("update", **({variable: str(folder)} if variable else {}))
    assert "pkg.pbtxt" in project.goldens()


def test_an_installed_copy_may_not_shadow_the_checkout(project):
    make_environment(project.root / ".venv", {"pkg/__init__.py": "def old(): ..."})
    project.write({"lib/pkg/__init__.py": "def new(): ..."})
    assert "pass --search-path lib" in project.error("update", "pkg")
    assert "lib/pkg" in project.run("update", "pkg", "--search-path", "lib").stdout


def test_setup_runs_first(project):
    project.write({"src/_boot.py": "ready = []\ndef go(): ready.append(1)"})
    project.module("import _boot\nassert _boot.ready")
    project.configure('setup = "_boot:go"')
    project.run("update")
    assert "setup _boot:nope failed" in project.error("check", "--setup", "_boot:nope")


def test_paths_in_a_config_file_are_relative_to_it_and_flags_win(project):
    project.module("")
    project.write({"ci/api.toml": '[tool.apicompat]\ngoldens = "here"\nsearch-paths = ["../src"]'})
    project.run("update", "--config", "ci/api.toml")
    project.run("update", "--config", "ci/api.toml", "--goldens", "there")
    assert (project.root / "ci/here/pkg.pbtxt").exists() and (
        project.root / "there/pkg.pbtxt"
    ).exists()


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("exlude = []", "unknown key 'exlude' in [tool.apicompat]; did you mean 'exclude'?"),
        ("search_paths = []", "did you mean 'search-paths'?"),
        ("exclude = 3", "exclude must be a list of strings"),
        ('exclude = ["pkg/internal"]', "exclude must be dotted paths"),
        ('exclude = ["pkg.*"]', "leaves nothing to check"),
        ("timeout = 0", "positive number"),
        ('dialect = "tf"', '"apicompat" or "tensorflow"'),
        ("goldens = ", "not valid TOML"),
        ("<<<<<<< HEAD", "pyproject.toml:5: merge-conflict markers"),
        ('python = "nowhere/python"', "no Python interpreter"),
    ],
)
def test_bad_configuration(project, table, expected):
    project.module("")
    project.configure(table)
    assert expected in project.error("update")


def test_configuration_with_a_bom_and_crlf(project):
    project.module("")
    project.write(
        {"pyproject.toml": b'\xef\xbb\xbf[tool.apicompat]\r\n# why\r\ngoldens   = "api"\r\n'}
    )
    project.run("update")
    assert (project.root / "api/pkg.pbtxt").exists()
