"""Long signatures, cut down to what a finding is about."""

from __future__ import annotations

import itertools
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # a check that passes prints its report without loading the model
    from apicompat.model.api import Parameter, Signature
    from apicompat.model.findings import Finding

_WIDEST_SIGNATURE = 100


def focused_sides(finding: Finding) -> tuple[str | None, str | None]:
    """The old and the new text. Long ones keep the subject's parameters and their neighbours."""
    if max(len(finding.old or ""), len(finding.new or "")) <= _WIDEST_SIGNATURE:
        return finding.old, finding.new
    old, new = finding.old_signature, finding.new_signature
    in_full = set(finding.subject.names)
    if finding.subject.kind == "parameter":
        in_full |= _names(new) - _names(old)  # what may have taken its place
    near = _neighbours(old, in_full) | _neighbours(new, in_full)
    with_result = finding.subject.kind == "return type"
    return (
        _abridged(old, in_full, near, with_result) if old else finding.old,
        _abridged(new, in_full, near, with_result) if new else finding.new,
    )


def _names(signature: Signature | None) -> set[str]:
    return {each.name for each in signature.parameters} if signature else set()


def _neighbours(signature: Signature | None, names: set[str]) -> set[str]:
    parameters = signature.parameters if signature else ()
    near = set()
    for one, following in itertools.pairwise(parameters):
        if one.name in names or following.name in names:
            near.update([one.name, following.name])
    return near


def _abridged(signature: Signature, in_full: set[str], near: set[str], with_result: bool) -> str:
    parts = (_part(each, in_full, near) for each in signature.with_separators())
    text = f"({', '.join(part for part, _ in itertools.groupby(parts))})"
    if with_result and signature.returns:
        text += f" -> {signature.returns}"
    return text


def _part(part: Parameter | str, in_full: set[str], near: set[str]) -> str:
    if isinstance(part, str) or part.name in in_full:
        return str(part)
    return part.starred_name if part.name in near or part.is_variadic else "..."
