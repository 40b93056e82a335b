"""Comparing the code with a release: what `check --against` and `accept` both start from."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from apicompat.ledger.file import Ledger
from apicompat.model.api import Api
from apicompat.model.findings import Finding
from apicompat.progress import Progress
from apicompat.project.config import Config
from apicompat.project.packages import has_source
from apicompat.project.pyproject import lookup
from apicompat.release.accepted import read_accepted_breaks
from apicompat.release.baseline import Baseline
from apicompat.release.judging import judge
from apicompat.release.policy import Policy
from apicompat.release.verdict import ReleaseChanges
from apicompat.sides.committed import committed_goldens
from apicompat.sides.drift import Drift, drift_to_check
from apicompat.sides.left_out import leave_out_at_the_gate
from apicompat.sides.loading import load_side
from apicompat.sides.working_tree import WorkingTree, read_working_tree


@dataclass(frozen=True)
class SinceRelease:
    changes: ReleaseChanges
    ledger: Ledger  # of accepted breaks
    tree: WorkingTree
    drift: Drift  # from the working tree's own goldens


def compare_with_release(
    baseline: Baseline,
    config: Config,
    progress: Progress,
    update_command: str,
    copy: Config | None = None,
) -> SinceRelease:
    # These two come first, so that a fault in either doesn't wait for the import.
    released_packages = committed_goldens(baseline.side, config).packages()
    ledger = read_accepted_breaks(copy or config)

    tree = read_working_tree(copy or config, progress, update_command)
    drift = drift_to_check(tree, progress)
    deleted = [package for package in released_packages if _was_deleted(package, tree)]
    packages = [*tree.packages, *deleted]
    old = load_side(baseline.side, packages, config, progress).api
    new = leave_out_at_the_gate(old, drift.old, tree.code.api, config.exclude)
    findings = judge(old, new, config)
    changes = ReleaseChanges(packages, findings, _unannounced(findings, old, config))
    return SinceRelease(changes, ledger, tree, drift)


def _was_deleted(package: str, tree: WorkingTree) -> bool:
    """With its goldens, or with its place in `packages`. Not one that this run merely omits."""
    config = tree.config
    if not tree.folder.has_package(package):
        return True
    if package in tree.packages:
        return False
    listed = lookup(config.pyproject, "tool", "apicompat", "packages")
    is_running_all_listed = listed == list(config.packages)
    is_checking_installed_copy = config.search_paths == ()
    if not is_running_all_listed or is_checking_installed_copy:
        return False
    return not has_source(config, package)


def _unannounced(findings: Sequence[Finding], old: Api, config: Config) -> set[Finding]:
    if not config.require_deprecation:
        return set()
    return set(filter(Policy(config, old).lacks_deprecation, findings))
