"""Turning a test's source into what the parts of `impact` take."""

import ast
import dataclasses
import textwrap
from pathlib import Path

from apicompat.impact.checks import call_syntax
from apicompat.impact.code.index import Code
from apicompat.impact.code.syntax import dotted
from apicompat.impact.library.rebinding import rebind
from apicompat.model.parsing import parse_value


def indexed(source):
    code = Code()
    module = ast.parse(textwrap.dedent(source).lstrip("\n"))
    code.add(module, Path("app.py"))
    return code, module


def last_named(source, name):
    """The index of a source, and the last node that has this dotted name."""
    code, module = indexed(source)
    return code, [node for node in code.nodes_of(module) if dotted(node) == name][-1]


def call_in(source):
    return ast.parse(source, mode="eval").body


def parameters_of(definition):
    written = ast.parse(definition).body[0].args
    defaults = [*written.defaults, *filter(None, written.kw_defaults)]
    parameters = []
    for each in call_syntax.parameters_of(written):
        default = each.default and parse_value(ast.unparse(defaults.pop(0)))
        parameters.append(dataclasses.replace(each, default=default))
    return parameters


def rebound(old, new, call, **renames):
    """A call, with the function's definition in each version."""
    arguments = call_syntax.arguments_of(call_in(call))
    return rebind(arguments, parameters_of(old), parameters_of(new), renames)
