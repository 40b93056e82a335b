"""`update`: what it writes, deletes and reports."""


def test_the_text_of_a_golden(project):
    project.module("""
        class Client:
            @property
            def url(self) -> str: ...
            async def get(self, url: str, retries=3, *, timeout: float | None = 5.0) -> bytes: ...
    """)
    project.run("update")
    assert project.read("goldens/pkg.-client.pbtxt") == (
        r"""path: "pkg.Client"
tf_class {
  is_instance: "<class \'object\'>"
  member {
    name: "url"
    mtype: "<class \'property\'>"
    annotation: "str"
    read_only: true
  }
  member_method {
    name: "get"
    argspec: "args=[\'self\', \'url\', \'retries\'], varargs=None, keywords=None, defaults=[\'3\'], "
    annotation: "url: str"
    kwonlyarg: "timeout: float | None = 5.0"
    returns: "bytes"
    is_async: true
  }
}
"""
    )


def test_update_deletes_only_goldens_of_the_packages_asked_about(library):
    library.write({"src/pkg2.py": "class Kept: ..."})
    library.run("update")
    others = {
        "README.md": b"x",
        "pkg.notes.pbtxt": b"mine",
        "pkg.copy.pbtxt": library.goldens()["pkg.-client.pbtxt"],
    }
    library.write({f"goldens/{name}": text for name, text in others.items()})
    library.write({"src/pkg2.py": "", "src/pkg/__init__.py": ""})
    before = library.goldens()
    library.run("update", "pkg")
    assert before.keys() - library.goldens().keys() == {"pkg.-client.pbtxt"}
    library.run("check", "pkg")


def test_update_tells_of_other_changes_as_it_repairs(library):
    library.write({"goldens/pkg.-client.pbtxt": "<<<<<<< HEAD\n"})
    library.module("class Client: ...")
    assert library.findings("update", code=0) == [("name-removed", "pkg.fetch")]
