"""Finding the interpreter."""

import pytest

from tests.support.projects import make_environment


@pytest.mark.parametrize("variable", [None, "VIRTUAL_ENV", "CONDA_PREFIX"])
def test_the_projects_environment_is_used(project, tmp_path, variable):
    folder = tmp_path / "elsewhere" if variable else project.root / ".venv"
    make_environment(folder, {"dependency.py": ""})
    project.module(
        """
        import dependency, importlib.util as u
        assert not u.find_spec('click') and not u.find_spec('walk')
        """
    )
    project.run("update", **({variable: str(folder)} if variable else {}))
    assert "pkg.pbtxt" in project.goldens()
