"""The rule about the golden files themselves. It stands apart so that hooks load no other."""

from apicompat.model.findings import COMPATIBLE, Rule

GOLDENS_UNSETTLED = Rule(
    "goldens-unsettled",
    COMPATIBLE,
    "The API is as recorded, but the files aren't ready to commit: one is untracked, unstaged, "
    "misnamed or just rewritten.",
)
