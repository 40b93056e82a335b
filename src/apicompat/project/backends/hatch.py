"""hatchling, whose settings select paths and then say what each is called in the wheel."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import Any

from apicompat.project import layout
from apicompat.project.layout import PackageSource
from apicompat.project.metadata_files import likely_import_names
from apicompat.project.tables import lookup, strings, table_of_strings


def hatch_packages(root: Path, pyproject: Mapping[str, Any]) -> list[PackageSource]:
    def setting(key: str) -> Any:
        build = lookup(pyproject, "tool", "hatch", "build")
        return lookup(build, "targets", "wheel", key) or lookup(build, key)

    listed = layout.code_paths(strings(setting("packages")))
    selected = layout.code_paths(strings(setting("only-include"))) or listed
    selected = selected or layout.code_paths(strings(setting("include")))
    sources = {path.parent: PurePosixPath() for path in listed}
    renamed = table_of_strings(setting("sources")) or dict.fromkeys(strings(setting("sources")), "")
    for source, target in renamed.items():
        sources[layout.fixed_part(source)] = layout.fixed_part(target)

    packages = []
    for path in selected:
        packages += layout.shipped_as(_in_wheel(path, sources), root / path)
    if not selected:
        folders = [root, root / "src", *(root / source for source in sources)]
        packages = layout.first_held(folders, likely_import_names(pyproject))
    for source, target in table_of_strings(setting("force-include")).items():
        if (root / source).is_dir() or source.endswith(".py"):
            packages += layout.shipped_as(layout.fixed_part(target), root / source)
    return packages


def _in_wheel(path: PurePosixPath, sources: Mapping[PurePosixPath, PurePosixPath]) -> PurePosixPath:
    for source in (path, *path.parents):
        if source in sources:
            return sources[source] / path.relative_to(source)
    return path
