"""The packages that are found are those in the wheel that the real back end builds."""

import os
import sys
import tempfile
import tomllib
import zipfile
from importlib.util import find_spec
from pathlib import Path

import pytest

from apicompat.model.paths import within
from apicompat.project.checkout import load_checkout
from apicompat.project.packages import find_packages
from apicompat.project.settings import Flags

LAYOUTS = tomllib.loads(Path(__file__).with_name("layouts.toml").read_text(encoding="utf-8"))
HEAD = """
build-system = {{ requires = [], build-backend = "{}" }}
project = {{ name = "my-lib", version = "1.0", description = "A library" }}
"""


def lay_out(project, name):
    layout = LAYOUTS[name]
    project.write(dict.fromkeys(layout["code"], "def f(): ..."))
    project.write(layout.get("files", {}))
    project.write({"pyproject.toml": HEAD.format(layout["back-end"]) + layout.get("settings", "")})
    return layout


def files_in_wheel(project, back_end):
    output = Path(tempfile.mkdtemp(dir=project.root.parent))
    path = os.pathsep.join([os.path.dirname(sys.executable), project.environment["PATH"]])
    build = f"import sys, {back_end}; {back_end}.build_wheel(sys.argv[1])"
    project.call(sys.executable, "-c", build, output, PATH=path)
    (wheel,) = output.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        return sorted(archive.namelist())


def modules_in_wheel(project, back_end):
    files = [name for name in files_in_wheel(project, back_end) if name.endswith(".py")]
    return [name.removesuffix(".py").replace("/", ".") for name in files]


@pytest.mark.parametrize("name", LAYOUTS)
def test_what_is_found_is_what_the_wheel_holds(project, name):
    layout = lay_out(project, name)
    found = find_packages(load_checkout(Flags(folder=project.root)))
    assert found == layout["ships"]
    if layout["back-end"] == "maturin" and not find_spec("maturin"):
        pytest.skip("it needs Rust: `make test-compiled` builds it")
    modules = modules_in_wheel(project, layout["back-end"])
    assert all(any(within(module, package) for package in found) for module in modules)
    assert all(any(within(module, package) for module in modules) for package in found)


@pytest.mark.parametrize("name", [name for name in LAYOUTS if "renamed" in name])
def test_a_folder_is_imported_under_the_name_that_it_ships_as(project, name):
    layout = lay_out(project, name)
    (package,) = layout["ships"]
    project.commit("v1.0")
    project.run("init")
    project.write({layout["code"][0]: ""})
    assert project.findings("check") == [("name-removed", f"{package}.f")]
    project.run("update")
    assert project.findings("check", "--against", "v1.0") == [("name-removed", f"{package}.f")]


SETUPTOOLS = "setuptools.build_meta"
GREEDY_BUILDS = {
    "a package that is found": (SETUPTOOLS, "my_lib/__init__.py", "", ".goldens"),
    "a module that is found": (SETUPTOOLS, "my_lib.py", "", ".goldens"),
    "namespaces, with their data": (
        SETUPTOOLS,
        "my_lib/__init__.py",
        'tool.setuptools = { packages.find.exclude = ["build*"], package-data."*" = ["*"] }',
        ".goldens",
    ),
    "a list of packages": (SETUPTOOLS, "my_lib/__init__.py", 'tool.setuptools.packages = ["my_lib"]', "goldens"),
    "hatch's pattern": (
        "hatchling.build",
        "my_lib/__init__.py",
        'tool.hatch.build = { include = ["*"], exclude = ["/tests"] }',
        "tests/goldens",
    ),
    "hatch's pattern of names": ("hatchling.build", "my_lib/__init__.py", 'tool.hatch.build.include = ["my_lib*"]', ".hatch/goldens"),
}  # fmt: skip


@pytest.mark.parametrize("name", GREEDY_BUILDS)
def test_goldens_go_where_they_change_no_wheel(project, name):
    back_end, module, settings, place = GREEDY_BUILDS[name]
    project.write({"pyproject.toml": HEAD.format(back_end) + settings, module: "def f(): ..."})
    before = files_in_wheel(project, back_end)
    project.run("update")
    assert (project.root / place / "my_lib.pbtxt").exists()
    assert not list(project.root.rglob("__pycache__"))
    assert files_in_wheel(project, back_end) == before
    project.write({module: ""})
    assert project.findings("check") == [("name-removed", "my_lib.f")]


def test_a_build_that_takes_every_place_is_refused(project):
    settings = HEAD.format("pdm.backend") + 'tool.pdm.build.includes = ["my_lib", "**/*.toml"]'
    project.write({"pyproject.toml": settings, "my_lib/__init__.py": ""})
    assert "would put the goldens in the wheel" in project.error("update")
    assert not (project.root / "goldens").exists()
