"""Which packages the gate compares with a release."""

from tests.support.releases import FETCH, GATE


def test_a_package_deleted_with_its_goldens_is_a_break(released):
    released.write({"src/other.py": ""})
    released.run("update")
    released.commit("v1.1.0")
    released.git("rm", "-q", "src/other.py", "goldens/other.pbtxt")
    assert released.findings(*GATE) == [("module-removed", "other")]


def test_a_package_deleted_and_dropped_from_the_configuration_is_a_break(library):
    library.write({"src/other.py": FETCH})
    library.configure('packages = ["pkg", "other"]')
    library.run("update")
    library.commit("v1.0.0")
    library.run("check", "pkg", "--against", "latest-tag")
    (library.root / "src/other.py").unlink()
    library.configure('packages = ["pkg"]')
    assert library.findings(*GATE) == [("module-removed", "other")]
