"""`impact`: the lines of callers' code that a change breaks, and their fixes."""

from __future__ import annotations

import ast
import dataclasses
import difflib
import gc
import os
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from apicompat.errors import ApicompatError
from apicompat.files import replace_files, shown
from apicompat.impact.library import Library
from apicompat.impact.suspects import Suspects
from apicompat.model.findings import Finding, Severity
from apicompat.outcome import Outcome, counted, tally
from apicompat.progress import Progress
from apicompat.project.config import Config
from apicompat.project.sources import CallerFile, find_sources, read_source
from apicompat.release.baseline import choose_sides
from apicompat.release.policy import Policy
from apicompat.sides.pairs import load_pair
from apicompat.verdicts import comparable

Mode = Literal["report", "preview", "fix"]
_UNSEEN = (
    "Not seen: objects whose class isn't plain from their file, names passed on through your own "
    "modules, getattr and other dynamic uses, and changes of types or behaviour."
)


class _UnreadableError(Exception):
    """Its argument is the reason why the file is skipped."""


def impact(
    old: str, new: str, paths: Sequence[Path], mode: Mode, config: Config, progress: Progress
) -> Outcome:
    skipped: dict[str, str] = {}
    files = find_sources(paths, skipped)
    before, after = load_pair(*choose_sides(old, new, config, progress), config, progress)
    survey = _Survey(Library(*comparable(before.api, after.api), config.renames), config, mode)
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 5000))  # libcst recurses on a long sum
    gc.freeze()  # each collection would walk both APIs again
    try:
        for file in files:
            progress.working(f"reading {shown(file)}")
            try:
                survey.add(file)
            except _UnreadableError as error:
                skipped[shown(file)] = str(error)
    finally:
        progress.done()
    if not survey.read:
        name, reason = next(iter(skipped.items()))
        raise ApicompatError(f"no file could be read; {name}: {reason}")
    if mode == "fix":
        replace_files({file: data for file, (_, data) in survey.rewritten.items()})
    return Outcome(
        "impact",
        survey.findings,
        [each for each in survey.findings if each.severity is Severity.BREAKING],
        skipped={**before.api.skipped, **after.api.skipped, **skipped},
        summary=survey.summary(),
        patch=survey.patch() if mode == "preview" else None,
    )


class _Survey:
    def __init__(self, library: Library, config: Config, mode: Mode) -> None:
        self.library, self.suspects, self.mode = library, Suspects(library), mode
        self.policy = Policy(dataclasses.replace(config, unstable=()))  # it breaks all the same
        self.findings: list[Finding] = []
        self.rewritten: dict[Path, tuple[bytes, bytes]] = {}
        self.read = self.users = self.fixable = 0

    def add(self, file: Path) -> None:
        try:
            source = read_source(file)
        except OSError as error:
            raise _UnreadableError(error.strerror) from None
        except (SyntaxError, ValueError, LookupError) as error:
            raise _UnreadableError(f"wrong encoding: {error}") from None
        parsed = _parse(source.text)
        problem = parsed if isinstance(parsed, str) else None
        imports = {} if isinstance(parsed, str) else self.suspects.imports(source.text, parsed)
        if problem or (imports and self.suspects.may_be_affected(source.text, imports)):
            self._search(file, source, problem)
        self.read += 1
        self.users += bool(imports)

    def _search(self, file: Path, source: CallerFile, problem: str | None) -> None:
        """libcst knows newer syntax than this interpreter may, so it has the last word."""
        import libcst

        from apicompat.impact.edits import apply
        from apicompat.impact.uses import Use, find_uses

        def search(text: str) -> list[Use]:
            return [
                Use(dataclasses.replace(judged, file=shown(file)), use.fix)
                for use in find_uses(text, self.library)
                for judged in self.policy.apply([use.finding])
            ]

        try:
            uses = search(source.text)
        except (libcst.ParserSyntaxError, libcst.CSTValidationError, SyntaxError) as error:
            raise _UnreadableError(problem or f"libcst can't parse it: {error}") from None
        except RecursionError:
            raise _UnreadableError("it is nested too deeply") from None
        text = apply(source.text, (edit for use in uses for edit in use.fix))
        data = _encoded(text, source) if text != source.text else None
        if data is None or (not problem and isinstance(_parse(text), str)):
            uses = [use._replace(fix=()) for use in uses]
        else:
            self.fixable += sum(bool(use.fix) for use in uses)
            self.rewritten[file] = source.data, data
            uses = search(text) if self.mode == "fix" else uses
        self.findings += [
            dataclasses.replace(use.finding, message=f"{use.finding.message} (fixable)")
            if use.fix
            else use.finding
            for use in uses
        ]

    def summary(self) -> list[str]:
        packages = ", ".join(sorted(self.library.tops))
        scope = f"{counted(self.read, 'file')} read, {self.users:,} importing {packages}"
        lines = [f"{tally(self.findings) or 'No broken uses'}; {scope}."]
        fixes = f"{counted(self.fixable, 'use')} in {counted(len(self.rewritten), 'file')}"
        if self.fixable and self.mode == "fix":
            lines.insert(0, f"Rewrote {fixes}: {', '.join(map(shown, self.rewritten))}.")
        elif self.fixable:
            preview = "; add --diff to preview" if self.mode == "report" else ""
            lines.append(f"--fix would rewrite {fixes}{preview}.")
        return [*lines, _UNSEEN]

    def patch(self) -> bytes:
        lines = (
            line
            for file, (before, after) in self.rewritten.items()
            for line in difflib.diff_bytes(
                difflib.unified_diff,
                before.splitlines(keepends=True),
                after.splitlines(keepends=True),
                os.fsencode(f"a/{shown(file)}"),
                os.fsencode(f"b/{shown(file)}"),
            )
        )
        return b"".join(
            line if line.endswith((b"\n", b"\r")) else line + b"\n\\ No newline at end of file\n"
            for line in lines
        )


def _parse(text: str) -> ast.Module | str:
    """The tree, or the syntax error."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(text)
    except SyntaxError as error:
        if "too many nested" not in error.msg:
            return f"SyntaxError: {error.msg} (line {error.lineno or 1})"
    except ValueError as error:
        raise _UnreadableError(str(error)) from None
    except (RecursionError, MemoryError):
        pass
    raise _UnreadableError("it is nested too deeply")


def _encoded(text: str, source: CallerFile) -> bytes | None:
    """None where the encoding would change other bytes, or lacks a character of a new name."""
    try:
        is_faithful = source.text.encode(source.encoding) == source.data
        return text.encode(source.encoding) if is_faithful else None
    except UnicodeError:
        return None
