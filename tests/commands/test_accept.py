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
