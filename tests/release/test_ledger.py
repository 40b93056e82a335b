import dataclasses
import re
import shutil
import tomllib

import pytest

from apicompat.model.findings import Fingerprint, Subject
from apicompat.release.ledger import Ledger
from apicompat.rules.calls import PARAMETER_REMOVED
from apicompat.sides.verdicts import compare
from apicompat.system.errors import ApicompatError
from tests.support.projects import REPOSITORY

CAUSE = Fingerprint("member-removed", "pkg.X.m", Subject("method", ("m",)))
SUBJECT = Subject("parameter", ("a",), old="'\x1b\"\n\\ é'", new="", causes=(CAUSE,))
FINDING = PARAMETER_REMOVED.finding("pkg.f", "parameter 'a' was removed", SUBJECT)
ENTRY = 'format = 2\n[[break]]\npath = "pkg.f"\nrule = "r"\nchange = "c"\n'


@pytest.fixture
def open_ledger(tmp_path):
    return lambda: Ledger(tmp_path / "accepted.toml", "break", "Accepted.")


def test_a_finding_is_matched_by_its_subject_and_not_by_its_message(open_ledger):
    open_ledger().write([FINDING], reason="why")
    ledger = open_ledger()
    assert ledger.lists(dataclasses.replace(FINDING, message="reworded"))
    for change in ({"names": ("b",)}, {"new": None}, {"causes": ()}):
        subject = dataclasses.replace(SUBJECT, **change)
        assert not ledger.lists(dataclasses.replace(FINDING, subject=subject))


def test_it_must_be_listed_at_every_path_where_it_shows(open_ledger):
    open_ledger().write([FINDING], reason="first")
    wider = dataclasses.replace(FINDING, also=("pkg.g",))
    assert not open_ledger().lists(wider)
    open_ledger().write([wider], reason="second")
    assert [entry.reason for entry in open_ledger().entries] == ["first", "second"]


def test_stale_entries_can_be_dropped(open_ledger):
    open_ledger().write([FINDING])
    ledger = open_ledger()
    assert ledger.stale([FINDING]) == []
    ledger.write([], drop=ledger.stale([]))
    assert open_ledger().entries == []


@pytest.mark.parametrize(
    ("lines", "problem"),
    [
        ('names = ["a"]', "entry 1 needs a string as its about"),
        ('about = "x"\nnames = "a"', "entry 1 needs a list of strings as its names"),
        ('about = "x"\ncause = [1]', "entry 1 is not a table"),
        ('why = "x"', "entry 1 has the unknown key 'why'"),
    ],
)
def test_a_damaged_entry_is_named(open_ledger, tmp_path, lines, problem):
    (tmp_path / "accepted.toml").write_text(ENTRY + lines)
    with pytest.raises(ApicompatError, match=problem):
        open_ledger()


def test_every_comment_stays(open_ledger, tmp_path):
    file = tmp_path / "accepted.toml"
    kept, dropped, added = (dataclasses.replace(FINDING, path=f"pkg.{name}") for name in "acb")
    open_ledger().write([kept, dropped], reason="see #1")
    text = file.read_text(encoding="utf-8")
    text = text.replace(
        '[[break]]\npath = "pkg.a"', '# Above a.\n[[break]]\npath = "pkg.a"  # In a.'
    )
    text = text.replace(
        '[[break]]\npath = "pkg.c"', '# Above c.\n[[break]]\npath = "pkg.c"  # In c.'
    )
    file.write_text(f"# First.\n{text}# Last.\n", encoding="utf-8", newline="\r\n")
    ledger = open_ledger()
    ledger.write([kept, added], drop=ledger.stale([kept]))
    text = file.read_text(encoding="utf-8")
    comments = ["First", "Accepted", "Above a", "In a", "Above c", "In c", "Last"]
    assert re.findall(r"# (.*)\.", text) == comments
    assert '# Above a.\n[[break]]\npath = "pkg.a"  # In a.' in text
    assert [entry.path for entry in open_ledger().entries] == ["pkg.a", "pkg.b"]


@pytest.fixture(scope="module")
def findings(case_apis):
    """Without their messages, which nothing may depend on."""
    found = compare(case_apis["old"], case_apis["new"])
    return [dataclasses.replace(each, message="reworded") for each in found]


@pytest.fixture
def of_format_1(tmp_path):
    """The release really wrote it for the rules' own cases, with every rule set to `breaking`."""
    file = tmp_path / "accepted.toml"
    shutil.copy(REPOSITORY / "tests/fixtures/format1/accepted-cases.toml", file)
    return Ledger(file, "break", "Accepted.")


@pytest.mark.xdist_group("cases")
def test_every_entry_still_matches(of_format_1, findings):
    assert len({entry.rule for entry in of_format_1.entries}) > 60
    assert of_format_1.stale(findings) == []


@pytest.mark.xdist_group("cases")
def test_an_entry_excuses_no_other_change_at_its_path(of_format_1, findings):
    (finding,) = [each for each in findings if each.path == "pkg.default_changed.f"]
    other = dataclasses.replace(finding.subject, new=finding.subject.new + "0")
    assert of_format_1.lists(finding)
    assert not of_format_1.lists(dataclasses.replace(finding, subject=other))


@pytest.mark.xdist_group("cases")
def test_writing_gives_matched_entries_a_subject_and_loses_none(of_format_1, findings):
    listed = [each for each in findings if of_format_1.lists(each)]
    of_format_1.write(listed[:50], reason="new")
    rows = tomllib.loads(of_format_1.file.read_text())["break"]
    assert len(rows) == len(of_format_1.entries)
    assert {row["reason"] for row in rows} == {"intended"}
    assert {"about" in row for row in rows} == {True, False}
    assert all(map(Ledger(of_format_1.file, "break", "Accepted.").lists, listed))


@pytest.mark.parametrize(
    ("change", "meant", "other"),
    [
        ("parameter 'f' was removed", {"names": ("f",)}, {"names": ("g",)}),
        ("'a' became keyword-only", {"names": ("a",)}, {"names": ("b",)}),
        ("'a' became keyword-only", {"names": ("a",)}, {"names": ("a", "b")}),
        ("*args was removed", {"names": ("*args",)}, {"names": ("**kwargs",)}),
        ("it is no longer a subclass of 'pkg.A'", {"names": ("pkg.A",)}, {"names": ("pkg.B",)}),
        (
            "the return type changed from int to str",
            {"old": "int", "new": "str"},
            {"old": "str", "new": "bytes"},
        ),
    ],
)
def test_a_sentence_of_format_1_excuses_only_what_it_names(
    open_ledger, tmp_path, change, meant, other
):
    entry = f'[[break]]\npath = "pkg.f"\nrule = "parameter-removed"\nchange = "{change}"\n'
    (tmp_path / "accepted.toml").write_text("format = 1\n" + entry)
    for fields, is_listed in (meant, True), (other, False):
        finding = dataclasses.replace(FINDING, subject=Subject("parameter", **fields))
        assert open_ledger().lists(finding) == is_listed
