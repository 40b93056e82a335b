"""The probe's job that judges edits. It runs none of the project's code.

It is the project's Python that does this, since the tool's may accept other syntax.
"""

from __future__ import annotations

import json
import sys

from ..source.cache import FactCache
from ..source.edits import moves_of_lines
from ..source.text import decoded


def main(facts_folder: str) -> None:
    """Each line of input is an edit, and of output its moves. Any doubt ends the output."""
    cache = FactCache(facts_folder)
    for line in sys.stdin.buffer:
        file, (digest, kinds, lines_run), source = json.loads(line)
        old = cache.stored(file, bytes.fromhex(digest))
        if old is None:
            return
        moves = moves_of_lines(old, kinds, lines_run, decoded(bytes.fromhex(source)))
        if moves is None:
            return
        print(json.dumps(list(moves.items())))
