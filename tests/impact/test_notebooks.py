"""Jupyter notebooks, from the command line."""

import json

import pytest

from apicompat.impact.notebooks import read_notebook, with_text
from tests.support.projects import Project

pytestmark = pytest.mark.xdist_group("notebooks")

OUTPUT = {"output_type": "stream", "name": "stdout", "text": ["pkg.plot(colour=1) \u00e9\n"]}
CELLS = [
    "%matplotlib inline\n!echo it's \\\n  pkg.gone()\nimport pkg",
    "%%bash\npkg.gone()",
    "files = !ls\nif files:\n    %time pkg.gone()\npkg.plot?\nshare = (7\n% 2)\npkg.plot(colour='\u00e9')\n",
    "pip install pkg",
    "this is no ( Python",
    "%%time\nawait pkg.gone()",
]
IMPACT = "impact", "old", "goldens", "study"


def document(sources, **options):
    cells = [{"cell_type": "markdown", "metadata": {}, "source": ["pkg.gone()"]}]
    for source in sources:
        lines = source.splitlines(keepends=True)
        cells.append({"cell_type": "code", "outputs": [OUTPUT], "source": lines, "metadata": {}})
    return json.dumps({"cells": cells, "metadata": {"size": 1.50}, "nbformat": 4}, **options)


@pytest.fixture(scope="module")
def first_upgrade(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("notebooks") / "project")
    project.module("def plot(colour=None): ...\ndef gone(): ...")
    project.run("update", "--goldens", "old")
    project.module("def plot(color=None): ...")
    project.run("update")
    return project


@pytest.fixture
def upgrade(project, first_upgrade):
    project.copy_from(first_upgrade)
    return project


def test_a_finding_has_its_cell_and_line_and_magics_are_passed_over(upgrade):
    upgrade.write({"study/a.ipynb": document(CELLS), "study/.ipynb_checkpoints/a.ipynb": "{"})
    report = upgrade.report(*IMPACT)
    found = [(each["path"], each["cell"], each["line"]) for each in report["findings"]]
    assert found == [("pkg.plot", 4, 7), ("pkg.gone", 7, 2)]
    assert report["skipped"] == ["study/a.ipynb, cell 6"]
    assert "study/a.ipynb:cell 4:7" in upgrade.run(*IMPACT, code=1).stdout
    annotation = upgrade.run(*IMPACT, "--format", "github", code=1).stdout.splitlines()[0]
    assert "line=1," in annotation and "(cell 4, line 7)" in annotation


@pytest.mark.parametrize(
    "save",
    [
        lambda cells: document(cells, indent=1, ensure_ascii=False).encode() + b"\n",
        lambda cells: document(cells, separators=(",", ":")).encode(),
        lambda cells: document(cells, indent=2).replace("\n", "\r\n").encode("utf-8-sig"),
    ],
)
def test_a_fix_changes_no_other_byte(upgrade, save):
    upgrade.write({"study/a.ipynb": save(CELLS)})
    assert upgrade.findings(*IMPACT, "--fix") == [("use-removed", "pkg.gone")]
    fixed = [each.replace("colour=", "color=") for each in CELLS]
    assert (upgrade.root / "study/a.ipynb").read_bytes() == save(fixed)


def test_a_source_may_be_one_string_and_may_grow():
    notebook = read_notebook('{"cells": [{"source": "a\\n%ls", "cell_type": "code"}]}')
    grown = with_text(notebook, notebook.text.replace("a\n", "import b\na\n", 1))
    assert json.loads(grown)["cells"][0]["source"] == "import b\na\n%ls"


def test_another_language_is_not_read():
    cells = [{"cell_type": "code", "source": "import pkg"}]
    metadata = {"kernelspec": {"language": "julia"}}
    assert not read_notebook(json.dumps({"cells": cells, "metadata": metadata})).text


@pytest.mark.parametrize(
    "text",
    ['{"cells": ["import pkg"', '{"cells": [{"cell_type": "Code", "source": "import pkg"}]}'],
)
def test_a_damaged_one_that_uses_the_library_is_an_error(upgrade, text):
    upgrade.write({"study/a.ipynb": text, "study/b.py": ""})
    assert "can't analyse study/a.ipynb" in upgrade.run(*IMPACT, code=2).stderr
