"""How long work tells of itself. This one is silent; the command line has one that speaks."""

from collections.abc import Callable


class Progress:
    def working(self, activity: str) -> None:
        """What is going on now. It is called often, and need not be shown."""

    def note(self, text: str) -> None:
        """Something that the user should see."""

    def done(self) -> None:
        """The work that `working` told of has ended."""


class RewordedProgress(Progress):
    """It passes each note on in other words, and only once."""

    def __init__(self, progress: Progress, reword: Callable[[str], str]) -> None:
        self._progress = progress
        self._reword = reword
        self._noted: set[str] = set()

    def working(self, activity: str) -> None:
        self._progress.working(activity)

    def note(self, text: str) -> None:
        if text not in self._noted:
            self._noted.add(text)
            self._progress.note(self._reword(text))

    def done(self) -> None:
        self._progress.done()
