"""JUnit XML: a test case for each finding, failed if the finding fails the run."""

from __future__ import annotations

import re
from collections import Counter
from xml.etree import ElementTree

from apicompat.report import visible
from apicompat.report.outcome import Outcome
from apicompat.report.text import details, is_about_api, place, side_lines


def render(outcome: Outcome) -> str:
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(root, "testsuite", name=f"apicompat {outcome.command}")
    _add_findings(suite, outcome)
    for path, reason in outcome.skipped.items():
        _add_result(_add_case(suite, path, "import"), "skipped", reason)
    for error in outcome.own_errors:
        _add_result(_add_case(suite, "apicompat", "run"), "error", error)
    for member in outcome.members:
        for error in member.errors:
            _add_result(_add_case(suite, member.label, "run"), "error", error)
    if not suite.findall("testcase/failure"):  # the verdict itself, so that no suite is empty
        case = _add_case(suite, "apicompat", outcome.command)
        if outcome.failing:
            _add_result(case, "failure", " ".join(outcome.summary))
    _number_namesakes(suite)
    failures = len(suite.findall("testcase/failure"))
    for element in (root, suite):
        counts = {"tests": len(suite), "failures": failures, "errors": len(outcome.errors)}
        element.attrib.update({name: str(count) for name, count in counts.items()})
    suite.set("skipped", str(len(outcome.skipped)))
    if lines := side_lines(outcome):
        ElementTree.SubElement(suite, "system-out").text = "\n".join(map(visible, lines))
    ElementTree.indent(root)
    document = ElementTree.tostring(root, encoding="unicode")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{document}\n'


def _add_findings(suite: ElementTree.Element, outcome: Outcome) -> None:
    failing = set(outcome.failing)
    for finding in outcome.findings:
        name = f"{finding.rule}: {finding.message}"
        if finding.file and not is_about_api(outcome):
            name += f", in {finding.file}"  # no line: runs are compared by name, and lines move
        case = _add_case(suite, finding.path, name)
        lines = list(details(finding))
        if finding.file:
            case.attrib.update(file=visible(finding.file), line=str(finding.line or 1))
            lines.append(f"at {visible(place(finding))}")
        if finding in failing:
            body = _add_result(case, "failure", finding.message)
            body.set("type", finding.severity)
        else:
            body = ElementTree.SubElement(case, "system-out")
        body.text = f"{finding.severity}: " + "\n".join(lines)


def _add_case(suite: ElementTree.Element, group: str, name: str) -> ElementTree.Element:
    return ElementTree.SubElement(suite, "testcase", classname=visible(group), name=visible(name))


def _add_result(case: ElementTree.Element, tag: str, message: str) -> ElementTree.Element:
    """GitLab shows the text and not the attribute."""
    result = ElementTree.SubElement(case, tag, message=visible(message))
    result.text = visible(message)
    return result


def _number_namesakes(suite: ElementTree.Element) -> None:
    """Reporters keep one case of each name, and some tell names apart only by ASCII words."""
    seen: Counter[str] = Counter()
    for case in suite:
        key = re.sub("[^0-9A-Za-z]", "-", f"{case.get('classname')} {case.get('name')}")
        seen[key] += 1
        if seen[key] > 1:
            case.set("name", f"{case.get('name')} ({seen[key]})")
