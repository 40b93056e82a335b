"""A name that has left the API, and still imports, can't hide its breaks behind that warning."""

import pytest

from tests.support.releases import GATE

OTHER = "def other(): ...\n"


@pytest.mark.parametrize("command", [("check",), GATE, ("diff", "v1.0.0", ".")])
def test_a_class_that_moved_to_a_private_module(project, command):
    project.module("")
    project.module(OTHER + "class Filter:\n    def match(self): ...", "nodes")
    project.run("update")
    project.commit("v1.0.0")
    project.module("from ._filters import Filter\n" + OTHER, "nodes")
    project.module("class Filter: ...", "_filters")
    assert project.findings(*command) == [
        ("member-removed", "pkg.nodes.Filter.match"),
        ("name-unexported", "pkg.nodes.Filter"),
    ]


def test_such_a_break_is_shown_in_no_temporary_folder(project):
    project.module("")
    project.module(OTHER + "def match(a): ...", "nodes")
    project.commit("v1.0.0")
    project.module("from ._filters import match\n" + OTHER, "nodes")
    project.module("def match(): ...", "_filters")
    project.commit("v1.0.1")
    finding = project.report("diff", "v1.0.0", "v1.0.1")["findings"][0]
    assert (finding["rule"], finding["file"]) == ("parameter-removed", "src/pkg/_filters.py")
