"""`deprecations`, and the period for which the gate makes each last."""

import datetime

import pytest

from tests.support.projects import Project
from tests.support.releases import ACCEPT, GATE, change

WAYS = {
    "src/pkg/__init__.py": """
        import functools, warnings
        from typing_extensions import deprecated
        from ._helpers import renamed, retire as _retire, retired

        _ADVICE = "going; switch to `read`"
        def read(): ...
        def plain():
            warnings.warn("plain is deprecated, use pkg.read instead", DeprecationWarning)
        def by_constant():
            warnings.warn(DeprecationWarning(_ADVICE))
        def by_local():
            message = "%s goes in favor of %s()" % ("by_local", read.__name__[:0] or "read")
            warnings.warn(message, FutureWarning)
        def by_helper():
            _retire("by_helper", "read", "3.0")
        @retired(alternative=read)
        def by_decorator(): ...
        def delegating():
            warnings.warn("this is going away", DeprecationWarning)
            return read()
        def vague():
            warnings.warn("Use a list instead.", DeprecationWarning)
        def terse():
            warnings.warn("use read", DeprecationWarning)
        def curt():
            warnings.warn("obsolete", DeprecationWarning)
        def terse_by_helper():
            _say("use read")
        def _say(advice):
            warnings.warn(advice, DeprecationWarning)
        def foreign():
            warnings.warn("Use 'urllib.parse.quote' instead.", DeprecationWarning)
        @deprecated("Renamed to Client.")
        class Session:
            def close(self): ...
        class Client:
            def __init__(self, wait=None, timeout=None):
                if wait is not None:
                    warnings.warn("pass 'timeout' instead", DeprecationWarning)
            def get(self): ...
            @property
            def size(self):
                warnings.warn(f"{type(self).__name__}.size is old. Use get().", DeprecationWarning)
            @renamed(colour="color")
            def paint(self, color): ...
        def __getattr__(name):
            if name == "Connection":
                warnings.warn("that name is going away", DeprecationWarning)
                return Client
            raise AttributeError(name)
    """,
    "src/pkg/_helpers.py": """
        import functools, warnings

        def retire(old, new, version):
            warnings.warn(f"{old} will be removed in pkg {version}: see {new}", DeprecationWarning)
        def retired(alternative):
            def decorate(function):
                @functools.wraps(function)
                def wrapper(*args, **kwargs):
                    warnings.warn("{} is very old".format(function.__name__), DeprecationWarning)
                    return function(*args, **kwargs)
                return wrapper
            return decorate
        def renamed(**names):
            def decorate(function):
                @functools.wraps(function)
                def wrapper(*args, **kwargs):
                    for old in names:
                        if old in kwargs:
                            warnings.warn("it has a new name", DeprecationWarning)
                            kwargs[names[old]] = kwargs.pop(old)
                    return function(*args, **kwargs)
                return wrapper
            return decorate
    """,
    "src/pkg/legacy.py": """
        import warnings
        warnings.warn("pkg.legacy is deprecated", DeprecationWarning)
        def inside(): ...
    """,
}
KEPT = "def read(): ...\n"
PLAIN = KEPT + "def load(): ..."
WARNING = (
    f"import warnings\n{KEPT}def load():\n    warnings.warn('use read now', DeprecationWarning)"
)


def test_messages_and_replacements(project):
    project.write(WAYS)
    listed = project.report("deprecations", code=0)["deprecations"]
    assert {each["use"]: (each["message"], each["replacement"]) for each in listed} == {
        "pkg.Client(wait)": ("pass 'timeout' instead", "timeout"),
        "pkg.Client.paint(colour)": ("it has a new name", "color"),
        "pkg.Client.size": ("Client.size is old. Use get().", "pkg.Client.get"),
        "pkg.Connection": ("that name is going away", "pkg.Client"),
        "pkg.Session": ("Renamed to Client.", "pkg.Client"),
        "pkg.by_constant": ("going; switch to `read`", "pkg.read"),
        "pkg.by_decorator": ("by_decorator is very old", "pkg.read"),
        "pkg.by_helper": ("by_helper will be removed in pkg 3.0: see read", "pkg.read"),
        "pkg.by_local": ("by_local goes in favor of ...()", None),
        "pkg.delegating": ("this is going away", "pkg.read"),
        "pkg.foreign": ("Use 'urllib.parse.quote' instead.", "urllib.parse.quote"),
        "pkg.legacy": ("pkg.legacy is deprecated", None),
        "pkg.plain": ("plain is deprecated, use pkg.read instead", "pkg.read"),
        "pkg.terse": ("use read", "pkg.read"),
        "pkg.terse_by_helper": ("use read", "pkg.read"),
        "pkg.curt": ("obsolete", None),
        "pkg.vague": ("Use a list instead.", None),
    }
    assert {(each["since"], each["due"]) for each in listed} == {(None, False)}


@pytest.fixture(scope="module")
def first_deprecation(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("deprecation") / "project")
    project.module(PLAIN)
    project.commit("v1.0.0")
    day = datetime.date.today() - datetime.timedelta(days=100)
    project.environment["GIT_COMMITTER_DATE"] = f"{day}T12:00:00"
    release(project, "1.1.0", WARNING)
    return project


def release(project, version, source):
    project.configure(version=version)
    change(project, source)
    project.commit(f"v{version}")


@pytest.fixture
def deprecating(project, first_deprecation):
    """Its release 1.1.0 deprecated `load`, a hundred days ago."""
    project.copy_from(first_deprecation)
    return project


def removing(project, period, version, code):
    project.configure(f'remove-deprecated = "minor"\ndeprecation-period = "{period}"', version)
    change(project, KEPT)
    return project.run(*GATE, code=code).stdout


def test_a_period_of_releases(deprecating):
    release(deprecating, "1.1.1", WARNING)
    deprecating.configure('deprecation-period = "2 minor"', "1.1.1")
    assert "pkg.load  since 1.1.0  due 1 minor release after the next one\n" in (
        deprecating.run("deprecations").stdout
    )
    for version in ("1.2.0", "1.3.0", "2.0.0"):  # to skip a number or to go major is no shortcut
        said = removing(deprecating, "2 minor", version, code=1)
        assert "'load' was removed (it was deprecated in 1.1.0, and may go " in said
    release(deprecating, "1.2.0", WARNING)
    deprecating.configure('deprecation-period = "2 minor releases"', "1.2.0")
    (listed,) = deprecating.report("deprecations", code=0)["deprecations"]
    assert (listed["since"], listed["due"]) == ("1.1.0", True)
    removing(deprecating, "2 minor", "1.3.0", code=0)
    assert "in the next major release" in removing(deprecating, "1 major", "1.3.0", code=1)


def test_only_the_gate_says_that_a_period_has_passed(deprecating):
    deprecating.configure('remove-deprecated = "minor"\ndeprecation-period = "2 minor"', "1.2.0")
    deprecating.module(KEPT)
    condition = "in a minor release, but only once it has been deprecated for 2 minor releases"
    assert condition in deprecating.run("check", code=1).stdout
    assert deprecating.run(*GATE, code=1).stdout.count("'load' was removed") == 1
    assert condition in deprecating.run("update").stdout
    assert condition in deprecating.run("diff", "v1.1.0", ".").stdout
    assert "remove-deprecated allows" not in deprecating.run(*GATE, code=1).stdout
    assert "allows that in a minor release)" in removing(deprecating, "3 months", "1.2.0", code=0)


def test_a_period_of_time(deprecating):
    removing(deprecating, "3 months", "1.2.0", code=0)
    day = datetime.date.today() + datetime.timedelta(days=1)
    assert f"may go on {day}" in removing(deprecating, "101 days", "1.2.0", code=1)
    deprecating.run(*ACCEPT, "it is unsafe")
    deprecating.run(*GATE)


def test_a_period_forbids_a_removal_with_no_deprecation(deprecating):
    deprecating.configure('deprecation-period = "1 week"', "2.0.0")
    change(deprecating, WARNING.replace(KEPT, ""))
    assert "it was not deprecated at v1.1.0" in deprecating.run(*GATE, code=1).stdout
    deprecating.configure('deprecation-period = "soon"')
    assert '"2 minor" or "6 months"' in deprecating.error("check")


def test_a_release_that_cannot_be_read_does_not_count(project):
    project.module(WARNING + "\nimport absent_module")
    project.commit("v1.0.0")
    release(project, "1.1.0", WARNING)
    assert "1.0.0 can't be read" in removing(project, "2 minor", "1.2.0", code=1)


def test_a_message_says_when_it_is_due(deprecating):
    for version, is_due in ("1.2", True), ("2.0", False):
        deprecating.module(WARNING.replace("use read now", f"it will be removed in {version}"))
        deprecating.run("check")  # rewording is no drift
        assert deprecating.report("deprecations", code=0)["deprecations"][0]["due"] is is_due
