"""`init`: from nothing to committed goldens in one step."""

from __future__ import annotations

import contextlib
import dataclasses
import importlib.metadata
import json
import textwrap
from collections.abc import Mapping, Sequence
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from apicompat.commands.update import describe_update
from apicompat.docs.listing.reading import read_listing
from apicompat.git import history
from apicompat.golden.folder import read_folder
from apicompat.model.api import Api
from apicompat.model.paths import matcher, name_of, parent_of
from apicompat.probe.result import HOW_TO_BUILD, Skip
from apicompat.project.checkout import (
    Checkout,
    default_goldens,
    is_a_new_default,
    load_checkout,
    safe_place,
)
from apicompat.project.interpreter import find_python
from apicompat.project.metadata import has_unknown_dependencies
from apicompat.project.metadata_files import has_metadata
from apicompat.project.packages import choose_packages, find_packages, search_paths
from apicompat.project.settings import PUBLIC_CHOICES, Flags, Settings
from apicompat.project.settings_file import settings_to_save, with_settings
from apicompat.project.tables import lookup
from apicompat.release.promises import todays_promises
from apicompat.report import visible
from apicompat.report.outcome import Outcome, counted
from apicompat.resolve.view import View
from apicompat.sides.drift import update_goldens
from apicompat.sides.snapshots import take_snapshot
from apicompat.system.errors import ApicompatError, some_of
from apicompat.system.files import read_bytes, replace_files, shown
from apicompat.system.progress import Progress

_LONGEST_COMMENT = 100
_LACKING = "These can't be imported here, so they are `optional`, and read from their source:"
_BROKEN = "These fail by a fault of the package itself, so they are in `exclude`; mend them:"
_USUAL_DOCS = ("docs", "doc")
_SNIPPETS = """
To check every commit, add this to .pre-commit-config.yaml:

  repos:
    - repo: {url}
      rev: {revision}
      hooks:
        - id: apicompat-check

To check in GitHub Actions, add this after the step that installs your project:

    - run: pipx install "git+{url}@{revision}"
    - run: apicompat check --format github
      env:
        APICOMPAT_FALLBACK_PYTHON: python

Add `--against latest-tag` there (and `fetch-depth: 0` to the checkout), so that a break since your
last release fails even after `apicompat update`. That release needs no goldens.
"""


@dataclasses.dataclass(frozen=True)
class Gaps:
    """The modules that the first goldens leave out."""

    lacking: Mapping[str, Skip]  # something that this environment doesn't have
    broken: Mapping[str, Skip]
    tests: Sequence[str]
    full_reasons: Mapping[str, str]  # with commands, whose paths must not be saved


def init(flags: Flags, progress: Progress) -> Outcome:
    """Goldens that exist are left alone: only `update` changes them."""
    checkout = load_checkout(flags)
    file = flags.config or checkout.root / "pyproject.toml"
    if is_a_new_default(checkout) and (place := safe_place(checkout.root, checkout.pyproject)):
        checkout = dataclasses.replace(checkout, goldens=place)  # even if no build is declared yet
    folder = read_folder(checkout.goldens)
    packages = choose_packages(checkout, folder)
    has_goldens = all(map(folder.has_package, checkout.settings.published(packages)))
    checkout = _with_usual_listing(checkout, packages)
    gaps = Gaps({}, {}, [], {})
    if not has_goldens:
        gaps = _find_gaps(checkout, packages, progress)
    checkout = _settled(checkout, packages, gaps)
    # Worked out before any golden is written, so that a file that can't be edited changes nothing.
    edited = _edited_file(file, checkout, gaps)

    to_commit = []
    if has_goldens:
        lines = [
            f"{folder.label}/ already has goldens; `apicompat check` compares them with the code."
        ]
    else:
        done = update_goldens(checkout, progress)
        lines = list(describe_update(done).summary)
        to_commit.append(f"{folder.label}/")
    if edited is not None:
        new = "" if file.exists() else ", which is new"
        replace_files({file: edited})
        lines.append(f"Added the settings to [tool.apicompat] in {shown(file)}{new}.")
        to_commit.append(shown(file))
    lines += _caveats(checkout.settings, gaps)
    if not has_goldens and checkout.settings.dialect == "apicompat":
        lines += _describe_choices(checkout, packages, progress)
        lines.append(todays_promises(done.tree.code.api, checkout).share())
    if to_commit:
        lines.append(f"Commit {' and '.join(to_commit)}.")
    return Outcome("init", summary=lines)


def _settled(checkout: Checkout, packages: Sequence[str], gaps: Gaps) -> Checkout:
    """With all that later runs need in order to repeat this one, on any machine."""
    optional, exclude = checkout.settings.optional, checkout.settings.exclude
    if not optional or _is_inherited("optional", checkout):
        is_covered = matcher(optional)
        optional += tuple(path for path in gaps.lacking if not is_covered(path))
    checkout = checkout.with_settings(optional=optional, exclude=(*exclude, *gaps.broken))
    folders = search_paths(checkout)
    without_records = dataclasses.replace(checkout, is_todays=False)
    if folders and folders != search_paths(without_records):
        checkout = checkout.with_settings(search_paths=tuple(folders))
    # A list of a namespace's packages would keep the next one out.
    if any("." in each for each in packages) and find_packages(checkout) == list(packages):
        return checkout
    return checkout.with_settings(packages=tuple(packages))


def _is_inherited(key: str, checkout: Checkout) -> bool:
    is_own = lookup(checkout.pyproject, "tool", "apicompat", key) is not None
    return checkout.workspace is not None and not is_own and key not in checkout.settings.from_flags


def _find_gaps(checkout: Checkout, packages: Sequence[str], progress: Progress) -> Gaps:
    lenient = checkout.with_settings(optional=("*",))
    snapshot = take_snapshot(lenient, packages, progress, skip_any=True)
    lacking: dict[str, Skip] = {}
    broken = {}
    for path, skip in snapshot.skips.items():
        if skip.is_broken:
            broken[path] = skip
        elif not skip.is_script:
            lacking.setdefault(skip.taken_from or path, skip)
    _refuse_if_they_may_be_required(lacking, checkout)
    settings = checkout.settings
    has_key = "exclude" not in settings.from_flags and not _is_inherited("exclude", checkout)
    if settings.exclude and has_key:
        broken = {}  # no existing key is changed, so `update` will say what to add to it
    tests = [path for result in snapshot.results for path in result.header.tests]
    return Gaps(lacking, broken, tests, snapshot.skipped)


def _refuse_if_they_may_be_required(lacking: Mapping[str, Skip], checkout: Checkout) -> None:
    is_optional = matcher(checkout.settings.optional)
    for path, skip in lacking.items():
        is_for_a_dependency = skip.missing_module and not skip.is_unbuilt
        if is_for_a_dependency and not is_optional(path) and has_unknown_dependencies(checkout):
            python = find_python(checkout)
            raise ApicompatError(
                f"{path} needs {skip.missing_module}, which {python} lacks, and only "
                "a build can tell whether the project requires that; install the project there, "
                f"name another interpreter with --python, or pass --optional {path}"
            )


def _edited_file(file: Path, checkout: Checkout, gaps: Gaps) -> bytes | None:
    data = b""
    if file.exists():
        data = read_bytes(file)
    elif has_metadata(checkout.root) and _goes_without_saying(checkout):
        return None  # a new pyproject.toml would be shipped, and changes how an older pip builds
    comments = {}
    for path, skip in {**gaps.lacking, **gaps.broken}.items():
        comments[path] = textwrap.shorten(visible(skip.reason), _LONGEST_COMMENT, placeholder="...")
    return with_settings(data, settings_to_save(checkout), comments, shown(file))


def _goes_without_saying(checkout: Checkout) -> bool:
    """Whether later runs would find all the same with no settings."""
    is_usual = checkout.goldens == default_goldens(checkout.root, checkout.pyproject)
    found = find_packages(checkout.with_settings(packages=()))
    is_found = found == list(checkout.settings.packages)
    return is_usual and is_found and settings_to_save(checkout).keys() <= {"packages", "goldens"}


def _caveats(settings: Settings, gaps: Gaps) -> list[str]:
    lines = []
    for heading, skips in ((_LACKING, gaps.lacking), (_BROKEN, gaps.broken)):
        if skips:
            lines.append(heading)
        for path, skip in skips.items():
            lines.append(f"  {path}: {gaps.full_reasons.get(path, skip.reason)}")
    if any(skip.is_unbuilt for skip in gaps.lacking.values()):
        lines.append(f"Some of the package is not built; to guard that too, {HOW_TO_BUILD}.")
    if tests := [path for path in gaps.tests if name_of(path) != "conftest"]:
        lines.append(f"Left out as tests, unless you `include` them: {some_of(tests)}.")
    if "python" in settings.from_flags:
        lines.append("--python is not saved, since it differs by machine: pass it to each command.")
    return lines


def _with_usual_listing(checkout: Checkout, packages: Sequence[str]) -> Checkout:
    """Unless it has one: the docs' usual folder, if that lists anything."""
    if checkout.settings.listing:
        return checkout
    for folder in _USUAL_DOCS:
        with contextlib.suppress(ApicompatError):
            read_listing([checkout.root / folder], packages)
            return checkout.with_settings(listing=(checkout.root / folder,))
    return checkout


def _describe_choices(checkout: Checkout, packages: Sequence[str], progress: Progress) -> list[str]:
    """Nothing, if the choice makes no difference."""
    settings = checkout.settings
    apis = {}
    for choice in PUBLIC_CHOICES:
        if choice != "listing" or settings.listing:
            chosen = checkout.with_settings(public=choice)
            apis[choice] = take_snapshot(chosen, packages, progress, {}, skip_any=True).api
    documented = _documented(settings, packages, apis["listing"]) if settings.listing else []
    lines = {choice: _line(api, documented) for choice, api in apis.items()}
    if len(set(lines.values())) == 1:
        return []
    return [
        f'The API starts where `public` says, which is "{settings.public}". The choices:',
        *(f"  {choice}: {line}" for choice, line in lines.items()),
    ]


def _documented(settings: Settings, packages: Sequence[str], listed: Api) -> list[str]:
    """The classes, functions and values that the docs list, and that exist."""
    view, is_excluded = View(listed), matcher(settings.exclude)
    paths = {
        path for entry in read_listing(settings.listing, packages) for path in entry.candidates
    }
    in_modules = [path for path in paths if parent_of(path) in listed.modules]
    return sorted(path for path in in_modules if view.resolve(path) and not is_excluded(path))


def _line(api: Api, documented: Sequence[str]) -> str:
    members = sum(len(each.members) for each in api.namespaces())
    classes = f"{len(api.classes):,} class{'es' * (len(api.classes) != 1)}"
    size = f"{counted(len(api.modules), 'module')}, {classes}, {counted(members, 'name')}"
    view = View(api)
    # The docs often name a thing where it is defined, and not where it is exported.
    elsewhere = {name_of(path) for path in api.classes}
    elsewhere.update(name for module in api.modules.values() for name in module.members)
    unguarded = [
        path for path in documented if not view.resolve(path) and name_of(path) not in elsewhere
    ]
    if unguarded:
        return f"{size}; documented but unguarded: {some_of(unguarded)}"
    return size


def integration_snippets() -> str:
    url, revision = _own_repository()
    return _SNIPPETS.format(url=url, revision=revision)


def _own_repository() -> tuple[str, str]:
    """The URL and commit that this copy was installed from, if the installer recorded them."""
    text = importlib.metadata.distribution("apicompat").read_text("direct_url.json")
    recorded = json.loads(text or "{}")
    if commit := lookup(recorded, "vcs_info", "commit_id"):
        return recorded["url"], commit
    checkout = Path(url2pathname(urlsplit(recorded.get("url", "")).path))
    if "dir_info" in recorded and (checkout / ".git").exists():
        if head := history.commit_of(checkout, "HEAD"):
            return recorded["url"], head
    return "<apicompat's git URL>", "<a tag or commit>"
