from apicompat.model.api import Api, Class
from apicompat.sides.verdicts import compare


def rules_between(old_base, new_base):
    old, new = (Api(classes={"p.C": Class("p.C", bases=(each,))}) for each in (old_base, new_base))
    return [each.rule for each in compare(old, new)]


def test_an_unseen_base_is_undecided():
    assert rules_between("dep.A", "dep.B") == ["base-undecided"]
    assert rules_between("dep.A", "object") == ["base-removed"]
