"""Which names an entry for a whole module lists."""

import sys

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


# For each site: the defaults in its `conf.py`, and each package's source and options.
SITES = {
    "docs/without_defaults": (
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
    "docs/with_defaults": (
        {"members": True, "imported-members": None},
        {
            "defaulted": (MODULE, ""),
            "undone": (MODULE, ":no-imported-members:"),
            "named": (MODULE, ":members: documented, cached"),
            "all_undone": (MODULE, ":no-members:"),
        },
    ),
    "docs/with_a_false_flag": ({"undoc-members": False}, {"flagged": (MODULE, ":members:")}),
}
BUILD = """
import sys, sphinx.cmd.build
for site in sys.argv[1:]:
    assert sphinx.cmd.build.main(["-q", "-b", "dummy", site, f"{site}/_build"]) == 0
"""


def test_we_list_what_a_sphinx_build_does(project):
    sources = {}
    for site, (defaults, entries) in SITES.items():
        pages = []
        for name, (source, options) in entries.items():
            sources[name] = source
            pages.append(f".. automodule:: pkg.{name}\n   {options}\n")
        conf = f"""
            extensions = ["sphinx.ext.autodoc"]
            autodoc_default_options = {defaults}
            open("ran", "w")
            def setup(app):
                app.connect("build-finished", lambda *_: print(*app.env.domains["py"].objects))
        """
        project.write({f"{site}/index.rst": "\n".join(pages), f"{site}/conf.py": conf})
    write_packages(project, sources)
    ours = listed_by_us(project, sources)
    assert not list(project.root.rglob("ran"))
    built = project.call(sys.executable, "-c", BUILD, *SITES, PYTHONPATH=str(project.root / "src"))
    assert ours == {name for name in built.stdout.split() if name.count(".") == 2}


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
