"""What a report shows beside a finding: the object in each version, and its place in the source."""

from __future__ import annotations

import dataclasses

from apicompat.model.api import ApiObject, Attribute, Function, Location, Signature
from apicompat.model.findings import Finding
from apicompat.model.paths import upwards_from
from apicompat.resolve.versions import Versions
from apicompat.resolve.view import View


def with_sides(finding: Finding, old: ApiObject | None, new: ApiObject | None) -> Finding:
    return dataclasses.replace(
        finding,
        old=show(old),
        new=show(new),
        old_signature=_signature(old),
        new_signature=_signature(new),
    )


def show(api_object: ApiObject | None) -> str | None:
    """As a Python programmer would write it."""
    if isinstance(api_object, Function):
        forms = [api_object.signature] if api_object.signature else api_object.overloads
        return "; ".join(map(str, forms)) or None
    if not isinstance(api_object, Attribute):
        return None
    details = ""
    if api_object.annotation:
        details += f": {api_object.annotation}"
    if value := api_object.content or api_object.alias_of:
        details += f" = {value}"
    return api_object.name + details if details else None


def _signature(api_object: ApiObject | None) -> Signature | None:
    if isinstance(api_object, Function) and api_object.forms:
        return api_object.forms[0]
    return None


def with_module(finding: Finding, versions: Versions) -> Finding:
    for path in upwards_from(finding.path):
        if path in versions.new.api.modules or path in versions.old.api.modules:
            return dataclasses.replace(finding, module=path)
    return finding


def with_location(finding: Finding, view: View) -> Finding:
    """The nearest place in the new source. Only live code has any."""
    is_call = finding.old_signature is not None
    for path in upwards_from(finding.path):
        if location := _location(path, view, is_call=is_call and path == finding.path):
            return dataclasses.replace(finding, file=location[0], line=location[1])
    return finding


def _location(path: str, view: View, *, is_call: bool) -> Location | None:
    hints = view.api.hints
    target = view.resolve(path)
    home = target.path if target else path
    candidates = [path, home]
    if is_call:
        candidates = [f"{home}.__init__", f"{home}.__new__", *candidates]
    for each in candidates:
        if each in hints.locations:
            return hints.locations[each]
    if home in hints.module_files:
        return hints.module_files[home], 1
    return None
