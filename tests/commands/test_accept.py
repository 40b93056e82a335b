"""`accept`, and the gate after it."""

import tomllib

import pytest

from tests.support.releases import ACCEPT, CLIENT, FETCH, GATE, change


def test_an_accepted_break_excuses_no_other(released):
    change(released, "def fetch(url): ..." + CLIENT)
    reason = 'it "never" worked\n[[break]] \\ é'
    released.run(*ACCEPT, reason)
    (entry,) = tomllib.loads(released.read("apicompat-accepted.toml"))["break"]
    assert entry["path"] == "pkg.fetch"
    assert entry["rule"] == "parameter-removed"
    assert entry["change"] == "parameter 'timeout' was removed"
    assert entry["reason"] == reason
    assert len(released.report(*GATE, code=0)["accepted"]) == 1

    change(released, "def fetch(): ..." + CLIENT)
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
        (
            """
            format = 1
            [[break]]
            rule = "x"
            """,
            "entry 1",
        ),
        ("<<<<<<< HEAD", "merge-conflict"),
    ],
)
def test_a_damaged_list_of_accepted_breaks_is_not_overwritten(released, text, expected):
    released.write({"apicompat-accepted.toml": text})
    before = released.read("apicompat-accepted.toml")
    change(released, FETCH)
    assert expected in released.error(*ACCEPT, "why")
    assert released.read("apicompat-accepted.toml") == before


MORE = "def more(): ..."


def reasons(project):
    rows = tomllib.loads(project.read("apicompat-accepted.toml")).get("break", [])
    return {row["path"]: row["reason"] for row in rows}


def test_each_baseline_keeps_what_the_other_needs_until_the_next_release(released):
    change(released, CLIENT + MORE)
    released.run(*ACCEPT, "released")
    released.commit()
    released.git("checkout", "-qb", "topic")
    change(released, CLIENT)
    released.run("accept", "--against", "main", "--reason", "unreleased")
    released.run(*ACCEPT, "nothing new")
    assert reasons(released) == {"pkg.fetch": "released", "pkg.more": "unreleased"}
    for against in ("main", "latest-tag"):
        assert "no longer matches" not in released.run("check", "--against", against).stdout
    released.commit("v1.1.0")
    released.commit()
    released.run(*ACCEPT, "nothing new")
    assert reasons(released) == {}


def test_an_older_release_keeps_what_the_latest_needs(released):
    change(released, FETCH + CLIENT + MORE)
    released.commit("v1.1.0")
    change(released, FETCH + CLIENT)
    released.run(*ACCEPT, "intended")
    released.run("accept", "--against", "v1.0.0", "--reason", "nothing new")
    released.run(*GATE)


def test_an_entry_about_a_package_that_was_not_compared_is_kept(library):
    library.write({"src/other/__init__.py": FETCH + CLIENT})
    library.run("update")
    library.commit("v1.0.0")
    library.write({"src/other/__init__.py": CLIENT})
    library.run("update")
    library.run(*ACCEPT, "intended")
    library.run(*ACCEPT, "nothing new", "pkg")
    assert reasons(library) == {"other.fetch": "intended"}


def test_an_entry_that_went_out_with_a_release_does_not_excuse_the_same_break_again(released):
    change(released, CLIENT)
    released.run(*ACCEPT, "intended")
    released.commit("v1.1.0")
    change(released, FETCH + CLIENT)
    released.commit("v1.2.0")
    change(released, CLIENT)
    assert released.findings(*GATE) == [("name-removed", "pkg.fetch")]
