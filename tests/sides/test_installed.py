"""Wheels and releases, each in an environment of its own."""

from tests.support.projects import make_wheel


def test_wheels_and_releases(library):
    wheels = library.root / "wheels"
    make_wheel(wheels, "helper", "1.0", {"helper.py": ""})
    extras = {"lib/plot.py": "def draw(): ...", "lib/never.py": "import missing_extra"}
    old = make_wheel(
        wheels,
        "my_lib",
        "0.1",
        {
            "lib/__init__.py": """
            import helper
            def f(a): ...
        """,
            **extras,
        },
        "helper",
    )
    make_wheel(
        wheels,
        "my_lib",
        "0.2",
        {
            "lib/__init__.py": "def f(): ...",
            **extras,
            "lib/plot.py": "import missing_extra\ndef draw(): ...",
        },
    )
    library.write(
        {"src/lib/__init__.py": "raise SystemExit('the checkout stood in for the release')"}
    )
    offline = {
        "PIP_NO_INDEX": "1",
        "UV_OFFLINE": "1",
        "PIP_FIND_LINKS": str(wheels),
        "UV_FIND_LINKS": str(wheels),
    }
    report = library.report(
        "diff", old, "my-lib==0.2", PYTHONPATH=str(library.root / "src"), **offline
    )
    assert [(each["rule"], each["path"]) for each in report["findings"]] == [
        ("parameter-removed", "lib.f"),
        ("module-unimportable", "lib.plot"),
        ("metadata-changed", "lib"),
    ]
    assert (report["bump"], report["skipped"], report["findings"][0]["file"]) == (
        "minor",
        ["lib.never", "lib.plot"],
        "lib/__init__.py",
    )
    assert "installing my-lib==9 failed" in library.error(
        "diff", "my-lib==0.2", "my-lib==9", **offline
    )
