"""`check` and `update`: two uses of one comparison between the code and its goldens."""

from __future__ import annotations

import contextlib
import functools
import os
import shlex
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from apicompat.commands.hook import unsettled, untracked
from apicompat.errors import ApicompatError
from apicompat.files import TEMPORARY_SUFFIX, replace_files
from apicompat.golden.folder import MANIFEST, MANIFEST_TEXT, Folder, ManifestError, read_folder
from apicompat.model.api import Api
from apicompat.model.findings import Finding
from apicompat.model.paths import matcher
from apicompat.outcome import Outcome, counted, tally, with_short_files
from apicompat.progress import Progress
from apicompat.project.config import Config, declared_version, suggestion
from apicompat.project.packages import find_packages, outermost, require_import_name
from apicompat.release.semver import needed_bump
from apicompat.sides.live.cache import digest, open_cache
from apicompat.sides.live.snapshot import Snapshot, take_snapshot

if TYPE_CHECKING:
    from apicompat.golden.store import Drift


def choose_packages(config: Config, folder: Folder | None = None) -> list[str]:
    """Those named, or else those that the project has or that the goldens hold."""
    recorded = folder.packages() if folder and config.dialect == "apicompat" else []
    for package in config.packages:
        require_import_name(package)
        if outer := next((each for each in recorded if package.startswith(each + ".")), None):
            raise ApicompatError(f"the goldens of {outer} include {package}; run this for {outer}")
    found = [] if config.packages else find_packages(config)
    packages = outermost([*config.packages] or [*recorded, *found])
    if not packages:
        raise ApicompatError(
            f"found no package in {config.root}; name one, as in `apicompat update mypackage`, "
            "or set `packages` in [tool.apicompat]"
        )
    for package in config.published(packages):
        if matcher(config.exclude)(package) or f"{package}.*" in config.exclude:
            raise ApicompatError(
                f"`exclude` covers all of {package}, which leaves nothing to check"
            )
    return packages


class Checked(NamedTuple):
    outcome: Outcome
    folder: Folder
    packages: list[str]  # as the goldens name them
    api: Callable[[], Api]  # the code's, with whatever is ignored as the goldens have it


def check(
    config: Config,
    progress: Progress,
    update_command: str = "apicompat update",
    *,
    in_hook: bool = False,
) -> Outcome:
    return compare_with_goldens(config, progress, update_command, in_hook=in_hook).outcome


def compare_with_goldens(
    config: Config, progress: Progress, update_command: str, *, in_hook: bool
) -> Checked:
    folder = read_folder(config.goldens)
    _require_dialect(folder, config)
    packages = choose_packages(config, folder)
    published = config.published(packages)
    for package in published:
        if not folder.of_packages([package]):
            raise ApicompatError(
                f"no goldens of {package} in {folder.label}; run `{update_command}` to write them"
                + suggestion(package, folder.packages()).replace("; did", ", or did")
            )
    snapshot = take_snapshot(config, packages, progress)
    match = _Match(snapshot, folder, published)
    find = functools.cache(lambda: _drift(folder, snapshot, published, progress, repair=False))
    findings, strangers = [], 0
    if not match.is_known():
        findings, strangers = _judge_drift(find(), config), len(find().strangers)
        if not findings and not strangers:
            match.keep()
    bump = needed_bump(findings, declared_version(config.pyproject))
    if findings:
        summary = [
            f"{tally(findings)}: needs a {bump} release.",
            f"If this is intended, run `{update_command}` and commit {folder.label}/.",
        ]
    elif in_hook and (findings := untracked(snapshot, published)):
        summary = [f"Run `{_git_add(folder, findings)}`."]
    else:
        count = counted(len(folder.of_packages(published)) - strangers, "golden")
        summary = [f"The API of {snapshot.origins()} matches {count} in {folder.label}/."]
    outcome = Outcome("check", findings, findings, bump, snapshot.skipped, summary)
    return Checked(outcome, folder, published, lambda: find().new)


class _Match:
    """The memory that an API agreed with its goldens, which spares building either again."""

    def __init__(self, snapshot: Snapshot, folder: Folder, packages: Sequence[str]) -> None:
        self._snapshot, self._folder, self._packages = snapshot, folder, packages
        self._cache = open_cache(snapshot.config.cache)
        self._subject = digest([repr((snapshot.config.goldens, packages)).encode()])[:32]

    def is_known(self) -> bool:
        return bool(self._cache and self._cache.has_matched(self._subject, self._state))

    def keep(self) -> None:
        if self._cache:
            self._cache.keep_match(self._subject, self._state)

    @functools.cached_property
    def _state(self) -> str:
        snapshot, files = self._snapshot, self._folder.of_packages(self._packages)
        config = snapshot.config
        settings = (
            snapshot.digest(),
            config.dialect,
            config.exclude,
            [*snapshot.skipped],
            [*files],
        )
        return digest([repr(settings).encode(), *files.values()])


def _git_add(folder: Folder, findings: Sequence[Finding]) -> str:
    modules = [each.file for each in findings if each.file and each.file.endswith(".py")]
    return shlex.join(["git", "add", folder.label, *modules])


def update(config: Config, progress: Progress, *, in_hook: bool = False) -> Outcome:
    folder = read_folder(config.goldens)
    with contextlib.suppress(ManifestError):
        _require_dialect(folder, config)
    packages = choose_packages(config, folder)
    published = config.published(packages)
    snapshot = take_snapshot(config, packages, progress)
    for notice in snapshot.notices:
        progress.note(notice)
    with _locked(config.goldens):
        folder = read_folder(config.goldens)  # another run may have written meanwhile
        drift = _drift(folder, snapshot, published, progress, repair=True)
        wrote_manifest = _write(config, folder, drift)
    added = drift.write.keys() - folder.files.keys()
    counts = {
        "added": len(added),
        "changed": len(drift.write) - len(added),
        "removed": len(drift.delete),
    }
    done = ", ".join(
        f"{counted(count, 'golden')} {verb}" for verb, count in counts.items() if count
    )
    done = done or ("manifest rewritten" if wrote_manifest else "")
    findings = _judge_drift(drift, config) if drift.old.namespaces() else []
    summary = [f"Repaired {folder.label}/{name}." for name in drift.repaired]
    if done:
        summary.append(f"Updated {folder.label}/ from {snapshot.origins()}: {done}.")
    else:
        summary.append(f"{folder.label}/ is up to date with {snapshot.origins()}.")
    failing: list[Finding] = []
    if in_hook and (done or (failing := untracked(snapshot, published))):
        command = _git_add(folder, failing)
        failing = failing or findings or [unsettled(packages[0], f"{folder.label}/ was rewritten")]
        summary.append(f"Review the changes, run `{command}`, and commit again.")
    bump = needed_bump(findings, declared_version(config.pyproject))
    return Outcome("update", findings or failing, failing, bump, snapshot.skipped, summary)


def _require_dialect(folder: Folder, config: Config) -> None:
    found = folder.dialect()
    if found not in (None, config.dialect):
        clue = f"has no {MANIFEST}, so it holds" if found == "tensorflow" else "holds"
        restore = "restore that file if it was deleted, " if found == "tensorflow" else ""
        raise ApicompatError(
            f"{folder.label} {clue} goldens in the {found} dialect, but the configured one is "
            f"{config.dialect}; {restore}pass --dialect {found}, or use another folder"
        )
    if found == "tensorflow" and (name := folder.first_with_method_kinds()):
        raise ApicompatError(
            f"{folder.label}/{name} is from TensorFlow's newest era (d4: method_kind and "
            "dunders), whose "
            "rules are still changing upstream; `apicompat diff` reads it, but check and update "
            "don't"
        )


def _drift(
    folder: Folder, snapshot: Snapshot, packages: Sequence[str], progress: Progress, *, repair: bool
) -> Drift:
    from apicompat.golden.store import find_drift

    drift = find_drift(folder, snapshot.api, packages, snapshot.config.exclude, repair=repair)
    for name in drift.strangers:
        progress.note(f"{folder.label}/{name} is not a golden, and is left alone")
    return drift


def judge(old: Api, new: Api, config: Config) -> list[Finding]:
    from apicompat.release.policy import Policy
    from apicompat.verdicts import compare

    return with_short_files(Policy(config, old).apply(compare(old, new)))


def _judge_drift(drift: Drift, config: Config) -> list[Finding]:
    if not drift.write and not drift.delete:
        return []
    names = ", ".join([*drift.write, *drift.delete][:3])
    misnamed = unsettled(next(iter(drift.new.modules), ""), f"{names} must be renamed")
    return judge(drift.old, drift.new, config) or ([] if drift.repaired else [misnamed])


def _write(config: Config, folder: Folder, drift: Drift) -> bool:
    """Whether the manifest was written. It goes first, to mark a half-filled folder as ours."""
    try:
        needs_manifest = config.dialect == "apicompat" and folder.dialect() is None
    except ManifestError:
        needs_manifest = True
    for leftover in config.goldens.glob(f".*{TEMPORARY_SUFFIX}"):
        leftover.unlink(missing_ok=True)
    contents = {config.goldens / MANIFEST: MANIFEST_TEXT} if needs_manifest else {}
    replace_files(contents | {config.goldens / name: text for name, text in drift.write.items()})
    for name in drift.delete:
        (config.goldens / name).unlink(missing_ok=True)
    return needs_manifest


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """One writer at a time. The lock lives elsewhere, so that the folder holds goldens alone."""
    import tempfile

    from filelock import FileLock

    name = digest([os.fsencode(f"{Path.home()}{folder.resolve()}")])[:16]
    with FileLock(Path(tempfile.gettempdir(), f"apicompat-{name}.lock")):
        yield
