"""What a `check` was asked, and how it says that the goldens must be updated."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from apicompat.project.checkout import Checkout
from apicompat.sides.working_tree import WorkingTree
from apicompat.system.errors import some_of

if TYPE_CHECKING:  # a run with no findings never loads it
    from apicompat.model.findings import Finding


@dataclass(frozen=True)
class CheckOptions:
    update_command: str  # these two are as the user would type them
    accept_command: Callable[[Checkout], str] = lambda checkout: "apicompat accept"
    against: str | None = None
    release_version: str | None = None
    hook_steps: Callable[[], str] | None = None  # how to update the goldens of a commit being made


def is_outdated(drifted: Sequence[Finding]) -> bool:
    return any(each.subject.kind == "outdated format" for each in drifted)


def drift_advice(drifted: Sequence[Finding], tree: WorkingTree, options: CheckOptions) -> str:
    from apicompat.resolve.unverified import unexplained_paths

    how = f"run `{options.update_command}` and commit {tree.folder.label}/"
    if options.hook_steps:
        how = options.hook_steps()
    if is_outdated(drifted):
        return (
            f"{tree.folder.label}/ is in an older format, which recorded some things in another "
            f"way, so the API may not have changed. Once only, {how}."
        )
    if paths := unexplained_paths(drifted, tree.code.api):
        return (
            f"The source doesn't spell out {some_of(paths, 3)}, so the environment may be the "
            "cause: the Python, the platform or what is installed. Check again where the goldens "
            f"were written; if that passes, `exclude` what differs. If it fails too, {how}."
        )
    return f"If this is intended, {how}."


def older_format_notice(tree: WorkingTree, options: CheckOptions) -> str:
    label = tree.folder.label
    return f"{label}/ is in an older format; `{options.update_command}` will record more."
