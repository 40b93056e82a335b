"""Findings as the sentences of release notes."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from apicompat.model.findings import BREAKING, COMPATIBLE, Finding, is_about_types, is_addition
from apicompat.model.paths import name_of, parent_of
from apicompat.release.deprecations import Advice, Use, parameters_at, uses_in
from apicompat.release.policy import MINOR_REMOVAL, removed_uses
from apicompat.resolve.view import View
from apicompat.resolve.wording import exact_noun, first_difference, where_they_differ

Section = Literal["breaking", "changed", "deprecated", "added"]
SECTIONS: tuple[Section, ...] = ("breaking", "changed", "deprecated", "added")

_VERBS = {
    **dict.fromkeys(("module-removed", "name-removed", "member-removed"), "Removed"),
    **dict.fromkeys(("parameter-removed", "parameter-absorbed"), "Removed"),
    "deprecation-added": "Deprecated",
    "name-added": "Added",
    "parameter-added": "Added",
}
_PREPOSITIONS = {"Removed": " from ", "Deprecated": " of ", "Added": " to "}
# The compatible changes, other than additions, of which users want to hear.
_WORTH_A_LINE = ("attribute-relaxed", "metadata-changed", "parameter-relaxed", "table-grown")
_NO_NEWS = ("base", "metadata", "name", "variadic")  # kinds of their subjects
_MOST_NAMES = 12
_MOST_TYPED = 5
_FEWEST_SHOWN = 20  # characters of anything that a message has cut short
_GUESS = re.compile(r"; renamed to '(\w+)'\?")
_CODE = (
    r"`+([^`]+)`+|(?<!\w)'([^'\s]+)'(?!\w)"
    r"|(?<!\S)(__\w+__|\*\*?\w+|[\w.-]*[<>~!=]=?\d[\w.*<>~!=,]*[\w*]|[\w.-]+[<>]=?\d)(?![\w'*])"
)
_FEWEST_TO_SHORTEN = 3  # names in one holder, which is then named once


class Code(str):
    """A part of a sentence that is set as code."""


Words = tuple[str, ...]


@dataclass(frozen=True)
class Note:
    """One item: "VERB the NOUN NAMES of PATHS", or with no verb, "PATHS: CHANGE"."""

    section: Section
    paths: tuple[str, ...] = ()
    verb: str = ""
    noun: str = ""
    names: tuple[str, ...] = ()
    change: Words = ()
    advice: Words = ()
    replacement: str | None = None
    reason: str | None = None

    def words(self) -> Words:
        reason = (" ", *_with_code(_as_sentence(self.reason))) if self.reason else ()
        return (*self._statement(), ".", *self.advice, *reason)

    def _statement(self) -> Words:
        names, paths = self.names, self.paths
        if not paths and len(names) >= _FEWEST_TO_SHORTEN and parent_of(names[0]):
            names, paths = tuple(map(name_of, names)), (parent_of(names[0]),)
        holders = _listed(paths, _MOST_NAMES)
        if not self.verb:
            return (*holders, ": ", *self.change) if paths else self.change
        noun = self.noun if len(names) == 1 else _plural(self.noun)
        owners = (_PREPOSITIONS[self.verb], *holders) if paths else ()
        return (f"{self.verb} the {noun} ", *_listed(names), *owners)

    def as_json(self) -> dict[str, object]:
        return {
            "section": self.section,
            "paths": self.paths or self.names,
            "text": "".join(f"`{each}`" if type(each) is Code else each for each in self.words()),
            "replacement": self.replacement,
            "reason": self.reason,
        }


def is_for_users(finding: Finding, is_promised: Callable[[Finding], bool]) -> bool:
    if finding.severity is not COMPATIBLE:
        return not finding.is_excused
    is_news = is_addition(finding) or is_about_types(finding) or finding.rule in _WORTH_A_LINE
    if not is_news or finding.subject.kind in _NO_NEWS or "._Private" in finding.path:
        return False
    return is_promised(finding)


def is_doubtful(finding: Finding) -> bool:
    """Whether it only asks the maintainer to look."""
    if finding.rule == "value-changed" and None in (finding.subject.old, finding.subject.new):
        return True
    is_undecided = finding.rule.endswith(("-undecided", "-intercepted", "unclassified-change"))
    return is_undecided and finding.severity is not BREAKING and not is_about_types(finding)


def notes_of(
    findings: Iterable[Finding],
    reasons: Mapping[Finding, str],
    old: View,
    new: View,
    advise: Callable[[Use, bool], Advice],
) -> list[Note]:
    """`advise` is told whether the use is still there."""
    notes = []
    typed = []
    for finding in findings:
        if finding.severity is not BREAKING and is_about_types(finding):
            typed.append(_as_users_know_it(finding.path))
        elif finding.rule != "name-added" or not new.is_deprecated(finding.path):
            note = _with_advice(_note_of(finding, old, new), finding, advise)
            notes.append(dataclasses.replace(note, reason=reasons.get(finding) or None))
    notes = _merged(_merged(notes, "names"), "paths")
    notes.sort(key=lambda note: (not note.verb, note.verb, note.paths or note.names))
    if typed:
        paths = sorted(set(typed), key=lambda path: (path.count("."), path))
        change = ("The type annotations of ", *_listed(paths, _MOST_TYPED), " have changed")
        notes.append(Note("changed", change=change))
    return sorted(notes, key=lambda note: SECTIONS.index(note.section))


def _note_of(finding: Finding, old: View, new: View) -> Note:
    section, verb, kind = _section_of(finding), _VERBS.get(finding.rule, ""), finding.subject.kind
    path, name = _as_users_know_it(finding.path), name_of(finding.path)
    if finding.code:
        return Note(section, change=_with_code(finding.message, *finding.code))
    view = old if verb == "Removed" else new
    if verb and kind in ("parameter", "parameter deprecation"):
        starred = {each.name: each.starred_name for each in parameters_at(finding.path, view)}
        names = tuple(starred.get(each, each) for each in finding.subject.names)
        return Note(section, (path,), verb, "parameter", names)
    target = view.resolve(finding.path)
    is_whole = not kind.startswith(("deprecated ", "variadic", "second name"))
    if verb and target and is_whole and (verb != "Removed" or not new.resolve(finding.path)):
        noun = exact_noun(target.object, in_class=parent_of(target.path) in view.api.classes)
        noun = "constant" if noun == "attribute" and name.isupper() else noun
        return Note(section, (), verb, noun, (path,))
    message = _GUESS.sub("", _in_full(finding)).removesuffix(f" ({MINOR_REMOVAL})")
    if repr(name) in message and not finding.old_signature and "." in path:
        message = _capitalised(message.replace(repr(name), f"`{path}`", 1))
        path = ""
    change = _with_code(message, finding.subject.old, finding.subject.new)
    return Note(section, (path,) if path and message[0] != "`" else (), change=change)


def _in_full(finding: Finding) -> str:
    """A message shows only a part of a long signature or value, which is of no use in notes."""
    message, old, new = finding.message, finding.subject.old, finding.subject.new
    if old and new:
        before, after = where_they_differ(old, new)
        message = message.replace(f"from {before} to {after}", f"from {old} to {new}")
    for whole in filter(None, (old, new)):
        shown = first_difference(whole, message[message.find(whole[:_FEWEST_SHOWN]) :])
        if _FEWEST_SHOWN <= shown < len(whole):
            message = message.replace(f"{whole[:shown]}…", whole)
    return message


def _as_users_know_it(path: str) -> str:
    """A class that is not exported has a made-up path."""
    return path.rpartition("._.")[2].replace("._Private", "()")


def _section_of(finding: Finding) -> Section:
    if finding.severity is BREAKING or (removed_uses(finding) and finding.severity != COMPATIBLE):
        return "breaking"
    if finding.rule == "deprecation-added":
        return "deprecated"
    return "added" if is_addition(finding) else "changed"


def _with_advice(note: Note, finding: Finding, advise: Callable[[Use, bool], Advice]) -> Note:
    is_there = note.section == "deprecated"
    uses = uses_in(finding, finding.path) if is_there else removed_uses(finding)
    if not uses:
        return note
    advice = advise(uses[0], is_there)
    words: Words = ()
    if advice.replacement:
        words = (" Use ", Code(advice.replacement), " instead.")
    elif guess := _GUESS.search(finding.message):
        is_a_parameter = uses[0].kind == "parameter"
        path = guess[1] if is_a_parameter else f"{parent_of(finding.path)}.{guess[1]}"
        words = (" See ", Code(path), ".")
    elif told := _what_to_do(advice.message or ""):
        words = (" ", *_with_code(told))
    if is_there and advice.announced_removal:
        words += (f" Removal is planned for {advice.announced_removal}.",)
    return dataclasses.replace(note, advice=words, replacement=advice.replacement)


def _what_to_do(message: str) -> str:
    """The sentences of a warning that are whole, and say more than that it is deprecated."""
    sentences = re.split(r"(?<=[^.][.!;]) ", message)
    useful = [each for each in sentences if not re.search(r"(?i)deprecat|remov|\.\.\.", each)]
    return " ".join(_as_sentence(each.rstrip(";")) for each in useful if each)


def _merged(notes: Iterable[Note], field: str) -> list[Note]:
    """One for those that differ in that field alone. Names are joined only within one holder."""

    def having(note: Note, values: Iterable[str]) -> Note:
        changes: dict[str, Any] = {field: tuple(dict.fromkeys(values))}
        return dataclasses.replace(note, **changes)

    groups: dict[tuple[Note, object], list[str]] = {}
    for note in notes:
        values = getattr(note, field)
        holder = parent_of(values[0]) if field == "names" and values else bool(values)
        groups.setdefault((having(note, ()), holder), []).extend(values)
    return [having(note, values) for (note, _), values in groups.items()]


def _listed(names: Sequence[str], most: int | None = None) -> Words:
    items: list[str] = list(map(Code, names[:most]))
    if len(items) < len(names):
        items.append(f"{len(names) - len(items):,} more")
    words = [word for item in items for word in (", ", item)][1:]
    if len(items) > 1:
        words[-2] = " and "
    return tuple(words)


def _plural(noun: str) -> str:
    if noun.endswith("ty"):
        return noun[:-1] + "ies"
    return noun + ("es" if noun.endswith("s") else "s")


def _as_sentence(text: str) -> str:
    text = _capitalised(" ".join(text.split()))
    return text if text.endswith((".", "!", "?")) else f"{text}."


def _capitalised(text: str) -> str:
    """Unless its first word may be a name."""
    return text[0].upper() + text[1:] if re.match("[a-z]+ ", text) else text


def _with_code(text: str, *values: str | None) -> Words:
    """What is quoted is code, and so are these values."""
    spelled = sorted(map(re.escape, filter(None, values)), key=len, reverse=True)
    pattern = rf"(?<![^ ])({'|'.join(spelled) or '(?!)'})(?=$|[ ,;])|{_CODE}"
    words: list[str] = []
    start = 0
    for found in re.finditer(pattern, text):
        words += [text[start : found.start()], Code(found[found.lastindex or 0])]
        start = found.end()
    return tuple(filter(None, [*words, text[start:]]))
