"""`check`, `update` and the folder between them."""

import pytest

CONFLICT = b'path: "pkg.Client"\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n'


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


def test_check_explains_a_difference_and_update_settles_it(library):
    library.module("\n# moved\ndef fetch(url): ...\nclass Client:\n    def get(self): ...\n")
    assert library.run("check", "pkg", code=1).stdout == (
        "breaking  pkg.fetch  src/pkg/__init__.py:2  [parameter-removed]\n"
        "    parameter 'timeout' was removed\n"
        "    old: (url, timeout=10)\n"
        "    new: (url)\n"
        "    this call no longer works:  pkg.fetch(url, timeout=timeout)\n"
        "\n"
        "1 breaking: needs a major release.\n"
        "If this is intended, run `apicompat update pkg` and commit goldens/.\n"
    )
    report = library.report("check")
    assert (report["schema"], report["bump"], report["skipped"]) == (1, "major", [])
    assert {"file": "src/pkg/__init__.py", "line": 2, "new": "(url)"}.items() <= report["findings"][
        0
    ].items()
    said = library.run("update").stdout
    assert "parameter 'timeout' was removed" in said and "1 golden changed" in said
    library.run("check")


def test_the_bump_before_1_0(library):
    library.configure(version="0.4.1")
    library.module("def added(): ...", "more")
    assert library.report("check")["bump"] == "patch"
    library.module("")
    assert library.report("check")["bump"] == "minor"


@pytest.mark.parametrize(
    "respell",
    [
        lambda text: text.replace(b"\n", b"\r\n"),
        lambda text: b"\xef\xbb\xbf" + text,
        lambda text: b"# reviewed\n" + text.replace(b"\n", b"  # ok\n"),
        lambda text: text.replace(b"  ", b"\t").replace(b": ", b" :  ").replace(b", ", b","),
        lambda text: text.decode().encode("utf-16"),
    ],
)
def test_a_golden_that_means_the_same_passes_and_is_not_rewritten(library, respell):
    respelled = {name: respell(text) for name, text in library.goldens().items()}
    library.write({f"goldens/{name}": text for name, text in respelled.items()})
    library.run("check")
    library.run("update")
    assert library.goldens() == respelled


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (CONFLICT, "pkg.-client.pbtxt:2: merge-conflict markers"),
        (b'path: "pkg.Client"\ntf_class {\n  colour: 1\n}', "pkg.-client.pbtxt:3: malformed"),
        (
            b'path: "pkg.Client"\ntf_class {\n member_method {\n name: "get"\n argspec: "?"\n}}',
            "pkg.-client.pbtxt:4: malformed",
        ),
        (b'path: "pkg.Other"\ntf_class {}', "its path should be"),
        (b"", "pkg.-client.pbtxt:1: malformed"),
        (b"\xff\x00", "not UTF-8"),
    ],
)
def test_a_malformed_golden_is_named_and_repaired(library, text, expected):
    before = library.goldens()
    library.write({"goldens/pkg.-client.pbtxt": text})
    assert expected in library.error("check")
    assert "Repaired" in library.run("update").stdout
    assert library.goldens() == before


def test_a_damaged_manifest_is_repaired_and_a_newer_one_refused(library):
    before = library.goldens()
    library.write({"goldens/apicompat-manifest.toml": CONFLICT})
    assert "merge-conflict" in library.error("check")
    library.run("update")
    assert library.goldens() == before
    library.write({"goldens/apicompat-manifest.toml": "format = 2\n"})
    for command in ("check", "update"):
        assert "upgrade apicompat" in library.error(command)


def test_a_folder_in_another_dialect_is_never_converted(library):
    (library.root / "goldens/apicompat-manifest.toml").unlink()
    before = library.goldens()
    assert "tensorflow dialect" in library.error("update")
    assert library.goldens() == before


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


def test_excluded_paths_are_ignored_on_both_sides(library):
    before = library.goldens()
    library.module("def fetch(url, timeout=10): ...\ndef scratch(): ...")
    library.configure('exclude = ["pkg.Client", "pkg.scratch"]')
    library.run("check")
    library.run("update")
    assert library.goldens() == before


def test_names_that_differ_only_in_case_get_distinct_files(project):
    project.module(
        "class Config: ...\nclass É: ...\nclass é: ...\nclass %s: ...\nclass %sx: ..."
        % (("Long" * 80,) * 2)
    )
    project.module("", "config")
    project.run("update")
    assert len({name.lower() for name in project.goldens()}) == 8
    assert all(name.isascii() and len(name) < 200 for name in project.goldens())
    project.run("check")


def test_the_hook_flag_sees_an_untracked_golden(library):
    library.commit()
    library.run("check", "--hook")
    library.git("rm", "-q", "--cached", "goldens/pkg.pbtxt")
    assert library.findings("check", "--hook") == [("goldens-unsettled", "pkg")]
    library.run("check")


def test_the_hook_flag_sees_an_untracked_module_whose_golden_is_staged(library):
    library.commit()
    library.module("def f(): ...", "fresh")
    library.run("update")
    library.git("add", "goldens")
    assert "git add goldens src/pkg/fresh.py" in library.run("check", "--hook", code=1).stdout


def test_update_tells_of_other_changes_as_it_repairs(library):
    library.write({"goldens/pkg.-client.pbtxt": "<<<<<<< HEAD\n"})
    library.module("class Client: ...")
    assert library.findings("update", code=0) == [("name-removed", "pkg.fetch")]


@pytest.mark.parametrize("is_emptied", [False, True])
def test_losing_the_top_golden_does_not_narrow_the_check(project, is_emptied):
    project.module("def f(): ...")
    project.module("def g(): ...", "sub")
    project.run("update")
    before = project.goldens()
    top = project.root / "goldens/pkg.pbtxt"
    top.write_text("") if is_emptied else top.unlink()
    project.run("check", code=2 if is_emptied else 1)
    project.run("update")
    assert project.goldens() == before


def test_a_config_file_without_the_table_is_refused(library):
    library.configure("timeout = 60")
    library.write({"other.toml": ""})
    assert "other.toml has no [tool.apicompat]" in library.error("check", "--config", "other.toml")


def test_a_timeout_of_zero_is_refused(library):
    assert "timeout must be a positive number" in library.error("check", "--timeout", "0")
