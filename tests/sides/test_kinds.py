"""What OLD and NEW mean."""

import pytest

from apicompat.sides.kinds import GoldensFolder, ProjectFolder, PublishedRelease, Wheel, parse_side


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("my-lib==1.0rc1", PublishedRelease("my-lib", "1.0rc1")),
        ("lib[a,b]==1!2.0", PublishedRelease("lib", "1!2.0", "[a,b]")),
    ],
)
def test_a_release(text, expected):
    assert parse_side(text) == expected
    assert expected.name == text


def test_a_folder_is_a_project_unless_it_holds_goldens(tmp_path):
    (tmp_path / "pyproject.toml").touch()
    assert parse_side(str(tmp_path)) == ProjectFolder(tmp_path)
    (tmp_path / "pkg.pbtxt").touch()
    assert parse_side(str(tmp_path)) == GoldensFolder(tmp_path)


def test_a_folder_or_a_wheel(tmp_path):
    wheel = tmp_path / "lib-1.0-py3-none-any.whl"
    wheel.touch()
    assert parse_side(str(tmp_path)) == GoldensFolder(tmp_path)
    assert parse_side(str(wheel)) == Wheel(wheel)


@pytest.mark.parametrize("text", ["missing.whl", "lib", "lib>=1", "lib==1.*", "-e==1", "v1.2.0"])
def test_anything_else_is_left_to_git(text):
    assert parse_side(text) is None
