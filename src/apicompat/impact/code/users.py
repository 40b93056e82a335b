"""Which of the callers' files can get hold of the library, directly or through their own."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from apicompat.impact.code.files import CallerFile, UnreadableError, parse_caller, read_caller
from apicompat.impact.code.modules import OwnModules, imports_in, packages_imported_by
from apicompat.system.files import shown
from apicompat.system.progress import Progress


@dataclass
class Users:
    files: dict[Path, CallerFile] = field(default_factory=dict)  # all that could be parsed
    unreadable: dict[Path, str] = field(default_factory=dict)  # the reason for each
    importing: set[Path] = field(default_factory=set)  # the library itself
    reaching: set[Path] = field(default_factory=set)  # those, and all that lead to one of them


def find_users(
    files: Sequence[Path], modules: OwnModules, packages: Collection[str], progress: Progress
) -> Users:
    """The paths are absolute. What they import is read too, even if it is not among them."""
    users = Users()
    importers: dict[Path, list[Path]] = defaultdict(list)
    pending = list(files)
    seen = set(files)
    for path in pending:  # which grows
        progress.working(f"reading {shown(path)}")
        for imported in _read(path, users, modules, packages):
            importers[imported].append(path)
            if imported not in seen:
                seen.add(imported)
                pending.append(imported)
    pending = list(users.importing)
    for path in pending:  # which grows
        if path not in users.reaching:
            users.reaching.add(path)
            pending += importers[path]
    return users


def _read(path: Path, users: Users, modules: OwnModules, packages: Collection[str]) -> set[Path]:
    """Returns the callers' own files that this one imports."""
    try:
        file = read_caller(path)
        tree = parse_caller(file.text)
    except UnreadableError as error:
        users.unreadable[path] = str(error)
        if _seems_to_import(path, packages):
            users.importing.add(path)
        return set()
    users.files[path] = file
    imported: set[Path] = set()
    for statement in imports_in(tree):
        imported.update(modules.files_imported_by(statement, path))
        if not packages_imported_by(statement).isdisjoint(packages):
            users.importing.add(path)
    if path in users.importing:
        modules.load(path, tree)  # other trees are dropped: a large codebase's would fill memory
    return imported


def _seems_to_import(path: Path, packages: Collection[str]) -> bool:
    """For a file that can't be parsed. One that can't even be opened may import anything."""
    try:
        data = path.read_bytes().replace(b"\0", b"")  # as UTF-16 has between its letters
    except OSError:
        return True
    names = "|".join(map(re.escape, packages))
    pattern = rf"\b(from\s+|import\s+|import\s[\w., ]*,\s*)({names})\b"
    return re.search(pattern.encode(), data) is not None
