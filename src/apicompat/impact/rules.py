"""The rules of `apicompat impact`. Each is about one line of a caller's code."""

from apicompat.model.findings import BREAKING, WARNING, Rule

USE_REMOVED = Rule(
    "use-removed",
    BREAKING,
    "The line imports or reads a module, name or member that is gone.",
    "Use its replacement. `--fix` does, where that is known.",
)
USE_OF_OTHER_KIND = Rule(
    "use-of-other-kind",
    BREAKING,
    "The line calls what is now a property, reads what is now a method, or needs a class where "
    "there is none.",
    "Use it as what it is now.",
)
CALL_REJECTED = Rule(
    "call-rejected",
    BREAKING,
    "The call raises TypeError.",
    "Change its arguments. `--fix` does, where they were only renamed or moved.",
)
CALL_MISDIRECTED = Rule(
    "call-misdirected",
    BREAKING,
    "The call still binds, but an argument reaches another parameter.",
    "Pass it by keyword. `--fix` does, where the parameter still exists.",
)
RESULT_MISUSED = Rule(
    "result-misused",
    BREAKING,
    "The result must now be awaited, iterated or entered, or no longer can be.",
    "Add or drop the `await`, loop or `with`.",
)
ASSIGNMENT_REFUSED = Rule(
    "assignment-refused",
    BREAKING,
    "The line assigns or deletes an attribute that is now read-only.",
    "Pass the value to the constructor.",
)
SUBCLASS_INCOMPLETE = Rule(
    "subclass-incomplete",
    BREAKING,
    "The class lacks a member that is now abstract, so it can't be instantiated.",
    "Define the member.",
)
OVERRIDE_REJECTS_CALL = Rule(
    "override-rejects-call",
    BREAKING,
    "The method overrides one of the library's, and doesn't take the arguments that it now gets.",
    "Give it the parameters of the method that it overrides.",
)
DEFAULT_RELIED_ON = Rule(
    "default-relied-on",
    WARNING,
    "The call leaves out an argument whose default changed.",
    "Pass the old value to keep the old behaviour.",
)
USE_DEPRECATED = Rule(
    "use-deprecated",
    WARNING,
    "The line uses something that is newly deprecated, or no longer exported.",
    "Use its replacement. `--fix` does, where that is known.",
)
USE_UNDECIDED = Rule(
    "use-undecided",
    WARNING,
    "Whether the line breaks depends on something that the code doesn't show, such as what "
    "`**kwargs` holds or which class an object has.",
    "Check it by hand.",
)
USE_GUARDED = Rule(
    "use-guarded",
    WARNING,
    "The line would break, but it is only for type checkers, or the code allows for that with "
    "`try`, `hasattr` or a test of the version, and another branch still works.",
    "Check that the fallback still does what you want.",
)
MINIMUM_TOO_LOW = Rule(
    "minimum-too-low",
    BREAKING,
    "From `apicompat minimums`: the line needs something that the lowest release of a dependency "
    "which the project allows doesn't have.",
    "Raise the lower bound to the version that is named, or test for what the line needs.",
)
