"""Which names an entry for a whole module lists."""

import sys

import pytest
from sphinx.util.inventory import InventoryFile

MODULE = """
    import functools
    from pkg._impl import IMPORTED, imported
    def documented(): "Doc."
    def bare(): ...
    @functools.cache
    def cached(): "Doc."
    class Documented: "Doc."
    class Bare:
        def method(self): "Doc."
    class Child(Documented): ...
    PLAIN = 1
    #: Doc.
    COMMENTED = 1
    STRING = 1
    "Doc."
"""
NAMES = "documented bare cached Documented Bare Child PLAIN COMMENTED STRING".split()
IMPORTED = ["imported", "IMPORTED"]
ALL = f"\n    __all__ = {NAMES + IMPORTED}"


def write_packages(project, sources):
    """Each is a subpackage, whose imports from its private module are public."""
    project.module("")
    for name, source in sources.items():
        project.module(source.replace("pkg._impl", "._impl"), f"{name}/__init__")
        project.module('def imported(): "Doc."\nIMPORTED = 1\n"Doc."', f"{name}/_impl")


def listed_by_us(project, packages):
    findings = project.findings("docs", "--listing", "docs", code=0)
    missing = {path for rule, path in findings if rule == "listing-entry-missing"}
    return {f"pkg.{each}.{name}" for each in packages for name in NAMES + IMPORTED} - missing


@pytest.mark.parametrize(
    ("defaults", "entries"),
    [
        (
            {},
            {
                "plain": (MODULE, ":members:"),
                "undocumented": (MODULE, ":members:\n   :undoc-members:"),
                "imported": (MODULE, ":members:\n   :imported-members:"),
                "listed": (MODULE + ALL, ":members:"),
                "ignored": (MODULE + ALL, ":members:\n   :ignore-module-all:"),
                "none": (MODULE, ""),
            },
        ),
        (
            {"members": True, "imported-members": None},
            {
                "plain": (MODULE, ""),
                "undone": (MODULE, ":no-imported-members:"),
                "named": (MODULE, ":members: documented, cached"),
                "none": (MODULE, ":no-members:"),
            },
        ),
    ],
)
def test_we_list_what_a_sphinx_build_does(project, defaults, entries):
    write_packages(project, {name: source for name, (source, _) in entries.items()})
    pages = [
        f".. automodule:: pkg.{name}\n   {options}\n" for name, (_, options) in entries.items()
    ]
    conf = f"""
        extensions = ["sphinx.ext.autodoc"]
        autodoc_default_options = {defaults}
        open("ran", "w")
    """
    project.write({"docs/index.rst": "\n".join(pages), "docs/conf.py": conf})
    ours = listed_by_us(project, entries)
    assert not list(project.root.rglob("ran"))
    project.call(sys.executable, "-m", "sphinx", "-q", "docs", "site", PYTHONPATH="src")
    inventory = InventoryFile.loads((project.root / "site/objects.inv").read_bytes(), uri="").data
    rendered = {
        name for kind, names in inventory.items() if kind.startswith("py:") for name in names
    }
    assert ours == {name for name in rendered if name.count(".") == 2}


def test_mkdocstrings_options_are_yaml_over_those_of_mkdocs_yml(project):
    packages = dict.fromkeys(["plain", "bare", "named", "everything"], MODULE)
    write_packages(project, packages | {"listed": MODULE + ALL})
    settings = """
        markdown_extensions:
          - emoji: {index: !!python/name:absent.index }
        plugins:
          - search
          - mkdocstrings:
              handlers: {python: {options: {filters: ["!^cached$"]}}}
    """
    page = """
        ::: pkg.plain
        ::: pkg.listed
        ::: pkg.bare
            options: {show_if_no_docstring: yes}
        ::: pkg.named
            options:
              members:  # the main ones
                # and not `cached`
                - "bare"
                - imported
        ::: pkg.everything
            options:
              members: true
    """
    project.write({"mkdocs.yml": settings, "docs/api.md": page})
    documented = ["documented", "cached", "Documented", "Bare", "STRING"]
    expected = {
        "plain": documented,
        "listed": documented + IMPORTED,
        "bare": NAMES,
        "named": ["bare", "imported"],
        "everything": NAMES + IMPORTED,
    }
    paths = {f"pkg.{package}.{name}" for package, names in expected.items() for name in names}
    assert listed_by_us(project, expected) == paths
