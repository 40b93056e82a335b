"""A class as a whole: its bases, its options and its type parameters."""

from __future__ import annotations

from collections.abc import Iterator

from apicompat.model.api import Class
from apicompat.model.findings import BREAKING, COMPATIBLE, WARNING, Rule
from apicompat.resolve.subtyping import Subtyping, bounds_of
from apicompat.resolve.versions import Versions
from apicompat.rules.members import DETAIL_CHANGED, KIND_CHANGED, UNCLASSIFIED_CHANGE
from apicompat.rules.rule import Change, quoted

BASE_REMOVED = Rule(
    "base-removed",
    BREAKING,
    "`isinstance` and `except` no longer match, and what the base provided is gone.",
    "Keep the old base beside the new one.",
)
BASE_UNDECIDED = Rule(
    "base-undecided",
    WARNING,
    "A base was swapped for another package's class, whose own bases apicompat can't see.",
    "Check by hand that the new base derives from the old one.",
)
BASE_ADDED = Rule(
    "base-added", COMPATIBLE, "Instances pass more `isinstance` tests, and inherit more."
)
HASH_REMOVED = Rule(
    "hash-removed",
    BREAKING,
    "Instances can no longer be set members or dict keys. Defining `__eq__` alone does this.",
    "Define `__hash__` beside `__eq__`.",
)
SLOTS_ADDED = Rule(
    "slots-added",
    BREAKING,
    "Instances lose `vars()`, attributes of the user's own, or weak references.",
    'List "__dict__" and "__weakref__" in `__slots__`.',
)
CLASS_FROZEN = Rule(
    "class-frozen",
    BREAKING,
    "Assigning to a field now fails.",
    "Add a frozen variant under a new name.",
)
CLASS_RESTRICTED = Rule(
    "class-restricted",
    BREAKING,
    "A model no longer takes or keeps extra fields, or a Protocol no longer works with "
    "`isinstance`.",
    "Keep the option until a major release.",
)
MATCH_ARGS_CHANGED = Rule(
    "match-args-changed",
    BREAKING,
    "A positional pattern such as `case Point(x, y)` fails, or binds other attributes.",
    "Keep `__match_args__`, adding only at its end.",
)
TUPLE_LENGTH_CHANGED = Rule(
    "tuple-length-changed",
    BREAKING,
    "Code that unpacks the named tuple gets too many values.",
    "Offer the new value as a property.",
)
TYPE_PARAMETERS_CHANGED = Rule(
    "type-parameters-changed",
    BREAKING,
    "Subscripting the class with the old number of types fails.",
    "Add type parameters last, with defaults.",
)
TYPE_PARAMETER_NARROWED = Rule(
    "type-parameter-narrowed",
    WARNING,
    "A type checker now rejects some of the types that the class was used with.",
    "Keep the bound, the variance and the default.",
)
CLASS_MADE_FINAL = Rule(
    "class-made-final",
    WARNING,
    "A type checker now rejects users' subclasses.",
    "Warn from `__init_subclass__` for a release first.",
)

# What it means to gain (True) or to lose (False) an option. The opposite change is harmless.
_OPTIONS = {
    "unhashable": (True, HASH_REMOVED, "instances are no longer hashable"),
    "slots": (True, SLOTS_ADDED, "it now has __slots__, so instances have no __dict__"),
    "weakref_slot": (False, SLOTS_ADDED, "instances can no longer be weakly referenced"),
    "frozen": (True, CLASS_FROZEN, "instances are now frozen"),
    "final": (True, CLASS_MADE_FINAL, "it is now marked final"),
    "runtime_checkable": (False, CLASS_RESTRICTED, "it is no longer runtime-checkable"),
    "forbids_extra": (True, CLASS_RESTRICTED, "it now rejects unknown fields"),
    "allows_extra": (False, CLASS_RESTRICTED, "it no longer keeps unknown fields"),
}
# What users rely on in each form, beyond its members and bases.
_FORMS = {
    "dataclass": "dataclasses.asdict, replace and fields",
    "attrs": "attrs.asdict, evolve and fields",
    "namedtuple": "_asdict, _replace and _fields",
    "typeddict": "plain dicts",
    "protocol": "classes that don't inherit from it",
}


def lost_bases(old: Class, new: Class, versions: Versions) -> dict[str, bool | None]:
    """Old ancestors that still exist and that the class has lost (False) or may have (None)."""
    lost: dict[str, bool | None] = {}
    for base in () if old.form == new.form == "typeddict" else (*old.bases, *old.passes_for):
        if base.startswith("_") or (
            base in versions.old.api.classes and base not in versions.successors
        ):
            continue  # it is private, or its own removal is the finding
        if not (answer := versions.new.is_subclass(new.path, versions.translate(base))):
            lost[base] = answer
    return lost


def gained_bases(old: Class, new: Class, versions: Versions) -> list[str]:
    had = {"object", *map(versions.translate, (*old.bases, *old.passes_for))}
    return [base for base in (*new.bases, *new.passes_for) if base not in had and base[:1] != "_"]


def compare_bases(old: Class, new: Class, versions: Versions) -> Iterator[Change]:
    lost = lost_bases(old, new, versions)
    if certain := [base for base, answer in lost.items() if answer is False]:
        yield Change(BASE_REMOVED, f"it is no longer a subclass of {quoted(certain)}")
    elif lost:
        yield Change(
            BASE_UNDECIDED, f"can't tell whether it is still a subclass of {quoted(list(lost))}"
        )
    elif gained := gained_bases(old, new, versions):
        yield Change(BASE_ADDED, f"it is now a subclass of {quoted(gained)}")
    if old.form != new.form and not certain and "object" not in (old.form, new.form):
        if old.form in _FORMS:
            yield Change(
                KIND_CHANGED,
                f"it is no longer of the form {old.form!r}, so {_FORMS[old.form]} no longer work "
                "with it",
            )
        elif new.form in ("typeddict", "protocol", "enum"):
            yield Change(
                KIND_CHANGED,
                f"it is now of the form {new.form!r}, which can't be instantiated as before",
            )
        else:
            yield Change(DETAIL_CHANGED, f"it is now of the form {new.form!r}")


def compare_options(old: Class, new: Class) -> Iterator[Change]:
    for option in sorted(set(old.options) ^ set(new.options)):
        gained = option in new.options
        if option not in _OPTIONS:
            yield Change(
                UNCLASSIFIED_CHANGE, f"the option {option!r} was {'added' if gained else 'removed'}"
            )
            continue
        harmful_if_gained, rule, message = _OPTIONS[option]
        if option == "weakref_slot" and "slots" not in set(old.options) & set(new.options):
            continue
        if gained == harmful_if_gained and not (option == "frozen" and old.form == "namedtuple"):
            yield Change(rule, message)
        else:
            yield Change(
                DETAIL_CHANGED,
                f"it {'now has' if gained else 'no longer has'} the option {option!r}",
            )


def compare_positions(old: Class, new: Class) -> Iterator[Change]:
    before, after = old.match_args, new.match_args
    if old.form == new.form == "namedtuple" and len(after) > len(before):
        added = next((name for name in after if name not in before), "")
        yield Change(
            TUPLE_LENGTH_CHANGED,
            f"it now has {len(after)} items, not {len(before)}",
            about=("presence", added),
        )
    elif after[: len(before)] != before and (old.form == new.form or old.form is None):
        yield Change(
            MATCH_ARGS_CHANGED,
            f"positional patterns matched ({', '.join(before)}) and now match ({', '.join(after)})",
        )


def compare_type_parameters(old: Class, new: Class, subtyping: Subtyping) -> Iterator[Change]:
    before, after = old.type_parameters, new.type_parameters
    if before == after:
        return
    message = f"its type parameters changed from [{', '.join(before)}] to [{', '.join(after)}]"
    required = sum(" = " not in each for each in after)
    is_variadic = any(each.startswith("*") and each[1] != "*" for each in after)
    takes_any = is_variadic or "__class_getitem__" in subtyping.view.members(new)
    if (
        before
        and not takes_any
        and (len(after) < len(before) or required > sum(" = " not in each for each in before))
    ):
        yield Change(TYPE_PARAMETERS_CHANGED, message)
        return
    bounds = zip(bounds_of(before).values(), bounds_of(after).values(), strict=False)
    narrowed = any(not subtyping.fits(subtyping.translated(a), b) for a, b in bounds)
    pairs = list(zip(before, after, strict=False))
    varied = any(a[0] in "+-*" and a[0] != b[0] for a, b in pairs)
    defaulted = any(
        " = " in a and not subtyping.versions.same(a.partition(" = ")[2], b.partition(" = ")[2])
        for a, b in pairs
    )
    yield Change(
        TYPE_PARAMETER_NARROWED if narrowed or varied or defaulted else DETAIL_CHANGED, message
    )
