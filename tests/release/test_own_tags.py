"""Whose tags they are, given the version that the project declared at each."""

import pytest

from apicompat.release.tags import TagNaming, read_tags, sort_out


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
