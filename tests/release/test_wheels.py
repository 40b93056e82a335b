"""`diff goldens dist/x.whl`, the step before publishing."""

import pytest

from tests.support.projects import make_wheel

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
