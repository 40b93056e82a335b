"""What the tool asks of the probe. Both sides import this module."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypedDict

ENTRY = os.path.join(os.path.dirname(__file__), "__main__.py")


class TensorFlowRequest(TypedDict):
    """The settings of the tensorflow dialect."""

    publish_as: str | None
    owned: Sequence[str]
    rename: Mapping[str, str]
    type_names: str


class Redirect(TypedDict):
    """A copy of the repository, to be imported wherever the environment names the original."""

    source: str
    target: str
    absent: Sequence[str]  # the original's modules that the copy lacks on purpose


class Metadata(TypedDict):
    """What a project or a wheel declares. A part that only a build can tell is None."""

    name: str
    version: str  # empty unless it is written there
    requires_python: str | None
    dependencies: Sequence[str] | None  # their names, normalised
    extras: Mapping[str, Sequence[str]] | None
    entry_points: Mapping[str, Mapping[str, str]] | None  # by group and name; scripts too


class Request(NamedTuple):
    package: str
    search_paths: Sequence[str] = ()
    sibling_paths: Sequence[str] = ()  # searched last: the workspace's members that it requires
    leading_paths: Sequence[str] = ()  # searched before the environment, but not the project's
    renamed: Sequence[tuple[str, str]] = ()  # a package, and its folder of another name
    metadata: Metadata | None = None  # if this is the distribution's main package
    public: str = "modules"  # where the API starts
    listed: Sequence[str] = ()  # by the docs; `pkg.module.*` stands for all of a module's names
    exclude: Sequence[str] = ()
    include: Sequence[str] = ()
    optional: Sequence[str] = ()
    unstable: Sequence[str] = ()  # only to tell which of its globs match nothing
    recorded_tests: Sequence[str] = ()  # modules that have a golden, though named like tests
    no_skip: bool = False
    skip_any: bool = False  # every submodule may fail, as in a release installed without its extras
    setup: Sequence[str] = ()
    unstable_decorators: Sequence[str] = ()
    tensorflow: TensorFlowRequest | None = None  # when that dialect is in use
    docstrings: bool = False
    insides: bool = False
    resolve: Sequence[str] = ()  # dotted names to look up, for the API reference
    isolated: bool = False  # without the user's PYTHONPATH
    redirect: Redirect | None = None
    confined: bool = False  # the package is a copy, of which nothing may come from elsewhere
    ignored: Sequence[str] = ()  # files and folders that git ignores, and that no build has made
    hidden: Sequence[str] = ()  # top-level modules to do without, as if they weren't installed
    imports_only: bool = False  # the modules are imported, and described by their paths alone
    facts_folder: str = ""
    watch: bool = False  # the result may be kept, so its footprint is wanted
    read_ahead: bool = True  # a second process parses the source while the package is imported
    parsed_file: str = ""  # that process makes it when it has finished
    earlier_runs: Sequence[str] = ()  # a file of each probe that began first, which goes with it
    edited: Sequence[str] = ()  # the files that have changed since the run that `basis_file` is of
    basis_file: str = ""  # it need not exist
    status_file: str = ""
    result_file: str = ""

    @property
    def may_outlive_edits(self) -> bool:
        """Nobody edits a copy or a release, and the other requests read bodies in further ways."""
        is_a_copy = self.confined or self.isolated or self.redirect
        return not (is_a_copy or self.insides or self.docstrings or self.tensorflow)


def load_request(file: str) -> Request:
    with open(file, encoding="utf-8") as stream:
        return Request(**json.load(stream))
