"""Importing a package and its public submodules, in one fixed order."""

from __future__ import annotations

import importlib
import os
import sys
from collections.abc import Sequence
from typing import Any

from ...model.paths import matcher, within
from ..request import Request
from ..source.layout import submodules
from .failures import ProbeError, explain, is_caused_by, require_shallow
from .import_hooks import distrust_stale_bytecode, watch_imports
from .modules import folders_of
from .objects import instance_dict, top_level
from .redirecting import confine_to_search_paths, redirect_imports
from .status import Status


class Loader:
    """Imports what the request selects, and keeps the record of how that went."""

    def __init__(self, request: Request, status: Status) -> None:
        self.package = request.package
        self.is_excluded = matcher(request.exclude)
        self.is_included = matcher(request.include)
        self.is_optional = matcher(request.optional)
        self.has_includes = bool(request.include)
        self.modules: dict[str, Any] = {}  # the public ones
        self.first_seen: dict[str, dict[str, Any]] = {}  # each package before its submodules load
        self.skipped: dict[str, str] = {}
        self.notices: list[str] = []
        self.files_run: set[str] = set()  # even by an import that failed
        self._request = request
        self._status = status
        self._folder = os.getcwd()

    def load_root(self) -> Any:
        if self._request.redirect:
            redirect_imports(self._request.redirect)
        sys.path[:0] = self._request.search_paths
        if self._request.confined:
            confine_to_search_paths(self.package)
        distrust_stale_bytecode()
        watch_imports(top_level(self.package), self._status, self.files_run)
        for setup in self._request.setup:
            self._run_setup(setup)
        try:
            root = self._import(self.package)
        except BaseException as error:
            raise self._root_failure(error) from None
        self._keep(self.package, root)
        return root

    def load_submodules(self, parent: str) -> None:
        require_shallow(parent)
        for name in submodules(folders_of(sys.modules.get(parent))):
            path = f"{parent}.{name}"
            if self.is_excluded(path):
                continue
            if self.is_included(path) or (parent in self.modules and not name.startswith("_")):
                self._load_submodule(path, is_public=True)
            elif self._leads_to_included(path):
                self._load_submodule(path, is_public=False)

    def skip_or_fail(self, path: str, error: BaseException, culprits: Sequence[str] = ()) -> None:
        """`culprits` are the modules whose failure made this one fail."""
        reason = self._explain(error)
        if not self._request.skip_any:
            failure = f"importing {path} failed: {reason}"
            if is_caused_by(error, SyntaxError):
                raise ProbeError(failure, error)
            if not any(map(self.is_optional, (path, *culprits))):
                raise ProbeError(f"{failure}; if that is expected, pass --optional {path}", error)
            if self._request.no_skip:
                raise ProbeError(f"{failure}; --no-skip allows no optional module to fail", error)
        self.skipped[path] = reason

    def _load_submodule(self, path: str, *, is_public: bool) -> None:
        try:
            module = self._import(path)
        except BaseException as error:
            self.skip_or_fail(path, error)
            return
        if is_public:
            self._keep(path, module)
        if instance_dict(module).get("__name__", path) == path:  # else it stands for another
            self.load_submodules(path)

    def _import(self, name: str) -> Any:
        self._status.announce(f"importing {name}")
        try:
            return importlib.import_module(name)
        finally:
            try:
                os.getcwd()
            except OSError:  # it moved to a folder that has gone, where no path can be resolved
                os.chdir(self._folder)

    def _keep(self, path: str, module: Any) -> None:
        self.modules[path] = module
        if folders_of(module):
            self.first_seen[path] = dict(instance_dict(module))

    def _leads_to_included(self, path: str) -> bool:
        return any(glob.startswith(path + ".") for glob in self._request.include)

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
            raise ProbeError(f"setup {setup} failed: {self._explain(error)}", error) from None

    def _root_failure(self, error: BaseException) -> ProbeError:
        if not isinstance(error, ModuleNotFoundError) or not within(self.package, error.name or ""):
            return ProbeError(f"importing {self.package} failed: {self._explain(error)}", error)
        where = "in the environment"
        if self._request.search_paths:
            where = f"in {', '.join(self._request.search_paths)} or {where}"
        return ProbeError(f"package {self.package} was not found {where}")

    def _explain(self, error: BaseException) -> str:
        return explain(error, self.package, self._folder)
