"""The report for a terminal."""

from __future__ import annotations

import re
from collections.abc import Iterator

from apicompat.model import Finding, Severity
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
    lines += [visible(f"skipped  {path}: {reason}") for path, reason in outcome.skipped.items()]
    lines += map(visible, outcome.summary)
    # A CI runner would obey this mark anywhere in a line of the log.
    return "\n".join(lines).replace("##[", "##\\[") + "\n"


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
    """Long signatures are cut down to the parameters that the message is about."""
    texts = [finding.old, finding.new]
    if max(len(text or "") for text in texts) <= _WIDEST_SIGNATURE:
        return texts
    return [text and _abridged(text, finding.message) for text in texts]


def _abridged(signature: str, message: str) -> str:
    parts, depth, start = [], 0, 0
    for token in _TOKENS.finditer(signature):
        if depth == 0 and token[0] == "(":
            start = token.end()
        depth += (token[0] in "([{") - (token[0] in ")]}")
        if start and (depth, token[0]) in ((1, ","), (0, ")")):
            parts.append(signature[start : token.start()].strip())
            start = token.end()
            if depth == 0:
                break
    if not parts or signature[0] not in "([":
        return signature
    names = [re.split("[:=]", part)[0] for part in parts]
    whole = [f"'{name}'" in message for name in names]
    is_long = len(", ".join(names)) > _WIDEST_SIGNATURE // 2
    kept: list[str] = []
    for index, (part, name) in enumerate(zip(parts, names, strict=True)):
        is_near = any(whole[max(index - 1, 0) : index + 2]) or name[:1] in "*/" or index == 0
        text = part if whole[index] else name if is_near or not is_long else "..."
        if text != "..." or kept[-1:] != [text]:
            kept.append(text)
    return f"({', '.join(kept)})" + (signature[start:] if "return" in message else "")


def _styled(text: str, code: str) -> str:
    return f"\x1b[{code}m{text}\x1b[0m"
