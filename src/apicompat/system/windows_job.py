"""A job object, which is how Windows ends a tree of processes, even when the tool is killed."""

from __future__ import annotations

import ctypes
import subprocess
import sys
import time
from ctypes import wintypes

assert sys.platform == "win32"

# A process must not run before it is in the job: a venv's python.exe starts another at once.
# A group of its own keeps Ctrl-C for the tool.
_CREATE_SUSPENDED = 0x4
CREATION_FLAGS = _CREATE_SUSPENDED | subprocess.CREATE_NEW_PROCESS_GROUP

_ACCOUNTING_INFORMATION = 1
_EXTENDED_LIMIT_INFORMATION = 9
_NO_DIALOG_ON_CRASH = 0x400
_KILL_ON_CLOSE = 0x2000
_ALL_ACCESS = 0x1F0FFF
_SECONDS_TO_END = 5

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateJobObjectW.restype = wintypes.HANDLE
_kernel.OpenProcess.restype = wintypes.HANDLE
_native = ctypes.WinDLL("ntdll")


class _BasicLimits(ctypes.Structure):
    _fields_ = (
        ("times", ctypes.c_int64 * 2),
        ("flags", wintypes.DWORD),
        ("working_set", ctypes.c_size_t * 2),
        ("processes", wintypes.DWORD),
        ("affinity", ctypes.c_size_t),
        ("classes", wintypes.DWORD * 2),
    )


class _ExtendedLimits(ctypes.Structure):
    _fields_ = (
        ("basic", _BasicLimits),
        ("io_counters", ctypes.c_uint64 * 6),
        ("memory", ctypes.c_size_t * 4),
    )


class _Accounting(ctypes.Structure):
    _fields_ = (
        ("times", ctypes.c_int64 * 4),
        ("page_faults", wintypes.DWORD),
        ("total_processes", wintypes.DWORD),
        ("active_processes", wintypes.DWORD),
        ("terminated_processes", wintypes.DWORD),
    )


class Job:
    """The system ends its processes when the one handle to it closes, however the tool ends."""

    def __init__(self) -> None:
        self._handle = wintypes.HANDLE(_checked(_kernel.CreateJobObjectW(None, None)))
        limits = _ExtendedLimits()
        limits.basic.flags = _KILL_ON_CLOSE | _NO_DIALOG_ON_CRASH
        _checked(
            _kernel.SetInformationJobObject(
                self._handle,
                _EXTENDED_LIMIT_INFORMATION,
                ctypes.byref(limits),
                ctypes.sizeof(limits),
            )
        )

    def adopt(self, pid: int) -> None:
        """Take in a process that was started with `CREATION_FLAGS`, and let it run."""
        process = wintypes.HANDLE(_checked(_kernel.OpenProcess(_ALL_ACCESS, False, pid)))
        try:
            _checked(_kernel.AssignProcessToJobObject(self._handle, process))
            if status := _native.NtResumeProcess(process):
                raise ctypes.WinError(_native.RtlNtStatusToDosError(status))
        finally:
            _kernel.CloseHandle(process)

    def end(self) -> None:
        """This waits, because a folder can't be deleted while a process still uses it."""
        _kernel.TerminateJobObject(self._handle, 1)
        deadline = time.monotonic() + _SECONDS_TO_END
        while self._active_processes() and time.monotonic() < deadline:
            time.sleep(0.002)
        _kernel.CloseHandle(self._handle)

    def _active_processes(self) -> int:
        counts = _Accounting()
        _kernel.QueryInformationJobObject(
            self._handle, _ACCOUNTING_INFORMATION, ctypes.byref(counts), ctypes.sizeof(counts), None
        )
        return int(counts.active_processes)


def _checked(result: int | None) -> int:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result
