"""What a commit would leave out, although the goldens in the working tree match the code."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from apicompat.files import shown
from apicompat.golden import names
from apicompat.golden.folder import MANIFEST, Folder
from apicompat.model.findings import Finding
from apicompat.project import git
from apicompat.sides.live.snapshot import Snapshot


def unsettled(path: str, message: str, file: Path | None = None) -> Finding:
    from apicompat.rules.members import GOLDENS_UNSETTLED as RULE

    name, line = (shown(file), 1) if file else (None, None)
    return Finding(RULE.id, RULE.severity, path, message, file=name, line=line)


def untracked(snapshot: Snapshot, packages: Sequence[str]) -> list[Finding]:
    folder = snapshot.config.goldens
    listed = Folder("", dict.fromkeys(git.untracked(folder), b""), None)
    goldens = [*listed.of_packages(packages), *(name for name in listed.files if name == MANIFEST)]
    files = [(packages[0], "golden", folder / name) for name in goldens]
    files += [(module, "module", file) for module, file in _untracked_modules(snapshot)]
    return [
        unsettled(
            path, f"this {noun} is not tracked by git, so the commit would leave it out", file
        )
        for path, noun, file in files
    ]


def _untracked_modules(snapshot: Snapshot) -> Iterator[tuple[str, Path]]:
    """Those that have a golden. A file that git ignores is taken to be generated."""
    config = snapshot.config
    for result in snapshot.results:
        for origin in map(Path, result.header["origin"]):
            is_ours = origin.is_dir() and origin.is_relative_to(config.root)
            for name in (
                git.untracked(origin, "--exclude-standard")
                if is_ours and "site-packages" not in origin.parts
                else ()
            ):
                below = name.removesuffix(".py").replace("/", ".")
                module = f"{result.package}.{below}".removesuffix(".__init__")
                if name.endswith(".py") and (config.goldens / names.names_for(module)[0]).exists():
                    yield module, origin / name
