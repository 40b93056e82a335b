"""Which pages a site builds, and what they include. Only the names with `yes` in them count."""

import re
import sys

import pytest

from apicompat.docs.listing.pages import pages_in
from apicompat.docs.listing.reading import read_listing
from apicompat.system.errors import ApicompatError


def entry(name):
    return f".. autofunction:: {name}\n"


SPHINX = {
    "docs/shared.py": 'templates_path = ["layouts"]',
    "docs/conf.py": """
        import os, sys, textwrap
        sys.path.insert(0, os.path.abspath("."))
        from shared import *
        extensions = ["sphinx.ext.autodoc", "sphinx.ext.autosummary"]
        source_suffix = {**{".rst": "restructuredtext"}, ".rest": "restructuredtext"}
        OLD = ["archive", "*.old.rst", os.getcwd()]
        exclude_patterns = [*OLD, "kept.rst"] + ["slash/"]
        exclude_patterns += ["**/draft?.rst"]
        exclude_patterns.append("v[0-9]")
        exclude_patterns.remove("kept.rst")
        if os.environ.get("NEVER_SET"):
            exclude_patterns.append("quick.rst")
        include_patterns = ["*.*", "sub/**", "slash/*", "archive/*", "v1/*", "layouts/*"]
        rst_prolog = textwrap.dedent(f'''
            .. |here| replace:: {os.getcwd()}
            .. currentmodule:: m
        ''')
        rst_epilog = ".. autofunction:: m.yes_epilog\\n\\n.. |pid| replace:: %s" % os.getpid()
    """,
    "docs/index.rst": """
        .. include:: sub/outer.inc
        .. include:: ../outside.txt
           :start-after: .. begin
           :end-before: .. end
        .. include:: numbered.inc
           :start-line: 1
           :end-line: -1
        .. include:: shown.inc
           :literal:
        .. include:: shown.inc
           :code: rst
        .. include:: absent.inc
        .. include:: <isonum.txt>

        .. _label:

           .. autofunction:: yes_below_a_label

        ..

           .. autofunction:: yes_below_an_empty_comment

        .. autofunction: no_one_colon

        .. A comment
           .. autofunction:: no_commented

        - An example::

            .. autofunction:: no_literal

          .. autofunction:: yes_in_an_item

        - .. autofunction::
             yes_after_a_bullet

        .. note::
           .. autosummary::

              yes_row

        .. function:: yes_first(a)
                      yes_second(b)
    """,
    "docs/sub/outer.inc": ".. include:: inner.inc\n",
    "docs/inner.inc": entry("yes_from_the_page") + ".. include:: sub/outer.inc\n",
    "docs/sub/inner.inc": entry("no_from_the_included_file"),
    "docs/sub/page.rest": ".. include:: /rooted.inc\n",
    "docs/rooted.inc": entry("yes_rooted"),
    "outside.txt": f"{entry('no_a')}.. begin\n{entry('yes_between')}.. end\n{entry('no_b')}",
    "docs/numbered.inc": entry("no_first") + entry("yes_middle") + entry("no_last"),
    "docs/shown.inc": entry("no_shown"),
    "docs/archive/page.rst": entry("no_archived"),
    "docs/a.old.rst": entry("no_old"),
    "docs/sub/a.old.rst": entry("yes_deeper"),
    "docs/sub/draft1.rst": entry("no_draft"),
    "docs/draft1.rst": entry("yes_draft_at_the_top"),
    "docs/slash/page.rst": entry("yes_slash"),
    "docs/v1/page.rst": entry("no_versioned"),
    "docs/kept.rst": entry("yes_kept"),
    "docs/quick.rst": entry("yes_unless_quick"),
    "docs/layouts/page.rst": entry("no_template"),
    "docs/other/page.rst": entry("no_not_included"),
    "docs/notes.txt": entry("no_text"),
    "docs/README.md": "```{autofunction} m.no_markdown\n```",
}

MYST = {
    "docs/conf.py": """
        extensions = ["sphinx.ext.autodoc", "sphinx.ext.autosummary", "myst_parser"]
        myst_enable_extensions = ["colon_fence"]
        source_suffix = {".rst": "restructuredtext", ".txt": "markdown"}
    """,
    "docs/index.md": """
        ```{currentmodule} m
        ```
        ```code``` and `<!--` open nothing.

        `````{note}
        ::::{tip}
        ~~~{py:function} yes_nested
        ~~~
        ````markdown
        ```{py:function} no_example
        ```
        ````
        ```{eval-rst}
        .. automodule:: m
           :members: yes_member

        Shown::

           .. autofunction:: no_literal
        ```
        ::::
        `````

        ````{code-block} md
        ```{py:function} no_code
        ```
        ````

        <!--
        ```{py:function} no_commented
        ```
        -->

        - ```{py:function} yes_in_an_item
          ```

        Indented code:

            ```{py:function} no_indented
            ```

        ```{include} part.inc
        ---
        start-after: "<!-- begin -->"
        ---
        ```
        ```{include} part.inc
        :literal:
        ```
    """,
    "docs/part.inc": "```{py:function} no_a\n```\n<!-- begin -->\n```{py:function} yes_part\n```",
    "docs/text.txt": ":::{py:function} m.yes_text\n:::",
    "docs/page.rst": ".. include:: whole.inc\n   :parser: myst_parser.sphinx_\n",
    "docs/whole.inc": "```{py:function} m.yes_parsed\n```",
}

MKDOCS = {
    "config/first.yml": """
        docs_dir: !ENV [NEVER_SET, docs/en]
        plugins:
          mkdocstrings:
            handlers:
              python:
                options: {<<: {members: [yes_inherited]}, show_source: true}
    """,
    "config/second.yml": """
        INHERIT: first.yml
        markdown_extensions:
          - admonition
          - pymdownx.superfences
          - pymdownx.snippets: {base_path: [parts, !relative $config_dir]}
    """,
    "mkdocs.yaml": """
        INHERIT: config/second.yml
        site_name: m
        site_url: !ENV NEVER_SET
        plugins:
          mkdocstrings: {handlers: {python: {options: {show_source: false}}}}
          exclude: {glob: "*/_model.md", regex: [".*bak"]}
        exclude_docs: |
          old_*.md
          !old_kept.md
          /private/
        draft_docs: drafts/
    """,
    "docs/en/index.md": """
        ::: m

        !!! note

            ::: m.yes_in_a_note

        Indented code:

            ::: m.no_indented

        ````
        ```
        ::: m.no_fenced
        ```
        ````

        --8<-- "whole.txt"

        ;--8<-- "escaped.txt"

        --8<--
        parts/sections.txt:api

        lines.txt:2:3
        ; escaped.txt
        --8<--
    """,
    "parts/whole.txt": "::: m.yes_snippet",
    "parts/escaped.txt": "::: m.no_escaped",
    "parts/sections.txt": "::: m.no_a\n# --8<-- [start:api]\n::: m.yes_section\n# --8<-- [end:api]\n::: m.no_b",
    "parts/lines.txt": "::: m.no_first\n::: m.yes_line\n\n::: m.no_last",
    "docs/en/page.markdown": "::: m.yes_suffix",
    "docs/en/notes.txt": "::: m.no_text",
    "docs/en/sub/old_page.md": "::: m.no_old",
    "docs/en/old_kept.md": "::: m.yes_kept",
    "docs/en/private/page.md": "::: m.no_private",
    "docs/en/sub/private/page.md": "::: m.yes_deeper",
    "docs/en/drafts/page.md": "::: m.no_draft",
    "docs/en/templates/page.md": "::: m.no_template",
    "docs/en/a/b/_model.md": "::: m.no_model",
    "docs/en/page.bak.md": "::: m.no_backup",
    "docs/examples/conf.py": "project = {{ name }} {% endif %}",
    "docs/outside.md": "::: m.no_outside",
}


def names_in(site, start):
    return set(re.findall(rf"\b(?:{start})_\w+", "\n".join(site.values())))


def listed(project):
    listing = read_listing([project.root / "docs"], ["m"])
    names = {each.candidates[0] for each in listing}
    return {name.removeprefix("m.") for name in names if name.count(".") == 1}


@pytest.mark.parametrize("site", [SPHINX, MYST, MKDOCS], ids=["sphinx", "myst", "mkdocs"])
def test_only_what_is_built_is_listed(project, site):
    project.write(site)
    assert listed(project) == names_in(site, "yes")


def test_sphinx_builds_the_same(project):
    functions = [f"def {name}(): 'Doc.'" for name in names_in(SPHINX, "yes|no")]
    project.write(SPHINX | {"docs/m.py": "\n".join(functions)})
    project.call(sys.executable, "-m", "sphinx", "-q", "-b", "text", "docs", "built")
    built = "".join(file.read_text("utf-8") for file in project.root.glob("built/**/*.txt"))
    assert set(re.findall(r"\b(?:yes|no)_\w+(?=\W?\()", built)) == names_in(SPHINX, "yes")


def test_an_included_entry_is_shown_once_and_where_it_is_written(project):
    include = ".. include:: part.inc\n   :start-after: begin\n"
    part = f"Text\nbegin\n\n{entry('m.f')}"
    project.write({"docs/a.rst": include, "docs/b.rst": include, "docs/part.inc": part})
    (found,) = read_listing([project.root / "docs"], ["m"])
    assert (found.file.name, found.line) == ("part.inc", 4)


def test_settings_that_are_not_known_leave_no_page_out(project):
    conf = "from company_theme import *\ninclude_patterns = chosen()"
    project.write({"docs/conf.py": conf, "docs/a.md": "", "docs/b.rst": "", "docs/c.txt": ""})
    assert [page.file.name for page in pages_in(project.root / "docs")] == [
        "a.md",
        "b.rst",
        "c.txt",
    ]


def test_builds_with_files_of_other_names_have_the_settings_of_their_base(project):
    project.write(
        {
            "mkdocs-common.yml": "plugins: [mkdocstrings]\nexclude_docs: old.md",
            "mkdocs-brief.yml": "INHERIT: mkdocs-common.yml\nexclude_docs: '*.md'",
            "docs/old.md": "",
            "docs/new.md": "",
        }
    )
    assert [page.file.name for page in pages_in(project.root / "docs")] == ["new.md"]


def test_a_named_file_is_a_page_whatever_the_settings_say(project):
    project.write({"conf.py": "exclude_patterns = ['**']", "docs/a.rst": ""})
    assert pages_in(project.root / "docs") == []
    assert len(pages_in(project.root / "docs/a.rst")) == 1


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("mkdocs.yml", "INHERIT: absent.yml", "can't read .*absent.yml"),
        ("mkdocs.yml", "INHERIT: mkdocs.yml", "inherits from itself"),
        ("docs/conf.py", "exclude_patterns = ['[z-a]']", "conf.py has a bad pattern"),
        ("docs/a.rst", ".. include:: a.rst\n   :end-line: x", "a.rst:1: .* take a number"),
    ],
)
def test_what_stops_a_build_is_an_error(project, name, text, message):
    project.write({"docs/index.md": "::: m", name: text})
    with pytest.raises(ApicompatError, match=message):
        listed(project)
