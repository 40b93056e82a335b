"""Whether one type fits where another is expected, once both are expanded."""

from __future__ import annotations

from apicompat.model.paths import name_of, parent_of, within
from apicompat.model.trees import nodes_of
from apicompat.model.types import (
    ANY,
    ANY_NUMBER,
    NEVER,
    NONE_TYPE,
    LiteralType,
    Named,
    NewType,
    PrivateClass,
    Type,
    TypeList,
    TypeTuple,
    Union,
)
from apicompat.model.values import FALSE, TRUE, Constant, Reference
from apicompat.resolve import stdlib
from apicompat.resolve.binding import CONSTRUCTORS
from apicompat.resolve.hierarchy import Answer, every, is_subclass, some
from apicompat.resolve.versions import Versions

_DEEPEST = 40
_WIDEST = (ANY, Named("object"))
_UNSEEN = PrivateClass()  # such as another package's private alias, which may stand for anything
_BOOL = Named("bool")
_BOTH_BOOLS = {LiteralType(TRUE), LiteralType(FALSE)}
_PROMOTIONS = {"float": ("bool", "int"), "complex": ("bool", "int", "float")}
_SPECIAL_FORMS = {"LiteralString": Named("str"), "TypeGuard": _BOOL, "TypeIs": _BOOL}
_ITEMS_OF = {"str": "str", "bytes": "int", "bytearray": "int", "range": "int"}
_ITEMS_OF |= {"TextIO": "str", "BinaryIO": "bytes"}
# The bases that only type checkers see.
_STREAMS = dict.fromkeys(("io.StringIO", "io.TextIOWrapper"), "TextIO") | dict.fromkeys(
    ("io.BytesIO", "io.FileIO", "io.BufferedReader", "io.BufferedWriter"), "BinaryIO"
)
# How each type argument varies: + with the type, - against it, = not at all.
_VARIANCE = {
    name: signs
    for signs, names in {
        "+": "AsyncIterable AsyncIterator Awaitable Collection Container Iterable Iterator "
        "KeysView Reversible Sequence Set ValuesView frozenset type os.PathLike TypeGuard",
        "++": "ItemsView contextlib.AbstractAsyncContextManager contextlib.AbstractContextManager",
        "=+": "Mapping types.MappingProxyType",
        "+-": "AsyncGenerator",
        "+-+": "Coroutine Generator",
    }.items()
    for name in names.split()
}


class Subtyping:
    """Classes are taken as the new version has them."""

    def __init__(self, versions: Versions) -> None:
        self._old = versions.old
        self._new = versions.new
        self._answers: dict[tuple[Type, Type], Answer] = {}
        self._depth = 0

    def fits(self, given: Type, expected: Type) -> Answer:
        if given in (expected, NEVER, _UNSEEN) or expected in (*_WIDEST, _UNSEEN):
            return True
        if self._depth > _DEEPEST:
            return None
        if (given, expected) not in self._answers:
            self._depth += 1
            self._answers[given, expected] = self._fits(given, expected)
            self._depth -= 1
        return self._answers[given, expected]

    def _fits(self, given: Type, expected: Type) -> Answer:
        if isinstance(given, Union):
            return self._all_fit(given, expected)
        if isinstance(expected, Union):
            return self._fits_union(given, expected)
        if isinstance(expected, LiteralType) or expected in (NONE_TYPE, NEVER) or given in _WIDEST:
            return False
        if wider := self._widened(given):
            return self.fits(wider, expected)
        if given == NONE_TYPE:
            return expected == Named("Hashable")
        if isinstance(given, Named) and isinstance(expected, Named):
            return self._fits_class(given, expected)
        return None

    def _all_fit(self, given: Union, expected: Type) -> Answer:
        same = set(expected.members) if isinstance(expected, Union) else set()
        return every(self.fits(each, expected) for each in given.members if each not in same)

    def _fits_union(self, given: Type, expected: Union) -> Answer:
        if given == _BOOL and _BOTH_BOOLS.issubset(expected.members):
            return True
        return some(self.fits(given, each) for each in expected.members)

    def _widened(self, annotation: Type) -> Type | None:
        """The class of a literal, or what a NewType or a private class is made from."""
        match annotation:
            case LiteralType(Constant() as constant):
                return Named(type(constant.value).__name__)
            case LiteralType(Reference(enum_member)):
                return Named(parent_of(enum_member))
            case NewType(base) | PrivateClass((base, *_)):
                return base
            case Named(name) if name in _SPECIAL_FORMS:
                return _SPECIAL_FORMS[name]
            case Named(name) if isinstance(aliased := self._new.aliased_type(name), NewType):
                return aliased.base
        return None

    def _fits_class(self, given: Named, expected: Named) -> Answer:
        if given.name in _PROMOTIONS.get(expected.name, ()):
            return True
        if given.name in _STREAMS and expected.name in ("IO", "TextIO", "BinaryIO"):
            return self.fits(Named(_STREAMS[given.name]), expected)
        if expected.name == "Callable":
            return self._fits_callable(given, expected)
        is_related = self._is_subclass(given.name, expected.name)
        if not is_related or not expected.arguments:
            return is_related
        if given.name == "tuple":
            return self._tuple_fits(given.arguments, expected)
        return self._arguments_fit(given, expected)

    def _is_subclass(self, name: str, base: str) -> Answer:
        if name == base or self._is_respelled(name, base) or self._is_respelled(base, name):
            return True
        classes = self._new.api.classes
        if (base in classes and classes[base].form == "protocol") or self._is_gone(base):
            return self._has_all_members(name, base)
        if self._is_gone(name):
            gone = self._old.api.classes[name]
            if gone.form != "protocol" and not gone.unexported:
                return True  # nobody has one to pass, and its removal is the finding
        answer = is_subclass(self._new, name, base)
        if answer:
            return True
        if base in classes and classes[base].unexported:  # no golden lists it as a base
            return self._has_all_members(name, base)
        is_known = all(each in classes or stdlib.find(each) for each in (name, base))
        return answer if is_known else None

    def _is_respelled(self, shorter: str, longer: str) -> bool:
        """Whether the two names can only be one class's, before and after a harmless move."""
        if name_of(shorter) != name_of(longer) or stdlib.find(shorter):
            return False
        sides = [view.api.classes for view in (self._old, self._new)]
        if "." not in shorter:  # that is how an unexported class is written
            return (longer in sides[0]) != (longer in sides[1])
        if any(shorter in side or longer in side for side in sides):
            return False
        # Another package's class, imported from one of its modules or from the package above; or
        # through a package that passes it on, as `requests.packages.urllib3` does.
        is_passed_on = shorter.split(".")[0] in longer.split(".")[2:-1]
        return is_passed_on or within(parent_of(longer), parent_of(shorter))

    def _is_gone(self, name: str) -> bool:
        return name in self._old.api.classes and self._new.resolve_class(name) is None

    def _has_all_members(self, name: str, model: str) -> Answer:
        own, needed = self._members_of(name), self._members_of(model)
        return None if own is None or needed is None else needed - set(CONSTRUCTORS) <= own

    def _members_of(self, name: str) -> set[str] | None:
        for view in (self._new, self._old):
            if name in view.api.classes:
                return set(view.members(view.api.classes[name]))
        if stdlib.find(name):
            return stdlib.methods_promised(name)
        foreign = self._new.foreign(name)
        return set(foreign.members) if foreign else None

    def _tuple_fits(self, items: tuple[Type, ...], expected: Named) -> Answer:
        wanted = expected.arguments
        items = items or (ANY, ANY_NUMBER)
        if expected.name != "tuple" or wanted[-1] == ANY_NUMBER:
            real_items = [each for each in items if each not in (ANY_NUMBER, TypeTuple())]
            return every(self.fits(each, wanted[0]) for each in real_items)
        if items[-1] == ANY_NUMBER or len(items) != len(wanted):
            return False
        return every(map(self.fits, items, wanted))

    def _arguments_fit(self, given: Named, expected: Named) -> Answer:
        if all(each in (ANY, ANY_NUMBER) for each in expected.arguments):
            return True
        if given.name == expected.name and not given.arguments:
            return True  # to a type checker they are unknown, and fit any
        arguments = _arguments_for(given, expected.name)
        if arguments is None:
            return True  # it is a subclass, and nothing suggests that it holds something else
        count = len(expected.arguments)
        signs = self._variance(expected.name).ljust(count, "=")
        return every(
            map(self._argument_fits, arguments + (ANY,) * count, expected.arguments, signs)
        )

    def _variance(self, name: str) -> str:
        if cls := self._new.api.classes.get(name):
            prefixes = [each.prefix for each in cls.type_parameters]
            return "".join(each if each in ("+", "-") else "=" for each in prefixes)
        return _VARIANCE.get(name, "")

    def _argument_fits(self, given: Type, wanted: Type, sign: str) -> Answer:
        if wanted == ANY:
            return True
        if sign == "+" or (sign == "=" and ANY in nodes_of(wanted)):  # that stands for any type
            return self.fits(given, wanted)
        if sign == "-":
            return self.fits(wanted, given)
        return every([self.fits(given, wanted), self.fits(wanted, given)])

    def _fits_callable(self, given: Named, expected: Named) -> Answer:
        takes, returns = _callable_parts(expected)
        if given.name == "Callable":
            own_takes, own_returns = _callable_parts(given)
            return every([self._takes_as_much(own_takes, takes), self.fits(own_returns, returns)])
        is_callable = self._is_subclass(given.name, "Callable")
        if is_callable and (takes, returns) != (ANY_NUMBER, ANY):
            return None
        return is_callable

    def _takes_as_much(self, own: Type, needed: Type) -> Answer:
        if needed in (ANY_NUMBER, ANY, own):
            return True
        if own in (ANY_NUMBER, ANY):
            return False
        if not isinstance(own, TypeList) or not isinstance(needed, TypeList):
            return None
        if len(own.items) != len(needed.items):
            return False
        pairs = zip(needed.items, own.items, strict=True)
        return every(self.fits(given, taken) for given, taken in pairs if given != ANY)


def _arguments_for(given: Named, base: str) -> tuple[Type, ...] | None:
    """The type arguments that a class gives its base; None where goldens don't hold them."""
    if given.name in _ITEMS_OF:
        return (Named(_ITEMS_OF[given.name]),)
    if within(given.name, "pathlib"):  # as an `os.PathLike`
        return (Named("str"),)
    if given.name == "Coroutine" and base == "Awaitable":
        return given.arguments[-1:]
    if given.name == "ItemsView" and base != "ItemsView":
        return (Named("tuple", given.arguments),)
    if given.name == base or stdlib.find(given.name):
        return given.arguments
    return None


def _callable_parts(annotation: Named) -> tuple[Type, ...]:
    """What it takes, and what it returns."""
    return annotation.arguments if len(annotation.arguments) == 2 else (ANY_NUMBER, ANY)
