"""Every rule, by id. `apicompat rules`, the rules page and SARIF all come from here."""

from apicompat.docs import rules as docs
from apicompat.impact import rules as impact
from apicompat.rules import (
    attributes,
    calls,
    class_members,
    classes,
    comparison,
    flattened,
    functions,
    members,
    presence,
    protos,
    types,
)
from apicompat.rules.rule import declared_in

API_RULES = declared_in(
    presence,
    members,
    comparison,
    calls,
    functions,
    types,
    attributes,
    classes,
    class_members,
    protos,
    flattened,
)
DOCS_RULES = declared_in(docs)
IMPACT_RULES = declared_in(impact)
RULES = API_RULES | DOCS_RULES | IMPACT_RULES
SECTIONS = {
    "API changes": list(API_RULES.values()),
    "`apicompat docs`": list(DOCS_RULES.values()),
    "`apicompat impact`": list(IMPACT_RULES.values()),
}


def levels_for(rule: str) -> tuple[str, ...]:
    """What a project may set a rule to. A change of the API can't be ignored, only excluded."""
    if rule in API_RULES:
        return ("breaking", "warning", "compatible")
    return ("error" if rule in DOCS_RULES else "breaking", "warning", "ignore")
