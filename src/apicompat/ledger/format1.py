"""How format 1 worded each finding."""

from apicompat.model.findings import Subject


def format1_wording(rule: str, subject: Subject) -> str | None:
    return subject.new
