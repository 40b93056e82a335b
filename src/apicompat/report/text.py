"""The report for a terminal."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator

from apicompat.model.findings import Finding, Severity
from apicompat.outcome import Outcome
from apicompat.report.escaping import visible

_COLOURS = {
    Severity.BREAKING: "1;31",
    Severity.ERROR: "1;31",
    Severity.WARNING: "1;33",
    Severity.COMPATIBLE: "32",
}
_LONG_REPORT = 10
_MOST_PATHS = 3
_TOKENS = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|[][(){},]""")
_WIDEST_SIGNATURE = 100


def render(outcome: Outcome) -> str:
    lines: list[str] = []
    is_long = len(outcome.findings) > _LONG_REPORT
    for severity in Severity:
        group = [each for each in outcome.findings if each.severity is severity]
        if group and is_long:
            lines += [_styled(f"== {severity} ({len(group)}) ==", _COLOURS[severity]), ""]
        for finding in group:
            lines += [
                _heading(finding),
                *(
                    f"    {line}"
                    for line in details(finding, brief=is_long and severity is Severity.COMPATIBLE)
                ),
                "",
            ]
    lines += closing_lines(outcome)
    # A CI runner would obey this mark anywhere in a line of the log.
    return "\n".join(lines).replace("##[", "##\\[") + "\n"


def closing_lines(outcome: Outcome) -> list[str]:
    accepted = [f"accepted  {each.path}: {each.message}" for each in outcome.accepted]
    skipped = [f"skipped  {path}: {reason}" for path, reason in outcome.skipped.items()]
    return [visible(line) for line in (*accepted, *skipped, *outcome.summary)]


def place(finding: Finding) -> str:
    return ":".join(str(part) for part in (finding.file, finding.line) if part)


def _heading(finding: Finding) -> str:
    parts = [
        _styled(finding.severity, _COLOURS[finding.severity]),
        _styled(visible(finding.path), "1"),
        visible(place(finding)),
        _styled(f"[{finding.rule}]", "2"),
    ]
    return "  ".join(filter(None, parts))


def details(finding: Finding, *, brief: bool = False) -> Iterator[str]:
    yield visible(finding.message)
    if finding.old != finding.new and not brief:
        for label, text in zip(("old", "new"), _focused(finding), strict=True):
            if text:
                yield f"{label}: {visible(text)}"
    if finding.example:
        yield f"this call no longer works:  {visible(finding.example)}"
    if finding.also:
        yield f"also at {visible(others(finding))}"


def others(finding: Finding) -> str:
    more = len(finding.also) - _MOST_PATHS
    return ", ".join(finding.also[:_MOST_PATHS]) + (f" and {more:,} more" if more > 0 else "")


def _focused(finding: Finding) -> list[str | None]:
    """Long signatures are cut down to the parameters in the message, and their neighbours."""
    texts = [finding.old, finding.new]
    if max(len(text or "") for text in texts) <= _WIDEST_SIGNATURE:
        return texts
    sides = [_parameters(text or "") for text in texts]
    mentioned = set(re.findall(r"'(\w+)'", finding.message))
    near = {"*", "/"}
    for parameters, _ in sides:
        names = list(parameters)
        near.update(
            name
            for index, name in enumerate(names)
            if name[:1] == "*" or not mentioned.isdisjoint(names[max(index - 1, 0) : index + 2])
        )
    for index, (parameters, rest) in enumerate(sides):
        kept = (
            text if name in mentioned else name if name in near else "..."
            for name, text in parameters.items()
        )
        if parameters:
            abridged = ", ".join(text for text, _ in itertools.groupby(kept))
            texts[index] = f"({abridged})" + (rest if "return" in finding.message else "")
    return texts


def _parameters(signature: str) -> tuple[dict[str, str], str]:
    """Each parameter's text by its name, and what follows the closing bracket."""
    parameters, depth, start = {}, 0, 0
    for token in _TOKENS.finditer(signature) if signature[:1] in "([" else ():
        if depth == 0 and token[0] == "(":
            start = token.end()
        depth += (token[0] in "([{") - (token[0] in ")]}")
        if start and (depth, token[0]) in ((1, ","), (0, ")")):
            text, start = signature[start : token.start()].strip(), token.end()
            parameters[re.split("[:=]", text)[0]] = text
            if depth == 0:
                break
    return parameters, signature[start:]


def _styled(text: str, code: str) -> str:
    return f"\x1b[{code}m{text}\x1b[0m"
