"""The two sides of a finding, cut down to what it is about."""

from __future__ import annotations

import itertools

from apicompat.model.api import Signature, places_in
from apicompat.model.findings import Finding

_WIDEST = 100
_ABOUT_ORDER = ("parameter-inserted", "parameter-moved", "parameter-made-keyword-only")
_NEIGHBOURS = 2


def focused_sides(finding: Finding) -> tuple[str | None, str | None]:
    """The old and the new text if they are short. Else what the message doesn't tell, if any."""
    if max(len(finding.old or ""), len(finding.new or "")) <= _WIDEST:
        return finding.old, finding.new
    old, new = finding.old_signature, finding.new_signature
    if old is None or new is None or finding.subject.kind != "parameter":
        return None, None
    names = set(finding.subject.names)
    if finding.rule in _ABOUT_ORDER:
        return _order(old, names | {str(finding.subject.old)}), _order(new, names)
    if finding.rule == "parameter-renamed":
        return _declarations(old, names), _declarations(new, names | _first_new_names(old, new))
    return _declarations(old, names), _declarations(new, names)


def _first_new_names(old: Signature, new: Signature) -> set[str]:
    """More than these would not fit in any case."""
    had = places_in(old)
    return set(itertools.islice((name for name in places_in(new) if name not in had), _WIDEST))


def _declarations(signature: Signature, names: set[str]) -> str | None:
    all_places = places_in(signature)
    places = sorted(all_places[name] for name in names if name in all_places)
    text = ", ".join(str(signature.parameters[place]) for place in places)
    return text if 0 < len(text) <= _WIDEST else None


def _order(signature: Signature, names: set[str]) -> str | None:
    """The stretch of the parameters' names in which these stand."""
    parts = [
        each if isinstance(each, str) else each.starred_name for each in signature.with_separators()
    ]
    places = [index for index, part in enumerate(parts) if part in names]
    if not places:
        return None
    start = max(places[0] - _NEIGHBOURS, 0)
    end = places[-1] + _NEIGHBOURS + 1
    before = [f"<{start} more>"] if start else []
    after = [f"<{len(parts) - end} more>"] if end < len(parts) else []
    return f"({', '.join([*before, *parts[start:end], *after])})"
