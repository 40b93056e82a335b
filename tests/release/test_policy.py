"""The project's own severities, and its unstable API."""

import shutil

from tests.support.projects import REPOSITORY
from tests.support.releases import CLIENT, FETCH, GATE, change


def test_severity_by_rule_and_by_glob(released):
    released.configure(
        """
        [tool.apicompat.severity]
        default-changed = "breaking"
        member-removed = { "pkg.Cl*" = "compatible" }
        """
    )
    released.module("""
        def fetch(url, timeout=5): ...
        class Client: ...
    """)
    report = released.report("check")
    assert [(each["rule"], each["severity"]) for each in report["findings"]] == [
        ("default-changed", "breaking"),
        ("member-removed", "compatible"),
    ]
    released.run("update")
    released.run(*GATE, code=1)
    change(released, FETCH + "class Client: ...")
    released.run(*GATE)


def test_unstable_api_is_recorded_and_never_breaking(project):
    project.configure("""
        unstable = ["pkg.lab"]
        unstable-decorators = ["pkg.beta"]
    """)
    project.module(
        """
        class Base:
            def a(self): ...
        def trial(): ...
        """,
        "lab",
    )
    change(
        project,
        """
        def beta(thing): return thing
        @beta
        class Client:
            def get(self): ...
        def fetch(url, timeout=10): ...
        from .lab import Base as _Base
        class Stable(_Base): ...
        """,
    )
    assert b"unstable: true" in project.goldens()["pkg.-client.pbtxt"]
    project.commit("v1.0.0")
    project.module("class Base: ...", "lab")
    project.module(
        """
        def beta(thing): return thing
        class Client: ...
        @beta
        def fetch(): ...
        from .lab import Base as _Base
        class Stable(_Base): ...
        """
    )
    findings = project.report("check")["findings"]
    assert {each["path"] for each in findings if each["severity"] == "breaking"} == {
        "pkg.fetch",
        "pkg.lab.Base.a",
    }
    assert {"pkg.Client.get", "pkg.lab.trial"} <= {each["path"] for each in findings}


RENAMED = """
import warnings

def fetch(url, seconds=10, *, timeout=None):
    if timeout is not None:
        warnings.warn("use seconds", DeprecationWarning)
"""
FINISHED = "def fetch(url, seconds=10): ...\n"


def messages(project, code):
    return [each["message"] for each in project.report(*GATE, code=code)["findings"]]


def test_a_parameter_is_deprecated_and_then_removed(released):
    released.configure("require-deprecation = true", version="2.0.0")
    change(released, FINISHED + CLIENT)
    assert messages(released, 1)[0].endswith("(it was not deprecated at v1.0.0)")

    released.configure("require-deprecation = true", version="1.1.0")
    change(released, RENAMED + CLIENT)
    assert messages(released, 0) == ["parameter 'timeout' is now deprecated in favour of 'seconds'"]
    released.commit("v1.1.0")

    change(released, FINISHED + CLIENT)
    assert messages(released, 1) == ["parameter 'timeout' was removed (it was deprecated)"]
    released.configure("require-deprecation = true", version="2.0.0")
    released.run(*GATE)


def test_remove_deprecated_in_a_minor_release(library):
    setting = 'remove-deprecated = "minor"'
    change(library, RENAMED + CLIENT)
    library.commit("v1.0.0")
    change(library, FINISHED + CLIENT)
    library.configure(setting, version="1.0.1")
    assert "only in a minor release" in library.run(*GATE, code=1).stdout
    library.configure(setting, version="1.1.0")
    assert library.report(*GATE, code=0)["bump"] == "minor"
    change(library, FINISHED)
    assert library.report(*GATE)["bump"] == "major"


def test_a_deprecated_setter_and_overload_may_go_in_a_minor_release(library):
    source = """
        from typing import overload
        from typing_extensions import deprecated
        @overload
        def parse(text: str): ...
        @overload
        def parse(text: bytes): ...
        @overload  # goes
        @deprecated("Use int.")  # goes
        def parse(text: str, base: int): ...  # goes
        def parse(*args): ...
        class Box:
            @property
            def size(self): ...
            @size.setter  # goes
            @deprecated("It will be read-only.")  # goes
            def size(self, value): ...  # goes
    """
    change(library, source)
    library.commit("v1.0.0")
    change(library, "\n".join(line for line in source.splitlines() if "# goes" not in line))
    library.configure(version="1.1.0")
    assert library.findings(*GATE) == [
        ("attribute-made-read-only", "pkg.Box.size"),
        ("overload-call-removed", "pkg.parse"),
    ]
    library.configure('remove-deprecated = "minor"', version="1.1.0")
    library.run(*GATE)


def test_require_bump(released):
    change(released, FETCH + CLIENT + "def post(): ...")
    released.configure(version="1.0.1")
    released.run(*GATE)
    released.configure("require-bump = true", version="1.0.1")
    assert "require-bump lets new API come only in a minor" in released.run(*GATE, code=1).stdout
    released.configure("require-bump = true", version="1.1.0")
    released.run(*GATE)


def test_a_safe_rename_since_a_release_in_format_1(released):
    manifest = "goldens/apicompat-manifest.toml"
    shutil.copy(
        REPOSITORY / "tests/fixtures/format1_additions" / manifest, released.root / manifest
    )
    released.configure(version="1.0.1")
    released.commit("v1.0.1")
    change(released, RENAMED + CLIENT)
    assert [each["rule"] for each in released.report(*GATE, code=0)["findings"]] == [
        "deprecation-added"
    ]


def test_plain_check_knows_what_was_never_released(released):
    change(released, "def fetch(url, timeout=10, retries=0): ...\ndef post(): ..." + CLIENT)
    released.commit()
    released.module(FETCH + CLIENT)
    report = released.report("check")
    assert report["bump"] == "patch"
    assert all("never released" in each["message"] for each in report["findings"])
    released.module(FETCH)
    assert released.report("check")["bump"] == "major"


def test_a_warning_is_told_once_unless_severity_names_its_rule(project):
    source = """
        import abc

        def fetch(timeout={timeout}): ...

        class Backend(abc.ABC):
            def fetch(self, timeout={timeout}): ...
            @abc.abstractmethod
            def start(self, {options}): ...
    """
    project.module(source.format(timeout=1, options=""))
    project.run("update")
    project.module(source.format(timeout=2, options="cwd=None, env=None"))
    start, fetch = project.report("check")["findings"]
    assert start["message"].endswith("(likewise 'env')")
    assert (fetch["path"], fetch["also"]) == ("pkg.fetch", ["pkg.Backend.fetch"])

    project.configure('severity = { default-changed = { "pkg.fetch" = "breaking" } }')
    findings = project.report("check")["findings"]
    assert [(each["severity"], each["also"]) for each in findings[:2]] == [
        ("breaking", []),
        ("warning", []),
    ]
