"""Importing a package and its public submodules, in one fixed order."""

from __future__ import annotations

import contextlib
import functools
import importlib
import os
import sys
from collections.abc import Mapping
from typing import Any

from ...model.paths import matcher, may_match_below, name_of, naming_matcher, parent_of, within
from ...source.names import Source
from ...source.statements import Import
from ..inputs.fact_cache import FactCache
from ..inputs.files import definition_at
from ..inputs.layout import Submodule, modules_below, submodules
from ..request import Request
from ..result import HOW_TO_BUILD, Skip
from .explaining import explain
from .failures import ProbeError, require_shallow
from .import_hooks import ImportRecord, distrust_stale_bytecode, watch_imports, write_no_bytecode_in
from .modules import SysModules, folders_of
from .neighbours import find_neighbours
from .objects import instance_dict, top_level
from .own_files import OwnFiles
from .redirecting import confine_to_search_paths, redirect_imports
from .renaming import import_renamed_from, in_a_namespace, renamed_below
from .scripts import import_unless_script
from .secrets import Secrets
from .skipping import Skipping
from .start import Start
from .status import Status
from .unbuilt import has_compiled_code, needs_a_build


class Loader:
    """Imports what the request selects, and keeps the record of how that went."""

    def __init__(self, request: Request, cache: FactCache, status: Status) -> None:
        self.package = request.package
        self.is_for_every_host = not request.docstrings
        self.include = request.include
        self.is_included = matcher(request.include)
        self.is_named_by_include = naming_matcher(request.include)
        self.is_optional = matcher(request.optional)
        self.may_skip = request.skip_any or bool(request.optional)
        self.modules: dict[str, Any] = {}  # the public ones
        self.private_modules: dict[str, Any] = {}  # those in which `include` may name something
        self.first_seen: dict[str, dict[str, Any]] = {}  # each package before its submodules load
        self.excluded: set[str] = set()  # what would be API, were it not for `exclude`
        self.skipped_modules: list[str] = []  # the public ones
        self.internal_modules: list[str] = []  # they look public, but the API starts elsewhere
        self.tests: list[str] = []
        self.notices: list[str] = []
        self.failed_scripts: dict[str, str] = {}
        self.neighbours: list[str] = []  # other distributions' modules in the package's namespace
        self.record = ImportRecord(set(), set(), {}, {})
        self.secrets = Secrets(self.record.own_files, cache.loaded)
        self.matches_exclude = matcher(request.exclude)
        self._request = request
        self._cache = cache
        self._status = status
        self._folder = os.getcwd()

    @functools.cached_property
    def _source(self) -> Source:
        """For use once the root is imported."""
        return Source(self.package, self._cache.load, definition_at, SysModules(), self.neighbours)

    @functools.cached_property
    def start(self) -> Start:
        return Start(self._request, self._source)

    @functools.cached_property
    def files(self) -> OwnFiles:
        return OwnFiles(
            self._source, self._request.search_paths, self._folder, self.record.files_run
        )

    @functools.cached_property
    def skipping(self) -> Skipping:
        return Skipping(self._request, self.files, self.record.failures, self._folder)

    @property
    def skipped(self) -> Mapping[str, Skip]:
        return self.skipping.skips

    def is_excluded(self, path: str) -> bool:
        """For a path that would otherwise be API. A name that may be a secret never is."""
        if self.secrets.gave(name_of(path)) and not self.files.has_source(path):
            notice = (
                f"a name in {parent_of(path)} is made from the environment or from an ignored, "
                ".env or ini file, and is not recorded"
            )
            if notice not in self.notices:
                self.notices.append(notice)
            return True
        if not self.matches_exclude(path):
            return False
        self.excluded.add(path)
        return True

    def load_root(self) -> Any:
        sys.path += self._request.sibling_paths
        if self._request.redirect:
            redirect_imports(self._request.redirect)
        sys.path[:0] = [*self._request.search_paths, *self._request.leading_paths]
        if self._request.confined:
            confine_to_search_paths(self.package)
        import_renamed_from(in_a_namespace(self._request) | dict(self._request.renamed))
        distrust_stale_bytecode()
        write_no_bytecode_in(
            [self._folder, *self._request.search_paths, *self._request.sibling_paths]
        )
        watch_imports(top_level(self.package), self._status, self.record)
        for name in self._request.hidden:
            sys.modules.setdefault(name, None)  # type: ignore[arg-type]
        for setup in self._request.setup:
            self._run_setup(setup)
        try:
            root = self.import_module(self.package)
        except BaseException as error:
            raise self._root_failure(error) from None
        self._keep(self.package, root)
        self.neighbours = find_neighbours(top_level(self.package), self._request.search_paths)
        return root

    def load_submodules(self, parent: str) -> None:
        require_shallow(parent)
        found = submodules(parent, folders_of(sys.modules.get(parent)))
        for module in [*found, *renamed_below(parent, self._request)]:
            if module.path in self.neighbours:
                continue
            if self._is_public(module, parent):
                if self.matches_exclude(module.path):
                    self.excluded.add(module.path)
                else:
                    self._load_submodule(module.path, is_public=True)
            elif not self.matches_exclude(module.path) and self._leads_to_included(module):
                self._load_submodule(module.path, is_public=False)
            elif module.is_test and parent in self.modules:
                self.tests.append(module.path)
            elif self.start.mode != "modules":
                self._load_internal(module)

    def excuse_for(self, module: str) -> Skip | None:
        """Why a module that is not imported may be missing, if it may."""
        skip = self.skipped.get(module)
        if skip is None and self.is_optional(module) and not self.files.is_deleted(module):
            skip = self._try_import(module)
        if skip is not None and skip.is_broken and self._request.skip_any:
            return None
        return skip

    def _try_import(self, module: str) -> Skip | None:
        error = self.record.failures.get(module)
        if error is None:
            try:
                self.import_module(module)
                return None
            except BaseException as failure:
                error = failure
        return self.skipping.judge(module, error, f"import {module}")

    def _is_public(self, module: Submodule, parent: str) -> bool:
        if self.is_included(module.path) or self.start.lists(module.path):
            return True
        if module.is_test and module.path not in self._request.recorded_tests:
            return False
        looks_public = parent in self.modules and not name_of(module.path).startswith("_")
        return looks_public and self.start.has_module(module.path)

    def _load_internal(self, module: Submodule) -> None:
        """The API may reach its classes, and a live one tells more than its source."""
        path = module.path
        if module.is_test or name_of(path).startswith("_") or self.matches_exclude(path):
            return
        with contextlib.suppress(BaseException):
            self.import_module(path)
            self.internal_modules.append(path)
        if path in self.internal_modules:
            self.load_submodules(path)

    def _load_submodule(self, path: str, *, is_public: bool) -> None:
        try:
            module = self.import_module(path)
        except BaseException as error:
            self.skipping.skip_or_fail(path, error, f"import {path}")
            if is_public:
                self.skipped_modules.append(path)
            return
        if is_public:
            self._keep(path, module)
        else:
            self.private_modules[path] = module
        if instance_dict(module).get("__name__", path) == path:  # else it stands for another
            self.load_submodules(path)

    def import_module(self, name: str) -> Any:
        self._status.announce(f"importing {name}")
        try:
            if name == self.package:
                return importlib.import_module(name)
            return import_unless_script(name, self._source, self.package)
        finally:
            try:
                os.getcwd()
            except OSError:  # it moved to a folder that has gone, where no path can be resolved
                os.chdir(self._folder)

    def _keep(self, path: str, module: Any) -> None:
        self.modules[path] = module
        if folders_of(module):
            self.first_seen[path] = dict(instance_dict(module))

    def _leads_to_included(self, module: Submodule) -> bool:
        """For a wildcard the source decides, so that not every private module is imported."""
        if any(glob.startswith(module.path + ".") for glob in self.include):
            return True
        if not any(may_match_below(glob, module.path) for glob in self.include):
            return False
        below = modules_below(module.path, module.folders)
        return any(map(self._has_included, (module, *below)))

    def _has_included(self, module: Submodule) -> bool:
        if self.is_included(module.path):
            return True
        file = self.files.file(module.path)
        if file is None or module.is_test:
            return False
        for name, bindings in file.facts.names.items():
            if not isinstance(bindings[0], Import) and self.is_included(f"{module.path}.{name}"):
                return True
        return False

    def _run_setup(self, setup: str) -> None:
        module, _, function = setup.partition(":")
        self._status.announce(f"running setup {setup}")
        try:
            value: Any = importlib.import_module(module)
            if function:
                for name in function.split("."):
                    value = getattr(value, name)
                value()
        except BaseException as error:
            reason = self._explain(error, named=setup)
            raise ProbeError(f"setup {setup} failed: {reason}", error, statement="") from None

    def _root_failure(self, error: BaseException) -> ProbeError:
        if not isinstance(error, ModuleNotFoundError) or not within(self.package, error.name or ""):
            message = f"importing {self.package} failed: {self._explain(error)}"
            if needs_a_build(error, self.package, self._folder):
                return ProbeError(f"{message}; the package has to be built first: {HOW_TO_BUILD}")
            return ProbeError(message, error, f"import {self.package}")
        where = "in the environment"
        if self._request.search_paths:
            where = f"in {', '.join(self._request.search_paths)} or {where}"
        message = f"package {self.package} was not found {where}"
        if has_compiled_code(self._folder):
            message += "; if it is compiled, install it there first, as with `pip install .`"
        return ProbeError(message)

    def _explain(self, error: BaseException, named: str = "") -> str:
        return explain(error, self.package, self._folder, named).text
