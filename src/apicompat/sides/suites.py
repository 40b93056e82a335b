"""The old tests, laid out twice: around the old code, and around the new.

Each side is installed, and its files are then moved into a copy of the old project, in place of
the old source. So there is no other copy that a test could import.
"""

from __future__ import annotations

import contextlib
import re
import shutil
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath

from apicompat.git import history
from apicompat.git.copies import copy_working_tree, export_commit
from apicompat.git.repository import repository_top
from apicompat.install.installer import Installer
from apicompat.model.api import Api
from apicompat.model.paths import outermost
from apicompat.project import layout
from apicompat.project.checkout import Checkout
from apicompat.project.environment import Environment
from apicompat.project.ignored import find_ignored
from apicompat.project.past import PastProject
from apicompat.replay.records import DOCTESTS
from apicompat.replay.sources import Sources, doctests_of, with_lenient_imports
from apicompat.sides.builds import lend_generated
from apicompat.sides.kinds import GitRef, PublishedRelease, Sdist
from apicompat.sides.side_files import unpack_sdist
from apicompat.sides.suite_environments import (
    Copy,
    Installed,
    Version,
    add_to_path,
    copy_files,
    files_at,
    folder_with,
    install_both,
    top_of,
)
from apicompat.source.test_files import is_for_users
from apicompat.system.files import is_environment, read_bytes, scratch_folder
from apicompat.system.progress import Progress

_FOLDER_OF_TESTS = re.compile(r"_?(unit_?)?tests?")
_FILE_OF_TESTS = re.compile(r"(conftest|tests?|test_.*|.*_tests?)\.py")


@dataclass(frozen=True)
class Suite:
    """The old tests, ready to run on one side."""

    label: str  # of the side
    top: Path  # of the copy of the old project's files. Its parent is the side's own folder
    project: Path
    environment: Environment
    content: str  # a digest of what was installed, if there is a cache
    places: Mapping[str, Path]  # of each top-level module or package
    tests_inside: Sequence[Path]  # those that lie among the packages' files
    doctests: Mapping[Path, str]  # the module of each file of examples


@contextlib.contextmanager
def laid_out(
    old: Version, new: Version, checkout: Checkout, progress: Progress
) -> Iterator[tuple[Suite, Suite, Sources]]:
    with scratch_folder() as scratch:
        source = _copy_of(old, scratch / "old/source", checkout, progress)
        other = _copy_of(new, scratch / "new/source", checkout, progress)
        tests = _tests_in(source.project)
        before, after = install_both(source, other, tests.values(), checkout, progress)
        readmes = {
            each.name: read_bytes(each) for each in source.project.glob("README*") if each.is_file()
        }
        newer = [*_modules_of(after, new.side.api).values(), *_tests_in(other.project).values()]
        sources = Sources(_modules_of(before, old.side.api), tests, readmes, newer)
        tops = sorted({top_of(file) for file in (*before.files, *after.files)})
        first, second = (
            _lay_out(version.side.label, installed, source, tops, sources, bool(checkout.cache))
            for version, installed in ((old, before), (new, after))
        )
        for name, text in tests.items():
            file = second.project / name
            is_code = any(map(file.is_relative_to, second.places.values()))
            is_a_test = file in second.tests_inside or not is_code
            if is_a_test and file.is_file() and not file.is_symlink():
                file.write_bytes(with_lenient_imports(text, old.tops))
        yield first, second, sources


def _copy_of(version: Version, copy: Path, checkout: Checkout, progress: Progress) -> Copy:
    origin = version.origin
    copy.parent.mkdir()
    if isinstance(origin, Checkout):
        folder = origin.in_working_tree(origin.project)
        top = repository_top(folder)
        copy_working_tree(origin.in_staged_copy(top), copy)
        packages = outermost(version.side.api.modules)
        lend_generated(find_ignored(origin, packages).generated, top, copy)
        return Copy(version, copy, copy / history.path_in_repository(top, folder))
    if isinstance(origin, Sdist | PublishedRelease):
        with scratch_folder() as scratch:
            unpacked = unpack_sdist(origin, Installer(checkout, progress), scratch)
            if unpacked and (_tests_in(unpacked) or not version.revision):
                return Copy(version, shutil.copytree(unpacked, copy, symlinks=True), copy)
    copy.mkdir()
    if isinstance(origin, GitRef):
        ref = origin
    elif version.revision:
        ref = GitRef(version.revision)
    else:
        return Copy(version, copy, copy)
    export_commit(ref.revision, ref.revision.top, copy)
    folder = PastProject(ref.revision, checkout, ref.folder).folder
    return Copy(version, copy, copy / history.path_in_repository(ref.revision.top, folder))


def _tests_in(project: Path) -> dict[str, bytes]:
    """With their helpers, by their paths from the project."""
    tests = {}
    for folder, names in layout.walk(project, lambda each: not is_environment(each)):
        for file in (folder / name for name in names if name.endswith(".py")):
            path = file.relative_to(project).as_posix()
            if "test" in path.lower() and file.is_file():
                tests[path] = read_bytes(file)
    return tests


def _modules_of(installed: Installed, api: Api) -> dict[str, bytes]:
    site = installed.environment.site
    files = [each for each in installed.files if each.suffix == ".py"]
    own = [each for each in files if not _is_a_test(each, site, api)]
    return {layout.module_name(each): read_bytes(site / each) for each in own}


def _is_a_test(file: PurePath, folder: Path, api: Api) -> bool:
    """Whether a file among the packages' own belongs to the tests. It starts from the folder."""
    for parent in file.parents:
        if _FOLDER_OF_TESTS.fullmatch(parent.name) and ".".join(parent.parts) not in api.modules:
            if parent.name.endswith("s") or any((folder / parent).glob("test_*.py")):
                return True
    if not _FILE_OF_TESTS.fullmatch(file.name) or layout.module_name(file) in api.modules:
        return False
    source = read_bytes(folder / file).decode(errors="replace")
    return file.name == "conftest.py" or not is_for_users(source)


def _lay_out(
    label: str,
    installed: Installed,
    source: Copy,
    tops: Sequence[str],
    sources: Sources,
    with_digest: bool,
) -> Suite:
    environment, api = installed.environment, source.version.side.api
    site, content = environment.site, environment.content() if with_digest else ""
    top = shutil.copytree(source.top, Path(environment.python).parents[2] / "tests", symlinks=True)
    project = top / source.project.relative_to(source.top)
    places, tests_inside, folders = {}, [], set()
    for name in tops:
        own = [each for each in installed.files if top_of(each) == name]
        code = [each for each in own if not _is_a_test(each, site, api)]
        folder = folder_with(name, project)
        # A wheel may ship such a folder as `tests` by mistake, and then the old one holds.
        if name in source.version.tops or layout.could_be_library(name.lstrip("_")):
            places[name] = (folder or site) / (code[0].parts[0] if code else name)
            if folder:
                tests_inside += _clear_all_but_tests(folder, name, api)
                copy_files(code, site, folder)
                folders.add(folder)
        for file in own if folder else ():
            (site / file).unlink(missing_ok=True)
    add_to_path(environment, "code", sorted(folders))
    doctests = _write_doctests(sources, source.project, project)
    return Suite(label, top, project, environment, content, places, tests_inside, doctests)


def _clear_all_but_tests(folder: Path, name: str, api: Api) -> list[Path]:
    """Returns those."""
    place = folder / name
    if place.is_symlink():
        place.unlink()
    modules = [each for each in folder.glob(f"{name}.*") if each.suffix in layout.IMPORTABLE]
    files = [*files_at(place), *modules]
    tests = [each for each in files if _is_a_test(each.relative_to(folder), folder, api)]
    for file in set(files).difference(tests):
        file.unlink()
    for each in sorted([place, *place.rglob("*")], reverse=True):
        with contextlib.suppress(OSError):  # an empty folder would import, as a namespace
            each.rmdir()
    return tests


def _write_doctests(sources: Sources, old: Path, project: Path) -> dict[Path, str]:
    """pytest takes a `test*.txt` for a doctest. Each lies where its package's conftest.py holds."""
    packages = {}
    for top in {module.partition(".")[0] for module in sources.code}:
        if folder := folder_with(top, old):
            has_its_own = (folder / top / "conftest.py").exists()
            packages[top] = project / folder.relative_to(old) / (top if has_its_own else "")
    modules = {}
    for module, name, text in doctests_of(sources):
        file = packages.get(module.partition(".")[0], project) / DOCTESTS / f"test-{name}.txt"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, "utf-8", "backslashreplace")
        modules[file] = module
    return modules
