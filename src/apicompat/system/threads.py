"""Doing two pieces of work at once, where each mostly waits for other processes."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import Generic, TypeVar

from apicompat.system.progress import Progress, RewordedProgress

_Aside = TypeVar("_Aside")
_Main = TypeVar("_Main")


class _Abandoned(BaseException):
    """The work's result has no use any more."""


def at_once(
    aside: Callable[[Progress], _Aside], main: Callable[[Progress], _Main], progress: Progress
) -> tuple[_Aside, _Main]:
    """The first is done in another thread. If both fail, its error is the one that is raised."""
    task = _Task(aside)
    thread = threading.Thread(target=task.run)
    thread.start()
    try:
        try:
            result = main(_UntilItFails(task, progress))
        except (Exception, _Abandoned):
            task.finish(progress)
            raise
        return task.finish(progress), result
    except KeyboardInterrupt:
        task.is_wanted = False
        raise
    finally:
        thread.join()


class _Task(Progress, Generic[_Aside]):
    """Work in a thread. What it has to tell waits here, so that notes come in one order."""

    def __init__(self, work: Callable[[Progress], _Aside]) -> None:
        self.is_wanted = True
        self.error: BaseException | None = None
        self._work = work
        self._has_ended = threading.Event()
        self._activity = ""
        self._notes: list[str] = []

    def run(self) -> None:
        try:
            self._result = self._work(self)
        except BaseException as error:
            self.error = error
        self._has_ended.set()

    def finish(self, progress: Progress) -> _Aside:
        while not self._has_ended.wait(0.2):
            progress.working(self._activity)
        progress.done()
        for text in self._notes:
            progress.note(text)
        if self.error:
            raise self.error
        return self._result

    def working(self, activity: str) -> None:
        if not self.is_wanted:
            raise _Abandoned
        self._activity = activity

    def note(self, text: str) -> None:
        self._notes.append(text)


class _UntilItFails(RewordedProgress):
    """It stops the work that tells it of progress, once the task has failed."""

    def __init__(self, task: _Task[_Aside], progress: Progress) -> None:
        super().__init__(progress, str)
        self._task = task

    def working(self, activity: str) -> None:
        if self._task.error:
            raise _Abandoned
        super().working(activity)
