"""What becomes of a module, or a lazy export, that can't be imported."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ...model.paths import matcher, parent_of
from ..inputs.layout import modules_below, stems_in
from ..request import Request
from ..result import HOW_TO_BUILD, NOT_COVERED, Skip
from .blame import Blame
from .explaining import as_skip, explain
from .failures import ProbeError, ScriptError, is_caused_by, places_of
from .own_files import OwnFiles
from .unbuilt import needs_a_build
from .watched_causes import has_watched_cause

_NO_SKIP = "--no-skip allows no optional module to fail"


class Skipping:
    """It stops the run, or keeps a record. Only the tool can tell if a broken one has a golden."""

    def __init__(
        self, request: Request, files: OwnFiles, failures: Mapping[str, BaseException], folder: str
    ) -> None:
        self.skips: dict[str, Skip] = {}
        self.has_only_watched_causes = True  # or else the result must not be kept
        self.is_optional = matcher(request.optional)
        self._request = request
        self._files = files
        self._blame = Blame(files, failures)
        self._folder = folder

    def skip_or_fail(
        self, path: str, error: BaseException, statement: str, culprits: Sequence[str] = ()
    ) -> None:
        """`statement` fails like this. `culprits` are the modules whose failure led to this one."""
        skip = self.judge(path, error, statement)
        is_optional = any(map(self.is_optional, (path, *culprits)))
        if refusal := self._refusal(path, error, skip, is_optional):
            raise ProbeError(f"importing {path} failed: {skip.reason}; {refusal}", error, statement)
        self.skips[path] = skip

    def skip_taken_name(self, path: str, module: str, skip: Skip) -> None:
        """For a name that is missing because the module that it comes from was skipped."""
        if self._request.no_skip and not self._request.skip_any:
            raise ProbeError(f"importing {module} failed: {skip.reason}; {_NO_SKIP}")
        reason = skip.reason if module not in self.skips else f"it comes from {module}"
        self.skips[path] = Skip(reason, is_broken=skip.is_broken, taken_from=module)

    def judge(self, path: str, error: BaseException, statement: str) -> Skip:
        reason, is_whole = explain(error, self._request.package, self._folder, path)
        if self._blame.is_own_fault(error):
            return Skip(reason, None if is_whole else statement, is_broken=True)
        # The run ended at the first failure. The rest of each module's imports can still be read.
        for module in dict.fromkeys([path, *(place.module for place in places_of(error))]):
            if broken := self._blame.absences.broken_import_in(module):
                return Skip(broken, is_broken=True)
        if isinstance(error, ScriptError):
            return Skip(reason, is_script=True, may_import=error.may_import)
        self.note_cause(error)
        is_unbuilt = needs_a_build(error, self._request.package, self._folder)
        skip = as_skip(error, reason, self._request.package)
        return skip._replace(statement=None if is_whole else statement, is_unbuilt=is_unbuilt)

    def note_cause(self, error: BaseException) -> None:
        """For a failure that the run goes on from."""
        if self._request.watch and not has_watched_cause(error, self._files):
            self.has_only_watched_causes = False

    def is_own_fault(self, error: BaseException) -> bool:
        return self._blame.is_own_fault(error)

    def contents(self) -> dict[str, list[str]]:
        """For each skipped package and each below it: the names that may be its modules."""
        contents = {}
        for path in self.skips:
            below = modules_below(path, self._files.folders_of(path))
            for package in (path, *(module.path for module in below)):
                if folders := self._files.folders_of(package):
                    contents[package] = sorted(stems_in(folders) | self._names_in(package))
        return contents

    def _names_in(self, package: str) -> set[str]:
        """A module may be public under a name that its package gives it."""
        file = self._files.file(package)
        if file is None:
            return set()
        names = set()
        for name, bindings in file.facts.names.items():
            if not all(file.imports_submodule(each, package) for each in bindings):
                names.add(name)
        return names

    def _refusal(self, path: str, error: BaseException, skip: Skip, is_optional: bool) -> str:
        if self._request.skip_any or skip.is_script:
            return ""
        if skip.is_broken and (not is_optional or is_caused_by(error, SyntaxError)):
            return f"{NOT_COVERED}: mend it, or `exclude` {path}"
        if not is_optional and skip.is_unbuilt:
            return f"to check it, {HOW_TO_BUILD}; to leave it out, pass --optional {path}"
        if not is_optional:
            return f"if that is expected, pass --optional {path}"
        return _NO_SKIP if self._request.no_skip else ""


def statement_reading(path: str) -> str:
    return f"import {parent_of(path)}; {path}"
