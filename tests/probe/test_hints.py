"""What the probe tells beyond the API."""

from apicompat.sides.snapshots import take_snapshot
from apicompat.system.progress import Progress


def snapshot(project, **extras):
    config = project.checkout()
    return take_snapshot(config, ["pkg"], Progress(), **extras)


def test_places_unexported_names_and_foreign_bases(project):
    project.module("""
        import os
        class Failure(KeyError):
            def explain(self): ...
    """)
    hints = project.api().hints
    file = str(project.root / "src/pkg/__init__.py")
    assert hints.locations == {"pkg.Failure": (file, 2), "pkg.Failure.explain": (file, 3)}
    assert hints.module_files == {"pkg": file}
    assert "os" in hints.unexported["pkg"] and "Failure" not in hints.unexported["pkg"]
    assert hints.foreign["KeyError"].ancestors[0] == "LookupError"


def test_moving_lines_leaves_the_digest_as_it_was(project):
    project.module("def f(a={2, 1}): ...")
    before = snapshot(project).digest()
    project.module("""
        _unused = "a"
        def f(a={1, 2}):
            return a
    """)
    assert snapshot(project).digest() == before


def test_a_module_and_a_function_of_one_path_each_keep_their_docstring(project):
    project.module("from .ask import ask")
    project.module(
        """
        "The module."
        def ask(question):
            "The function."
        """,
        "ask",
    )
    docstrings = snapshot(project, docstrings=True, resolve=["pkg.ask", "pkg.absent"]).docstrings
    assert docstrings.modules["pkg.ask"].text == "The module."
    function = docstrings.objects["pkg.ask"]
    assert (function.text, function.line) == ("The function.", 3)
    assert function.written_parameters == ("question",)
    assert docstrings.resolved == {"pkg.ask": "pkg.ask"}
