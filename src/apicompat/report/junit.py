"""JUnit XML: a test case for each finding, failed if the finding fails the run."""

from __future__ import annotations

from xml.etree import ElementTree

from apicompat.report import visible
from apicompat.report.outcome import Outcome
from apicompat.report.text import details, side_lines


def render(outcome: Outcome) -> str:
    title, failing = f"apicompat {outcome.command}", set(outcome.failing)
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(root, "testsuite", name=title)
    for finding in outcome.findings:
        name = visible(f"{finding.rule}: {finding.message}")
        case = ElementTree.SubElement(suite, "testcase", classname=visible(finding.path), name=name)
        if finding.file:
            case.attrib.update(file=visible(finding.file), line=str(finding.line or 1))
        if finding in failing:
            body = ElementTree.SubElement(
                case, "failure", type=finding.severity, message=visible(finding.message)
            )
        else:
            body = ElementTree.SubElement(case, "system-out")
        body.text = f"{finding.severity}: " + "\n".join(details(finding))
    for path, reason in outcome.skipped.items():
        case = ElementTree.SubElement(suite, "testcase", classname=visible(path), name="import")
        ElementTree.SubElement(case, "skipped", message=visible(reason))
    _add_errors(suite, outcome)
    failures = len(suite.findall("testcase/failure"))
    if not failures:  # the verdict itself, so that a run is never an empty suite
        case = ElementTree.SubElement(
            suite, "testcase", classname="apicompat", name=outcome.command
        )
        if failing:
            ElementTree.SubElement(case, "failure", message=visible(" ".join(outcome.summary)))
            failures = 1
    for element in (root, suite):
        counts = {"tests": len(suite), "failures": failures, "errors": len(outcome.errors)}
        element.attrib.update({name: str(count) for name, count in counts.items()})
    suite.set("skipped", str(len(outcome.skipped)))
    if lines := side_lines(outcome):
        ElementTree.SubElement(suite, "system-out").text = "\n".join(map(visible, lines))
    ElementTree.indent(root)
    document = ElementTree.tostring(root, encoding="unicode")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{document}\n'


def _add_errors(suite: ElementTree.Element, outcome: Outcome) -> None:
    for label, _, error in outcome.members:
        if error:
            case = ElementTree.SubElement(suite, "testcase", classname=visible(label), name="run")
            ElementTree.SubElement(case, "error", message=visible(error))
