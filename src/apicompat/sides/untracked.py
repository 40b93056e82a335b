"""What a commit would leave out, although the goldens in the working tree match the code."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from apicompat.files import shown
from apicompat.golden import names
from apicompat.golden.folder import MANIFEST
from apicompat.project import git
from apicompat.project.config import Config
from apicompat.sides.working_tree import WorkingTree


class UntrackedFile(NamedTuple):
    kind: Literal["golden", "module"]
    path: str  # the dotted path to report it at
    file: Path


def untracked_files(tree: WorkingTree) -> list[UntrackedFile]:
    files = list(_untracked_goldens(tree))
    for result in tree.code.snapshot.results:
        for origin in result.origin:
            files += _untracked_modules(result.package, Path(origin), tree.config)
    return files


def git_add_command(tree: WorkingTree, untracked: Sequence[UntrackedFile]) -> str:
    """The command that stages the goldens, and these modules."""
    modules = [shown(each.file) for each in untracked if each.kind == "module"]
    return shlex.join(["git", "add", tree.folder.label, *modules])


def _untracked_goldens(tree: WorkingTree) -> Iterator[UntrackedFile]:
    prefixes = tuple(map(names.prefix, tree.packages))
    untracked = git.untracked(tree.config.goldens)
    ours = [name for name in untracked if name.startswith(prefixes)]
    if MANIFEST in untracked:
        ours.append(MANIFEST)
    for name in ours:
        yield UntrackedFile("golden", tree.packages[0], tree.config.goldens / name)


def _untracked_modules(package: str, origin: Path, config: Config) -> Iterator[UntrackedFile]:
    """Those that have a golden. A file that git ignores is taken to be generated."""
    if not origin.is_dir() or not origin.is_relative_to(config.root):
        return
    if "site-packages" in origin.parts:
        return
    for name in git.untracked(origin, "--exclude-standard"):
        if not name.endswith(".py"):
            continue
        below = name.removesuffix(".py").replace("/", ".")
        module = f"{package}.{below}".removesuffix(".__init__")
        if (config.goldens / names.file_name(module)).exists():
            yield UntrackedFile("module", module, origin / name)
