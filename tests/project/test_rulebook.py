from apicompat.model.findings import COMPATIBLE
from apicompat.project.rulebook import API_RULES
from tests.support.projects import REPOSITORY


def test_every_rule_that_warns_says_what_to_do():
    warning = [rule for rule in API_RULES.values() if rule.severity != COMPATIBLE]
    assert [rule.id for rule in warning if not rule.safely] == []


def test_the_rules_command(project):
    assert "Safely: " in project.run("rules", "parameter-removed").stdout
    assert all(rule in project.run("rules").stdout for rule in ("hash-removed", "name-added"))
    assert "did you mean 'hash-removed'" in project.error("rules", "hash-remove")


def test_the_rules_page_is_up_to_date(project):
    page = (REPOSITORY / "docs/rules.md").read_text()
    assert project.run("rules", "--page").stdout == page, "run `make rules-page`"
