"""A folder's manifest, dialect and format."""

import pytest

from apicompat.golden.folder import Folder
from apicompat.golden.manifest import (
    NEWEST_MANIFEST,
    dialect_of,
    format_of,
    manifest_to_write,
    require_dialect,
)
from apicompat.model.api import NEWEST_FORMAT
from apicompat.system.errors import ApicompatError

# On one line, or git would take it for a conflict in this file.
CONFLICT = b'path: "pkg.Client"\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n'


def test_a_damaged_manifest_is_repaired_and_a_newer_one_refused(library):
    before = library.goldens()
    library.write({"goldens/apicompat-manifest.toml": CONFLICT})
    assert "merge-conflict" in library.error("check")
    library.run("update")
    assert library.goldens() == before
    library.write({"goldens/apicompat-manifest.toml": f"format = {NEWEST_FORMAT + 1}"})
    for command in ("check", "update"):
        assert "upgrade apicompat" in library.error(command)


def test_a_folder_in_another_dialect_is_never_converted(library):
    (library.root / "goldens/apicompat-manifest.toml").unlink()
    before = library.goldens()
    assert "tensorflow dialect" in library.error("update")
    assert library.goldens() == before


def test_a_newer_format_amid_conflict_markers_is_not_taken_for_damage():
    manifest = b"<<<<<<< HEAD\nformat = %d\n=======\n" % (NEWEST_FORMAT + 1)
    with pytest.raises(ApicompatError, match="upgrade apicompat"):
        manifest_to_write(Folder("goldens", {}, manifest), "apicompat")


def test_a_manifest_is_written_only_where_it_is_missing_or_wrong():
    assert manifest_to_write(Folder("goldens", {}, None), "apicompat") == NEWEST_MANIFEST
    assert manifest_to_write(Folder("goldens", {}, b"?"), "apicompat") == NEWEST_MANIFEST
    assert manifest_to_write(Folder("goldens", {}, NEWEST_MANIFEST), "apicompat") is None
    assert manifest_to_write(Folder("goldens", {}, None), "tensorflow") is None


def test_goldens_without_a_manifest_are_tensorflows_in_format_1():
    folder = Folder("goldens", {"pkg.pbtxt": b'path: "pkg" tf_module {}'}, None)
    assert (dialect_of(folder), format_of(folder)) == ("tensorflow", 1)


def test_a_damaged_manifest_still_marks_the_folder_as_apicompats():
    with pytest.raises(ApicompatError, match="holds goldens in the apicompat dialect"):
        require_dialect(Folder("goldens", {}, b"?"), "tensorflow")
