"""The parameters that a docstring describes, against the real ones."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from apicompat.docs import rules
from apicompat.docs.defaults import contradiction
from apicompat.docs.lines import at_parameter, in_docstring
from apicompat.docs.styles import DocumentedParameter, documented_parameters
from apicompat.model.api import ApiObject, Class, Function, Parameter
from apicompat.model.docstrings import Docstring
from apicompat.model.findings import Finding, Subject
from apicompat.model.paths import parent_of
from apicompat.resolve.binding import Parameters, are_similar, as_called, variadic
from apicompat.resolve.callables import constructors_of
from apicompat.resolve.view import View
from apicompat.resolve.wording import rename_hint

_FORMS_WITHOUT_PARAMETERS = ("enum", "typeddict", "protocol")


@dataclass(frozen=True)
class _Callee:
    """A function or a class, as far as its parameters go."""

    path: str
    parameters: dict[str, Parameter]
    known_names: set[str]  # with those of its overloads, and of the `def` under a decorator
    attributes: set[str]  # and what its instances take: a class's docstring may describe those too
    is_class: bool

    def has(self, name: str) -> bool:
        return name in self.known_names or name in self.attributes

    def may_take(self, documented: set[str]) -> bool:
        """Whether the names that it lacks may be meant for its `**kwargs` or its `*args`."""
        parameters = list(self.parameters.values())
        if variadic(parameters, "var_keyword"):
            return True
        rest = variadic(parameters, "var_positional")
        if rest is None or rest.name in documented:
            return False
        return sum(not self.has(name) for name in documented) > 1  # one for each position


def check_parameters(
    view: View, path: str, api_object: ApiObject, docstrings: Sequence[Docstring], style: str
) -> Iterator[Finding]:
    """A class has several docstrings: its own, and its constructors'."""
    callee = _callee(view, path, api_object, docstrings)
    if callee is None:
        return
    homes: dict[str, Docstring] = {}  # where each name is first documented
    for docstring in docstrings:
        if docstring.text is None or docstring.written_text is None:
            continue
        documented = documented_parameters(docstring.text, style, callee.known_names)
        if documented is None:
            message = "its parameters section can't be read, so it was not checked"
            finding = rules.DOCSTRING_UNPARSED.finding(path, message, Subject("docstring"))
            yield in_docstring(finding, docstring)
            return
        for each in documented:
            homes.setdefault(each.name, docstring)
        # What is copied in at run time was written for something with other parameters.
        if docstring.written_text != docstring.text:
            documented = documented_parameters(docstring.written_text, style, callee.known_names)
        yield from _check_documented(callee, documented or [], docstring)
    yield from _check_left_out(callee, homes, docstrings)


def _callee(
    view: View, path: str, api_object: ApiObject, docstrings: Sequence[Docstring]
) -> _Callee | None:
    forms = _forms(view, path, api_object)
    if not forms:
        return None
    known_names = {"self", "cls"}
    for form in forms:
        known_names.update(each.name for each in form)
    for docstring in docstrings:
        known_names.update(docstring.written_parameters)
    parameters = {each.name: each for each in forms[0]}
    if isinstance(api_object, Class):
        others = {*view.members(api_object), *_taken_by_instances(view, api_object)}
        return _Callee(path, parameters, known_names, others, is_class=True)
    return _Callee(path, parameters, known_names, set(), is_class=False)


def _taken_by_instances(view: View, cls: Class) -> list[str]:
    call = view.members(cls).get("__call__")
    if call is None or not isinstance(call.member, Function):
        return []
    return [each.name for form in call.member.forms for each in form.parameters]


def _forms(view: View, path: str, api_object: ApiObject) -> list[Parameters]:
    """What each of its signatures takes from a caller."""
    if isinstance(api_object, Function) and not api_object.mtype:
        return _forms_of(api_object, is_method=parent_of(path) in view.api.classes)
    forms = []
    if isinstance(api_object, Class) and api_object.form not in _FORMS_WITHOUT_PARAMETERS:
        for constructor in constructors_of(view, api_object):
            forms += _forms_of(constructor.function, is_method=True)
    return forms


def _forms_of(function: Function, *, is_method: bool) -> list[Parameters]:
    return [as_called(function, each, is_method=is_method) for each in function.forms]


def _check_documented(
    callee: _Callee, documented: list[DocumentedParameter], docstring: Docstring
) -> Iterator[Finding]:
    names = {each.name for each in documented}
    for each in documented:
        if each.name in callee.parameters:
            finding = _check_default(callee.path, each, callee.parameters[each.name])
        elif _is_no_plain_entry(each):
            continue
        else:
            finding = _check_unknown(callee, each.name, names)
        if finding:
            yield at_parameter(finding, docstring, each.name)


def _is_no_plain_entry(entry: DocumentedParameter) -> bool:
    """A decorator may still take a deprecated name, and "args, kwargs" means "the rest"."""
    if entry.is_shared and entry.name in ("args", "kwargs"):
        return True
    return "deprecated" in entry.description.lower()


def _check_unknown(callee: _Callee, name: str, documented: set[str]) -> Finding | None:
    if callee.has(name) or callee.may_take(documented):
        return None
    left_out = [each for each in callee.parameters if each not in documented]
    new_name = next((each for each in left_out if are_similar(each, name)), None)
    message = f"it documents {name!r}, which is not a parameter{rename_hint(new_name)}"
    subject = Subject("parameter", (name,))
    return rules.DOCUMENTED_PARAMETER_UNKNOWN.finding(callee.path, message, subject)


def _check_default(
    path: str, documented: DocumentedParameter, parameter: Parameter
) -> Finding | None:
    if documented.is_shared or parameter.is_variadic:
        return None
    stated = contradiction(documented.description, parameter.default)
    if not stated:
        return None
    if parameter.default is None:
        truth = "it is required"
        subject = Subject("default", (parameter.name,), stated)
    else:
        truth = f"the default is {parameter.default}"
        subject = Subject("default", (parameter.name,), stated, str(parameter.default))
    message = f"it says that {parameter.name!r} defaults to {stated}, but {truth}"
    return rules.DOCUMENTED_DEFAULT_WRONG.finding(path, message, subject)


def _check_left_out(
    callee: _Callee, homes: dict[str, Docstring], docstrings: Sequence[Docstring]
) -> Iterator[Finding]:
    """Only where some real parameter is documented, and in the docstring that has the first."""
    describing = [docstring for name, docstring in homes.items() if name in callee.parameters]
    if not describing:
        return
    for name in callee.parameters:
        if name not in homes and _needs_describing(callee, name, docstrings):
            message = f"parameter {name!r} is not documented, though others are"
            subject = Subject("parameter", (name,))
            finding = rules.PARAMETER_UNDOCUMENTED.finding(callee.path, message, subject)
            yield in_docstring(finding, describing[0])


def _needs_describing(callee: _Callee, name: str, docstrings: Sequence[Docstring]) -> bool:
    if callee.parameters[name].is_variadic or name.startswith("_"):
        return False
    written = {written for each in docstrings for written in each.written_parameters}
    if written and name not in written:
        return False  # a decorator adds it, to any number of functions
    if not callee.is_class:
        return True
    as_attribute = re.compile(rf"^\s*(:\w*var )?{re.escape(name)}\b.*:", re.MULTILINE)
    return not any(as_attribute.search(each.text or "") for each in docstrings)
