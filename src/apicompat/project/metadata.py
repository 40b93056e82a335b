"""The metadata that a project's files declare, or that its wheel has. No build is run."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from apicompat.probe.request import Metadata
from apicompat.project.checkout import Checkout
from apicompat.project.environment import Dependency
from apicompat.project.metadata_files import (
    COMPUTED,
    MetadataFiles,
    back_end_of,
    declared_name,
    import_names_like,
    normalized,
)
from apicompat.project.packages import find_packages
from apicompat.project.shipped import install_record
from apicompat.project.tables import as_list, lookup, string, strings, table_at, table_of_strings
from apicompat.system.errors import ApicompatError

if TYPE_CHECKING:
    from importlib.metadata import Distribution


_REQUIREMENT = re.compile(r"\s*([A-Za-z0-9][\w.-]*)\s*(?:\[(.*?)\])?\s*($|[(<>=!~@;#])")
_EXTRA_IN_MARKER = re.compile(r"""\bextra\s*==\s*["'](.*?)["']""")
_SCRIPT_GROUPS = {"scripts": "console_scripts", "gui-scripts": "gui_scripts"}
_SETUPTOOLS_KEYS = {
    "python_requires": "requires-python",
    "install_requires": "dependencies",
    "extras_require": "optional-dependencies",
    "entry_points": "entry-points",
    "classifiers": "classifiers",
}
_USUAL_PYTHONS = re.compile(r"(?P<sign>\^|>=)(?P<lowest>3\.[\d.]+)(?P<limit>, ?<[\d.]+)?")


def declared_metadata(checkout: Checkout) -> dict[str, Metadata]:
    """Under the name of the project's main package. Empty if it describes no distribution."""
    table = project_table(checkout.files)
    packages = checkout.settings.packages
    if "packages" in checkout.settings.from_flags:  # such a run may be of a part of the project
        packages = tuple(strings(lookup(checkout.pyproject, "tool", "apicompat", "packages")))
    if not string(table.get("name")):
        return {}
    return under_main_package(metadata_in(table), packages or find_packages(checkout))


def installed_table(distribution: Distribution) -> dict[str, Any]:
    """As `[project]` would hold it."""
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
    return {
        "name": distribution.name,
        "version": distribution.version,
        "requires-python": ",".join(distribution.metadata.get_all("Requires-Python") or ()),
        "dependencies": dependencies,
        "optional-dependencies": extras,
        "entry-points": entry_points,
        "classifiers": distribution.metadata.get_all("Classifier") or [],
        "dynamic": [],
    }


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


def metadata_in(table: Mapping[str, Any]) -> Metadata:
    name = normalized(table["name"])
    unread = table.get("dynamic", ())
    clauses = re.sub(r"\s", "", string(table.get("requires-python"))).split(",")
    requires_python = ",".join(sorted(filter(None, clauses), reverse=True))
    dependencies = sorted(_names_in(strings(table.get("dependencies"))) - {name})
    return Metadata(
        name=name,
        version=string(table.get("version")),
        requires_python=None if "requires-python" in unread else requires_python,
        dependencies=None if "dependencies" in unread else dependencies,
        extras=None if "optional-dependencies" in unread else _extras_in(table, name),
        entry_points=None if "entry-points" in unread else _entry_points_in(table),
    )


def requirements_in(table: Mapping[str, Any]) -> dict[str, list[str]]:
    """With their ranges and markers, by extra. What is always required is under the empty name."""
    written = {"": table.get("dependencies"), **table_at(table, "optional-dependencies")}
    terms = {normalized(name): each for name, each in table_at(table, "poetry-terms").items()}
    requirements: dict[str, list[str]] = {}
    for extra, lines in written.items():
        spelled = requirements.setdefault(normalized(extra), [])
        for line in strings(lines):
            of_poetry = terms.get(normalized(line))
            spelled += poetrys_requirements(line, of_poetry) if of_poetry else [line]
    return requirements


def poetrys_requirements(name: str, terms: object) -> list[str]:
    from poetry.core.factory import Factory

    try:
        return [Factory.create_dependency(name, each).to_pep_508() for each in as_list(terms)]
    except (ValueError, LookupError):
        return [name]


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
    for key, group in _SCRIPT_GROUPS.items():
        groups[group] = groups.get(group, {}) | table_of_strings(table.get(key))
    return groups


def project_table(files: MetadataFiles) -> dict[str, Any]:
    """As `[project]` would hold it, whatever the back end. What can't be read is `dynamic`."""
    pyproject = files.pyproject
    poetry_name = lookup(pyproject, "tool", "poetry", "name")
    if back_end_of(pyproject) == "poetry" or poetry_name:
        of_back_end = _table_of_poetry(lookup(pyproject, "tool", "poetry"))
    else:
        of_back_end = _table_of_setuptools(files)
    static = pyproject.get("project")
    if not isinstance(static, Mapping):
        return of_back_end
    table = {**static, "name": declared_name(pyproject), "dynamic": []}
    if "poetry" in pyproject.get("tool", ()):
        for key in of_back_end.keys() - static.keys():
            table[key] = of_back_end[key]
    for key in strings(static.get("dynamic")):
        source = "entry-points" if key in _SCRIPT_GROUPS else key
        if source in of_back_end and source not in of_back_end["dynamic"]:
            table[source] = of_back_end[source]
        else:
            table["dynamic"].append(source)
    return table


def _table_of_poetry(poetry: object) -> dict[str, Any]:
    dependencies = table_at(poetry, "dependencies")
    python = string(dependencies.pop("python", ""))
    extras = table_at(poetry, "extras")
    required = _names_in(name for name, terms in dependencies.items() if not _is_optional(terms))
    for names in extras.values():  # the wheel requires these only with the extra, optional or not
        required -= _names_in(strings(names))
    scripts = {}
    for name, target in table_at(poetry, "scripts").items():
        if lookup(target, "type") != "file":
            scripts[name] = lookup(target, "reference") or lookup(target, "callable") or target
    return {
        "name": lookup(poetry, "name"),
        "version": lookup(poetry, "version"),
        "requires-python": _requires_python(python),
        "dependencies": sorted(required),
        "optional-dependencies": extras,
        "entry-points": {"console_scripts": scripts} | table_at(poetry, "plugins"),
        "poetry-terms": dependencies,
        "dynamic": [],
    }


def _is_optional(terms: object) -> bool:
    return all(lookup(each, "optional") for each in as_list(terms))


def _requires_python(constraint: str) -> str:
    """Poetry's syntax, as the wheel would put it. The usual forms spare `check` a slow import."""
    usual = _USUAL_PYTHONS.fullmatch(constraint)
    if not constraint or (usual and usual["sign"] == ">="):
        return constraint
    if usual and not usual["limit"]:
        return f">={usual['lowest']},<4.0"
    from poetry.core.constraints.version import parse_marker_version_constraint
    from poetry.core.version.helpers import format_python_constraint

    try:
        return format_python_constraint(parse_marker_version_constraint(constraint)).lstrip("*")
    except ValueError:
        raise ApicompatError(
            f'Poetry can\'t read `python = "{constraint}"` in [tool.poetry.dependencies]'
        ) from None


def _table_of_setuptools(files: MetadataFiles) -> dict[str, Any]:
    """A key that none of them has is left out, and one that is computed is under `dynamic`."""
    arguments = {**_in_setup_cfg(files), **files.setup_arguments, **_in_named_files(files)}
    table: dict[str, Any] = {"name": files.name, "dynamic": []}
    for argument, key in _SETUPTOOLS_KEYS.items():
        value = arguments.get(argument, COMPUTED if "**" in arguments else None)
        if value is COMPUTED:
            table["dynamic"].append(key)
        elif value is not None:
            table[key] = value
    for key in table.keys() & {"dependencies", "classifiers"}:
        table[key] = _lines(table[key], files)
    if isinstance(extras := table.get("optional-dependencies"), Mapping):
        _add_extras(table, extras, files)
    if "entry-points" in table:
        table["entry-points"] = _entry_points(table["entry-points"], files)
    return table


def _in_setup_cfg(files: MetadataFiles) -> dict[str, Any]:
    sections = files.setup_cfg
    arguments: dict[str, Any] = {}
    for name in _SETUPTOOLS_KEYS:
        section = "metadata" if name == "classifiers" else "options"
        if value := sections.get(f"options.{name}") or lookup(sections, section, name):
            arguments[name] = value
    return arguments


def _in_named_files(files: MetadataFiles) -> dict[str, Any]:
    dynamic = lookup(files.pyproject, "tool", "setuptools", "dynamic")
    arguments: dict[str, Any] = {}
    for argument in ("install_requires", "entry_points"):
        if names := strings(lookup(dynamic, _SETUPTOOLS_KEYS[argument], "file")):
            arguments[argument] = _text_of(names, files)
    if isinstance(extras := lookup(dynamic, "optional-dependencies"), Mapping):
        arguments["extras_require"] = {
            name: _text_of(strings(lookup(each, "file")), files) for name, each in extras.items()
        }
    return arguments


def _add_extras(table: dict[str, Any], extras: Mapping[Any, Any], files: MetadataFiles) -> None:
    """A key may end in a marker, and with no name before that its lines are required."""
    table["optional-dependencies"] = named = dict[str, list[str]]()
    for key, value in extras.items():
        name, _, marker = string(key).partition(":")
        lines = _lines(value, files)
        if marker:
            lines = [f"{line.partition(';')[0]}; {marker}" for line in lines]
        (named if name else table).setdefault(name or "dependencies", []).extend(lines)


def _entry_points(value: object, files: MetadataFiles) -> Mapping[str, Mapping[str, str]]:
    if not isinstance(value, Mapping):  # the text of an entry_points.txt
        _, *parts = re.split(r"(?m)^\[(.+)\]$", "\n".join(_lines(value, files)))
        value = dict(zip(parts[::2], parts[1::2], strict=True))
    groups = {}
    for group, entries in value.items():
        pairs = (line.partition("=") for line in _lines(entries, files))
        groups[str(group)] = {name.strip(): target.strip() for name, _, target in pairs if target}
    return groups


def _lines(value: object, files: MetadataFiles) -> list[str]:
    text = "\n".join(strings(list(value) if isinstance(value, tuple | set) else value))
    if text.startswith("file:"):
        text = _text_of(text.removeprefix("file:").split(","), files)
    return [line.strip() for line in text.splitlines()]


def _text_of(names: Iterable[str], files: MetadataFiles) -> str:
    return "\n".join(files.text(name.strip()) for name in names)


def entry_point_targets(table: Mapping[str, Any]) -> list[str]:
    """Such as `pkg.cli:main`, for its scripts too."""
    groups = _entry_points_in(table)
    return [target for group in groups.values() for target in group.values()]
