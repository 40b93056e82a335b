"""What an installer has recorded of the distributions in the project's environment.

These files are read directly, since `importlib.metadata` alone takes longer to import than a
`check` with nothing to do can spare.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from apicompat.project.pyproject import normalized

_MODULE_SUFFIXES = (".py", ".so", ".pyd")
_FINDER_TABLE = re.compile(r"^MAPPING\b[^=]*= (\{.*\})$", re.MULTILINE)


class InstallRecord(NamedTuple):
    folder: Path  # its `.dist-info`

    @property
    def time(self) -> float:
        """When it was installed."""
        return self.folder.stat().st_mtime

    @property
    def version(self) -> str:
        return self.folder.stem.partition("-")[2]

    def import_names(self) -> list[str]:
        """The top-level ones. An editable install has them only if setuptools made it."""
        if listed := _text(self.folder / "top_level.txt").split():
            return listed
        modules = (file for file in self._files() if file.suffix in _MODULE_SUFFIXES)
        return sorted({file.parts[0].partition(".")[0] for file in modules})

    def has_extension_in(self, name: str) -> bool:
        """Whether this top-level module, or a module in this package, is compiled."""
        extensions = (file for file in self._files() if file.suffix in (".so", ".pyd"))
        return any(file.parts[0].partition(".")[0] == name for file in extensions)

    def source_folders(self) -> list[Path]:
        """Those that an editable install puts on the import path."""
        lines = [line for text in self._texts("*.pth") for line in text.splitlines()]
        return [Path(line) for line in lines if os.path.isabs(line)]

    def source_paths(self) -> dict[str, Path]:
        """Where an editable install by setuptools finds each package, if it needs a table."""
        import ast

        for text in self._texts("__editable__*_finder.py"):
            if table := _FINDER_TABLE.search(text):
                return {name: Path(path) for name, path in ast.literal_eval(table[1]).items()}
        return {}

    def requirements(self) -> list[str]:
        header = _text(self.folder / "METADATA").partition("\n\n")[0]
        return re.findall(r"^Requires-Dist: (.*)$", header, re.MULTILINE)

    def is_made_from(self, url: str) -> bool:
        return f'"{url}"' in _text(self.folder / "direct_url.json")

    def _files(self) -> list[PurePosixPath]:
        lines = _text(self.folder / "RECORD").splitlines()
        return [PurePosixPath(line.partition(",")[0]) for line in lines]

    def _texts(self, glob: str) -> Iterator[str]:
        for file in self._files():
            if len(file.parts) == 1 and file.match(glob):
                yield _text(self.folder.parent / file)


def install_records(python: str) -> dict[str, InstallRecord]:
    """By normalised name. It sees the environment's own site-packages, and no other path."""
    beside = Path(python).parent
    sites = [*beside.parent.glob("lib/*/site-packages")]
    sites += [folder / "Lib/site-packages" for folder in (beside, beside.parent)]
    records = {}
    for site in filter(Path.is_dir, sites):
        for name in os.listdir(site):
            if name.endswith(".dist-info"):
                records[normalized(name.partition("-")[0])] = InstallRecord(site / name)
    return records


def own_record(python: str, distribution: str, project: Path) -> InstallRecord | None:
    """The project's, known by its name or, if only a script knows that, by its folder."""
    records = install_records(python)
    if distribution:
        return records.get(normalized(distribution))
    url = project.resolve().as_uri()
    return next((each for each in records.values() if each.is_made_from(url)), None)


def _text(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8", errors="replace")
    except OSError:
        return ""
