"""`check`: the code against its goldens."""

import pytest


def test_check_explains_a_difference_and_update_settles_it(library):
    library.module("""
        # moved
        def fetch(url): ...
        class Client:
            def get(self): ...
    """)
    assert library.run("check", "pkg", code=1).stdout == (
        "breaking  pkg.fetch  src/pkg/__init__.py:2  [parameter-removed]\n"
        "    parameter 'timeout' was removed\n"
        "    old: (url, timeout=10)\n"
        "    new: (url)\n"
        "    this call no longer works:  pkg.fetch(url, timeout=timeout)\n"
        "\n"
        "1 breaking: needs a major release, if that API has been released.\n"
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


def imported_by(project, *words):
    lines = project.run(*words, PYTHONPROFILEIMPORTTIME="1").stderr.splitlines()
    return {line.rpartition("|")[2].strip() for line in lines}


def test_a_passing_check_imports_only_what_it_needs(library):
    first = imported_by(library, "check")
    assert "google.protobuf" in first and "apicompat.rules" not in first
    again = imported_by(library, "check")
    assert not again & {"google.protobuf", "apicompat.rules", "apicompat.model.api", "tomlkit"}


def test_a_remembered_match_does_not_outlive_its_manifest(library):
    library.run("check")
    library.write({"goldens/apicompat-manifest.toml": "format = 999"})
    assert "upgrade apicompat" in library.error("check")


def test_the_advice_repeats_the_flags(library):
    library.module("")
    said = library.run("check", "--search-path", "src", "--exclude", "*.x", "--no-cache", code=1)
    assert "`apicompat update --search-path src --exclude '*.x'`" in said.stdout


def test_a_misspelled_package_gets_a_suggestion(library):
    assert library.error("check", "pkgg").endswith("to write them, or did you mean 'pkg'?")


def test_lone_carriage_returns_end_lines(project):
    source = "# Readers.\nLIMIT = 10\ndef read(encoding=None, size=LIMIT): ...\n"
    project.module(source)
    project.run("update")
    project.module(source.replace("\n", "\r").encode())
    project.run("check")


def test_goldens_of_format_1_alone_do_not_show_that_something_was_never_released(project):
    source = "class Base: ...\nclass Child(Base): ..."
    project.module(source)
    project.run("update")
    project.write({"goldens/apicompat-manifest.toml": 'format = 1\ndialect = "apicompat"'})
    project.module("import gone\n" + source)
    project.commit("v1.0.0")
    project.module(source)
    project.run("update")
    project.module(source.replace("(Base)", ""))
    assert "1 breaking: needs a major release" in project.run("check", code=1).stdout


def test_an_excluded_golden_is_not_counted_as_checked(project):
    project.module("def f(): ...")
    project.module("class Old: ...", "vendored")
    project.run("update")
    assert "matches 1 golden in" in project.run("check", "--exclude", "pkg.vendored").stdout


def test_many_skipped_modules_are_counted_and_their_reasons_have_no_placeholders(project):
    project.configure('optional = ["pkg.m*"]')
    project.module("def f(): ...")
    for number in range(20):
        project.module("raise ImportError('install %s first' % 'x'.upper())", f"m{number}")
    said = project.run("update").stdout
    assert said.count("install ... first") == 15 and "skipped  5 more" in said


def test_a_protocol_that_users_only_supply_may_ask_for_less(project):
    source = "from typing import Protocol\nclass _Log(Protocol):\n def log(self, text{}): ...\n"
    project.module(source.format(", **extra") + "def retry(logger: _Log): ...")
    project.run("update")
    project.module(source.format("") + "def retry(logger: _Log): ...")
    assert project.findings("check") == [("detail-changed", "pkg.retry.logger._Private.log")]


def test_a_partial_typed_dict_whose_base_cannot_be_imported(project):
    project.configure('optional = ["pkg.extra"]')
    project.module("def f(): ...")
    project.module("import absent\nclass Options(absent.Base, total=False):\n size: int", "extra")
    project.run("update")
    assert "pkg.extra.-options.pbtxt" in project.goldens()
