"""What happens to a use of one of the library's names, with its real API in each version."""

import textwrap

import pytest

from tests.impact.sources import library_of, survey

pytestmark = pytest.mark.xdist_group("impact references")

OLD = """
    class Box:
        hook = None
        limit = 3
        def aliased(self): ...
        def optional(self): ...
        def instance(self): ...
        def several(self): ...
        def named(self): ...
        def spelled(self): ...
    class Headers(dict): ...
    def gone(): ...
    def fetch(url, timeout=1, retries=2): ...
"""
NEW = """
    from typing import Callable, Literal
    Handler = Callable[[], int]
    class Runner:
        def __call__(self): ...
    class NotCallable: ...
    class Box:
        def hook(self): ...
        def limit(self): ...
        @property
        def aliased(self) -> Handler: ...
        @property
        def optional(self) -> Callable[[], int] | None: ...
        @property
        def instance(self) -> Runner: ...
        @property
        def several(self) -> list[Callable[[], int]]: ...
        @property
        def named(self) -> NotCallable: ...
        @property
        def spelled(self) -> Literal["Callable"]: ...
    class Headers: ...
    def fetch(url): ...
"""


@pytest.fixture(scope="module")
def findings_in(tmp_path_factory):
    folder = tmp_path_factory.mktemp("search")
    library = library_of(folder, {"__init__": OLD}, {"__init__": NEW})

    def find(source):
        files = {"app.py": "import pkg\n" + textwrap.dedent(source)}
        return [use.finding for use in survey(folder / "app", library, files).reports[0].uses]

    return find


@pytest.mark.parametrize(
    ("source", "rules"),
    [
        ("pkg.Box().aliased()", ["use-undecided"]),
        ("pkg.Box().optional()", ["use-undecided"]),
        ("pkg.Box().instance()", ["use-undecided"]),
        ("pkg.Box().several()", ["use-of-other-kind"]),
        ("pkg.Box().named()", ["use-of-other-kind"]),
        ("pkg.Box().spelled()", ["use-of-other-kind"]),
    ],
)
def test_calling_a_property_breaks_unless_its_type_can_be_called(findings_in, source, rules):
    assert [each.rule for each in findings_in(source)] == rules


def test_an_attribute_that_was_none_may_have_stood_for_a_method(findings_in):
    (finding,) = findings_in("print(pkg.Box().hook, pkg.Box().limit)")
    assert finding.path == "pkg.Box.limit"


def test_a_lost_base_takes_nothing_that_every_object_has(findings_in):
    (finding,) = findings_in("pkg.Headers().__repr__, pkg.Headers().keys")
    assert finding.path == "pkg.Headers.keys"


def test_the_subject_tells_apart_the_findings_of_one_rule_at_one_path(findings_in):
    source = """
        if TYPE_CHECKING: pkg.fetch("u", timeout=1)
        if TYPE_CHECKING: pkg.fetch("u", retries=1)
        if pkg.version < 2: pkg.fetch("u", retries=1)
    """
    findings = findings_in(source)
    assert {(each.rule, each.path) for each in findings} == {("use-guarded", "pkg.fetch")}
    assert len({each.subject for each in findings}) == 3
