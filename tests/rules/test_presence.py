from apicompat.sides.verdicts import compare

WIDGET = """
import abc

class Widget(abc.ABC):
    {}
    def draw(self): ...
"""


def test_a_duty_that_a_dependency_adds(project):
    project.module("import host\n\nclass Panel(host.Widget): ...")
    project.write({"src/host.py": WIDGET.format("")})
    old = project.api()
    project.write({"src/host.py": WIDGET.format("@abc.abstractmethod")})
    (finding,) = compare(old, project.api())
    assert (finding.severity, finding.rule) == ("warning", "abstract-member-added")
    assert finding.example is None
