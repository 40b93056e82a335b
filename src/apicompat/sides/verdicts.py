"""The way in to the rules, for two APIs of any dialect and format."""

from __future__ import annotations

from collections.abc import Iterator

from apicompat.model.api import Api, ApiObject, Attribute, Class, Function, Module, in_format
from apicompat.model.findings import BREAKING, Finding, doubted, worst_first
from apicompat.model.formats import are_alike, as_recorded
from apicompat.model.mentions import mentions_in
from apicompat.model.paths import name_of, parent_of, within_any
from apicompat.resolve.view import View
from apicompat.rules.comparison import across_starts, compare_apis, start_of
from apicompat.sides.dependencies import with_other_paths
from apicompat.sides.exclusions import recorded_otherwise
from apicompat.system.errors import ApicompatError
from apicompat.tensorflow.comparison import compare_tensorflow_apis
from apicompat.tensorflow.restating import restate

_NAME_REMOVALS = ("module-removed", "name-removed", "member-removed")
_DOUBT = "or format {} recorded it in another way"


def compare(old: Api, new: Api) -> list[Finding]:
    """Every difference in what both APIs' formats record, worst first."""
    before, after = _in_one_format(old, new)
    if old.dialect == "tensorflow":
        return compare_tensorflow_apis(before, after)
    findings = compare_apis(before, with_other_paths(before, after))
    if not are_alike(old.format, new.format):
        findings = worst_first(_across_format_1(findings, View(old), View(new)))
    for goldens, code in (old, new), (new, old):
        if goldens.format == 2 and not goldens.hints.module_files and code.hints.module_files:
            findings = worst_first(_across_format_2(findings, goldens, code))
    if new.modules and old.modules and start_of(old) != start_of(new):
        return list(across_starts(old, new, findings))
    return findings


def comparable(old: Api, new: Api) -> tuple[Api, Api]:
    """Both APIs as the rules see them."""
    old, new = _in_one_format(old, new)
    return restate(old, new) if old.dialect == "tensorflow" else (old, new)


def _in_one_format(old: Api, new: Api) -> tuple[Api, Api]:
    if old.dialect != new.dialect:
        raise ApicompatError(
            f"can't compare an API in the {old.dialect} dialect with one in the {new.dialect} "
            "dialect"
        )
    format = 1 if old.dialect == "tensorflow" else min(old.format, new.format)
    return in_format(old, format), in_format(new, format)


def _across_format_2(findings: list[Finding], goldens: Api, code: Api) -> Iterator[Finding]:
    """Only live code tells which of its parts that format recorded in another way."""
    dropped = recorded_otherwise(goldens, code)
    for finding in findings:
        if finding.path in code.hints.restated and finding.path not in dropped:
            yield doubted(finding, _DOUBT.format(2))
        elif not within_any(finding.path, dropped):
            yield finding


def _across_format_1(findings: list[Finding], old: View, new: View) -> Iterator[Finding]:
    """A break stands only where both formats record a thing alike. No removal is left out."""
    for finding in findings:
        before, after = _object_at(finding.path, old), _object_at(finding.path, new)
        is_unknown = _has_later_facts(before, old) or _has_later_facts(after, new)
        if is_unknown and finding.severity is not BREAKING and after is not None:
            continue
        if finding.rule in _NAME_REMOVALS:
            # What a later format lists, format 1 may have missed.
            is_alike = old.api.format == 1 and _is_listed_alike(before, finding.path, old)
        else:
            is_alike = _is_written_out(before, finding.path, old) and _is_written_out(
                after, finding.path, new
            )
        yield finding if is_alike and not is_unknown else doubted(finding, _DOUBT.format(1))


def _object_at(path: str, view: View) -> ApiObject | None:
    target = view.resolve(path)
    return target.object if target else None


def _has_later_facts(api_object: ApiObject | None, view: View) -> bool:
    """Whether it has a field that format 1 lacks, or names a class that format 1 leaves out."""
    if api_object is None:
        return False
    if isinstance(api_object, Module | Class):
        return api_object.unverified or (isinstance(api_object, Class) and api_object.unexported)
    classes = (view.api.classes.get(each.name) for each in mentions_in(api_object))
    return as_recorded(api_object, 1) != api_object or any(cls.unexported for cls in classes if cls)


def _is_listed_alike(api_object: ApiObject | None, path: str, view: View) -> bool:
    """The formats differ in which special names and tests they list, and in what is foreign."""
    if name_of(path).startswith("__") or (isinstance(api_object, Module) and "test" in path):
        return False
    if isinstance(api_object, Attribute) and api_object.alias_of:
        return api_object.alias_of.partition(".")[0] in view.packages
    return not isinstance(api_object, Function) or bool(api_object.forms)


def _is_written_out(api_object: ApiObject | None, path: str, view: View) -> bool:
    """Whether it is a function whose parameters come from a `def`, and not from fields or keys."""
    if not isinstance(api_object, Function) or not api_object.forms:
        return False
    owner = view.api.classes.get(parent_of(path))
    is_generated = name_of(path) == "__init__" and owner is not None and owner.form is not None
    return not is_generated and all(each.name != "Unpack" for each in mentions_in(api_object))
