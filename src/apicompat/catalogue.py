"""Every rule, by id. `apicompat rules`, the rules page and SARIF all come from here."""

from apicompat.docs import rules as docs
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
RULES = API_RULES | DOCS_RULES
SECTIONS = {"API changes": list(API_RULES.values()), "`apicompat docs`": list(DOCS_RULES.values())}


def levels_for(rule: str) -> tuple[str, ...]:
    """What a project may set a rule to. A change of the API can't be ignored, only excluded."""
    return (
        ("breaking", "warning", "compatible")
        if rule in API_RULES
        else ("error", "warning", "ignore")
    )
