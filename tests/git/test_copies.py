import os

import pytest

from apicompat.git.copies import export_commit, export_index
from apicompat.git.history import find_revision
from apicompat.git.index import read_staging
from apicompat.system.errors import ApicompatError
from tests.support.platforms import posix_only


def export_head(root, copy):
    export_commit(find_revision(root, "HEAD"), root, copy)


def export_staged(root, copy):
    export_index(read_staging(root), copy)


each_export = pytest.mark.parametrize("export", [export_head, export_staged])


@posix_only
@each_export
def test_a_copy_keeps_names_modes_and_links(project, tmp_path, export):
    project.write({"odd\t\u00e9 name/run": "committed"})
    (project.root / "odd\t\u00e9 name/run").chmod(0o755)
    (project.root / "link").symlink_to("odd\t\u00e9 name/run")
    project.commit()
    project.write({"link": "edited since"})
    index = (project.root / ".git/index").read_bytes()
    export(project.root, tmp_path / "copy")
    link = tmp_path / "copy/link"
    assert link.is_symlink() and link.read_text() == "committed" and os.access(link, os.X_OK)
    assert (project.root / ".git/index").read_bytes() == index


@posix_only
@each_export
def test_a_missing_object_is_an_error(project, tmp_path, export):
    project.module("def f(): ...")
    project.commit()
    blob = project.git("rev-parse", "HEAD:src/pkg/__init__.py").stdout.strip()
    (project.root / ".git/objects" / blob[:2] / blob[2:]).unlink()
    with pytest.raises(ApicompatError, match=r"`git checkout-index` failed .* unable to read"):
        export(project.root, tmp_path / "copy")
