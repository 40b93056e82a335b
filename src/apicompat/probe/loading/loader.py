"""Importing a package and its public submodules, in one fixed order."""

from __future__ import annotations

import contextlib
import functools
import importlib
import os
import sys
from collections.abc import Collection, Sequence
from typing import Any

from ...model.paths import (
    matcher,
    may_match_below,
    name_of,
    naming_matcher,
    parent_of,
    upwards_from,
    within,
)
from ...source.names import Source
from ...source.statements import Import
from ..inputs.fact_cache import FactCache
from ..inputs.files import Submodule, definition_at, has_string, modules_below, submodules
from ..inputs.watching import RECORD
from ..objects import file_of, folders_of, instance_dict, loaded_modules, module_dict, top_level
from ..request import Request
from ..result import HOW_TO_BUILD, Skip
from ..secrets import Secrets
from .failures import ProbeError, explain, require_shallow
from .import_hooks import Status, prepare_imports
from .own_files import OwnFiles, find_neighbours, has_compiled_code, needs_a_build
from .scripts import import_unless_script
from .skips import judge, refusal_of


class Loader:
    """Imports what the request selects, and keeps the record of how that went."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.status = Status(request.status_file)
        self.cache = FactCache(request.facts_folder)
        self.package = request.package
        self.is_included = matcher(request.include)
        self.is_named_by_include = naming_matcher(request.include)
        self.is_optional = matcher(request.optional)
        self.modules: dict[str, Any] = {}  # the public ones
        self.private_modules: dict[str, Any] = {}  # those in which `include` may name something
        self.first_seen: dict[str, dict[str, Any]] = {}  # each package before its submodules load
        self.excluded: set[str] = set()  # what would be API, were it not for `exclude`
        self.skipped: dict[str, Skip] = {}  # modules and names
        self.skipped_modules: list[str] = []  # the public ones
        self.internal_modules: list[str] = []  # they look public, but the API starts elsewhere
        self.tests: list[str] = []
        self.notices: list[str] = []
        self.failed_scripts: dict[str, str] = {}
        self.neighbours: list[str] = []  # other distributions' modules in the package's namespace
        self.secrets = Secrets(self.cache.loaded)
        self.matches_exclude = matcher(request.exclude)
        self._own_modules: dict[str, Any] = {}
        self._module_count = 0  # of all imported modules, when the package's were picked out
        self._folder = os.getcwd()

    def read_source(self) -> Source:
        """Once the root is imported. Each answer goes by what is imported when it is asked for."""
        return Source(self.package, self.cache.load, definition_at, _SysModules(), self.neighbours)

    @functools.cached_property
    def _source(self) -> Source:
        return self.read_source()

    @functools.cached_property
    def start(self) -> Start:
        return Start(self.request, self._source)

    @functools.cached_property
    def files(self) -> OwnFiles:
        return OwnFiles(self._source, self.request.search_paths, self._folder)

    def own_modules(self) -> dict[str, Any]:
        """All that are imported, private ones too, in order of name. A lazy export may add some."""
        if self._module_count != len(sys.modules):
            modules = loaded_modules()
            names = sorted(filter(self._source.owns, modules))
            self._own_modules = {name: modules[name] for name in names}
            self._module_count = len(sys.modules)
        return self._own_modules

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
        prepare_imports(self.request, self.status)
        for setup in self.request.setup:
            self._run_setup(setup)
        try:
            root = self.import_module(self.package)
        except BaseException as error:
            raise self._root_failure(error) from None
        self._keep(self.package, root)
        self.neighbours = find_neighbours(top_level(self.package), self.request.search_paths)
        return root

    def load_submodules(self, parent: str) -> None:
        require_shallow(parent)
        found = submodules(parent, folders_of(sys.modules.get(parent)))
        for module in [*found, *_renamed_below(parent, self.request)]:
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

    def skip_or_fail(
        self, path: str, error: BaseException, statement: str, culprits: Sequence[str] = ()
    ) -> None:
        """`statement` fails like this. `culprits` are the modules whose failure led to this one."""
        skip = judge(self.request, self.files, path, error, statement)
        is_optional = any(map(self.is_optional, (path, *culprits)))
        if refusal := refusal_of(self.request, path, error, skip, is_optional):
            raise ProbeError(f"importing {path} failed: {skip.reason}; {refusal}", error, statement)
        self.skipped[path] = skip

    def excuse_for(self, module: str) -> Skip | None:
        """Why a module that is not imported may be missing, if it may."""
        skip = self.skipped.get(module)
        if skip is None and self.is_optional(module) and not self.files.is_deleted(module):
            skip = self._try_import(module)
        if skip is not None and skip.is_broken and self.request.skip_any:
            return None
        return skip

    def _try_import(self, module: str) -> Skip | None:
        error = RECORD.failures.get(module)
        if error is None:
            try:
                self.import_module(module)
                return None
            except BaseException as failure:
                error = failure
        return judge(self.request, self.files, module, error, f"import {module}")

    def _is_public(self, module: Submodule, parent: str) -> bool:
        if self.is_included(module.path) or self.start.lists(module.path):
            return True
        if module.is_test and module.path not in self.request.recorded_tests:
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
            self.skip_or_fail(path, error, f"import {path}")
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
        self.status.announce(f"importing {name}")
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
            self.first_seen[path] = dict(module_dict(module))

    def _leads_to_included(self, module: Submodule) -> bool:
        """For a wildcard the source decides, so that not every private module is imported."""
        if any(glob.startswith(module.path + ".") for glob in self.request.include):
            return True
        if not any(may_match_below(glob, module.path) for glob in self.request.include):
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
        self.status.announce(f"running setup {setup}")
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
        if type(error) is not ModuleNotFoundError or not within(self.package, error.name or ""):
            message = f"importing {self.package} failed: {self._explain(error)}"
            if needs_a_build(error, self.package, self._folder):
                return ProbeError(f"{message}; the package has to be built first: {HOW_TO_BUILD}")
            return ProbeError(message, error, f"import {self.package}")
        where = "in the environment"
        if self.request.search_paths:
            where = f"in {', '.join(self.request.search_paths)} or {where}"
        message = f"package {self.package} was not found {where}"
        if has_compiled_code(self._folder):
            message += "; if it is compiled, install it there first, as with `pip install .`"
        return ProbeError(message)

    def _explain(self, error: BaseException, named: str = "") -> str:
        return explain(error, self.package, self._folder, named).text


class Start:
    """Where the API starts: at every public module, at the top one, or at what the docs list.

    Whatever is reachable from there is found later, as for a private module.
    """

    def __init__(self, request: Request, source: Source) -> None:
        self.mode = request.public
        self._package = request.package
        self._source = source
        self._listed = {path for name in request.listed for path in upwards_from(name)}
        self._names: dict[str, set[str]] = {}  # by what holds them
        for path in self._listed:
            self._names.setdefault(parent_of(path), set()).add(name_of(path))

    def has_module(self, path: str) -> bool:
        """For a submodule that looks public."""
        if self.mode == "top-level":
            return self._is_exported(parent_of(path), name_of(path))
        return self.mode == "modules" or self.lists(path)

    def lists(self, path: str) -> bool:
        return self.mode == "listing" and path in self._listed

    def listed_in(self, module: str) -> set[str]:
        """Those of its names that are API whatever its `__all__` says."""
        return self._names.get(module, set()) - {"*"} if self.mode == "listing" else set()

    def is_whole(self, module: str) -> bool:
        return self.mode != "listing" or self.lists(f"{module}.*")

    def has_name(self, module: str, name: str) -> bool:
        """For a name that looks public. The package's own name for something listed counts."""
        if self.is_whole(module) or self.lists(f"{module}.{name}"):
            return True
        origin = self._origin(f"{module}.{name}") if module == self._package else None
        if origin is None:
            return False
        return origin in self._listed_origins or self.is_whole(parent_of(origin))

    @functools.cached_property
    def _listed_origins(self) -> set[str | None]:
        return set(map(self._origin, self._listed))

    def _origin(self, path: str) -> str | None:
        origin = self._source.lookup(self._source.module(parent_of(path)), name_of(path))
        return origin.dotted if origin else None

    def _is_exported(self, package: str, name: str) -> bool:
        """By the source, so that it makes no difference whether the submodule imports here."""
        file = self._source.module(package)
        if file is None:
            return False
        if "__all__" in file.facts.names:
            is_quoted = has_string(file.path, name)
            listed = module_dict(sys.modules.get(package)).get("__all__", ())
            is_named = name in listed or (is_quoted and "__all__" in file.facts.mutated)
            if not is_named or name not in file.facts.names:
                return is_named and self._source.stars.giver(file, name) is None
        bindings = file.facts.names.get(name, ())
        return any(file.imports_submodule(each, package) for each in bindings)


class _SysModules:
    """Answers the questions that reading the source can't: see `ImportedModules`."""

    def file(self, module: str) -> str | None:
        return file_of(sys.modules.get(module))

    def folders(self, module: str) -> list[str]:
        return folders_of(sys.modules.get(module))

    def names(self, module: str) -> Collection[str]:
        return module_dict(sys.modules.get(module))

    def listed_names(self, module: str) -> Collection[str] | None:
        listed = module_dict(sys.modules.get(module)).get("__all__")
        return listed if type(listed) in (list, tuple) else None


def _renamed_below(package: str, request: Request) -> list[Submodule]:
    """The subpackages that the build takes from folders outside the package's."""
    children = [(name, path) for name, path in request.renamed if parent_of(name) == package]
    return [Submodule(name, False, [path]) for name, path in children]
