"""Word of what the probe is doing, for the tool to quote if this process hangs or dies."""

from __future__ import annotations

import os

_FLAGS = os.O_WRONLY | os.O_CREAT | getattr(os, "O_BINARY", 0)  # or Windows would write CRLF


class Status:
    def __init__(self, file: str) -> None:
        self.activity = ""
        self._file = file

    def announce(self, activity: str) -> None:
        self.activity = activity
        try:
            descriptor = os.open(self._file, _FLAGS)
            os.write(descriptor, activity.encode("utf-8", "replace") + b"\n")
            os.close(descriptor)
        except OSError:
            pass
