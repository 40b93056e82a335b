"""The names in every module and class, whether or not they are API. Callers use those too."""

from __future__ import annotations

import pkgutil
from collections.abc import Iterable, Mapping
from typing import Any

from ....model.insides import ModuleContents
from ....model.paths import name_of, parent_of
from ....source.facts import names_bound
from ....source.names import Source
from ....source.scopes import SourceFile
from ....source.test_files import may_be_test
from ...runtime.modules import folders_of
from ...runtime.objects import class_dict, identifiers_in, instance_dict, mro
from ...runtime.secrets import Secrets
from ..inventory import Inventory
from .served import Answers, may_serve_unmentioned_names

ModuleFiles = Mapping[str, SourceFile | None]  # None for a module that has no source to read


def module_files(source: Source, imported: Mapping[str, Any]) -> ModuleFiles:
    """Of the imported modules, and of those on disk that aren't."""
    paths = set(imported)
    pending = [(path, folders_of(module)) for path, module in imported.items()]
    for package, folders in pending:  # which grows
        for _, name, is_package in pkgutil.iter_modules(folders):
            path = f"{package}.{name}"
            if is_package and path not in paths and not may_be_test(name):
                pending.append((path, [f"{folder}/{name}" for folder in folders]))
            paths.add(path)
    files = {}
    for path in sorted(paths):
        files[path] = None if may_be_test(name_of(path)) else source.module(path)
    return files


def module_contents(
    files: ModuleFiles,
    imported: Mapping[str, Any],
    answers: Mapping[str, Answers],
    secrets: Secrets,
) -> dict[str, ModuleContents]:
    submodules: dict[str, list[str]] = {}
    for path in files:
        submodules.setdefault(parent_of(path), []).append(name_of(path))
    contents = {}
    for path, file in files.items():
        names = list(submodules.get(path, ()))
        if file:
            names += names_bound(file.facts)  # another host may define more of them than this one
        if path in imported:
            names += identifiers_in(instance_dict(imported[path]))
            names += [name for name, answer in answers[path].items() if answer.is_served]
            is_complete = not may_serve_unmentioned_names(imported[path])
        else:
            is_complete = _shows_all_its_names(file)
        contents[path] = ModuleContents(_without_secrets(names, secrets), is_complete)
    return contents


def _shows_all_its_names(file: SourceFile | None) -> bool:
    if file is None or not file.path.endswith(".py"):
        return False
    return not file.facts.star_imports and "__getattr__" not in file.facts.names


def private_members(inventory: Inventory, secrets: Secrets) -> dict[str, frozenset[str]]:
    members = {}
    for path, cls in inventory.catalogue.classes.items():
        names: list[str] = []
        for ancestor in mro(cls):
            names += identifiers_in(class_dict(ancestor))
            if definition := inventory.statements.find(ancestor):
                names += [*definition.binding.names, *definition.binding.instance_attributes]
        private = [name for name in names if name.startswith("_")]
        members[path] = _without_secrets(private, secrets)
    return members


def _without_secrets(names: Iterable[str], secrets: Secrets) -> frozenset[str]:
    return frozenset(name for name in names if not secrets.gave(name))
