"""Checking each public object's docstring."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Iterator, Sequence

from apicompat.docs import rules
from apicompat.docs.defaults import contradiction
from apicompat.docs.sections import Entry, documented_parameters
from apicompat.model.api import Class, Function, Parameter
from apicompat.model.docstrings import Docstring, Docstrings
from apicompat.model.findings import Finding, Rule, Subject
from apicompat.resolve.binding import CONSTRUCTORS, as_called
from apicompat.resolve.constructors import constructors_of
from apicompat.resolve.pairing import are_similar
from apicompat.resolve.view import View
from apicompat.resolve.wording import noun, rename_hint

_CODE = re.compile(r"```.*?```|``.*?``|`[^`\n]*`|^\s*(>>>|\.\.\.) [^\n]*", re.DOTALL | re.MULTILINE)
_TEMPLATE_MARK = re.compile(r"<fill_\w+>")
_PLACEHOLDER = re.compile(
    r"(?<![\w\]])[\[<](?:TODO|FIXME|TBD)\b[^]>\n]*[\]>](?![(\[])"
    r"|(?<![\w\]])\[(?:summary|description|extended_summary)\](?![(\[])|(?<![\w.])_(?:summary|description|extended_summary)_(?!\w)|\(_type_\)"
    r"|(?:\A|:)\s*(?:TODO|FIXME|TBD|XXX)\b\.?(?=[ \t]*$)",
    re.MULTILINE,
)


class Subjects:
    def __init__(self, view: View, docstrings: Docstrings, style: str) -> None:
        self.view, self.docstrings, self.style = view, docstrings, style

    def is_hidden(self, path: str) -> bool:
        """By a marker on it, or on whatever holds it."""
        while path:
            for each in filter(
                None, (self.docstrings.objects.get(path), self.docstrings.modules.get(path))
            ):
                if each.hidden or re.search(r"(?m)(^|\s):meta private:", each.text or ""):
                    return True
            path = path.rpartition(".")[0]
        return False

    def findings(self) -> list[Finding]:
        """One for each fault in the source, though a private base may show it in many classes."""
        found: dict[object, list[Finding]] = {}
        for finding in self._each_finding():
            place = (finding.file, finding.line) if finding.file else finding.path
            found.setdefault((place, finding.rule, finding.subject), []).append(finding)
        return [
            dataclasses.replace(first, also=tuple(each.path for each in rest))
            for first, *rest in found.values()
        ]

    def _each_finding(self) -> Iterator[Finding]:
        """The shortest paths first, so that a fault is reported under its best-known name."""
        modules, objects = self.docstrings.modules, self.docstrings.objects
        for path in sorted({*modules, *objects}, key=lambda each: (each.count("."), each)):
            if path in modules and not self.is_hidden(path):
                yield from _placeholders(path, modules[path])
            if path in objects:
                yield from self._check(path, objects[path])

    def _check(self, path: str, docstring: Docstring) -> Iterator[Finding]:
        parent, _, name = path.rpartition(".")
        target = self.view.resolve(path)
        if target is None or self.is_hidden(path):
            return
        owner = self.view.api.classes.get(parent)
        yield from _placeholders(parent if name in CONSTRUCTORS else path, docstring)
        if owner and name in CONSTRUCTORS:
            return
        thing = self.view.api.classes.get(path) or target.object
        texts = [docstring]
        if isinstance(thing, Class):
            texts += filter(
                None, (self.docstrings.objects.get(f"{path}.{each}") for each in CONSTRUCTORS)
            )
        if not any(each.text for each in texts):
            is_exempt = name.startswith("_") or (
                isinstance(thing, Class) and thing.descriptor is not None
            )
            if not docstring.is_inherited and not is_exempt:
                message = f"{noun(thing, in_class=owner is not None)} {name!r} has no docstring"
                yield _finding(
                    rules.DOCSTRING_MISSING,
                    path,
                    message,
                    Subject(noun(thing, in_class=owner is not None), (name,)),
                    docstring,
                )
        elif isinstance(thing, Class):
            callables = [each.function for each in constructors_of(self.view, thing)]
            yield from self._parameters(path, texts, callables, thing, is_method=True)
        elif isinstance(thing, Function) and not thing.mtype:
            yield from self._parameters(path, texts, [thing], None, is_method=owner is not None)

    def _parameters(
        self,
        path: str,
        docstrings: list[Docstring],
        callables: Sequence[object],
        cls: Class | None,
        *,
        is_method: bool,
    ) -> Iterator[Finding]:
        forms = [
            as_called(function, signature, is_method=is_method)
            for function in callables
            if isinstance(function, Function)
            for signature in function.forms
        ]
        if not forms or (cls and cls.form in ("enum", "typeddict", "protocol")):
            return
        real = {each.name: each for each in forms[0]}
        known = {"self", "cls", *(each.name for form in forms for each in form)}
        known.update(name for each in docstrings for name in each.written_parameters)
        attributes = self.view.members(cls).keys() if cls else set()
        is_open = any(each.is_variadic for each in forms[0])  # any name may pass through
        documented: dict[str, Docstring] = {}
        for docstring in docstrings:
            if docstring.text is None or docstring.is_borrowed:
                continue
            entries = documented_parameters(docstring.text, self.style, known)
            if entries is None:
                yield _finding(
                    rules.DOCSTRING_UNPARSED,
                    path,
                    "its parameters section can't be read, so it was not checked",
                    Subject("docstring"),
                    docstring,
                )
                return
            unmentioned = [name for name in real if name not in {each.name for each in entries}]
            for entry in entries:
                documented.setdefault(entry.name, docstring)
                if entry.name in real:
                    yield from _default(path, entry, real[entry.name], docstring)
                elif entry.name not in known and entry.name not in attributes and not is_open:
                    heirs = [name for name in unmentioned if are_similar(name, entry.name)]
                    hint = rename_hint(heirs[0] if heirs else None)
                    yield _finding(
                        rules.DOCUMENTED_PARAMETER_UNKNOWN,
                        path,
                        f"it documents {entry.name!r}, which is not a parameter{hint}",
                        Subject("parameter", (entry.name,)),
                        docstring,
                        entry.name,
                    )
        described = [docstring for name, docstring in documented.items() if name in real]
        for name, parameter in real.items() if described else ():
            as_attribute = cls is not None and any(
                re.search(rf"(?m)^\s*(:\w*var )?{re.escape(name)}\b.*:", each.text or "")
                for each in docstrings
            )
            if (
                name not in documented
                and not parameter.is_variadic
                and name[0] != "_"
                and not as_attribute
            ):
                yield _finding(
                    rules.PARAMETER_UNDOCUMENTED,
                    path,
                    f"parameter {name!r} is not documented, though others are",
                    Subject("parameter", (name,)),
                    described[0],
                )


def _default(
    path: str, entry: Entry, parameter: Parameter, docstring: Docstring
) -> Iterator[Finding]:
    if entry.is_shared or parameter.is_variadic:
        return
    actual = None if parameter.default is None else str(parameter.default)
    if stated := contradiction(entry.description, actual):
        truth = (
            "it is required" if parameter.default is None else f"the default is {parameter.default}"
        )
        message = f"it says that {entry.name!r} defaults to {stated}, but {truth}"
        yield _finding(
            rules.DOCUMENTED_DEFAULT_WRONG,
            path,
            message,
            Subject("default", (entry.name,), stated, actual),
            docstring,
            entry.name,
        )


def _placeholders(path: str, docstring: Docstring) -> Iterator[Finding]:
    text = docstring.text or ""
    # A template's marks stand inside backticks, where anything else is being talked about.
    marks = _TEMPLATE_MARK.findall(text) + _PLACEHOLDER.findall(_CODE.sub("code", text))
    for mark in dict.fromkeys(each.strip(": \n") for each in marks):
        line = docstring.line and docstring.line + text.count("\n", 0, text.find(mark))
        yield _finding(
            rules.DOCSTRING_PLACEHOLDER,
            path,
            f"it holds the placeholder {mark}",
            Subject("placeholder", new=mark),
            dataclasses.replace(docstring, line=line),
        )


def _finding(
    rule: Rule, path: str, message: str, subject: Subject, docstring: Docstring, name: str = ""
) -> Finding:
    line, text = docstring.line, docstring.text or ""
    if (
        line
        and name
        and (
            entry := re.search(
                rf"(?m)^[ \t]*(:\w+ [^:\n]*?|[\w, ]*, |[-*`\\ ]*)\b{re.escape(name)}\b[`*]* *[:(,]",
                text,
            )
        )
    ):
        line += text.count("\n", 0, entry.start())
    return Finding(
        rule.id,
        rule.severity,
        path,
        message,
        file=docstring.file,
        line=line,
        subject=subject,
    )
