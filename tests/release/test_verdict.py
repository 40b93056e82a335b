"""The gate's decision, with no project, git or wording."""

import pytest

from apicompat.model.findings import BREAKING, COMPATIBLE, WARNING, Finding, Subject, with_note
from apicompat.project.versions import StatedVersion
from apicompat.release.baseline import Baseline
from apicompat.release.ledger import Ledger
from apicompat.release.verdict import ReleaseChanges, decide
from apicompat.sides.kinds import PublishedRelease


def finding(severity, path):
    return Finding("some-rule", severity, path, "it changed", subject=Subject("name", (path,)))


BREAK = finding(BREAKING, "pkg.broken")
ADDITION = finding(COMPATIBLE, "pkg.added")
MILD_REMOVAL = finding(WARNING, "pkg.removed")


def verdict_on(changes, ledger, *versions):
    released, upcoming = (each and StatedVersion(each, "a test") for each in versions)
    side = PublishedRelease("pkg", versions[0])
    baseline = Baseline(side.name, side.name, side, None, True, True, upcoming)
    return decide(changes, ledger, released, baseline)


@pytest.fixture
def accepting(tmp_path):
    def ledger_of(*findings):
        arguments = (tmp_path / "accepted.toml", "break", "Accepted.")
        Ledger(*arguments).write(findings, reason="intended")
        return Ledger(*arguments)

    return ledger_of


@pytest.mark.parametrize(
    ("released", "upcoming", "blocking"),
    [
        ("1.4.0", "1.5.0", [BREAK]),
        ("1.4.0", "2.0.0rc1", []),
        ("0.4.0", "0.4.1", [BREAK]),
        ("0.4.0", "0.5.0", []),
        ("2024.1", "1!1.0", []),
        (None, "2.0.0", [BREAK]),
        ("1.4.0", None, [BREAK]),
    ],
)
def test_a_break_blocks_unless_the_bump_is_big_enough(accepting, released, upcoming, blocking):
    verdict = verdict_on(
        ReleaseChanges(["pkg"], [BREAK, ADDITION]), accepting(), released, upcoming
    )
    assert verdict.blocking == blocking
    assert verdict.findings == [BREAK, ADDITION]


def test_an_accepted_break_needs_only_a_minor_release(accepting):
    verdict = verdict_on(ReleaseChanges(["pkg"], [BREAK]), accepting(BREAK), "1.0.0", "1.0.0")
    assert (verdict.accepted, verdict.findings, verdict.blocking) == ([BREAK], [], [])
    assert verdict.bump == "minor"


def test_an_unannounced_removal_is_breaking_and_blocks_even_a_major_release(accepting):
    changes = ReleaseChanges(["pkg"], [BREAK, MILD_REMOVAL], unannounced={MILD_REMOVAL: "too soon"})
    verdict = verdict_on(changes, accepting(), "1.0.0", "2.0.0")
    assert verdict.blocking == [with_note(finding(BREAKING, "pkg.removed"), "too soon")]
    assert verdict.unannounced == set(verdict.blocking)


def test_an_unannounced_removal_can_be_accepted(accepting):
    changes = ReleaseChanges(["pkg"], [MILD_REMOVAL], unannounced={MILD_REMOVAL: "too soon"})
    verdict = verdict_on(changes, accepting(MILD_REMOVAL), "1.0.0", "1.1.0")
    assert (verdict.accepted, verdict.blocking) == ([MILD_REMOVAL], [])
