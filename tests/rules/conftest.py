import pytest

from tests.rules.cases import write_side
from tests.support.projects import Project


@pytest.fixture(scope="session")
def case_apis(tmp_path_factory):
    """The API of all the cases together, for each side."""
    apis = {}
    for side in ("old", "new", "near_miss"):
        project = Project(tmp_path_factory.mktemp("cases") / "project")
        write_side(project, side)
        apis[side] = project.api(unstable_decorators=("_beta",))
    return apis
