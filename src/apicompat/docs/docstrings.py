"""Each public object's docstring: whether it is hidden, missing, or left unfinished."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from apicompat.docs import rules
from apicompat.docs.lines import in_docstring
from apicompat.docs.parameters import check_parameters
from apicompat.model.api import ApiObject, Class
from apicompat.model.docstrings import Docstring, Docstrings
from apicompat.model.findings import Finding, Subject
from apicompat.model.paths import name_of, parent_of, upwards_from
from apicompat.resolve.binding import CONSTRUCTORS
from apicompat.resolve.view import View
from apicompat.resolve.wording import exact_noun, noun

_META_PRIVATE = re.compile(r"(?<!\S):meta private:")

_CODE = re.compile(r"```.*?```|``.*?``|`[^`\n]*`|^\s*(>>>|\.\.\.) [^\n]*", re.DOTALL | re.MULTILINE)
_TEMPLATE_MARK = re.compile(r"<fill_\w+>")
_PLACEHOLDER = re.compile(
    # [TODO: say more], unless it is a subscript or a link
    r"(?<![\w\]])[\[<](?:TODO|FIXME|TBD)\b[^]>\n]*[\]>](?![(\[])"
    # what editors' docstring generators write
    r"|(?<![\w\]])\[(?:summary|description|extended_summary)\](?![(\[])"
    r"|(?<![\w.])_(?:summary|description|extended_summary)_(?!\w)"
    r"|\(_type_\)"
    # a bare TODO as the whole summary, or as a whole description
    r"|(?:\A|:)\s*(?:TODO|FIXME|TBD|XXX)\b\.?(?=[ \t]*$)",
    re.MULTILINE,
)


def check_docstrings(view: View, docstrings: Docstrings, style: str) -> list[Finding]:
    findings: list[Finding] = []
    for path in shortest_first({*docstrings.modules, *docstrings.objects}):
        if is_hidden(docstrings, path):
            continue
        if path in docstrings.modules:
            findings += _check_placeholders(path, docstrings.modules[path])
        if path in docstrings.objects:
            findings += _check_object(view, docstrings, path, style)
    return _one_for_each_fault(findings)


def _one_for_each_fault(findings: Iterable[Finding]) -> list[Finding]:
    """A private base may show one fault of the source in many classes."""
    groups: dict[object, list[Finding]] = {}
    for finding in findings:
        place = (finding.file or finding.path, finding.line)
        groups.setdefault((place, finding.rule, finding.subject), []).append(finding)
    merged = []
    for first, *others in groups.values():
        merged.append(replace(first, also=tuple(each.path for each in others)))
    return merged


def _check_object(view: View, docstrings: Docstrings, path: str, style: str) -> Iterator[Finding]:
    target = view.resolve(path)
    if target is None:
        return
    own = docstrings.objects[path]
    in_class = parent_of(path) in view.api.classes
    if name_of(path) in CONSTRUCTORS:
        yield from _check_placeholders(parent_of(path), own)
        if in_class:
            return  # the rest is checked with the class
    else:
        yield from _check_placeholders(path, own)
    documented = view.api.classes.get(path) or target.object
    together = [own, *_of_constructors(docstrings, path, documented)]
    if any(each.text for each in together):
        yield from check_parameters(view, path, documented, together, style)
    elif not own.is_inherited and _needs_docstring(path, documented):
        yield in_docstring(_missing(path, documented, in_class), own)


def _of_constructors(docstrings: Docstrings, path: str, documented: ApiObject) -> list[Docstring]:
    if not isinstance(documented, Class):
        return []
    paths = [f"{path}.{name}" for name in CONSTRUCTORS]
    return [docstrings.objects[each] for each in paths if each in docstrings.objects]


def _needs_docstring(path: str, api_object: ApiObject) -> bool:
    is_generated = isinstance(api_object, Class) and api_object.descriptor is not None
    return not is_generated and not name_of(path).startswith("_")


def _missing(path: str, api_object: ApiObject, in_class: bool) -> Finding:
    kind = noun(api_object, in_class=in_class)
    name = name_of(path)
    message = f"{exact_noun(api_object, in_class=in_class)} {name!r} has no docstring"
    return rules.DOCSTRING_MISSING.finding(path, message, Subject(kind, (name,)))


# Placeholders


def _check_placeholders(path: str, docstring: Docstring) -> Iterator[Finding]:
    text = docstring.text or ""
    for mark in placeholders_in(text):
        message = f"it holds the placeholder {mark}"
        subject = Subject("placeholder", new=mark)
        finding = rules.DOCSTRING_PLACEHOLDER.finding(path, message, subject)
        yield in_docstring(finding, docstring, text.find(mark))


def placeholders_in(text: str) -> list[str]:
    # A template's marks stand inside backticks, where anything else is being talked about.
    marks = _TEMPLATE_MARK.findall(text) + _PLACEHOLDER.findall(_CODE.sub("code", text))
    return list(dict.fromkeys(mark.strip(": \n") for mark in marks))


# What the docs show


def is_hidden(docstrings: Docstrings, path: str) -> bool:
    """By a marker on it, or on whatever holds it."""
    for each in upwards_from(path):
        if _is_marked(docstrings.objects.get(each)) or _is_marked(docstrings.modules.get(each)):
            return True
    return False


def _is_marked(docstring: Docstring | None) -> bool:
    if docstring is None:
        return False
    return docstring.hidden or _META_PRIVATE.search(docstring.text or "") is not None


def shortest_first(paths: Iterable[str]) -> list[str]:
    """In this order, an object is first met, and so reported, under its best-known name."""
    return sorted(paths, key=lambda path: (path.count("."), path))
