"""`minimums`: the lines of a project that need more than its requirements ask for."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Mapping, Sequence
from importlib.metadata import PathDistribution
from pathlib import Path

from packaging.requirements import Requirement
from packaging.version import Version

from apicompat.install.installer import Installer
from apicompat.model.distribution import is_for_development
from apicompat.model.findings import BREAKING, Finding
from apicompat.project.checkout import Checkout
from apicompat.project.dependencies import local_names
from apicompat.project.environment import Environment, InstallRecord
from apicompat.project.layout import has_code
from apicompat.project.metadata import installed_table, project_table, requirements_in
from apicompat.project.metadata_files import normalized
from apicompat.project.packages import choose_packages, source_paths
from apicompat.project.settings import Settings
from apicompat.project.shipped import install_record
from apicompat.release.minimums import Minimum, check_minimum
from apicompat.release.policy import Policy
from apicompat.report.outcome import Outcome, tally
from apicompat.sides.callers import find_sources, parsed_requirements
from apicompat.source.imports import top_level_imports
from apicompat.system.errors import ApicompatError, some_of
from apicompat.system.files import read_bytes
from apicompat.system.progress import Progress

_LOWER_BOUNDS = (">=", ">", "==", "===", "~=")
_OF_TESTS = re.compile(r"tests|conftest\.py|test_.*\.py")
# Why a dependency is not compared, by its `state` in JSON.
_PASSED_OVER = {
    "unbounded": "No lower bound",
    "optional": "Optional, and not installed",
    "unused": "Not imported by the project",
    "local": "Not from an index",
}


def minimums(checkout: Checkout, progress: Progress, names: Sequence[str]) -> Outcome:
    packages = choose_packages(checkout)
    files = _own_files(checkout, packages)
    imported = {name for file in files for name in top_level_imports(read_bytes(file))}
    installer = Installer(checkout, progress)
    records = Environment(installer.python).records()
    declared, optional = _declared(checkout, packages, installer.interpreter.markers)
    plain = _for_dependencies(checkout, installer.python)
    findings: list[Finding] = []
    entries, lines, errors = [], [], []
    policy = Policy(checkout.settings)
    for name, requirement in declared.items():
        if names and name not in map(normalized, names):
            continue
        record = records.get(name)
        is_optional = name in optional and not names
        state = _state_of(requirement, record, is_optional, imported, checkout)
        entries.append(
            {"name": name, "requirement": f"{name}{requirement.specifier}", "state": state}
        )
        if state != "compared":
            continue
        try:
            if record is None:
                raise ApicompatError(f"{installer.python} lacks it; install it, or use --python")
            found = check_minimum(requirement, record, files, installer, plain, progress)
        except ApicompatError as error:
            entries[-1]["state"] = "failed"
            errors.append(f"{name} can't be checked: {error}")
        else:
            entries[-1] |= {"compared": found.compared, "needed": found.needed}
            findings += found.findings
            lines.append(_line_on(name, requirement, record.version, found))
            # A bound that is known to be too low has to rise past the unread releases anyway.
            fails = any(each.severity is BREAKING for each in policy.apply(found.findings))
            if found.problem and not fails:
                entries[-1]["state"] = "failed"
                errors.append(
                    f"{name} can't be checked below {found.compared}, so raise its lower bound "
                    f"or use an older --python: {found.problem}"
                )
    findings = policy.apply(findings)
    findings.sort(key=lambda each: (each.file, each.line))
    return Outcome(
        "minimums",
        findings,
        [each for each in findings if each.severity is BREAKING],
        summary=[*lines, *_passed_over(entries), *_verdict(findings, bool(lines), errors)],
        own_errors=errors,
        answer={"dependencies": entries},
    )


def _state_of(
    requirement: Requirement,
    record: InstallRecord | None,
    is_optional: bool,
    imported: set[str],
    checkout: Checkout,
) -> str:
    """Whether it is to be compared, or else a key of `_PASSED_OVER`."""
    if requirement.url or normalized(requirement.name) in local_names(checkout):
        return "local"
    if not any(each.operator in _LOWER_BOUNDS for each in requirement.specifier):
        return "unbounded"
    if record is None:
        return "optional" if is_optional else "compared"
    provided = record.import_names()
    return "unused" if provided and imported.isdisjoint(provided) else "compared"


def require_checked(names: Sequence[str], outcome: Outcome) -> Outcome:
    """With an error if nothing was compared. In a workspace, one member is enough."""
    if outcome.errors:
        return outcome
    entries = outcome.answer["dependencies"]
    for name in names:
        if not any(each["name"] == normalized(name) for each in entries):
            raise ApicompatError(f"the project declares no dependency {name!r} for this Python")
    if any(each["state"] == "compared" for each in entries):
        return outcome
    error = "nothing was checked: only an imported dependency with a lower bound can be compared"
    return dataclasses.replace(outcome, own_errors=[error])


def _own_files(checkout: Checkout, packages: Sequence[str]) -> list[Path]:
    """Those that users run, and so not the tests."""
    twins = [f"_{each}" for each in packages]  # `_pytest` is part of `pytest`
    files = []
    for place in filter(Path.exists, source_paths(checkout, [*packages, *twins])):
        for file in find_sources([place])[0] if place.is_file() or has_code(place) else ():
            parts = file.relative_to(place).parts
            if file.suffix == ".py" and not any(map(_OF_TESTS.fullmatch, parts)):
                files.append(file)
    if not files:
        raise ApicompatError(f"found no source of {some_of(packages)}")
    return files


def _declared(
    checkout: Checkout, packages: Sequence[str], markers: Mapping[str, str]
) -> tuple[dict[str, Requirement], set[str]]:
    """By name, for this Python, and the names that only extras have.

    A use may lie anywhere, so a name that several extras have goes by the first of them.
    """
    table = project_table(checkout.project_files)
    if "dependencies" in table["dynamic"]:
        if (record := install_record(checkout)) is None:
            raise ApicompatError("only a build tells the project's dependencies; install it first")
        table = installed_table(PathDistribution(record.folder))
    declared: dict[str, Requirement] = {}
    extras: dict[str, str] = {}
    for extra, lines in requirements_in(table).items():
        if is_for_development(extra, packages[0], ()):
            continue
        for each in parsed_requirements(lines):
            name = normalized(each.name)
            applies = not each.marker or each.marker.evaluate({**markers, "extra": extra})
            if applies and name != normalized(table.get("name") or ""):
                if extras.setdefault(name, extra) == extra:
                    declared.setdefault(name, each).specifier &= each.specifier
    return declared, {name for name, extra in extras.items() if extra}


def _for_dependencies(checkout: Checkout, python: str) -> Checkout:
    """Without the settings that say what the project's own API is."""
    settings = Settings(
        python=python,
        timeout=checkout.settings.timeout,
        with_requirements=checkout.settings.with_requirements,
        exclude_newer=checkout.settings.exclude_newer,
    )
    return dataclasses.replace(checkout, settings=settings)


def _line_on(name: str, requirement: Requirement, installed: str, found: Minimum) -> str:
    if found.findings:
        verdict = f"too low; the code needs {name}>={found.needed}"
    elif Version(found.lowest) >= Version(installed):
        verdict = f"{installed} is installed, and no lower one is allowed for this Python"
    elif found.compared == installed:
        verdict = f"nothing below {installed}, which is installed, can be compared"
    else:
        verdict = f"{found.compared} has all that the code uses of {installed}"
    bounds = [each.version for each in requirement.specifier if each.operator in (">=", "~=")]
    if found.problem:
        verdict += f" ({found.lowest} doesn't install or import here)"
    elif found.is_compiled and bounds and Version(found.lowest) > max(map(Version, bounds)):
        verdict += f" (none below {found.lowest} has a wheel for this Python)"
    return f"{name}{requirement.specifier}: {verdict}."


def _passed_over(entries: Sequence[Mapping[str, str]]) -> list[str]:
    lines = []
    for state, words in _PASSED_OVER.items():
        if names := [each["name"] for each in entries if each["state"] == state]:
            lines.append(f"{words}, so not compared: {', '.join(names)}.")
    return lines


def _verdict(findings: Sequence[Finding], has_compared: bool, errors: Sequence[str]) -> list[str]:
    if findings:
        return [f"{tally(findings)}: raise the lower bounds, or guard those lines."]
    if errors:
        return []
    return [
        "No line needs more than is declared." if has_compared else "There is nothing to compare."
    ]
