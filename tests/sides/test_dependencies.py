"""A dependency's class under another path."""


def test_the_dependencys_source_tells_whether_it_is_the_same_class(project):
    project.write(
        {
            "src/host/__init__.py": "",
            "src/host/_core.py": "class Headers: ...\nOldHeaders = Headers",
            "src/host/old.py": "from ._core import Headers, OldHeaders\nclass Model: ...",
            "src/host/new.py": "from ._core import Headers\nclass Model: ...",
        }
    )
    source = """
        import host.old
        def headers(kind=host.old.Headers) -> host.old.Headers: ...
        def renamed() -> host.old.OldHeaders: ...
        def model() -> host.old.Model: ...
    """
    project.module(source)
    project.run("update", "pkg")
    project.module(source.replace("old", "new").replace("Old", ""))
    findings = project.report("check", "pkg")["findings"]
    assert [each["path"] for each in findings if each["severity"] != "compatible"] == ["pkg.model"]


def test_a_renamed_base_is_named(project):
    project.write({"src/host/__init__.py": "class Base: ..."})
    source = "import host\nclass Model(host.Base): ..."
    project.module(source)
    project.run("update", "pkg")
    project.write({"src/host/__init__.py": "class Root: ...\nBase = Root"})
    (finding,) = project.report("check", "pkg")["findings"]
    assert finding["message"] == "what it refers to is now recorded as host.Root, not host.Base"
