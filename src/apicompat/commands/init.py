"""`init`: from nothing to committed goldens in one step."""

from __future__ import annotations

import dataclasses
import textwrap
from collections.abc import Mapping, Sequence
from pathlib import Path

from apicompat.commands.init_choices import describe_choices, with_usual_listing
from apicompat.commands.update import update
from apicompat.golden.folder import read_folder
from apicompat.model.paths import matcher, name_of
from apicompat.outcome import Outcome
from apicompat.probe.result import HOW_TO_BUILD, Skip
from apicompat.project.config import Config
from apicompat.project.config_loading import (
    Flags,
    default_goldens,
    is_a_new_default,
    load_config,
    safe_place,
)
from apicompat.project.config_writing import settings_to_save, with_settings
from apicompat.project.interpreter import find_python
from apicompat.project.metadata import has_unknown_dependencies
from apicompat.project.metadata_files import has_metadata
from apicompat.project.packages import choose_packages, find_packages, search_paths
from apicompat.project.tables import lookup
from apicompat.report.escaping import visible
from apicompat.sides.live.snapshot import take_snapshot
from apicompat.system.errors import ApicompatError, some_of
from apicompat.system.files import read_bytes, replace_files, shown
from apicompat.system.progress import Progress

_LONGEST_COMMENT = 100
_LACKING = "These can't be imported here, so they are `optional`, and read from their source:"
_BROKEN = "These fail by a fault of the package itself, so they are in `exclude`; mend them:"


@dataclasses.dataclass(frozen=True)
class Gaps:
    """The modules that the first goldens leave out."""

    lacking: Mapping[str, Skip]  # something that this environment doesn't have
    broken: Mapping[str, Skip]
    tests: Sequence[str]
    full_reasons: Mapping[str, str]  # with commands, whose paths must not be saved


def init(flags: Flags, progress: Progress) -> Outcome:
    """Goldens that exist are left alone: only `update` changes them."""
    config = load_config(flags)
    file = flags.config or config.root / "pyproject.toml"
    if is_a_new_default(config) and (place := safe_place(config.root, config.pyproject)):
        config = dataclasses.replace(config, goldens=place)  # even if no build is declared yet
    folder = read_folder(config.goldens)
    packages = choose_packages(config, folder)
    has_goldens = all(map(folder.has_package, config.published(packages)))
    config = with_usual_listing(config, packages)
    gaps = Gaps({}, {}, [], {})
    if not has_goldens:
        gaps = _find_gaps(config, packages, progress)
    config = _settled(config, packages, gaps)
    # Worked out before any golden is written, so that a file that can't be edited changes nothing.
    edited = _edited_file(file, config, gaps)

    to_commit = []
    if has_goldens:
        lines = [
            f"{folder.label}/ already has goldens; `apicompat check` compares them with the code."
        ]
    else:
        lines = list(update(config, progress).summary)
        to_commit.append(f"{folder.label}/")
    if edited is not None:
        new = "" if file.exists() else ", which is new"
        replace_files({file: edited})
        lines.append(f"Added the settings to [tool.apicompat] in {shown(file)}{new}.")
        to_commit.append(shown(file))
    lines += _caveats(config, gaps)
    if not has_goldens and config.dialect == "apicompat":
        lines += describe_choices(config, packages, progress)
    if to_commit:
        lines.append(f"Commit {' and '.join(to_commit)}.")
    return Outcome("init", summary=lines)


def _settled(config: Config, packages: Sequence[str], gaps: Gaps) -> Config:
    """With all that later runs need in order to repeat this one, on any machine."""
    if not config.optional or _is_inherited("optional", config):
        is_covered = matcher(config.optional)
        lacking = [path for path in gaps.lacking if not is_covered(path)]
        config = dataclasses.replace(config, optional=(*config.optional, *lacking))
    config = dataclasses.replace(config, exclude=(*config.exclude, *gaps.broken))
    folders = search_paths(config)
    without_records = dataclasses.replace(config, reads_install_records=False)
    if folders and folders != search_paths(without_records):
        config = dataclasses.replace(config, search_paths=tuple(folders))
    # A list of a namespace's packages would keep the next one out.
    if any("." in each for each in packages) and find_packages(config) == list(packages):
        return config
    return dataclasses.replace(config, packages=tuple(packages))


def _is_inherited(key: str, config: Config) -> bool:
    is_own = lookup(config.pyproject, "tool", "apicompat", key) is not None
    return config.workspace is not None and not is_own and key not in config.from_flags


def _find_gaps(config: Config, packages: Sequence[str], progress: Progress) -> Gaps:
    lenient = dataclasses.replace(config, optional=("*",))
    snapshot = take_snapshot(lenient, packages, progress, skip_any=True)
    lacking: dict[str, Skip] = {}
    broken = {}
    for path, skip in snapshot.skips.items():
        if skip.is_broken:
            broken[path] = skip
        elif not skip.is_script:
            lacking.setdefault(skip.taken_from or path, skip)
    _refuse_if_they_may_be_required(lacking, config)
    has_key = "exclude" not in config.from_flags and not _is_inherited("exclude", config)
    if config.exclude and has_key:
        broken = {}  # no existing key is changed, so `update` will say what to add to it
    tests = [path for result in snapshot.results for path in result.tests]
    return Gaps(lacking, broken, tests, snapshot.skipped)


def _refuse_if_they_may_be_required(lacking: Mapping[str, Skip], config: Config) -> None:
    is_optional = matcher(config.optional)
    for path, skip in lacking.items():
        is_for_a_dependency = skip.missing_module and not skip.is_unbuilt
        if is_for_a_dependency and not is_optional(path) and has_unknown_dependencies(config):
            raise ApicompatError(
                f"{path} needs {skip.missing_module}, which {find_python(config)} lacks, and only "
                "a build can tell whether the project requires that; install the project there, "
                f"name another interpreter with --python, or pass --optional {path}"
            )


def _edited_file(file: Path, config: Config, gaps: Gaps) -> bytes | None:
    data = b""
    if file.exists():
        data = read_bytes(file)
    elif has_metadata(config.root) and _goes_without_saying(config):
        return None  # a new pyproject.toml would be shipped, and changes how an older pip builds
    comments = {}
    for path, skip in {**gaps.lacking, **gaps.broken}.items():
        comments[path] = textwrap.shorten(visible(skip.reason), _LONGEST_COMMENT, placeholder="...")
    return with_settings(data, settings_to_save(config), comments, shown(file))


def _goes_without_saying(config: Config) -> bool:
    """Whether later runs would find all the same with no settings."""
    is_usual = config.goldens == default_goldens(config.root, config.pyproject)
    is_found = find_packages(dataclasses.replace(config, packages=())) == list(config.packages)
    return is_usual and is_found and settings_to_save(config).keys() <= {"packages", "goldens"}


def _caveats(config: Config, gaps: Gaps) -> list[str]:
    lines = []
    for heading, skips in ((_LACKING, gaps.lacking), (_BROKEN, gaps.broken)):
        if skips:
            lines.append(heading)
        for path, skip in skips.items():
            lines.append(f"  {path}: {gaps.full_reasons.get(path, skip.reason)}")
    if any(skip.is_unbuilt for skip in gaps.lacking.values()):
        lines.append(f"Some of the package is not built; to guard that too, {HOW_TO_BUILD}.")
    if tests := [path for path in gaps.tests if name_of(path) != "conftest"]:
        lines.append(f"Left out as tests, unless you `include` them: {some_of(tests)}.")
    if "python" in config.from_flags:
        lines.append("--python is not saved, since it differs by machine: pass it to each command.")
    return lines
