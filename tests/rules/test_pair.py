"""No difference goes untold, whichever field it is in and whatever else has changed."""

import dataclasses
import random
import typing
from collections.abc import Mapping

import pytest
from hypothesis import given

from apicompat.model import types, values
from apicompat.model.api import Api, Attribute, Class, Function, Module, Parameter, Signature
from apicompat.model.conditions import Condition
from apicompat.model.findings import WARNING
from apicompat.model.formats import Format2, value_type
from apicompat.model.parsing import parse_condition
from apicompat.resolve.binding import CONSTRUCTORS
from apicompat.sides.verdicts import compare
from tests.rules.cases import without_other_cases
from tests.support.strategies import all_types, apis, damaged_types, seeded

pytestmark = pytest.mark.xdist_group("cases")

MODEL = (Module, Class, Attribute, Function, Signature, Parameter)
# A path or a member's name says which object it is, and the other two have tests of their own.
FIELDS = [
    (cls, field)
    for cls in MODEL
    for field in dataclasses.fields(cls)
    if field.name not in ("path", "descriptor", "other_definitions")
    and (field.name != "name" or cls is Parameter)
]
SAMPLES = {
    bool: [True, False],
    str: ["other", "dep.Other", "dict"],
    types.Type: [types.Named("bytes"), types.Named("dep.Other"), types.ANY, types.Variable(1)],
    values.Constant: [values.NONE, values.Constant("77")],
    values.Expression: [values.Reference("dep.OTHER"), values.PrivateName()],
    values.Unknown: [values.UNKNOWN],
    types.TypeParameter: [types.TypeParameter(types.Variable(7), "+", types.Named("int"))],
    Parameter: [Parameter("other", "keyword_only"), Parameter("rest", "var_keyword")],
    Signature: [Signature(), Signature((Parameter("self"), Parameter("other")))],
    Condition: [parse_condition("os.name == 'nt'"), parse_condition("importable('dep')")],
    type(None): [None],
}
TRIES = 60


def other_values(declared, current):
    """What else a field of the declared type could hold."""
    origin, arguments = typing.get_origin(declared), typing.get_args(declared)
    if origin is typing.Literal:
        return list(arguments)
    if origin is tuple:
        current = current or ()
        items = [each for each in other_values(arguments[0], None) if each not in current]
        return [current[1:], current[:-1], current[::-1], *((*current, each) for each in items)]
    if origin is Mapping:
        fewer = [{name: current[name] for name in current if name != gone} for gone in current]
        return [*fewer, {**current, "other": Function("other")}]
    if arguments:
        return [value for each in arguments for value in other_values(each, current)]
    return SAMPLES[declared]


def parts_of(part, path, rebuild):
    """Each model object inside, with its public path and a way to put another in its place."""
    if isinstance(part, tuple):
        for i, each in enumerate(part):
            yield from parts_of(
                each, path, lambda new, i=i: rebuild((*part[:i], new, *part[i + 1 :]))
            )
    elif isinstance(part, dict):
        for name, each in part.items():
            inner = f"{path}.{name}" if path else name
            yield from parts_of(each, inner, lambda new, name=name: rebuild({**part, name: new}))
    elif isinstance(part, (Api, *MODEL)):
        yield part, path, rebuild
        for name in (field.name for field in dataclasses.fields(part)):
            yield from parts_of(
                getattr(part, name),
                path,
                lambda new, name=name: rebuild(dataclasses.replace(part, **{name: new})),
            )


@pytest.fixture(scope="module")
def parts(case_apis):
    """By class: every model object of every case, with the API of that case alone."""
    by_class = {cls: [] for cls in (Api, *MODEL)}
    for side in case_apis.values():
        for api in without_other_cases(side):
            for part, path, rebuild in parts_of(api, "", lambda new: new):
                by_class[type(part)].append((api, part, path, rebuild))
    return by_class


def paths_to_expect(path, part, changed):
    """A constructor's changes are told at its class, and a lost hash at `__hash__`."""
    paths = {path}
    if isinstance(part, Module | Class):
        names = part.members.keys() ^ changed.members.keys() | {"__hash__"}
        for field in ("implemented_members", "refused_methods", "served_names"):
            names |= {*getattr(part, field, ())} ^ {*getattr(changed, field, ())}
        paths.update(f"{path}.{name}" for name in names)
    paths.update(path.removesuffix(f".{name}") for name in CONSTRUCTORS)
    return paths


@pytest.mark.parametrize(
    ("cls", "field"), FIELDS, ids=[f"{cls.__name__}.{field.name}" for cls, field in FIELDS]
)
def test_a_change_to_any_one_field_is_told_at_its_path(parts, cls, field):
    chance = random.Random(f"{cls.__name__}.{field.name}")
    having = [each for each in parts[cls] if getattr(each[1], field.name)]
    chosen = chance.choices(parts[cls], k=TRIES) + chance.choices(having or parts[cls], k=TRIES)
    for api, part, path, rebuild in chosen:
        current = getattr(part, field.name)
        candidates = [each for each in other_values(value_type(field), current) if each != current]
        changed = dataclasses.replace(part, **{field.name: chance.choice(candidates)})
        for old, new in (api, rebuild(changed)), (rebuild(changed), api):
            told = {path for each in compare(old, new) for path in (each.path, *each.also)}
            assert told & paths_to_expect(path, part, changed), (path, part, changed, told)


@seeded
@given(apis(all_types | damaged_types), apis(all_types | damaged_types))
def test_any_two_apis_get_a_verdict_even_with_damaged_annotations(old, new):
    assert bool(compare(old, new)) == (old != new)


@dataclasses.dataclass(frozen=True)
class FutureParameter(Parameter):
    aliases: Format2[tuple[str, ...]] = ()


def module_with(*members):
    return Api({"m": Module("m", {each.name: each for each in members})})


def test_a_fact_that_no_rule_knows_is_a_warning_whatever_else_was_found():
    size, width = FutureParameter("size", aliases=("s",)), FutureParameter("width")
    old = module_with(Function("f", Signature((size, width))))
    renamed = dataclasses.replace(size, aliases=("n",))
    new = module_with(Function("f", Signature((renamed,))), Function("g"))
    removed, unclaimed, added = compare(old, new)
    assert (removed.rule, added.rule) == ("parameter-removed", "name-added")
    assert (unclaimed.rule, unclaimed.severity) == ("unclassified-change", WARNING)
    assert unclaimed.path == "m.f"
    assert unclaimed.message.startswith("size.aliases.0 changed from s to n;")


def test_a_field_that_a_rule_judges_only_in_part():
    old, new = (module_with(Attribute("x", required=each)) for each in (False, True))
    assert [each.rule for each in compare(old, new)] == ["unclassified-change"]


def test_an_unknown_option_is_a_warning_and_a_known_one_is_judged():
    plain, unknown, final = (
        Api(classes={"m.C": Class("m.C", options=each)}) for each in ((), ("novel",), ("final",))
    )
    assert [each.rule for each in compare(plain, unknown)] == ["unclassified-change"]
    assert [each.rule for each in compare(final, plain)] == ["detail-changed"]


def test_a_class_whose_golden_is_missing_is_a_warning_beside_an_addition():
    name = Attribute("C", "class")
    old = dataclasses.replace(module_with(name), classes={"m.C": Class("m.C")})
    findings = compare(old, module_with(name, Function("g")))
    assert [(each.rule, each.path) for each in findings] == [
        ("target-undecided", "m.C"),
        ("name-added", "m.g"),
    ]
