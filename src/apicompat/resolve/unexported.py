"""Classes that users meet only through other API. They are known by where they are met."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator, Mapping

from apicompat.model.api import Api, Class, Member, Namespace
from apicompat.model.mentions import mentions_by, mentions_in
from apicompat.model.paths import name_of
from apicompat.resolve.view import View


def unexported_successors(old: View, new: View, exported: Mapping[str, Class]) -> dict[str, Class]:
    """For each class that is unexported on either side: the one that now stands where it did."""
    if not any(cls.unexported for view in (old, new) for cls in view.api.classes.values()):
        return {}
    pairs: list[tuple[Namespace, Namespace]] = []
    for path in sorted(old.api.modules.keys() & new.api.modules.keys()):
        pairs.append((old.api.modules[path], new.api.modules[path]))
    pairs += [(old.api.classes[path], cls) for path, cls in exported.items()]
    successors: dict[str, Class] = {}
    sought = old.api.classes.keys() - exported.keys()
    while pairs and sought:
        candidates: dict[str, list[Class]] = {}
        for before, after in pairs:
            for cls, candidate in _met_together(old, new, before, after, sought):
                if cls.path in sought:
                    candidates.setdefault(cls.path, []).append(candidate)
        chosen = {path: _likest(old.api.classes[path], each) for path, each in candidates.items()}
        successors.update(chosen)
        sought -= chosen.keys()
        pairs = [(old.api.classes[path], cls) for path, cls in chosen.items()]
    for path in old.api.classes:  # one that is met in other places now
        if path not in exported and path not in successors and path in new.api.classes:
            successors[path] = new.api.classes[path]
    return successors


def _met_together(
    old: View, new: View, before: Namespace, after: Namespace, sought: set[str]
) -> Iterator[tuple[Class, Class]]:
    for name, member in before.members.items():
        if sought.isdisjoint(path for path, _ in mentions_in(member)):
            continue
        if (counterpart := _member_of(new, after, name)) is None:
            continue
        was = _classes_by_place(old, member)
        now = _classes_by_place(new, counterpart)
        for parameter in was.keys() & now.keys():
            company = {each.path for each in was[parameter]}
            is_sole_result = parameter is None and len(was[parameter]) == 1
            for cls in was[parameter]:
                for candidate in now[parameter]:
                    if _may_continue(cls, candidate, company, is_sole_result=is_sole_result):
                        yield cls, candidate


def _member_of(view: View, namespace: Namespace, name: str) -> Member | None:
    if isinstance(namespace, Class):
        inherited = view.members(namespace).get(name)
        return inherited.member if inherited else None
    target = view.resolve(f"{namespace.path}.{name}")
    return target.object if target and isinstance(target.object, Member) else None


def _classes_by_place(view: View, member: Member) -> dict[str | None, list[Class]]:
    places: dict[str | None, list[Class]] = {}
    for name, parameter in mentions_in(member):
        if cls := view.api.classes.get(name):
            places.setdefault(parameter, []).append(cls)
    return places


def _may_continue(cls: Class, candidate: Class, company: set[str], *, is_sole_result: bool) -> bool:
    """`company` is all that stood in the same place as the class."""
    if name_of(cls.path) == name_of(candidate.path):
        return True
    if not cls.unexported or candidate.path in company:
        return False
    if is_sole_result:
        return True  # whatever it is, callers now get it instead
    return 2 * len(cls.members.keys() & candidate.members.keys()) > len(cls.members)


def _likest(cls: Class, candidates: list[Class]) -> Class:
    def likeness(candidate: Class) -> tuple[bool, int, bool]:
        unshared = len(cls.members.keys() ^ candidate.members.keys())
        return cls.members == candidate.members, -unshared, cls.path == candidate.path

    return max(candidates, key=likeness)


def with_unexported_of(old: Api, new: Api) -> Api:
    """After members were taken over from the old API: with just the classes that are now met."""
    unexported = {
        path: cls for api in (old, new) for path, cls in api.classes.items() if cls.unexported
    }
    if not unexported:
        return new
    classes = {path: cls for path, cls in new.classes.items() if not cls.unexported}
    pending: list[Namespace] = [*new.modules.values(), *classes.values()]
    for namespace in pending:  # which grows
        for _, (name, _) in mentions_by(namespace):
            if name in unexported and name not in classes:
                classes[name] = unexported[name]
                pending.append(unexported[name])
    return dataclasses.replace(new, classes=classes)
