"""Importing a package and its public submodules, in one fixed order."""

from __future__ import annotations

import importlib
import os
import sys
import traceback
from collections.abc import Iterator
from importlib.machinery import ExtensionFileLoader, SourceFileLoader
from importlib.util import source_from_cache
from typing import Any

from ..model.paths import matcher, within
from .layout import submodules
from .objects import instance_dict, is_module
from .request import Request

MAX_DEPTH = 50


class ProbeError(Exception):
    """The package can't be described; the message says why."""


def require_shallow(path: str) -> None:
    if path.count(".") > MAX_DEPTH:
        raise ProbeError(f"{path} is nested deeper than the limit of {MAX_DEPTH}")


class Loader:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.excluded = matcher(request.exclude)
        self.included = matcher(request.include)
        self.optional = matcher(request.optional)
        self.modules: dict[str, Any] = {}
        self.first_seen: dict[str, dict[str, Any]] = {}  # each package before its submodules load
        self.skipped: dict[str, str] = {}
        self.notices: list[str] = []
        self.files_run: set[str] = set()  # even by an import that failed
        self._doing, self._folder = "", os.getcwd()

    def announce(self, activity: str) -> None:
        """Leave word of what runs next, for the tool to quote if this process hangs or dies."""
        self._doing = activity
        try:
            status = os.open(self.request.status_file, os.O_WRONLY | os.O_CREAT)
            os.write(status, activity.encode("utf-8", "replace") + b"\n")
            os.close(status)
        except OSError:
            pass

    def load_root(self) -> Any:
        package = self.request.package
        sys.path[:0] = self.request.search_paths
        _distrust_stale_bytecode()
        self._announce_imports()
        for setup in self.request.setup:
            self._run_setup(setup)
        self.announce(f"importing {package}")
        try:
            root = self._import(package)
        except BaseException as error:
            if isinstance(error, ModuleNotFoundError) and within(package, error.name or ""):
                places = ", ".join(self.request.search_paths)
                where = f"in {places} or in the environment" if places else "in the environment"
                raise ProbeError(f"package {package} was not found {where}") from None
            raise ProbeError(f"importing {package} failed: {self.explain(error)}") from None
        self._keep(package, root)
        return root

    def load_submodules(self, parent: str) -> None:
        require_shallow(parent)
        for name in submodules(folders_of(sys.modules.get(parent))):
            path = f"{parent}.{name}"
            public = self.included(path) or (parent in self.modules and name[0] != "_")
            if self.excluded(path) or not (public or self._leads_to_included(path)):
                continue
            self.announce(f"importing {path}")
            try:
                module = self._import(path)
            except BaseException as error:
                self.skip_or_fail(path, error)
                continue
            if public:
                self._keep(path, module)
            if instance_dict(module).get("__name__", path) == path:
                self.load_submodules(path)

    def skip_or_fail(self, path: str, error: BaseException, culprits: tuple[str, ...] = ()) -> None:
        reason = self.explain(error)
        failure = f"importing {path} failed: {reason}"
        if self.request.skip_any:
            pass
        elif any(isinstance(cause, SyntaxError) for cause in causes(error)):
            raise ProbeError(failure)
        elif not any(map(self.optional, (path, *culprits))):
            raise ProbeError(f"{failure}; if that is expected, pass --optional {path}")
        elif self.request.no_skip:
            raise ProbeError(f"{failure}; --no-skip allows no optional module to fail")
        self.skipped[path] = reason

    def explain(self, error: BaseException) -> str:
        """One line: the exception, and the last place in the package that it passed through."""
        if isinstance(error, SyntaxError) and error.filename:
            file = error.filename.removeprefix(self._folder + os.sep)
            return f"SyntaxError: {error.msg} ({file}:{error.lineno})"
        try:
            message = _without_secrets(" ".join(str(error).split()))[:300]
        except Exception:
            message = ""
        text = f"{type(error).__name__}: {message}" if message else type(error).__name__
        if isinstance(error, SystemExit):
            text = f"it exited ({text})"
        top = self.request.package.partition(".")[0]
        for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
            name = str(frame.f_globals.get("__name__"))
            if within(name, top):
                return f"{text} (in {name}, line {line})"
        return text

    def _import(self, name: str) -> Any:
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
        return any(glob.startswith(path + ".") for glob in self.request.include)

    def _run_setup(self, setup: str) -> None:
        module, _, function = setup.partition(":")
        self.announce(f"running setup {setup}")
        try:
            target = importlib.import_module(module)
            if function:
                for name in function.split("."):
                    target = getattr(target, name)
                target()  # type: ignore[operator]
        except BaseException as error:
            raise ProbeError(f"setup {setup} failed: {self.explain(error)}") from None

    def _announce_imports(self) -> None:
        """Name the module that is running, not just the public one that imported it."""
        top = self.request.package.partition(".")[0]

        def announcing(load: Any) -> Any:
            def announced(loader: Any, subject: Any) -> Any:
                self.files_run.add(loader.path)
                if not within(loader.name, top):
                    return load(loader, subject)
                outer = self._doing
                self.announce(f"importing {loader.name}")
                try:
                    return load(loader, subject)
                finally:
                    self.announce(outer)

            # warnings.warn(stacklevel=...) passes over frames of the import machinery by name.
            announced.__code__ = announced.__code__.replace(
                co_filename="<frozen importlib._bootstrap>"
            )
            return announced

        for kind, method in (
            (SourceFileLoader, "exec_module"),
            (ExtensionFileLoader, "create_module"),
            (ExtensionFileLoader, "exec_module"),
        ):
            setattr(kind, method, announcing(getattr(kind, method)))


def folders_of(module: object) -> list[str]:
    try:
        folders = instance_dict(module).get("__path__", ()) if is_module(module) else ()
        return [os.fspath(folder) for folder in folders]
    except Exception:
        return []


def causes(error: BaseException) -> Iterator[BaseException]:
    seen = set()
    cause: BaseException | None = error
    while cause is not None and id(cause) not in seen:
        seen.add(id(cause))
        yield cause
        cause = cause.__cause__ or cause.__context__


def _distrust_stale_bytecode() -> None:
    """Python accepts bytecode whose source kept its size and its second; demand a newer one."""
    read = SourceFileLoader.get_data

    def get_data(self: SourceFileLoader, path: str) -> bytes:
        if str(path).endswith(".pyc") and _is_stale(str(path)):
            raise OSError("stale bytecode")
        return read(self, path)

    SourceFileLoader.get_data = get_data  # type: ignore[method-assign,assignment]


def _is_stale(bytecode: str) -> bool:
    try:
        file = source_from_cache(bytecode)
    except ValueError:
        return False
    source, compiled = os.stat(file), os.stat(bytecode)
    if "site-packages" not in file:
        return compiled.st_mtime_ns <= max(source.st_ctime_ns, source.st_mtime_ns)
    # An unpacked image has its files in any order, so only a change after its folder's counts.
    return compiled.st_ctime_ns < source.st_ctime_ns > os.stat(os.path.dirname(file)).st_ctime_ns


def _without_secrets(message: str) -> str:
    for name, value in os.environ.items():
        if len(value) >= 8 and value in message and not os.path.exists(value):
            message = message.replace(value, f"${name}")
    return message
