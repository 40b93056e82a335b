"""Which of a class's double-underscore methods are API."""

from __future__ import annotations

from typing import Any

from .forms import is_generated
from .objects import attempt, home_of, inner_function, is_function, is_wrapper, top_level

_ARITHMETIC = "add and divmod floordiv lshift matmul mod mul or pow rshift sub truediv xor".split()
_PROTOCOLS = (
    "abs aenter aexit aiter anext array await bool bytes call ceil class_getitem complex contains "
    "delete delitem enter exit float floor fspath get getattr getitem index init init_subclass int "
    "invert iter len neg new next pos reversed round set setitem trunc"
).split()
_INJECTORS = frozenset({"typing", "typing_extensions", "enum", "warnings", "_py_warnings", "abc"})
_GENERATORS = ("functools", "dataclasses", "attr")

WITH_ONE_SIGNATURE = ("__bool__", "__contains__", "__len__")
CONSTRUCTORS = ("__init__", "__new__")
COMPARISONS = frozenset({"__eq__", "__ge__", "__gt__", "__le__", "__lt__"})
# An allow-list, because every Python adds dunders of its own to classes.
DUNDERS = COMPARISONS.union(
    [f"__{name}__" for name in _PROTOCOLS + _ARITHMETIC],
    [f"__r{name}__" for name in _ARITHMETIC],
    [f"__i{name}__" for name in _ARITHMETIC],
)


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


def is_protocol_method(name: object) -> bool:
    """Such as `__missing__` or `__html__`. It is API if the package itself has written it."""
    if type(name) is not str or name in _CUSTOMISATIONS:
        return False
    return name.startswith("__") and name.endswith("__") and name.strip("_").isidentifier()


def is_injected(method: Any) -> bool:
    """Put into the class by the standard library, which does so on some Pythons only."""
    function = inner_function(method)
    while is_function(function) and home_of(function) in _INJECTORS:
        if not is_wrapper(function):
            return True
        function = attempt(function.__wrapped__, "__func__", function.__wrapped__)
        if not is_function(function):
            return True  # it wraps what `object` has, not something of the class's own
    return False


def is_made_by_generator(method: Any) -> bool:
    """By `dataclass`, `total_ordering` or the like."""
    if not is_function(method) or is_wrapper(method):
        return False
    return is_generated(method) or top_level(home_of(method)) in _GENERATORS
