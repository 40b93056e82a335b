"""Finding the goldens at a ref."""

import shutil

from tests.support.releases import CLIENT, GATE, change


def read_goldens(project, *flags):
    report = project.report(*GATE, *flags, code=0)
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
    library.commit("v1.0.0")
    assert read_goldens(library)


def test_goldens_in_git_lfs(project, tmp_path):
    """The filter stands in for git-lfs: it keeps the content aside, and commits a pointer."""
    project.commit()
    store = tmp_path / "stored"
    pointer = "version https://git-lfs.github.com/spec/v1"
    project.git("config", "filter.lfs.clean", f"cat > {store}-$(basename %f); echo {pointer}")
    project.write({".gitattributes": "*.pbtxt filter=lfs"})
    change(project, "def f(): ...")
    project.commit("v1.0.0")
    assert "Git LFS" in project.error(*GATE)
    project.git("config", "filter.lfs.smudge", f"cat > /dev/null; cat {store}-$(basename %f)")
    assert read_goldens(project)
