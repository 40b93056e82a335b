"""Find Python interpreters by version, for the tests and the corpus.

`python tools/pythons.py 3.10 3.14` makes sure that these exist, installing any that is missing
under .work/pythons with micromamba or uv.
"""

import glob
import os
import shutil
import subprocess
import sys
from pathlib import Path

HOME = Path(__file__).resolve().parent.parent / ".work" / "pythons"
VERSIONS = ("3.10", "3.11", "3.12", "3.13", "3.14", "3.15")


def find(version):
    pyenv = os.environ.get("PYENV_ROOT") or os.path.expanduser("~/.pyenv")
    candidates = [
        *glob.glob(f"{HOME}/*/bin/python{version}"),
        *glob.glob(f"{pyenv}/versions/{version}.*/bin/python"),
        shutil.which(f"python{version}"),
    ]
    for python in filter(None, candidates):
        if subprocess.run([python, "-c", ""], capture_output=True).returncode == 0:
            return python
    return None


def require(version):
    if not find(version):
        if shutil.which("micromamba"):
            command = [
                "micromamba",
                "create",
                "-qy",
                "-p",
                HOME / version,
                "-c",
                "conda-forge",
                f"python={version}",
            ]
        elif shutil.which("uv"):
            command = ["uv", "python", "install", "--no-bin", "--install-dir", HOME, version]
        else:
            sys.exit(f"Python {version} is missing, and neither micromamba nor uv is on PATH")
        subprocess.run(command, check=True, stdout=sys.stderr)
    return find(version)


if __name__ == "__main__":
    for wanted in sys.argv[1:]:
        print(require(wanted))
