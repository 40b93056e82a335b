import zipfile

from apicompat.project.environment import Dependency, Environment
from apicompat.system.files import python_in
from tests.support.projects import make_environment


def test_a_link_to_a_project_has_its_whole_name_and_no_version(tmp_path):
    records = {
        "acme-core.egg-link": "",
        "old-1.0-py3.11.egg-info": "",
        "new-2.dist-info/RECORD": "",
    }
    make_environment(tmp_path, records)
    environment = Environment(python_in(tmp_path))
    assert environment.versions_from_an_index() == {"old": "1.0", "new": "2"}
    needs = [Dependency("acme-core", ""), Dependency("acme", "")]
    assert environment.lacking(needs, [], 60) == needs[1:]


def test_a_variant_or_a_module_with_no_record_serves(tmp_path):
    files = {"flow_cpu_aws-1.dist-info/RECORD": "", "fast.cpython-399.so": "", "data/a.txt": ""}
    site = make_environment(tmp_path, files | {"zipped.pth": "zipped.zip"})
    with zipfile.ZipFile(site / "zipped.zip", "w") as archive:
        archive.writestr("zipped/__init__.py", "")
    needs = [Dependency(name, "") for name in ("flow", "fast", "zipped", "data")]
    assert Environment(python_in(tmp_path)).lacking(needs, [], 60) == needs[-1:]
