"""Nothing that the package has from its environment reaches a file, a cache or a report."""

import re
import sys

import pytest

from tests.support.platforms import posix_only
from tests.support.projects import make_environment

SECRET = "made_s3cr3t0123"
FAILING = {
    "converts": "int(TOKEN)",
    "cuts": "raise ValueError('bad key ' + TOKEN[3:-2].upper())",
    "formats": "raise ValueError(f'bad key {TOKEN!r}, sorry')",
    "names_it": "message = TOKEN\nraise ValueError(message)",
    "literal": "message = 'install the extra'\nraise ImportError(message)",
    "exits": "import sys\nsys.exit(TOKEN)",
    "imports": "__import__(TOKEN)",
    "looks_up": "{}[TOKEN]",
    "gets": "getattr(os, TOKEN)",
    "unset": "os.environ['NO_SUCH_VARIABLE']",
    "runs": "exec(f'raise ValueError({TOKEN!r})')",
    "evaluates": "eval(TOKEN)",
    "compiles": "compile(f'def f({TOKEN}, {TOKEN}): ...', __file__, 'exec')",
    "opens": "open(TOKEN)",
    "chains": """
try:
    __import__(TOKEN)
except ImportError as error:
    raise RuntimeError(f"no backend: {error}") from error
""",
}
NAMING = '''
    import collections, enum, os, typing
    import attrs, pydantic
    from pydantic.alias_generators import to_camel
    _token = os.getenv("TOKEN")
    _KEY = "con" + "stant"
    class Model(pydantic.BaseModel):
        secret: str = pydantic.Field(alias=_token)
        written: str = pydantic.Field(alias="literal")
        computed: str = pydantic.Field(alias=_KEY)
        either: str = pydantic.Field(validation_alias=pydantic.AliasChoices("first", _token))
    class Camel(pydantic.BaseModel):
        model_config = pydantic.ConfigDict(alias_generator=to_camel)
        user_name: str
    class Prefixed(pydantic.BaseModel):
        model_config = pydantic.ConfigDict(alias_generator=lambda name: _token + name)
        field: str
    @attrs.define
    class Record:
        field: str = attrs.field(alias=_token)
    class Matched:
        __match_args__ = (_token,)
    Level = enum.Enum("Level", ["LOW", _token.upper()])
    Keys = typing.TypedDict("Keys", {"plain": int, "x-" + _token: int})
    Row = collections.namedtuple("Row", ["plain", _token[:-3]])
    globals()[_token] = type(_token, (), {})
    def connect(key=1):
        """Connect.

        Args:
            key: Defaults to "{}".
        """
    connect.__doc__ = connect.__doc__.format(_token)
    setattr(connect, _token, 1)
'''


def assert_no_secret(project, *results, holder=""):
    texts = [result.stdout + result.stderr for result in results]
    files = [*project.root.rglob("*"), *project.cache.rglob("*")]
    files = [file for file in files if file.is_file() and file != project.root / holder]
    texts += [f"{file.name} {file.read_text('latin-1')}" for file in files]
    assert not [text for text in texts if "s3cr3t" in text.lower()]


def test_of_an_exception_only_what_the_source_spells_is_shown(project):
    project.module("def f(): ...")
    for name, source in FAILING.items():
        project.module(f"import os\nTOKEN = os.environ['TOKEN']\n{source}", name)
    started = project.run("init", TOKEN=SECRET)
    checked = project.run("check", TOKEN=SECRET)
    assert_no_secret(project, started, checked)
    assert "pkg.formats: ValueError: bad key ..., sorry (in pkg.formats, line 3)" in checked.stdout
    assert (
        "pkg.literal: ImportError: install the extra (in pkg.literal, line 4)\n" in checked.stdout
    )
    assert "KeyError: 'NO_SUCH_VARIABLE'" in checked.stdout
    assert re.search("-c .*import pkg.converts['\"]`", checked.stdout)
    assert "-c " not in project.read("pyproject.toml")


def test_the_command_in_an_error_shows_the_rest(project):
    project.module("import os\nint(os.environ['TOKEN'] + os.environ['READY'])")
    project.write({"src/boot.py": "import os\ndef start():\n    os.environ['READY'] = '!'"})
    message = project.error("update", "pkg", "--setup", "boot:start", TOKEN=SECRET)
    assert SECRET not in message
    (command,) = re.findall("run `(.*)`", message)
    assert f"{SECRET}!" in project.shell(command, code=1, TOKEN=SECRET).stderr


@posix_only
@pytest.mark.parametrize(
    ("file", "source"),
    [
        ("boot.py", "import os\nraise OSError(os.environ['TOKEN'])"),
        ("sitecustomize.py", "import os\nos.write(2, os.environb[b'TOKEN'])\nos._exit(3)"),
    ],
)
def test_a_failure_before_the_import_is_not_quoted(project, file, source):
    project.module("")
    project.write({f"start/{file}": source})
    project.write({"python": f'#!/bin/sh\nPYTHONPATH=start exec {sys.executable} "$@"\n'})
    (project.root / "python").chmod(0o755)
    words = ("update", "--setup", "boot", "--python", "./python")
    assert_no_secret(project, project.run(*words, code=2, TOKEN=SECRET, APICOMPAT_DEBUG="1"))


def test_no_name_or_docstring_brings_a_secret_along(project):
    project.module(NAMING)
    project.module("import os\n__all__ = ['absent', os.environ['TOKEN']]", "listed")
    updated = project.run("update", TOKEN=SECRET)
    assert_no_secret(project, updated, project.run("docs", code=None, TOKEN=SECRET))
    goldens = b"".join(project.goldens().values()).decode()
    assert all(word in goldens for word in ("literal", "constant", "first", "userName", "LOW"))
    project.run("check", "--no-cache", TOKEN="another_value9876")


READERS = {
    "an ignored module": ("src/pkg/_local.py", "TOKEN = '{}'", "from ._local import TOKEN as _token"),
    "an ignored module beside it": ("src/local.py", "TOKEN = '{}'", "from local import TOKEN as _token"),
    "ignored data": ("keys/key.txt", "{}", "_token = open('keys/key.txt').read()"),
    "a .env file": ("../.env", "KEY={}", "_token = open('../.env').read()[4:]"),
    "a command's file": ("../.env", "{}", "import subprocess as _s, sys as _y\n_token = _s.check_output([_y.executable, '-c', 'print(open(\"../.env\").read())'], text=True).strip()"),
    "an ini file": ("../site.ini", "{}", "_token = open('../site.ini').read()"),
    "a dependency's variable": ("src/dep.py", "import os\nTOKEN = os.environ['TOKEN']", "from dep import TOKEN as _token"),
}  # fmt: skip
USES = """
import enum, typing
Level = enum.Enum("Level", ["LOW", _token.upper()])
Choice = typing.Literal[_token]
made = type(_token, (), {})()
class Child(type(_token.title(), (), {})): ...
def connect(token=_token, retries=7531): ...
"""


@pytest.mark.parametrize("dialect", ["apicompat", "tensorflow"])
@pytest.mark.parametrize("reader", READERS)
def test_nothing_comes_from_a_secret_file(project, reader, dialect):
    file, text, statement = READERS[reader]
    project.configure(
        f'packages = ["pkg"]\ndialect = "{dialect}"\nexclude = ["*.enum", "*.typing"]'
    )
    project.write({".gitignore": "*local.py\nkeys/", file: text.format(SECRET)})
    project.module(statement + USES)
    result = project.run("update", TOKEN=SECRET)
    assert b"7531" in project.goldens()["pkg.pbtxt"]
    assert_no_secret(project, result, project.run("check", TOKEN=SECRET), holder=file)


@pytest.mark.parametrize(
    "default", ["_token[::-1]", "_token.encode().hex()", "int(_os.environ['PIN'])"]
)
def test_no_computed_default_in_the_tensorflow_dialect(project, default):
    project.configure('dialect = "tensorflow"')
    project.module(f"import os as _os\n_token = _os.environ['TOKEN']\ndef f(a={default}, b=1): ...")
    project.run("update", TOKEN=SECRET, PIN="8080")
    assert rb"[\'...\', \'1\']" in project.goldens()["pkg.pbtxt"]


def test_an_ignored_module_is_api_only_if_a_build_makes_it(project):
    project.commit()
    project.write({".gitignore": "src/pkg/*.py\n!__init__.py"})
    project.module("")
    project.module("def f(): ...", "api_pb2")
    project.module("# Generated by a parser generator.\nclass Parser: ...", "parser")
    project.module("def f(): ...", "tables")
    project.module(f"# Generated by `pkg login`.\nclass Config:\n    TOKEN = {SECRET!r}", "login")
    project.module("def f(): ...", "made/__init__")
    settings = (
        '[tool.hatch]\nbuild.artifacts = ["src/pkg/made/"]\nenvs.a.scripts.b = "src/pkg/tables.py"'
    )
    project.write({"pyproject.toml": project.read("pyproject.toml") + settings})
    project.write({".git/info/exclude": "made/", "build.py": "# Write 'tables.py' first."})
    result = project.run("update")
    assert "a module that git ignores is not recorded" in result.stderr
    recorded = {name for name in project.goldens() if name.count(".") == 2}
    assert recorded == {"pkg.api_pb2.pbtxt", "pkg.made.pbtxt", "pkg.parser.pbtxt"}
    assert "pkg.tables" in project.api(include=("pkg.tables",)).modules
    assert_no_secret(project, result, holder="src/pkg/login.py")


def test_a_dependencys_names_are_kept_though_a_secret_file_has_them_too(project):
    project.module("open('.env').read()")
    project.module("import http\nglobals()[http.HTTPStatus(404).name] = 1", "codes")
    project.write({".env": ""})
    project.run("update")
    project.write({".env": "NOT_FOUND=codes"})
    project.run("check")


def test_an_environment_in_an_ignored_folder_is_no_secret(project):
    project.commit()
    project.write({".gitignore": ".envs/"})
    make_environment(project.root / ".envs/one", {"dep.py": "NAMES = ['unusual_name']"})
    project.module("import dep\nglobals().update(dict.fromkeys(dep.NAMES, 1))")
    project.run("update", "--python", ".envs/one")
    assert b"unusual_name" in project.goldens()["pkg.pbtxt"]
