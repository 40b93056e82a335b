"""The probe's job that judges edits. It runs none of the project's code.

It is the project's Python that does this, since the tool's may accept other syntax.
"""

from __future__ import annotations

import json
import sys

from .source.edits import moves_of_lines
from .source.text import decoded


def main(_: str) -> None:
    """Each line of input is an edit, and of output its moves. Any doubt ends the output."""
    for line in sys.stdin.buffer:
        old, new, lines_run = json.loads(line)
        moves = moves_of_lines(_text(old), _text(new), set(lines_run))
        if moves is None:
            return
        print(json.dumps(list(moves.items())))


def _text(hexadecimal: str) -> str:
    return decoded(bytes.fromhex(hexadecimal))
