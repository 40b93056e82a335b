"""What tends to go wrong on Windows. Most of it must hold on every system."""

import contextlib
import os
import re
import socket
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from apicompat.git.copies import writable
from apicompat.system.errors import ApicompatError
from apicompat.system.windows import unlimited
from tests.support.platforms import windows_only
from tests.support.projects import COMMAND, REPOSITORY, Project
from tests.support.releases import ACCEPT, CLIENT, GATE


def start(project, *words, **streams):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams}
    return subprocess.Popen(
        [*COMMAND, *words], cwd=project.root, env=project.environment, **streams
    )


def test_goldens_are_the_bytes_that_linux_wrote(project):
    settings = ("--config", REPOSITORY / "pyproject.toml", "--python", sys.executable)
    project.run("update", *settings, "--goldens", project.root / "goldens", "--no-cache")
    committed = {file.name: file.read_bytes() for file in REPOSITORY.glob("goldens/*")}
    assert project.goldens() == committed


def test_line_ends_in_the_source_change_no_golden(project):
    source = 'def f(a="""é\nü""", b=(1 +\n 2)): ...\n'
    project.module(source)
    project.run("update")
    project.module(source.replace("\n", "\r\n").encode("utf-8-sig"))
    project.run("check")
    assert b"\r" not in b"".join(project.goldens().values())


def test_a_checkout_in_which_git_has_changed_the_line_ends(released):
    released.git("config", "core.autocrlf", "true")
    released.git("rm", "-rq", ".")
    released.git("reset", "-q", "--hard")
    before = released.goldens()
    assert all(b"\r\n" in data for data in before.values())
    released.run("update", "--hook")
    assert released.goldens() == before

    released.module(CLIENT)
    released.run("update")
    released.run(*ACCEPT, "Unused")
    released.git("add", ".")
    released.module("raise SystemExit")
    released.run(*GATE, "--hook")


def add_to_index(project, *names):
    """Without a file, which this system might refuse."""
    blob = project.git("hash-object", "-w", "pyproject.toml").stdout.strip()
    for name in names:
        entry = f"100644,{blob},{name}"
        project.git("-c", "core.protectNTFS=false", "update-index", "--add", "--cacheinfo", entry)


def test_a_release_with_files_that_this_system_cannot_have(project):
    project.module(CLIENT)
    project.commit()
    add_to_index(project, "docs/A.txt", "docs/a.txt", "docs/aux.txt", "docs/what?.txt")
    project.git("-c", "core.protectNTFS=false", "commit", "-qm", "Release")
    project.module("")
    assert project.findings("diff", "HEAD", ".") == [("name-removed", "pkg.Client")]


def test_a_hook_with_staged_names_that_differ_in_case(released):
    add_to_index(released, "docs/A.txt", "docs/a.txt")
    released.module("raise SystemExit")
    assert "matches" in released.run("check", "--hook").stdout


@pytest.mark.parametrize(
    ("platform", "names", "problem"),
    [
        ("darwin", ["pkg/A.py", "pkg/a.py"], "differs from pkg/A.py only in case"),
        ("win32", ["pkg/aux/a.py"], "doesn't allow its name"),
    ],
)
def test_code_that_a_system_cannot_have_is_never_left_out(platform, names, problem):
    assert writable(names, "linux") == names
    with pytest.raises(ApicompatError, match=problem):
        writable(names, platform)


def test_a_name_is_not_taken_for_the_module_that_differs_from_it_in_case(project):
    project.module("""
        def __getattr__(name):
            if name != "Client":
                raise AttributeError(name)
            from .client import Client
            return Client
    """)
    project.module("LIMIT = 111\nclass Client:\n    LIMIT = 222", "client")
    project.module("import pkg\ndef f(a=pkg.Client.LIMIT): ...", "user")
    project.run("update")
    assert b"111" not in project.goldens()["pkg.user.pbtxt"]


def test_endless_recursion_does_not_overflow_the_stack(project):
    project.module("""
        def __getattr__(name):
            from . import _names
            return getattr(_names, name)
    """)
    project.module("", "_names")
    assert "1 golden added" in project.run("update").stdout


def test_a_pattern_is_not_expanded_to_the_files_that_it_matches(library):
    library.module("import absent", "extra")
    library.write({"pkg.egg-info/PKG-INFO": ""})
    library.run("update", "--optional", "pkg.*")


def test_a_folder_with_spaces_and_letters_that_no_code_page_has_together(tmp_path):
    project = Project(tmp_path / "my Größe & 高さ")
    project.module("def Ω(a): ...", "данные")
    project.module("")
    project.run("update")
    project.module("def Ω(): ...", "данные")
    (finding,) = project.report("check")["findings"]
    assert (finding["path"], finding["file"]) == ("pkg.данные.Ω", "src/pkg/данные.py")
    assert "pkg.данные.Ω" in project.run("check", code=1).stdout


def test_goldens_whose_paths_are_longer_than_260_characters(tmp_path):
    project = Project(tmp_path / ("p" * 50))
    project.module(f"class L{'o' * 170}: ...")
    project.run("update")
    project.run("check", "--no-cache")
    project.module("")
    assert "1 golden removed" in project.run("update").stdout


@windows_only
def test_the_spelling_of_a_long_path():
    name = "n" * 300
    assert unlimited("short/path") == "short/path"
    assert unlimited(f"C:/a/../{name}") == rf"\\?\C:\{name}"
    assert unlimited(rf"\\server\share\{name}") == rf"\\?\UNC\server\share\{name}"
    assert unlimited(rf"\\?\C:\{name}") == rf"\\?\C:\{name}"


def test_read_only_goldens_are_replaced_and_deleted(library):
    for file in library.root.glob("goldens/*"):
        file.chmod(stat.S_IREAD)
    library.module("")
    library.run("update")
    assert list(library.goldens()) == [
        "apicompat-manifest.toml",
        "pkg.pbtxt",
    ]
    assert b"fetch" not in library.goldens()["pkg.pbtxt"]


# The real command line, with a golden held open until the second attempt to replace it.
HOLDING = """
import sys
from apicompat.cli import main
held = open("goldens/pkg.pbtxt")
attempts = []
def watch(event, args):
    if event == "os.rename" and str(args[1]).endswith("pkg.pbtxt"):
        if attempts:
            held.close()
        attempts.append(args)
sys.addaudithook(watch)
main()
"""


def test_update_waits_for_a_golden_that_is_open(library):
    library.module("")
    library.call(sys.executable, "-c", HOLDING, "update")
    assert b"fetch" not in library.goldens()["pkg.pbtxt"]


def test_progress_that_goes_nowhere(project):
    project.module("import time; time.sleep(2)")
    with start(project, "update", stderr=subprocess.DEVNULL) as run:
        assert b"1 golden added" in run.stdout.read()
    assert run.returncode == 0


def test_quiet_on_a_closed_pipe(library):
    library.module("")
    reader, writer = os.pipe()
    os.close(reader)
    with start(library, "check", stdout=writer) as run:
        os.close(writer)
        said = run.stderr.read()
    assert run.returncode == 1 and b"error" not in said.lower()


# The probe and a child of it each keep a connection to the test for as long as they live.
CONNECTING = """
    import socket, subprocess, sys, time
    _code = "import socket, time; s = socket.create_connection({address}); print(flush=True); time.sleep(600)"
    _child = subprocess.Popen([sys.executable, "-c", _code], stdout=subprocess.PIPE)
    _child.stdout.readline()
    _own = socket.create_connection({address})
    time.sleep({seconds})
"""


@pytest.mark.parametrize("is_killed", [False, True])
def test_the_probe_and_its_children_end_with_the_tool(project, is_killed):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(120)
        project.module(CONNECTING.format(address=server.getsockname(), seconds=600 * is_killed))
        with start(project, "update") as run:
            connections = [server.accept()[0] for _ in range(2)]
            if is_killed:
                run.kill()
            run.communicate()
    for connection in connections:
        with connection, contextlib.suppress(ConnectionResetError):
            connection.settimeout(120)
            assert connection.recv(1) == b""


def test_advice_can_be_pasted_into_the_systems_shell(library):
    library.module("def _f(): ...")
    said = library.run("check", "--include", "pkg._f*", "--python", sys.executable, code=1).stdout
    (command,) = re.findall("`(apicompat update[^`]*)`", said)
    path = os.pathsep.join([str(Path(sys.executable).parent), library.environment["PATH"]])
    library.shell(command, PATH=path)
    assert b'"_f"' in library.goldens()["pkg.pbtxt"]


def test_an_extension_that_does_not_load_is_named(library):
    library.module("from ._fast import speed")
    library.write({"src/pkg/_fast" + (".pyd" if os.name == "nt" else ".so"): "damaged"})
    message = library.error("check")
    assert "can't load the extension module '_fast'" in message and "full error" in message
