"""What a tag's name says."""

import pytest
from packaging.version import Version

from apicompat.release.tags import TagKind, TagNaming, highest_release, read_tags, sort_out

NAMING = TagNaming(["my-lib", "core"], "libs/core")


def tags(*names, naming=NAMING):
    return read_tags(dict.fromkeys(names, "commit"), naming)


@pytest.mark.parametrize(
    ("name", "version", "kind"),
    [
        ("v1.2.0", "1.2.0", TagKind.PLAIN),
        ("3", "3", TagKind.PLAIN),
        ("release/1.2", "1.2", TagKind.PLAIN),
        ("rel_2_0_36", "2.0.36", TagKind.PLAIN),
        ("v2.0.0-rc.1", "2.0.0rc1", TagKind.PLAIN),
        ("2024.1.5", "2024.1.5", TagKind.DATED),
        ("My_Lib-1.2", "1.2", TagKind.OWN),
        ("my-lib==1.2", "1.2", TagKind.OWN),
        ("core/v2.0rc1", "2.0rc1", TagKind.OWN),
        ("libs/core/v1.2", "1.2", TagKind.OWN),
        ("@acme/core@1.2", "1.2", TagKind.OWN),
        ("python-core-v1.2", "1.2", TagKind.OWN),
        ("docs-2024.1", "2024.1", TagKind.FOREIGN),
        ("core-cli-v1.2", "1.2", TagKind.FOREIGN),
        ("other-core-v1.2", "1.2", TagKind.FOREIGN),
        ("js/core/v1.2", "1.2", TagKind.FOREIGN),
        ("nightly-1.2", "1.2", TagKind.FOREIGN),
    ],
)
def test_a_tag_with_a_version(name, version, kind):
    (tag,) = tags(name)
    assert (tag.version, tag.kind) == (Version(version), kind)


@pytest.mark.parametrize("name", ["nightly", "v1.2.x", "20240101", "v1.2.0-nightly"])
def test_a_tag_without_one(name):
    assert tags(name) == []


def test_a_pattern_leaves_no_other_tag_a_chance():
    found = tags(
        "v9.0", "core-9.0", "sdk/1.0/py", naming=TagNaming(["core"], "", "sdk/{version}/py")
    )
    assert [tag.name for tag in found if tag.kind is not TagKind.FOREIGN] == ["sdk/1.0/py"]


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["v1.9.0", "v1.10.0"], "v1.10.0"),
        (["v1.0.0", "v2.0.0rc1"], "v1.0.0"),
        (["v2.0.0a1", "v2.0.0rc1"], "v2.0.0rc1"),
        (["v1.0.0rc1", "v1.1.0.dev20240101"], "v1.0.0rc1"),
        (["v1.2.0", "v2"], "v1.2.0"),
    ],
)
def test_the_highest_release(names, expected):
    assert highest_release(tags(*names)).name == expected


@pytest.mark.parametrize(
    ("agrees", "shares_repository", "sure", "doubtful"),
    [
        ({"v1.0": None, "docs-2.0": None}, False, ["v1.0"], []),
        ({"core-0.9": True, "v1.5": True}, False, ["core-0.9", "v1.5"], []),
        ({"core-0.9": None, "v1.5": None}, False, ["core-0.9"], ["v1.5"]),
        ({"core-0.9": False, "v1.5": False}, False, ["core-0.9"], ["v1.5"]),
        ({"core-1.0": True, "v3.0": False}, False, ["core-1.0"], []),
        ({"v1.0": True, "2024.1.5": False}, False, ["v1.0"], []),
        ({"v1.0": True, "v3.0": False}, True, ["v1.0"], []),
        ({"v3.0": None}, True, [], ["v3.0"]),
        ({"core-1.0": True, "v1.1": True}, True, ["core-1.0"], ["v1.1"]),
    ],
    ids=str,
)
def test_sorting_out(agrees, shares_repository, sure, doubtful):
    tags = read_tags(dict.fromkeys(agrees, "commit"), TagNaming(["core"]))
    own = sort_out(tags, lambda tag: agrees[tag.name], shares_repository=shares_repository)
    assert [tag.name for tag in own.sure] == sure
    assert [tag.name for tag in own.doubtful] == doubtful
