"""Kills, full disks, rival runs and packages that misbehave on import."""

import itertools
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from apicompat.system.files import replace_files
from tests.support.platforms import linux_only, posix_only
from tests.support.projects import COMMAND

# The real command line, killed just before its Nth change to the goldens' folder.
KILLED = """
import os, sys
from apicompat.cli import main
left = int(sys.argv.pop())
def watch(event, args):
    global left
    writes = event == "open" and "w" in (args[1] or "")
    if (writes or event in ("os.rename", "os.remove")) and "goldens" in str(args[0]):
        if (left := left - 1) < 0:
            os.kill(os.getpid(), 9)
sys.addaudithook(watch)
main()
"""
# No file can grow past a size, as on a disk that fills up.
CRAMPED = """
import resource
from apicompat.cli import main
resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000))
main()
"""
LARGE = "class Added: ...\n" + "".join(f"def f{index}(): ...\n" for index in range(200))


def restore(project, goldens):
    for file in project.root.glob("goldens/*"):
        file.unlink()
    project.write({f"goldens/{name}": data for name, data in goldens.items()})


@pytest.mark.parametrize("is_first", [False, True])
def test_update_killed_at_any_point_loses_nothing(library, is_first):
    before = {} if is_first else library.goldens()
    library.module("class Added: ...")
    library.run("update")
    after = library.goldens()
    for step in itertools.count():
        restore(library, before)
        if (
            library.call(sys.executable, "-c", KILLED, "update", str(step), code=None).returncode
            == 0
        ):
            break
        for name in before.keys() | after.keys():
            assert library.goldens().get(name) in (before.get(name), after.get(name))
        assert library.run("check", code=None).returncode
        library.run("update")
        assert library.goldens() == after
    assert step >= 5


@posix_only
@pytest.mark.parametrize("flags", [[], ["--no-cache"]])
def test_a_full_disk_changes_no_golden(library, flags):
    before = library.goldens()
    library.module(LARGE)
    library.run("check", code=1)
    said = library.call(sys.executable, "-c", CRAMPED, "update", *flags, code=2).stderr
    assert said.startswith("apicompat: error: can't write") and said.count("\n") == 1
    assert library.goldens() == before
    library.run("update")
    library.run("check")


def start(project, *words):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "stdin": subprocess.PIPE}
    return subprocess.Popen([*COMMAND, *words], cwd=project.root, env=project.environment, **pipes)


def without_progress(stderr):
    """On a slow machine a run has time to say what it is doing."""
    return re.sub(rb"apicompat: (importing|reading) .*\n", b"", stderr)


def test_several_runs_at_once(library):
    library.module("".join(f"class C{index}: ...\n" for index in range(300)))
    runs = [start(library, verb) for verb in ("update", "check", "update", "check", "update")]
    assert [without_progress(run.communicate()[1]) for run in runs] == [b""] * 5
    assert [run.returncode for run in runs[::2]] == [0, 0, 0]
    library.run("check", "--no-cache")
    assert len(library.goldens()) == 302


def eventually(condition):
    for _ in range(600):
        if condition():
            return True
        time.sleep(0.1)
    return False


def is_dead(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] == "Z"
    except OSError:
        return True


CHILDREN = """
import os, subprocess
_children = [subprocess.Popen(["sleep", "600"], start_new_session=each) for each in (False, True)]
_forked = os.fork()
if not _forked:
    os.setsid()
    __import__("time").sleep(600)
with open("pids.tmp", "w") as _file:
    print(os.getpid(), _forked, *(each.pid for each in _children), file=_file)
os.rename("pids.tmp", "pids")
"""


@linux_only
@pytest.mark.parametrize("ending", [None, "SIGINT", "SIGTERM", "SIGKILL"])
def test_no_process_outlives_the_run(project, ending):
    project.module(CHILDREN + ("__import__('time').sleep(600)" if ending else ""))
    with start(project, "update") as run:
        assert eventually((project.root / "pids").exists)
        if ending:
            run.send_signal(signal.Signals[ending])
        assert run.communicate()[1].strip() == b""
    assert run.returncode == (0 if not ending else -9 if ending == "SIGKILL" else 130)
    assert eventually(lambda: all(map(is_dead, project.read("pids").split())))


@linux_only
def test_no_process_outlives_a_killed_run_after_a_small_edit(project):
    """Such a run has no process that reads ahead."""
    project.module("def f(): ...")
    project.run("update")
    project.module(CHILDREN + "__import__('time').sleep(600)")
    with start(project, "check") as run:
        assert eventually((project.root / "pids").exists)
        run.kill()
    assert eventually(lambda: all(map(is_dead, project.read("pids").split())))


MISBEHAVIOURS = {
    "thread": """
        import threading, time
        threading.Thread(target=time.sleep, args=[600]).start()
    """,
    "exit handler": """
        import atexit, time
        atexit.register(time.sleep, 600)
    """,
    "closed streams": """
        import os, sys
        sys.stdout.close()
        os.closerange(0, 256)
    """,
    "noise": r"""
        import os
        print('{' * 10**6)
        os.write(2, b'\xff' * 10**6)
    """,
    "stdin": """
        import sys
        sys.stdin.read()
    """,
    "directory": """
        import os
        os.chdir('/')
    """,
    "deleted directory": """
        import os
        os.mkdir('gone')
        os.chdir('gone')
        os.rmdir('../gone')
    """,
    "cleared path": """
        import sys
        sys.path.clear()
    """,
    "fork": """
        import os
        if os.fork(): os.wait()
    """,
    "odd modules": """
        import sys
        sys.modules[1] = sys.modules['none'] = None
    """,
}


IMPOSSIBLE_ON_WINDOWS = ("deleted directory", "fork")


@pytest.mark.parametrize(
    "kind",
    [
        pytest.param(kind, marks=[posix_only] if kind in IMPOSSIBLE_ON_WINDOWS else [])
        for kind in MISBEHAVIOURS
    ],
)
def test_what_a_package_does_on_import_changes_no_golden(library, kind):
    library.module(MISBEHAVIOURS[kind], "_rude")
    library.module("from pkg._rude import __name__ as _\n" + library.read("src/pkg/__init__.py"))
    with start(library, "check") as run:
        run.wait()  # with its stdin still open
        assert (run.returncode, without_progress(run.stderr.read())) == (0, b"")


def test_cyclic_and_endless_attributes(project):
    project.module(
        """
        import pkg as me
        class Meta(type):
            def __getattr__(cls, name): return Meta(name, (), {})
            def __dir__(cls): return ["more"]
        class Endless(metaclass=Meta): ...
        class Proxy:
            def __getattr__(self, name): return Proxy()
            def __call__(self): ...
        class Outer:
            class Inner: ...
        Outer.Inner.outer = Outer.again = Outer
        def wrapped(*args, **kwargs): ...
        wrapped.__wrapped__ = wrapped
        proxy, loop = Proxy(), []
        loop.append(loop)
        def __getattr__(name): return Proxy()
        """
    )
    project.run("update")
    project.run("check", "--no-cache")
    assert len(project.goldens()) == 7


ENDLESS_MODULES = """
import sys, types
def _make(name):
    module = sys.modules[name] = types.ModuleType(name)
    module.__all__ = NAMES
    module.__getattr__ = lambda child: _make(f"{name}._{child}")
    return module
NAMES = %r
start = _make("pkg._start")
"""


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"src/pkg/__init__.py": ENDLESS_MODULES % ["a"]}, "nested deeper than the limit of 50"),
        ({"src/pkg/__init__.py": ENDLESS_MODULES % [*"abc"]}, "more modules than the limit"),
        (
            {f"src/pkg/{'a/' * depth}__init__.py": "" for depth in range(1, 60)},
            "nested deeper than the limit of 50",
        ),
        (
            {
                "src/pkg/deep.py": "".join(f"{' ' * i}class C:\n" for i in range(60))
                + " " * 60
                + "..."
            },
            "nested deeper than the limit of 50",
        ),
        ({"src/pkg/wide.py": "__all__ = ['a'] * 1_000_001"}, "more names than the limit"),
        ({"goldens/pkg.pbtxt": b"#" * (2**25 + 1)}, "larger than the limit of 32 MiB"),
        (
            {"goldens/pkg.pbtxt": 'path: "pkg" tf_proto { descriptor {' + " nested_type {" * 5000},
            "nested deeper than the limit of 64",
        ),
    ],
)
def test_past_a_limit_the_refusal_is_clear(library, files, expected):
    library.write(files)
    assert expected in library.error("check")


LATIN_1 = """# coding: latin-1
def café(naïve='{default}'): ...
"""


def test_unusual_names_and_encodings(project):
    long = "L" + "o" * 400
    project.module(f"""
        class {long}A: ...
        class {long}B: ...
        class Größe:
            def 高さ(self, é='ü'): ...
    """)
    project.module(LATIN_1.format(default="é").encode("latin-1"), "älter")
    project.run("update")
    project.run("check", "--no-cache")
    assert len(project.goldens()) == 6 and all(len(os.fsencode(n)) < 255 for n in project.goldens())
    project.module(LATIN_1.format(default="è").encode("latin-1"), "älter")
    (finding,) = project.report("check")["findings"]
    assert finding["message"] == "the default of 'naïve' changed from 'é' to 'è'"
    assert "\\xe4lter" in project.run("check", code=1, PYTHONIOENCODING="ascii").stdout


def test_what_a_killed_run_wrote_aside_goes_with_the_next(tmp_path):
    (tmp_path / ".123-0.apicompat-tmp").touch()
    replace_files({tmp_path / "a.py": b""})
    assert [file.name for file in tmp_path.iterdir()] == ["a.py"]
