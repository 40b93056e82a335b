"""What OLD and NEW mean."""

import pytest

from apicompat.errors import ApicompatError
from apicompat.sides.descriptions import GitRef, GoldensFolder, PublishedRelease, Wheel, parse_side


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("git:v1.2.0", GitRef("v1.2.0")),
        ("git:origin/main", GitRef("origin/main")),
        ("my-lib==1.0rc1", PublishedRelease("my-lib", "my-lib==1.0rc1")),
        ("lib[a,b]==1!2.0", PublishedRelease("lib", "lib[a,b]==1!2.0")),
    ],
)
def test_a_ref_or_a_release(text, expected):
    assert parse_side(text) == expected


def test_a_folder_or_a_wheel(tmp_path):
    wheel = tmp_path / "lib-1.0-py3-none-any.whl"
    wheel.touch()
    assert parse_side(str(tmp_path)) == GoldensFolder(tmp_path)
    assert parse_side(str(wheel)) == Wheel(wheel)


@pytest.mark.parametrize("text", ["missing.whl", "lib", "lib>=1", "lib==1.*", "-e==1", "v1.2.0"])
def test_anything_else_is_refused(text):
    with pytest.raises(ApicompatError, match="is not a goldens directory"):
        parse_side(text)
