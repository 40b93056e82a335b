"""The exports of a module as every host has them, whatever this one has made of the module."""

from __future__ import annotations

import sys
import types
from collections.abc import Iterator

from ...model.conditions import ALWAYS, NEVER, Condition
from ...model.hosts import hosts_of
from ...model.paths import is_public_path, name_of, parent_of, upwards_from
from ...source.facts import bindings_run, has_def_or_class
from ...source.guards import UNTOLD, Choice, varies
from ...source.names import Source
from ...source.scopes import Origin, Scope, SourceFile, defines_class, definition_of
from ...source.statements import Import
from ..exports.fallbacks import is_foreign, is_standard, without_fallbacks
from ..exports.public_names import VERSION, Export, Publicity, PublicModule
from ..inputs.files import submodules
from ..inputs.watching import RECORD
from ..loading.loader import Loader
from ..loading.skips import Blame
from ..objects import is_public, module_dict
from .skeletons import Variant
from .variants import Hosts, is_copied_from_stdlib, standard_variant


def skipped_modules(hosts: Hosts) -> dict[str, PublicModule]:
    """Those that can't be imported here and those below them, as their source shows them."""
    files: dict[str, SourceFile] = {}
    for path in hosts.loader.skipped_modules if hosts.are_all else ():
        if not hosts.loader.skipped[path].is_broken:  # or else it imports nowhere
            files.update(_at_and_below(path, hosts.loader, hosts.source))
    for path in files:
        hosts.skeletons.modules[path] = types.ModuleType(path)
    return {path: _of_skipped(hosts, path, file) for path, file in files.items()}


def _at_and_below(path: str, loader: Loader, source: Source) -> Iterator[tuple[str, SourceFile]]:
    file = source.module(path)
    if file is None:
        return
    yield path, file
    for module in submodules(path, loader.files.folders_of(path)):
        is_public = not module.is_test and not name_of(module.path).startswith("_")
        is_public = is_public and loader.start.has_module(module.path)
        if (is_public or loader.is_included(module.path)) and not loader.is_excluded(module.path):
            yield from _at_and_below(module.path, loader, source)


def with_conditional_exports(hosts: Hosts, path: str, public: PublicModule) -> PublicModule:
    """An imported module, with the names that it exports only on other hosts."""
    file = public.file
    if not hosts.are_all or file is None or not file.path.endswith(".py"):
        return public
    exports = {}
    for name in sorted(public.exports.keys() | _perhaps_elsewhere(hosts, file, public)):
        live = public.exports.get(name)
        variants = _variants(hosts, f"{path}.{name}", file, name, live)
        if variants is not None:
            live = _keep(hosts, f"{path}.{name}", variants, live or _blank(hosts, file, name))
        if live is not None:
            exports[name] = live
    dropped = [name for name in public.exports if name not in exports]
    unexported = [name for name in public.unexported if name not in exports]
    absent = [name for name in public.absent if name not in exports]
    return public._replace(
        exports=exports, unexported=(*unexported, *dropped), absent=tuple(absent)
    )


def _of_skipped(hosts: Hosts, path: str, file: SourceFile) -> PublicModule:
    exports = {}
    names: set[str] = set()
    if file.path.endswith(".py"):  # a stub may have more names than its compiled module
        names = hosts.source.stars.bound_names(file) | _listed(hosts, file).keys()
    for name in sorted(names):
        when = _when_exported(hosts, f"{path}.{name}", file, name, is_exported_here=False)
        if when == NEVER:
            continue
        variants = _from_source(hosts, file, name, when)
        if export := _keep(hosts, f"{path}.{name}", variants, _blank(hosts, file, name)):
            exports[name] = export
    unexported = tuple(sorted(names - exports.keys()))
    has_all = "__all__" in file.facts.names and hosts.loader.start.is_whole(path)
    return PublicModule(hosts.skeletons.modules[path], file, has_all, exports, unexported)


def _perhaps_elsewhere(hosts: Hosts, file: SourceFile, public: PublicModule) -> set[str]:
    """The names that another host may export, though this one doesn't."""
    present = module_dict(public.module)
    absent = hosts.source.stars.bound_names(file).difference(present)
    return absent | _listed(hosts, file).keys()


def _listed(hosts: Hosts, file: SourceFile) -> dict[str, Condition]:
    listing = hosts.source.stars.listing(file)
    return listing.entries if listing else {}


def _variants(
    hosts: Hosts, path: str, file: SourceFile, name: str, live: Export | None
) -> list[Variant] | None:
    """None if the import shows what every host has."""
    if live and is_copied_from_stdlib(file, name, live.value):
        return []
    when = _when_exported(hosts, path, file, name, is_exported_here=live is not None)
    if when == NEVER:
        return None
    choices = hosts.source.choices_of(Scope(file), name)
    if any(_fails_everywhere(hosts, each) for each in choices):
        return None
    if when != ALWAYS or varies(choices) or any(_is_unsteady(hosts, each) for each in choices):
        return _from_source(hosts, file, name, when)
    if live and has_def_or_class(file.facts, name) and _is_mere_import(hosts, file, name, choices):
        return []  # its fallback is for a Python that is dead
    if live and (standard := standard_variant(live.value, live.origin, choices)):
        return [standard]
    return None


def _is_unsteady(hosts: Hosts, choice: Choice) -> bool:
    origin = choice.origin
    return origin is UNTOLD or hosts.skeletons.has_varying_base(definition_of(origin))


def _when_exported(
    hosts: Hosts, path: str, file: SourceFile, name: str, *, is_exported_here: bool
) -> Condition:
    if not is_exported_here and not hosts.loader.start.has_name(parent_of(path), name):
        return NEVER
    if name in _listed(hosts, file):
        when = _listed(hosts, file)[name]
    elif is_exported_here or _is_public_unlisted(hosts, path, file, name):
        when = ALWAYS
    else:
        return NEVER
    return NEVER if hosts.loader.is_excluded(path) else when


def _is_public_unlisted(hosts: Hosts, path: str, file: SourceFile, name: str) -> bool:
    if hosts.loader.is_named_by_include(path) or hosts.loader.start.lists(path):
        return True
    publicity = Publicity(file.module, file, hosts.source)
    if name == VERSION:
        return publicity.offers_version()
    if hosts.source.stars.listed(file) is not None:
        return False
    if name not in file.facts.names:  # it comes from a star import
        is_passed_on = publicity.reexports or _is_implicit(hosts, file, name)
        return is_public(name) and is_passed_on and _is_meant_for_star(hosts, file, name)
    return publicity.is_public(name, None) or publicity.is_implicit_export(name)


def _is_implicit(hosts: Hosts, file: SourceFile, name: str) -> bool:
    publicity = Publicity(file.module, file, hosts.source)
    if "__all__" in file.facts.names or not publicity.may_have_implicit_exports():
        return False
    if name in file.facts.names:
        return publicity.is_implicit_export(name) and not publicity.is_public(name, None)
    stars = hosts.source.stars.imports_of(file, name)
    givers = [file.absolute(star.module) for star in stars]
    return not publicity.reexports and any(map(publicity.passes_on, givers))


def _is_meant_for_star(hosts: Hosts, file: SourceFile, name: str) -> bool:
    choices = hosts.source.choices_of(Scope(file), name)
    return any(each.origin.definition for each in choices)


def _from_source(hosts: Hosts, file: SourceFile, name: str, when: Condition) -> list[Variant]:
    choices = hosts.source.choices_of(Scope(file), name)
    if all(_is_submodule(hosts, file, name, each.origin) for each in choices):
        return _unbound(hosts, file, name, when)
    kept = without_fallbacks(choices, hosts.source.owns)
    if _is_mere_import(hosts, file, name, kept) and not _is_chosen_by_a_setting(choices):
        return []
    kept = [Choice(when & each.when, each.origin) for each in kept if _may_exist(hosts, each)]
    variants = hosts.skeletons.variants(kept)
    origin = hosts.source.lookup(file, name)
    if origin and not varies(choices) and choices[0].origin is not UNTOLD:
        # As the import would have it.
        return [each._replace(origin=origin) for each in variants]
    return variants


def _is_submodule(hosts: Hosts, file: SourceFile, name: str, origin: Origin) -> bool:
    """Users can import it whether or not the package has, if it is listed."""
    is_below = origin.definition is None and origin.dotted == f"{file.module}.{name}"
    return is_below and hosts.source.module(origin.dotted) is not None


def _unbound(hosts: Hosts, file: SourceFile, name: str, when: Condition) -> list[Variant]:
    """A name in `__all__` that is a submodule, or that is made at run time."""
    return hosts.skeletons.variants([Choice(when, Origin(f"{file.module}.{name}"))])


def _is_mere_import(hosts: Hosts, file: SourceFile, name: str, choices: list[Choice]) -> bool:
    """Another package's name or a public module's, which a fallback made look like its own."""
    imports = [each for each in bindings_run(file.facts, name) if isinstance(each, Import)]
    if name in _listed(hosts, file) or not imports or any(each.is_explicit for each in imports):
        return False
    if name in module_dict(sys.modules.get(file.module)).get("__all__", ()):
        return False
    if all(is_foreign(each, hosts.source.owns) for each in choices):
        return True
    if varies(choices) or file.is_package or not has_def_or_class(file.facts, name):
        return False
    definition = choices[0].origin.definition
    is_borrowed = definition is not None and definition.file is not file
    return is_borrowed and is_public_path(file.imported_by(imports[0]))


def _may_exist(hosts: Hosts, choice: Choice) -> bool:
    """Not if it is looked for in one of the package's modules that plainly lacks it."""
    origin = choice.origin
    if origin.definition or not hosts.source.owns(origin.dotted):
        return True
    if hosts.source.module(origin.dotted):
        return True
    home = hosts.source.module(parent_of(origin.dotted))
    if home is None:  # a platform's extension module leaves no trace on the others
        return choice.when.is_about_hosts or not hosts.loader.files.is_deleted(origin.dotted)
    return not home.path.endswith(".py") or hosts.source.stars.makes_names(home)


def _fails_everywhere(hosts: Hosts, choice: Choice) -> bool:
    """A `try` hides an import that is broken just as well as one that lacks a dependency."""
    failures = RECORD.failures
    for module in upwards_from(choice.origin.dotted) if failures else ():
        if module in failures and Blame(hosts.loader.files).is_own_fault(failures[module]):
            return True
    return False


def _blank(hosts: Hosts, file: SourceFile, name: str) -> Export:
    unlisted = "__all__" in file.facts.names and name not in _listed(hosts, file)
    listing = hosts.source.stars.listing(file)
    unlisted = unlisted and name != VERSION and bool(listing and listing.is_complete)
    return Export(None, None, unlisted=unlisted, implicit=_is_implicit(hosts, file, name))


def _keep(hosts: Hosts, path: str, variants: list[Variant], model: Export) -> Export | None:
    if not variants:
        return None
    hosts.exports[path] = [model._replace(**each._asdict()) for each in variants]
    return hosts.exports[path][0]


def _is_chosen_by_a_setting(choices: list[Choice]) -> bool:
    """The module's own class is then no fallback for an import that may fail."""
    first = choices[0]
    is_understood = all("import" in each.text or hosts_of(each.text) for each in first.when.tests)
    if is_understood or is_standard(first):
        return False
    return any(defines_class(each.origin.definition) for each in choices)
