"""An interpreter that lacks a required dependency is refused."""

import shutil
import sys

import pytest

from tests.support.projects import make_environment

HEAD = '[project]\nname = "pkg"\nversion = "1.0.0"\n'
DECLARATIONS = {
    "project": {"pyproject.toml": HEAD + 'dependencies = ["Acme_Core[fast] >= 1"]'},
    "poetry": {"pyproject.toml": '[tool.poetry.dependencies]\npython = "^3"\nacme-core = "^1"'},
    "setup.cfg": {"pyproject.toml": "", "setup.cfg": "[options]\ninstall_requires =\n  acme.core"},
    "setup.py": {"pyproject.toml": "", "setup.py": "setup(install_requires=['acme-core'])"},
    "file": {
        "pyproject.toml": HEAD
        + 'dynamic = ["dependencies"]\n[tool.setuptools.dynamic]\ndependencies.file = "needs.txt"',
        "needs.txt": "# pinned\n-c constraints.txt\nacme-core  # the core\n",
    },
}


@pytest.mark.parametrize("files", DECLARATIONS.values(), ids=DECLARATIONS)
def test_init_lists_nothing_as_optional_for_it(project, files):
    project.write(files)
    project.module("")
    project.module("import acme", "client")
    error = project.error("init")
    assert f"{sys.executable} lacks acme-core" in error and "apicompat's own interpreter" in error
    assert not project.goldens() and "optional" not in project.read("pyproject.toml")


def test_every_command_stops_when_it_goes(project):
    project.write(DECLARATIONS["project"])
    project.module("def f(): ...")
    site = make_environment(project.root / ".venv", {"acme_core-1.0.dist-info/METADATA": ""})
    project.commit("v1.0.0")
    project.run("init")
    project.run("check")
    shutil.rmtree(site / "acme_core-1.0.dist-info")
    for words in ["check"], ["update"], ["docs"], ["diff", "v1.0.0", "."]:
        assert "lacks acme-core, which pkg requires" in project.error(*words)


def test_what_is_not_needed_here_or_is_there_in_another_form(project):
    needs = """dependencies = ["old; python_version < '3'", "vendored", "driver"]"""
    project.write({"pyproject.toml": HEAD + needs})
    project.module("def f(): ...")
    modules = {"vendored.py": "", "driver_binary-1.0.dist-info/METADATA": ""}
    make_environment(project.root / ".venv", modules)
    project.run("init")
    project.write({"pyproject.toml": HEAD + needs.replace("< '3'", ">= '3'")})
    assert "lacks old," in project.error("check")


def test_where_only_a_build_knows_them_init_does_not_guess(project):
    project.write({"pyproject.toml": HEAD + 'dynamic = ["dependencies"]'})
    project.module("")
    project.module("import acme", "client")
    assert "pass --optional pkg.client" in project.error("init")
    metadata = "Requires-Dist: acme\nRequires-Dist: other; extra == 'more'\n"
    make_environment(project.root / ".venv", {"pkg-1.0.0.dist-info/METADATA": metadata})
    assert "lacks acme, which pkg requires, going by its last install" in project.error("init")
