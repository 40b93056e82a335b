"""Whoever follows a breaking rule's advice to the letter is told of no break."""

import tomllib
from pathlib import Path

import pytest

from apicompat.model.findings import BREAKING
from apicompat.project.rulebook import API_RULES
from apicompat.sides.verdicts import compare
from tests.rules import test_distribution, test_protos
from tests.rules.cases import CASES
from tests.support.projects import Project

pytestmark = pytest.mark.xdist_group("advice")

ADVICE = tomllib.loads(Path(__file__).with_name("advice.toml").read_text(encoding="utf-8"))
# Each is an edit of the metadata or of the command line.
DISTRIBUTION = {
    "command-line-narrowed": (
        '@click.option("--port", "-p", default=80)',
        '@click.option("--listen", default=80)\n@click.option("--port", "-p", hidden=True, default=80)',
    ),
    "entry-point-removed": ('tool = "pkg._cli:main"', 'tool = "pkg._cli:main", kit = "pkg._cli:main"'),
    "extra-removed": ('fast = ["ujson"]', 'fast = ["pkg[quick]"], quick = ["ujson"]'),
}  # fmt: skip
SCHEMA = {
    "proto-field-removed": ("INT32", "INT32 options { deprecated: true }"),
    "proto-field-changed": ('enum_type { name: "State"', test_protos.EXTRA % "OPTIONAL"),
    "proto-number-changed": ("number: 5 }", 'number: 5 } value { name: "FINISHED" number: 6 }'),
}


def api_of(folder, sources):
    project = Project(folder / "project")
    project.module("")
    for rule, files in sources.items():
        files = {"__init__.py": files} if isinstance(files, str) else files
        package = f"src/pkg/{rule.replace('-', '_')}"
        project.write({f"{package}/{name}": source for name, source in files.items()})
    return project.api()


def breaks(findings):
    return [f"{each.path}: {each.message}" for each in findings if each.severity is BREAKING]


def test_every_breaking_rules_advice_is_followed():
    rules = {rule.id for rule in API_RULES.values() if rule.severity is BREAKING}
    # A wheel that follows its advice is one that equals the goldens, as in the tests of wheels.
    assert rules == {
        *ADVICE,
        *DISTRIBUTION,
        *SCHEMA,
        "build-failed",
        "extra-narrowed",
        "module-unimportable",
        "python-lost",
        "wheel-unimportable",
    }
    assert {rule: API_RULES[rule].safely for rule in ADVICE} == {
        rule: case["advice"] for rule, case in ADVICE.items()
    }


def test_advice_about_source(tmp_path):
    old = api_of(tmp_path / "old", {rule: CASES[rule]["old"] for rule in ADVICE})
    new = api_of(tmp_path / "new", {rule: case["safely"] for rule, case in ADVICE.items()})
    findings = compare(old, new)
    assert findings and breaks(findings) == []


def test_advice_about_a_distribution(project):
    old = test_distribution.api_of(project)
    files = test_distribution.PYPROJECT, test_distribution.CLICK
    for rule, edit in DISTRIBUTION.items():
        new = test_distribution.api_of(project, *(each.replace(*edit) for each in files))
        findings = compare(old, new)
        assert findings and breaks(findings) == [], rule


def test_advice_about_protobuf(project):
    schema = test_protos.SCHEMA
    test_protos.write_schemas(project, [schema] * len(SCHEMA))
    old = project.api()
    test_protos.write_schemas(project, [schema.replace(*edit) for edit in SCHEMA.values()])
    findings = compare(old, project.api())
    assert len({each.module for each in findings}) == len(SCHEMA)
    assert breaks(findings) == []
