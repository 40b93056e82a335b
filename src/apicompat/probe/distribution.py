"""The distribution's metadata, and its scripts."""

from __future__ import annotations

from collections.abc import Mapping

from ..model.distribution import Distribution, Extra, Part, Script, extras_for_users
from .command_lines import script_of
from .loading.failures import explain
from .loading.loader import Loader
from .loading.skips import note_cause
from .objects import MISSING, attempt
from .request import Metadata

_SCRIPT_GROUPS = ("console_scripts", "gui_scripts")
_PARTS: tuple[Part, ...] = ("requires_python", "dependencies", "extras", "entry_points")
_COMMAND_LINE_LIBRARIES = frozenset({"asyncclick", "click", "cloup", "rich-click", "typer"})


def describe_distribution(metadata: Metadata, loader: Loader) -> Distribution:
    """It imports the scripts' modules, so it comes after all else has been described."""
    declared = [Extra(name, tuple(each)) for name, each in (metadata["extras"] or {}).items()]
    extras = extras_for_users(declared, loader.package, [*loader.modules, *loader.skipped])
    is_optional = any(_COMMAND_LINE_LIBRARIES.intersection(each.dependencies) for each in extras)
    scripts = {}
    entry_points = []
    for group, entries in (metadata["entry_points"] or {}).items():
        for name, target in _with_their_modules(entries, loader).items():
            if group not in _SCRIPT_GROUPS:
                entry_points.append(f"{group}:{name}")
            elif script := _script(name, target, loader, is_optional):
                scripts[name] = script
    return Distribution(
        loader.package,
        metadata["name"],
        metadata["requires_python"] or "",
        tuple(metadata["dependencies"] or ()),
        extras,
        tuple(scripts[name] for name in sorted(scripts)),
        tuple(sorted(entry_points)),
        tuple(part for part in _PARTS if metadata[part] is None),
    )


def _with_their_modules(entries: Mapping[str, str], loader: Loader) -> dict[str, str]:
    """An entry whose module is gone is of no more use than none."""
    kept = {}
    for name, text in entries.items():
        target = "".join(text.partition("[")[0].split())
        if loader.files.is_deleted(target.partition(":")[0]):
            loader.notices.append(_names_nothing(name, target))
        else:
            kept[name] = target
    return kept


def _script(name: str, target: str, loader: Loader, is_optional: bool) -> Script | None:
    """`is_optional` is for a command line that needs an extra, and may have a stand-in here."""
    module, _, attributes = target.partition(":")
    try:
        value = loader.import_module(module)
        for attribute in filter(None, attributes.split(".")):
            value = attempt(value, attribute, MISSING)
        script = script_of(name, value, loader)
    except BaseException as error:
        loader.failed_scripts[name] = explain(error, loader.package, "").text
        note_cause(loader.request, loader.files, error)
        return Script(name, unverified=True)
    if value is MISSING and not is_optional:
        loader.notices.append(_names_nothing(name, target))
        return None
    return Script(name, unverified=True) if is_optional and script == Script(name) else script


def _names_nothing(name: str, target: str) -> str:
    return f"{name!r} stands for {target}, which doesn't exist, so it is not recorded"
