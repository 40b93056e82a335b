"""The packages that are found are those in the wheel that the real back end builds."""

import os
import sys
import tomllib
import zipfile
from importlib.util import find_spec
from pathlib import Path

import pytest

from apicompat.model.paths import within
from apicompat.project.config_loading import Flags, load_config
from apicompat.project.packages import find_packages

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


def modules_in_wheel(project, back_end):
    output = project.root.parent / "dist"
    output.mkdir()
    path = os.pathsep.join([os.path.dirname(sys.executable), project.environment["PATH"]])
    build = f"import sys, {back_end}; {back_end}.build_wheel(sys.argv[1])"
    project.call(sys.executable, "-c", build, output, PATH=path)
    (wheel,) = output.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        files = [name for name in archive.namelist() if name.endswith(".py")]
    return [name.removesuffix(".py").replace("/", ".") for name in files]


@pytest.mark.parametrize("name", LAYOUTS)
def test_what_is_found_is_what_the_wheel_holds(project, name):
    layout = lay_out(project, name)
    found = find_packages(load_config(Flags(folder=project.root)))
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
