"""Edits, and the findings that each must give. `;;` stands for a line break.

Each row of RULE_CASES is an old source, an edit that gives exactly that rule and no finding as bad
or worse, and a near miss that doesn't fire the rule.
"""

PRELUDE = """\
import abc, asyncio, collections, collections.abc, contextlib, dataclasses, enum, functools, warnings
import attrs, click, pydantic
from collections.abc import *
from dataclasses import dataclass
from typing import Any, Generic, Literal, NamedTuple, Protocol, TypedDict, TypeVar
from typing import final, overload, runtime_checkable
_T, _U, _N = TypeVar("_T"), TypeVar("_U"), TypeVar("_N", bound=int)
"""
_TWO = "@overload;;def f(a: int) -> int: ...;;@overload;;def f(a: str, b: str) -> str: ...;;"
_BODY = "def f(a, b=None): ..."
_PROPERTY = "class C:;; @property;; def x(self): ..."
_MODEL = "class C(pydantic.BaseModel{}):;; a: int{}"
_SIZES = "class A:;; def a(self): ...;;class Bb(A):;; def b(self): ...;;class C(Bb): ...;;"

RULE_CASES = {
    "module-removed": (
        {"m": "def f(): ...;;class C: ..."},
        {},
        {"m/__init__": "def f(): ...;;class C: ..."},
    ),
    "name-removed": ("def f(): ...", "", "def g(): ...;;f = g"),
    "name-left-all": (
        "__all__ = ['f'];;def f(): ...",
        "__all__ = [];;def f(): ...",
        "def f(): ...",
    ),
    "name-unexported": (
        "def f(): ...",
        "__all__ = [];;def f(): ...",
        "__all__ = ['f'];;def f(): ...",
    ),
    "name-added": ("", "def f(): ...", "def _f(): ..."),
    "name-moved": ("class A: ...", "class B: ...;;A = B", "class A: ...;;B = A"),
    "member-removed": (
        "class C:;; def __len__(self): ...",
        "class C: ...",
        "class _B:;; def __len__(self): ...;;class C(_B): ...",
    ),
    "member-inherited": (
        "class C(dict):;; def get(self, k): ...",
        "class C(dict): ...",
        "class C: ...",
    ),
    "member-undecided": (
        "class C:;; x = 1",
        "class C:;; def __getattr__(self, n): ...",
        "class C: ...",
    ),
    "abstract-member-added": (
        "class C(abc.ABC): ...",
        "class C(abc.ABC):;; @abc.abstractmethod;; def _m(self): ...",
        "class C:;; @abc.abstractmethod;; def m(self): ...",
    ),
    "protocol-member-added": (
        "class C(Protocol): ...",
        "class C(Protocol):;; x: int",
        "class C(Protocol): ...;;class D(C):;; x: int",
    ),
    "required-key-added": (
        "class C(TypedDict): ...",
        "class C(TypedDict):;; a: int",
        "class C(TypedDict, total=False):;; a: int",
    ),
    "key-requirement-changed": (
        "class C(TypedDict):;; a: int",
        "class C(TypedDict, total=False):;; a: int",
        "C = TypedDict('C', {'a': int})",
    ),
    "kind-changed": ("class C:;; def x(self): ...", _PROPERTY, "class C:;; x = lambda self: 0"),
    "target-undecided": (
        "def loads(s): ...",
        "from json import loads as loads",
        "def loads(s): return s",
    ),
    "stability-lowered": (
        "def f(): ...",
        "def _beta(f): return f;;@_beta;;def f(): ...",
        "def f(): ...;;def _beta(f): return f;;@_beta;;def g(): ...",
    ),
    "deprecation-added": (
        "def f(): ...",
        "def f(): warnings.warn('', DeprecationWarning)",
        "def f(): warnings.warn('', UserWarning)",
    ),
    "detail-changed": (
        "def f(): warnings.warn('', DeprecationWarning)",
        "def f(): ...",
        "def f(): warnings.warn('now', DeprecationWarning)",
    ),
    "alias-incompatible": (_SIZES + "X = Bb", _SIZES + "X = A", _SIZES + "X = C"),
    "alias-retargeted": (_SIZES + "X = Bb", _SIZES + "X = C", _SIZES + "X = Y = Bb"),
    "implementers-outdated": (
        "class C(Protocol):;; def m(self): ...",
        "class C(Protocol):;; def m(self, a=1): ...",
        "class C(Protocol):;; def m(this): ...",
    ),
    "parameter-removed": (
        "def f(a, b=1, c=2): ...",
        "def f(a, c=2): ...",
        "def f(a, b=1, c=2, d=3): ...",
    ),
    "parameter-renamed": ("def f(a: int): ...", "def f(b: float): ...", "def f(a: int, /): ..."),
    "parameter-inserted": ("def f(a, *b): ...", "def f(a, c=1, *b): ...", "def f(a, *b, c=1): ..."),
    "parameter-moved": (
        "def f(a, b, *, c, d): ...",
        "def f(b, a, *, c, d): ...",
        "def f(a, b, *, d, c): ...",
    ),
    "parameter-made-keyword-only": (
        "def f(a, b, c): ...",
        "def f(a, *, b, c): ...",
        "def f(a, b, c, *, d=1): ...",
    ),
    "parameter-made-positional-only": (
        "def f(a): ...;;class C:;; def __eq__(self, a): ...",
        "def f(a, /): ...;;class C:;; def __eq__(self, a): ...",
        "def f(a): ...;;class C:;; def __eq__(self, b, /): ...",
    ),
    "parameter-made-required": ("def f(a=1): ...", "def f(a): ...", "def f(a=2): ..."),
    "required-parameter-added": (
        "class C: ...",
        "class C:;; def __new__(cls, a): ...",
        "class C:;; def __init__(self, a=1): ...",
    ),
    "variadic-removed": ("def f(a, **k): ...", "def f(a): ...", "def f(a, **options): ..."),
    "parameter-absorbed": ("def f(*, a=1): ...", "def f(**k): ...", "def f(*, a=1, **k): ..."),
    "signature-specified": (
        "def f(*a, **k): ...",
        "def f(a, b): ...",
        "def f(*args, **kwargs): ...",
    ),
    "parameter-added": ("def f(): ...", "def f(*, a=1): ...", "def f(*, a): ..."),
    "parameter-relaxed": ("def f(*, a): ...", "def f(a): ...", "def f(*, a): return a"),
    "default-changed": (
        "def f(a=range(5)): ...",
        "def f(a=range(1)): ...",
        "_R = range(2 + 3);;def f(a=_R): ...",
    ),
    "call-result-changed": (
        "def f() -> Iterator[int]: yield",
        "def f() -> list[int]: ...",
        "def f() -> Iterator[int]: ...",
    ),
    "call-result-undecided": (
        "@contextlib.contextmanager;;def f(): yield",
        "def f(): ...",
        "def f() -> contextlib.AbstractContextManager[None]: ...",
    ),
    "method-needs-instance": (
        "class C:;; @staticmethod;; def m(): ...",
        "class C:;; def m(self): ...",
        "class C:;; @classmethod;; def m(cls): ...",
    ),
    "method-dropped-instance": (
        "class C:;; def m(self): ...",
        "class C:;; @classmethod;; def m(cls): ...",
        "class C:;; def m(cls): ...",
    ),
    "overload-call-removed": (
        _TWO + _BODY,
        "@overload;;def f(a: int) -> int: ...;;@overload;;def f(a: str) -> str: ...;;" + _BODY,
        _BODY,
    ),
    "overload-narrowed": (
        _TWO + _BODY,
        _TWO.replace("a: int", "a: bool") + _BODY,
        _TWO.replace("a: int", "a: float") + _BODY,
    ),
    "overload-added": (
        _TWO + _BODY,
        _TWO + "@overload;;def f(a: None) -> None: ...;;" + _BODY,
        _TWO + "def f(a, b=None): return a",
    ),
    "signature-undecided": (
        "class C(dict): ...",
        "class C(dict):;; def __init__(self, a): ...",
        "class C(dict):;; x = 1",
    ),
    "parameter-type-narrowed": (
        "def f(a: Sequence[int]): ...",
        "def f(a: list[int]): ...",
        "def f(a: Iterable[float]): ...",
    ),
    "return-type-widened": (
        "def f() -> int: ...",
        "def f() -> int | None: ...",
        "def f() -> bool: ...",
    ),
    "attribute-type-changed": ("X: int = 1", "X: int | None = 1", "X: Literal[1] = 1"),
    "type-alias-changed": ("K = int | str", "K = int | bytes", "K = int | str | bytes"),
    "type-undecided": (
        "def f(a: click.Path): ...",
        "def f(a: click.File): ...",
        "def f(a: click.types.Path): ...",
    ),
    "type-relaxed": ("def f(a): ...", "def f(a: int): ...", "def f(a): return 1"),
    "attribute-made-read-only": (
        "class C:;; x = 1",
        _PROPERTY,
        _PROPERTY + ";; @x.setter;; def x(self, v): ...",
    ),
    "attribute-left-class": (
        "class C:;; x = 1",
        "class C:;; def __init__(self): self.x = 1",
        "class C:;; x = 1;; def __init__(self): self.x = 2",
    ),
    "attribute-relaxed": (
        _PROPERTY,
        "class C:;; def __init__(self): self.x = 1",
        _PROPERTY + ";; _y = 1",
    ),
    "enum-member-demoted": (
        "class E(enum.Enum):;; A = 1;; B = 2",
        "class E(enum.Enum):;; A = 1;; B = enum.nonmember(2)",
        "class E(enum.Enum):;; B = 2;; A = 1",
    ),
    "enum-value-changed": (
        "E = enum.Enum('E', 'A B')",
        "E = enum.Enum('E', 'A C B')",
        "E = enum.Enum('E', 'A B C')",
    ),
    "value-changed": ("X = 1", "X = 2", "X = 3 - 2"),
    "object-attribute-removed": (
        "@functools.cache;;def f(): ...",
        "def f(): ...",
        "@functools.lru_cache(3);;def f(): ...",
    ),
    "field-alias-removed": (
        _MODEL.format(", populate_by_name=True", " = pydantic.Field(alias='A')"),
        _MODEL.format("", ""),
        _MODEL.format(", populate_by_name=True", " = pydantic.Field(1, alias='A')"),
    ),
    "base-removed": (
        "class E(KeyError): ...",
        "class E(LookupError): ...",
        "class E(KeyError, OSError): ...",
    ),
    "base-added": (
        "class E(LookupError): ...",
        "class E(KeyError): ...",
        "class _E(LookupError): ...;;class E(_E): ...",
    ),
    "hash-removed": (
        "@dataclass(eq=False);;class C: ...",
        "@dataclass;;class C: ...",
        "@dataclass(unsafe_hash=True);;class C: ...",
    ),
    "slots-added": (
        "class C: ...",
        "class C: __slots__ = ()",
        "class C: __slots__ = ('__dict__', '__weakref__')",
    ),
    "class-frozen": (
        "@attrs.define;;class C:;; a: int;; b: int",
        "@attrs.frozen;;class C:;; a: int;; b: int",
        "@attrs.define(order=True);;class C:;; a: int;; b: int",
    ),
    "class-restricted": (
        _MODEL.format("", ""),
        _MODEL.format(", extra='forbid'", ""),
        _MODEL.format(", extra='allow'", ""),
    ),
    "class-made-final": (
        "class C: ...",
        "@final;;class C: ...",
        "class C: ...;;@final;;class D(C): ...",
    ),
    "match-args-changed": (
        "class C: __match_args__ = ('a', 'b')",
        "class C: __match_args__ = ('b', 'a')",
        "class C: __match_args__ = ('a', 'b', 'c')",
    ),
    "tuple-length-changed": (
        "class C(NamedTuple):;; a: int",
        "class C(NamedTuple):;; a: int;; b: int = 0",
        "class C(NamedTuple):;; a: int = 0",
    ),
    "type-parameters-changed": (
        "class C(Generic[_T]): ...",
        "class C(Generic[_T, _U]): ...",
        "class C(Generic[_U]): ...",
    ),
    "type-parameter-narrowed": (
        "class C(Generic[_T]): ...",
        "class C(Generic[_N]): ...",
        "class C(Generic[_U]): ...",
    ),
}

# An old source, a new one, and every finding that is not compatible.
_FIELDS = "@dataclass;;class A:;; x: int;;{};;@dataclass;;class B(A): ..."
_FAKE = "class _M(type):;; def __subclasscheck__(c, s): return issubclass(s, Cmd);;class Cmd: ...;;class Base(Cmd, metaclass=_M): ..."
_DATA = ";; def __init__(self, **data): super().__init__(**data)"
_OBJECT = "class {0}:;; def add(self, {1}): ...;;r = {0}()"
_CALLED = "class _M(type):;; def __call__(cls, {}): ...;;class C(metaclass=_M): ..."
_UNPACKED = (
    "from typing import Unpack;;class _O(TypedDict):;; a: int{};;def f(**options: Unpack[_O]): ..."
)
CAUSE_CASES = {
    "a model with an __init__ of its own gains a required field": (
        _MODEL.format("", _DATA),
        _MODEL.format("", ";; b: int" + _DATA),
        ["required-parameter-added C"],
    ),
    "one of a field's keys dropped": (
        _MODEL.format("", " = pydantic.Field(validation_alias=pydantic.AliasChoices('a', 'b'))"),
        _MODEL.format("", ""),
        ["field-alias-removed C.a"],
    ),
    "an override that only passes its arguments on": (
        "class A:;; def m(self, a): ...;;class B(A): ...",
        "class A:;; def m(self, a): ...;;class B(A):;; def m(self, *a, **k): return super().m(*a, **k)",
        [],
    ),
    "a property became async": (
        _PROPERTY,
        _PROPERTY.replace("def", "async def"),
        ["call-result-changed C.x"],
    ),
    "a method of a public object of a private class": (
        _OBJECT.format("_R", "a"),
        _OBJECT.format("_S", "a, b"),
        ["required-parameter-added r.add"],
    ),
    "that class made public": (_OBJECT.format("_R", "a"), _OBJECT.format("R", "a"), []),
    "an operator switched off": (
        "class A:;; def __iter__(self): ...;;class B(A): ...;;class D(dict): ...",
        "class A:;; def __iter__(self): ...;;class B(A):;; __iter__ = None;;class D(dict):;; __setitem__ = None",
        ["member-removed B.__iter__", "member-removed D.__setitem__"],
    ),
    "an operator switched on": (
        "class A:;; __iter__ = None",
        "class A:;; def __iter__(self): ...",
        [],
    ),
    "a metaclass's call": (_CALLED.format("a, b=1"), _CALLED.format("a"), ["parameter-removed C"]),
    "a stricter __new__ beside __init__": (
        "class C:;; def __init__(self, a, b=1): ...",
        "class C:;; def __new__(cls, a): ...;; def __init__(self, a, b=1): ...",
        ["parameter-removed C"],
    ),
    "an attrs field frozen": (
        "@attrs.define;;class C:;; a: int",
        "@attrs.define;;class C:;; a: int = attrs.field(on_setattr=attrs.setters.frozen)",
        ["attribute-made-read-only C.a"],
    ),
    "a module's property removed": (
        "import sys;;class _M(type(sys)):;; @property;; def x(self): ...;;sys.modules[__name__].__class__ = _M",
        "",
        ["name-removed x"],
    ),
    "a key of a private TypedDict behind **kwargs": (
        _UNPACKED.format(";; b: int"),
        _UNPACKED.format(""),
        ["parameter-absorbed f"],
    ),
    "__exit__ spelled out": (
        "class C:;; def __exit__(self, *exc): ...",
        "class C:;; def __exit__(self, a, b, c): ...",
        [],
    ),
    "__exit__ no longer spelled out": (
        "class C:;; def __exit__(self, a, b, c): ...",
        "class C:;; def __exit__(self, *exc): ...",
        [],
    ),
    "subclasses must now give an argument": (
        "class C: ...",
        "class C:;; def __init_subclass__(cls, *, name): ...",
        ["required-parameter-added C.__init_subclass__"],
    ),
    "an override that takes less than the standard method": (
        "class C(dict): ...",
        "class C(dict):;; def get(self, name): ...;; def setdefault(self, k, v=0): ...",
        ["parameter-removed C.get"],
    ),
    "a function became singledispatch": (
        "def f(a): ...",
        "@functools.singledispatch;;def f(a): ...",
        ["parameter-made-positional-only f"],
    ),
    "an enum became a plain class": (
        "class E(enum.Enum):;; A = 1;; B = 2",
        "class E:;; A = 1;; B = 2",
        ["base-removed E"],
    ),
    "an object became None": (
        "class C: ...;;x = C()",
        "class C: ...;;x = None",
        ["value-changed x"],
    ),
    "a loop's leftovers": ("for _n in 'ab':;; upper = _n.upper()", "", []),
    "a class's type variables swapped": (
        "class C(Generic[_T, _U]):;; def get(self) -> _T: ...",
        "class C(Generic[_U, _T]):;; def get(self) -> _T: ...",
        ["type-undecided C.get"],
    ),
    "a field removed from a base": (
        _FIELDS.format(" y: int = 0"),
        _FIELDS.format(""),
        ["member-removed A.y"],
    ),
    "a required field added to a base": (
        _FIELDS.format(""),
        _FIELDS.format(" y: int"),
        ["required-parameter-added A"],
    ),
    "a field renamed": (
        _FIELDS.format(" y: int = 0"),
        _FIELDS.format(" z: int = 0"),
        ["member-removed A.y"],
    ),
    "a field retyped": (
        _FIELDS.format(" y: int"),
        _FIELDS.format(" y: str"),
        ["attribute-type-changed A.y"],
    ),
    "ordering dropped": (
        "@dataclass(order=True);;class A: ...",
        "@dataclass;;class A: ...",
        ["member-removed A.__ge__"],
    ),
    "a base dropped with its members": (
        "class A:;; def m(self): ...;;class B(A): ...;;class C(B): ...",
        "class A:;; def m(self): ...;;class B: ...;;class C(B): ...",
        ["base-removed B"],
    ),
    "a private base's method": (
        "class _A:;; def m(self): ...;;class B(_A): ...;;class C(_A): ...",
        "class _A:;; def m(self, a): ...;;class B(_A): ...;;class C(_A): ...",
        ["required-parameter-added B.m"],
    ),
    "the same change in unrelated classes": (
        "class B:;; def m(self): ...;;class C:;; def m(self): ...",
        "class B: ...;;class C: ...",
        ["member-removed B.m", "member-removed C.m"],
    ),
    "a name removed everywhere": (
        {"__init__": "from .m import f", "m": "def f(): ..."},
        {"m": ""},
        ["name-removed f"],
    ),
    "a constant under two paths": (
        {"__init__": "from .m import X", "m": "X = 1"},
        {"__init__": "from .m import X", "m": "X = 2"},
        ["value-changed X"],
    ),
    "a package removed": (
        {"__init__": "from . import p", "p/__init__": "", "p/m": "class C: ..."},
        {},
        ["module-removed p"],
    ),
    "a submodule no longer imported": (
        {"__init__": "from . import m", "m": ""},
        {"m": ""},
        ["name-removed m"],
    ),
    "a class exported higher up": (
        {"m": "class C: ...;;def f(a: C = C) -> C: ..."},
        {"__init__": "from .m import C", "m": "class C: ...;;def f(a: C = C) -> C: ..."},
        [],
    ),
    "a change behind a move": (
        {"m": "def f(a): ..."},
        {"__init__": "from .m import f", "m": "def f(): ..."},
        ["parameter-removed m.f"],
    ),
    "a base kept by a metaclass": ("class Base: ...;;class Cmd(Base): ...", _FAKE, []),
    "a registration dropped": (
        "@Mapping.register;;class C: ...",
        "class C: ...",
        ["base-removed C"],
    ),
    "a structural base dropped": (
        "class C(Sized):;; def __len__(self): ...",
        "class C:;; def __len__(self): ...",
        [],
    ),
    "an abstract method left to subclasses": (
        "class C(Sized):;; def __len__(self): ...",
        "class C(Sized): ...",
        ["abstract-member-added C.__len__"],
    ),
    "a dependency's method no longer overridden": (
        "class C(click.Command):;; def invoke(self, ctx): ...",
        "class C(click.Command): ...",
        [],
    ),
    "a dependency's subclass as the new base": (
        "class C(click.Command): ...",
        "class C(click.Group): ...",
        [],
    ),
    "a bound narrowed": ("def f(a: _T): ...", "def f(a: _N): ...", ["parameter-type-narrowed f"]),
    "a function became a class": ("def f(a): ...", "class f:;; def __init__(self, a): ...", []),
    "a class became a function": ("class f: ...", "def f(): ...", ["kind-changed f"]),
    "an exception gained a constructor": (
        "class E(Exception): ...",
        "class E(Exception):;; def __init__(self, *args, code=0): ...",
        [],
    ),
    "a wrapper that runs a coroutine": (
        "async def f(): ...",
        "def _sync(g):;; @functools.wraps(g);; def w(*a, **k): return asyncio.run(g(*a, **k));; return w;;@_sync;;async def f(): ...",
        ["call-result-changed f"],
    ),
    "an iterator method respelled": (
        "class C:;; def __iter__(self): yield",
        "class C:;; def __iter__(self): return iter(())",
        [],
    ),
    "a union split into overloads": (
        "def f(a: int | str): ...",
        "@overload;;def f(a: int): ...;;@overload;;def f(a: str): ...;;def f(a: int | str): ...",
        [],
    ),
    "an alias that refers to itself": (
        "class A: ...;;class B: ...;;A.me = A;;B.me = B;;X = A",
        "class A: ...;;class B: ...;;A.me = A;;B.me = B;;X = B",
        ["alias-retargeted X"],
    ),
}

# Whether the first type fits where the second is expected, and whether the reverse holds.
TYPES = "class Base: ...;;class Sub(Base): ...;;class Sizes(Protocol):;; def __len__(self): ...;;Key = int | str;;"
TYPE_CASES = [
    ("int", "int | None", False),
    ("bool", "float", False),
    ("Literal['a']", "Literal['a', 'b']", False),
    ("Literal['a', 1]", "str | int", False),
    ("Literal[True, False]", "bool", True),
    ("int", "Any", False),
    ("str", "Sequence[str]", False),
    ("list[int]", "list", False),
    ("list[bool]", "Sequence[int]", False),
    ("tuple[int, int]", "tuple[int, ...]", False),
    ("tuple[int, str]", "Iterable[Key]", False),
    ("dict[str, Sub]", "Mapping[str, Base]", False),
    ("dict[str, int]", "Iterable[str]", False),
    ("set[int]", "Collection[int]", False),
    ("Generator[int, None, None]", "Iterator[int]", False),
    ("Callable[[Base], Sub]", "Callable[[Sub], Base]", False),
    ("Callable[[int], int]", "Callable[..., Any]", False),
    ("type[Sub]", "type[Base]", False),
    ("KeyError", "Exception", False),
    ("list[int]", "Sizes", False),
    ("Key", "int | str", True),
]
