"""Installing and building so that each name comes from its own index, and no namesake is run.

uv is given one list of indexes, made from the settings of whichever tool the user has. A name
comes from the first that has it, unless it is pinned to one.
"""

from __future__ import annotations

import contextlib
import os
import re
import tomllib
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import tomlkit
from packaging.requirements import Requirement
from packaging.version import Version

from apicompat.install import pip_settings, uv_settings
from apicompat.install.indexes import Index, choose_settings, is_true, redacted
from apicompat.install.project_indexes import declared_settings
from apicompat.install.uv import SCRATCH_PROJECT, InstallError, Said, run_uv
from apicompat.project.checkout import Checkout
from apicompat.project.environment import Environment, ask_python
from apicompat.project.interpreter import find_python
from apicompat.project.metadata_files import normalized
from apicompat.system.files import python_in, scratch_folder
from apicompat.system.progress import Progress

# How each back end that reads its version from git is told it instead.
_VERSION_VARIABLES = (
    "SETUPTOOLS_SCM_PRETEND_VERSION PDM_BUILD_SCM_VERSION PBR_VERSION "
    "POETRY_DYNAMIC_VERSIONING_BYPASS UV_DYNAMIC_VERSIONING_BYPASS"
).split()
_OLDEST_MINOR = 10  # of the Pythons whose wheels are looked at
# How uv names a distribution of which the first index has too little.
_SHORT_OF_VERSIONS = re.compile(
    r"^ *(?:hint: [^`\n]*|warning: )`(?!cp3\d)([\w.-]+?)(?:-\d[^`]*)?`", re.MULTILINE
)


@dataclass(frozen=True)
class Order:
    requirements: Sequence[str]
    library: str = ""  # the distribution that is compared, for which no date holds
    exclude_newer: str | None = None
    preferred: Mapping[str, str] = field(default_factory=dict)  # versions, for whichever are needed
    without: Collection[str] = ()  # names that are never installed, whatever requires them


class Installer:
    def __init__(self, checkout: Checkout, progress: Progress) -> None:
        self.python = find_python(checkout)
        self.interpreter = ask_python(self.python)
        project = checkout.project.absolute()
        options = pip_settings.read_options(Path(self.interpreter.prefix))
        layers = uv_settings.read_layers(project)
        self.settings = choose_settings(
            pip_settings.index_settings(options),
            uv_settings.index_settings(layers, project),
            declared_settings(project),
        )
        self._table = pip_settings.as_uv_settings(options) | uv_settings.other_settings(layers)
        for index in (*self.settings.in_order(), *self.settings.pinned.values()):
            if index.is_trusted:
                self._table.setdefault("allow-insecure-host", []).append(redacted(index.url))
        self._variables = pip_settings.as_uv_variables(options)
        if self.settings.tool == "uv":
            self._variables = {n: v for n, v in self._variables.items() if n not in os.environ}
        elif self.settings.has_index:  # those tools trust the system's certificates
            self._table.setdefault("system-certs", True)
        self._indexes = self.settings.in_order()
        self._progress = progress
        self._refreshed: set[str] = set()
        self._is_copied: dict[str, bool] = {}  # by name, as `_is_a_copy` has found

        unknown = [index for index in self._indexes if not (index.is_flat or index.is_pypi)]
        if len(unknown) > 1 and self.settings.tool != "uv":  # only uv's order is relied on
            mirrors = list(filter(self._mirrors_pypi, unknown))
            self._indexes.sort(key=lambda index: (index.is_pypi, index in mirrors))

    def sources_of(self, name: str) -> str:
        """Where it would look, for a message."""
        indexes = [home] if (home := self._home_of(name)) else self._indexes
        return ", ".join(dict.fromkeys(redacted(index.url) for index in indexes)) or "no index"

    def install(self, order: Order, folder: Path) -> Environment:
        """Into a new environment.

        uv ties a name to an index only if it is asked for directly. So a pinned name is held back
        until something turns out to require it, and is then asked for.
        """
        words = ["venv", "--no-project", "--python", self.python, str(folder)]
        self._run(words, f"making an environment from {self.python}")
        environment = Environment(str(python_in(folder)), made_from=self.python)
        needed = environment.needed_by(order.requirements)
        while True:
            self._passing_over_copies(lambda: self._install(order, needed, environment))
            more = environment.needed_by(order.requirements) - needed
            if not any(map(self._home_of, more)):
                return environment
            needed.update(filter(self._home_of, more))

    def latest_version(self, requirement: Requirement) -> str:
        """On any platform and any later Python, or an older release would pass for the latest."""
        self._is_a_copy(normalized(requirement.name))
        options = "--universal", "--prerelease", "if-necessary"
        return self._look_up(str(requirement), self._home_of(requirement.name), *options)[0]

    def lowest_version(self, requirement: Requirement, *, needs_a_wheel: bool) -> str:
        """That is meant for this Python, and is not yanked."""
        self._is_a_copy(normalized(requirement.name))
        options = ["--resolution", "lowest", *(["--no-build"] if needs_a_wheel else [])]
        return self._look_up(str(requirement), self._home_of(requirement.name), *options)[0]

    def unpack_wheel(self, name: str, version: str, folder: Path) -> None:
        """With no dependency and no build, so that none of its code runs."""
        with self._alone(f"{name}=={version}", self._home_of(name)) as wanted:
            words = ["pip", "install", "-r", *wanted, "--target", str(folder), "--no-build"]
            self._run([*words, "--no-compile-bytecode"], f"fetching {name} {version}")

    def versions_of(self, requirement: Requirement) -> list[str]:
        """All that it allows, oldest first, less yanked ones and pre-releases.

        uv has no command that lists them, so it is asked for the latest until none is left.
        """
        versions = [self.latest_version(requirement)]
        self._refreshed.add(requirement.name)
        home = self._home_of(requirement.name)
        while True:
            lower = Requirement(requirement.name)
            lower.specifier = requirement.specifier & f"<{Version(versions[-1]).public}"
            try:
                options = "--universal", "--prerelease", "disallow"
                versions.append(self._look_up(str(lower), home, *options)[0])
            except InstallError as error:
                if "No solution" not in error.output:
                    raise
                return versions[::-1]

    def sdist_of(self, name: str, version: str) -> str | None:
        """Its URL. None if the release has only wheels."""
        self._is_a_copy(normalized(name))
        options = "--format", "pylock.toml", "--universal"
        text = self._compile(f"{name}=={version}", self._home_of(name), *options)
        sdist = tomllib.loads(text)["packages"][0].get("sdist", {})
        return Path(sdist["path"]).absolute().as_uri() if "path" in sdist else sdist.get("url")

    def unpack(self, name: str, url: str, folder: Path) -> Path | None:
        """An sdist's top folder, somewhere in this one. None if it can't be had offline.

        uv has no command for that, but it unpacks into its cache before it refuses to build.
        """
        failure = None
        try:
            with self._alone(f"{name} @ {url}", None) as wanted:
                words = ["pip", "compile", *wanted, "--no-build", "--cache-dir", str(folder)]
                self._run(words, f"fetching the sdist of {name}", {"UV_NO_CACHE": "0"})
        except InstallError as error:
            failure = error
        tops = [file.parent for file in folder.rglob("PKG-INFO")]
        if failure and not tops and not self._is_offline:
            raise failure
        return min(tops, key=lambda top: len(top.parts), default=None)

    def build(
        self, source: Path, output: Path, version: str = "", sdist_first: bool = False
    ) -> Path:
        """The wheel of an sdist, or of a project's folder, in which the build may write."""
        words = ["build", str(source), "--out-dir", str(output), "--python", self.python]
        words += ["--no-sources", *([] if sdist_first else ["--wheel"])]
        variables = dict.fromkeys(_VERSION_VARIABLES, version) if version else {}
        self._passing_over_copies(lambda: self._run(words, "building a wheel", variables).stderr)
        return next(output.glob("*.whl"))

    def _install(self, order: Order, needed: Collection[str], environment: Environment) -> str:
        """Returns what uv has said."""
        activity = f"installing {order.library or ', '.join(order.requirements)}"
        python = ["--python", environment.python]
        for url in filter(None, (Requirement(each).url for each in order.requirements)):
            if url.startswith("file:") and url.endswith(".whl"):  # uv's cache would keep a copy
                self._run(["pip", "install", *python, "--no-deps", "--no-cache", url], activity)
        homes = {name: home for name in needed if (home := self._home_of(name))}
        with scratch_folder() as scratch:
            project = _write_project(order.requirements, homes, scratch)
            options = [*python, *self._options(order, homes, scratch)]
            if order.preferred:  # uv keeps to the versions in a file that it compiles anew
                pins = scratch / "pins.txt"
                lines = [f"{name}=={version}\n" for name, version in order.preferred.items()]
                pins.write_text("".join(lines), encoding="utf-8")
                self._run(["pip", "compile", project, "-o", str(pins), *options], activity)
                options += ["--constraints", pins.as_uri()]
            words = ["pip", "install", "--exact", "-r", project, *options]
            return self._run(words, activity).stderr

    def _options(self, order: Order, homes: Collection[str], scratch: Path) -> list[str]:
        pinned = [
            normalized(name) for name in self.settings.pinned if re.fullmatch(r"[\w.-]+", name)
        ]
        held_back = scratch / "held-back.txt"
        held_back.write_text(
            "\n".join(({*self._copied, *pinned} - set(homes)).union(order.without)),
            encoding="utf-8",
        )
        options = ["--excludes", held_back.as_uri()]
        if order.exclude_newer:
            options += ["--exclude-newer", order.exclude_newer]
        if order.library:
            options += ["--exclude-newer-package", f"{order.library}=false"]
            options += self._refreshing(order.library)
        return options

    def _refreshing(self, name: str) -> list[str]:
        """A release may have been added, or replaced under its name, since uv last looked."""
        is_fresh = self._is_offline or name in self._refreshed
        return [] if is_fresh else ["--refresh-package", name]

    @property
    def _is_offline(self) -> bool:
        return bool(self._table.get("offline")) or is_true(os.environ.get("UV_OFFLINE"))

    @property
    def _copied(self) -> list[str]:
        return [name for name, is_copied in self._is_copied.items() if is_copied]

    def _home_of(self, name: str) -> Index | None:
        if self._is_copied.get(normalized(name)):
            return self._indexes[-1]
        return self.settings.pinned_index(name)

    def _passing_over_copies(self, attempt: Callable[[], str]) -> None:
        """Again, for as long as uv is short of a name's versions because of a partial copy."""
        while True:
            try:
                if not self._finds_copies(attempt()):
                    return
            except InstallError as error:
                if not self._finds_copies(error.output):
                    raise

    def _finds_copies(self, output: str) -> bool:
        names = set(map(normalized, _SHORT_OF_VERSIONS.findall(output))) - self._is_copied.keys()
        return any(list(map(self._is_a_copy, sorted(names))))

    def _mirrors_pypi(self, index: Index) -> bool:
        """Then anyone can put a name there. It is asked for a public one, which gives none away."""
        try:
            self._look_up("pip", index, "--no-build", activity="asking which index mirrors PyPI")
        except InstallError as error:
            if "No solution" in error.output:
                return False
            raise
        return True

    def _is_a_copy(self, name: str) -> bool:
        """Whether the last index has the very file that the first with this name has.

        Then it is one project and no namesake, as in a folder of downloads or on PyTorch's index.
        """
        self._is_copied[name] = False
        if len(self._indexes) == 1 or self.settings.pinned_index(name):
            return False
        # No source is built to find out, and the wheels may have been fetched for an older Python.
        for minor in range(int(self.interpreter.version.split(".")[1]), _OLDEST_MINOR - 1, -1):
            options = "--no-build", "--universal", "--python-version", f"3.{minor}"
            try:
                version, hashes = self._look_up(name, None, *options)
            except InstallError as error:
                if "No solution" in error.output:
                    continue
                return False
            with contextlib.suppress(InstallError):
                _, others = self._look_up(f"{name}=={version}", self._indexes[-1], *options)
                self._is_copied[name] = not hashes.isdisjoint(others)
            break
        return self._is_copied[name]

    def _look_up(
        self, requirement: str, home: Index | None, *options: str, activity: str = ""
    ) -> tuple[str, set[str]]:
        """The highest version that uv picks, and the hashes of its files."""
        text = self._compile(requirement, home, "--generate-hashes", *options, activity=activity)
        versions = re.findall(r"^[\w.-]+==(\S+)", text, re.MULTILINE)
        return max(versions, key=Version), set(re.findall(r"--hash=(\S+)", text))

    def _compile(
        self, requirement: str, home: Index | None, *options: str, activity: str = ""
    ) -> str:
        """What uv would install for it, without its dependencies."""
        name = Requirement(requirement).name
        activity = activity or f"looking for {requirement} in {self.sources_of(name)}"
        with self._alone(requirement, home) as wanted:
            words = ["pip", "compile", *wanted, *options, *self._refreshing(name)]
            return self._run(words, activity).stdout

    @contextlib.contextmanager
    def _alone(self, requirement: str, home: Index | None) -> Iterator[list[str]]:
        """The words that ask uv for one distribution, of any date, without its dependencies."""
        name = Requirement(requirement).name
        options = ["--python", self.python, "--no-deps", "--exclude-newer-package", f"{name}=false"]
        with scratch_folder() as scratch:
            yield [_write_project([requirement], {name: home} if home else {}, scratch), *options]

    def _run(
        self, words: Sequence[str], activity: str, variables: Mapping[str, str] | None = None
    ) -> Said:
        urls = [index.url for index in (*self._indexes, *self.settings.pinned.values())]
        self._progress.working(redacted(activity, urls))
        with scratch_folder() as scratch:
            file = scratch / "uv.toml"
            file.write_text(tomlkit.dumps(self._uv_table()), encoding="utf-8")
            try:
                words = [words[0], "--config-file", str(file), *words[1:]]
                return run_uv(words, activity, {**self._variables, **(variables or {})}, urls)
            finally:
                self._progress.done()

    def _uv_table(self) -> dict[str, Any]:
        """No pin holds for a build's requirements, so a copied name's own page goes first."""
        if not self._indexes:
            return {**self._table, "no-index": True}
        *others, last = self._indexes
        if last.url.startswith("http") and not last.is_flat:
            base = last.url.rstrip("/")
            others[:0] = [Index(f"{base}/{name}/", is_flat=True) for name in self._copied]
        return {**self._table, "index": [*map(_entry, others), {**_entry(last), "default": True}]}


def _entry(index: Index) -> dict[str, Any]:
    return {
        "url": index.url,
        "format": "flat" if index.is_flat else "simple",
        **dict(index.uv_keys),
    }


def _write_project(requirements: Sequence[str], homes: Mapping[str, Index], scratch: Path) -> str:
    """Only a project's file can tie a name to one index. One that is given by its URL has none."""
    by_url = {normalized(each.name) for each in map(Requirement, requirements) if each.url}
    homes = {name: home for name, home in homes.items() if name not in by_url}
    indexes = [{"name": name, "explicit": True, **_entry(home)} for name, home in homes.items()]
    pyproject = {
        "project": {
            "name": SCRATCH_PROJECT,
            "version": "0",
            "dependencies": [*requirements, *homes],
        },
        "tool": {"uv": {"index": indexes, "sources": {name: {"index": name} for name in homes}}},
    }
    file = scratch / "pyproject.toml"
    file.write_text(tomlkit.dumps(pyproject), encoding="utf-8")
    return str(file)
