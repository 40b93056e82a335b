DOCSTRINGS = {
    "engine": "This module is private API.",
    "parsing": "Parsing.\n\nThis module is not part of the public API.",
    "keys": "Reading a private key.",
}


def test_a_module_that_calls_itself_private(project):
    project.module("")
    for name, docstring in DOCSTRINGS.items():
        project.module(f"{docstring!r}\ndef parse(): ...", name)
    project.run("update")
    for name, docstring in DOCSTRINGS.items():
        project.module(repr(docstring), name)
    assert [(each["path"], each["severity"]) for each in project.report("check")["findings"]] == [
        ("pkg.keys.parse", "breaking"),
        ("pkg.engine.parse", "warning"),
        ("pkg.parsing.parse", "warning"),
    ]
