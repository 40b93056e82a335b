"""Goldens of older formats keep working. Each fixture is what that format's release wrote."""

import re
import shutil

import pytest
from google.protobuf.descriptor_pb2 import FileDescriptorProto

from apicompat.golden import schema_pb2
from tests.support.projects import REPOSITORY


def copy_release(project, fixture):
    project.configure('optional = ["pkg.backends.*"]')
    for folder in ("src", "goldens"):
        shutil.copytree(REPOSITORY / "tests/fixtures" / fixture / folder, project.root / folder)
    shutil.copytree(project.root / "goldens", project.root / "old")


def severities(report):
    return {each["path"]: each["severity"] for each in report["findings"]}


@pytest.mark.parametrize("fixture", ["format1", "format1_additions"])
def test_unchanged_code_needs_one_update_and_nothing_is_breaking(project, fixture):
    copy_release(project, fixture)
    project.commit("v1.0.0")
    assert "def " in project.run("show").stdout
    for gate in ([], ["--against", "v1.0.0"]):
        report = project.report("check", *gate, code=1)
        assert [each["rule"] for each in report["findings"]] == ["goldens-unsettled"]
        assert "Once only, run `apicompat update`" in report["summary"]
    assert "breaking" not in severities(project.report("update", code=0)).values()
    assert "format = 3" in project.read("goldens/apicompat-manifest.toml")
    assert project.findings("check", "--against", "v1.0.0", code=0) == []
    assert project.findings("diff", "v1.0.0", "goldens", code=0) == []
    project.run("diff", "old", "goldens")
    project.run("diff", "goldens", "old")


def test_all_the_files_of_format_2_still_serve(project):
    shutil.copytree(REPOSITORY / "tests/fixtures/format2", project.root, dirs_exist_ok=True)
    project.write({"pyproject.toml": project.read("pyproject.toml") + 'requires-python = ">=3.10"'})
    source = project.read("src/pkg/retiring.py")
    project.module(source + "def gone(): ...", "retiring")
    project.commit("v1.0.0")
    project.module(source, "retiring")
    report = project.report("check", "--against", "v1.0.0", code=0)
    assert "1 accepted" in report["summary"] and "will record more" in report["summary"]
    assert project.findings("docs", code=0) == []
    assert project.findings("update", code=0) == []
    assert b"deprecated_setter" in project.goldens()["pkg.retiring.-box.pbtxt"]
    assert "@overload\n@deprecated" in project.run("show", "pkg.retiring.parse").stdout


def test_classes_that_format_2_described_otherwise_are_not_called_broken(project):
    shutil.copytree(REPOSITORY / "tests/fixtures/format2_classes", project.root, dirs_exist_ok=True)
    assert severities(project.report("check")) == {"pkg.Sensor": "warning"}
    project.run("check", "--exclude", "pkg.Sensor")


def test_what_format_2_recorded_otherwise_is_no_break(project):
    fixture = REPOSITORY / "tests/fixtures/format2_restated"
    shutil.copytree(fixture, project.root, dirs_exist_ok=True)
    project.write({"extras/missing_extra.py": ""})
    for path in ("", "extras"):  # the fallback that can't run is all that needs an update
        assert severities(project.report("check", PYTHONPATH=path)) == {"pkg.is_async": "warning"}
    project.module(project.read("src/pkg/ciphers.py").replace("encrypt", "_encrypt"), "ciphers")
    found = severities(project.report("update", code=0))
    assert found == {"pkg.ciphers.encrypt": "breaking", "pkg.is_async": "warning"}
    assert b"TYPE_CHECKING" not in project.goldens()["pkg.pbtxt"]


def test_goldens_that_can_vouch_for_the_code_pass(project):
    project.module("def f(a): ...")
    project.run("update")
    manifest = "goldens/apicompat-manifest.toml"
    shutil.copy(REPOSITORY / "tests/fixtures/format1" / manifest, project.root / manifest)
    project.write({"src/pkg/py.typed": ""})  # which format 1 has no field for
    assert "`apicompat update` will record more" in project.run("check").stdout


def test_a_break_is_found_before_and_after_the_upgrade(project):
    copy_release(project, "format1")
    project.commit("v1.0.0")
    project.module(project.read("src/pkg/__init__.py").replace(" = WORDS)", ")"))
    expected = ("parameter-made-required", "pkg.pick")
    assert project.findings("check") == [("goldens-unsettled", "pkg")]
    assert expected in project.findings("check", "--against", "v1.0.0")
    project.run("update")
    assert project.findings("diff", "v1.0.0", "goldens") == [expected]
    assert severities(project.report("diff", "old", "goldens"))["pkg.pick"] == "breaking"


def test_no_removal_is_hidden_between_the_formats(project):
    project.module("""
        from json import JSONDecodeError as JSONDecodeError
        def fetch(url): ...
        class Bag:
            def __len__(self): return 0
    """)
    project.run("update", "--goldens", "old")
    manifest = "apicompat-manifest.toml"
    shutil.copy(REPOSITORY / "tests/fixtures/format1/goldens" / manifest, project.root / "old")
    project.module("class Bag: ...")
    project.run("update")
    assert severities(project.report("diff", "old", "goldens")) == {
        "pkg.fetch": "breaking",
        "pkg.Bag.__len__": "warning",
        "pkg.JSONDecodeError": "warning",
    }


# A fact of the next format about functions, and one about distributions. The first differs between
# an override and its base, and between one host's definition and another's.
NEXT_FORMAT = [
    (
        "model/api.py",
        "    names_from_stub: Format2",
        "    is_on_an_odd_line: Format4[bool] = False\n    names_from_stub: Format2",
    ),
    ("model/api.py", "import Format1, ", "import Format4, Format1, "),
    ("model/formats.py", "Format2 =", "Format4 = Annotated[T, 4]\nFormat2 ="),
    (
        "probe/members/functions.py",
        "        names_from_stub=",
        "        is_on_an_odd_line=bool(definition and definition.binding.line % 2),\n        names_from_stub=",
    ),
    (
        "model/distribution.py",
        "as entry points\n",
        'as entry points\n    colour: Format4[str] = ""\n',
    ),
    ("model/distribution.py", "import Format2", "import Format2, Format4"),
    ("probe/distribution.py", "[part] is None),\n", '[part] is None),\n        colour="red",\n'),
]


def tool_of_the_next_format(folder):
    tool = folder / "apicompat"
    shutil.copytree(REPOSITORY / "src/apicompat", tool)
    for name, old, new in NEXT_FORMAT:
        text = (tool / name).read_text(encoding="utf-8")
        assert old in text
        (tool / name).write_text(text.replace(old, new, 1), encoding="utf-8")
    schema = FileDescriptorProto.FromString(schema_pb2.DESCRIPTOR.serialized_pb)
    messages = {each.name: each for each in schema.message_type}
    messages["Method"].field.add(name="is_on_an_odd_line", number=900, type="TYPE_BOOL")
    messages["Distribution"].field.add(name="colour", number=900, type="TYPE_STRING")
    generated = tool / "golden/schema_pb2.py"
    call = f"AddSerializedFile({schema.SerializeToString()})"
    generated.write_text(re.sub(r"AddSerializedFile.*", lambda _: call, generated.read_text()))
    return str(folder)


def test_goldens_of_real_packages_pass_unchanged_under_the_next_format(project, tmp_path):
    project.configure('packages = ["pkg", "click", "tomlkit", "markdown_it"]\noptional = ["*"]')
    project.write(
        {
            "pyproject.toml": project.read("pyproject.toml").replace(
                "\n", '\nrequires-python = ">=3.9"\n', 1
            )
        }
    )
    project.module("""
        import sys
        if sys.platform == "win32":
            def beep(): ...
        else:
            # On a line of the other kind.
            def beep(): ...
    """)
    project.run("update")
    before = project.goldens()
    later = {"PYTHONPATH": tool_of_the_next_format(tmp_path / "tool")}
    shutil.copytree(project.root / "goldens", project.root / "old")

    assert "is in an older format" in project.run("check", **later).stdout
    assert project.goldens() == before
    assert project.findings("update", code=0, **later) == []
    assert b"format = 4" in project.goldens()["apicompat-manifest.toml"]
    assert b"colour" in project.goldens()["pkg.+distribution.pbtxt"]
    assert project.goldens()["pkg.pbtxt"].count(b'"beep"') == 2
    assert project.findings("diff", "old", "goldens", code=0, **later) == []

    project.module("")
    assert project.findings("check", "--goldens", "old", **later) == [("name-removed", "pkg.beep")]
