"""A listing against the API."""

import textwrap

import pytest


@pytest.fixture
def documented(project):
    project.module("""
        from .core import Client, fetch
        def extra():
            "Doc."
    """)
    project.module(
        """
        def fetch():
            "Doc."
        class Client(dict):
            "Doc."
            def __init__(self): self.size = 1
        """,
        "core",
    )
    project.module(
        """
        def unlisted():
            "Doc."
        def one():
            "Doc."
        """,
        "sub",
    )
    return project


LISTINGS = {
    "a.rst": """
        .. currentmodule:: pkg

        .. autosummary::
           :toctree: _autosummary

           ~core.fetch
           ghost
           sub.one

        .. autoclass:: Client
           :members: size,
              keys

           .. automethod:: get

        .. py:data:: A_SETTING

        .. code-block:: rst

           .. autofunction:: only_an_example
    """,
    "b.md": """
        ::: pkg.fetch
        ::: pkg.Client
            options:
              members: [size]
        ```
        ::: pkg.only_an_example
        ```
        ::: pkg.ghost
    """,
    "c.md": """
        [[autodoc]] fetch

        [[autodoc]] Client
            - all
            - size
        <!-- [[autodoc]] only_an_example -->
        [[autodoc]] ghost
    """,
}


@pytest.mark.parametrize("name", LISTINGS)
def test_a_listing_is_checked_in_both_directions(documented, name):
    text = textwrap.dedent(LISTINGS[name]).lstrip("\n")
    documented.write({f"docs/{name}": b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()})
    ghost, extra = documented.report("docs", "--listing", "docs")["findings"]
    line = text.count("\n", 0, text.index("ghost")) + 1
    assert (ghost["rule"], ghost["path"], ghost["file"], ghost["line"]) == (
        "listing-entry-unresolved",
        "pkg.ghost",
        f"docs/{name}",
        line,
    )
    assert (extra["rule"], extra["path"]) == ("listing-entry-missing", "pkg.extra")


def test_automodule_and_the_printed_listing(documented):
    printed = documented.run("docs", "--print-listing", "pkg").stdout
    automodule = """
        .. automodule:: pkg.sub
           :members:
    """
    documented.write({"api.rst": printed + textwrap.dedent(automodule)})
    assert "   Client\n" in documented.read("api.rst")
    documented.configure('listing = "api.rst"')
    assert documented.findings("docs", code=0) == []
    assert "not a public module" in documented.error("docs", "--print-listing", "pkg.nope")


def test_a_listing_imports_nothing_outside_the_package(documented):
    documented.write(
        {
            "src/_evil.py": "open('imported', 'w')",
            "src/pkg/__main__.py": "open('imported', 'w')",
            "api.md": """
                .. autofunction:: _evil.x
                ::: pkg.__main__.x
            """,
        }
    )
    assert documented.findings("docs", "--listing", "api.md") == [
        ("listing-entry-unresolved", "pkg.__main__.x")
    ]
    assert not (documented.root / "imported").exists()


def test_entries_that_are_not_the_packages_to_have_here(project):
    project.module("""
        try:
            import absent_codec
        except ImportError:
            pass
        else:
            class Decoder: "Doc."
            from ._fast import *
        def __getattr__(name):
            if name == "Plot":
                import absent_plotter
            raise AttributeError(name)
        class Matcher:
            def run(self): ...
            def unlisted(self): ...
    """)
    project.module("import absent_codec\ndef decode(): 'Doc.'", "_fast")
    project.module("raise RuntimeError('no display')", "gui")
    project.module("def uncovered(): ...", "other")
    page = """
        .. autofunction:: uninstalled.function
        .. currentmodule:: pkg
        .. autosummary::

           Decoder
           decode
           Plot
           gui.Window
           Matcher.run
           pathlib.Path
           gone.function
    """
    project.write({"docs/api.rst": page, "docs/tasks.md": "::: tasks.lint"})
    report = project.report("docs", "--listing", "docs")
    assert [(each["rule"], each["path"]) for each in report["findings"]] == [
        ("listing-entry-unresolved", "pkg.gone.function"),
        ("docstring-missing", "pkg.Matcher.run"),
    ]
    assert "pkg.gui" in report["skipped"]


def test_a_listing_that_lists_nothing_is_an_error(documented):
    page = """
        Changes
        =======
    """
    documented.write({"api.rst": page})
    assert "has no Sphinx" in documented.error("docs", "--listing", "api.rst")
    assert "doesn't exist" in documented.error("docs", "--listing", "nowhere")
