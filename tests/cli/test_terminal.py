"""Terminals, pipes and signals."""

import os
import signal
import subprocess
import time

from tests.support.platforms import posix_only
from tests.support.projects import COMMAND


def test_a_terminal_that_cannot_show_a_name(library):
    library.module("def Ω(): ...")
    assert r"pkg.\u03a9" in library.run("check", code=1, PYTHONIOENCODING="cp1252").stdout


def on_a_terminal(project, **variables):
    reader, writer = os.openpty()
    with subprocess.Popen(
        [*COMMAND, "check"],
        cwd=project.root,
        env=project.environment | {"TERM": "xterm"} | variables,
        stdout=writer,
        stderr=writer,
    ):
        os.close(writer)
    return os.read(reader, 65536).decode()


@posix_only
def test_colour_and_progress_on_a_terminal_only(library):
    library.module("")
    assert "\x1b[1;31mbreaking" in on_a_terminal(library)
    assert "\x1b" not in on_a_terminal(library, NO_COLOR="1") + library.run("check", code=1).stdout
    library.module("""
        import time
        time.sleep(2)
    """)
    assert "importing pkg\r" in on_a_terminal(library)


@posix_only
def test_quiet_on_ctrl_c(library):
    library.module("""
        import time
        open('started', 'w').close()
        time.sleep(600)
    """)
    process = subprocess.Popen(
        [*COMMAND, "check"],
        cwd=library.root,
        env=library.environment,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while not (library.root / "started").exists() and process.poll() is None:
        time.sleep(0.02)
    process.send_signal(signal.SIGINT)
    assert (process.communicate()[1].strip(), process.returncode) == (b"", 130)
