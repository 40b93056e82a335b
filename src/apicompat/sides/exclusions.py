"""What a comparison of two sides leaves out: excluded paths, and those that a side skipped.

A path is left out by giving the new API whatever the old one has there. So nothing is reported at
that path, whatever refers to it still resolves, and `update` keeps its goldens as they are.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Mapping, Sequence

from apicompat.model.api import Api, Attribute, Member, Module, NamespaceT, in_format
from apicompat.model.formats import are_alike
from apicompat.model.paths import is_private, matcher, name_of, parent_of, within, within_any
from apicompat.probe.result import NOT_COVERED
from apicompat.resolve.unverified import without_doubtful_changes
from apicompat.source.unbuilt import has_generated_name
from apicompat.system.errors import ApicompatError


def left_out_paths(exclude: Sequence[str], *apis: Api) -> list[str]:
    """As globs, each of which also covers what lies below it."""
    paths = list(exclude)
    for api in apis:
        paths += _unseen(api)
    return paths


def recorded_otherwise(goldens: Api, code: Api) -> list[str]:
    """Where goldens of format 2 differ from this code in nothing that it could break.

    They have names that are no API and the values of versions, and lack the private abstract
    methods of a class that was read from its source.
    """
    paths = []
    for path in code.hints.restated:
        before, after = _member_at(path, goldens), _member_at(path, code)
        if after is None:
            is_harmless = path not in code.modules and path not in code.classes
        elif isinstance(after, Attribute):
            is_bare = after == Attribute(after.name, deprecated=after.deprecated)
            is_harmless = is_bare and isinstance(before, Attribute)
        else:
            is_harmless = before is None and _is_private_duty(after)
        if is_harmless:
            paths.append(path)
    unverified = [path for path, module in goldens.modules.items() if module.unverified]
    for path, cls in code.classes.items() if unverified else ():
        if path in goldens.classes and within_any(path, unverified):
            added = cls.members.keys() - goldens.classes[path].members.keys()
            paths += [f"{path}.{name}" for name in added if _is_private_duty(cls.members[name])]
    return paths


def _member_at(path: str, api: Api) -> Member | None:
    for holder in api.modules.get(parent_of(path)), api.classes.get(parent_of(path)):
        if holder and name_of(path) in holder.members:
            return holder.members[name_of(path)]
    return None


def _is_private_duty(member: Member) -> bool:
    return member.is_abstract and is_private(member.name)


def leave_out(
    old: Api, new: Api, exclude: Sequence[str] = (), *, keep_verified: bool = False
) -> Api:
    """The new API, ready to be compared with the old one.

    With `keep_verified`, it keeps what it has imported and the old one has only from the source.
    """
    _refuse_broken(old, new)
    old = _without_deleted(old, new)
    new = _carry_over(old, new, left_out_paths(exclude, old, new))
    return without_doubtful_changes(old, new, keep_verified=keep_verified)


def leave_out_at_the_gate(released: Api, goldens: Api, code: Api, exclude: Sequence[str]) -> Api:
    """The code's API, ready to be compared with a release.

    The gate can leave out less, because a skipped module's goldens stand in for it: a break that
    was recorded on a machine where the module imports must count on every machine.
    """
    _refuse_broken(released, code)
    current = _with_goldens(code, goldens, _unseen(code))
    unknown = [path for path in code.skipped if not _records(current, path)]
    remaining = _without_deleted(released, code)
    current = _carry_over(remaining, current, [*exclude, *unknown, *_unseen(released)])
    return without_doubtful_changes(remaining, current)


def filled_in(code: Api, goldens: Api, generated: Sequence[str]) -> tuple[Api, list[str]]:
    """A commit's API, with what its goldens have where it can't be imported; and those paths.

    `generated` are modules that no commit has.
    """
    if goldens.dialect != code.dialect:
        return code, []
    made = [path for path in goldens.modules if path in generated or has_generated_name(path)]
    absent = [path for path in made if path not in code.modules and parent_of(path) in code.modules]
    paths = [path for path in (*code.skipped, *absent) if _records(goldens, path)]
    api = _with_goldens(code, goldens, [*_unseen(code), *absent])
    return api, [] if api == code else sorted(paths)


def _with_goldens(code: Api, goldens: Api, unseen: Sequence[str]) -> Api:
    """They stand in for what is unseen, and confirm what was only read from its source."""
    if not are_alike(goldens.format, code.format):
        return code  # they would differ from it by their format alone
    recorded = _without_deleted(goldens, code)
    api = without_doubtful_changes(
        recorded, _carry_over(recorded, code, unseen), keep_verified=True
    )
    if goldens.format < code.format and api != code:
        return in_format(api, goldens.format)  # of their part, no later fact is known
    return api


def _unseen(api: Api) -> list[str]:
    """What was skipped, and not read from its source either."""
    return [path for path in api.skipped if not _records(api, path)]


def _records(api: Api, path: str) -> bool:
    """Whether the API has the module, or has the name as more than a mention of a module."""
    if path in api.modules:
        return True
    parent = api.modules.get(parent_of(path))
    if parent is None or name_of(path) not in parent.members:
        return False
    member = parent.members[name_of(path)]
    return not isinstance(member, Attribute) or member.kind != "module"


def _refuse_broken(old: Api, new: Api) -> None:
    """What was never recorded loses nothing by being skipped, whatever the reason."""
    for path, reason in new.hints.broken.items():
        if _records(old, path) or any(within(module, path) for module in old.modules):
            raise ApicompatError(f"importing {path} failed: {reason}; {NOT_COVERED}")


def _without_deleted(old: Api, new: Api) -> Api:
    """The old API, less the modules whose files have gone from a package that the new skipped."""
    contents = new.hints.skipped_contents
    deleted = []
    for path in old.modules:
        if parent_of(path) in contents and name_of(path) not in contents[parent_of(path)]:
            deleted.append(path)
    return _carry_over(Api(), old, deleted)


def with_deleted_modules(old: Api, new: Api) -> Api:
    """The old API, in which a skipped module counts after all if the new side no longer has it."""
    deleted = [path for path in old.skipped if _is_gone(path, new)]
    if not deleted:
        return old
    modules = {**old.modules, **{path: Module(path) for path in deleted}}
    skipped = {path: reason for path, reason in old.skipped.items() if path not in deleted}
    return dataclasses.replace(old, modules=modules, skipped=skipped)


def _is_gone(path: str, new: Api) -> bool:
    """Only live code tells: goldens lack a module that was skipped when they were written."""
    parent = new.modules.get(parent_of(path))
    if parent is None or parent.path not in new.hints.unexported:
        return False
    is_named = name_of(path) in (*parent.members, *new.hints.unexported[parent.path])
    return not is_named and path not in new.modules and path not in new.skipped


def _carry_over(old: Api, new: Api, paths: Sequence[str]) -> Api:
    if not paths:
        return new
    is_left_out = matcher(paths)
    return dataclasses.replace(
        new,
        modules=_merge_namespaces(old.modules, new.modules, is_left_out),
        classes=_merge_namespaces(old.classes, new.classes, is_left_out),
    )


def _merge_namespaces(
    old: Mapping[str, NamespaceT], new: Mapping[str, NamespaceT], is_left_out: Callable[[str], bool]
) -> dict[str, NamespaceT]:
    merged = {path: namespace for path, namespace in old.items() if is_left_out(path)}
    for path, namespace in new.items():
        if not is_left_out(path):
            merged[path] = _merge_members(old.get(path), namespace, is_left_out)
    return merged


def _merge_members(
    old: NamespaceT | None, new: NamespaceT, is_left_out: Callable[[str], bool]
) -> NamespaceT:
    members: dict[str, Member] = {}
    for name, member in new.members.items():
        if not is_left_out(f"{new.path}.{name}"):
            members[name] = member
    if old is not None:
        for name, member in old.members.items():
            if is_left_out(f"{new.path}.{name}"):
                members[name] = member
    if members == new.members:
        return new  # the very object, which later comparisons can pass over by identity
    return dataclasses.replace(new, members=members)
