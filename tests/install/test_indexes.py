"""Whose settings hold, and what they say. Nothing is installed here."""

import sys

import pytest

from apicompat.install.indexes import PYPI, redacted
from apicompat.install.installer import Installer
from apicompat.install.pip_settings import as_uv_settings, as_uv_variables, read_options
from apicompat.system.errors import ApicompatError
from tests.support.indexes import PIP_FILE
from tests.support.platforms import linux_only, posix_only
from tests.support.projects import make_environment

OWN = "https://own.invalid/simple"
MIRROR = "https://mirror.invalid/simple"
PIP_OWN = f"[global]\nindex-url = {OWN}"
PIP_MIRROR = f"[global]\nindex-url = {MIRROR}"
UV_OWN = f'[[index]]\nurl = "{OWN}"\ndefault = true'
UV_MIRROR = f'index-url = "{MIRROR}"'
UV_EXTRA = f'[[tool.uv.index]]\nname = "own"\nurl = "{OWN}"\n'
POETRY = f'[[tool.poetry.source]]\nname = "own"\nurl = "{OWN}"\n'
SECOND = f'[[tool.poetry.source]]\nname = "second"\nurl = "{MIRROR}"\n'
POETRY_PYPI = '[[tool.poetry.source]]\nname = "PyPI"\npriority = "supplemental"\n'
PDM = f'[[tool.pdm.source]]\nname = "own"\nurl = "{OWN}"\n'
PIPFILE = f'[[source]]\nname = "pypi"\nurl = "{PYPI}"\n[[source]]\nname = "own"\nurl = "{OWN}"\n'
USER_UV = "../home/uv/uv.toml"
USER_PIP = f"../home/pip/{PIP_FILE}"
if sys.platform == "darwin":
    USER_PIP = "../home/.config/pip/pip.conf"

# The files and variables, and where it looks for acme-lib.
CASES = {
    "nothing": ({}, [PYPI]),
    "pip's variable": ({"PIP_INDEX_URL": OWN}, [OWN]),
    "pip's extra index": ({"PIP_EXTRA_INDEX_URL": OWN}, [OWN, PYPI]),
    "pip's links": ({"PIP_FIND_LINKS": OWN}, [OWN, PYPI]),
    "PyPI as pip's extra index": ({"PIP_INDEX_URL": OWN, "PIP_EXTRA_INDEX_URL": PYPI}, [OWN, PYPI]),
    "pip told of PyPI": ({"PIP_INDEX_URL": f"{PYPI}/"}, [PYPI]),
    "pip's user file": ({USER_PIP: PIP_OWN}, [OWN]),
    "pip's older user file": pytest.param({"../home/.pip/pip.conf": PIP_OWN}, [OWN], marks=posix_only),
    "pip's system file": pytest.param({"../home/system/pip/pip.conf": PIP_OWN}, [OWN], marks=linux_only),
    "pip's named file": ({"PIP_CONFIG_FILE": "a", "a": PIP_OWN, USER_PIP: PIP_MIRROR}, [OWN]),
    "pip's section": ({USER_PIP: f"{PIP_MIRROR}\n[install]\nindex_url = {OWN}"}, [OWN]),
    "another command's section": ({USER_PIP: f"[wheel]\nindex-url = {OWN}"}, [PYPI]),
    "uv's variable": ({"UV_INDEX": f"own={OWN}"}, [OWN, PYPI]),
    "uv's user file": ({USER_UV: UV_OWN}, [OWN]),
    "uv's named file": ({"UV_CONFIG_FILE": "a", "a": UV_OWN, "uv.toml": UV_MIRROR}, [OWN]),
    "uv told to read no file": ({"UV_NO_CONFIG": "1", "uv.toml": UV_OWN}, [PYPI]),
    "uv.toml over pyproject.toml": ({"uv.toml": UV_MIRROR, "pyproject.toml": UV_EXTRA}, [MIRROR]),
    "uv's table for pip": ({"uv.toml": f'{UV_MIRROR}\n[pip]\nindex-url = "{OWN}"'}, [OWN]),
    "an explicit index": ({"pyproject.toml": f"{UV_EXTRA}explicit = true"}, [PYPI]),
    "where it is published": (
        {"pyproject.toml": f'project.name = "acme-lib"\n{UV_EXTRA}explicit = true\npublish-url = "{OWN}"'},
        [OWN],
    ),
    "a workspace's source": (
        {
            "pyproject.toml": "[tool.uv]\npackage = true",
            "../pyproject.toml": f'{UV_EXTRA}explicit = true\n[tool.uv]\nworkspace.members = ["pro*"]\nsources.Acme_Lib.index = "own"',
        },
        [OWN],
    ),
    "the project over pip": ({"pyproject.toml": UV_EXTRA, USER_PIP: PIP_MIRROR}, [OWN, MIRROR]),
    "pip's variable over uv's file": ({"PIP_INDEX_URL": OWN, USER_UV: UV_MIRROR}, [OWN]),
    "uv's variable over pip's file": ({"UV_INDEX_URL": OWN, USER_PIP: PIP_MIRROR}, [OWN]),
    "an extra index joins a mirror": ({"UV_DEFAULT_INDEX": MIRROR, "PIP_EXTRA_INDEX_URL": OWN}, [OWN, MIRROR]),
    "links join an index": ({"UV_FIND_LINKS": MIRROR, USER_PIP: PIP_OWN}, [MIRROR, OWN]),
    "Poetry's primary source": ({"pyproject.toml": POETRY, USER_PIP: PIP_MIRROR}, [OWN]),
    "Poetry's supplemental source": ({"pyproject.toml": f'{POETRY}priority = "supplemental"'}, [OWN, PYPI]),
    "Poetry's explicit source": (
        {"pyproject.toml": f'{POETRY}priority = "explicit"\n[tool.poetry.group.a.dependencies]\nacme-lib.source = "own"'},
        [OWN],
    ),
    "PyPI as Poetry's second source": ({"pyproject.toml": POETRY + POETRY_PYPI}, [OWN, PYPI]),
    "a mirror for Poetry's second source": ({"pyproject.toml": POETRY + POETRY_PYPI, USER_PIP: PIP_MIRROR}, [OWN, MIRROR]),
    "a mirror for a pin to PyPI": (
        {"pyproject.toml": f'{POETRY}{POETRY_PYPI}[tool.poetry.dev-dependencies]\nacme-lib.source = "pypi"', USER_PIP: PIP_MIRROR},
        [MIRROR],
    ),
    "Poetry's priorities": ({"pyproject.toml": f"{SECOND}{POETRY}default = true"}, [OWN, MIRROR]),
    "PDM's order": ({"pyproject.toml": f'{PDM.replace("own", "pypi", 1)}{SECOND.replace("poetry", "pdm")}[tool.pdm.resolution]\nrespect-source-order = true'}, [OWN, MIRROR]),
    "PDM's user file": ({"PDM_CONFIG_FILE": "a", "a": f'pypi.own.url = "{OWN}"', "pdm.lock": ""}, [OWN, PYPI]),
    "Pipenv's order": ({"Pipfile": (POETRY + SECOND).replace("tool.poetry.", "")}, [OWN, MIRROR]),
    "an included file": (
        {"requirements.txt": "-r in/a.txt # -i x\n-c https://own.invalid/c.txt", "in/a.txt": "-cb.txt", "in/b.txt": f"-r a.txt\n-i{OWN}"},
        [OWN],
    ),
    "a continued line in UTF-16": ({"requirements.txt": f"--pre --extra-index \\\r\n  '{OWN}'".encode("utf-16")}, [OWN, PYPI]),
    "no index but pip's links": ({"requirements.txt": b"\xef\xbb\xbf--no-index", USER_PIP: PIP_MIRROR, "PIP_FIND_LINKS": OWN}, [OWN]),
    "links, and no index for pip": ({"requirements.txt": f"-f {OWN}\n-f absent", "PIP_NO_INDEX": "1"}, [OWN]),
    "PDM's source": ({"pyproject.toml": PDM}, [OWN, PYPI]),
    "PDM's glob": ({"pyproject.toml": f'{PDM}include_packages = ["acme-*"]'}, [OWN]),
    "PDM's local file": ({"pdm.toml": f'[pypi]\nurl = "{OWN}"'}, [OWN]),
    "Pipenv's pin": ({"Pipfile": f'{PIPFILE}[packages]\nacme-lib.index = "own"'}, [OWN]),
    "requirements.txt": ({"requirements.txt": "--index-url ${OWN}\nsix", "OWN": OWN}, [OWN]),
    "Poetry's login": (
        {"pyproject.toml": POETRY, "POETRY_HTTP_BASIC_OWN_USERNAME": "me", "POETRY_HTTP_BASIC_OWN_PASSWORD": "a@b"},
        ["https://me:a%40b@own.invalid/simple"],
    ),
}  # fmt: skip


@pytest.fixture
def choose(project, configured, progress, monkeypatch):
    monkeypatch.setenv("UV_OFFLINE", "1")

    def installer(settings, **config):
        for name, text in settings.items():
            if name.isupper():
                monkeypatch.setenv(name, text)
            else:
                project.write({name: text})
        return Installer(configured(**config), progress)

    return installer


def urls_of(installer):
    pinned = installer.settings.pinned_index("acme.lib")
    return [index.url for index in ([pinned] if pinned else installer.settings.in_order())]


@pytest.mark.parametrize(("settings", "urls"), CASES.values(), ids=CASES)
def test_where_a_name_is_looked_for(choose, settings, urls):
    assert urls_of(choose(settings)) == urls


def test_the_projects_environment_has_a_file_of_its_own(choose, project):
    make_environment(project.root / ".venv")
    assert urls_of(choose({f".venv/{PIP_FILE}": PIP_OWN, USER_UV: UV_MIRROR}, python=None)) == [OWN]


@pytest.mark.parametrize(
    "settings",
    [
        {"requirements.txt": f"-i {OWN} --trusted-host own.invalid"},
        {"pyproject.toml": f"{PDM}verify_ssl = false"},
        {"Pipfile": f"{PIPFILE}verify_ssl = false"},
    ],
)
def test_a_project_may_trust_its_index(choose, settings):
    assert choose(settings)._uv_table()["allow-insecure-host"] == ["https://own.invalid"]


def test_pips_ways_to_an_index_are_put_in_uvs_words(choose, project):
    lines = (
        "trusted-host = a b",
        "proxy = http://c",
        "cert = ca.pem",
        "timeout = 7.5",
        "only-binary = :all:",
    )
    choose({USER_PIP: "\n".join(["[global]", *lines])})
    options = read_options(project.root)
    assert as_uv_settings(options) == {
        "allow-insecure-host": ["a", "b"],
        "http-proxy": "http://c",
        "https-proxy": "http://c",
        "pip": {"only-binary": [":all:"]},
    }
    assert as_uv_variables(options) == {"SSL_CERT_FILE": "ca.pem", "UV_HTTP_TIMEOUT": "7"}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (
            {USER_PIP: "index-url = https://me:hunter2@own.invalid"},
            "not a valid configuration file",
        ),
        ({"uv.toml": "[[index"}, "uv.toml: not valid TOML"),
        ({"uv.toml": "[[index]]\nurl = 3"}, "has no `url`"),
        ({"UV_CONFIG_FILE": "absent.toml"}, "can't read absent.toml"),
        ({"pyproject.toml": '[tool.uv.sources]\na.index = "own"'}, "'own', which is not declared"),
        (
            {"pyproject.toml": '[[tool.pdm.source]]\nname = "own"'},
            "pdm config pypi.own.url",
        ),
        ({"requirements.txt": "-i ${UNSET_INDEX}"}, "UNSET_INDEX} is neither a URL nor a folder"),
        ({"requirements.txt": "-i 'https://me:hunter2@own.invalid"}, "pip can't read"),
        ({"requirements.txt": "-r absent.txt"}, "can't read .*absent.txt"),
    ],
)
def test_bad_settings_are_refused(choose, settings, message):
    with pytest.raises(ApicompatError, match=message) as error:
        choose(settings)
    assert "hunter2" not in str(error.value)


@pytest.mark.parametrize(
    "url",
    [
        "https://me:hunter2@own.invalid/simple",
        "https://hunter2@own.invalid/simple",
        "https://me:a@b/hunter2@own.invalid/simple",
        "https://own.invalid/hunter2/simple",
        "https://own.invalid/simple?token=hunter2",
    ],
)
def test_a_url_is_shown_as_its_host(url):
    assert redacted(f"no `{url}` here") == "no `https://own.invalid` here"


def test_a_token_is_hidden_outside_its_url_too():
    url = "https://me:hunter2@own.invalid/t0ken/simple"
    assert redacted("hunter2 at /t0ken/simple/a/", [url]) == "**** at ****/simple/a/"


@posix_only
def test_pips_user_file_on_macos(tmp_path, monkeypatch):
    folder = tmp_path / "Library/Application Support/pip"
    folder.mkdir(parents=True)
    (folder / "pip.conf").write_text(PIP_OWN)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("PIP_CONFIG_FILE", raising=False)
    monkeypatch.delenv("PIP_INDEX_URL", raising=False)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "darwin")
        options = read_options(tmp_path / "environment")
    assert options["index-url"].value == OWN
