"""The project's own severities, and its unstable API."""

from tests.support.releases import FETCH, GATE, change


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
