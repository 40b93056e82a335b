from apicompat.model.api import Api, Class
from apicompat.sides.verdicts import compare


def rules_between(old_base, new_base):
    old, new = (Api(classes={"p.C": Class("p.C", bases=(each,))}) for each in (old_base, new_base))
    return [each.rule for each in compare(old, new)]


def test_an_unseen_base_is_undecided():
    assert rules_between("dep.A", "dep.B") == ["base-undecided"]
    assert rules_between("dep.A", "object") == ["base-removed"]


HOOKS = """
    class Field:
        def render(self, value{more}):
            raise NotImplementedError
        def clean(self, value{more}):
            "Override this to change the value."
            return str(value)
        def spare(self, value{more}):
            pass
        def pad(self, value{more}):
            return str(value)
        def show(self, value):
            self.spare(value)
            return self.pad(str(value){passed}), self.clean((value, ")"){passed})
        def fit(self, value{more}):
            return self.fit(value[1:]{passed})
    class Wide(Field):
        def fit(self, value{more}):
            return str(value)
    def draw(field):
        return field.render(1{named})
"""


def test_a_hook_gains_an_option_that_the_package_passes(project):
    def outdated():
        findings = project.report("check")["findings"]
        told = [each for each in findings if each["rule"] == "implementers-outdated"]
        return [path for each in told for path in (each["path"], *each["also"])]

    project.module(HOOKS.format(more="", passed="", named=""))
    project.run("update")
    project.module(HOOKS.format(more=", theme=None", passed=", 2", named=""))
    assert outdated() == ["pkg.Field.clean", "pkg.Field.fit"]
    # Only a body changes, which the cache takes for an idle edit.
    project.module(HOOKS.format(more=", theme=None", passed=", 2", named=", theme=2"))
    assert outdated() == ["pkg.Field.clean", "pkg.Field.fit", "pkg.Field.render"]


def test_a_renamed_self_is_told_once(project):
    project.module("class Field:\n    def clean(self, value): ...")
    project.run("update")
    project.module("class Field:\n    def clean(this, value): ...")
    (finding,) = project.report("check")["findings"]
    assert finding["message"] == "'self' is now named 'this', which no call depends on"
