"""The rules of `apicompat docs`."""

from apicompat.model.findings import WARNING, Rule, Severity

DOCUMENTED_PARAMETER_UNKNOWN = Rule(
    "documented-parameter-unknown",
    Severity.ERROR,
    "The docstring describes a parameter that doesn't exist, so a reader's call fails.",
    "Delete or rename the entry.",
)
DOCUMENTED_DEFAULT_WRONG = Rule(
    "documented-default-wrong",
    Severity.ERROR,
    "The docstring states a default other than the real one, or states one for a required "
    "parameter.",
    "Correct it, or leave the default to the signature.",
)
DOCSTRING_PLACEHOLDER = Rule(
    "docstring-placeholder",
    Severity.ERROR,
    "The docstring still holds a template's placeholder.",
    "Write the missing text.",
)
LISTING_ENTRY_UNRESOLVED = Rule(
    "listing-entry-unresolved",
    Severity.ERROR,
    "The API reference lists a name that the package doesn't have, so its page comes out empty.",
    "Delete or correct the entry.",
)
DOCSTRING_MISSING = Rule(
    "docstring-missing",
    WARNING,
    "A public class, function, method or property has no docstring, of its own or inherited.",
    "Write one, or make the object private.",
)
PARAMETER_UNDOCUMENTED = Rule(
    "parameter-undocumented",
    WARNING,
    "The docstring describes the other parameters and leaves this one out.",
    "Add an entry for it.",
)
DOCSTRING_UNPARSED = Rule(
    "docstring-unparsed",
    WARNING,
    "The docstring has a parameters section from which no entry could be read, so it went "
    "unchecked.",
    "Write each entry as the style does, or set `docstring-style`.",
)
LISTING_ENTRY_MISSING = Rule(
    "listing-entry-missing",
    WARNING,
    "A public name is absent from the API reference, which covers its module.",
    "List it under any of its public names, or hide it with `:meta private:`.",
)
