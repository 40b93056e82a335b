"""`impact`, proved by running callers' programs against both versions of a library."""

import ast
import json
import re
import sys
import textwrap
from pathlib import Path

import pytest

from apicompat.project.rulebook import IMPACT_RULES
from tests.impact.programs import FIXED, NEW, OLD, PROGRAMS, RENAMES, UNFIXED
from tests.support.projects import Project, make_environment, make_wheel

pytestmark = pytest.mark.xdist_group("impact")

# Prints what each top-level statement of each program printed, or that it raised.
RUNNER = """
import ast, contextlib, io, json, sys
def run(file):
    for name in [name for name in sys.modules if name.partition(".")[0] == "pkg"]:
        del sys.modules[name]
    names, results = {"__file__": file}, []
    for statement in ast.parse(source := open(file).read()).body:
        flags = __import__("__future__").annotations.compiler_flag * ("__future__" in source)
        with contextlib.redirect_stdout(io.StringIO()) as output:
            try:
                exec(compile(ast.Module([statement], []), "", "exec", flags), names)
                results.append(output.getvalue())
            except Exception:
                results.append(None)
    return results
print(json.dumps({file: run(file) for file in sys.argv[1:]}))
"""


@pytest.fixture(scope="module")
def versions(tmp_path_factory):
    """A folder that holds each version's source and goldens."""
    project = Project(tmp_path_factory.mktemp("versions"))
    for side, modules in (("old", OLD), ("new", NEW)):
        project.write({f"{side}/pkg/{name}.py": text for name, text in modules.items()})
        project.run("update", "pkg", "--search-path", side, "--goldens", f"{side}-goldens")
    return project.root


@pytest.fixture
def sides(versions):
    return "impact", str(versions / "old-goldens"), str(versions / "new-goldens")


@pytest.fixture(scope="module")
def reported(tmp_path_factory):
    """Each program's findings between two real wheels."""
    project = Project(tmp_path_factory.mktemp("callers") / "project")
    wheels = [
        make_wheel(
            project.root / "dist", "pkg", version, {f"pkg/{n}.py": t for n, t in side.items()}
        )
        for version, side in (("1.0", OLD), ("2.0", NEW))
    ]
    project.write({f"app/{name}.py": text for name, text in PROGRAMS.items()})
    return project, project.report("impact", *wheels, "app")["findings"]


@pytest.fixture(scope="module")
def outputs(reported, versions):
    """For each version, what the runner prints."""
    project, _ = reported
    command = [sys.executable, "-c", RUNNER, *(f"app/{name}.py" for name in PROGRAMS)]
    runs = [project.call(*command, PYTHONPATH=str(versions / side)) for side in ("old", "new")]
    return [json.loads(each.stdout) for each in runs]


@pytest.mark.parametrize("name", PROGRAMS)
def test_exactly_the_lines_reported_as_breaking_break(reported, outputs, name):
    project, findings = reported
    findings = [each for each in findings if each["file"] == f"app/{name}.py"]
    source = project.read(f"app/{name}.py")
    marks = {
        number: match[1]
        for number, line in enumerate(source.splitlines(), 1)
        if (match := re.search(r"# ([a-z-]+)$", line))
    }
    assert [(each["line"], each["rule"]) for each in findings] == [
        each for each in marks.items() if each[1] != "follows"
    ]
    before, after = (each[f"app/{name}.py"] for each in outputs)
    assert None not in before
    for statement, old, new in zip(ast.parse(source).body, before, after, strict=True):
        first = min(each.lineno for each in [statement, *getattr(statement, "decorator_list", ())])
        rules = [marks[n] for n in range(first, statement.end_lineno + 1) if n in marks]
        if rules and first == statement.lineno and hasattr(statement, "decorator_list"):
            continue  # a definition breaks the later statements that use it, marked `follows`
        must_differ = any(
            rule in ("follows", "default-relied-on") or IMPACT_RULES[rule].severity == "breaking"
            for rule in rules
        )
        assert (old != new) == must_differ, ast.unparse(statement)


def test_every_rule_has_a_case():
    of_impact = IMPACT_RULES.keys() - {"minimum-too-low"}  # which `minimums` makes from the others
    assert all(f"# {rule}\n" in "".join(PROGRAMS.values()) for rule in of_impact)


def test_after_fix_the_program_does_what_it_did(project, sides, versions):
    spellings = {
        "app/plain.py": ("", "utf-8", "\n"),
        "app/with_bom.py": ("", "utf-8-sig", "\r\n"),
        "app/latin.py": ("# coding: latin-1\n", "latin-1", "\r\n"),
    }

    def files_with(program):
        return {
            name: (head + program).replace("\n", line_end).encode(encoding)
            for name, (head, encoding, line_end) in spellings.items()
        }

    def read(part):
        return {name: part(project.root / name) for name in spellings}

    def printed(side, *flags):
        path = str(versions / side)
        return read(lambda file: project.call(sys.executable, *flags, file, PYTHONPATH=path).stdout)

    project.configure(RENAMES)
    project.write(files_with(UNFIXED))
    for name in spellings:
        (project.root / name).chmod(0o755)
    modes = read(lambda file: file.stat().st_mode)
    before = printed("old")
    assert re.search("--fix would rewrite .* in 3 files", project.run(*sides, "app", code=1).stdout)
    assert project.report(*sides, "app", "--fix", code=0)["findings"] == []
    assert read(Path.read_bytes) == files_with(FIXED)
    assert read(lambda file: file.stat().st_mode) == modes
    assert printed("new", "-Werror") == before
    assert "Rewrote" not in project.run(*sides, "app", "--fix").stdout
    assert read(Path.read_bytes) == files_with(FIXED)


def test_fix_leaves_what_is_not_certain(project, sides):
    source = """
        import pkg
        pkg.toggle(mix_stderr=False)
        pkg.limit(min_size=1)
        pkg.fetch("u", 5)
        pkg.send("d", True, *[2][:1])
        pkg.rename("t", **{"colour": "blue"})
        print(f"{pkg.order(1, 2)=}")
        pkg.tools.tidy()
        """
    project.write({"app.py": source})
    findings = project.report(*sides, "app.py", "--fix")["findings"]
    assert [each["line"] for each in findings if each["severity"] == "breaking"] == [*range(2, 9)]
    assert project.read("app.py") == textwrap.dedent(source).lstrip()


def test_renames_vouch_for_a_parameter_and_must_exist(project, sides):
    project.configure('renames."pkg.limit.min_size" = "max_size"')
    source = """
        import pkg
        pkg.limit(min_size=1)
    """
    project.write({"app.py": source})
    project.run(*sides, "app.py", "--fix")
    assert "max_size=1" in project.read("app.py")
    project.configure('renames."pkg.gone" = "pkg.typo"')
    assert "which NEW doesn't have" in project.error(*sides, "app.py")


def test_a_function_is_not_renamed_if_its_call_would_still_fail(project, sides):
    project.configure('renames."pkg.gone" = "pkg.need"')
    source = """
        from pkg import gone
        gone()
    """
    project.write({"app.py": source})
    assert project.findings(*sides, "app.py", "--fix") == [
        ("use-removed", "pkg.gone"),
        ("call-rejected", "pkg.gone"),
    ]


def test_diff_prints_a_patch_that_git_applies(project, sides):
    without_final_line_end = """
        import pkg
        pkg.send('d', True)"""
    project.write({"app.py": without_final_line_end})
    project.commit()
    project.write({"fix.patch": project.run(*sides, ".", "--fix", "--diff", code=1).stdout})
    assert "compress" not in project.read("app.py")
    project.git("apply", "fix.patch")
    assert project.read("app.py") == "\n".join(["import pkg", "pkg.send('d', compress=True)"])


def test_which_files_are_read(project, sides):
    broken = "from pkg import gone\n"
    project.commit()
    make_environment(project.root / "env", {"user.py": broken})
    project.write(
        {
            ".gitignore": """
                build/
                *_gen.py
            """,
            **dict.fromkeys(["build/a.py", "app/a_gen.py", "app/ok.py"], broken),
            "app/python2.py": """
                import pkg
                print 'hello'
            """,
            "app/binary.py": b"\xff\xfe\0",
            "app/deep.py": f"""
                import pkg
                {"(" * 500}pkg.gone{")" * 500}
            """,
            "app/newer.py": """
                import pkg
                type Alias[T] = list[T]
                pkg.gone
            """,
            "app/trap.py": "raise SystemExit(open('ran', 'w'))",
        }
    )
    report = project.report(*sides, ".", code=2)
    assert [each["file"] for each in report["findings"]] == ["app/newer.py", "app/ok.py"]
    assert report["skipped"] == ["app/binary.py", "app/deep.py", "app/python2.py"]
    assert "Not seen" in report["summary"] and not (project.root / "ran").exists()
    assert (
        "can't analyse app/python2.py"
        in project.run(*sides, "app/python2.py", "app/trap.py", code=2).stderr
    )
    project.run(*sides, "app/binary.py", "app/trap.py")  # nothing shows that it uses the library
    assert len(project.findings(*sides, "build", "app/a_gen.py")) == 2
    assert "no file could be read" in project.error(*sides, "app/python2.py")
    assert "doesn't exist" in project.error(*sides, "nowhere")
    assert "no Python files" in project.error(*sides, "env")


def test_a_file_that_gets_no_fix_never_reaches_libcst(project, sides):
    source = """
        import pkg
        pkg.gone()
    """
    project.write({"app.py": source, "other.py": "gone()"})
    result = project.run(*sides, "app.py", "other.py", "--fix", code=1, PYTHONPROFILEIMPORTTIME="1")
    assert "apicompat.impact.survey" in result.stderr and "libcst" not in result.stderr


def test_a_rule_can_be_ignored(project, sides):
    project.configure('severity.default-relied-on = "ignore"')
    source = """
        import pkg
        pkg.pad('t')
    """
    project.write({"app.py": source})
    assert project.findings(*sides, "app.py", code=0) == []
