"""The project as it was at a git ref, read from git's objects alone."""

from __future__ import annotations

import os
import re
from pathlib import Path

from apicompat.errors import ApicompatError
from apicompat.files import parse_toml
from apicompat.golden.folder import MANIFEST, Folder, check_limits
from apicompat.golden.names import SUFFIX
from apicompat.project import git
from apicompat.project.config import Config, declared_name, declared_version

LATEST_TAG = "latest-tag"
_FETCH = "run `git fetch --tags --unshallow`, or check out with `fetch-depth: 0`"


class Revision:
    """`upcoming` is the version being released: its own tag is never the latest release."""

    def __init__(self, config: Config, ref: str, upcoming: str | None = None) -> None:
        self.config, ref = config, ref.removeprefix("git:")
        top = git.lines(config.root, "rev-parse", "--show-toplevel")
        if not top:
            raise ApicompatError(f"{ref} can't be read: {config.root} is not in a git repository")
        self.top = Path(top[0])
        self.name = self._latest_tag(upcoming) if ref == LATEST_TAG else ref
        found = git.lines(
            self.top,
            "rev-parse",
            "--verify",
            "--quiet",
            "--end-of-options",
            f"{self.name}^{{commit}}",
        )
        if not found:
            fix = (
                f"this clone is shallow: {_FETCH}"
                if self._is_shallow()
                else "check its name, or run `git fetch --tags`"
            )
            raise ApicompatError(f"unknown git ref {ref!r}; {fix}")
        self.commit = found[0]

    def _is_shallow(self) -> bool:
        return git.lines(self.top, "rev-parse", "--is-shallow-repository") == ["true"]

    def is_head(self) -> bool:
        return git.lines(self.top, "rev-parse", "HEAD") == [self.commit]

    def _latest_tag(self, upcoming: str | None) -> str:
        """The highest release tagged in HEAD's history; else the nearest tag of any name."""
        from packaging.version import Version

        tags = git.lines(self.top, "tag", "--merged", "HEAD")
        pushed = os.environ.get("GITHUB_REF_TYPE") == "tag" and os.environ.get("GITHUB_REF_NAME")
        releasing = {
            tag
            for tag in git.lines(self.top, "tag", "--points-at", "HEAD")
            if tag == pushed or (upcoming and tag_version(tag) == tag_version(upcoming))
        }
        versions = {
            tag: Version(text)
            for tag in self._release_tags([tag for tag in tags if tag not in releasing])
            if (text := tag_version(tag))
        }
        finals = [tag for tag, version in versions.items() if not version.is_prerelease]
        if versions:
            return max(finals or versions, key=versions.__getitem__)
        if nearest := git.lines(
            self.top, "describe", "--tags", "--abbrev=0", *(f"--exclude={t}" for t in releasing)
        ):
            return nearest[0]
        fix = (
            f"this clone is shallow: {_FETCH}"
            if self._is_shallow()
            else "tag a release, or run `git fetch --tags`"
        )
        but = f" but {min(releasing)}, which is being released" if releasing else ""
        raise ApicompatError(f"HEAD has no tags in its history{but}; {fix}")

    def _release_tags(self, tags: list[str]) -> list[str]:
        """Other things get tags too (`docs-2024.1`, `20240101`): the likeliest kind wins."""
        name = re.sub(
            r"[-_.]+", "[-_.]", re.sub(r"[^\w.-]", "", declared_name(self.config.pyproject))
        )
        versioned = list(filter(tag_version, tags))
        for pattern in (rf"{name}[-_/@]v?\d", r"(release[-_/])?v?(\d+\.|\d{1,3}$)"):
            if found := [tag for tag in versioned if re.match(pattern, tag, re.IGNORECASE)]:
                return found
        return versioned

    def _object(self, path: Path) -> str:
        try:
            inside = path.resolve().relative_to(self.top.resolve()).as_posix()
        except ValueError:
            raise ApicompatError(f"{path} is outside the git repository") from None
        return f"{self.commit}:{'' if inside == '.' else inside}"

    def goldens(self) -> Folder:
        tree = self._object(self.config.goldens)
        label = f"{self.name}:{tree.partition(':')[2]}"
        blobs, sizes = {}, {}
        for entry in (git.run(self.top, "ls-tree", "-z", "--long", tree) or b"").split(b"\0")[:-1]:
            details, _, raw_name = entry.partition(b"\t")
            _, kind, blob, size = details.split()
            if kind == b"blob" and (
                (name := os.fsdecode(raw_name)).endswith(SUFFIX) or name == MANIFEST
            ):
                blobs[name], sizes[name] = blob, int(size) if size.isdigit() else 0
        if not blobs.keys() - {MANIFEST}:
            raise ApicompatError(
                f"no goldens at {label}; compare with a ref that has them committed, or use "
                "`apicompat diff` on the released wheel"
            )
        check_limits(label, sizes)
        output = (
            git.run(self.top, "cat-file", "--batch", stdin=b"\n".join(blobs.values()) + b"\n")
            or b""
        )
        files, start = {}, 0
        for name, length in sizes.items():
            header, start = output[start : output.find(b"\n", start)], output.find(b"\n", start) + 1
            if not header.endswith(b" blob %d" % length):
                raise ApicompatError(f"git can't read {label}/{name}; run `git fetch`")
            files[name], start = output[start : start + length], start + length + 1
        manifest = files.pop(MANIFEST, None)
        return Folder(label, files, manifest)

    def version(self) -> str | None:
        """From pyproject.toml as it was, or else from a tag."""
        data = git.run(
            self.top, "cat-file", "blob", self._object(self.config.root / "pyproject.toml")
        )
        if declared := data and declared_version(parse_toml(data, f"{self.name}:pyproject.toml")):
            return declared
        tags = git.lines(self.top, "tag", "--points-at", self.commit)
        nearest = git.lines(self.top, "describe", "--tags", "--abbrev=0", self.commit)
        return next(
            filter(
                None, map(tag_version, sorted(tags + nearest, key=lambda tag: tag != self.name))
            ),
            None,
        )


def tag_version(tag: str) -> str | None:
    """`v1.2.0`, `1.2` and `mylib-1.2.0` all name a version."""
    from packaging.version import InvalidVersion, Version

    match = re.search(r"^v?(\d+(\.\d+.*)?)$|[-_/@]v?(\d+\.\d+.*)$", tag)
    try:
        return str(Version(match[1] or match[3])) if match else None
    except InvalidVersion:
        return None
