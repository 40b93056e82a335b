"""Seeded, random model objects, and damaged text."""

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from apicompat.model import types, values
from apicompat.model.api import Api, Attribute, Class, Function, Module, Parameter, Signature
from apicompat.model.parsing import parse_type

seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=200,
    suppress_health_check=[*HealthCheck],
)
flags = st.booleans()
texts = st.text(min_size=1, max_size=12)
names = st.sampled_from(["a", "b", "c", "é", "self"])
paths = st.sampled_from(["m", "m.a", "m.b", "m.a.b", "other.X", "dict"])


def tuples(items, **sizes):
    return st.lists(items, **{"max_size": 3, **sizes}).map(tuple)


@st.composite
def mangled(draw, text):
    pieces = st.sampled_from([*"'\"\\{}[]<>():,|=*#~. \t\n\0", "None", "\n\n", "9" * 30]) | texts
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(text)))
        end = start + draw(st.integers(0, 8))
        text = text[:start] + draw(pieces | st.just("")) + text[end:]
    return text


def _compound_values(inner):
    return st.one_of(
        st.builds(values.Collection, st.sampled_from(["tuple", "list", "set"]), tuples(inner)),
        st.builds(values.Collection, st.just("dict"), tuples(st.builds(values.Item, inner, inner))),
        st.builds(values.OneOf, tuples(inner, min_size=2)),
        inner.map(lambda each: values.Formula(("", "(k=", ")"), (values.Reference("m.f"), each))),
    )


_strings = texts | st.sampled_from(["a = b", "x' = [" * 40])
constants = (st.none() | flags | st.integers() | _strings).map(repr).map(values.Constant)
all_values = st.recursive(
    st.one_of(
        constants,
        paths.map(values.Reference),
        st.sampled_from([values.UNKNOWN, values.PrivateName()]),
    ),
    _compound_values,
    max_leaves=4,
).map(values.abridged)


def _compound_types(inner):
    generics = st.sampled_from(["list", "Callable", "tuple", "type", "Mapping", "m.a"])
    arguments = inner | st.just(types.ANY_NUMBER) | tuples(inner).map(types.TypeList)
    return st.one_of(
        st.lists(inner, min_size=2, max_size=3).map(types.union_of),
        st.builds(types.Named, generics, tuples(arguments)),
        st.builds(types.PrivateClass, tuples(inner, max_size=1)),
    )


all_types = st.recursive(
    st.one_of(
        (paths | st.sampled_from(["int", "None", "Any", "Self"])).map(types.Named),
        st.builds(types.Variable, st.integers(1, 2), flags),
        constants.map(values.abridged).map(types.LiteralType),
    ),
    _compound_types,
    max_leaves=5,
)
damaged_types = all_types.map(str).flatmap(mangled).filter(str.strip).map(parse_type)


def type_parameters(annotations):
    return st.builds(
        types.TypeParameter,
        st.builds(types.Variable, st.just(1), flags),
        st.sampled_from(["", "+", "-", "*", "**"]),
        st.none() | annotations,
        st.none() | annotations,
    )


@st.composite
def signatures(draw, annotations):
    chosen = draw(st.lists(names, unique=True, max_size=4))
    only, ordinary = sorted(draw(st.tuples(*[st.integers(0, len(chosen))] * 2)))
    required = draw(st.integers(0, ordinary))
    rows = []
    for index, name in enumerate(chosen[:ordinary]):
        kind = "positional_only" if index < only else "positional"
        rows.append((name, kind, None if index < required else draw(all_values)))
    if draw(flags):
        rows.append(("args", "var_positional", None))
    rows += [(name, "keyword_only", draw(st.none() | all_values)) for name in chosen[ordinary:]]
    if draw(flags):
        rows.append(("kwargs", "var_keyword", None))
    return Signature(
        tuple(Parameter(*row, draw(st.none() | annotations)) for row in rows),
        draw(st.none() | annotations),
        draw(tuples(type_parameters(annotations), max_size=1)),
    )


def members(annotations):
    functions = st.builds(
        Function,
        names,
        st.none() | signatures(annotations),
        tuples(signatures(annotations), max_size=2),
        st.sampled_from(["instance", "class", "static"]),
        is_async=flags,
        is_abstract=flags,
        deprecated=flags,
    )
    attributes = st.builds(
        Attribute,
        names,
        st.sampled_from(["value", "property", "field", "key", "class", "module", "function"]),
        annotation=st.none() | annotations,
        value=st.none() | all_values,
        alias_of=st.none() | paths,
        read_only=flags,
    )
    aliases = st.builds(Attribute, names, st.just("type_alias"), aliased_type=annotations)
    return functions | attributes | aliases


def apis(annotations=all_types):
    bodies = tuples(members(annotations)).map(lambda found: {each.name: each for each in found})
    classes = st.builds(
        Class,
        st.sampled_from(["m.a", "m.b", "m.a.b"]),
        bodies,
        tuples(paths, max_size=2),
        form=st.sampled_from([None, "enum", "protocol", "dataclass", "typeddict", "object"]),
        options=tuples(st.sampled_from(["frozen", "slots", "unknown"]), unique=True),
    )
    return st.builds(
        lambda module, found: Api({"m": module}, {each.path: each for each in found}),
        st.builds(Module, st.just("m"), bodies, flags),
        tuples(classes),
    )
