"""Releases installed by the real uv, from indexes on the loopback interface."""

import os
import shutil
from pathlib import Path

import pytest

from apicompat.install.installer import Installer
from apicompat.install.options import release_options
from apicompat.sides.kinds import PublishedRelease, Wanted, Wheel
from apicompat.sides.releases import latest_version, read_beside_project, read_pair
from apicompat.system.errors import ApicompatError
from tests.sides.test_commits import BACKEND
from tests.support.indexes import PIP_FILE
from tests.support.projects import make_environment, make_wheel

OLD, NEW = PublishedRelease("acme", "1"), PublishedRelease("acme", "2")
STRANGER = "raise SystemExit('this came from the wrong index')"


@pytest.fixture
def read(configured, progress):
    def read(side=OLD, **settings):
        checkout = configured(**settings)
        return read_beside_project(side, checkout, Wanted(), checkout, progress)

    return read


@pytest.fixture
def pair(configured, progress):
    return lambda **settings: read_pair(OLD, NEW, Wanted(), configured(**settings), progress)


def uv_index(url, more=""):
    return f'[[tool.uv.index]]\nname = "own"\nurl = "{url}"\n{more}\n'


@pytest.fixture
def private(indexes):
    """acme and its own dependency, whose names a stranger has taken, and a public dependency."""
    indexes.publish("own", "acme", "1", "import acme_core", "acme-core")
    indexes.publish("own", "acme-core", "1", "import common", "common")
    indexes.publish("public", "common", "1")
    indexes.publish("public", "acme", "1", STRANGER)
    indexes.publish("public", "acme-core", "9", STRANGER)
    return indexes


def asked_in_public(indexes):
    return {name for index, name in indexes.asked if index == "public"}


def test_uvs_order_of_indexes_holds(private, project, read, progress):
    project.write({"pyproject.toml": uv_index(private.url("own"))})
    assert read().dependencies == {"acme-core": "1", "common": "1"}
    assert asked_in_public(private) == {"common"}
    assert "(from http://127.0.0.1:" in progress.notes[0]


def test_a_pinned_name_comes_from_its_index(private, project, read, monkeypatch):
    private.logins["own"] = "me:hunter2"
    monkeypatch.setenv("UV_INDEX_OWN_USERNAME", "me")
    monkeypatch.setenv("UV_INDEX_OWN_PASSWORD", "hunter2")
    sources = '[tool.uv.sources]\nacme.index = "own"\nacme-core.index = "own"'
    project.write({"pyproject.toml": uv_index(private.url("own"), "explicit = true") + sources})
    assert read().dependencies == {"acme-core": "1", "common": "1"}
    assert asked_in_public(private) == {"common"}


def test_a_pinned_name_that_a_public_one_needs_comes_from_its_index(private, project, read):
    private.publish("public", "plugin", "1", "import acme_core", "acme-core")
    sources = '[tool.uv.sources]\nacme-core.index = "own"'
    project.write({"pyproject.toml": uv_index(private.url("own"), "explicit = true") + sources})
    assert read(PublishedRelease("plugin", "1")).dependencies == {"acme-core": "1", "common": "1"}
    assert asked_in_public(private) == {"plugin", "common"}


def test_a_refused_login_is_no_reason_to_ask_elsewhere(private, project, read, progress):
    private.logins["own"] = "me:other"
    project.write({"pyproject.toml": uv_index(private.url("own", "me:hunter2@"))})
    with pytest.raises(ApicompatError, match=r"installing acme==1 failed: .*403") as error:
        read()
    assert not asked_in_public(private)
    assert "hunter2" not in repr((error.value, progress.notes, progress.activities))


def test_relative_paths_start_from_the_workspace(private, project, configured, progress):
    workspace = '[tool.uv.workspace]\nmembers = ["project"]'
    project.write({"../pyproject.toml": uv_index("own", 'format = "flat"') + workspace})
    private.publish("public", "acme", "9")
    os.chdir(private.root / "public")
    assert latest_version("acme", None, configured(), progress) == "1"


def test_pips_file_in_the_projects_environment(private, project, read, monkeypatch):
    monkeypatch.delenv("PIP_INDEX_URL")
    make_environment(project.root / ".venv")
    settings = "[install]\nno-index = yes\nfind-links = ../public\ntarget = mine"
    project.write({f".venv/{PIP_FILE}": settings})
    assert read(PublishedRelease("common", "1"), python=None).version == "1"
    assert not (project.root / "mine").exists()


def test_a_build_gets_its_requirements_from_the_projects_index(
    private, project, configured, progress, tmp_path
):
    private.publish("own", "backend", "1", BACKEND)
    project.write({"pyproject.toml": uv_index(private.url("own")), "old/src/pkg/__init__.py": ""})
    system = '[build-system]\nrequires = ["backend"]\nbuild-backend = "backend"'
    project.write({"old/pyproject.toml": system})
    wheel = Installer(configured(), progress).build(project.root / "old", tmp_path / "dist")
    assert wheel.name == "pkg-1.0.0-py3-none-any.whl"


def names_in(release):
    return list(release.snapshot.api.modules["acme"].members)


def test_a_release_is_known_by_its_content(indexes, read, tmp_path, home):
    log = tmp_path / "imports.log"
    for name in ("first", "second", "first"):
        source = f"open({str(log)!r}, 'a').write('x')  # words of the source\ndef {name}(): ..."
        indexes.publish("public", "acme", "1", source)
        assert names_in(read()) == [name]
    assert log.read_text() == "xx"
    kept = [file for file in (home / "cache/apicompat").rglob("*") if file.is_file()]
    assert kept and not any(b"words of the source" in file.read_bytes() for file in kept)


@pytest.mark.parametrize(
    "variables",
    [
        {"PIP_EXTRA_INDEX_URL": "{own}"},
        {"PIP_FIND_LINKS": "{folder}"},
        {"UV_FIND_LINKS": "{folder}"},
    ],
)
def test_a_namesake_is_never_installed(private, read, configured, progress, monkeypatch, variables):
    for name, value in variables.items():
        monkeypatch.setenv(name, value.format(own=private.url("own"), folder=private.root / "own"))
    private.publish("public", "acme", "2", STRANGER)
    assert read().dependencies == {"acme-core": "1", "common": "1"}
    assert latest_version("acme", None, configured(), progress) == "1"
    with pytest.raises(ApicompatError, match="installing acme==2 failed"):
        read(NEW)


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("requirements.txt", "--index-url {own}\n--extra-index-url {public}"),
        (
            "pyproject.toml",
            """tool.poetry.source = [
                {{ name = "mirror", url = "{public}" }},
                {{ name = "own", url = "{own}", priority = "supplemental" }},
            ]""",
        ),
    ],
)
def test_a_mirror_of_pypi_is_asked_last_wherever_it_is_listed(private, project, read, file, text):
    private.publish("public", "pip", "1")
    project.write({file: text.format(own=private.url("own"), public=private.url("public"))})
    assert read().dependencies == {"acme-core": "1", "common": "1"}
    assert asked_in_public(private) == {"pip", "common"}


def test_the_latest_release_is_the_last_final_one_for_any_platform(indexes, configured, progress):
    for version in ("1", "2rc1", "3"):
        wheel = Path(indexes.publish("public", "acme", version))
    foreign = wheel.rename(wheel.with_name("acme-3-py3-none-win_arm64.whl"))
    indexes.uploaded[foreign.name] = indexes.uploaded[wheel.name]
    below = {None: "3", "2rc2": "1", "1.0.1.dev3+g1a2b": "1", "1+patched": "1", "3": "1"}
    assert {each: latest_version("acme", each, configured(), progress) for each in below} == below


def test_an_index_with_a_copy_of_a_public_file_hides_no_other_version(
    indexes, read, configured, progress, project, monkeypatch, tmp_path
):
    indexes.publish("public", "acme", "1", "def f(): ...", "helper<2")
    indexes.publish("public", "helper", "1")
    indexes.publish("public", "backend", "1", BACKEND)
    (indexes.root / "copies").mkdir()
    for name in ("acme", "helper", "backend"):
        shutil.copy(indexes.publish("public", name, "2"), indexes.root / "copies")
    indexes.publish("public", "acme", "3")
    monkeypatch.setenv("PIP_EXTRA_INDEX_URL", indexes.url("copies"))
    assert read().dependencies == {"helper": "1"}
    assert latest_version("acme", None, configured(), progress) == "3"
    system = '[build-system]\nrequires = ["backend<2"]\nbuild-backend = "backend"'
    project.write({"old/pyproject.toml": system, "old/src/pkg/__init__.py": ""})
    assert Installer(configured(), progress).build(project.root / "old", tmp_path / "dist").exists()


def test_a_glob_of_names_comes_from_its_index(private, project, read):
    private.publish("public", "plugin", "1", "import acme_core", "acme-core")
    source = f'[[tool.pdm.source]]\nname = "own"\nurl = "{private.url("own")}"\n'
    project.write(
        {"pyproject.toml": source + 'include_packages = ["acme-*"]\nexclude_packages = ["*"]'}
    )
    assert read(PublishedRelease("plugin", "1")).dependencies == {"acme-core": "1", "common": "1"}
    assert "acme-core" not in asked_in_public(private)


def test_an_override_cannot_make_both_sides_the_same(indexes, project, read, monkeypatch):
    indexes.publish("public", "acme", "1")
    indexes.publish("public", "acme", "2")
    settings = '[tool.uv]\noverride-dependencies = ["acme==2"]\npip.target = "mine"'
    project.write({"pyproject.toml": settings, "overrides.txt": "acme==2"})
    assert read().version == "1"
    monkeypatch.setenv("UV_OVERRIDE", "overrides.txt")
    assert read().version == "1"


def test_with_rescues_a_release_as_the_error_says(indexes, read):
    indexes.publish("public", "acme", "1", "import helper")
    wheel = indexes.publish("elsewhere", "helper", "2")
    indexes.publish("public", "helper", "1")
    with pytest.raises(ApicompatError, match=r"--with REQUIREMENT .* has helper.*--exclude-newer"):
        read()
    assert read(with_requirements=("helper",)).dependencies == {"helper": "1"}
    assert read(with_requirements=(wheel,)).dependencies == {"helper": "2"}
    with pytest.raises(ApicompatError, match="can't choose a version of acme"):
        read(with_requirements=("Acme<1",))


def test_the_date_is_for_the_dependencies_alone(indexes, read):
    indexes.publish("public", "acme", "1", "from helper import gone", "helper", on="2023-01-01")
    indexes.publish("public", "helper", "1", "gone = 1", on="2021-06-30")
    indexes.publish("public", "helper", "2", on="2021-07-01")
    assert read(exclude_newer="2021-06-30").dependencies == {"helper": "1"}


def test_a_new_side_goes_without_what_it_cannot_have(indexes, pair, progress):
    indexes.publish("public", "acme", "1", requires="helper")
    indexes.publish("public", "acme", "2", requires="helper>=2")
    indexes.publish("public", "helper", "1")
    indexes.publish("public", "helper", "2", on="2024-01-01")
    pair(exclude_newer="2021-01-01")
    assert "acme==2 can't be installed with --exclude-newer, so it goes without" in progress.notes
    assert progress.notes[-1] == "the sides have different versions of helper (1, 2)"
    indexes.publish("public", "other", "1")
    _, new = pair(with_requirements=("helper<2", "other"))
    assert new.dependencies == {"helper": "2", "other": "1"}
    with pytest.raises(ApicompatError, match="installing acme==1 failed"):
        pair(with_requirements=("absent",))


@pytest.mark.parametrize("bounds", [("<2", ""), ("", "<2")])
def test_both_sides_get_the_version_that_both_allow(indexes, pair, bounds):
    for version, bound in zip("12", bounds, strict=True):
        indexes.publish("public", "acme", version, requires=f"helper{bound}")
        indexes.publish("public", "helper", version)
    assert [side.dependencies for side in pair()] == [{"helper": "1"}, {"helper": "1"}]


def test_a_version_that_breaks_the_import_is_not_shared(indexes, pair):
    indexes.publish("public", "acme", "1", requires="helper<2")
    indexes.publish("public", "acme", "2", "from helper import added", "helper")
    indexes.publish("public", "helper", "1")
    indexes.publish("public", "helper", "2", "added = 1")
    assert [side.dependencies for side in pair()] == [{"helper": "1"}, {"helper": "2"}]


def test_a_minor_package_is_skipped_only_if_that_hides_nothing(
    indexes, project, configured, progress
):
    def compare(old, new):
        wheels = []
        for version, files in (("1", old), ("2", new)):
            files = {"acme/__init__.py": "", "acme/a.py": "", "acme/a__mypyc.py": "", **files}
            wheels.append(Wheel(Path(make_wheel(project.root / "dist", "acme", version, files))))
        return read_pair(*wheels, Wanted(), configured(), progress)

    needy = {"acmed.py": "import pkg_resources"}
    for side in compare(needy, needy):
        assert (sorted(side.snapshot.api.modules), list(side.skipped_packages)) == (
            ["acme", "acme.a"],
            ["acmed"],
        )
    assert progress.notes[-1].endswith("add --with 'setuptools<81', which has pkg_resources")
    for old, new in ((needy, {}), ({"acmed.py": ""}, needy)):
        with pytest.raises(ApicompatError, match="--package acme leaves it out"):
            compare(old, new)


def test_a_release_gets_the_projects_versions_where_it_can(indexes, project, read):
    site = make_environment(project.root / ".venv")
    for name, version in (("acme", "2"), ("helper", "0.dev0"), ("inner", "1")):
        metadata = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
        project.write({site / f"{name}-{version}.dist-info/METADATA": metadata})
    wheel = indexes.publish("dist", "acme", "1", requires="helper")
    indexes.publish("public", "helper", "1", requires="inner")
    indexes.publish("public", "inner", "1")
    indexes.publish("public", "inner", "2")
    release = read(Wheel(project.root / wheel), python=None)
    assert (release.version, release.dependencies) == ("1", {"helper": "1", "inner": "1"})


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"with_requirements": ("--index-url=https://me:hunter2@own.invalid",)}, "--with takes"),
        ({"with_requirements": ("a b",)}, "--with takes a requirement"),
        ({"with_requirements": ("absent.whl",)}, "--with takes a requirement"),
        ({"exclude_newer": "2021-13-01"}, "--exclude-newer takes a date"),
        ({"exclude_newer": ""}, "--exclude-newer takes a date"),
        ({"exclude_newer": "9999-12-31"}, "--exclude-newer takes a date"),
    ],
)
def test_bad_options_are_refused(configured, settings, message):
    with pytest.raises(ApicompatError, match=message) as error:
        release_options(configured(**settings).settings)
    assert "hunter2" not in str(error.value)


def test_wheels_and_releases(library):
    wheels = library.root / "wheels"
    make_wheel(wheels, "helper", "1.0", {"helper.py": ""})
    extras = {"lib/plot.py": "def draw(): ...", "lib/never.py": "import missing_extra"}
    old = make_wheel(
        wheels,
        "my_lib",
        "0.1",
        {
            "lib/__init__.py": """
            import helper
            def f(a): ...
        """,
            **extras,
        },
        "helper",
    )
    make_wheel(
        wheels,
        "my_lib",
        "0.2",
        {
            "lib/__init__.py": "def f(): ...",
            **extras,
            "lib/plot.py": "import missing_extra\ndef draw(): ...",
        },
    )
    library.write(
        {"src/lib/__init__.py": "raise SystemExit('the checkout stood in for the release')"}
    )
    offline = {
        "PIP_NO_INDEX": "1",
        "UV_OFFLINE": "1",
        "PIP_FIND_LINKS": str(wheels),
        "UV_FIND_LINKS": str(wheels),
    }
    report = library.report(
        "diff", old, "my-lib==0.2", PYTHONPATH=str(library.root / "src"), **offline
    )
    assert [(each["rule"], each["path"]) for each in report["findings"]] == [
        ("parameter-removed", "lib.f"),
        ("module-unimportable", "lib.plot"),
        ("metadata-changed", "lib"),
    ]
    assert (report["bump"], report["skipped"], report["findings"][0]["file"]) == (
        "minor",
        ["lib.never", "lib.plot"],
        "lib/__init__.py",
    )
    assert "installing my-lib==9 failed" in library.error(
        "diff", "my-lib==0.2", "my-lib==9", **offline
    )
