"""Which bindings of a name are in force where it is read."""

import pytest

from apicompat.impact.flow import reaching
from tests.impact.sources import last_named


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
        if wide:
            x = 2
        else:
            use(x)
        """,
        """
        def f(x):  # reaches
            if wide:
                x = 2
                return
            use(x)
        """,
        """
        x = 1
        for x in many:  # reaches
            use(x)
        """,
        """
        x = 1  # reaches
        class C:
            x = 2
            def method(self): use(x)
        """,
        """
        x = 1  # reaches
        [x for x in use(x)]
        """,
        """
        x = 1  # reaches
        def change():
            global x
            x = 2  # reaches
        use(x)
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
    code, callee = last_named(source, "use")
    bindings = reaching(code, "x", code.parents[callee].args[0])
    marked = [n for n, line in enumerate(source.splitlines()) if "# reaches" in line]
    assert [each.lineno for each in bindings] == marked
