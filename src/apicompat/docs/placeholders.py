"""What a docstring's template left to be filled in."""

from __future__ import annotations

import re
from collections.abc import Iterator

from apicompat.docs import rules
from apicompat.docs.places import in_docstring
from apicompat.model.docstrings import Docstring
from apicompat.model.findings import Finding, Subject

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


def check_placeholders(path: str, docstring: Docstring) -> Iterator[Finding]:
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
