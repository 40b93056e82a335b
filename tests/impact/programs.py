"""Two versions of one library, and programs that use it.

A comment names the rule that its line must be reported under. Every top-level statement of every
program is really run against both versions.
"""

SHARED = """
import abc, asyncio, contextlib, dataclasses, enum, functools, warnings
from typing import Iterator, Optional, overload
def stable(x=0): return x
"""

OLD = {
    "__init__": SHARED
    + """
from pkg import tools
def gone(): return "gone"
def fetch(url, timeout=10, retries=3): return url, timeout, retries
def send(data, compress=False, level=1): return data, compress, level
def order(first, second): return first, second
def rename(text, colour="red"): return text, colour
def swallow(text, colour="red", **extra): return text, colour, extra
def toggle(mix_stderr=True): return mix_stderr
def limit(min_size=5): return min_size
def narrow(value, scale=1): return value, scale
def need(a): return a
def pad(text, width=8): return text.ljust(width) + "|"
def log(message, *args): return message, args
def column(*args, **kwargs): return args
def load(): return "loaded"
async def flush(): return "flushed"
def rows(): return [1, 2]
def wrap(function): return function
def old_name(x): return x
def fading(): return 1
def new_name(x): return x
shortcut = fetch
@functools.cache
def cached(): return 1
class Colour(enum.Enum):
    RED = 1
    BLUE = 2
class Response:
    text: str = "text"
    def json(self, strict=False): return strict
class Client:
    LIMIT = 3
    def __init__(self, host="h", proxies=None): self.host, self.name = host, "n"
    def __enter__(self): return self
    def __exit__(self, *exc): ...
    def __len__(self): return 0
    def get(self, url, verify=True) -> Response: return Response()
    async def post(self) -> Optional[Response]: return Response()
    def close(self): ...
    def ping(self): return "pong"
    def size(self): return 1
    @property
    def state(self): return "open"
    @staticmethod
    def parse(text): return text
class Special(Client): ...
class Plugin(abc.ABC):
    @abc.abstractmethod
    def run(self): ...
class Headers(dict): ...
class Failure(Exception):
    code = 1
@dataclasses.dataclass
class Point:
    x: int
    y: int
@contextlib.contextmanager
def session() -> Iterator[Client]: yield Client()
class Field:
    def label(self): return ""
    def show(self): return self.label()
default = Client()
""",
    "tools": """
from os import getcwd
__all__ = ["helper", "hidden", "moved", "tidy"]
def helper(a, b): return a - b
def hidden(): return 1
def moved(): return "moved"
def tidy(): return "tidy"
""",
    "legacy": "def thing(): return 'thing'",
}

NEW = {
    "__init__": SHARED
    + """
from pkg import tools
def fetch(url, retries=3): return url, 10, retries
def send(data, *, compress=False, level=1): return data, compress, level
def order(second, first): return first, second
def rename(text, color="red"): return text, color
def swallow(text, color="red", **extra): return text, color, extra
def toggle(catch_exceptions=True): return True
def limit(max_size=5): return 5
def narrow(value, /, scale=1): return value, scale
def need(a, b): return a
def pad(text, width=4): return text.ljust(width) + "|"
def log(message, level=0, *args): return message, args
def column(name, *args, **kwargs): return name, *args
async def load(): return "loaded"
def flush(): return "flushed"
def rows(): yield from [1, 2]
def wrap(function, name): return function
def new_name(x): return x
def fading():
    warnings.warn("no", DeprecationWarning)
    return 1
def __getattr__(name):
    if name == "old_name":
        warnings.warn("use new_name", DeprecationWarning)
        return new_name
    raise AttributeError(name)
shortcut = fetch
def cached(): return 1
class Colour(enum.Enum):
    RED = 1
class Response:
    def json(self): return False
class Client:
    def __init__(self, host="h"): self.host, self.LIMIT = host, 3
    def __enter__(self): return self
    def __exit__(self, *exc): ...
    def get(self, url) -> Response: return Response()
    async def post(self) -> Optional[Response]: return Response()
    def probe(self): return "pong"
    @property
    def size(self): return 1
    def state(self): return "open"
    @property
    def name(self): return "n"
    @property
    def token(self): return "t"
    def parse(self, text): return text
class Special(Client): ...
class Plugin(abc.ABC):
    @abc.abstractmethod
    def run(self): ...
    @abc.abstractmethod
    def stop(self): ...
class Headers: ...
class Failure(Exception): ...
@dataclasses.dataclass(frozen=True)
class Point:
    x: int
    y: int
@contextlib.contextmanager
def session() -> Iterator[Client]: yield Client()
class Field:
    def label(self, context=None): return ""
    def show(self): return self.label(context=1)
default = Client()
""",
    "tools": """
__all__ = ["helper", "neat"]
def helper(a, *, b): return a - b
def hidden(): return 1
def neat(): return "tidy"
""",
    "modern": """
def thing(): return 'thing'
def moved(): return 'moved'
""",
}

RENAMES = """
[tool.apicompat.renames]
"pkg.legacy" = "pkg.modern"
"pkg.tools.moved" = "pkg.modern.moved"
"pkg.tools.tidy" = "pkg.tools.neat"
"pkg.Client.ping" = "pkg.Client.probe"
"""

PROGRAMS = {
    "imports": """
        import pkg, pkg.tools as t
        from pkg import stable, fetch as get
        from pkg import gone  # use-removed
        import pkg.legacy  # use-removed
        from pkg.legacy import thing  # use-removed
        from pkg.tools import hidden  # use-deprecated
        from pkg.tools import getcwd  # use-removed
        from pkg import old_name  # use-deprecated
        print(stable(), get("u"), get("u", retries=1))
        get("u", timeout=1)  # call-rejected
        t.helper(1, 2)  # call-rejected
        pkg.tools.helper(1, b=2)
        pkg.shortcut("u", timeout=1)  # call-rejected
        pkg.gone()  # use-removed
        pkg.Colour.BLUE  # use-removed
        pkg.Colour.RED
        pkg.fading()  # use-deprecated
        pkg.cached.cache_clear()  # use-removed
        alias = pkg.fetch
        alias("u", timeout=1)  # call-rejected
        """,
    "stars": """
        from pkg.tools import *
        helper(1, 2)  # call-rejected
        hidden()  # use-removed
        def mine(hidden): return hidden()
        mine(dict)
        dict(hidden=1)
        """,
    "shadowing": """
        import pkg
        from pkg import fetch
        def own(fetch): return fetch("u", timeout=1)
        own(lambda *a, **k: 0)
        [fetch(timeout=1) for fetch in [dict]]
        def local():
            class pkg: gone = 1
            return pkg.gone
        local()
        def matched():
            match dict:
                case fetch: return fetch(timeout=1)
        matched()
        fetch("u", timeout=1)  # call-rejected
        fetch = dict
        fetch(timeout=1)
        c = pkg.Client()
        c.close()  # use-removed
        c = open(__file__)
        c.close()
        for index in range(2):
            if index: c.close()
            c = open(__file__)
        c = pkg.Client()
        if index: c = open(__file__)
        c.close()
        """,
    "calls": """
        import functools, pkg
        print(pkg.fetch("u", 5))  # call-misdirected
        print(pkg.send("d"), pkg.send("d", level=2))
        pkg.send("d", True)  # call-rejected
        print(pkg.order(1, 2))  # call-misdirected
        print(pkg.order(first=1, second=2), pkg.rename("t", "blue"))
        print(pkg.swallow("t", colour="blue"))  # call-misdirected
        print(pkg.swallow("t", other=1))
        pkg.narrow(value=1)  # call-rejected
        pkg.need(1)  # call-rejected
        print(pkg.pad("t"))  # default-relied-on
        print(pkg.pad("t", 3), pkg.log("m"), pkg.column("c", 1))
        print(pkg.log("m", 1))  # call-misdirected
        options = {}
        pkg.fetch("u", **options)  # use-undecided
        pkg.fetch(*"u")  # use-undecided
        pkg.send("d", **options), pkg.stable(**options)
        pkg.fetch("u", timeout=1, **options)  # call-rejected
        pkg.fetch("u", **{"timeout": 1})  # call-rejected
        pkg.fetch(*["u"], **dict(retries=1))
        functools.partial(pkg.fetch, timeout=1)("u")  # call-rejected
        functools.partial(pkg.fetch, "u")()
        @pkg.wrap  # call-rejected
        def decorated(): ...
        """,
    "results": """
        import asyncio, pkg
        print(pkg.load())  # result-misused
        async def main(): await pkg.flush()  # result-misused
        asyncio.run(main())  # follows
        for row in pkg.rows(): print(row)
        print(list(pkg.rows()))
        pkg.rows()[0]  # result-misused
        kept = pkg.rows()  # use-undecided
        """,
    "receivers": """
        import asyncio, typing, pkg
        from pkg import Client
        Client(proxies={})  # call-rejected
        pkg.Special("h", {})  # call-rejected
        Client().get("u", verify=False)  # call-rejected
        Client().get("u").json(strict=True)  # call-rejected
        Client().get("u").text  # use-removed
        Client.get(Client(), "u")
        Client.parse("t")  # call-rejected
        Client().parse("t")
        Client.LIMIT  # use-of-other-kind
        Client().LIMIT
        Client().size()  # use-of-other-kind
        print(Client().state)  # use-of-other-kind
        len(Client())  # use-removed
        pkg.default.close()  # use-removed
        pkg.Headers().items()  # use-removed
        with Client() as one:
            one.close()  # use-removed
        with pkg.session() as two:
            two.close()  # use-removed
        def annotated(a: "typing.Optional[Client]" = None):
            a = a or Client()
            a.close()  # use-removed
        annotated()  # follows
        def make() -> pkg.Client | None: return Client()
        make().close()  # use-removed
        async def later(): (await Client().post()).text  # use-removed
        asyncio.run(later())  # follows
        try: raise pkg.Failure()
        except pkg.Failure as failure: failure.code  # use-removed
        one.name = "m"  # assignment-refused
        one.token = "m"  # assignment-refused
        one.host = "m"
        pkg.Point(1, 2).x = 3  # assignment-refused
        one.close = None  # use-undecided
        class Holder:
            def __init__(self): self.client = Client()
            def end(self): self.client.close()  # use-removed
        Holder().end()  # follows
        """,
    "subclasses": """
        import pkg
        class Mine(pkg.Client):
            def __init__(self, way=0):
                if way == 1: super().__init__(proxies={})  # call-rejected
                if way == 2: pkg.Client.__init__(self, "h", {})  # call-rejected
                if way == 3: self.name = "m"  # assignment-refused
                if way == 4: self.close()  # use-removed
                self.get("u", verify=False), self.host if way == 5 else 0
            def get(self, url, verify): ...
        Mine(0)
        Mine(1)  # follows
        Mine(2)  # follows
        Mine(3)  # follows
        Mine(4)  # follows
        class Bare(pkg.Client):
            def close(self): ...
        Bare().close()
        Bare(proxies={})  # call-rejected
        class Half(pkg.Plugin):  # subclass-incomplete
            def run(self): ...
        Half()  # follows
        class Base(pkg.Plugin):
            def run(self): ...
        class Whole(Base):
            def stop(self): ...
        Whole()
        class StillAbstract(pkg.Plugin): ...
        class Labelled(pkg.Field):
            def label(self): return "mine"  # override-rejects-call
        Labelled().show()  # follows
        """,
    "guards": """
        from __future__ import annotations
        import contextlib, typing, pkg
        try: from pkg import gone  # use-guarded
        except ImportError: gone = None
        if hasattr(pkg, "gone"): pkg.gone()  # use-guarded
        if typing.TYPE_CHECKING:
            import pkg.legacy  # use-guarded
        def f(x: pkg.gone): ...  # use-guarded
        with contextlib.suppress(TypeError): pkg.need(1)  # use-guarded
        try: pkg.gone()  # use-removed
        except KeyError: ...
        """,
}

# One program, before and after `--fix`. It has no final line end.
UNFIXED = """\
import pkg, pkg as p
print(pkg.rename('t', colour = 'blue'))  # é
print('é', p.swallow('t', colour='b', x=1))
print(pkg.send('d', True,  # why
\t(2)))
print(pkg.order(print(1), pkg.order(2, y := 3)))
print(pkg.narrow(value=1, scale=2))
print(pkg.old_name(1), f'{pkg.Client().ping()}')
from pkg import old_name, stable
from pkg.legacy import thing
import pkg.legacy as old
from pkg.tools import helper, moved
if 1: from pkg.tools import moved as m, tidy
from pkg.tools import (
  moved,
  helper,  # kept
)
print(old_name(1), thing(), old.thing(), moved(), m(), tidy(), helper(3, 1))
def late():
  from pkg import tools
  return tools.moved()
print(late())"""

FIXED = """\
import pkg.modern
import pkg, pkg as p
print(pkg.rename('t', color = 'blue'))  # é
print('é', p.swallow('t', color='b', x=1))
print(pkg.send('d', compress=True,  # why
\tlevel=(2)))
print(pkg.order(first=print(1), second=pkg.order(first=2, second=(y := 3))))
print(pkg.narrow(1, scale=2))
print(pkg.new_name(1), f'{pkg.Client().probe()}')
from pkg import new_name as old_name, stable
from pkg.modern import thing
import pkg.modern as old
from pkg.modern import moved
from pkg.tools import helper
if 1: from pkg.modern import moved as m; from pkg.tools import neat as tidy
from pkg.modern import moved
from pkg.tools import (
  helper,  # kept
)
print(old_name(1), thing(), old.thing(), moved(), m(), tidy(), helper(3, b=1))
def late():
  from pkg import tools
  return pkg.modern.moved()
print(late())"""
