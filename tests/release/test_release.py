"""`init`, the release gate, accepted breaks and policy, in real git repositories."""

import tomllib

import pytest

from tests.support.projects import Project

FETCH = "def fetch(url, timeout=10): ...\n"
CLIENT = "class Client:\n    def get(self): ...\n"
GATE = ("check", "--against", "latest-tag")
ACCEPT = ("accept", "--against", "latest-tag", "--reason")


@pytest.fixture
def released(library):
    library.commit("v1.0.0")
    return library


def change(project, source):
    project.module(source)
    project.run("update")


def test_init_keeps_the_rest_of_the_file_and_is_harmless_twice(project):
    original = b'\xef\xbb\xbf# mine\r\n[project]\r\nname   = "pkg"  # odd spacing'
    project.write({"pyproject.toml": original})
    project.module(FETCH)
    project.module("import missing_extra", "plot")
    said = project.run("init").stdout
    assert (
        "pkg.plot: ModuleNotFoundError" in said
        and "id: apicompat-check" in said
        and "--format github" in said
    )
    written = (project.root / "pyproject.toml").read_bytes()
    assert written.startswith(original) and written.count(b"\n") == written.count(b"\r\n")
    assert tomllib.loads(written.decode("utf-8-sig"))["tool"]["apicompat"] == {
        "packages": ["pkg"],
        "optional": ["pkg.plot"],
    }
    project.run("check")
    goldens = project.goldens()
    project.module("")
    project.run("init")
    assert ((project.root / "pyproject.toml").read_bytes(), project.goldens()) == (written, goldens)


def test_init_fills_in_an_existing_table_and_records_flags(project):
    project.configure('exclude = ["pkg.old"]\n[tool.other]\nkey = 1')
    project.write({"lib/pkg/__init__.py": FETCH})
    project.run("init", "--search-path", "lib")
    assert tomllib.loads(project.read("pyproject.toml"))["tool"] == {
        "apicompat": {"packages": ["pkg"], "search-paths": ["lib"], "exclude": ["pkg.old"]},
        "other": {"key": 1},
    }


def test_init_writes_nothing_if_the_package_is_broken(project):
    before = project.read("pyproject.toml")
    project.module("")
    project.module("def f(:", "typo")
    assert "SyntaxError" in project.error("init")
    assert (project.read("pyproject.toml"), project.goldens()) == (before, {})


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
    released.write({"pyproject.toml": '[project]\nname = "pkg"\ndynamic = ["version"]'})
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


def test_a_package_deleted_with_its_goldens_is_a_break(released):
    released.write({"src/other.py": ""})
    released.run("update")
    released.commit("v1.1.0")
    released.git("rm", "-q", "src/other.py", "goldens/other.pbtxt")
    assert released.findings(*GATE) == [("module-removed", "other")]


def test_a_gate_that_cannot_compare_says_how_to_fix_it(project, tmp_path):
    project.module(FETCH)
    assert "not in a git repository" in project.error(*GATE)
    project.commit()
    assert "no tags" in project.error(*GATE)
    project.commit("v0.9")
    project.run("update")
    project.commit()
    assert "no goldens at v0.9:goldens" in project.error(*GATE)
    assert "git fetch --tags" in project.error("check", "--against", "v7")
    assert "unknown git ref" in project.error("check", "--against", "")
    clone = Project(tmp_path / "other")
    clone.git("clone", "-q", "--depth", "1", project.root.as_uri(), "shallow")
    for ref in ("v0.9", "latest-tag"):
        assert "fetch-depth: 0" in clone.error("check", "--against", ref, cwd="shallow")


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


def test_an_accepted_break_excuses_no_other(released):
    change(released, "def fetch(url): ...\n" + CLIENT)
    reason = 'it "never" worked\n[[break]] \\ é'
    released.run(*ACCEPT, reason)
    (entry,) = tomllib.loads(released.read("apicompat-accepted.toml"))["break"]
    assert entry == {
        "path": "pkg.fetch",
        "rule": "parameter-removed",
        "change": "parameter 'timeout' was removed",
        "reason": reason,
    }
    assert len(released.report(*GATE, code=0)["accepted"]) == 1

    change(released, "def fetch(): ...\n" + CLIENT)
    assert [each["message"] for each in released.report(*GATE)["findings"]] == [
        "parameter 'url' was removed"
    ]
    released.run(*ACCEPT, "second")
    assert [
        each["reason"] for each in tomllib.loads(released.read("apicompat-accepted.toml"))["break"]
    ] == [reason, "second"]

    change(released, FETCH + CLIENT)
    assert "no longer matches" in released.run(*GATE).stdout
    assert "pruned" in released.run(*ACCEPT, "none").stdout
    assert "break" not in tomllib.loads(released.read("apicompat-accepted.toml"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("format = 3", "upgrade apicompat"),
        ("mine = 1", "nothing else"),
        ('format = 1\n[[break]]\nrule = "x"', "entry 1"),
        ("<<<<<<< HEAD", "merge-conflict"),
    ],
)
def test_a_damaged_list_of_accepted_breaks_is_not_overwritten(released, text, expected):
    released.write({"apicompat-accepted.toml": text})
    change(released, FETCH)
    assert expected in released.error(*ACCEPT, "why")
    assert released.read("apicompat-accepted.toml") == text


def test_severity_by_rule_and_by_glob(released):
    released.configure(
        '[tool.apicompat.severity]\ndefault-changed = "breaking"\nmember-removed = { "pkg.Cl*" = "compatible" }'
    )
    released.module("def fetch(url, timeout=5): ...\nclass Client: ...")
    report = released.report("check")
    assert [(each["rule"], each["severity"]) for each in report["findings"]] == [
        ("default-changed", "breaking"),
        ("member-removed", "compatible"),
    ]
    released.run("update")
    released.run(*GATE, code=1)
    change(released, FETCH + "class Client: ...")
    released.run(*GATE)


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ('severity.name-remove = "warning"', "did you mean 'name-removed'"),
        ('severity.name-removed = "ignore"', "breaking or warning or compatible"),
    ],
)
def test_a_wrong_severity(library, table, expected):
    library.configure(table)
    assert expected in library.error("check")


def test_unstable_api_is_recorded_and_never_breaking(project):
    project.configure('unstable = ["pkg.lab"]\nunstable-decorators = ["pkg.beta"]')
    marker = "def beta(thing): return thing\n"
    project.module("class Base:\n    def a(self): ...\ndef trial(): ...", "lab")
    change(
        project,
        marker
        + "@beta\n"
        + CLIENT
        + FETCH
        + "from .lab import Base as _Base\nclass Stable(_Base): ...",
    )
    assert b"unstable: true" in project.goldens()["pkg.-client.pbtxt"]
    project.commit("v1.0.0")
    project.module("class Base: ...", "lab")
    project.module(
        marker
        + "class Client: ...\n@beta\ndef fetch(): ...\nfrom .lab import Base as _Base\nclass Stable(_Base): ..."
    )
    findings = project.report("check")["findings"]
    assert {each["path"] for each in findings if each["severity"] == "breaking"} == {
        "pkg.fetch",
        "pkg.lab.Base.a",
    }
    assert {"pkg.Client.get", "pkg.lab.trial"} <= {each["path"] for each in findings}


def test_require_deprecation_holds_even_in_a_major_release(project):
    warned = "import warnings\ndef old(): warnings.warn('', DeprecationWarning)\n"
    change(project, warned + FETCH + CLIENT)
    project.commit("v1.0.0")
    project.configure("require-deprecation = true", version="2.0.0")
    change(project, "def fetch(url): ...\n" + CLIENT)
    project.run(*GATE)
    change(project, FETCH)
    assert (
        "class 'Client' was removed (it was not deprecated at v1.0.0)"
        in project.run(*GATE, code=1).stdout
    )
    project.run(*ACCEPT, "unused")
    project.run(*GATE)


def test_latest_tag_passes_over_the_tag_being_released_and_tags_of_other_things(released):
    released.configure(version="0.0.0")
    released.commit("v1.1.0")
    released.commit("docs-2024.1")
    change(released, CLIENT)
    released.commit("v1.2.0")
    released.git("tag", "20240101")
    assert "v1.2.0 is the current commit" in released.run(*GATE).stdout
    said = released.run(*GATE, "--release-version", "1.2.0", code=1).stdout
    assert "Going from 1.1.0 to 1.2.0 allows no breaks" in said
    released.run(*GATE, code=1, GITHUB_REF_TYPE="tag", GITHUB_REF_NAME="v1.2.0")
    released.run("check", "--against", "git:v1.1.0", code=1)


def test_a_package_deleted_and_dropped_from_the_configuration_is_a_break(library):
    library.write({"src/other.py": FETCH})
    library.configure('packages = ["pkg", "other"]')
    library.run("update")
    library.commit("v1.0.0")
    library.run("check", "pkg", "--against", "latest-tag")
    (library.root / "src/other.py").unlink()
    library.configure('packages = ["pkg"]')
    assert library.findings(*GATE) == [("module-removed", "other")]
