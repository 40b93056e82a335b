"""Every rule, by id. `apicompat rules`, the rules page and SARIF all come from here."""

from __future__ import annotations

import importlib
import pkgutil
from types import ModuleType

from apicompat import rules
from apicompat.docs import rules as docs_rules
from apicompat.impact import rules as impact_rules
from apicompat.model.findings import Rule
from apicompat.replay.rules import REPLAY_RULES
from apicompat.tensorflow import argspecs


def _declared_in(*modules: ModuleType) -> dict[str, Rule]:
    values = (value for module in modules for value in vars(module).values())
    return {each.id: each for each in values if isinstance(each, Rule)}


def _modules_of(package: ModuleType) -> list[ModuleType]:
    listing = pkgutil.iter_modules(package.__path__, f"{package.__name__}.")
    return [importlib.import_module(each.name) for each in listing]


API_RULES = _declared_in(*_modules_of(rules), argspecs)
DOCS_RULES = _declared_in(docs_rules)
IMPACT_RULES = _declared_in(impact_rules)
RULES = API_RULES | REPLAY_RULES | DOCS_RULES | IMPACT_RULES
SECTIONS = {
    "API changes": list(API_RULES.values()),
    "`apicompat replay`": list(REPLAY_RULES.values()),
    "`apicompat docs`": list(DOCS_RULES.values()),
    "`apicompat impact`": list(IMPACT_RULES.values()),
}


def levels_for(rule: str) -> tuple[str, ...]:
    """What a project may set a rule to. A change of the API can't be ignored, only excluded."""
    if rule in API_RULES or rule in REPLAY_RULES:
        return ("breaking", "warning", "compatible")
    if rule in DOCS_RULES:
        return ("error", "warning", "ignore")
    return ("breaking", "warning", "ignore")
