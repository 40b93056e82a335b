import dataclasses

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apicompat.model import types, values
from apicompat.model.parsing import parse_type, parse_type_parameter, parse_value, split_declaration
from apicompat.model.trees import nodes_of
from tests.support.strategies import all_types, all_values, mangled, seeded, type_parameters


def structure(tree):
    """Trees that print alike are equal, so look at their nodes."""
    return [type(node) for node in nodes_of(tree)], dataclasses.astuple(tree)


@seeded
@given(all_types)
def test_a_type_is_read_back_node_for_node(annotation):
    assert structure(parse_type(str(annotation))) == structure(annotation)


@seeded
@given(all_values)
def test_a_value_is_read_back_node_for_node(value):
    assert structure(parse_value(str(value))) == structure(value)


@seeded
@given(type_parameters(all_types))
def test_a_type_parameter_is_read_back_node_for_node(parameter):
    assert structure(parse_type_parameter(str(parameter))) == structure(parameter)


@seeded
@given((all_types | all_values).map(str).flatmap(mangled))
def test_any_text_prints_as_it_was_written(text):
    assert str(parse_type(text)) == str(parse_value(text)) == text


@seeded
@given(st.none() | all_types, st.none() | all_values)
def test_a_declaration_splits_at_its_own_equals_sign(annotation, default):
    line = "x" + (f": {annotation}" if annotation else "") + (f" = {default}" if default else "")
    assert split_declaration(line) == (
        "x",
        annotation and str(annotation),
        default and str(default),
    )


@pytest.mark.parametrize("text", ["'...'", "'_private'", "'one_of(1, 2)'"])
def test_a_string_that_looks_like_a_marker_is_a_string(text):
    assert parse_value(text).value == text[1:-1]


def test_the_names_inside_an_operation_are_nodes():
    nodes = list(nodes_of(parse_value("(pkg.SIZE + 1) * _private")))
    assert [each.path for each in nodes if isinstance(each, values.Reference)] == ["pkg.SIZE"]
    assert isinstance(nodes[-1], values.PrivateName)


def test_only_a_whole_name_is_a_type_variable():
    assert isinstance(parse_type("T1"), types.Variable)
    assert isinstance(parse_type("pkg.T1"), types.Named)
    assert isinstance(parse_type("T1000Model"), types.Named)
