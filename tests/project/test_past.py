"""Finding the goldens at a ref."""

import shutil

import pytest

from tests.support.releases import CLIENT, FETCH, GATE, change

AGEING = """
import os as _os
assert "TODAY" not in _os.environ
"""


@pytest.fixture
def released(library):
    return release(library, FETCH + CLIENT)


def release(project, source):
    project.module(AGEING + source)
    project.commit("v1.0.0")
    project.module(source)
    return project


def read_goldens(project, *flags):
    """They are read for code that imported when it was released, and no longer does."""
    report = project.report(*GATE, *flags, code=0, TODAY="1")
    return report["old"]["label"].startswith("the goldens at") and not report["findings"]


def test_a_folder_that_has_moved(released):
    released.git("mv", "goldens", "api")
    assert read_goldens(released, "--goldens", "api")
    released.configure('goldens = "api"')
    assert read_goldens(released)


def test_a_project_that_has_moved(released):
    (released.root / "lib").mkdir()
    released.git("mv", "goldens", "src", "pyproject.toml", "lib")
    released.commit()
    released.root /= "lib"
    assert read_goldens(released)


def test_a_stray_copy_is_no_part_of_the_release(library):
    library.module(CLIENT, "extra")
    library.run("update")
    shutil.copy(
        library.root / "goldens/pkg.extra.pbtxt", library.root / "goldens/pkg.extra 2.pbtxt"
    )
    (library.root / "src/pkg/extra.py").unlink()
    library.run("update")
    release(library, FETCH + CLIENT)
    assert read_goldens(library)


def test_goldens_in_git_lfs(project, tmp_path):
    """The filter stands in for git-lfs: it keeps the content aside, and commits a pointer."""
    project.commit()
    store = tmp_path / "stored"
    pointer = "version https://git-lfs.github.com/spec/v1"
    project.git("config", "filter.lfs.clean", f"cat > {store}-$(basename %f); echo {pointer}")
    project.write({".gitattributes": "*.pbtxt filter=lfs"})
    change(project, "def f(): ...")
    release(project, "def f(): ...")
    assert "Git LFS" in project.error(*GATE)
    project.git("config", "filter.lfs.smudge", f"cat > /dev/null; cat {store}-$(basename %f)")
    assert read_goldens(project)
