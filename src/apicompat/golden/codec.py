"""One module, class or distribution, to and from the text of its golden."""

from __future__ import annotations

import dataclasses
import functools
import re
from typing import Any, cast

from google.protobuf import descriptor_pb2, text_format

from apicompat.golden import schema_pb2
from apicompat.golden.argspec import (
    read_forwarded,
    read_signature,
    write_forwarded,
    write_signature,
)
from apicompat.golden.lines import read_lines, write_lines
from apicompat.model.api import (
    Attribute,
    AttributeKind,
    Class,
    Dialect,
    Function,
    Golden,
    Member,
    MethodKind,
    Module,
    Signature,
    definitions_of,
    one_member,
)
from apicompat.model.distribution import Distribution
from apicompat.model.parsing import parse_type, parse_type_parameter, parse_value
from apicompat.system.errors import ApicompatError
from apicompat.system.files import decode

MAX_NESTING = 64
# The mtype tells these kinds, so they need no line of their own.
_MTYPE_OF_KIND = {
    "class": "type",
    "module": "module",
    "function": "function",
    "property": "property",
}
_KIND_OF_MTYPE = {mtype: kind for kind, mtype in _MTYPE_OF_KIND.items()}
# By each part of a descriptor, the highest field that the oldest supported protobuf knows.
_LAST_KNOWN_FIELDS = {
    "DescriptorProto": 10,
    "EnumDescriptorProto": 5,
    "EnumOptions": 7,
    "EnumValueDescriptorProto": 3,
    "EnumValueOptions": 3,
    "FeatureSet": 6,
    "FieldDescriptorProto": 17,
    "FieldOptions": 21,
    "MessageOptions": 12,
    "OneofDescriptorProto": 2,
    "OneofOptions": 1,
}
_DESCRIPTOR = re.compile(r"^\s*tf_proto\b", re.MULTILINE)
_ESCAPE = re.compile(r"\\(.)")  # as of a quote; a golden with any other is left to protobuf
_CLASS_TEXT = re.compile(r"<class '(.+)'>")
_STRINGS_AND_COMMENTS = re.compile(r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|#.*""")


def render(golden: Golden, dialect: Dialect) -> bytes:
    return _print(_message(golden, dialect), dialect)


def is_rendering(data: bytes, golden: Golden, dialect: Dialect) -> bool:
    """Whether the bytes are this golden's text, found without parsing them."""
    message = _message(golden, dialect)
    # `str` is much the quicker, but how it escapes depends on protobuf's version and backend.
    return data == str(message).encode() or data == _print(message, dialect)


def canonical_descriptor(data: bytes) -> bytes:
    """Without custom options, which the text form can't hold."""
    descriptor = descriptor_pb2.DescriptorProto.FromString(data)
    descriptor.DiscardUnknownFields()
    _clear_later_fields(descriptor)
    return descriptor.SerializePartialToString(deterministic=True)


def _clear_later_fields(message: Any) -> None:
    """Or a golden would depend on which protobuf apicompat is installed with."""
    last = _LAST_KNOWN_FIELDS.get(message.DESCRIPTOR.name)
    for field, value in message.ListFields():
        if last and field.number > last:
            message.ClearField(field.name)
        elif field.message_type:
            for part in [value] if hasattr(value, "ListFields") else value:
                _clear_later_fields(part)


def _print(message: schema_pb2.Object, dialect: Dialect) -> bytes:
    return text_format.MessageToString(message, as_utf8=dialect != "tensorflow").encode()


def _message(golden: Golden, dialect: Dialect) -> schema_pb2.Object:
    message = schema_pb2.Object(path=golden.path)
    body: Any
    if isinstance(golden, Distribution):
        write_lines(golden, message.distribution)
        return message
    if isinstance(golden, Module):
        body = message.tf_module
    elif golden.descriptor is not None:
        message.tf_proto.descriptor.ParseFromString(golden.descriptor)
        return message
    else:
        body = message.tf_class
        body.is_instance.extend(_class_text(base, dialect) for base in golden.bases)
    body.SetInParent()
    write_lines(golden, body)
    for name in sorted(golden.members):
        for member in definitions_of(golden.members[name]):
            if isinstance(member, Function):
                _write_function(member, body.member_method.add(name=name), dialect)
            else:
                _write_attribute(member, body.member.add(name=name), dialect)
    return message


def _write_attribute(attribute: Attribute, message: Any, dialect: Dialect) -> None:
    if mtype := attribute.mtype or _MTYPE_OF_KIND.get(attribute.kind):
        message.mtype = _class_text(mtype, dialect)
    if attribute.kind not in ("value", *_MTYPE_OF_KIND) or attribute.mtype in _KIND_OF_MTYPE:
        message.kind = schema_pb2.Member.Kind.Value(attribute.kind.upper())
    if attribute.content:
        message.value = str(attribute.content)
    write_lines(attribute, message)


def _write_function(function: Function, message: Any, dialect: Dialect) -> None:
    if function.signature:
        write_signature(function.signature, message)
    if function.forwarded is not None:
        write_forwarded(function.forwarded, message)
    for overload in function.overloads:
        write_signature(overload, message.overload.add(deprecated=overload.deprecated or None))
    if function.method_kind != "instance":
        message.method_kind = schema_pb2.Method.Kind.Value(function.method_kind.upper())
    if function.mtype:
        message.mtype = _class_text(function.mtype, dialect)
    write_lines(function, message)


def _class_text(name: str, dialect: Dialect) -> str:
    """The tensorflow dialect keeps a class's text whole, because its eras spell it differently."""
    return name if dialect == "tensorflow" else f"<class '{name}'>"


def parse(data: bytes, label: str, dialect: Dialect) -> Golden:
    text = decode(data, label)
    message = _parse_printed(text) or _parse_message(text, label)
    reader = _Reader(dialect)
    try:
        return reader.namespace(message)
    except ValueError as error:
        named = re.search(rf"""name\s*:\s*["']{re.escape(reader.member_name)}["']""", text)
        line = text.count("\n", 0, named.start() if named else 0) + 1
        raise ApicompatError(f"{label}:{line}: malformed golden: {error}") from None


def _parse_printed(text: str) -> schema_pb2.Object | None:
    """For a text that is just as protobuf prints it, whose own parser takes ten times as long."""
    if "tf_proto" in text:
        return None
    message = schema_pb2.Object()
    holders: list[Any] = [message]
    try:
        for line in text.split("\n")[:-1]:
            name, _, value = line.lstrip().partition(": ")
            if name == "}":
                holders.pop()
            elif not value:
                field = getattr(holders[-1], name.removesuffix(" {"))
                holders.append(field.add() if hasattr(field, "add") else field)
                holders[-1].SetInParent()
            elif hasattr(field := getattr(holders[-1], name), "append"):
                field.append(_scalar(value))
            else:
                setattr(holders[-1], name, _scalar(value))
    except (AttributeError, IndexError, TypeError, ValueError):
        return None
    return message if str(message) == text else None


@functools.lru_cache(maxsize=4096)
def _scalar(text: str) -> object:
    if text.startswith('"'):
        return _ESCAPE.sub(r"\1", text[1:-1])
    return int(text) if text.isdigit() else {"true": True}.get(text, text)


def _parse_message(text: str, label: str) -> schema_pb2.Object:
    is_descriptor = _DESCRIPTOR.search(text) is not None
    if "tf_proto" in text:  # nothing else in the schema nests
        _limit_nesting(text, label)
    try:  # a later protobuf may have written the descriptor
        return text_format.Parse(text, schema_pb2.Object(), allow_unknown_field=is_descriptor)
    except text_format.ParseError as error:
        reason = re.sub(r"^\d+:\d+ : ('.*': )?", "", str(error))[:200]
        line = error.GetLine() or text.count("\n") + 1
        raise ApicompatError(f"{label}:{line}: malformed golden: {reason}") from None
    except (ValueError, TypeError) as error:
        raise ApicompatError(f"{label}:1: malformed golden: {str(error)[:200]}") from None


def _limit_nesting(text: str, label: str) -> None:
    depth = 0
    for bracket in re.findall(r"[{}<>]", _STRINGS_AND_COMMENTS.sub("", text)):
        depth += 1 if bracket in "{<" else -1
        if depth > MAX_NESTING:
            raise ApicompatError(f"{label}:1: nested deeper than the limit of {MAX_NESTING}")


class _Reader:
    """Its methods raise ValueError for what the schema allows and the model doesn't."""

    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self.member_name = ""  # the one being read, for an error to point at

    def namespace(self, message: schema_pb2.Object) -> Golden:
        bodies = [field.name for field, _ in message.ListFields() if field.name != "path"]
        if not all(message.path.split(".")) or len(bodies) != 1:
            raise ValueError(
                "it needs a path and one of tf_module, tf_class, tf_proto and distribution"
            )
        if bodies == ["distribution"]:
            return Distribution(message.path, **read_lines(Distribution, message.distribution))
        if bodies == ["tf_proto"]:
            descriptor = message.tf_proto.descriptor.SerializePartialToString()
            return Class(message.path, descriptor=canonical_descriptor(descriptor))
        if bodies == ["tf_module"]:
            members = self._members(message.tf_module)
            return Module(message.path, members, **read_lines(Module, message.tf_module))
        bases = tuple(map(self._class_name, message.tf_class.is_instance))
        lines = read_lines(Class, message.tf_class)
        return Class(message.path, self._members(message.tf_class), bases, **lines)

    def _members(self, body: Any) -> dict[str, Member]:
        members: dict[str, Member] = {}
        for messages, read in (body.member, self._attribute), (body.member_method, self._function):
            for message in messages:
                if not message.HasField("name"):
                    raise ValueError("a member has no name")
                self.member_name = message.name
                member = read(message)
                if message.name in members:
                    member = _with_definition(members[message.name], member)
                members[message.name] = member
        return members

    def _class_name(self, text: str) -> str:
        if self.dialect == "tensorflow":
            return text
        if match := _CLASS_TEXT.fullmatch(text):
            return match[1]
        raise ValueError(f"{text!r} is not \"<class 'name'>\"")

    def _attribute(self, message: Any) -> Attribute:
        mtype = self._class_name(message.mtype) if message.mtype else None
        kind = schema_pb2.Member.Kind.Name(message.kind).lower()
        if mtype in _KIND_OF_MTYPE and not message.HasField("kind"):
            kind, mtype = _KIND_OF_MTYPE[mtype], None
        fields = read_lines(Attribute, message) | _read_value_line(kind, message.value)
        return Attribute(message.name, cast(AttributeKind, kind), mtype, **fields)

    def _function(self, message: Any) -> Function:
        has_signature = (
            message.argspec or message.annotation or message.kwonlyarg or message.returns
        )
        return Function(
            message.name,
            read_signature(message) if has_signature else None,
            tuple(map(_read_overload, message.overload)),
            cast(MethodKind, schema_pb2.Method.Kind.Name(message.method_kind).lower()),
            mtype=self._class_name(message.mtype) if message.mtype else None,
            forwarded=read_forwarded(message),
            **read_lines(Function, message),
        )


def _read_overload(message: Any) -> Signature:
    signature = read_signature(message)
    return dataclasses.replace(signature, deprecated=True) if message.deprecated else signature


def _with_definition(member: Member, another: Member) -> Member:
    """A name may be listed again only under another condition."""
    definitions = [*definitions_of(member), another]
    conditions = {each.when for each in definitions}
    if None in conditions or len(conditions) < len(definitions):
        raise ValueError(f"member {member.name!r} is listed twice")
    return one_member(definitions)


def _read_value_line(kind: str, text: str) -> dict[str, Any]:
    """Three fields share the line, and the attribute's kind says which one it holds."""
    if not text:
        return {}
    if kind == "type_alias":
        return {"aliased_type": parse_type(text)}
    if kind == "type_variable":
        return {"type_parameter": parse_type_parameter(text)}
    return {"value": parse_value(text)}
