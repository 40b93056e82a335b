"""Which tags name releases."""

import pytest
from packaging.version import Version

from apicompat.release.tags import being_released, highest_release, tag_version


@pytest.mark.parametrize(
    ("tag", "version"),
    [("v1.2.0", "1.2.0"), ("3", "3"), ("my-lib-1.2", "1.2"), ("core/v2.0rc1", "2.0rc1")],
)
def test_a_tag_with_a_version(tag, version):
    assert tag_version(tag) == Version(version)


@pytest.mark.parametrize("tag", ["nightly", "build-7", "v1.2.x", ""])
def test_a_tag_without_one(tag):
    assert tag_version(tag) is None


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        (["v1.9.0", "v1.10.0"], "v1.10.0"),
        (["v1.0.0", "v2.0.0rc1"], "v1.0.0"),
        (["v2.0.0a1", "v2.0.0rc1"], "v2.0.0rc1"),
        (["My_Lib-1.0", "v3.0", "other-4.0"], "My_Lib-1.0"),
        (["v1.0", "docs-2024.1", "20240101"], "v1.0"),
        (["nightly"], None),
        ([], None),
    ],
)
def test_the_highest_release(tags, expected):
    assert highest_release(tags, "my-lib") == expected


@pytest.mark.parametrize(
    ("upcoming", "pushed", "expected"),
    [
        (None, None, []),
        ("1.2.0", None, ["v1.2.0"]),
        ("1.3.0", None, []),
        ("two", None, []),
        (None, "nightly", ["nightly"]),
    ],
)
def test_the_tags_being_released(upcoming, pushed, expected):
    assert being_released(["nightly", "v1.2.0"], upcoming, pushed) == expected
