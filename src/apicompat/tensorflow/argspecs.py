"""Parameters, where the argspec lists keyword-only ones among the others.

They arrive with the defaults on the last ones, which is only one reading of that.
"""

from __future__ import annotations

from collections.abc import Iterator

from apicompat.model.findings import BREAKING, WARNING, Finding, Rule, Subject
from apicompat.model.trees import listed
from apicompat.model.values import Value
from apicompat.resolve.binding import (
    Parameters,
    is_required,
    kept_parameters,
    positional,
    renamed_parameters,
    smallest_call,
)
from apicompat.rules.calls import (
    PARAMETER_ADDED,
    PARAMETER_MADE_REQUIRED,
    PARAMETER_RELAXED,
    REQUIRED_PARAMETER_ADDED,
)
from apicompat.rules.pair import Pair
from apicompat.rules.signatures import DEFAULT_CHANGED, DEFAULT_UNDECIDED, compare_parameters

DEFAULTS_AMBIGUOUS = Rule(
    "defaults-ambiguous",
    WARNING,
    "TensorFlow's argspec lists keyword-only parameters among the others, so `g(a=1, *, k)` and "
    "`h(a, k=1)` look the same. The defaults changed, and the goldens don't say whose.",
    "Read the source, or move to the default dialect.",
)

_ABOUT_DEFAULTS = {
    DEFAULT_CHANGED.id,
    DEFAULT_UNDECIDED.id,
    PARAMETER_MADE_REQUIRED.id,
    REQUIRED_PARAMETER_ADDED.id,
}


def compare_argspecs(pair: Pair[Parameters]) -> Iterator[Finding]:
    findings = list(compare_parameters(pair))
    certain = [each for each in findings if not _rests_on_a_reading(each)]
    if certain == findings or not (_is_ambiguous(pair.old) or _is_ambiguous(pair.new)):
        yield from findings
        return
    # Whichever they are, the smallest old call is then short of one.
    needs_more = _count_required(pair.new) > _count_required(pair.old)
    if needs_more:
        yield from _more_required(pair, certain)
    else:
        yield from certain
    before, after = _defaults(pair.old), _defaults(pair.new)
    if before != after or not needs_more or _is_ambiguous(pair.new):
        subject = Subject("defaults", old=listed(before), new=listed(after))
        message = (
            f"the defaults were [{subject.old}] and are [{subject.new}]; "
            "the argspec leaves it open which parameter has which"
        )
        yield DEFAULTS_AMBIGUOUS.finding(pair.path, message, subject)


def _rests_on_a_reading(finding: Finding) -> bool:
    if finding.rule == PARAMETER_RELAXED.id:
        return finding.subject.kind != "name"
    return finding.rule in _ABOUT_DEFAULTS


def _more_required(pair: Pair[Parameters], certain: list[Finding]) -> Iterator[Finding]:
    yield from (each for each in certain if each.rule != PARAMETER_ADDED.id)
    if any(each.severity is BREAKING for each in certain):
        return
    successors = kept_parameters(pair.old, pair.new) | renamed_parameters(pair.old, pair.new)
    added = [each.name for each in positional(pair.new) if each not in successors.values()]
    counts = str(_count_required(pair.old)), str(_count_required(pair.new))
    subject = Subject("required count", tuple(added), *counts)
    message = f"it now has {subject.new} required parameters, not {subject.old}"
    example = None
    if not _is_ambiguous(pair.old):
        example = smallest_call(pair.old).spelled(pair.path, pair.setting.receiver)
    if added:
        message += f"; new: {', '.join(added)}"
        yield REQUIRED_PARAMETER_ADDED.finding(pair.path, message, subject, example)
    else:
        yield PARAMETER_MADE_REQUIRED.finding(pair.path, message, subject, example)


def _defaults(parameters: Parameters) -> list[Value]:
    return [each.default for each in parameters if each.default is not None]


def _count_required(parameters: Parameters) -> int:
    return sum(map(is_required, parameters))


def _is_ambiguous(parameters: Parameters) -> bool:
    """Some have defaults and some don't."""
    return bool(_defaults(parameters)) and _count_required(parameters) > 0
