"""Reading a wheel or a release, with the dependencies of the side that it is compared with."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement

from apicompat.install.indexes import redacted
from apicompat.install.installer import Installer, Order
from apicompat.install.options import ReleaseOptions, refuse_adding, relaxed, release_options
from apicompat.install.uv import InstallError
from apicompat.probe.result import Skip
from apicompat.project.checkout import Checkout
from apicompat.project.environment import Environment
from apicompat.project.interpreter import find_python
from apicompat.project.packages import choose_packages
from apicompat.sides.kinds import PublishedRelease, Release, Sdist, UnimportableReleaseError, Wanted
from apicompat.sides.probe_process import FailedImportError
from apicompat.sides.wheels import ReadRelease, import_release
from apicompat.system import quoting
from apicompat.system.errors import ApicompatError
from apicompat.system.files import scratch_folder
from apicompat.system.progress import Progress

_UNDATED = re.compile(r"missing an upload date|no publish time")
# Every environment used to have these, so old releases import them without requiring anything.
ONCE_EVERYWHERE = {"pkg_resources": "setuptools<81", "distutils": "setuptools<81"}


def read_beside_project(
    side: Release, project: Checkout, wanted: Wanted, checkout: Checkout, progress: Progress
) -> ReadRelease:
    named: Sequence[str] = checkout.settings.packages
    with contextlib.suppress(ApicompatError):  # goldens need no project
        named = named or choose_packages(project)
    environment = Environment(find_python(project))
    sites = [each for each in environment.interpreter.import_path if each.endswith("-packages")]
    reader = _Reader(wanted, named, checkout, progress, sites if wanted.may_borrow else ())
    release = reader.read(side, environment.versions_from_an_index())
    if release.unimported:
        raise reader.failure_of(next(iter(release.unimported)), release)
    reader.advise(release)
    return release


def read_pair(
    old: Release, new: Release, wanted: Wanted, checkout: Checkout, progress: Progress
) -> tuple[ReadRelease, ReadRelease]:
    reader = _Reader(wanted, checkout.settings.packages, checkout, progress)
    before = reader.read(old, {})
    after = reader.read(new, before.dependencies, may_drop_options=True)
    if _differences(before, after):
        before = reader.read(old, after.dependencies)
    # A package may be skipped only where that can't hide its removal or its breaking.
    if gone := before.unimported.keys() - {*after.snapshot.packages, *after.unimported}:
        raise reader.failure_of(min(gone), before)
    if broken := after.unimported.keys() & before.snapshot.packages:
        raise reader.failure_of(min(broken), after)
    if differences := _differences(before, after):
        progress.note(f"the sides have different versions of {', '.join(differences)}")
    reader.advise(before, after)
    return before, after


def latest_version(name: str, below: str | None, checkout: Checkout, progress: Progress) -> str:
    # A bound takes no local part, and 1.0 is below 1.0+local.
    bounds = f"<={below.partition('+')[0]},!={below}" if below else ""
    return Installer(checkout, progress).latest_version(_parsed(name + bounds))


def versions_of(text: str, checkout: Checkout, progress: Progress) -> tuple[str, list[str]]:
    """The name in a requirement, and the versions on the index that it allows."""
    requirement = _parsed(text)
    return requirement.name, Installer(checkout, progress).versions_of(requirement)


def requirement_for(side: Release, installer: Installer, folder: Path) -> str:
    """An sdist's wheel is built in the folder."""
    if isinstance(side, PublishedRelease):
        return str(_parsed(side.name))
    file = side.file.absolute()
    if isinstance(side, Sdist):
        file = installer.build(file, folder)
    return str(_parsed(f"{side.distribution} @ {file.as_uri()}"))


def _parsed(text: str) -> Requirement:
    try:
        return Requirement(text)
    except InvalidRequirement:
        raise ApicompatError(f"{text!r} is not a distribution's name and version") from None


def _differences(before: ReadRelease, after: ReadRelease) -> list[str]:
    differences = []
    for name, old in sorted(before.dependencies.items()):
        new = after.dependencies.get(name, old)
        if new != old:
            differences.append(f"{name} ({old}, {new})")
    return differences


class _Reader:
    def __init__(
        self,
        wanted: Wanted,
        named: Sequence[str],
        checkout: Checkout,
        progress: Progress,
        borrowed: Sequence[str] = (),
    ) -> None:
        self._wanted = wanted
        self._named = named
        self._checkout = checkout
        self._borrowed = borrowed
        self._progress = progress
        self._options = release_options(checkout.settings)
        self._installer = Installer(checkout, progress)

    def read(
        self, side: Release, others: Mapping[str, str], may_drop_options: bool = False
    ) -> ReadRelease:
        """What rescues an old release may be too old for a new one, which then goes without."""
        options = self._options
        refuse_adding(side.distribution, options)
        while True:
            try:
                release = self._read_sharing(side, options, others)
            except FailedImportError as error:
                self._note_dropped(side, options)
                message = _import_failure(side, error, options)
                raise UnimportableReleaseError(message, side, error) from None
            except InstallError as error:
                if not (may_drop_options and (options.exclude_newer or options.additions)):
                    advice = _install_advice(error, side.distribution, options, self._installer)
                    raise ApicompatError(
                        f"installing {side.name} failed: {error.cause}; {advice}"
                    ) from None
                options = relaxed(options, error.cause)
            else:
                self._note_dropped(side, options)
                return release

    def failure_of(self, package: str, release: ReadRelease) -> ApicompatError:
        failure = _import_failure(release.side, release.unimported[package], self._options)
        return ApicompatError(f"{failure}; --package {release.snapshot.packages[0]} leaves it out")

    def advise(self, *releases: ReadRelease) -> None:
        """For modules that were skipped for their age. Those that need an extra are as expected."""
        for release in releases:
            for skip in release.skips:
                if skip.has_outgrown_dependency or skip.missing_module in ONCE_EVERYWHERE:
                    self._progress.note(
                        f"not all of {release.side.name} imports, so some is not compared; "
                        f"{_import_advice(skip, self._options)}"
                    )
                    return

    def _note_dropped(self, side: Release, used: ReleaseOptions) -> None:
        dropped = [each for each in self._options.additions if each not in used.additions]
        flags = [redacted(f"--with {each}") for each in dropped]
        if used.refused_date:
            flags.append("--exclude-newer")
        if flags:
            self._progress.note(
                f"{side.name} can't be installed with {', '.join(flags)}, so it goes without"
            )

    def _read_sharing(
        self, side: Release, options: ReleaseOptions, others: Mapping[str, str]
    ) -> ReadRelease:
        """With the other side's versions, unless less of it imports with them than with its own."""
        sources = self._installer.sources_of(side.distribution)
        self._progress.note(f"installing {side.name} into a separate environment (from {sources})")
        shared = None
        with scratch_folder() as scratch:
            environment = self._install(side, options, others, scratch)
            versions = environment.versions()
            if others.items().isdisjoint(versions.items()):
                return self._import(side, environment, scratch)
            with contextlib.suppress(ApicompatError):
                shared = self._import(side, environment, scratch)
        if shared and not shared.skips:
            return shared
        try:
            with scratch_folder() as scratch:
                environment = self._install(side, options, {}, scratch)
                if shared and environment.versions() == versions:
                    return shared
                own = self._import(side, environment, scratch)
        except ApicompatError:
            if shared is None:
                raise
            return shared
        return shared if shared and len(shared.skips) <= len(own.skips) else own

    def _import(self, side: Release, environment: Environment, scratch: Path) -> ReadRelease:
        """A module that needs an extra is compared, if the project's environment has that."""
        read = functools.partial(
            import_release, side, environment, scratch, self._wanted, self._named
        )
        if not self._borrowed:
            return read(self._checkout, self._progress)
        no_skip = self._checkout.settings.no_skip
        alone = read(self._checkout.with_settings(no_skip=False), self._progress)
        if not alone.skips:
            return alone
        try:
            whole = read(self._checkout, self._progress, self._borrowed)
        except ApicompatError:
            if no_skip:
                raise
            return alone
        if not no_skip and len(whole.skips) >= len(alone.skips):
            return alone
        return dataclasses.replace(whole, borrowers=[*alone.snapshot.skips, *alone.unimported])

    def _install(
        self, side: Release, options: ReleaseOptions, others: Mapping[str, str], scratch: Path
    ) -> Environment:
        requirement = requirement_for(side, self._installer, scratch / "built")
        order = Order(
            [requirement, *options.additions], side.distribution, options.exclude_newer, others
        )
        return self._installer.install(order, scratch / "environment")


def _import_failure(side: Release, error: FailedImportError, options: ReleaseOptions) -> str:
    return f"{side.name}: {error}; {_import_advice(error.cause, options)}"


def _install_advice(
    error: InstallError, name: str, options: ReleaseOptions, installer: Installer
) -> str:
    if options.exclude_newer and _UNDATED.search(error.output):
        return "--exclude-newer needs an index that gives upload times; use --with instead"
    if error.is_from_a_build:
        return (
            f"there is no wheel for Python {installer.interpreter.version}, and the source doesn't "
            f"build: try {_older_dependencies(options)}, or an older --python"
        )
    advice = f"uv looked in {installer.sources_of(name)}"
    if options.exclude_newer:
        advice += "; --exclude-newer may need a later date"
    return advice


def _import_advice(cause: Skip, options: ReleaseOptions) -> str:
    older = _older_dependencies(options)
    module = cause.missing_module
    if requirement := ONCE_EVERYWHERE.get(module.partition(".")[0]):
        return f"add --with {quoting.quote(requirement)}, which has {module}"
    if module and "." not in module:
        return (
            f"add --with REQUIREMENT for the distribution that has {module}, or try {older}, "
            "or an older --python"
        )
    return (
        f"its dependencies or its Python may be too new for it: try {older}, "
        "or --with 'NAME<VERSION', or an older --python"
    )


def _older_dependencies(options: ReleaseOptions) -> str:
    if options.exclude_newer:
        return "an earlier date for --exclude-newer"
    if options.refused_date:
        return "a later date for --exclude-newer, such as the day of this release"
    return "--exclude-newer YYYY-MM-DD with the day of its release"
