"""`history`, from tags and from an index, and `show --at`."""

import pytest

from tests.support.projects import Project

WARNS = "warnings.warn('it is going away', DeprecationWarning)"
RELEASES = {
    "1.0.0": "class Client: ...",
    "1.1.0": "class Client: ...\ndef fetch(url): ...",
    "1.2.0": "import absent_module",
    "1.3.0": "class Client:\n    def get(self): ...\ndef fetch(url, wait=3): ...",
    "1.4.0rc1": "",
    "1.10.0": f"import warnings\nclass Client: ...\ndef fetch(url, wait=5):\n    {WARNS}",
    "2.0.0": "class Client: ...",
}


@pytest.fixture(scope="module")
def tagged(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("history") / "project")
    for version, source in RELEASES.items():
        project.configure(version=version)
        project.module(source)
        project.commit(f"v{version}")
    return project


def events(project, *words, **options):
    report = project.report("history", *words, code=0, **options)
    return [(each["version"], each["event"], *each["or_in"]) for each in report["events"]]


def test_a_function_a_parameter_and_a_class(tagged):
    later = [("1.10.0", "changed"), ("1.10.0", "deprecated"), ("2.0.0", "removed")]
    assert events(tagged, "pkg.fetch") == [
        ("1.1.0", "added"),
        ("1.3.0", "changed", "1.2.0"),
        *later,
    ]
    for path in ("pkg.fetch(wait)", "pkg.fetch.wait"):
        assert events(tagged, path) == [("1.3.0", "added", "1.2.0"), *later]
    result = tagged.run("history", "pkg.Client")
    assert result.stdout == (
        "1.0.0     added       class 'Client' is in the first release read\n"
        "1.3.0     changed     method 'get' was added (or in 1.2.0, which can't be read)\n"
        "1.10.0    changed     method 'get' was removed\n"
    )
    assert "Not read: 1.2.0" in result.stderr
    assert "absent_module" in result.stderr


def test_what_is_unknown(tagged, project):
    assert "did you mean pkg.fetch" in tagged.error("history", "pkg.fetc")
    assert "pkg.fetch(wait)" in tagged.error("history", "pkg.fetch(waits)")
    assert "is no dotted name" in tagged.error("history", "src/pkg")
    project.module("")
    project.commit()
    assert "no tags" in project.error("history", "pkg.fetch")


def test_each_release_is_imported_once(project, tmp_path):
    log = tmp_path / "imports"
    project.module(f"open({str(log)!r}, 'a').write('x')\ndef f(): ...\ndef g(): ...")
    project.commit("v1.0.0")
    assert events(project, "pkg.f") == events(project, "pkg.g") == [("1.0.0", "added")]
    assert log.read_text() == "x"


def test_the_releases_on_an_index(project, indexes):
    for version in ("1.0.0", "1.1.0", "1.4.0rc1", "2.0.0"):
        indexes.publish("public", "lib", version, RELEASES[version])
    variables = {"PIP_INDEX_URL": indexes.url("public"), "UV_DEFAULT_INDEX": indexes.url("public")}
    expected = [("1.1.0", "added"), ("2.0.0", "removed")]
    assert events(project, "lib.fetch", "--of", "lib", **variables) == expected
    assert events(project, "lib.fetch", "--of", "lib<2", **variables) == expected[:1]
    assert "absent" in project.error("history", "absent.f", "--of", "absent", **variables)


def test_show_at_a_side(tagged):
    assert (
        tagged.run("show", "pkg.fetch", "--at", "v1.3.0").stdout == "def fetch(url, wait=3): ...\n"
    )
    listed = tagged.report("show", "--at", "v1.0.0", code=0)["api"]
    assert [each["path"] for each in listed] == ["pkg", "pkg.Client"]
    assert "v1.1.0 has no 'pkg.fetc'; did you mean 'pkg.fetch'" in (
        tagged.error("show", "pkg.fetc", "--at", "v1.1.0")
    )
