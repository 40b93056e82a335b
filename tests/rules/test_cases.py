"""The table of cases, against the rules."""

import pytest

from apicompat.model.findings import COMPATIBLE, rank
from apicompat.project.rulebook import API_RULES
from apicompat.sides.verdicts import compare
from tests.rules.cases import CASES, by_case, cases_with

pytestmark = pytest.mark.xdist_group("cases")

# These need more than source files, and are tested beside the rest of their subject.
TESTED_ELSEWHERE = {
    "base-undecided",
    "build-failed",
    "defaults-ambiguous",
    "goldens-unsettled",
    "module-unimportable",
    "start-changed",
    "unclassified-change",
    "wheel-unimportable",
    "dependency-made-optional",
    "dependency-narrowed",
    "entry-point-removed",
    "extra-narrowed",
    "extra-removed",
    "python-classifier-removed",
    "python-lost",
    "requires-python-raised",
    *(rule for rule in API_RULES if rule.startswith(("command-line-", "metadata-"))),
    *(rule for rule in API_RULES if rule.startswith("proto-")),
}


@pytest.fixture(scope="module")
def edits(case_apis):
    return by_case(compare(case_apis["old"], case_apis["new"]))


@pytest.fixture(scope="module")
def near_misses(case_apis):
    return by_case(compare(case_apis["old"], case_apis["near_miss"]))


def test_every_rule_has_a_case():
    assert {*cases_with("near_miss"), *TESTED_ELSEWHERE} == API_RULES.keys()


def test_an_api_compared_with_itself_is_silent(case_apis):
    assert all(compare(api, api) == [] for api in case_apis.values())


@pytest.mark.parametrize("rule", cases_with("near_miss"))
def test_a_rule_fires_alone_and_spares_its_near_miss(edits, near_misses, rule):
    severity = API_RULES[rule].severity
    as_bad = [each for each in edits[rule] if rank(each.severity) <= rank(severity)]
    if severity is COMPATIBLE:
        assert rule in {each.rule for each in as_bad}
        assert {each.severity for each in as_bad} == {severity}
    else:
        assert [each.rule for each in as_bad] == [rule]
    assert {rule, "unclassified-change"}.isdisjoint(each.rule for each in near_misses[rule])


@pytest.mark.parametrize("name", cases_with("findings"))
def test_one_finding_for_each_cause(edits, name):
    told = [f"{each.rule} {each.path}" for each in edits[name] if each.severity != COMPATIBLE]
    assert told == CASES[name]["findings"]


@pytest.mark.parametrize("name", cases_with("messages"))
def test_what_the_messages_say(edits, name):
    told = [each.message for each in edits[name] if each.severity != COMPATIBLE]
    assert told == CASES[name]["messages"]


@pytest.mark.parametrize("name", cases_with("verdicts"))
def test_a_verdict_goes_no_further_than_the_goldens_show(edits, name):
    told = [
        f"{each.severity} {each.rule}" + (", with an example" if each.example else "")
        for each in edits[name]
    ]
    assert told == CASES[name]["verdicts"]
