"""What a project says of its tests: what they require, and how pytest is to collect them."""

from __future__ import annotations

import re
import shlex
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any

from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import SpecifierSet

from apicompat.project.metadata import poetrys_requirements, requirements_in
from apicompat.project.metadata_files import MetadataFiles, files_in, normalized, sections_in
from apicompat.project.tables import as_list, lookup, string, strings, table_at

_FOR_TESTS = re.compile(r"(.*[\W_])?((unit|py)?tests?|testing|testenv)([\W_].*)?")
_NOT_FOR_A_RUN = re.compile(r"typ(e|ing)|mypy|lint|doc|integration|e2e|downstream|min|bench")
_REQUIREMENTS_FILES = "*requirements*.txt *requirements*.in requirements/* test*/req*.txt".split()
# What these would add, a run of the tests has no use for.
_IDLE = re.compile(
    r"(pytest-)?(black|codecov|coveralls|flake8.*|isort|mypy.*|nox|pre-commit|pylint|pyright|ruff"
    r"|tox.*|types-.*|checkdocs|enabler|randomly|random-order|sugar)"
)
_AFFIXES = re.compile(r"^(python-?|py-?)|(-?python|-?py|\d+)$")
# The options that say which tests there are, each with a value. The rest of `addopts` is dropped.
_KEPT_OPTIONS = (
    "-m -k --ignore --ignore-glob --deselect --import-mode --doctest-glob --asyncio-mode --ds"
).split()


def requirements_of_tests(
    project: Path, table: Mapping[str, Any], imported: Collection[str]
) -> list[Requirement]:
    """All of each group that is meant for tests, and from the others what the tests import.

    `table` is the project's metadata. Only names that the project declares are ever given.
    """
    extras = requirements_in(table)
    own_name = normalized(string(table.get("name")))
    wanted = {_stem(each) for each in imported}
    chosen: list[Requirement] = []
    others: dict[str, Requirement] = {}
    for group, lines in [*extras.items(), *_groups_in(project)]:
        is_for_tests = _FOR_TESTS.fullmatch(group.lower()) and not _NOT_FOR_A_RUN.search(group)
        for each in _expanded(lines, own_name, extras):
            if _IDLE.fullmatch(name := normalized(each.name)):
                continue
            if not group:  # the tests may import one that the new version no longer requires
                each.specifier = SpecifierSet()
            if is_for_tests or not group:
                chosen.append(each)
            elif name.startswith("pytest") or _stem(name) in wanted:
                others.setdefault(name, each)
    names = {normalized(each.name) for each in chosen}
    return [*chosen, *(each for name, each in others.items() if name not in names)]


def _stem(name: str) -> str:
    """The same for `PyYAML` and `yaml`, or `python-dateutil` and `dateutil`."""
    return _AFFIXES.sub("", normalized(name)).replace("-", "")


def _expanded(
    lines: list[str], own_name: str, extras: Mapping[str, list[str]]
) -> Iterator[Requirement]:
    """With what the project's own extras hold in their place. Paths and URLs are left out."""
    seen: set[str] = set()
    for line in (pending := list(lines)):  # which grows
        try:
            requirement = Requirement(_without_extra(re.sub(r"^(-e *)?\.(?=\[)", own_name, line)))
        except InvalidRequirement:
            continue
        if normalized(requirement.name) == own_name:
            for extra in set(map(normalized, requirement.extras)) - seen:
                seen.add(extra)
                pending += extras.get(extra, ())
        elif not requirement.url:
            yield requirement


def _without_extra(line: str) -> str:
    """Less its comment, its hashes, and the marker's clause that ties it to an extra."""
    line = re.split(r"\s+(?:#|--hash|\\$)", line.strip())[0]
    clause = r"""extra\s*==\s*["'][^"']*["']"""
    return re.sub(rf"\s+and\s+{clause}|{clause}\s+and\s+|;\s*{clause}\s*$", "", line)


def _groups_in(project: Path) -> Iterator[tuple[str, list[str]]]:
    """Each list of requirements that a tool keeps beside the metadata, with its name."""
    files = files_in(project)
    tool = table_at(files.pyproject, "tool")
    groups = table_at(files.pyproject, "dependency-groups")
    for name in groups:
        yield name, _with_included(name, groups)
    for name, lines in table_at(tool, "pdm", "dev-dependencies").items():
        yield name, strings(lines)
    yield "dev", strings(lookup(tool, "uv", "dev-dependencies"))
    for name, group in table_at(tool, "poetry", "group").items():
        yield name, _of_poetry(lookup(group, "dependencies"))
    yield "dev", _of_poetry(lookup(tool, "poetry", "dev-dependencies"))
    of_hatch = table_at(tool, "hatch", "envs") | table_at(files.toml("hatch.toml"), "envs")
    for name, environment in of_hatch.items():
        lines = strings(lookup(environment, "dependencies"))
        yield name, lines + strings(lookup(environment, "extra-dependencies"))
    yield "test", strings(files.setup_arguments.get("tests_require"))
    yield "test", string(lookup(files.setup_cfg, "options", "tests_require")).splitlines()
    yield from _of_tox(files)
    for pattern in _REQUIREMENTS_FILES:
        for file in filter(Path.is_file, sorted(project.glob(pattern))):
            name = file.relative_to(project).as_posix()
            yield name, files.text(name).splitlines()


def _of_poetry(group: object) -> list[str]:
    return [line for each in table_at(group).items() for line in poetrys_requirements(*each)]


def _with_included(name: str, groups: Mapping[str, Any]) -> list[str]:
    by_name = {normalized(key): as_list(each) for key, each in groups.items()}
    names = [normalized(name)]
    for each in names:  # which grows
        included = (
            normalized(string(lookup(entry, "include-group"))) for entry in by_name.get(each, ())
        )
        names += [other for other in included if other not in names]
    return [line for each in names for line in strings(by_name.get(each))]


def _of_tox(files: MetadataFiles) -> Iterator[tuple[str, list[str]]]:
    """A line for only some of its environments has their names in front."""
    section = lookup(sections_in(files.text("tox.ini")), "testenv")
    tables = [files.toml("tox.toml"), lookup(files.pyproject, "tool", "tox")]
    for base in [section, *(lookup(each, "env_run_base") for each in tables)]:
        lines = "\n".join(strings(lookup(base, "deps"))).splitlines()
        extras = [each for each in "\n".join(strings(lookup(base, "extras"))).splitlines() if each]
        yield "testenv", [*lines, *(f".[{each}]" for each in extras)]
        yield "tox", [re.split(r"[<>=~;]", line.partition(": ")[2])[0] for line in lines]


def pytest_arguments(project: Path) -> list[str]:
    """Its settings hold, but for those that need a plugin or turn a warning into a failure."""
    file, settings = _pytest_settings(files_in(project))
    arguments = ["-c", str(project / file)] if file else []
    for key in ("addopts", "filterwarnings", "required_plugins"):
        arguments += ["-o", f"{key}="]
    if "python_files" not in settings:  # unittest takes `tests.py` and `testing_x.py` too
        arguments += ["-o", "python_files=test*.py *_test.py *_tests.py"]
    options = settings.get("addopts", [])
    words = shlex.split(options, comments=True) if isinstance(options, str) else strings(options)
    for word, following in zip(words, [*words[1:], ""], strict=False):
        if word in _KEPT_OPTIONS or (word == "-p" and following.endswith("pytester")):
            arguments += [word, following]
        elif word.partition("=")[0] in _KEPT_OPTIONS or word.startswith(("-m", "-k")):
            arguments.append(word)
    if "testpaths" not in settings:
        for name in ("bench", "benchmarks", "doc", "docs", "examples", "scripts", "tools"):
            arguments.append(f"--ignore={name}")
    return arguments


def _pytest_settings(files: MetadataFiles) -> tuple[str, Mapping[str, Any]]:
    """From the first file that has them, in pytest's own order."""
    native = table_at(files.pyproject, "tool", "pytest")
    candidates = {
        "pytest.toml": files.toml("pytest.toml").get("pytest"),
        ".pytest.toml": files.toml(".pytest.toml").get("pytest"),
        "pytest.ini": sections_in(files.text("pytest.ini")).get("pytest"),
        ".pytest.ini": sections_in(files.text(".pytest.ini")).get("pytest"),
        "pyproject.toml": native.get("ini_options", native or None),
        "tox.ini": sections_in(files.text("tox.ini")).get("pytest"),
        "setup.cfg": files.setup_cfg.get("tool:pytest"),
    }
    for name, settings in candidates.items():
        if settings is not None:
            return name, table_at(settings)
    return "", {}
