"""What a project's README and docs name, in any markup.

A listing is read exactly, as its tool would. This errs the other way: a name that is taken in by
mistake only stays guarded, and one that is missed would have its break excused.
"""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from apicompat.system.files import text_of

DOCS_FOLDER = re.compile(
    r"(api|user|dev)?[-_]?docs?([-_]\w+)?|documentation|examples?|man(ual)?|website"
)
_PAGES = (".md", ".mdx", ".markdown", ".qmd", ".rst", ".rest", ".adoc", ".org", ".ipynb")
_ONLY_AMONG_DOCS = (".txt", ".inc", ".html", ".tex", ".py")
_FOR_CONTRIBUTORS = re.compile(r"agents|claude|code.of.conduct|contribut.*|hacking|licen[cs]e.*")
_HISTORY = re.compile(r"change(s|.?log).*|history|news.*|release.?notes?|releases|what.?s.?new")
_SETTINGS = re.compile(
    r"conf\.py|(mkdocs|\.?readthedocs|_quarto|zensical).*\.(ya?ml|toml)|makefile|justfile|tox\.ini"
    r"|noxfile\.py|pyproject\.toml|setup\.(cfg|py)"
)
# These make a page for every module, so no file names them.
_GENERATOR = re.compile(
    r"\b(autoapi|(sphinx.?)?apidoc|autodoc2|gen.files|mkapi|api.autonav|pdoc3?|pydoctor|epydoc"
    r"|lazydocs|quartodoc|pydoc.markdown)\b"
)
_RECURSIVE = re.compile(r"^\s*(:recursive:|show_submodules:\s*(true|yes))", re.MULTILINE | re.I)

_NAME = r"[^\W\d]\w*"
_IMPORT = re.compile(rf"\bfrom +({_NAME}(?:\.{_NAME})*) +import +(\([^()]*\)|[\w, *]+)")
_CURRENT_MODULE = re.compile(r"currentmodule(::|\}).*")
_MODULE = re.compile(rf":mod:`[~.]*({_NAME})`|`({_NAME})`+ +(?:sub)?module|[Mm]odule +`+({_NAME})`")
_ROW = re.compile(rf"^ +~?({_NAME}) *$", re.MULTILINE)
_CHAIN = re.compile(rf"(?<![\w/-])({_NAME})((?:[.:]{_NAME})*)")
_DOTTED = re.compile(rf"(?<![\w/-]){_NAME}(?:[.:]{_NAME})+")
# What stands before or after a word that is code, and what stands around one that is a whole entry.
_BEFORE_CODE = re.compile(r"([`@~.>\[]|:: +|\} +|\| *)$")
_AFTER_CODE = re.compile(r"[`(<]")
_AROUND_AN_ENTRY = " \t#*-+:|"
_AFTER_A_WORD = re.compile(r"[a-z,] $")

_URL = r"https?://[^\s\"'<>()\[\],]+"
_LABELLED_URL = re.compile(
    rf"\b(documentation|docs|reference|manual|home.?page|home|url)[\"']?\s*[=:,]\s*[\"']?({_URL})",
    re.IGNORECASE,
)
_LINK_TO_DOCS = re.compile(
    rf"(?i)\b(?:documentation|docs|reference|manual|wiki)\b[^.\n]{{0,40}}?\s?(?!https?://docs\.python)({_URL})"
)
_FORGE = re.compile(
    r"(www\.)?(github\.com|gitlab\.\w+|bitbucket\.org|codeberg\.org|pypi\.org|.*sr\.ht)"
)
_DOCS_HOST = re.compile(r".*\.(readthedocs\.(io|org)|rtfd\.(io|org)|(github|gitlab)\.io)|docs\..*")


@dataclass
class Mentions:
    dotted: set[str] = field(default_factory=set)  # such as `pkg.tools.slug`, or `tools.slug`
    bare: set[str] = field(default_factory=set)  # single words that are written as code
    modules: set[str] = field(default_factory=set)  # single words that are said to be modules
    in_passing: set[str] = field(default_factory=set)  # dotted too, but they list no module

    def update(self, other: Mentions) -> None:
        self.dotted |= other.dotted
        self.bare |= other.bare
        self.modules |= other.modules
        self.in_passing |= other.in_passing


@dataclass(frozen=True)
class Documentation:
    everywhere: Mentions
    in_pages: Mentions  # rather than in the README, the changelog or an example
    is_generated: bool


def is_wanted(name: str) -> bool:
    """Whether `read_documentation` has a use for the file at this path in a project."""
    return bool(_kind_of(PurePosixPath(name.lower())))


def _kind_of(file: PurePosixPath) -> str:
    folders = [part for part in file.parent.parts if part != ".."]
    if _SETTINGS.fullmatch(file.name):
        return "settings"
    if file.name == "pkg-info" or (file.stem == "readme" and not folders):
        return "readme"
    is_among_docs = any(map(DOCS_FOLDER.fullmatch, folders))
    if file.suffix not in _PAGES and not (is_among_docs and file.suffix in _ONLY_AMONG_DOCS):
        return ""
    if file.suffix == ".py":
        return "code"
    if any(map(_HISTORY.fullmatch, (*folders, file.stem))):
        return "history"
    if _FOR_CONTRIBUTORS.fullmatch(file.stem):
        return ""
    is_example = any(each.startswith("example") for each in folders)
    is_page = folders and file.stem != "readme"  # an sdist may keep only that one of its docs
    return "page" if is_page and not is_example else "readme"


def read_documentation(files: Mapping[str, bytes]) -> Documentation:
    """`files` are by their paths in the project."""
    everywhere, in_pages = Mentions(), Mentions()
    is_generated = False
    for name, data in files.items():
        kind = _kind_of(PurePosixPath(name.lower()))
        if not kind:
            continue
        text = _text_of(name, data)
        if kind == "settings":
            is_generated = is_generated or bool(_GENERATOR.search(text))
        elif kind == "code":  # in which any word may be a variable's name
            everywhere.dotted.update(dotted_names_in(text))
        elif kind == "history":
            everywhere.in_passing.update(dotted_names_in(text))
        else:
            is_generated = is_generated or bool(_RECURSIVE.search(text))
            (in_pages if kind == "page" else everywhere).update(mentions_in(text))
    everywhere.update(in_pages)
    return Documentation(everywhere, in_pages, is_generated)


def _text_of(name: str, data: bytes) -> str:
    text = text_of(data)  # names are still legible in another encoding, or an unfinished merge
    if not name.endswith(".ipynb"):
        return text
    try:
        return "\n".join("".join(cell["source"]) for cell in json.loads(text)["cells"])
    except (ValueError, LookupError, TypeError):
        return text


def mentions_in(text: str) -> Mentions:
    text = text.replace("\\_", "_")  # as Markdown may escape it
    mentions = Mentions(dotted_names_in(text))
    mentions.modules.update(filter(None, (name for each in _MODULE.findall(text) for name in each)))
    if "autosummary" in text:  # whose rows may be modules below the current one
        mentions.modules.update(_ROW.findall(text))
    for line in _less_imports(text).splitlines():
        for match in _CHAIN.finditer(line):
            if match[2] or _is_code(match, line):
                mentions.bare.add(match[1])
    return mentions


def dotted_names_in(text: str) -> set[str]:
    """The same as `Mentions.dotted`, in far less time."""
    text = text.replace("\\_", "_")
    dotted = set()
    for module, names in _IMPORT.findall(text):
        for name in re.findall(rf"{_NAME}|\*", names):
            dotted.add(module if name == "*" else f"{module}.{name}")
    text = _less_imports(text)
    for match in _DOTTED.finditer(text):
        is_an_ini_section = ":" in match[0] and text.endswith("[", 0, match.start())
        if not is_an_ini_section:
            dotted.add(match[0].replace(":", "."))
    return dotted


def _less_imports(text: str) -> str:
    """Neither an import nor a `currentmodule` lists its module."""
    return _CURRENT_MODULE.sub("", _IMPORT.sub("", text))


def _is_code(match: re.Match[str], line: str) -> bool:
    """Rather than a word of a sentence that happens to be a name too."""
    word = match[0]
    before = line[max(match.start() - 4, 0) : match.start()]
    if "_" in word or word[1:] != word[1:].lower():
        return True
    if word[0].isupper() and _AFTER_A_WORD.search(before):
        return True
    if _BEFORE_CODE.search(before) or _AFTER_CODE.match(line, match.end()):
        return True
    is_a_title = word[0].isupper() and not line.startswith(" ")
    return not is_a_title and len(line) < 200 and line.strip(_AROUND_AN_ENTRY) == word


def site_of_docs(files: Mapping[str, bytes], package: str) -> str | None:
    """The host of a site with the project's docs, if its metadata or its README points to one."""
    for name, data in files.items():
        is_declared = name in ("pyproject.toml", "setup.cfg", "setup.py")
        is_built = name.endswith("PKG-INFO")
        if not (is_declared or is_built or name.lower().startswith("readme")):
            continue
        text = _text_of(name, data)
        fields = text.partition("\n\n")[0] if is_built else text  # a README follows the headers
        urls = [] if is_declared else _LINK_TO_DOCS.findall(text)
        if is_declared or is_built:
            urls += [url for _, url in _LABELLED_URL.findall(fields)]
        for url in urls:
            if not _FORGE.fullmatch(_host(url)) or re.search(r"/(wikis?|docs?)\b", url):
                return _host(url)
        for url in re.findall(_URL, text):
            if _DOCS_HOST.fullmatch(_host(url)) and _letters(package) in _letters(url):
                return _host(url)
    return None


def _host(url: str) -> str:
    return url.split("/")[2].rpartition("@")[2].lower()


def _letters(text: str) -> str:
    return re.sub(r"[-_]", "", text.lower())
