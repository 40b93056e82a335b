"""The Pythons on which the old side worked and the new one doesn't."""

from __future__ import annotations

import ast
import dataclasses
import functools
import json
import os
import re
import sys
import warnings
from collections import ChainMap, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path

from ruff.__main__ import find_ruff_bin  # type: ignore[import-untyped]

from apicompat.impact.codebase import UnreadableError, parse_any_version
from apicompat.model.api import Api
from apicompat.model.findings import Finding, Subject
from apicompat.model.paths import name_of, parent_of, within, within_any
from apicompat.project.metadata import entry_point_targets, metadata_in
from apicompat.project.metadata_files import normalized
from apicompat.release.pythons.guards import ALL, NONE, Minors, Scope, first_lacking
from apicompat.release.pythons.needs import METHODS, RAISE, ModuleNeeds, Need, Use
from apicompat.rules.distribution import PYTHON_LOST
from apicompat.sides.contents import Contents
from apicompat.source.syntax import FunctionNode
from apicompat.system import processes
from apicompat.system.errors import ApicompatError
from apicompat.system.files import scratch_folder

_NEWER_SYNTAX = re.compile(r"(.+) on Python 3\.\d+ \(syntax was added in (?:Python )?3\.(\d+)\)")
_NOT_FOR_IMPORT = re.compile(r"(^|\.)(demos?|docs?|examples?|samples?)(\.|$)")
_MAY_HAVE_FLAGS = re.compile(rb"version_info|(hex|python_)version|except \(?(Imp|Mod)|= *hasattr")
_MAY_GUARD = re.compile(rb"^\s*(import|from [^.]|except)|version_info|PY_?\d|hasattr")
_SYNTAX = "SyntaxError"


class _Code:
    """One side's modules, each read when it is first asked for."""

    def __init__(
        self,
        contents: Contents,
        api: Api,
        minors: Minors,
        earlier: Mapping[str, bytes] | None = None,
    ) -> None:
        """The body of a function that the `earlier` source of its module has is passed over."""
        self._earlier = earlier or {}
        self.files = contents.modules
        self.minors = minors
        metadata = metadata_in(contents.table)
        self.required = set(metadata["dependencies"] or ())
        self.backports = _backports(self.required.union(*(metadata["extras"] or {}).values()))
        self.provided = self.backports | {name.partition(".")[0] for name in self.files}
        offered = {*api.modules, *api.skipped} - {*api.hints.scripts}
        offered |= {each.partition(":")[0].strip() for each in entry_point_targets(contents.table)}
        offered |= {f"{name}.__main__" for name in api.modules}
        self.offered = {name for name in offered & self.files.keys() if not _is_an_example(name)}
        self._scopes: dict[str, Scope] = {}
        self._read: dict[str, ModuleNeeds] = {}
        self._syntax: dict[str, list[Need]] = {}

    def module(self, name: str) -> ModuleNeeds:
        if name not in self._read:
            path, source = self.files[name]
            scope = self._scopes[name] = Scope(ChainMap(), self._scope_of)
            package = name if path.stem == "__init__" else parent_of(name)
            about = (scope, package, self.files, self.provided.__contains__)
            try:
                with warnings.catch_warnings(action="ignore"):
                    tree = parse_any_version(source.decode("utf-8-sig", errors="replace"))
                if name in self._earlier and _keeps_its_guards(source, self._earlier[name]):
                    _empty_known_functions(tree, source.splitlines(True), self._earlier[name])
                self._read[name] = ModuleNeeds(tree, *about)
            except (SyntaxError, ValueError, RecursionError, UnreadableError):  # as of a template
                self._read[name] = ModuleNeeds(ast.Module([], []), *about)
        return self._read[name]

    def _scope_of(self, name: str) -> Scope | None:
        if name in self.files and name not in self._scopes:
            if _MAY_HAVE_FLAGS.search(self.files[name].source):
                self.module(name)
        return self._scopes.get(name)

    def needs(self, names: Collection[str]) -> Iterator[tuple[str, Need]]:
        """Those that one of the Pythons in question lacks."""
        unread = {name: self.files[name].source for name in names if name not in self._syntax}
        self._syntax |= _newer_syntax(unread, min(self.minors))
        for name in sorted(names):
            for need in (*self._syntax[name], *self.module(name).needs):
                if need.lacking & self.minors:
                    yield name, need

    def imports(self, name: str) -> list[tuple[str, Use]]:
        """Of the package's own modules."""
        imports = [*self.module(name).imports, (parent_of(name), Use(ALL, frozenset()))]
        return [(module, use) for module, use in imports if module in self.files]

    @functools.cached_property
    def _mentions(self) -> Mapping[str, set[Use]]:
        mentions: dict[str, set[Use]] = defaultdict(set)
        for module in self.files:
            for name, uses in self.module(module).mentions.items():
                mentions[name] |= uses
        return mentions

    def calling(self, function: str, error: str) -> Minors:
        """Fewer than all, if the package names the function or its class only under a guard."""
        minors = ALL
        for uses in filter(None, map(self._mentions.get, function.split("."))):
            minors &= NONE.union(*(each.minors for each in uses if each.lets_through(error)))
        return minors

    def reached(self, starts: Mapping[str, Minors], error: str) -> Mapping[str, Minors]:
        """On which Pythons each module is imported from these, with nothing to catch the error."""
        reached = defaultdict(frozenset, starts)
        pending = list(starts)
        for name in pending:  # which grows
            for module, use in self.imports(name):
                minors = reached[name] & use.minors & self.calling(use.function, error)
                if use.lets_through(error) and minors - reached[module]:
                    reached[module] |= minors
                    pending.append(module)
        return reached

    def failing(self) -> Mapping[str, Minors]:
        """On which Pythons each module can't be imported."""
        importers: dict[str, list[tuple[str, Use]]] = defaultdict(list)
        for name in self.files:
            for module, use in self.imports(name):
                importers[module] += [] if use.function else [(name, use)]
        failing: dict[tuple[str, str], Minors] = defaultdict(frozenset)
        needs = self.needs(self.files)
        pending = [(name, each.error, each.lacking) for name, each in needs if not each.function]
        for name, error, minors in pending:  # which grows
            if minors - failing[name, error]:
                failing[name, error] |= minors
                uses = [each for each in importers[name] if each[1].lets_through(error)]
                pending += [(importer, error, minors & use.minors) for importer, use in uses]
        by_module: dict[str, Minors] = defaultdict(frozenset)
        for (name, _), minors in failing.items():
            by_module[name] |= minors
        return by_module


def _keeps_its_guards(source: bytes, earlier: bytes) -> bool:
    """If not, a function may need more though its text is the same."""
    return not any(map(_MAY_GUARD.search, {*earlier.splitlines()} - {*source.splitlines()}))


def _empty_known_functions(
    holder: ast.Module | ast.ClassDef, lines: list[bytes], earlier: bytes
) -> None:
    for node in holder.body:
        if isinstance(node, ast.ClassDef):
            _empty_known_functions(node, lines, earlier)
        elif isinstance(node, FunctionNode):
            if b"".join(lines[node.lineno - 1 : node.end_lineno]) in earlier:
                node.body = [ast.Pass()]


def _backports(dependencies: Iterable[str]) -> set[str]:
    """The standard modules that these bring, as `legacy-cgi` and `pyasyncore` do."""
    names = set()
    for name in dependencies:
        if not name.startswith("backports"):  # which are imported under that name
            names.update(re.sub("^setuptools$", "distutils", name.removeprefix("py")).split("-"))
    return {name for name in names if first_lacking(name)[1]}


def _is_an_example(module: str) -> bool:
    return _NOT_FOR_IMPORT.search(module.partition(".")[2]) is not None


def _newer_syntax(sources: Mapping[str, bytes], oldest: int) -> dict[str, list[Need]]:
    """Python's own parser knows no later syntax, and not all that an earlier one lacks."""
    needs: dict[str, list[Need]] = {name: [] for name in sources}
    if not sources:
        return needs
    names = list(sources)
    with scratch_folder() as folder:
        for index, name in enumerate(names):
            (folder / f"{index}.py").write_bytes(sources[name])
        options = "--isolated --no-cache --no-respect-gitignore --exit-zero --output-format=json"
        target = f"--target-version=py3{min(oldest, 14)}"
        command = [find_ruff_bin(), "check", *options.split(), "--select=E902", target]
        variables = {key: text for key, text in os.environ.items() if not key.startswith("RUFF_")}
        result = processes.run(command, cwd=folder, variables=variables)
    if result.returncode:
        raise ApicompatError(
            f"ruff can't read the source: {result.stderr.decode(errors='replace')}"
        )
    for error in json.loads(result.stdout):
        if match := _NEWER_SYNTAX.fullmatch(error["message"]):
            what = re.sub(r"(?i)^(SyntaxError: )?(cannot (use )?)?", "", match[1])
            lacking = frozenset(minor for minor in ALL if minor < int(match[2]))
            need = Need(what, error["location"]["row"], lacking, _SYNTAX)
            needs[names[int(Path(error["filename"]).stem)]].append(need)
    return needs


def lost_pythons(
    path: str, before: tuple[Contents, Api], after: tuple[Contents, Api], minors: Minors
) -> Iterator[Finding]:
    """One for each thing that is lacking. `minors` are those on which both sides install."""
    old, new = _Code(*before, minors), _Code(*after, minors)
    if not minors or not old.files:
        return
    sources = {name: each.source for name, each in old.files.items()}
    changed = {
        name: sources.get(name, b"")
        for name, each in new.files.items()
        if each.source != sources.get(name)
    }
    if old.backports <= new.backports and not _may_need_more(
        _Code(*after, minors, changed), changed
    ):
        return
    places = defaultdict(list)
    for name, need in _losses(old, new):
        what = "syntax" if need.error == _SYNTAX else need.what
        places[what, need.lacking].append((name, need))
    for (what, lacking), ((name, need), *others) in places.items():
        message = (
            f"it no longer works on Python {_spelled(lacking)}, where it still installs: "
            f"{name} {_cause(need)} at line {need.line}"
        )
        if count := len({(module, each.line) for module, each in others} - {(name, need.line)}):
            message += f" (and in {count} more place{'s' * (count > 1)})"
        subject = Subject("python", (what,), old=f"3.{min(lacking)}")
        finding = PYTHON_LOST.finding(path, message, subject)
        yield dataclasses.replace(finding, file=str(new.files[name].path), line=need.line)


def _may_need_more(new: _Code, changed: Mapping[str, bytes]) -> bool:
    """From the modules that differ, and what they have come to import. Usually it is no."""
    imported = set()
    for name, earlier in changed.items():
        for module, _ in new.imports(name):
            unguarded = rf"(?m)^(from|import) .*\b{re.escape(name_of(module))}\b"
            if not within(name, module) and not re.search(unguarded.encode(), earlier):
                imported.add(module)
    return any(new.needs(imported | changed.keys()))


def _losses(old: _Code, new: _Code) -> Iterator[tuple[str, Need]]:
    """What the old side already lacked, in the same place or in any function, is none."""
    failing = old.failing()
    had: dict[object, Minors] = defaultdict(frozenset)
    for name, need in _met(old, dict.fromkeys(_entrances(old), old.minors)):
        had[name, need.function] |= need.lacking
        had[need.what] |= need.lacking
    for name, need in _met(new, _expected(old, new, failing)):
        lacking = need.lacking - had[name, need.function]
        if need.function and need.what != RAISE:
            lacking -= had[need.what]
        elif need.function and not (
            name in old.files and need.function in old.module(name).functions
        ):
            continue  # a new function may say that it is for some Pythons only
        if lacking and not _is_own_method(need, new):
            yield name, need._replace(lacking=lacking)


def _is_own_method(need: Need, code: _Code) -> bool:
    definition = f"def {name_of(need.what)}(".encode()
    is_method = need.error == "AttributeError" and name_of(need.what) in METHODS
    return is_method and any(definition in each.source for each in code.files.values())


def _met(code: _Code, starts: Mapping[str, Minors]) -> Iterator[tuple[str, Need]]:
    """Each need, with those of the Pythons that lack it which come to it."""
    reached = functools.cache(functools.partial(code.reached, starts))
    for name, need in code.needs(code.files):
        lacking = need.lacking & reached(need.error)[name] & code.calling(need.function, need.error)
        if lacking:
            yield name, need._replace(lacking=lacking)


def _entrances(code: _Code) -> list[str]:
    """What users import, less the modules that the package itself takes for some Pythons only."""
    is_guarded: dict[str, bool] = {}
    for name in code.files:
        for module, use in code.imports(name):
            if not within(name, module):
                is_partial = not code.minors <= use.minors or _SYNTAX in use.caught
                is_guarded[module] = is_guarded.get(module, True) and is_partial
    guarded = [name for name in is_guarded if is_guarded[name] and parent_of(name)]
    return sorted(name for name in code.offered if not within_any(name, guarded))


def _expected(old: _Code, new: _Code, failing: Mapping[str, Minors]) -> dict[str, Minors]:
    """Where each module that users import should work.

    A new one may refuse some Pythons, and so may a package that it needs and that is not required.
    """
    expected: dict[str, Minors] = {}
    for name in _entrances(new):
        if name in old.files:
            expected[name] = new.minors - failing[name]
            continue
        module = new.module(name)
        tops = {each.partition(".")[0] for each, use in module.imports if not use.function}
        others = {each for each in tops - sys.stdlib_module_names if not first_lacking(each)[1]}
        others -= new.provided
        refused = [
            each.lacking for each in module.needs if each.what == RAISE and not each.function
        ]
        minors = expected.get(parent_of(name), NONE).difference(*refused)
        expected[name] = minors if new.required.issuperset(map(normalized, others)) else NONE
    return expected


def _cause(need: Need) -> str:
    if need.error == _SYNTAX:
        return f"has newer syntax ({need.what})"
    return f"has {RAISE}" if need.what == RAISE else f"uses {need.what.replace('[]', '[...]')}"


def _spelled(minors: Minors) -> str:
    first, last = min(minors), max(minors)
    if len(minors) > 2 and len(minors) == last - first + 1:
        return f"3.{first} and later" if last == max(ALL) else f"3.{first} to 3.{last}"
    return " and ".join(f"3.{minor}" for minor in sorted(minors))
