"""Seeded properties of goldens, comparisons and the parsers of users' text."""

import contextlib
import dataclasses

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from apicompat.docs.listing import read_listing
from apicompat.docs.sections import documented_parameters
from apicompat.errors import ApicompatError
from apicompat.golden import codec
from apicompat.model.api import Api, Attribute, Class, Function, Module, Parameter, Signature
from apicompat.verdicts import compare

seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=200,
    suppress_health_check=[*HealthCheck],
)
names = st.sampled_from(["a", "b", "c", "é", "self"])
paths = st.sampled_from(["m", "m.a", "m.b", "m.a.b", "other.X", "dict"])
flags = st.booleans()
texts = st.text(min_size=1, max_size=12)
types = st.recursive(
    paths | st.sampled_from(["int", "None", "Any", "T1", "U1", "Self", "...", "Literal['a = b']"]),
    lambda inner: (
        st.builds("{} | {}".format, inner, inner)
        | st.builds(
            "{}[{}]".format,
            st.sampled_from(["list", "Callable", "tuple", "type", "Mapping", "m.a", ""]),
            st.lists(inner, max_size=3).map(", ".join),
        )
    ),
    max_leaves=5,
)


@st.composite
def mangled(draw, text):
    pieces = st.sampled_from([*"'\"\\{}[]<>():,|=*#~. \t\n\0", "None", "\n\n", "9" * 30]) | texts
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(text)))
        end = start + draw(st.integers(0, 8))
        text = text[:start] + draw(pieces | st.just("")) + text[end:]
    return text


@st.composite
def signatures(draw, types):
    chosen = draw(st.lists(names, unique=True, max_size=4))
    only, ordinary = sorted(draw(st.tuples(*[st.integers(0, len(chosen))] * 2)))
    required = draw(st.integers(0, ordinary))
    rows = [
        (
            name,
            "positional_only" if i < only else "positional",
            None if i < required else repr(draw(texts)),
        )
        for i, name in enumerate(chosen[:ordinary])
    ]
    rows += [("args", "var_positional", None)] * draw(flags)
    rows += [
        (name, "keyword_only", draw(st.none() | texts.map(repr))) for name in chosen[ordinary:]
    ]
    rows += [("kwargs", "var_keyword", None)] * draw(flags)
    parameters = tuple(Parameter(*row, draw(st.none() | types)) for row in rows)
    return Signature(
        parameters,
        draw(st.none() | types),
        tuple(draw(st.lists(types.map("U1: {}".format), max_size=1))),
    )


def apis(types):
    members = st.builds(
        Function,
        names,
        st.none() | signatures(types),
        st.lists(signatures(types), max_size=2).map(tuple),
        st.sampled_from(["instance", "class", "static"]),
        is_async=flags,
        is_abstract=flags,
        deprecated=flags,
    ) | st.builds(
        Attribute,
        names,
        st.sampled_from(
            ["value", "property", "field", "key", "type_alias", "class", "module", "function"]
        ),
        annotation=st.none() | types,
        value=st.none() | types | texts,
        alias_of=st.none() | paths,
        read_only=flags,
    )
    bodies = st.lists(members, max_size=3).map(lambda found: {each.name: each for each in found})
    classes = st.builds(
        Class,
        st.sampled_from(["m.a", "m.b", "m.a.b"]),
        bodies,
        st.lists(paths, max_size=2).map(tuple),
        form=st.sampled_from([None, "enum", "protocol", "dataclass", "typeddict", "object"]),
        options=st.lists(st.sampled_from(["frozen", "slots", "unknown"]), unique=True).map(tuple),
    )
    return st.builds(
        lambda module, found: Api({"m": module}, {each.path: each for each in found}),
        st.builds(Module, st.just("m"), bodies, flags),
        st.lists(classes, max_size=3),
    )


def reread(namespace):
    return codec.parse(codec.render(namespace, "apicompat"), "golden", "apicompat")


@seeded
@given(apis(types))
def test_goldens_round_trip_and_an_api_compared_with_itself_is_silent(api):
    again = dataclasses.replace(
        api,
        modules={path: reread(each) for path, each in api.modules.items()},
        classes={path: reread(each) for path, each in api.classes.items()},
    )
    assert again == api
    assert compare(api, again) == []


@seeded
@given(*[apis(types | types.flatmap(mangled))] * 2)
def test_any_two_apis_get_a_verdict_even_with_mangled_annotations(old, new):
    assert bool(compare(old, new)) == (old != new)


@seeded
@given(apis(types), st.data(), st.sampled_from(["apicompat", "tensorflow"]))
def test_a_mangled_golden_is_read_or_refused_with_its_line(api, data, dialect):
    original = api.modules["m"]
    text = data.draw(mangled(codec.render(original, dialect).decode()))
    try:
        read = codec.parse(text.encode(), "golden", dialect)
    except ApicompatError as error:
        assert str(error).split(":")[1].isdigit()
    else:
        sides = [Api({each.path: each}, dialect=dialect) for each in (original, read)]
        assert bool(compare(*sides)) == (original != read)


@seeded
@given(mangled("args=['self', 'a', 'b'], varargs=rest, keywords=None, defaults=['1', \"'x'\"], "))
def test_a_mangled_argspec_is_read_or_refused(argspec):
    message = codec.schema_pb2.Object(path="m")
    message.tf_module.member_method.add(name="f", argspec=argspec)
    text = codec.text_format.MessageToString(message, as_utf8=True)
    try:
        read = codec.parse(text.encode(), "golden", "apicompat")
    except ApicompatError as error:
        assert str(error).startswith("golden:4: malformed golden: the argspec")
    else:
        assert all(each.name for each in read.members["f"].signature.parameters)


LISTING = """
.. currentmodule:: m
.. autosummary::
   :toctree: x

   ~a.b
.. autoclass:: C(x)
   :members: f, g

   .. automethod:: h
::: m.a
    options:
      members: [b]
[[autodoc]] m.C
    - f
"""


@seeded
@given(text=mangled(LISTING), suffix=st.sampled_from([".rst", ".md"]))
def test_a_mangled_listing_is_read_or_refused(tmp_path_factory, text, suffix):
    file = tmp_path_factory.getbasetemp() / f"listing{suffix}"
    file.write_bytes(text.encode())
    with contextlib.suppress(ApicompatError):
        assert all(entry.line > 0 for entry in read_listing([file], ["m"]))


@seeded
@given(
    st.sampled_from(
        [
            "Do it.\n\nArgs:\n    a (`int`, *optional*, defaults to `0`):\n        Text.\n    b: More.",
            "Do it.\n\nParameters\n----------\na, b : int, default 0\n    Text.",
            "Do it.\n\n:param int a: Text.\n:type b: str\n:param b: More.",
        ]
    ).flatmap(mangled)
)
def test_a_mangled_docstring_is_read_or_passed_over(text):
    assert all(entry.name for entry in documented_parameters(text, "auto", {"a", "b"}) or ())
