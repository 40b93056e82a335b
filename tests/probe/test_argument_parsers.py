"""The ways in which projects build an argparse parser. None of their own work may happen."""

import textwrap

import pytest

import pythons
from apicompat.golden import store
from apicompat.golden.folder import read_folder
from tests.support.projects import Project

pytestmark = pytest.mark.xdist_group("argument_parsers")

HEAD = """
import argparse, asyncio, contextlib, dataclasses, enum, functools, importlib, logging, os
import pathlib, pkgutil, subprocess, sys

def work():
    pathlib.Path(os.environ["MARKS"], __name__).touch()
"""
# By name: the script's source, and what is recorded. `?` is conditional, and `...` is partial.
SCRIPTS = {
    "busy": ("""
        def main():
            work()
            logging.basicConfig(filename=os.environ["MARKS"] + "/log")
            subprocess.run([sys.executable, "-m", "pkg._job"])
            os.remove("pyproject.toml")
            sys.stdin.read()
            from . import _job
            if os.environ.get("STOP"):
                os._exit(3)
            try:
                parser = argparse.ArgumentParser(description=work())
                parser.add_argument("--port", type=lambda text: work(), default=work())
                parser.parse_args()
            except BaseException:
                work()
            finally:
                work()
        """, "--port"),
    "plain": ("""
        def main():
            work()
            os._exit(0)
        """, None),
    "helpers": ("""
        def common(parser, *names, **options):
            parser.add_argument(*names, **options)

        @functools.cache
        def build():
            shared = argparse.ArgumentParser(add_help=False)
            common(shared, "--verbose", action="count")
            parser = argparse.ArgumentParser(parents=[shared])
            verbs = parser.add_subparsers()
            def verb(name):
                return verbs.add_parser(name, parents=[shared])
            for name, flags in {"get": ["a", "b"], "put": []}.items():
                below = verb(name)
                for flag in flags:
                    common(below.add_argument_group("x"), f"--{flag}")
            return parser

        def main(argv=sys.argv[1:]):
            if not argv:
                build().print_help()
                return 1
            sys.exit(work(build().parse_args(argv)))
        """, "--verbose; get --a --b --verbose; put --verbose"),
    "application": ("""
        class Parser(argparse.ArgumentParser):
            def __init__(self, **options):
                work()
                super().__init__(**options)
                self.add_argument("--debug", action=Switch)

        class Switch(argparse.Action):
            def __init__(self, option_strings, dest):
                work()
                super().__init__(option_strings, dest, nargs=0)

        @dataclasses.dataclass
        class Application:
            verbs: list = dataclasses.field(default_factory=list)
            def __post_init__(self):
                work()
                self.verbs.append("run")
            def __del__(self):
                work()
            @functools.cached_property
            def parser(self):
                return Parser()
            def __fill(self):
                adder = self.parser.add_subparsers()
                [adder.add_parser(each) for each in self.verbs]
            async def run(self):
                self.__fill()
                self.parser.parse_args()

        def main():
            asyncio.run(Application().run())
        """, "--debug; run --debug"),
    "global": ("""
        parser = argparse.ArgumentParser()
        verbs = parser.add_subparsers()
        if sys.version_info >= (3, 12):
            parser.add_argument("--new")

        def command(function):
            verbs.add_parser(function.__name__)

        @command
        def serve(): work()

        def main():
            parser.add_argument("--late")
            parser.parse_args()
        """, "--late ...; serve ..."),
    "sharing": ("""
        from ._global import parser
        def main():
            parser.parse_args()
        """, "...; serve ..."),
    "shortcut": ("""
        from . import _helpers
        def main():
            _helpers.main(["get"] + sys.argv[1:])
        """, None),
    "copied": ("""
        def main():
            words = list(sys.argv)
            parser = argparse.ArgumentParser()
            parser.add_argument("--port")
            parser.parse_args(words[1:])
        """, "--port"),
    "built": ("""
        from sys import hexversion
        def build():
            parser = argparse.ArgumentParser()
            if hexversion >= 0x030C0000:
                parser.add_argument("--new")
            return parser
        PARSER = build()
        def main():
            PARSER.parse_args()
        """, "--new?"),
    "modules": ("""
        def main():
            from . import _verbs
            parser = argparse.ArgumentParser()
            adder = parser.add_subparsers()
            for _, name, _ in pkgutil.iter_modules(_verbs.__path__):
                module = importlib.import_module(f"._verbs.{name}", __package__)
                getattr(module, "register")(adder.add_parser(name))
            parser.parse_args()
        """, "; pull --depth"),
    "registry": ("""
        VERBS = {}
        class Verb:
            def __init_subclass__(cls):
                VERBS[cls.__name__.lower()] = cls
            @classmethod
            def fill(cls, parser):
                parser.add_argument("--all")
        class Push(Verb):
            @classmethod
            def fill(cls, parser):
                super().fill(parser)
                parser.add_argument("--force")

        def guarded(function):
            def wrapper(*args, **kwargs):
                work()
                with contextlib.suppress(KeyboardInterrupt):
                    return function(*args, **kwargs)
            return wrapper

        @guarded
        def main():
            parser = argparse.ArgumentParser()
            adder = parser.add_subparsers()
            for name, verb in sorted(VERBS.items(), key=lambda item: item[0]):
                verb().fill(adder.add_parser(name))
            parser.parse_args()
        """, "; push --all --force"),
    "twice": ("""
        def main():
            first = argparse.ArgumentParser(add_help=False)
            first.add_argument("--config")
            known, rest = first.parse_known_args()
            work()
            parser = argparse.ArgumentParser()
            parser.set_defaults(**vars(known))
            parser.parse_args([])
            parser.add_argument("--port")
            parser.parse_args(rest)
        """, "--config --port"),
    "hosts": ("""
        IS_NEW = sys.version_info >= (3, 12)
        MODES = os.environ.get("MODES", "fast safe").split()
        FORMATS = ["json"]
        if IS_NEW:
            FORMATS.append("toml")
        class Level(enum.Enum):
            LOW = "low"
        class Settings:
            def __init__(self):
                self.labs = "MODES" in os.environ
        settings = Settings()

        def on_new(parser):
            if not IS_NEW:
                return
            parser.add_argument("--new")

        def main():
            class Flag(argparse.Action):
                def __init__(self, option_strings, dest):
                    super().__init__(option_strings, dest, nargs=0)
            options = {}
            if sys.version_info >= (3, 14):
                options["color"] = False
                parser = argparse.ArgumentParser(suggest_on_error=True, **options)
            else:
                parser = argparse.ArgumentParser(**options)
            on_new(parser)
            if settings.labs:
                parser.add_argument("--labs")
            try:
                import tomllib
            except ImportError:
                pass
            else:
                parser.add_argument("--toml")
            if IS_NEW:
                parser.add_argument("--both", action=Flag)
            else:
                parser.add_argument("--both", action=Flag)
            parser.add_argument("--mode", choices=MODES, required="MODES" in os.environ)
            parser.add_argument("--format", choices=FORMATS)
            parser.add_argument("--level", type=Level, choices=list(Level))
            parser.add_argument("--colour", action=argparse.BooleanOptionalAction)
            parser.add_argument("files", nargs="*")
            parser.parse_args()
        """, "--both? --format --labs? --level=low --mode --new? --no-colour --toml?"),
    "plugins": ("""
        def main():
            from importlib.metadata import entry_points
            parser = argparse.ArgumentParser()
            adder = parser.add_subparsers()
            adder.add_parser("own")
            for entry in entry_points(group="pkg.verbs"):
                entry.load()(adder)
            parser.parse_args()
        """, "...; own"),
    "dispatch": ("""
        def parse(option):
            parser = argparse.ArgumentParser()
            parser.add_argument(option)
            parser.parse_args(sys.argv[2:])
        def main():
            if sys.argv[1] == "get":
                parse("--from")
            else:
                parse("--to")
        """, None),
    "hashing": ("""
        class Key:
            def __hash__(self):
                return work()
        def main():
            parser = argparse.ArgumentParser()
            {Key()}
            parser.parse_args()
        """, None),
}  # fmt: skip


def write(project, scripts):
    project.configure()
    pyproject = project.read("pyproject.toml") + "[project.scripts]\n"
    project.write(
        {
            "pyproject.toml": pyproject
            + "".join(f'{name} = "pkg._{name}:main"\n' for name in scripts)
        }
    )
    project.module("def function(): ...")
    for name, source in scripts.items():
        project.module(HEAD + textwrap.dedent(source), f"_{name}")
    (project.root.parent / "marks").mkdir(exist_ok=True)
    project.environment["MARKS"] = str(project.root.parent / "marks")


def write_all(project):
    write(project, {name: source for name, (source, _) in SCRIPTS.items()})
    project.module(HEAD + "work()", "_job")
    project.module("", "_verbs/__init__")
    project.module("def register(parser):\n    parser.add_argument('--depth')", "_verbs/pull")


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("argparse") / "project")
    write_all(project)
    project.said = project.run("update").stderr
    return project


def summary(command):
    words = [command.name]
    for option in command.options:
        choices = "".join(f"={each}" for each in option.choices)
        words += [option.names[0] + choices + "?" * option.conditional] * ("-h" not in option.names)
    return " ".join([*words, "..." * command.partial]).strip()


@pytest.mark.parametrize("name", SCRIPTS)
def test_what_is_recorded(recorded, name):
    distribution = store.load(read_folder(recorded.root / "goldens")).distributions["pkg"]
    (script,) = [each for each in distribution.scripts if each.name == name]
    assert not script.unverified
    assert ("; ".join(map(summary, script.argparse_commands)) or None) == SCRIPTS[name][1]


def test_no_work_is_done(recorded):
    assert list((recorded.root.parent / "marks").iterdir()) == []
    assert (recorded.root / "pyproject.toml").exists()


def test_a_notice_names_each_script_that_is_not_fully_checked(recorded):
    named = {name for name in SCRIPTS if f"the script {name!r} uses argparse" in recorded.said}
    assert named == {"global", "sharing", "shortcut", "plugins", "dispatch", "hashing"}


@pytest.mark.parametrize("version", [each for each in pythons.VERSIONS if pythons.find(each)])
def test_goldens_are_the_same_on_every_host(project, recorded, version):
    write_all(project)
    project.run("update", "--python", pythons.find(version), MODES="fast")
    assert project.goldens() == recorded.goldens()


SERVER = """
    def options(parser):
        parser.add_argument("--port")

    def main():
        parser = argparse.ArgumentParser()
        options(parser)
        parser.parse_args()
    """


def test_an_edit_to_a_body_is_noticed(project):
    write(project, {"tool": SERVER})
    project.run("update")
    project.run("check")
    write(project, {"tool": SERVER.replace("--port", "--host")})
    assert ("command-line-narrowed", "pkg") in project.findings("check")


def test_taking_up_argparse_inside_a_body_is_noticed(project):
    write(project, {"tool": ""})
    project.module("def main():\n    pass", "_tool")
    project.run("update")
    project.run("check")
    project.module(
        "def main():\n    import argparse\n    argparse.ArgumentParser().parse_args()", "_tool"
    )
    assert project.findings("check") == [("command-line-extended", "pkg")]


def test_a_parser_whose_module_fails_to_import_keeps_its_record(project):
    write(project, {"tool": "def main():\n    from ._real import main\n    main()"})
    project.module(HEAD + textwrap.dedent(SERVER), "_real")
    project.run("update")
    project.module("import absent_dependency" + HEAD + textwrap.dedent(SERVER), "_real")
    assert "absent_dependency" in project.run("check").stderr


def test_format_2_goldens_pass_and_their_tag_still_guards_the_command_line(project):
    write(project, {"tool": "def main(): ..."})
    project.run("update")
    manifest = "goldens/apicompat-manifest.toml"
    project.write({manifest: project.read(manifest).replace("format = 3", "format = 2")})
    write(project, {"tool": SERVER})
    project.commit("v1.0.0")
    project.run("check")
    project.run("update")
    assert b"--port" in b"".join(project.goldens().values())
    assert project.findings("check", "--against", "v1.0.0", code=0) == []
    write(project, {"tool": SERVER.replace("--port", "--host")})
    project.run("update")
    assert ("command-line-narrowed", "pkg") in project.findings("check", "--against", "v1.0.0")
