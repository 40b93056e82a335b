"""A Jupyter notebook as one module, and the way back into its cells.

Each cell follows a comment with its number, and each magic is masked by a line that parses.
"""

from __future__ import annotations

import ast
import itertools
import json
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from apicompat.impact.index import LINE_END

_CELL = "# apicompat: cell "
_MAGIC = "# apicompat: magic "
_CELL_MARK = re.compile(rf"^{_CELL}(\d+)\n", re.MULTILINE)
_MASK = re.compile(rf"^.*{_MAGIC}(\d+)$", re.MULTILINE)
_LINES = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_IS_CODE = {"code": True, "markdown": False, "raw": False}
_RUNNING_PYTHON = ("%%capture", "%%debug", "%%prun", "%%python", "%%time")  # `%%timeit` too
# An escape, a request for help, or a command such as `pip install x` with its `%` left out.
_IS_MAGIC = re.compile(
    r"(?P<indent>[ \t]*)(?:(?P<target>[\w.,\t ]+= *)[%!]|[%!?/;,]|[\w.*]+\?+\s*$"
    r"|(?:cat|cd|conda|cp|ls|mkdir|mv|pip|rm|run|time|timeit) )"
)
_BETWEEN_VALUES = re.compile(r"[\s,:]*")


@dataclass(frozen=True)
class Notebook:
    document: str
    cells: dict[int, str]  # the source of each that is read, by its number among all, from 1
    magics: list[str]  # the lines that are masked
    text: str
    unparsed: list[int]  # the cells that are no Python even so


def read_notebook(document: str) -> Notebook:
    """Raises ValueError, with the cause."""
    try:
        top = json.loads(document)
        cells = [each if _IS_CODE[each["cell_type"]] else {"source": ""} for each in top["cells"]]
        sources = ["".join(each["source"]) for each in cells]
        metadata = top.get("metadata", {})
        language = metadata.get("language_info", {}).get("name")
        language = language or metadata.get("kernelspec", {}).get("language") or "python"
    except json.JSONDecodeError as error:
        raise ValueError(f"it is not JSON: {error}") from None
    except (AttributeError, LookupError, TypeError):
        raise ValueError("it is no notebook in format 4") from None
    read, parts, unparsed = {}, [], []
    magics: list[str] = []
    for number, source in enumerate(sources if "python" in str(language).lower() else (), 1):
        start = source.lstrip()
        if not start or (start.startswith("%%") and not start.startswith(_RUNNING_PYTHON)):
            continue
        if (masked := _masked(source, magics)) is None:
            unparsed.append(number)
        else:
            read[number] = source
            parts.append(f"{_CELL}{number}\n{masked}\n")
    return Notebook(document, read, magics, "".join(parts), unparsed)


def _masked(source: str, magics: list[str]) -> str | None:
    """A line is a magic only if Python refuses it: `% 2` may go on an expression."""
    lines = _LINES.findall(source)
    while True:
        try:
            with warnings.catch_warnings(action="ignore"):
                ast.parse("".join(lines))
            return "".join(lines)
        except (ValueError, RecursionError, MemoryError):
            return None
        except SyntaxError as error:
            index = min((error.lineno or 1), len(lines)) - 1
        found = _IS_MAGIC.match(lines[index])
        if found is None or _MAGIC in lines[index]:
            return None
        statement = f"{found['target']}__magic__" if found["target"] else "pass"
        for line in lines[index:]:
            lines[index] = f"{found['indent']}{statement}  {_MAGIC}{len(magics)}\n"
            magics.append(line)
            index, statement = index + 1, "pass"
            if not line.rstrip().endswith("\\"):
                break


def place_in(text: str, line: int) -> tuple[int, int]:
    """For a line of a notebook's text: its cell, and its line in that."""
    before = reversed(LINE_END.split(text)[:line])
    distance, mark = next(each for each in enumerate(before) if each[1].startswith(_CELL))
    return int(mark.removeprefix(_CELL)), distance


def with_text(notebook: Notebook, text: str) -> str:
    """The document once its code is this text. Only the sources that differ are written anew."""
    head, *parts = _CELL_MARK.split(text)
    parts[1] = head + parts[1]
    sources = {}
    for number, part in zip(map(int, parts[::2]), parts[1::2], strict=True):
        lines = _LINES.findall(part.removesuffix("\n"))
        masks = map(_MASK.match, lines)
        restored = [
            notebook.magics[int(mask[1])] if mask else line
            for line, mask in zip(lines, masks, strict=True)
        ]
        sources[number] = "".join(restored)
    document = notebook.document
    cells = dict(_values_in(document, document.index("{")))["cells"]
    for number, (_, cell) in reversed(list(enumerate(_values_in(document, cells.start), 1))):
        if sources.get(number) != notebook.cells.get(number):
            span = dict(_values_in(document, cell.start))["source"]
            written = _written_like(document[span], sources[number])
            document = document[: span.start] + written + document[span.stop :]
    return document


def _values_in(document: str, start: int) -> Iterator[tuple[Any, slice]]:
    """For the object or the array that starts there: each key or index, and its value's span."""
    decoder, position = json.JSONDecoder(), start + 1

    def skip() -> int:
        return _BETWEEN_VALUES.match(document, position).end()  # type: ignore[union-attr]

    for key in itertools.count():
        if document[skip()] in "]}":
            return
        if document[start] == "{":
            key, position = decoder.raw_decode(document, skip())
        first = skip()
        _, position = decoder.raw_decode(document, first)
        yield key, slice(first, position)


def _written_like(old: str, source: str) -> str:
    """As one string or as a list of lines, with the same white space and the same escapes."""
    is_escaped = old.isascii()
    if not old.startswith("["):
        return json.dumps(source, ensure_ascii=is_escaped)
    spans = [span for _, span in _values_in(old, 0)]
    opening, closing = old[: spans[0].start], old[spans[-1].stop :]
    between = old[spans[0].stop : spans[1].start] if len(spans) > 1 else f",{opening[1:]}"
    lines = [json.dumps(each, ensure_ascii=is_escaped) for each in _LINES.findall(source)]
    return opening + between.join(lines) + closing
