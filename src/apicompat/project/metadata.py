"""The metadata that a project's files declare, or that its wheel has. No build is run."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from apicompat.probe.request import Metadata
from apicompat.project.checkout import Checkout
from apicompat.project.environment import Dependency
from apicompat.project.metadata_files import MetadataFiles, import_names_like, normalized
from apicompat.project.packages import find_packages
from apicompat.project.project_table import SCRIPT_GROUPS, project_table
from apicompat.project.shipped import install_record
from apicompat.project.tables import lookup, string, strings, table_at, table_of_strings

if TYPE_CHECKING:
    from importlib.metadata import Distribution


_REQUIREMENT = re.compile(r"\s*([A-Za-z0-9][\w.-]*)\s*(?:\[(.*?)\])?\s*($|[(<>=!~@;#])")
_EXTRA_IN_MARKER = re.compile(r"""\bextra\s*==\s*["'](.*?)["']""")


def declared_metadata(checkout: Checkout) -> dict[str, Metadata]:
    """Under the name of the project's main package. Empty if it describes no distribution."""
    table = project_table(checkout.files)
    packages = checkout.settings.packages
    if "packages" in checkout.settings.from_flags:  # such a run may be of a part of the project
        packages = tuple(strings(lookup(checkout.pyproject, "tool", "apicompat", "packages")))
    if not string(table.get("name")):
        return {}
    return under_main_package(_metadata_in(table), packages or find_packages(checkout))


def installed_metadata(distribution: Distribution) -> Metadata:
    extras: dict[str, list[str]] = {}
    for name in distribution.metadata.get_all("Provides-Extra") or ():
        extras[normalized(name)] = []
    dependencies = []
    for requirement in distribution.requires or ():
        names = _EXTRA_IN_MARKER.findall(requirement)
        for name in names:
            extras.setdefault(normalized(name), []).append(requirement)
        if not names:
            dependencies.append(requirement)
    entry_points: dict[str, dict[str, str]] = {}
    for each in distribution.entry_points:
        entry_points.setdefault(each.group, {})[each.name] = each.value
    table = {
        "name": distribution.name,
        "requires-python": ",".join(distribution.metadata.get_all("Requires-Python") or ()),
        "dependencies": dependencies,
        "optional-dependencies": extras,
        "entry-points": entry_points,
    }
    return _metadata_in(table)


def under_main_package(metadata: Metadata, packages: Sequence[str]) -> dict[str, Metadata]:
    """That is the one named like the distribution, or else the first."""
    likely = import_names_like(metadata["name"])
    namesakes = [each for each in packages if each.lower() in likely]
    return dict.fromkeys(sorted(namesakes or packages)[:1], metadata)


def required_dependencies(checkout: Checkout) -> list[Dependency]:
    """As the project's files declare them, or else as they were when it was installed."""
    declared = _declared_dependencies(checkout.files)
    if declared is not None:
        return declared
    record = install_record(checkout)
    installed = _dependencies_in(record.requirements() if record else ())
    return [each._replace(is_as_installed=True) for each in installed]


def has_unknown_dependencies(checkout: Checkout) -> bool:
    """Whether only a build would tell, and none has been installed."""
    return _declared_dependencies(checkout.files) is None and install_record(checkout) is None


def _declared_dependencies(files: MetadataFiles) -> list[Dependency] | None:
    """None if the build works them out."""
    pyproject = files.pyproject
    of_poetry = lookup(pyproject, "tool", "poetry", "dependencies")
    if isinstance(of_poetry, Mapping) and lookup(pyproject, "project", "dependencies") is None:
        return _required_by_poetry(of_poetry)
    table = project_table(files)
    if "dependencies" in table["dynamic"]:
        return None
    of_old_flit = strings(lookup(pyproject, "tool", "flit", "metadata", "requires"))
    return _dependencies_in(strings(table.get("dependencies")) + of_old_flit)


def _dependencies_in(requirements: Iterable[str]) -> list[Dependency]:
    dependencies = []
    for match in filter(None, map(_REQUIREMENT.match, requirements)):
        bounds, _, marker = match.string[match.end(1) :].partition(" #")[0].partition(";")
        dependencies.append(Dependency(normalized(match[1]), marker.strip(), bounds.strip()))
    return dependencies


def _required_by_poetry(table: Mapping[str, Any]) -> list[Dependency]:
    """Only those that hold everywhere: Poetry has a syntax of its own for conditions."""
    dependencies = []
    for name, terms in table.items():
        is_conditional = any(lookup(terms, key) for key in ("optional", "python", "platform"))
        if name != "python" and not is_conditional and not isinstance(terms, list):
            bounds = "@" if any(lookup(terms, key) for key in ("git", "path", "url")) else ""
            dependencies.append(
                Dependency(normalized(name), string(lookup(terms, "markers")), bounds)
            )
    return dependencies


def _metadata_in(table: Mapping[str, Any]) -> Metadata:
    name = normalized(table["name"])
    unread = table.get("dynamic", ())
    clauses = re.sub(r"\s", "", string(table.get("requires-python"))).split(",")
    requires_python = ",".join(sorted(filter(None, clauses), reverse=True))
    dependencies = sorted(_names_in(strings(table.get("dependencies"))) - {name})
    return Metadata(
        name=name,
        requires_python=None if "requires-python" in unread else requires_python,
        dependencies=None if "dependencies" in unread else dependencies,
        extras=None if "optional-dependencies" in unread else _extras_in(table, name),
        entry_points=None if "entry-points" in unread else _entry_points_in(table),
    )


def _names_in(requirements: Iterable[str]) -> set[str]:
    return {each.name for each in _dependencies_in(requirements)}


def _extras_in(table: Mapping[str, Any], own_name: str) -> dict[str, list[str]]:
    """Some back ends expand an extra that requires other extras, so all are expanded here."""
    written = {
        normalized(name): strings(each)
        for name, each in table_at(table, "optional-dependencies").items()
    }
    extras = {}
    for name in sorted(written):
        included = [name]
        for extra in included:  # which grows
            included += _own_extras(written.get(extra, ()), own_name).difference(included)
        requirements = [each for extra in included for each in written.get(extra, ())]
        extras[name] = sorted(_names_in(requirements) - {own_name})
    return extras


def _own_extras(requirements: Iterable[str], own_name: str) -> set[str]:
    extras: set[str] = set()
    for match in filter(None, map(_REQUIREMENT.match, requirements)):
        if normalized(match[1]) == own_name:
            extras.update(map(normalized, re.findall(r"[\w.-]+", match[2] or "")))
    return extras


def _entry_points_in(table: Mapping[str, Any]) -> dict[str, dict[str, str]]:
    groups = {
        group: table_of_strings(each) for group, each in table_at(table, "entry-points").items()
    }
    for key, group in SCRIPT_GROUPS.items():
        groups[group] = groups.get(group, {}) | table_of_strings(table.get(key))
    return groups
