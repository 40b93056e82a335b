"""What was guarded at the baseline stays guarded."""

import pytest

from tests.support.projects import make_environment
from tests.support.releases import ACCEPT, CLIENT, FETCH, GATE, change

REMOVED = [("name-removed", "pkg.fetch")]


@pytest.mark.parametrize("key", ["exclude", "unstable", "optional"])
def test_a_new_setting_excuses_nothing_but_accept_does(released, key):
    released.configure(f'{key} = ["pkg.fetch"]')
    change(released, CLIENT)
    assert released.findings(*GATE) == REMOVED
    released.run(*ACCEPT, "never meant to be public")
    assert released.findings(*GATE, code=0) == []


@pytest.mark.parametrize("key", ["exclude", "unstable"])
def test_one_that_the_release_had_does(library, key):
    library.configure(f'{key} = ["pkg.fetch"]')
    library.commit("v1.0.0")
    change(library, CLIENT)
    library.run(*GATE)


def test_narrowing_alone_passes_and_says_what_left(project):
    project.module("")
    project.module("class Base: ...", "internal")
    project.module("def hook(): ...", "_hooks")
    project.module("from pkg.internal import Base\n\nclass Derived(Base): ...", "api")
    project.write({"src/other/__init__.py": FETCH})
    project.configure('packages = ["pkg", "other"]\ninclude = ["pkg._hooks"]')
    project.run("update")
    project.commit("v1.0.0")
    project.configure('packages = ["pkg"]\nexclude = ["pkg.internal"]')
    project.run("update")
    said = project.run(*GATE).stdout
    assert "No change since v1.0.0." in said
    assert "pkg.internal (exclude), pkg._hooks (include), other (packages)" in said
    project.write({"src/other/__init__.py": ""})
    assert project.findings(*GATE) == [("name-removed", "other.fetch")]


def test_before_the_first_guarded_release_the_first_settings_hold(project):
    project.module(FETCH + CLIENT)
    project.commit("v1.0.0")
    project.configure('exclude = ["pkg.Client"]')
    change(project, FETCH)
    assert "today's leave out pkg.Client" in project.run(*GATE).stdout
    project.commit()
    project.configure('exclude = ["pkg.Client", "pkg.fetch"]')
    change(project, "def other(): ...")
    assert REMOVED[0] in project.findings(*GATE)


def test_a_baseline_without_goldens_starts_where_its_settings_said(project):
    project.module(FETCH)
    project.module("def helper(): ...", "inner")
    project.configure('public = "top-level"')
    project.commit("v1.0.0")
    project.module("", "inner")
    project.run("update")
    assert "No change since v1.0.0." in project.run(*GATE).stdout


def test_a_module_that_newly_needs_a_dependency_is_not_excused_by_optional(library):
    library.module(FETCH, "extra")
    library.run("update")
    library.commit("v1.0.0")
    library.module("import absent_dependency" + FETCH, "extra")
    library.configure('optional = ["pkg.extra"]')
    assert library.findings(*GATE) == [("module-unimportable", "pkg.extra")]


def test_one_that_always_needed_it_may_become_optional(library):
    site = make_environment(library.root / ".venv", {"dep.py": ""})
    library.module("import dep" + FETCH, "extra")
    library.run("update")
    library.commit("v1.0.0")
    (site / "dep.py").unlink()
    library.configure('optional = ["pkg.extra"]')
    assert "pkg.extra (optional)" in library.run(*GATE).stdout
    library.module("import dep", "extra")
    assert library.findings(*GATE) == [
        ("module-unimportable", "pkg.extra"),
        ("name-removed", "pkg.extra.fetch"),
    ]


def test_a_break_that_severity_lets_pass_is_named(released):
    released.configure('severity.name-removed = "warning"')
    change(released, CLIENT)
    assert "`severity` lets 1 break pass: name-removed." in released.run(*GATE).stdout


BASE = "import abc\n\nclass Base(abc.ABC):\n    def get(self): ...\n"
DERIVED = "\nclass Derived(Base):\n    '''Derived.'''\n"


@pytest.mark.parametrize(
    ("member", "source"),
    [
        ("Derived.get", BASE + DERIVED + "    def get(self, key): ...\n"),
        ("Base.put", BASE + "    @abc.abstractmethod\n    def put(self): ...\n" + DERIVED),
    ],
)
def test_excluding_a_member_that_the_class_did_not_list_excuses_nothing(project, member, source):
    change(project, BASE + DERIVED)
    project.commit("v1.0.0")
    project.configure(f'exclude = ["pkg.{member}"]')
    change(project, source)
    assert f"pkg.{member}" in [path for _, path in project.findings(*GATE)]


def test_a_package_dropped_before_the_first_guarded_release_is_still_compared(project):
    project.write({"src/other/__init__.py": FETCH})
    project.module(CLIENT)
    project.commit("v1.0.0")
    project.configure('packages = ["pkg", "other"]')
    project.run("update")
    project.commit()
    project.configure('packages = ["pkg"]')
    project.write({"src/other/__init__.py": ""})
    project.run("update")
    assert project.findings(*GATE) == [("name-removed", "other.fetch")]
