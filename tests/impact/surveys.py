"""Running `impact` in this process, on a real library and real files."""

import re

from apicompat.impact.library.lookup import Library
from apicompat.impact.survey import survey_callers
from apicompat.system.progress import Progress
from tests.support.projects import Project


def library_of(folder, old, new, renames=None):
    """Each side has the source of each module of `pkg`. The new one is version 2.1."""
    apis = []
    for side, modules in (("old", old), ("new", new)):
        project = Project(folder / side)
        for name, source in modules.items():
            project.module(source, name)
        apis.append(project.api(reads_insides=True))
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
