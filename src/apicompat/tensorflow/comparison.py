"""The rules' findings on restated goldens, with each cause told once."""

from __future__ import annotations

import dataclasses

from apicompat.model.api import Api, Class
from apicompat.model.findings import Finding, Subject, worst_first
from apicompat.model.paths import name_of, parent_of
from apicompat.resolve import stdlib
from apicompat.rules.comparison import Merger, compare_apis
from apicompat.rules.pair import DETAIL_CHANGED
from apicompat.tensorflow.argspecs import compare_argspecs
from apicompat.tensorflow.restating import private_names, restate


def compare_tensorflow_apis(old: Api, new: Api) -> list[Finding]:
    before, after = restate(old, new)
    findings = compare_apis(before, after, compare_argspecs)
    merger = Merger()
    for finding in sorted(findings, key=lambda each: _prominence(each, old)):
        _add(merger, finding, old, new)
    respelled = sorted(_changed_paths(old, new) - _changed_paths(before, after))
    return worst_first([*merger.findings(), *_respellings(respelled)])


def _class_at(finding: Finding, old: Api, new: Api) -> Class | None:
    """The class that the finding is about or in. One that came or went is a name of its holder."""
    for path in (finding.path, parent_of(finding.path)):
        if path in old.classes and path in new.classes:
            return old.classes[path]
    return None


def _prominence(finding: Finding, old: Api) -> tuple[int, int, str]:
    cls = _class_at(finding, old, old)
    return len(cls.bases) if cls else 0, finding.path.count("."), finding.path


def _add(merger: Merger, finding: Finding, old: Api, new: Api) -> None:
    """There are no aliases and no inheritance: names that changed alike are taken to be one."""
    cls = _class_at(finding, old, new)
    if cls is None:
        twin = old.classes.get(finding.path) or new.classes.get(finding.path)
        key = (name_of(finding.path), finding.old, finding.new, twin and twin.bases)
        merger.add(finding, key)
    elif cls.descriptor is not None:
        merger.add(finding, finding.path)  # a nested message has a golden too, and is told twice
    else:
        kin = _kin(cls)
        key = (finding.path.removeprefix(cls.path), finding.old, finding.new, None)
        merger.add(finding, key, cls, lambda other: not kin.isdisjoint(_kin(other)))


def _kin(cls: Class) -> set[str]:
    """The base that changed may have no golden, so classes are related by any that they share."""
    return {name_of(name) for name in private_names(cls) if not stdlib.find(name)}


def _changed_paths(old: Api, new: Api) -> set[str]:
    before = {(type(each), each.path): each for each in old.namespaces()}
    after = {(type(each), each.path): each for each in new.namespaces()}
    return {key[1] for key in before | after if before.get(key) != after.get(key)}


def _respellings(paths: list[str]) -> list[Finding]:
    if not paths:
        return []
    message = "the golden differs only in private names, or in what its era records"
    finding = DETAIL_CHANGED.finding(paths[0], message, Subject("golden"))
    return [dataclasses.replace(finding, also=tuple(paths[1:]))]
