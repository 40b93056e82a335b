"""A ref is read by importing its code."""

import os
import py_compile
import sys
from pathlib import Path

import pytest

from tests.support.projects import Project, make_environment
from tests.support.releases import CLIENT, FETCH, GATE, change

REMOVED = [("name-removed", "pkg.fetch")]
# It generates a module, as a version plugin or a compiler would.
BACKEND = """
import pathlib, zipfile

def build_wheel(folder, *rest):
    name = "pkg-1.0.0-py3-none-any.whl"
    with zipfile.ZipFile(f"{folder}/{name}", "w") as wheel:
        wheel.write("src/pkg/__init__.py", "pkg/__init__.py")
        wheel.writestr("pkg/_made.py", "def speed(fast): ...")
        info = "pkg-1.0.0.dist-info"
        wheel.writestr(f"{info}/METADATA", "Metadata-Version: 2.1\\nName: pkg\\nVersion: 1.0.0")
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true")
        wheel.writestr(f"{info}/RECORD", "")
    return name
"""
BUILD_SYSTEM = """
[build-system]
requires = []
build-backend = "backend"
backend-path = ["."]
"""
WITH_FALLBACK = """
try:
    from ._made import speed
except ImportError:
    def speed(slow): ...
"""


@pytest.fixture
def before_init(project):
    project.module(FETCH + CLIENT)
    project.write({"backend.py": BACKEND})
    project.write({"pyproject.toml": project.read("pyproject.toml") + BUILD_SYSTEM})
    project.commit("v1.0.0")
    return project


def state_of(folder):
    files = (each for each in folder.rglob("*") if each.is_file())
    return {each: (each.read_bytes(), each.stat().st_mtime_ns) for each in files}


def test_the_gate_works_on_the_first_day_and_touches_no_repository(before_init):
    before_init.module(CLIENT)
    before_init.run("init")
    repository = state_of(before_init.root / ".git")
    result = before_init.run(*GATE, code=1)
    assert "'fetch' was removed" in result.stdout and "the code at v1.0.0" in result.stdout
    assert "building" not in result.stderr
    assert before_init.findings(*GATE, "--no-cache") == REMOVED
    assert state_of(before_init.root / ".git") == repository


def test_diff_and_impact_take_a_ref_and_a_folder_before_init(before_init):
    assert before_init.findings("diff", "v1.0.0", ".", code=0) == []
    before_init.module(CLIENT)
    before_init.write({"app/main.py": "from pkg import fetch"})
    assert before_init.findings("diff", "latest-tag", ".") == REMOVED
    assert before_init.findings("impact", "v1.0.0", ".", "app") == [("use-removed", "pkg.fetch")]
    assert not (before_init.root / "goldens").exists()


def test_the_old_code_has_the_projects_dependencies_and_its_own_layout(project):
    make_environment(project.root / ".venv", {"dep.py": ""})
    project.write({"pkg/__init__.py": "import dep" + FETCH + CLIENT})
    project.commit("v1.0.0")
    project.git("rm", "-rq", "pkg")
    project.module("import dep" + CLIENT)
    assert project.findings("diff", "v1.0.0", ".") == REMOVED


def test_an_editable_install_does_not_stand_in_for_the_old_code(before_init):
    hook = f"""
import sys, importlib.machinery as machinery
class Finder:
    def find_spec(name, path=None, target=None):
        if name == "pkg":
            return machinery.PathFinder.find_spec(name, [{str(before_init.root / "src")!r}])
sys.meta_path.insert(0, Finder)
"""
    make_environment(before_init.root / ".venv", {"editable.py": hook, "e.pth": "import editable"})
    before_init.module(CLIENT)
    assert before_init.findings("diff", "v1.0.0", ".") == REMOVED


def test_a_ref_that_lacks_the_package_is_refused(project):
    project.commit("v0.1.0")
    project.module(FETCH)
    make_environment(project.root / ".venv", {"e.pth": str(project.root / "src")})
    project.run("update")
    assert "neither goldens nor the package" in project.error(*GATE)
    assert "is not there" in project.error("diff", "v0.1.0", ".", "--package", "pkg")


def test_it_is_built_if_todays_code_has_a_generated_module(before_init):
    before_init.module(WITH_FALLBACK)
    before_init.write({".git/info/exclude": "_made.py"})
    describe = (
        "import subprocess; subprocess.check_call('git describe --tags --match pkg-*'.split())"
    )
    before_init.write({"backend.py": BACKEND + describe})
    before_init.commit("pkg-1.1.0")
    before_init.module("def speed(fast): ...", "_made")
    result = before_init.run("diff", "pkg-1.1.0", ".")
    assert "building pkg-1.1.0" in result.stderr and "The two APIs are the same." in result.stdout
    assert "building" not in before_init.run("diff", "pkg-1.1.0", ".").stderr


def test_it_is_built_if_it_imports_a_module_that_the_source_lacks(before_init):
    before_init.module("from ._made import speed")
    before_init.commit("v1.1.0")
    before_init.module("def speed(): ...")
    assert before_init.findings("diff", "v1.1.0", ".") == [("parameter-removed", "pkg.speed")]


def test_a_module_that_did_not_import_there_still_counts_when_it_is_deleted(before_init):
    before_init.module("import absent_dependency", "extra")
    before_init.commit("v1.1.0")
    assert before_init.report("diff", "v1.1.0", ".", code=0)["skipped"] == ["pkg.extra"]
    (before_init.root / "src/pkg/extra.py").unlink()
    assert before_init.findings("diff", "v1.1.0", ".") == [("module-removed", "pkg.extra")]


def test_stale_goldens_at_the_tag_hide_no_break(library):
    library.module(FETCH + CLIENT + "def late(): ...")
    library.commit("v1.0.0")
    library.run("update")
    library.module(FETCH + CLIENT)
    assert library.report("check")["findings"][0]["severity"] == "breaking"
    library.run("update")
    assert library.findings(*GATE) == [("name-removed", "pkg.late")]
    kept = [file.read_bytes() for file in library.cache.rglob("*") if file.is_file()]
    assert not any(b"def late" in data for data in kept)


def test_goldens_fill_in_a_module_that_cannot_be_imported_today(project):
    site = make_environment(project.root / ".venv", {"dep.py": "def wrap(f): return f"})
    project.module(FETCH)
    project.module("import dep\n@dep.wrap\ndef send(a): ...", "mail")
    project.run("update")
    project.commit("v1.0.0")
    (site / "dep.py").unlink()
    project.module("def send(): ...", "mail")
    project.run("update")
    report = project.report(*GATE)
    assert report["old"]["label"].endswith("with its goldens for pkg.mail")
    assert [each["rule"] for each in report["findings"]] == ["parameter-removed"]


@pytest.mark.parametrize("is_declared", [True, False])
def test_a_dependency_that_has_since_been_dropped(project, indexes, is_declared):
    indexes.publish("public", "helper", "1")
    project.environment = Project(project.root).environment
    requires = 'dependencies = ["helper"]' if is_declared else ""
    project.write({"pyproject.toml": project.read("pyproject.toml") + requires})
    project.module("import helper" + FETCH + CLIENT)
    project.commit("v1.0.0")
    project.configure()
    change(project, CLIENT)
    flags = () if is_declared else ("--with", "helper")
    assert project.findings(*GATE, *flags)[0] == REMOVED[0]


def test_a_dependency_that_came_from_a_path_is_not_sought_on_an_index(project, indexes):
    indexes.publish("public", "helper", "1")
    project.environment = Project(project.root).environment
    requires = 'dependencies = ["helper"]\n[tool.uv.sources]\nhelper.path = "../helper"'
    project.write({"pyproject.toml": project.read("pyproject.toml") + requires})
    project.module("import helper")
    project.commit("v1.0.0")
    project.configure()
    change(project, "")
    assert "No module named 'helper'" in project.error(*GATE)
    assert not indexes.asked


def test_the_old_code_is_lent_this_machines_settings(project):
    project.module("from ._local import TOKEN\ndef connect(token=TOKEN): ...")
    project.commit()
    project.write({".git/info/exclude": "_local.py"})
    project.module("TOKEN = 'hunter2'", "_local")
    project.commit("v1.0.0")
    change(project, "")
    said = project.run(*GATE, code=1).stdout
    assert "the code at v1.0.0" in said and "connect" in said and "hunter2" not in said


def test_a_failed_build_is_told_without_its_words(before_init):
    before_init.module("from ._made import speed")
    before_init.write({"backend.py": "import os\nraise ValueError(os.environ['TOKEN'])"})
    before_init.commit("v1.1.0")
    error = before_init.error("diff", "v1.1.0", "v1.0.0", TOKEN="hunter2")
    assert "ValueError" in error and "hunter2" not in error


def test_an_optional_module_that_stops_importing_is_a_break(project):
    project.configure('optional = ["pkg.*"]')
    project.module("")
    project.module("from collections.abc import Mapping\ndef render(): ...", "table")
    project.run("update")
    project.commit("v1.0.0")
    project.module("from collections.abc import Maping\ndef render(): ...", "table")
    project.write({"app/main.py": "from pkg.table import render"})
    assert project.findings(*GATE) == [("module-unimportable", "pkg.table")]
    assert project.findings("impact", "v1.0.0", ".", "app") == [("use-removed", "pkg.table")]


@pytest.mark.parametrize("is_stale", [False, True])
def test_a_commit_borrows_the_bytecode_of_a_file_that_is_as_it_was(project, is_stale):
    """This bytecode has other code than its source, so that it shows where it is used."""
    project.module("globals()['aaa'] = 1")
    project.commit("v1.0.0")
    source = project.root / "src/pkg/__init__.py"
    bytecode = Path(py_compile.compile(source))
    bytecode.write_bytes(bytecode.read_bytes().replace(b"aaa", b"bbb"))
    when = source.stat().st_ctime + (-5 if is_stale else 5)
    os.utime(bytecode, (when, when))
    shown = project.run("show", "--at", "v1.0.0", "--python", sys.executable).stdout
    assert ("aaa" if is_stale else "bbb") in shown
