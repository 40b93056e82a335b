"""`check --against`, in real git repositories."""

import pytest

from tests.support.projects import Project
from tests.support.releases import ACCEPT, CLIENT, FETCH, GATE, change


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ("1.0.0", "1.9.0", 1),
        ("1.0.0", "2.0.0rc1", 0),
        ("0.3.0", "0.3.1", 1),
        ("0.3.0", "0.4", 0),
        ("2.0.0", "1.0.0", 1),
    ],
)
def test_a_big_enough_bump_allows_a_break(library, old, new, code):
    library.configure(version=old)
    library.commit("release")
    change(library, FETCH)
    library.configure(version=new)
    assert library.findings(*GATE, code=code) == [("name-removed", "pkg.Client")]


def test_a_dynamic_version(released):
    released.write(
        {
            "pyproject.toml": """
        [project]
        name = "pkg"
        dynamic = ["version"]
    """
        }
    )
    released.commit("pkg-1.10.0")
    released.commit("v1.9.0")
    released.commit("nightly")
    change(released, FETCH)
    said = released.run(*GATE, code=1).stdout
    assert "Since pkg-1.10.0" in said and "--release-version" in said
    released.run(*GATE, "--release-version", "2.0")
    assert "1.2.0" in released.error(*GATE, "--release-version", "two")


def test_the_gate_does_not_hide_drift(released):
    released.module(FETCH + CLIENT + "def more(): ...")
    assert released.findings(*GATE) == [("name-added", "pkg.more")]
    released.run("update")
    released.run(*GATE)


def test_a_project_below_the_top_of_its_repository(tmp_path):
    inner, top = Project(tmp_path / "top/libs/one"), Project(tmp_path / "top")
    change(inner, FETCH)
    top.commit("v1.0.0")
    change(inner, "def fetch(): ...")
    assert (
        "::error file=libs/one/src/pkg/__init__.py,line=1,"
        in inner.run(*GATE, "--format", "github", code=1).stdout
    )
    assert top.git("status", "--porcelain").stdout.count("\n") == 2


def test_require_deprecation_holds_even_in_a_major_release(project):
    change(
        project,
        """
        import warnings
        def old(): warnings.warn('', DeprecationWarning)
        def fetch(url, timeout=10): ...
        class Client:
            def get(self): ...
        """,
    )
    project.commit("v1.0.0")
    project.configure("require-deprecation = true", version="2.0.0")
    change(project, FETCH + CLIENT)
    project.run(*GATE)
    change(project, FETCH)
    assert (
        "class 'Client' was removed (it was not deprecated at v1.0.0)"
        in project.run(*GATE, code=1).stdout
    )
    project.run(*ACCEPT, "unused")
    project.run(*GATE)
