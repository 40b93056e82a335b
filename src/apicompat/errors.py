"""The one exception that users are meant to see."""


class ApicompatError(Exception):
    """The run can't go on. The message names the cause and, where there is one, the fix."""
