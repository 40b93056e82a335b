"""Code that allows for a break."""

import pytest

from apicompat.impact.guards import ATTRIBUTE_ERROR, Guard, guard_of
from tests.impact.sources import last_named, tree_of


@pytest.mark.parametrize(
    ("source", "guard"),
    [
        ("hasattr(m, 'gone') and m.gone", Guard.PRESENCE_TEST),
        ("hasattr(m, 'other') and m.gone", None),
        ("m.gone if m.version < '2' else None", Guard.VERSION_TEST),
        ("m.gone if sys.version_info < (3, 12) else None", None),
        ("def f(): x: m.gone", Guard.ANNOTATION),
        ("def f(x: m.gone): ...", None),
        ("if TYPE_CHECKING: m.gone", Guard.TYPE_CHECKING),
        ("with suppress(KeyError, AttributeError): m.gone", Guard.CAUGHT),
        (
            """
            try: m.newer
            except (KeyError, AttributeError): m.gone
            """,
            Guard.FALLBACK,
        ),
        (
            """
            try:
                def later(): m.gone
            except AttributeError: ...
            """,
            None,
        ),
    ],
)
def test_guards(source, guard):
    tree = tree_of(source)
    assert guard_of(tree, last_named(tree, "m.gone"), "gone", ATTRIBUTE_ERROR) is guard
