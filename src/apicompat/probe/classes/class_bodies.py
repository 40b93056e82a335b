"""The members that one class has of its own, whatever its bases have."""

from __future__ import annotations

import abc
import types
from typing import Any, NamedTuple

from ...model.api import Attribute, Function, Parameter, Signature
from ...model.values import NONE
from ...source.bodies import PLAIN_BODY, Body
from ...source.definitions import member_stub
from ...source.scopes import (
    AnyDefinition,
    ClassDefinition,
    Definition,
    Origin,
    body_of,
    defines_class,
    definition_of,
    lone_def,
)
from ...source.statements import Declaration
from ..exports.public_names import Export
from ..forms import ClassForm, form_of, is_generated
from ..hosts.skeletons import Variant
from ..hosts.variants import conditional_members
from ..members.attributes import describe_assigned, describe_attribute, describe_descriptor
from ..members.described import Described, DescribedMembers, merged
from ..members.functions import describe_function, is_descriptor, is_routine
from ..members.parameters import filled
from ..members.signatures import declared_signature, parameters_of
from ..objects import (
    CONSTRUCTORS,
    MISSING,
    attempt,
    by_identity,
    class_dict,
    definer_of,
    full_name,
    home_of,
    identifiers_in,
    inner_function,
    instance_dict,
    is_a,
    is_abstract,
    is_class,
    is_function,
    is_public,
    is_stdlib,
    is_wrapper,
    module_of,
    mro,
    top_level,
)
from ..package import Package
from .bases import stub_of_class
from .enums import describe_enum
from .fields import MODEL_INTERNALS, describe_fields

# Generators differ by version in how they write a comparison.
_SIGNATURE_OF_A_COMPARISON = Signature((Parameter("self"), Parameter("other")))

_ARITHMETIC = "add and divmod floordiv lshift matmul mod mul or pow rshift sub truediv xor".split()
_PROTOCOL_METHODS = (
    "abs aenter aexit aiter anext array await bool bytes call ceil class_getitem complex contains "
    "delete delitem enter exit float floor fspath get getattr getitem index init init_subclass int "
    "invert iter len neg new next pos reversed round set setitem trunc"
).split()
_INJECTORS = frozenset({"typing", "typing_extensions", "enum", "warnings", "_py_warnings", "abc"})
_CLASS_GENERATORS = ("functools", "dataclasses", "attr")

_COMPARISONS = frozenset({"__eq__", "__ge__", "__gt__", "__le__", "__lt__"})
# An allow-list, because every Python adds dunders of its own to classes.
_DUNDERS = _COMPARISONS.union(
    [f"__{name}__" for name in _PROTOCOL_METHODS + _ARITHMETIC],
    [f"__r{name}__" for name in _ARITHMETIC],
    [f"__i{name}__" for name in _ARITHMETIC],
)

# What Python raises for an object that lacks the method.
_ERROR_WITHOUT = {
    **dict.fromkeys(_DUNDERS | {"__hash__"}, "TypeError"),
    **dict.fromkeys((*CONSTRUCTORS, "__bool__", "__eq__", "__init_subclass__"), None),
    **dict.fromkeys(("__get__", "__set__", "__delete__"), None),
    "__getattr__": "AttributeError",
    "__missing__": "KeyError",
}

# Python, or a class generator, does without these much as it does with them.
_CUSTOMISATIONS = frozenset(
    f"__{name}__"
    for name in (
        "annotate annotate_func attrs_init attrs_init_subclass attrs_post_init attrs_pre_init "
        "class copy deepcopy del dict dir doc format getattribute getinitargs getnewargs "
        "getnewargs_ex getstate hash instancecheck isabstractmethod length_hint module ne "
        "post_init prepare reduce reduce_cython reduce_ex release_buffer repr set_name setstate "
        "setstate_cython sizeof str subclasscheck subclasshook weakref "
        # Only Python 2 calls these.
        "cmp coerce delslice div getslice hex idiv long nonzero oct rdiv setslice unicode"
    ).split()
)


class ClassBody(NamedTuple):
    defined: DescribedMembers  # on the class itself
    assigned: DescribedMembers  # on its instances only


@by_identity
def class_body(package: Package, cls: type) -> ClassBody:
    form = form_of(cls)
    definition = package.statements.find(cls)
    defined = describe_enum(package, cls) if form == "enum" else describe_fields(package, cls, form)
    conditional = conditional_members(package.hosts, cls, definition)
    for name, variants in conditional.items():
        is_field = name in defined and form != "enum"
        if variants and not is_field and _is_member(package, cls, name, variants[0].value):
            described = [(each.when, _variant(package, cls, name, each)) for each in variants]
            defined[name] = merged(described)
    for name, value in list(class_dict(cls).items()):
        if name in defined or name in conditional or not _is_member(package, cls, name, value):
            continue
        if name in _DUNDERS and _is_made_by_generator(value):
            defined[name] = Described(Function(name, _SIGNATURE_OF_A_COMPARISON), value, definition)
        else:
            defined[name] = _member(package, cls, name, value)
    _settle_constructor(package, cls, defined)
    if form in ("typeddict", "pydantic"):  # their fields are all that instances have
        return ClassBody(defined, {})
    assigned = _assigned(package, cls)
    if defines_class(stub := stub_of_class(package, cls)):
        assigned = assigned | describe_assigned(package, stub)
    return ClassBody(defined, assigned)


def _settle_constructor(package: Package, cls: type, defined: DescribedMembers) -> None:
    """Where the class's own `__init__` isn't the one that its author meant."""
    form, definition = form_of(cls), package.statements.find(cls)
    if "__init__" in defined and _has_cached_constructor(cls, definition):
        del defined["__init__"]
        package.restated.update(f"{path}.__init__" for path in package.aliases_of(cls)[:1])
    if form == "protocol" and "__init__" not in defined:
        defined.update(_protocol_constructor(package, cls, definition))
    elif form is None:
        defined.update(_declared_constructor(package, cls))


def _has_cached_constructor(cls: type, definition: ClassDefinition | None) -> bool:
    """A protocol copies another base's `__init__` into its subclass when that is first called."""
    if definition is None or "__init__" in definition.binding.names:
        return False
    own = class_dict(cls).get("__init__")
    is_copy = any(class_dict(base).get("__init__", MISSING) is own for base in mro(cls)[1:])
    return is_copy and "protocol" in map(form_of, mro(cls))


def _protocol_constructor(
    package: Package, cls: type, definition: ClassDefinition | None
) -> DescribedMembers:
    """From the source, since Python 3.10 overwrites it."""
    if definition is None or "__init__" not in definition.binding.names:
        return {}
    choices = package.source.choices_of(body_of(definition), "__init__")
    variants = package.hosts.skeletons.variants(choices)
    described = [(each.when, _variant(package, cls, "__init__", each)) for each in variants]
    return {"__init__": merged(described)._replace(is_restated=True)} if described else {}


def _declared_constructor(package: Package, cls: type) -> DescribedMembers:
    """For a class whose own `__signature__` says what a constructor's starred parameters take."""
    declared = declared_signature(cls)
    owner = definer_of(cls, "__init__")
    if declared is None or owner is None or not is_function(class_dict(owner)["__init__"]):
        return {}
    if not all(package.owns(base) or is_stdlib(module_of(base)) for base in mro(cls)):
        return {}  # a dependency has declared it, with parameters of its own
    written = _member(package, owner, "__init__", class_dict(owner)["__init__"])
    signature = written.member.signature if isinstance(written.member, Function) else None
    if signature is None or not any(each.is_variadic for each in signature.parameters):
        return {}
    declared = filled(Signature((Parameter("self"), *declared.parameters)), signature)
    constructor = written.changed(signature=declared, forwarded=None)
    return {"__init__": constructor._replace(body=PLAIN_BODY, is_restated=True)}


@by_identity
def refusing_methods(package: Package, cls: type) -> dict[str, Body]:
    """Those of its own special methods that only raise what Python would raise without them."""
    definition = package.statements.find(cls)
    bodies = {}
    for name in _ERROR_WITHOUT.keys() & definition.binding.names.keys() if definition else ():
        method = lone_def(definition, name)
        if method and method.binding.body.refusal == _ERROR_WITHOUT[name]:
            if not method.binding.nesting.is_conditional and not is_abstract(
                class_dict(cls).get(name)
            ):
                bodies[name] = method.binding.body
    return bodies


def _is_member(package: Package, cls: type, name: str, value: Any) -> bool:
    if is_public(name) or name in _DUNDERS:
        return _is_usual_member(name, value, form_of(cls))
    if not _is_protocol_method(name):
        return False
    definition = package.statements.find(cls)
    if definition is None:  # compiled, or made by a call
        return type(value) is types.MethodDescriptorType and package.owns(value.__objclass__)
    is_code = is_function(inner_function(value)) or is_a(value, property)
    return name in definition.binding.names and (is_code or is_wrapper(value))


@by_identity
def _assigned(package: Package, cls: type) -> DescribedMembers:
    definition = package.statements.find(cls)
    if definition is None:
        return {}
    return describe_assigned(package, definition)


def _member(package: Package, cls: type, name: str, value: Any) -> Described:
    definition = package.statements.find(cls)
    stub = member_stub(package.source, stub_of_class(package, cls), name)
    if type(value) is types.FunctionType and (plain := lone_def(definition, name)):
        return describe_function(package, name, value, plain, stub, cls)  # most members are this
    return _bound(package, cls, name, value, _origin(package, definition, name), stub)


def _variant(package: Package, cls: type, name: str, variant: Variant) -> Described:
    _, value, origin = variant
    if foreign_name := package.foreign_name_of_export(Export(value, origin)):
        return Described(Attribute(name, alias_of=foreign_name), value)
    stub = member_stub(package.source, stub_of_class(package, cls), name)
    described = _bound(package, cls, name, value, origin, stub)
    member = described.member
    if form_of(cls) == "enum" and isinstance(member, Attribute) and member.kind == "value":
        return described.changed(kind="enum_member", mtype=None)
    return described


def _bound(
    package: Package,
    cls: type,
    name: str,
    value: Any,
    origin: Origin | None,
    stub: AnyDefinition | None,
) -> Described:
    definition = definition_of(origin)
    if value is None and name in _DUNDERS:  # the way to switch a protocol off
        return Described(Attribute(name, value=NONE), value, definition)
    if is_class(value):
        return Described(_held_class(package, name, value), value, definition)
    if _is_method(package, value, definition):
        return describe_function(package, name, value, definition, stub, cls)
    if is_descriptor(value):
        described = describe_descriptor(package, name, value, definition, stub)
    else:
        described = describe_attribute(package, name, value, origin, stub)
    if _is_untyped_slot(described):
        return _assigned(package, cls).get(name, described)
    if is_a(cls, abc.ABCMeta) and is_abstract(value):
        return described.changed(is_abstract=True)
    return described


def _held_class(package: Package, name: str, held: type) -> Attribute:
    if path := package.path_of(held):
        return Attribute(name, "class", alias_of=path)
    return Attribute(name, alias_of=package.foreign_name(held))


def _is_method(package: Package, value: Any, definition: AnyDefinition | None) -> bool:
    if is_a(value, property):
        return False
    if is_routine(package, value, definition):
        return True
    # A descriptor around a function of more than `self` can't be a property.
    wrapped = instance_dict(value).get("__wrapped__")
    return is_function(wrapped) and len(parameters_of(wrapped)) > 1


def _origin(package: Package, cls: ClassDefinition | None, name: str) -> Origin | None:
    if cls is None or name not in cls.binding.names:
        return None
    bindings = cls.binding.names[name]
    if all(isinstance(each, Declaration) for each in bindings):
        return Origin(name, Definition(cls.file, bindings[0]), is_certain=False)
    return package.source.resolve(body_of(cls), [name])


def _is_usual_member(name: str, value: Any, form: ClassForm | None) -> bool:
    if is_public(name):
        return form != "pydantic" or name not in MODEL_INTERNALS
    if _is_injected(value):
        return False
    if form == "enum" and name in CONSTRUCTORS:
        return False  # they build the members; callers never meet them
    # What else a generator adds differs by version.
    return name in _COMPARISONS or not _is_made_by_generator(value)


def _is_untyped_slot(described: Described) -> bool:
    member = described.member
    return isinstance(member, Attribute) and member.kind == "instance" and not member.annotation


def _is_protocol_method(name: object) -> bool:
    """Such as `__missing__` or `__html__`. It is API if the package itself has written it."""
    if type(name) is not str or name in _CUSTOMISATIONS:
        return False
    return name.startswith("__") and name.endswith("__") and name.strip("_").isidentifier()


def _is_injected(method: Any) -> bool:
    """Put into the class by the standard library, which does so on some Pythons only."""
    function = inner_function(method)
    while is_function(function) and home_of(function) in _INJECTORS:
        if not is_wrapper(function):
            return True
        function = attempt(function.__wrapped__, "__func__", function.__wrapped__)
        if not is_function(function):
            return True  # it wraps what `object` has, not something of the class's own
    return False


def _is_made_by_generator(method: Any) -> bool:
    """By `dataclass`, `total_ordering` or the like."""
    if not is_function(method) or is_wrapper(method):
        return False
    return is_generated(method) or top_level(home_of(method)) in _CLASS_GENERATORS


def included_members(package: Package, cls: type) -> DescribedMembers:
    """The private members that `include` makes API: its own, and those that it inherits."""
    if not package.loader.request.include:
        return {}
    is_named = package.loader.is_named_by_include
    own_bases = package.own_bases(cls)[::-1]
    spellings = _spellings(package, cls, own_bases)
    assigned: DescribedMembers = {}
    defined: DescribedMembers = {}
    for base in own_bases:
        names = set()
        for name in _private_names(package, base):
            if any(is_named(f"{spelling}.{name}") for spelling in spellings):
                names.add(name)
        for name, value in list(class_dict(base).items()):
            if name in names:
                defined[name] = _member(package, base, name, value)
        if names and (definition := package.statements.find(base)):
            assigned = describe_assigned(package, definition, names.__contains__) | assigned
    return assigned | defined


def _spellings(package: Package, cls: type, own_bases: list[type]) -> list[str]:
    """Its public names, and where it and its private bases are defined."""
    hidden = [base for base in own_bases if base is cls or not package.has_golden(base)]
    homes = [full_name(base) for base in hidden]
    return [*package.aliases_of(cls), *homes]


def _private_names(package: Package, cls: type) -> list[str]:
    """As the source has them, since each Python adds others to a class."""
    if package.statements.find(cls):
        names = package.statements.written_names(cls)
    else:
        names = [name for name, value in class_dict(cls).items() if callable(value)]
    return [name for name in identifiers_in(names) if name.startswith("_")]
