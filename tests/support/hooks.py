"""Committing through a real git hook, and doing what it advises."""

import os
import re
import shlex
import sys

from tests.support.projects import COMMAND


def install_hook(project, *words, top=".", cd="."):
    """`top` is the top of the repository as seen from the project, and `cd` the way back."""
    hook = project.root / top / ".git/hooks/pre-commit"
    hook.parent.mkdir(exist_ok=True)
    hook.write_bytes(f"#!/bin/sh\ncd {cd} && exec {shlex.join([*COMMAND, *words])}\n".encode())
    hook.chmod(0o755)


def refused_commit(project, *words, **options):
    """What the hook said."""
    said = project.git("commit", "-m", "Change", *words, code=1, **options).stderr
    assert "/staged" not in said and "internal error" not in said
    return said


def follow_advice(project, said, **options):
    """Run each command that it quotes, as printed, and return them."""
    (advice,) = [line for line in said.splitlines() if ", and commit " in line]
    commands = re.findall(r"`([^`]+)`", advice)
    path = os.pathsep.join([os.path.dirname(sys.executable), project.environment["PATH"]])
    for command in commands:
        project.shell(command, PATH=path, **options)
    return commands


def committed_files(project):
    return project.git("show", "--name-only", "--format=").stdout.splitlines()
