"""One module or class, to and from the text of its golden."""

from __future__ import annotations

import re
from typing import Any, cast

from google.protobuf import descriptor_pb2, text_format

from apicompat.errors import ApicompatError
from apicompat.files import decode
from apicompat.golden import schema_pb2
from apicompat.golden.argspec import read_signature, write_signature
from apicompat.model.api import (
    Attribute,
    AttributeKind,
    Binding,
    Class,
    Dialect,
    Function,
    Member,
    Module,
    Namespace,
)

MAX_NESTING = 64
# The model's fields that are stored as they are, with their names in the schema.
_MEMBER = {
    name: name for name in ("is_async", "is_abstract", "deprecated", "unstable", "unlisted")
} | {"attributes": "attribute"}
_PLAIN: dict[type, dict[str, str]] = {
    Module: {"has_all": "has_all", "deprecated": "deprecated"},
    Class: {name: name for name in ("passes_for", "form", "deprecated", "unstable")}
    | {"options": "class_option", "type_parameters": "type_parameter", "match_args": "match_arg"},
    Attribute: {name: name for name in "alias_of annotation value required read_only".split()}
    | {"deletable": "deletable", "wire_names": "wire_name", **_MEMBER},
    Function: {
        "is_generator": "is_generator",
        "is_context_manager": "is_context_manager",
        **_MEMBER,
    },
}
# TensorFlow's mtype tells these kinds, so they need no line of their own.
_MTYPE_OF_KIND = {
    "class": "type",
    "module": "module",
    "function": "function",
    "property": "property",
}
_KIND_OF_MTYPE = {mtype: kind for kind, mtype in _MTYPE_OF_KIND.items()}
_CLASS_TEXT = re.compile(r"<class '(.+)'>")
_STRINGS_AND_COMMENTS = re.compile(r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|#.*""")


def render(namespace: Namespace, dialect: Dialect) -> bytes:
    return _print(_message(namespace, dialect), dialect)


def is_rendering(data: bytes, namespace: Namespace, dialect: Dialect) -> bool:
    """Whether the bytes are the namespace's golden, found without parsing them."""
    message = _message(namespace, dialect)
    # `str` is much the quicker, but how it escapes depends on protobuf's version and backend.
    return data == str(message).encode() or data == _print(message, dialect)


def _print(message: schema_pb2.Object, dialect: Dialect) -> bytes:
    return text_format.MessageToString(message, as_utf8=dialect != "tensorflow").encode()


def _message(namespace: Namespace, dialect: Dialect) -> schema_pb2.Object:
    message = schema_pb2.Object(path=namespace.path)
    body: Any
    if isinstance(namespace, Module):
        body = message.tf_module
    elif namespace.descriptor is not None:
        message.tf_proto.descriptor.ParseFromString(namespace.descriptor)
        return message
    else:
        body = message.tf_class
        body.is_instance.extend(_type_text(base, dialect) for base in namespace.bases)
    body.SetInParent()
    _write_plain(namespace, body)
    for name in sorted(namespace.members):
        member = namespace.members[name]
        if isinstance(member, Function):
            _write_function(member, body.member_method.add(name=name), dialect)
        else:
            _write_attribute(member, body.member.add(name=name), dialect)
    return message


def _write_plain(source: object, message: Any) -> None:
    for field, stored in _PLAIN[type(source)].items():
        if value := getattr(source, field):
            if type(value) is tuple:
                getattr(message, stored).extend(value)
            else:
                setattr(message, stored, value)


def _write_attribute(attribute: Attribute, message: Any, dialect: Dialect) -> None:
    if mtype := attribute.mtype or _MTYPE_OF_KIND.get(attribute.kind):
        message.mtype = _type_text(mtype, dialect)
    if attribute.kind not in ("value", *_MTYPE_OF_KIND) or attribute.mtype in _KIND_OF_MTYPE:
        message.kind = schema_pb2.Member.Kind.Value(attribute.kind.upper())
    _write_plain(attribute, message)


def _write_function(function: Function, message: Any, dialect: Dialect) -> None:
    if function.signature:
        write_signature(function.signature, message)
    for overload in function.overloads:
        write_signature(overload, message.overload.add())
    if function.binding != "instance":
        message.method_kind = schema_pb2.Method.Kind.Value(function.binding.upper())
    if function.mtype:
        message.mtype = _type_text(function.mtype, dialect)
    _write_plain(function, message)


def _type_text(name: str, dialect: Dialect) -> str:
    """The tensorflow dialect keeps a type's text whole, because its eras spell it differently."""
    return name if dialect == "tensorflow" else f"<class '{name}'>"


def canonical_descriptor(data: bytes) -> bytes:
    """Without custom options, which the text form can't hold."""
    descriptor = descriptor_pb2.DescriptorProto.FromString(data)
    descriptor.DiscardUnknownFields()
    return descriptor.SerializeToString(deterministic=True)


def parse(data: bytes, label: str, dialect: Dialect) -> Namespace:
    text = decode(data, label)
    _limit_nesting(text, label)
    try:
        message = text_format.Parse(text, schema_pb2.Object())
    except text_format.ParseError as error:
        reason = re.sub(r"^\d+:\d+ : ('.*': )?", "", str(error))[:200]
        line = error.GetLine() or text.count("\n") + 1
        raise ApicompatError(f"{label}:{line}: malformed golden: {reason}") from None
    except (ValueError, TypeError) as error:
        raise ApicompatError(f"{label}:1: malformed golden: {str(error)[:200]}") from None
    reader = _Reader(dialect)
    try:
        return reader.namespace(message)
    except ValueError as error:
        named = re.search(rf"""name\s*:\s*["']{re.escape(reader.at)}["']""", text)
        line = text.count("\n", 0, named.start() if named else 0) + 1
        raise ApicompatError(f"{label}:{line}: malformed golden: {error}") from None


def _limit_nesting(text: str, label: str) -> None:
    if "tf_proto" in text:  # nothing else in the schema nests
        depth = 0
        for bracket in re.findall(r"[{}<>]", _STRINGS_AND_COMMENTS.sub("", text)):
            depth += 1 if bracket in "{<" else -1
            if depth > MAX_NESTING:
                raise ApicompatError(f"{label}:1: nested deeper than the limit of {MAX_NESTING}")


class _Reader:
    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self.at = ""  # the member being read, for an error to point at

    def namespace(self, message: schema_pb2.Object) -> Namespace:
        bodies = [field.name for field, _ in message.ListFields() if field.name != "path"]
        if not all(message.path.split(".")) or len(bodies) != 1:
            raise ValueError("it needs a path and one of tf_module, tf_class and tf_proto")
        if bodies == ["tf_proto"]:
            descriptor = message.tf_proto.descriptor.SerializePartialToString(deterministic=True)
            return Class(message.path, descriptor=descriptor)
        body = getattr(message, bodies[0])
        members: dict[str, Member] = {}
        listed: list[Member] = [
            *map(self.attribute, body.member),
            *map(self.function, body.member_method),
        ]
        for member in listed:
            self.at = member.name
            if members.setdefault(member.name, member) is not member:
                raise ValueError(f"member {member.name!r} is listed twice")
        if bodies == ["tf_module"]:
            return Module(message.path, members, **_read_plain(Module, body))
        self.at = ""
        bases = tuple(map(self.type_name, body.is_instance))
        return Class(message.path, members, bases, **_read_plain(Class, body))

    def type_name(self, text: str) -> str:
        if self.dialect == "tensorflow":
            return text
        if match := _CLASS_TEXT.fullmatch(text):
            return match[1]
        raise ValueError(f"{text!r} is not \"<class 'name'>\"")

    def name(self, message: Any) -> str:
        if not message.HasField("name"):
            raise ValueError("a member has no name")
        self.at = str(message.name)
        return self.at

    def attribute(self, message: Any) -> Attribute:
        name = self.name(message)
        mtype = self.type_name(message.mtype) if message.mtype else None
        kind = schema_pb2.Member.Kind.Name(message.kind).lower()
        if mtype in _KIND_OF_MTYPE and not message.HasField("kind"):
            kind, mtype = _KIND_OF_MTYPE[mtype], None
        return Attribute(name, cast(AttributeKind, kind), mtype, **_read_plain(Attribute, message))

    def function(self, message: Any) -> Function:
        name = self.name(message)
        described = message.argspec or message.annotation or message.kwonlyarg or message.returns
        return Function(
            name,
            read_signature(message) if described else None,
            tuple(map(read_signature, message.overload)),
            cast(Binding, schema_pb2.Method.Kind.Name(message.method_kind).lower()),
            mtype=self.type_name(message.mtype) if message.mtype else None,
            **_read_plain(Function, message),
        )


def _read_plain(kind: type, message: Any) -> dict[str, Any]:
    values = {field: getattr(message, stored) for field, stored in _PLAIN[kind].items()}
    return {
        field: value if isinstance(value, str | bool) else tuple(value)
        for field, value in values.items()
        if value
    }
