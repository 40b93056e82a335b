"""Random histories, each ending in an unaccepted break under too small a bump. None may pass."""

import os
import random

import pytest

from tests.support.projects import Project
from tests.support.releases import GATE
from tests.support.version_sources import DECLARING, FROM_TAGS, with_version

pytestmark = pytest.mark.xdist_group("histories")

SEEDS = int(os.environ.get("HISTORY_SEEDS", "15"))
PLACEHOLDERS = {
    f"placeholder {each}": with_version(DECLARING["static"], each) for each in ("0.1.0", "9.0")
}
SOURCES = DECLARING | FROM_TAGS | PLACEHOLDERS
PLAIN = ["v{version}", "{version}", "release/{version}"]
NAMED = ["{name}-v{version}", "{name}=={version}", "{name}/{version}", "@acme/{name}@{version}"]
NOISE = ["nightly", "docs-2031.1", "20310101", "2031.01.05", "latest", "v1"]
EXCUSES = ['exclude = ["pkg.{name}"]', 'unstable = ["pkg.{name}"]', 'optional = ["pkg.*"]']


def source_with(count):
    return "".join(f"def f{number}(): ...\n" for number in range(count))


@pytest.fixture(scope="module")
def goldens(tmp_path_factory):
    """By how many functions the package has, so that no history needs to run `update`."""
    project = Project(tmp_path_factory.mktemp("goldens") / "project")
    written = {}
    for count in range(1, 5):
        project.module(source_with(count))
        project.run("update")
        written[count] = {f"goldens/{name}": data for name, data in project.goldens().items()}
    return written


class History:
    def __init__(self, seed, top, goldens):
        self.chance = chance = random.Random(seed)
        self.goldens = goldens
        self.repository = Project(top)
        self.has_sibling = chance.random() < 0.4
        self.folder = "libs/pkg" if self.has_sibling else "."
        (top / "pyproject.toml").unlink()
        self.project = Project(top / self.folder)
        self.source = chance.choice(sorted(SOURCES))
        self.spelling = chance.choice(NAMED if self.has_sibling else PLAIN + NAMED)
        self.noise = chance.sample(NOISE, len(NOISE))
        self.version = chance.choice([(0, 3, 0), (1, 0, 0), (1, 9, 2)])
        self.sibling_major = 2

    def sometimes(self, share=0.3):
        return self.chance.random() < share

    def write(self, count, *, with_goldens, settings=""):
        files = with_version(SOURCES[self.source], ".".join(map(str, self.version)))
        if with_goldens:
            files["pyproject.toml"] += f'[tool.apicompat]\npackages = ["pkg"]\n{settings}\n'
            files |= self.goldens[count]
        self.project.write({**files, "src/pkg/__init__.py": source_with(count)})

    def tag(self):
        name = self.spelling.format(name="pkg", version=".".join(map(str, self.version)))
        self.repository.git("tag", *(["-am", "Release"] if self.sometimes(0.5) else []), name)

    def distract(self):
        if self.has_sibling and self.sometimes(0.7):
            self.sibling_major += 1
            version = f"{self.sibling_major}.0.0"
            manifest = f'[project]\nname = "cli"\nversion = "{version}"\n'
            self.repository.write({"libs/cli/pyproject.toml": manifest})
            spelling = self.chance.choice([self.spelling, "v{version}"])
            self.repository.commit(spelling.format(name="cli", version=version))
        if self.sometimes(0.4):
            self.repository.commit(self.noise.pop())

    def release(self, count, *, with_goldens):
        major, minor, _ = self.version
        self.version = self.chance.choice([(major + 1, 0, 0), (major, minor + 1, 0)])
        if not self.has_sibling and self.sometimes(0.15):
            self.spelling = self.chance.choice(PLAIN + NAMED)
        self.write(count, with_goldens=with_goldens)
        self.repository.commit()
        if count > 2 and self.sometimes(0.2):
            self.repository.git("checkout", "-qb", f"release-{count}")
            self.repository.commit()
        self.tag()
        self.repository.git("checkout", "-q", "main")
        self.distract()

    def plant(self, count):
        """Remove the function that the last release added, so that no older one shows the break."""
        major, minor, patch = self.version
        self.version = (
            (major, minor + 1, 0) if major and self.sometimes() else (major, minor, patch + 1)
        )
        excuse = self.chance.choice(EXCUSES).format(name=f"f{count - 1}")
        self.write(count - 1, with_goldens=True, settings=excuse if self.sometimes(0.5) else "")
        if self.sometimes(0.2):
            return  # not committed
        self.repository.commit()
        self.distract()
        if self.sometimes():
            self.tag()
        if self.sometimes(0.2):
            self.clone(depth=self.chance.randint(1, 4))

    def clone(self, depth):
        top = self.repository.root
        self.repository.git("clone", "-q", "--depth", str(depth), top.as_uri(), "../clone")
        self.project.root = top.parent / "clone" / self.folder


@pytest.mark.parametrize("seed", range(SEEDS))
def test_a_planted_break_never_passes(tmp_path, goldens, seed):
    history = History(seed, tmp_path / "repository", goldens)
    last = history.chance.randint(2, 4)
    first_guarded = history.chance.randint(2, 5)
    for count in range(2, last + 1):
        history.release(count, with_goldens=count >= first_guarded)
    history.write(last, with_goldens=True)
    history.repository.commit()
    history.plant(last)
    result = history.project.run(*GATE, code=None)
    if result.returncode == 2:
        assert "tag-pattern" in result.stderr or "shallow" in result.stderr
    else:
        assert result.returncode == 1, result.stdout
        assert f"function 'f{last - 1}' was removed" in result.stdout
