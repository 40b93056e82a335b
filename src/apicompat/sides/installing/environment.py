"""A virtual environment that apicompat has made, and what is installed in it."""

from __future__ import annotations

import importlib.metadata
import re
from dataclasses import dataclass
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from apicompat.project.interpreter import python_in


@dataclass(frozen=True)
class VirtualEnvironment:
    folder: Path
    python_version: str

    @property
    def python(self) -> str:
        return str(python_in(self.folder))

    @property
    def site(self) -> Path:
        sites = [*self.folder.glob("lib/*/site-packages"), self.folder / "Lib/site-packages"]
        return sites[0]

    def distribution(self, name: str) -> importlib.metadata.Distribution | None:
        return self._distributions().get(canonicalize_name(name))

    def versions(self) -> dict[str, str]:
        """Of all that an installer put there."""
        found = self._distributions().items()
        return {name: each.version for name, each in found if each.read_text("INSTALLER")}

    def requirements_of(self, name: str, extras: set[str]) -> list[Requirement]:
        """Those that hold in this environment, without their markers."""
        distribution = self.distribution(name)
        requirements = []
        for text in (distribution and distribution.requires) or ():
            try:
                requirement = Requirement(text)
            except InvalidRequirement:  # old metadata has such bounds as `>=1.0.*`
                requirement = Requirement(_without_bounds(text))
            if self.needs(requirement, extras):
                requirement.marker = None
                requirements.append(requirement)
        return requirements

    def bounds_on(self, name: str) -> SpecifierSet:
        """What all that is installed asks of this distribution's version."""
        bounds = SpecifierSet()
        for dependent in self.versions():
            for requirement in self.requirements_of(dependent, set()):
                if canonicalize_name(requirement.name) == name:
                    bounds &= requirement.specifier
        return bounds

    def needs(self, requirement: Requirement, extras: set[str]) -> bool:
        if requirement.marker is None:
            return True
        python = {
            "python_full_version": self.python_version,
            "python_version": ".".join(self.python_version.split(".")[:2]),
        }
        return any(requirement.marker.evaluate({**python, "extra": each}) for each in {"", *extras})

    def _distributions(self) -> dict[str, importlib.metadata.Distribution]:
        # Not `distributions()`, whose cache can miss what was installed a moment ago.
        folders = [*self.site.glob("*.dist-info"), *self.site.glob("*.egg-info")]
        return {_name_of(each): importlib.metadata.PathDistribution(each) for each in folders}


def _name_of(metadata_folder: Path) -> str:
    return canonicalize_name(re.split(r"-\d", metadata_folder.stem)[0])


def _without_bounds(text: str) -> str:
    requirement, separator, marker = text.partition(";")
    return re.split(r"[(<>=!~]", requirement)[0] + separator + marker
