"""Every case is a subpackage of one real package, so that three probes serve them all."""

import dataclasses
from collections import defaultdict

import pytest

from apicompat.model.api import Api, Class
from apicompat.model.findings import Severity, rank
from apicompat.rulebook import API_RULES
from apicompat.verdicts import compare
from tests.rules.rule_cases import CAUSE_CASES, PRELUDE, RULE_CASES, TYPE_CASES, TYPES
from tests.support.projects import REPOSITORY, Project

# These need more than a source file, and have their cases beside their subject's other tests.
TESTED_ELSEWHERE = {
    "base-undecided": "test_rules",
    "unclassified-change": "test_rules",
    "module-unimportable": "test_diff",
    "goldens-unsettled": "test_goldens",
    **{rule: "test_protobuf" for rule in API_RULES if rule.startswith("proto-")},
    "defaults-ambiguous": "test_tensorflow",
}
SOURCES = {
    **RULE_CASES,
    **{name: (old, new, old) for name, (old, new, _) in CAUSE_CASES.items()},
    **{
        (narrow, wide): [
            f"{TYPES}def f(a: {a}) -> {b}: ..."
            for a, b in ((narrow, wide), (wide, narrow), (narrow, wide))
        ]
        for narrow, wide, _ in TYPE_CASES
    },
}


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    """The findings of each case's edit, and of its near miss."""
    apis, keys = [], list(SOURCES)
    for side in range(3):
        project = Project(tmp_path_factory.mktemp("rules") / "project")
        project.module("")
        for index, sources in enumerate(SOURCES.values()):
            files = (
                sources[side] if isinstance(sources[side], dict) else {"__init__": sources[side]}
            )
            for name, source in {"__init__": "", **files}.items():
                project.module(PRELUDE + source.replace(";;", "\n"), f"c{index}/{name}")
        apis.append(project.api(unstable_decorators=("_beta",)))
    results = defaultdict(lambda: ([], []))
    for side in (1, 2):
        for finding in compare(apis[0], apis[side]):
            _, case, *rest = finding.path.split(".")
            results[keys[int(case[1:])]][side - 1].append(
                dataclasses.replace(finding, path=".".join(rest))
            )
    assert all(compare(api, api) == [] for api in apis)
    return results


def test_every_rule_has_a_case():
    assert RULE_CASES.keys() | TESTED_ELSEWHERE.keys() == API_RULES.keys()


def test_every_rule_that_warns_says_what_to_do():
    assert [
        rule.id
        for rule in API_RULES.values()
        if rule.severity != Severity.COMPATIBLE and not rule.safely
    ] == []


@pytest.mark.parametrize("rule", RULE_CASES)
def test_a_rule_fires_alone_and_spares_its_near_miss(found, rule):
    edit, near_miss = found[rule]
    severity = API_RULES[rule].severity
    if severity is Severity.COMPATIBLE:
        assert rule in {each.rule for each in edit}
        assert {each.severity for each in edit} == {severity}
    else:
        assert [each.rule for each in edit if rank(each.severity) <= rank(severity)] == [rule]
    assert rule not in {each.rule for each in near_miss}


@pytest.mark.parametrize("name", CAUSE_CASES)
def test_one_finding_per_cause(found, name):
    told = [
        f"{each.rule} {each.path}"
        for each in found[name][0]
        if each.severity != Severity.COMPATIBLE
    ]
    assert told == CAUSE_CASES[name][2]


@pytest.mark.parametrize(("narrow", "wide", "is_equal"), TYPE_CASES)
def test_widening_a_parameter_and_narrowing_a_result_are_compatible(found, narrow, wide, is_equal):
    assert {each.rule for each in found[narrow, wide][0]} == {"type-relaxed"}


@pytest.mark.parametrize(("narrow", "wide", "is_equal"), TYPE_CASES)
def test_the_reverse_is_a_warning(project, narrow, wide, is_equal):
    apis = []
    for a, b in ((wide, narrow), (narrow, wide)):
        source = f"{PRELUDE}{TYPES}def f(a: {a}): ...;;def g() -> {b}: ..."
        project.module(source.replace("import attrs, click, pydantic", "").replace(";;", "\n"))
        apis.append(project.api())
    expected = {"type-relaxed"} if is_equal else {"parameter-type-narrowed", "return-type-widened"}
    assert {each.rule for each in compare(*apis)} == expected


def test_a_likely_rename_is_suggested(library):
    library.module(
        "def fetch_url(url, timeout=10): ...\ndef other(): ...\nclass Client:\n    def obtain(self): ..."
    )
    messages = [each["message"] for each in library.report("check")["findings"][:2]]
    assert messages == [
        "method 'get' was removed; renamed to 'obtain'?",
        "function 'fetch' was removed; renamed to 'fetch_url'?",
    ]


@pytest.mark.parametrize(
    ("name", "hint"), [("retries", ""), ("colours", "; renamed to 'colours'?")]
)
def test_only_its_name_can_suggest_that_an_attribute_was_renamed(project, name, hint):
    source = "class C:\n    def __init__(self): self.{} = 1"
    project.module(source.format("colour"))
    project.run("update")
    project.module(source.format(name))
    message = project.report("check")["findings"][0]["message"]
    assert message == f"attribute 'colour' was removed{hint}"


def rules_between(old, new):
    return [
        each.rule
        for each in compare(*(Api(classes={"p.C": Class("p.C", **each)}) for each in (old, new)))
    ]


def test_an_unseen_base_is_undecided():
    assert rules_between({"bases": ("dep.A",)}, {"bases": ("dep.B",)}) == ["base-undecided"]
    assert rules_between({"bases": ("dep.A",)}, {"bases": ("object",)}) == ["base-removed"]


def test_a_difference_that_no_rule_claims_is_still_reported():
    assert rules_between({}, {"options": ("sealed",)}) == ["unclassified-change"]
    assert rules_between({"options": ("final",)}, {}) == ["detail-changed"]


def test_a_name_in_a_golden_imports_nothing(library):
    library.write(
        {"colorsys.py": "raise SystemExit('imported')", "evil.py": "raise SystemExit('imported')"}
    )
    bases = "".join(
        f"is_instance: \"<class '{name}.A'>\" "
        for name in ("evil", "this", "colorsys", "unittest.__main__")
    )
    library.write({"goldens/pkg.-client.pbtxt": f'path: "pkg.Client" tf_class {{ {bases} }}'})
    assert ("base-removed", "pkg.Client") in library.findings("check")


def test_the_rules_command_and_page(project):
    assert "Safely: " in project.run("rules", "parameter-removed").stdout
    assert all(rule in project.run("rules").stdout for rule in ("hash-removed", "name-added"))
    assert "did you mean 'hash-removed'" in project.error("rules", "hash-remove")
    assert project.run("rules", "--page").stdout == (REPOSITORY / "docs/rules.md").read_text(), (
        "run `make rules-page`"
    )
