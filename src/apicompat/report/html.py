"""One self-contained page, grouped by module. It has no script, and loads nothing."""

from __future__ import annotations

import difflib
import functools
import html
import re
from collections import Counter
from importlib.resources import files

from apicompat.model.findings import Finding, Severity, rank
from apicompat.report import visible
from apicompat.report.outcome import Outcome
from apicompat.report.text import Entry, entries_of, is_about_api, place, verdict_lines
from apicompat.resolve.wording import first_difference
from apicompat.system.errors import some_of

_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
{style}</style>
</head>
<body>
<header>
<h1>{title}</h1>
{summary}
<form>{filters}</form>
</header>
<nav aria-label="Modules">
{links}
</nav>
<main>
{sections}
</main>
</body>
</html>
"""
_MOST_UNFOLDED = 4
_TOKEN = re.compile(r"""[\w.]+|'[^']*'|\s+|.""")
_CONTEXT = 24  # tokens, on each side of a change
_MOST_COMPARED = 3000  # beyond that many tokens, finding the differences takes seconds
_LONGEST_CHANGE = 600


def render(outcome: Outcome) -> str:
    entries = entries_of([*outcome.findings, *outcome.accepted], outcome)
    groups = _by_module(entries, outcome)
    sections = [_section(number, *group, outcome) for number, group in enumerate(groups)]
    return _PAGE.format(
        title=_escaped(_title(outcome)),
        style=files(__package__).joinpath("page.css").read_text(encoding="utf-8"),
        summary=_paragraphs([*outcome.errors, *verdict_lines(outcome)]),
        filters=_filters(entries),
        links="\n".join(_link(number, *group) for number, group in enumerate(groups)),
        sections="\n".join([*sections, _skipped(outcome)]),
    )


def _title(outcome: Outcome) -> str:
    labels = [side.label for side in outcome.sides]
    return " → ".join(labels) or f"apicompat {outcome.command}"


def _paragraphs(lines: list[str]) -> str:
    return "\n".join(f"<p>{_escaped(line)}</p>" for line in lines)


def _by_module(entries: list[Entry], outcome: Outcome) -> list[tuple[str, list[Entry]]]:
    """Those with the worst findings come first."""
    groups: dict[str, list[Entry]] = {}
    for entry in sorted(entries, key=lambda each: rank(each.finding.severity)):
        finding = entry.finding
        name = finding.module if is_about_api(outcome) else finding.file
        groups.setdefault(name or finding.path.partition(".")[0], []).append(entry)
    return sorted(groups.items(), key=lambda group: (rank(group[1][0].finding.severity), group[0]))


def _counts(entries: list[Entry]) -> list[tuple[Severity, int]]:
    counts = Counter(entry.finding.severity for entry in entries)
    return [(severity, counts[severity]) for severity in Severity if counts[severity]]


def _filters(entries: list[Entry]) -> str:
    labels = []
    for severity, count in _counts(entries):
        box = f'<input type="checkbox" id="show-{severity}" checked>'
        labels.append(
            f'<label class="badge {severity}">{box} {severity}: {count:,} entries</label>'
        )
    return " ".join(labels)


def _link(number: int, module: str, entries: list[Entry]) -> str:
    counts = [
        f'<span class="badge {severity}" title="{severity}">{count:,}</span>'
        for severity, count in _counts(entries)
    ]
    name = f'<span class="name">{_escaped(module)}</span>'
    return f'<a href="#module-{number}">{name} {" ".join(counts)}</a>'


def _section(number: int, module: str, entries: list[Entry], outcome: Outcome) -> str:
    articles = "\n".join(_article(entry, outcome) for entry in entries)
    return f'<section id="module-{number}">\n<h2>{_escaped(module)}</h2>\n{articles}\n</section>'


def _article(entry: Entry, outcome: Outcome) -> str:
    finding = entry.finding
    parts = [
        f'<h3><span class="badge {finding.severity}">{finding.severity}</span> '
        f"<code>{_escaped(finding.path)}</code> "
        f"<small>{_escaped(finding.rule)} {_escaped(place(finding))}</small></h3>",
        f"<p>{_escaped(finding.message)}</p>",
        _sides(finding),
    ]
    if finding.example:
        parts.append(f"<p>This call no longer works: <code>{_escaped(finding.example)}</code></p>")
    if finding.tests:
        parts.append(f"<p>Shown by <code>{_escaped(some_of(finding.tests, 1))}</code></p>")
    if finding in outcome.reasons:
        parts.append(f"<p>Accepted: {_escaped(outcome.reasons[finding])}</p>")
    parts.append(_places(entry.also))
    return f'<article class="{finding.severity}">{"".join(parts)}</article>'


def _sides(finding: Finding) -> str:
    if finding.old == finding.new:
        return ""
    old, new = _highlighted(finding.old or "", finding.new or "")
    rows = {"old": old, "new": new}
    items = [f"<dt>{side}</dt><dd><code>{text}</code></dd>" for side, text in rows.items() if text]
    return f"<dl>{''.join(items)}</dl>"


def _places(paths: list[str]) -> str:
    listed = ", ".join(f"<code>{_escaped(path)}</code>" for path in paths)
    if len(paths) > _MOST_UNFOLDED:
        return f"<details><summary>Also in {len(paths):,} more places</summary>{listed}</details>"
    return f"<p>Also in {listed}</p>" if paths else ""


def _skipped(outcome: Outcome) -> str:
    if not outcome.skipped:
        return ""
    lines = [f"{path}: {reason}" for path, reason in outcome.skipped.items()]
    return f"<aside>\n<h2>Skipped</h2>\n{_paragraphs(lines)}\n</aside>"


def _escaped(text: str) -> str:
    return html.escape(visible(text))


@functools.lru_cache(maxsize=1)  # the findings about one function come in a row
def _highlighted(old: str, new: str) -> tuple[str, str]:
    """Two versions of a signature or a value, with the parts that differ marked."""
    before, after = _TOKEN.findall(old), _TOKEN.findall(new)
    old_parts, new_parts = [], []
    for is_same, was, now in _runs(before, after):
        if is_same:
            old_parts.append(_context(was))
            new_parts.append(old_parts[-1])
        else:
            old_parts.append(_marked("del", was))
            new_parts.append(_marked("ins", now))
    return "".join(old_parts), "".join(new_parts)


def _runs(before: list[str], after: list[str]) -> list[tuple[bool, list[str], list[str]]]:
    start = first_difference(before, after)
    end = first_difference(before[start:][::-1], after[start:][::-1])
    was, now = before[start : len(before) - end], after[start : len(after) - end]
    runs = [(True, before[:start], after[:start])]
    if len(was) + len(now) > _MOST_COMPARED:
        runs.append((False, was, now))
    else:
        matcher = difflib.SequenceMatcher(None, was, now, autojunk=False)
        for kind, old_start, old_end, new_start, new_end in matcher.get_opcodes():
            runs.append((kind == "equal", was[old_start:old_end], now[new_start:new_end]))
    return [*runs, (True, before[len(before) - end :], after[len(after) - end :])]


def _context(tokens: list[str]) -> str:
    if len(tokens) > 3 * _CONTEXT:
        tokens = [*tokens[:_CONTEXT], " … ", *tokens[-_CONTEXT:]]
    return _escaped("".join(tokens))


def _marked(tag: str, tokens: list[str]) -> str:
    text = "".join(tokens)
    if len(text) > _LONGEST_CHANGE:
        text = text[:_LONGEST_CHANGE] + " …"
    return f"<{tag}>{_escaped(text)}</{tag}>" if text else ""
