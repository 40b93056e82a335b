"""The rules of `apicompat replay`. Each is about one call that an old test makes."""

from apicompat.model.findings import BREAKING, WARNING, Rule

NOW_RAISES = Rule(
    "now-raises",
    BREAKING,
    "A call that returned now raises, though its arguments are the same.",
    "Go on accepting the call, with a DeprecationWarning if it is to be refused later.",
)
RAISES_DIFFERENTLY = Rule(
    "raises-differently",
    BREAKING,
    "A call raises an exception that callers' `except` clauses no longer catch.",
    "Make the new exception a subclass of the old one.",
)
RESULT_CHANGED = Rule(
    "result-changed",
    WARNING,
    "A call returns, yields or prints something else, leaves something else in its arguments, or "
    "no longer raises.",
    "If that is intended, tell of it in the release notes.",
)
REPLAY_RULES = {each.id: each for each in (NOW_RAISES, RAISES_DIFFERENTLY, RESULT_CHANGED)}
