"""Which bindings of a name are in force where it is read."""

import pytest

from apicompat.impact.flow import Flow
from tests.impact.sources import last_named, tree_of


@pytest.mark.parametrize(
    "source",
    [
        """
        x = 1
        x = 2  # reaches
        use(x)
        x = 3
        """,
        """
        x = 1  # reaches
        if wide:
            x = 2  # reaches
        use(x)
        """,
        """
        x = 1  # reaches
        while more:
            use(x)
            x = 2  # reaches
        """,
        """
        while more:
            x = 1  # reaches
            use(x)
            x = 2
        """,
        """
        x = 1  # reaches
        x = use(x)
        """,
        """
        x = 1  # reaches
        def later():
            use(x)
        x = 2  # reaches
        """,
    ],
)
def test_reaching(source):
    tree = tree_of(source)
    call = tree.parents[last_named(tree, "use")]
    bindings = Flow(tree).reaching("x", call.args[0].value)
    marked = [n for n, line in enumerate(tree.text.splitlines(), 1) if "# reaches" in line]
    assert [tree.line(each) for each in bindings] == marked
