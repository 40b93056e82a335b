"""How long work tells of itself. This one is silent; the command line has one that speaks."""


class Progress:
    def working(self, activity: str) -> None:
        """What is going on now. It is called often, and need not be shown."""

    def note(self, text: str) -> None:
        """Something that the user should see."""

    def done(self) -> None:
        """The work that `working` told of has ended."""
