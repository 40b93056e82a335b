"""Any API through the text of its goldens, and any damage to that text."""

import dataclasses

import pytest
from google.protobuf import text_format
from hypothesis import given
from hypothesis import strategies as st

from apicompat.golden import codec, schema_pb2
from apicompat.golden.lines import lines_of
from apicompat.model.api import Api, Attribute, Class, Function, Module, Signature
from apicompat.sides.verdicts import compare
from apicompat.system.errors import ApicompatError
from tests.support.strategies import apis, mangled, seeded


def reread(namespace):
    return codec.parse(codec.render(namespace, "apicompat"), "golden", "apicompat")


@pytest.mark.parametrize(
    ("cls", "message"),
    [
        (Module, schema_pb2.Module),
        (Class, schema_pb2.Class),
        (Attribute, schema_pb2.Member),
        (Function, schema_pb2.Method),
        (Signature, schema_pb2.Method),
        (Signature, schema_pb2.Overload),
    ],
)
def test_each_field_of_the_model_has_its_line_in_the_schema(cls, message):
    missing = {line.name for line in lines_of(cls)} - set(message.DESCRIPTOR.fields_by_name)
    assert not missing, "add it to schema.proto, and run `make proto`"


@seeded
@given(apis())
def test_goldens_round_trip_and_an_api_compared_with_itself_is_silent(api):
    again = dataclasses.replace(
        api,
        modules={path: reread(each) for path, each in api.modules.items()},
        classes={path: reread(each) for path, each in api.classes.items()},
    )
    assert again == api
    assert compare(api, again) == []


@seeded
@given(apis(), st.data(), st.sampled_from(["apicompat", "tensorflow"]))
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
    message = schema_pb2.Object(path="m")
    message.tf_module.member_method.add(name="f", argspec=argspec)
    text = codec.text_format.MessageToString(message, as_utf8=True)
    try:
        read = codec.parse(text.encode(), "golden", "apicompat")
    except ApicompatError as error:
        assert str(error).startswith("golden:4: malformed golden: the argspec")
    else:
        assert all(each.name for each in read.members["f"].signature.parameters)


@seeded
@given(apis(), st.data())
def test_the_quick_reader_agrees_with_protobuf_or_leaves_the_text_to_it(api, data):
    text = codec.render(api.modules["m"], "apicompat").decode()
    for each in (text, data.draw(mangled(text))):
        quick = codec._parse_printed(each)
        assert quick is None or quick == text_format.Parse(each, schema_pb2.Object())


def test_the_quick_reader_takes_what_update_writes(project):
    project.module("class C:\n @classmethod\n async def f(cls, a='x', /, *, b: int = 1): ...")
    golden = codec.render(project.api().classes["pkg.C"], "apicompat")
    assert codec._parse_printed(golden.decode()) is not None
