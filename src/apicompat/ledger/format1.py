"""How format 1 worded each finding. Its ledgers hold that sentence and no subject.

So an entry of such a ledger is matched by writing the sentence again from a finding's subject.
These texts are a file format: they stay as they are when a message is reworded, and a rule that
format 1 didn't have needs none.
"""

from __future__ import annotations

from collections.abc import Callable

from apicompat.model.findings import LEFT_OUT_OF_NEW_ALL, Subject
from apicompat.model.paths import name_of

_MOST_CAUSES = 5
_COMPUTED = "one that is computed at run time"
_UNDECIDED = "; can't tell whether that breaks callers"
_ATTRIBUTE_KINDS = {
    "value": "a plain attribute",
    "instance": "an instance attribute",
    "enum_member": "an enum member",
}
_FORMS = {
    "dataclass": "dataclasses.asdict, replace and fields",
    "attrs": "attrs.asdict, evolve and fields",
    "namedtuple": "_asdict, _replace and _fields",
    "typeddict": "plain dicts",
    "protocol": "classes that don't inherit from it",
}
_OPTIONS = {
    "unhashable": "instances are no longer hashable",
    "slots": "it now has __slots__, so instances have no __dict__",
    "frozen": "instances are now frozen",
    "final": "it is now marked final",
    "forbids_extra": "it now rejects unknown fields",
    "weakref_slot": "instances can no longer be weakly referenced",
    "runtime_checkable": "it is no longer runtime-checkable",
    "allows_extra": "it no longer keeps unknown fields",
}


def format1_wording(rule: str, path: str, subject: Subject) -> str | None:
    """None for a finding that format 1 had no words for."""
    if subject.kind == LEFT_OUT_OF_NEW_ALL:  # format 1 had a finding for each name
        subject = Subject("export", (name_of(path),))
    wording = _WORDINGS.get(f"{rule}/{subject.kind}") or _WORDINGS.get(rule)
    if wording is None:
        return None
    if callable(wording):
        return wording(subject)
    first, *others = subject.names or ("",)
    return wording.format(
        kind=subject.kind,
        name=first,
        names=_quoted(*subject.names),
        others=_quoted(*others),
        old=subject.old,
        new=subject.new,
    )


def _quoted(*names: str) -> str:
    texts = list(map(repr, names))
    return " and ".join(filter(None, [", ".join(texts[:-1]), *texts[-1:]]))


def _with_article(word: str | None) -> str:
    return f"an {word}" if str(word)[0] in "aeiou" else f"a {word}"


def _member_removed(subject: Subject) -> str:
    text = f"{subject.kind} {subject.names[0]!r} was removed"
    return f"{text}; == now compares by identity" if subject.names == ("__eq__",) else text


def _inserted(subject: Subject) -> str:
    place = subject.old if str(subject.old).startswith("*") else repr(subject.old)
    if len(subject.names) == 1:
        return f"parameter {subject.names[0]!r} was inserted before {place}"
    return f"parameters {_quoted(*subject.names)} were inserted before {place}"


def _required_count(subject: Subject) -> str:
    text = f"it now has {subject.new} required parameters, not {subject.old}"
    return f"{text}; new: {', '.join(subject.names)}" if subject.names else text


def _default(subject: Subject) -> str:
    new = "one that the source doesn't show" if subject.new == "..." else subject.new
    return f"the default of {subject.names[0]!r} changed from {subject.old} to {new}"


def _value(subject: Subject) -> str:
    new = subject.new or _COMPUTED
    return f"the value of {subject.names[0]!r} changed from {subject.old} to {new}"


def _type(subject: Subject) -> str:
    what = "the return type"
    if subject.kind == "type alias":
        what = repr(subject.names[0])
    elif subject.names:
        what = f"the {subject.kind} of {subject.names[0]!r}"
    if subject.old is None:
        return f"{what} is now declared as {subject.new}"
    if subject.new is None:
        return f"{what} is no longer declared"
    return f"{what} changed from {subject.old} to {subject.new}"


def _attribute_kind(subject: Subject) -> str:
    now, was = (
        _ATTRIBUTE_KINDS.get(str(kind), f"a {kind}".replace("_", " "))
        for kind in (subject.new, subject.old)
    )
    return f"{subject.names[0]!r} is now {now}, not {was}"


def _object_kind(subject: Subject) -> str:
    return f"the {subject.old} is now {_with_article(subject.new)}"


def _target(subject: Subject) -> str:
    was, now = (
        side if "." in str(side) else f"{_with_article(side)} of this package"
        for side in (subject.old, subject.new)
    )
    return f"it was {was} and is now {now}{_UNDECIDED}"


def _form(subject: Subject) -> str:
    if subject.old in _FORMS:
        lost = _FORMS[subject.old]
        return f"it is no longer of the form {subject.old!r}, so {lost} no longer work with it"
    return f"it is now of the form {subject.new!r}, which can't be instantiated as before"


def _harmful_option(subject: Subject) -> str | None:
    return _OPTIONS.get(subject.old or subject.new or "")


def _harmless_option(subject: Subject) -> str:
    if subject.new:
        return f"it now has the option {subject.new!r}"
    return f"it no longer has the option {subject.old!r}"


def _alias(subject: Subject) -> str:
    causes = [str(format1_wording(each.rule, each.path, each.subject)) for each in subject.causes]
    if len(causes) > _MOST_CAUSES:
        causes[_MOST_CAUSES:] = [f"and {len(causes) - _MOST_CAUSES} more"]
    return f"it now stands for {subject.new}, not {subject.old}: {', '.join(causes)}"


def _fact(subject: Subject) -> str:
    """An option of a protobuf field or message."""
    key = "".join(f"[{name!r}]" for name in subject.names)
    if subject.old is None:
        return f"Item {key} added to dictionary."
    if subject.new is None:
        return f"Item {key} removed from dictionary."
    return f'Value of {key} changed from "{subject.old}" to "{subject.new}".'


def _documented_default(subject: Subject) -> str:
    truth = "it is required" if subject.new is None else f"the default is {subject.new}"
    return f"it says that {subject.names[0]!r} defaults to {subject.old}, but {truth}"


def _by_flag(if_true: str, if_false: str) -> Callable[[Subject], str]:
    return lambda subject: if_true if subject.new == "True" else if_false


_TYPE_PARAMETERS = "its type parameters changed from [{old}] to [{new}]"
_RESULT = "a call now gives {new}, not {old}"
_FOR_IMPLEMENTERS = " was added, which implementations must now accept"

# By rule, or by rule and the subject's kind.
_WORDINGS: dict[str, str | Callable[[Subject], str | None]] = {
    # Names and members
    "module-removed": "module {name!r} was removed",
    "module-unimportable": "it no longer imports: {new}",
    "name-removed": "{kind} {name!r} was removed",
    "name-removed/submodule": "submodule {name!r} now needs an import of its own",
    "name-left-all": "{name!r} is no longer in __all__",
    "name-unexported/export": "{name!r} still imports, but is no longer exported",
    "name-unexported/submodule": "submodule {name!r} may now need an import of its own",
    "name-added": "{kind} {name!r} was added",
    "name-added/whole module": "module {name!r} was added",
    "name-added/duty": "{name!r} is now implemented",
    "name-moved": "{name!r} is now an alias of {new}",
    "member-removed": _member_removed,
    "member-removed/methods": "methods {names} were removed",
    "member-removed/switched off": "method {name!r} is now set to None",
    "member-inherited": lambda subject: (
        f"{subject.kind} {subject.names[0]!r} "
        + (f"now comes from {subject.new}" if subject.new else "is now the standard one")
    ),
    "member-inherited/duty": "subclasses no longer have to define {name!r}",
    "member-undecided": lambda subject: (
        f"{subject.kind} {subject.names[0]!r} was removed, unless "
        + (f"{subject.new} provides it" if subject.new else "the new __getattr__ serves it")
    ),
    "abstract-member-added": "subclasses must now define {name!r}",
    "protocol-member-added": "implementers must now have {name!r}",
    "required-key-added": "required key {name!r} was added",
    "alias-retargeted": "it now stands for {new}, not {old}",
    "alias-incompatible": _alias,
    "kind-changed/object": _object_kind,
    "kind-changed/form": _form,
    "kind-changed/protobuf message": _by_flag(
        "it is now a protobuf message", "it is no longer a protobuf message"
    ),
    "target-undecided/object": lambda subject: _object_kind(subject) + _UNDECIDED,
    "target-undecided/target": _target,
    "target-undecided/golden": "one side lacks the golden of this {name}",
    # Marks and details
    "deprecation-added": "{name!r} is now deprecated",
    "stability-lowered": "{name!r} is now marked unstable",
    "unclassified-change": _fact,
    "detail-changed/deprecation": "{name!r} is no longer deprecated",
    "detail-changed/stability": "{name!r} is no longer marked unstable",
    "detail-changed/__all__": _by_flag("it now has an __all__", "it no longer has an __all__"),
    "detail-changed/object": _object_kind,
    "detail-changed/form": "it is now of the form {new!r}",
    "detail-changed/option": _harmless_option,
    "detail-changed/type parameters": _TYPE_PARAMETERS,
    # Calls
    "parameter-removed": "parameter {name!r} was removed",
    "parameter-renamed": "parameter {name!r} is gone",
    "parameter-absorbed/parameter": "parameter {name!r} is gone; a variadic now takes it",
    "parameter-inserted": _inserted,
    "parameter-moved": "{names} changed position, and now come in that order",
    "parameter-made-keyword-only": "{names} became keyword-only",
    "parameter-made-positional-only": "{names} became positional-only",
    "parameter-made-required": "parameter {name!r} lost its default",
    "parameter-made-required/required count": _required_count,
    "required-parameter-added": "required parameter {name!r} was added",
    "required-parameter-added/required count": _required_count,
    "variadic-removed": "{name} was removed",
    "parameter-added": "optional parameter {name!r} was added",
    "parameter-added/variadic": "{name} was added",
    "implementers-outdated": "optional parameter {name!r}" + _FOR_IMPLEMENTERS,
    "implementers-outdated/variadic": "{name}" + _FOR_IMPLEMENTERS,
    "parameter-relaxed/name": "{name!r}, which no call names, is now {new!r}",
    "parameter-relaxed/kind": "{name!r} can now be passed by position or keyword",
    "parameter-relaxed/default": "parameter {name!r} became optional",
    "signature-specified": "(*args, **kwargs) became a real signature; calls outside it now fail",
    "signature-undecided": "can't tell whether calls still work: one of the signatures is unknown",
    "default-changed": _default,
    "defaults-ambiguous": (
        "the defaults were [{old}] and are [{new}]; "
        "the argspec leaves it open which parameter has which"
    ),
    "call-result-changed/result": _RESULT,
    "call-result-changed/async property": "{name!r} must now be awaited",
    "call-result-changed/plain property": "{name!r} can no longer be awaited",
    "call-result-undecided": _RESULT,
    "method-needs-instance": "the {old} method became an instance method",
    "method-dropped-instance": (
        "it became a {new} method; a call on the class must no longer pass the instance"
    ),
    "overload-call-removed": "no overload takes this call of {old} any more",
    "overload-narrowed": "no overload keeps the types of {old}",
    "overload-added": "the overloads changed, and still take every old call",
    # Types
    "parameter-type-narrowed": _type,
    "parameter-type-narrowed/bound": "the bound of the type variable in {name!r} was narrowed",
    "return-type-widened": _type,
    "attribute-type-changed": _type,
    "type-alias-changed": _type,
    "type-relaxed": _type,
    "type-undecided": lambda subject: f"{_type(subject)}; can't tell whether callers are affected",
    # Attributes
    "attribute-made-read-only/assignment": "{name!r} can no longer be assigned",
    "attribute-made-read-only/deletion": "{name!r} can no longer be deleted",
    "attribute-left-class": "{name!r} is now set on instances only, not on the class",
    "attribute-relaxed/kind": _attribute_kind,
    "attribute-relaxed/assignment": "{name!r} can now be assigned",
    "attribute-relaxed/attributes": "{name!r} gained {others}",
    "object-attribute-removed": "{name!r} lost {others}",
    "enum-member-demoted": _attribute_kind,
    "key-requirement-changed": "key {name!r} became {new}",
    "field-alias-removed": "field {name!r} is no longer taken as {others}",
    "value-changed/value": _value,
    "value-changed/class": "{name!r} was an instance of {old} and is now None",
    "value-changed/kind": "{name!r} was {old} and is now a property",
    "enum-value-changed": _value,
    # Classes
    "base-removed": "it is no longer a subclass of {names}",
    "base-undecided": "can't tell whether it is still a subclass of {names}",
    "base-added": "it is now a subclass of {names}",
    "hash-removed/option": _harmful_option,
    "slots-added/option": _harmful_option,
    "class-frozen/option": _harmful_option,
    "class-restricted/option": _harmful_option,
    "class-made-final/option": _harmful_option,
    "match-args-changed": "positional patterns matched ({old}) and now match ({new})",
    "tuple-length-changed": "it now has {new} items, not {old}",
    "type-parameters-changed": _TYPE_PARAMETERS,
    "type-parameter-narrowed": _TYPE_PARAMETERS,
    # Protobuf messages
    "proto-field-removed": "{kind} {name!r} was removed",
    "proto-field-added": "{kind} {name!r} was added",
    "proto-number-changed": "the number of {name!r} changed from {old} to {new}",
    "proto-field-changed": "the {kind} of {name!r} changed from {old} to {new}",
    "proto-field-changed/required field": "required field {name!r} was added",
    "proto-field-changed/optional": "{name!r} is no longer optional, so HasField fails on it",
    # `apicompat docs`
    "documented-parameter-unknown": "it documents {name!r}, which is not a parameter",
    "documented-default-wrong": _documented_default,
    "docstring-placeholder": "it holds the placeholder {new}",
    "docstring-missing": "{kind} {name!r} has no docstring",
    "docstring-unparsed": "its parameters section can't be read, so it was not checked",
    "parameter-undocumented": "parameter {name!r} is not documented, though others are",
    "listing-entry-unresolved": "the listing has {name!r}, which is not in {new}",
    "listing-entry-missing": "{kind} {name!r} is not in the listing",
}
