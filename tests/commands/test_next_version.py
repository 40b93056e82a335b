"""`next-version`, and the bump that the gate asks for where the version comes from tags."""

import pytest

from apicompat.release.semver import version_after
from tests.support.releases import ACCEPT, CLIENT, FETCH, GATE, change

DYNAMIC = '[project]\nname = "pkg"\ndynamic = ["version"]\n[tool.apicompat]\n'
POST = "def post(): ...\n"


def next_version(project, *words, **options):
    return project.run("next-version", *words, **options).stdout


@pytest.mark.parametrize(
    ("released", "patch", "minor", "major"),
    [
        ("1.4.2", "1.4.3", "1.5.0", "2.0.0"),
        ("1.4", "1.4.1", "1.5", "2.0"),
        ("7", "7.0.1", "7.1", "8"),
        ("1!1.4.0.post2", "1!1.4.1", "1!1.5.0", "1!2.0.0"),
        ("1.0.0rc2", "1.0.0", "1.0.0", "2.0.0"),
    ],
)
def test_the_version_after(released, patch, minor, major):
    after = [version_after(released, bump) for bump in ("patch", "minor", "major")]
    assert after == [patch, minor, major]


def test_each_kind_of_change(released):
    assert next_version(released) == "1.0.1\n"  # the tag on HEAD has been released
    for source, version in [
        (FETCH.replace("url", "url: str") + CLIENT, "1.0.1"),
        (FETCH + CLIENT + POST, "1.1.0"),
        (FETCH.replace("10", "5") + CLIENT, "1.1.0"),
        (CLIENT + POST, "2.0.0"),
    ]:
        released.module(source)  # the goldens are left stale
        assert next_version(released) == f"{version}\n"
    said = released.run("next-version").stderr
    assert "breaking  pkg.fetch: function 'fetch' was removed" in said
    assert "pkg.post" not in said
    released.run("update")
    released.run(*ACCEPT, "it never worked")
    report = released.report("next-version", code=0)
    assert (report["version"], report["bump"], len(report["accepted"])) == ("1.1.0", "minor", 1)


def test_before_1_0_with_no_goldens_and_a_version_from_tags(project):
    project.write({"pyproject.toml": DYNAMIC})
    project.module(FETCH)
    project.commit()
    assert "no tags" in project.error("next-version")
    project.commit("v0.4.0")
    project.module(FETCH + POST)
    assert next_version(project) == "0.4.1\n"
    project.module(POST)
    assert next_version(project) == "0.5.0\n"
    project.commit("v1.0.0rc1")
    assert next_version(project) == "1.0.0\n"


def test_an_addition_that_is_not_promised_needs_no_minor_release(library):
    library.write({"README.md": "Call `pkg.fetch`."})
    library.configure("require-bump = true")
    library.commit("v1.0.0")
    library.module("def helper(): ...", "util")
    library.run("update")
    assert next_version(library) == "1.0.1\n"
    assert library.report(*GATE, code=0)["bump"] == "patch"
    library.write({"README.md": "Call `pkg.fetch` or `pkg.util.helper`."})
    assert next_version(library) == "1.1.0\n"


def test_it_fails_where_no_version_would_pass(released):
    released.configure("require-deprecation = true")
    released.module(CLIENT)
    result = released.run("next-version", code=1)
    assert result.stdout == "2.0.0\n"
    assert "fails with any version" in result.stderr


def test_a_date_does_not_follow_from_the_changes(library):
    library.configure(version="2025.3.1")
    library.commit("2025.3.1")
    assert "is a date" in library.error("next-version")


def test_require_bump_waits_for_the_tag(library):
    library.write({"pyproject.toml": DYNAMIC + "require-bump = true"})
    library.commit("v1.0.0")
    change(library, FETCH + CLIENT + POST)
    library.commit()
    assert "needs a minor release" in library.run(*GATE).stdout
    library.git("tag", "v1.0.1")
    assert "only in a minor release" in library.run(*GATE, code=1).stdout


def test_require_bump_against_a_branch_that_has_had_its_bump(released):
    released.configure("require-bump = true", version="1.1.0.dev0")
    released.commit()
    released.git("checkout", "-q", "-b", "feature")
    change(released, FETCH + CLIENT + POST)
    released.run("check", "--against", "main")


def test_a_new_extra_is_an_addition(released):
    released.write(
        {"pyproject.toml": DYNAMIC + '[project.optional-dependencies]\nfast = ["orjson"]\n'}
    )
    assert next_version(released) == "1.1.0\n"


def test_a_new_overload_is_only_an_annotation(library):
    def overloaded(*types):
        forms = "".join(f"@overload\ndef f(x: {each}) -> {each}: ...\n" for each in types)
        return f"from typing import overload\n{forms}def f(x): ...\n"

    library.module(overloaded("int", "str"))
    library.commit("v1.0.0")
    library.module(overloaded("int", "str", "bytes"))
    assert "overload-added" in library.run("diff", "v1.0.0", ".").stdout
    assert next_version(library) == "1.0.1\n"


@pytest.mark.parametrize("table", ["", 'tag-pattern = "v{version}"'])
def test_a_project_whose_numbers_are_not_those_of_the_tags(project, table):
    project.configure(table, version="0.65.0")
    project.module(POST)
    project.commit("v1.44.0")
    project.configure(table, version="0.66.0.dev0")
    project.module("def put(): ...")
    assert next_version(project, "--against", "v1.44.0") == "0.66.0\n"
