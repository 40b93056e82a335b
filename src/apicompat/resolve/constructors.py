"""What a call of a class goes through."""

from __future__ import annotations

from typing import NamedTuple

from apicompat.model.api import Class, Function, Parameter, Signature
from apicompat.resolve import stdlib
from apicompat.resolve.binding import CONSTRUCTORS, METACLASS_CALL, is_bare
from apicompat.resolve.view import View


class Constructor(NamedTuple):
    owner: str | None  # None for one that no class of this package defines
    function: Function


def constructors_of(view: View, cls: Class) -> list[Constructor]:
    """At least one. Those that tell nothing are left out, if another tells more."""
    defined = {}
    for name in CONSTRUCTORS:
        inherited = view.members(cls).get(name)
        if inherited and isinstance(inherited.member, Function):
            defined[name] = Constructor(inherited.owner, inherited.member)
    if METACLASS_CALL in defined:
        return [defined[METACLASS_CALL]]
    if not defined:
        return [Constructor(None, Function("__init__", _implicit_signature(view, cls)))]
    telling = [each for each in defined.values() if not tells_nothing(each.function)]
    return telling or list(defined.values())[:1]


def tells_nothing(constructor: Function) -> bool:
    """It has no signature, or one that takes any call."""
    signature = constructor.met_signature
    if signature is None:
        return not constructor.overloads
    return is_bare(signature.parameters[1:])


def _implicit_signature(view: View, cls: Class) -> Signature | None:
    if cls.form == "enum" or cls.path in view.api.hints.partial_ancestry:
        return None
    bases = view.foreign_bases(cls)
    if all(map(_has_no_constructor, bases)):
        return Signature((Parameter("self"),))
    if any(stdlib.is_subclass(base, "BaseException") for base in bases):
        return Signature((Parameter("self"), Parameter("args", "var_positional")))
    return None


def _has_no_constructor(base: str) -> bool:
    cls = stdlib.find(base)
    return cls is not None and cls.members.keys().isdisjoint(CONSTRUCTORS)
