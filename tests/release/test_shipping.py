"""The gate builds what will be shipped, with the real flit."""

import pytest
from uv import find_uv_bin

from tests.support.projects import make_environment, make_wheel
from tests.support.releases import GATE

BUILD = """
[project]
name = "pkg"
version = "{version}"
description = ""
readme = "docs/intro.md"
dependencies = [{requires}]
[build-system]
requires = ["flit_core"]
build-backend = "flit_core.buildapi"
[tool.flit.sdist]
exclude = [{excluded}]
"""


def configure(project, excluded="", requires="", version="1.0.0"):
    text = BUILD.format(excluded=excluded, requires=requires, version=version)
    project.write({"pyproject.toml": text})


@pytest.fixture
def shipped(project):
    """Its `tools` have never been in the sdist."""
    configure(project, '"src/pkg/tools.py"')
    project.module("def f(): ...")
    project.module("", "tools")
    project.module("open(__file__.replace('.py', '.json')).close()", "formats")
    project.write({"docs/intro.md": "", "src/pkg/formats.json": "", "src/pkg/py.typed": ""})
    project.run("update")
    project.commit("v1.0.0")
    return project


def test_it_builds_only_after_a_change_and_leaves_nothing_behind(shipped, tmp_path):
    configure(shipped, '"src/pkg/tools.py"', version="1.0.1")
    assert "building" not in shipped.run(*GATE).stderr
    shipped.module("", "_new")
    temporary = tmp_path / "temporary"
    temporary.mkdir()
    before = sorted(shipped.root.rglob("*"))
    assert "never shipped: pkg.tools" in shipped.run(*GATE, TMPDIR=str(temporary)).stdout
    assert sorted(shipped.root.rglob("*")) == before and not list(temporary.iterdir())


@pytest.mark.parametrize(
    ("file", "finding"),
    [
        ("formats.py", ("wheel-unimportable", "pkg.formats")),
        ("formats.json", ("wheel-unimportable", "pkg.formats")),
        ("py.typed", ("py-typed-removed", "pkg")),
    ],
)
def test_a_file_that_is_left_out(shipped, file, finding):
    configure(shipped, f'"src/pkg/tools.py", "src/pkg/{file}"')
    assert shipped.findings(*GATE) == [finding]


def test_a_dependency_that_only_the_projects_environment_still_has(project):
    record = {"dep-1.dist-info/RECORD": "dep.py,,", "dep.py": ""}
    make_environment(project.root / ".venv", record)
    configure(project, requires='"dep"')
    project.write({"docs/intro.md": "", "src/pkg/__init__.py": "import dep"})
    project.commit("v1.0.0")
    configure(project, version="2.0.0")
    project.run("update")
    assert project.findings(*GATE)[0] == ("wheel-unimportable", "pkg")


def test_a_new_exclude_excuses_no_module_that_is_left_out(shipped):
    configure(shipped, '"src/pkg/tools.py", "src/pkg/formats.py"')
    settings = '[tool.apicompat]\nexclude = ["pkg.formats"]'
    shipped.write({"pyproject.toml": shipped.read("pyproject.toml") + settings})
    assert shipped.findings(*GATE) == [("wheel-unimportable", "pkg.formats")]


def test_no_version_allows_a_build_that_fails(shipped):
    configure(shipped, version="2.0.0")
    (shipped.root / "docs/intro.md").unlink()
    assert shipped.findings(*GATE) == [("build-failed", "pkg")]


def test_a_compiled_project_is_told_how_to_check_its_wheel(shipped):
    pyproject = shipped.read("pyproject.toml").replace('["flit_core"]', '["flit_core", "Cython"]')
    shipped.write({"pyproject.toml": pyproject})
    assert "run `apicompat diff goldens WHEEL`" in shipped.run(*GATE).stdout


def test_an_sdist_is_a_side(shipped):
    configure(shipped, '"src/pkg/tools.py"')
    shipped.call(find_uv_bin(), "build", "--sdist", "--out-dir", "..")
    sdist = (shipped.root.parent / "pkg-1.0.0.tar.gz").rename(shipped.root.parent / "last.tar.gz")
    assert shipped.findings("diff", "goldens", sdist) == [("module-removed", "pkg.tools")]
    assert shipped.findings("check", "--against", sdist, code=0) == [("name-added", "pkg.tools")]
    sdist.write_text("no archive")
    assert "last.tar.gz is damaged" in shipped.error("diff", "goldens", sdist)


FILES = {
    "pkg/__init__.py": "def fetch(): ...",
    "pkg/py.typed": "",
    "pkg/formats/__init__.py": "def dump(): ...",
}


@pytest.fixture
def diff_with(project, tmp_path):
    project.write({f"src/{name}": text for name, text in FILES.items()})
    project.run("update")

    def diff_with(files):
        wheel = make_wheel(tmp_path / "dist", "pkg", "1.0.0", files)
        return project.findings("diff", "goldens", wheel, code=None, UV_OFFLINE="1")

    return diff_with


def test_what_the_build_left_out(diff_with):
    assert diff_with({"pkg/__init__.py": FILES["pkg/__init__.py"]}) == [
        ("py-typed-removed", "pkg"),
        ("module-removed", "pkg.formats"),
    ]


@pytest.mark.parametrize("module", ["pkg", "pkg.formats"])
def test_a_dependency_that_the_wheel_does_not_require(diff_with, module):
    file = module.replace(".", "/") + "/__init__.py"
    files = FILES | {file: "import click\n" + FILES[file]}
    assert diff_with(files) == [("wheel-unimportable", module)]


@pytest.mark.parametrize("options", [(), ("--no-skip",), ("--with", "dep-1-py3-none-any.whl")])
def test_a_releases_module_that_needs_an_extra_is_compared(project, options):
    make_environment(project.root / ".venv", {"dep-1.dist-info/RECORD": "dep.py,,", "dep.py": ""})
    make_wheel(project.root, "dep", "1", {"dep.py": ""})
    cli = "import dep\nfor name in {}:\n    globals()[name] = lambda: None\ndel name"
    files = {"pkg/__init__.py": "", "pkg/cli.py": cli.format(["start", "stop"])}
    released = make_wheel(project.root / "wheels", "pkg", "1.0.0", files)
    configure(project)
    project.write({"docs/intro.md": "`pkg.cli.stop`", "src/pkg/__init__.py": ""})
    project.module(cli.format(["start"]), "cli")
    project.commit()
    project.run("update")
    findings = project.findings("check", "--against", released, *options)
    assert findings == [("name-removed", "pkg.cli.stop")]
