"""Running `impact`, or a part of it, in this process: on a test's source and a real library."""

import ast
import dataclasses
import re
import textwrap
from pathlib import Path

from apicompat.impact.checks import calls, subclasses
from apicompat.impact.checks.arguments import rebind
from apicompat.impact.index import Code
from apicompat.impact.library import Library
from apicompat.impact.survey import survey_callers
from apicompat.model.parsing import parse_value
from apicompat.system.progress import Progress
from tests.support.projects import Project


def indexed(source):
    code = Code()
    module = ast.parse(textwrap.dedent(source).lstrip("\n"))
    code.add(module, Path("app.py"))
    return code, module


def last_named(source, name):
    """The index of a source, and the last node that has this name."""
    code, module = indexed(source)
    return code, [node for node in code.nodes_of(module) if getattr(node, "id", "") == name][-1]


def call_in(source):
    return ast.parse(source, mode="eval").body


def parameters_of(definition):
    written = ast.parse(definition).body[0].args
    defaults = [*written.defaults, *filter(None, written.kw_defaults)]
    parameters = []
    for each in subclasses.parameters_of(written):
        default = each.default and parse_value(ast.unparse(defaults.pop(0)))
        parameters.append(dataclasses.replace(each, default=default))
    return parameters


def rebound(old, new, call, **renames):
    """A call, with the function's definition in each version."""
    arguments = calls.arguments_of(call_in(call))
    return rebind(arguments, parameters_of(old), parameters_of(new), renames)


def library_of(folder, old, new, renames=None):
    """Each side has the source of each module of `pkg`. The new one is version 2.1."""
    apis = []
    for side, modules in (("old", old), ("new", new)):
        project = Project(folder / side)
        for name, source in modules.items():
            project.module(source, name)
        apis.append(project.api(insides=True))
    return Library(*apis, renames or {}, release=(2, 1))


def survey(folder, library, files, mode="report"):
    Project(folder).write(files)
    return survey_callers([folder / name for name in files], library, list, mode, Progress())


def assert_as_marked(folder, library, files):
    """A comment names the rule that its line must be reported under. No other line is."""
    if isinstance(files, str):
        files = {"app.py": files}
    result = survey(folder, library, files)
    reported = []
    for report in result.reports:
        name = report.path.relative_to(folder).as_posix()
        reported += [(name, use.finding.line, use.finding.rule) for use in report.uses]
    marked = []
    for name in files:
        for number, line in enumerate((folder / name).read_text().splitlines(), 1):
            if mark := re.search(r"# ([a-z-]+)$", line):
                marked.append((name, number, mark[1]))
    assert (reported, result.skipped) == (marked, {})
