"""Where the API starts, by the key `public`."""

import pytest

FILES = {
    "src/pkg/__init__.py": """
        from .client import Client
        __all__ = ["Client"]
    """,
    "src/pkg/client.py": """
        from .wire import Response
        class Client:
            def get(self) -> Response: ...
        def retry(): ...
    """,
    "src/pkg/wire.py": """
        __all__ = ["Response", "encode"]
        class Response:
            def json(self): ...
        def encode(): ...
        def decode(): ...
    """,
    "docs/api.rst": """
        .. autoclass:: pkg.Client
        .. autofunction:: pkg.wire.decode
    """,
}
NAMES = {"json", "retry", "encode", "decode"}


@pytest.mark.parametrize(
    ("public", "guarded"),
    [
        ("modules", {"json", "retry", "encode"}),
        ("top-level", {"json"}),
        ("listing", {"json", "decode"}),
    ],
)
def test_what_each_choice_guards(project, public, guarded):
    project.write(FILES)
    project.configure(f'public = "{public}"\nlisting = ["docs"]')
    project.run("update")
    for file, text in FILES.items():
        for name in NAMES:
            text = text.replace(f"def {name}(", f"def {name}(required, ")
        project.write({file: text})
    assert {path.rpartition(".")[2] for _, path in project.findings("check")} == guarded


def test_init_gives_each_size_and_what_would_go_unguarded(project):
    project.write(FILES)
    said = project.run("init").stdout.splitlines()
    assert (
        "  modules: 3 modules, 2 classes, 7 names; documented but unguarded: pkg.wire.decode"
        in said
    )
    assert "  listing: 2 modules, 2 classes, 4 names" in said


def test_a_narrower_start_hides_no_break_from_the_gate(project):
    project.write(FILES)
    project.run("update")
    project.commit("v1.0.0")
    project.configure('promised = "everything"\npublic = "top-level"')
    assert project.findings("check") == [("start-changed", "pkg")]
    project.run("update")
    project.run("check", "--against", "v1.0.0")
    project.write({"src/pkg/client.py": FILES["src/pkg/client.py"].replace("retry", "_retry")})
    assert project.findings("check", "--against", "v1.0.0") == [
        ("name-removed", "pkg.client.retry")
    ]


def test_a_string_named_like_a_package_path_leads_to_no_submodule(project):
    project.write({"src/pkg/__init__.py": "", "src/pkg/grammar.py": '__path__ = "."'})
    project.write({"stray.py": "def helper(): ..."})
    project.run("update")
    assert not list(project.root.rglob("*stray*.pbtxt"))
