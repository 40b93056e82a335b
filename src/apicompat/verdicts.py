"""The way in to the rules, for two APIs of any dialect and format."""

from __future__ import annotations

from apicompat.model.api import Api, in_format
from apicompat.model.findings import Finding
from apicompat.rules.comparison import compare_apis
from apicompat.rules.start import across_starts, start_of
from apicompat.system.errors import ApicompatError
from apicompat.tensorflow.comparison import compare_tensorflow_apis
from apicompat.tensorflow.restating import restate
from apicompat.upgrading.restating import as_format1
from apicompat.upgrading.serving import with_old_calls_served


def compare(old: Api, new: Api) -> list[Finding]:
    """Every difference between two APIs, worst first. Empty only if they are equal."""
    before, after = _in_one_format(old, new)
    if old.dialect == "tensorflow":
        return compare_tensorflow_apis(before, after)
    findings = compare_apis(before, after)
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
    if old.dialect == "tensorflow":
        return in_format(old, 1), in_format(new, 1)
    if old.format < new.format:
        return old, with_old_calls_served(as_format1(new, old), old, new)
    if new.format < old.format:
        return as_format1(old, new), new
    return old, new
