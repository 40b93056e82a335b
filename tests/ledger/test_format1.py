"""A ledger that the format 1 release really wrote, for the rules' own cases.

Every rule was set to `breaking`, so that `accept` recorded each kind of finding.
"""

import dataclasses
import shutil
import tomllib

import pytest

from apicompat.release.ledger import Ledger
from apicompat.verdicts import compare
from tests.support.projects import REPOSITORY

pytestmark = pytest.mark.xdist_group("cases")


@pytest.fixture(scope="module")
def findings(case_apis):
    """Without their messages, which nothing may depend on."""
    found = compare(case_apis["old"], case_apis["new"])
    return [dataclasses.replace(each, message="reworded") for each in found]


@pytest.fixture
def ledger(tmp_path):
    file = tmp_path / "accepted.toml"
    shutil.copy(REPOSITORY / "tests/fixtures/format1/accepted-cases.toml", file)
    return Ledger(file, "break", "Accepted.")


def test_every_entry_still_matches(ledger, findings):
    assert len({entry.rule for entry in ledger.entries}) > 60
    assert ledger.stale(findings) == []


def test_an_entry_excuses_no_other_change_at_its_path(ledger, findings):
    (finding,) = [each for each in findings if each.path == "pkg.default_changed.f"]
    other = dataclasses.replace(finding.subject, new=finding.subject.new + "0")
    assert ledger.lists(finding)
    assert not ledger.lists(dataclasses.replace(finding, subject=other))


def test_writing_gives_matched_entries_a_subject_and_loses_none(ledger, findings):
    listed = [each for each in findings if ledger.lists(each)]
    ledger.write(listed[:50], reason="new")
    rows = tomllib.loads(ledger.file.read_text())["break"]
    assert len(rows) == len(ledger.entries)
    assert {row["reason"] for row in rows} == {"intended"}
    assert {"about" in row for row in rows} == {True, False}
    assert all(map(Ledger(ledger.file, "break", "Accepted.").lists, listed))
