"""Nothing that the package has from its environment reaches a file, a cache or a report."""

import re
import sys

import pytest

from tests.support.platforms import posix_only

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


def assert_no_secret(project, *results):
    texts = [result.stdout + result.stderr for result in results]
    files = [file for file in project.root.rglob("*") if file.is_file()]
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
