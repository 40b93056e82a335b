"""Loading a folder of goldens, and working out what would bring it up to date."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from apicompat.errors import ApicompatError
from apicompat.golden import codec, names
from apicompat.golden.folder import Folder, check_limits
from apicompat.model.api import Api, Class, Dialect, Module, Namespace
from apicompat.model.paths import matcher

Parsed = dict[tuple[bytes, Dialect | None], Namespace]


@dataclass(frozen=True)
class Drift:
    """`check` passes exactly when there is nothing to write and nothing to delete."""

    old: Api
    new: Api
    write: Mapping[str, bytes]
    delete: Sequence[str]
    strangers: Sequence[str]  # named like the package's goldens, but not goldens
    repaired: Sequence[str]


def load(folder: Folder, packages: Sequence[str] = (), known: Parsed | None = None) -> Api:
    """Loads that share `known` parse a golden once, though both folders hold it."""
    known = {} if known is None else known
    dialect = folder.dialect()
    files = folder.of_packages(packages) if packages else folder.files
    for name, data in files.items():
        if (data, dialect) not in known:
            label = f"{folder.label}/{name}"
            known[data, dialect] = codec.parse(data, label, dialect or "apicompat")
    parsed = [known[data, dialect] for data in files.values()]
    if dialect is None or not parsed:
        of = f" of {', '.join(packages)}" if packages else ""
        raise ApicompatError(f"no goldens{of} in {folder.label}")
    # A stray copy of a golden must not take the place of the real one.
    ranked = sorted(
        zip(files, parsed, strict=True), key=lambda pair: pair[0] in names.names_for(pair[1].path)
    )
    return _api((namespace for _, namespace in ranked), dialect)


def find_drift(
    folder: Folder, live: Api, packages: Sequence[str], exclude: Sequence[str], *, repair: bool
) -> Drift:
    """With `repair`, a malformed golden counts as absent instead of being an error."""
    ignored = matcher([*exclude, *live.skipped])
    expected = {names.file_name(each, live.modules): each for each in live.namespaces()}
    stored: dict[str, Namespace | None] = {}
    strangers = []
    for name, data in folder.of_packages(packages).items():
        if name in expected and codec.is_rendering(data, expected[name], live.dialect):
            stored[name] = expected[name]
        elif (
            path := expected[name].path if name in expected else folder.claimed_path(name)
        ) is None:
            strangers.append(name)
        else:
            stored[name] = _parse(
                folder, name, path, live.dialect, repair=repair and not ignored(path)
            )
    # What a malformed golden held is unknown, so it is not reported as a change.
    known = (each or expected.get(name) for name, each in stored.items())
    old = _api(filter(None, known), live.dialect)
    new = carry_over(old, live, ignored) if exclude or live.skipped else live
    wanted = {names.file_name(each, new.modules): each for each in new.namespaces()}
    write = {
        name: codec.render(each, live.dialect)
        for name, each in wanted.items()
        if stored.get(name) is not each and stored.get(name) != each
    }
    check_limits(folder.label, {name: len(write.get(name, b"")) for name in wanted})
    repaired = [name for name, each in stored.items() if each is None]
    return Drift(old, new, write, sorted(stored.keys() - wanted.keys()), strangers, repaired)


def _parse(
    folder: Folder, name: str, path: str, dialect: Dialect, *, repair: bool
) -> Namespace | None:
    label = f"{folder.label}/{name}"
    try:
        namespace = codec.parse(folder.files[name], label, dialect)
        if namespace.path != path:
            raise ApicompatError(f"{label}:1: malformed golden: its path should be {path!r}")
    except ApicompatError as error:
        if repair:
            return None
        raise ApicompatError(f"{error}; `apicompat update` rewrites it") from None
    return namespace


def carry_over(old: Api, new: Api, ignored: Callable[[str], bool]) -> Api:
    """The new API, with every ignored path just as the old one has it."""

    def merge(before: Mapping[str, Namespace], after: Mapping[str, Namespace]) -> list[Namespace]:
        merged = [each for path, each in before.items() if ignored(path)]
        for path, each in after.items():
            if not ignored(path):
                earlier = before[path].members if path in before else {}
                members = {n: m for n, m in each.members.items() if not ignored(f"{path}.{n}")}
                members |= {n: m for n, m in earlier.items() if ignored(f"{path}.{n}")}
                merged.append(
                    each if members == each.members else dataclasses.replace(each, members=members)
                )
        return merged

    kept = _api([*merge(old.modules, new.modules), *merge(old.classes, new.classes)], new.dialect)
    return dataclasses.replace(new, modules=kept.modules, classes=kept.classes)


def _api(namespaces: Iterable[Namespace], dialect: Dialect) -> Api:
    found = list(namespaces)
    modules = {each.path: each for each in found if isinstance(each, Module)}
    return Api(modules, {each.path: each for each in found if isinstance(each, Class)}, dialect)
