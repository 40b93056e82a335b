"""Turning a test's source into what the parts of `impact` take."""

import ast
import textwrap

import libcst as cst

from apicompat.impact.call_syntax import arguments_of
from apicompat.impact.rebinding import rebind
from apicompat.impact.syntax import SyntaxTree, dotted
from apicompat.model.api import Parameter
from apicompat.model.parsing import parse_value


def tree_of(source):
    return SyntaxTree(textwrap.dedent(source).lstrip("\n"))


def last_named(tree, name):
    return [node for node in tree.nodes if dotted(node) == name][-1]


def parameters_of(definition):
    written = ast.parse(definition).body[0].args
    places = [*written.posonlyargs, *written.args]
    defaults = dict(zip(reversed(places), reversed(written.defaults), strict=False))
    defaults |= zip(written.kwonlyargs, written.kw_defaults, strict=True)
    kinds = {
        "positional_only": written.posonlyargs,
        "positional": written.args,
        "var_positional": [written.vararg],
        "keyword_only": written.kwonlyargs,
        "var_keyword": [written.kwarg],
    }
    parameters = []
    for kind, nodes in kinds.items():
        for node in filter(None, nodes):
            default = defaults.get(node) and parse_value(ast.unparse(defaults[node]))
            parameters.append(Parameter(node.arg, kind, default))
    return parameters


def rebound(old, new, call, **renames):
    """A call, with the function's definition in each version."""
    arguments = arguments_of(cst.parse_expression(call))
    return rebind(arguments, parameters_of(old), parameters_of(new), renames)
