"""Edits of real source, and the findings that each must give: one file for each module of rules.

A side is the source of `__init__.py`, or a table of files. A case that is named for a rule has an
`old` source, a `new` one that fires exactly that rule and none as bad, and a `near_miss` that
doesn't fire it. Any other case has `old`, `new` and one of these lists:

    findings  the rule and the path of each that is not compatible
    messages  the message of each that is not compatible
    verdicts  the severity and the rule of every finding, and whether it shows a call as broken
"""

import dataclasses
import tomllib
from collections import defaultdict
from pathlib import Path

from apicompat.model.paths import matcher

CASES = {
    name: case
    for file in sorted(Path(__file__).parent.glob("*.toml"))
    for name, case in tomllib.loads(file.read_text(encoding="utf-8")).items()
}
_BY_MODULE = {name.replace("-", "_"): name for name in CASES}


def cases_with(key):
    return [name for name, case in CASES.items() if key in case]


def write_side(project, side):
    """Every case is a subpackage of `pkg`, so that one probe serves them all."""
    project.module("")
    for module, name in _BY_MODULE.items():
        files = CASES[name].get(side, CASES[name]["old"])
        if isinstance(files, str):
            files = {"__init__.py": files}
        project.write({f"src/pkg/{module}/{file}": source for file, source in files.items()})


def by_case(findings):
    """With paths from the case's own package."""
    grouped = defaultdict(list)
    for finding in findings:
        for shown_at in (finding.path, *finding.also):
            _, module, *rest = shown_at.split(".")
            if shown_at == finding.path or module != finding.path.split(".")[1]:
                grouped[_BY_MODULE[module]].append(
                    dataclasses.replace(finding, path=".".join(rest))
                )
    return grouped


def without_other_cases(api):
    """The API of each case alone."""
    for module in _BY_MODULE:
        is_inside = matcher([f"pkg.{module}"])
        modules = {path: each for path, each in api.modules.items() if is_inside(path)}
        classes = {path: each for path, each in api.classes.items() if is_inside(path)}
        yield dataclasses.replace(api, modules=modules, classes=classes)
