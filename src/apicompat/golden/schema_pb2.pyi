from google.protobuf import descriptor_pb2 as _descriptor_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Object(_message.Message):
    __slots__ = ("path", "tf_module", "tf_class", "tf_proto", "distribution")
    PATH_FIELD_NUMBER: _ClassVar[int]
    TF_MODULE_FIELD_NUMBER: _ClassVar[int]
    TF_CLASS_FIELD_NUMBER: _ClassVar[int]
    TF_PROTO_FIELD_NUMBER: _ClassVar[int]
    DISTRIBUTION_FIELD_NUMBER: _ClassVar[int]
    path: str
    tf_module: Module
    tf_class: Class
    tf_proto: Proto
    distribution: Distribution
    def __init__(self, path: _Optional[str] = ..., tf_module: _Optional[_Union[Module, _Mapping]] = ..., tf_class: _Optional[_Union[Class, _Mapping]] = ..., tf_proto: _Optional[_Union[Proto, _Mapping]] = ..., distribution: _Optional[_Union[Distribution, _Mapping]] = ...) -> None: ...

class Module(_message.Message):
    __slots__ = ("has_all", "deprecated", "unverified", "py_typed", "public", "says_private", "member", "member_method")
    HAS_ALL_FIELD_NUMBER: _ClassVar[int]
    DEPRECATED_FIELD_NUMBER: _ClassVar[int]
    UNVERIFIED_FIELD_NUMBER: _ClassVar[int]
    PY_TYPED_FIELD_NUMBER: _ClassVar[int]
    PUBLIC_FIELD_NUMBER: _ClassVar[int]
    SAYS_PRIVATE_FIELD_NUMBER: _ClassVar[int]
    MEMBER_FIELD_NUMBER: _ClassVar[int]
    MEMBER_METHOD_FIELD_NUMBER: _ClassVar[int]
    has_all: bool
    deprecated: bool
    unverified: bool
    py_typed: bool
    public: str
    says_private: bool
    member: _containers.RepeatedCompositeFieldContainer[Member]
    member_method: _containers.RepeatedCompositeFieldContainer[Method]
    def __init__(self, has_all: bool = ..., deprecated: bool = ..., unverified: bool = ..., py_typed: bool = ..., public: _Optional[str] = ..., says_private: bool = ..., member: _Optional[_Iterable[_Union[Member, _Mapping]]] = ..., member_method: _Optional[_Iterable[_Union[Method, _Mapping]]] = ...) -> None: ...

class Class(_message.Message):
    __slots__ = ("is_instance", "passes_for", "form", "class_option", "type_parameter", "match_arg", "deprecated", "unstable", "extra_items", "unexported", "unverified", "generic_in_stub", "implemented_member", "refused_method", "served_name", "member", "member_method")
    IS_INSTANCE_FIELD_NUMBER: _ClassVar[int]
    PASSES_FOR_FIELD_NUMBER: _ClassVar[int]
    FORM_FIELD_NUMBER: _ClassVar[int]
    CLASS_OPTION_FIELD_NUMBER: _ClassVar[int]
    TYPE_PARAMETER_FIELD_NUMBER: _ClassVar[int]
    MATCH_ARG_FIELD_NUMBER: _ClassVar[int]
    DEPRECATED_FIELD_NUMBER: _ClassVar[int]
    UNSTABLE_FIELD_NUMBER: _ClassVar[int]
    EXTRA_ITEMS_FIELD_NUMBER: _ClassVar[int]
    UNEXPORTED_FIELD_NUMBER: _ClassVar[int]
    UNVERIFIED_FIELD_NUMBER: _ClassVar[int]
    GENERIC_IN_STUB_FIELD_NUMBER: _ClassVar[int]
    IMPLEMENTED_MEMBER_FIELD_NUMBER: _ClassVar[int]
    REFUSED_METHOD_FIELD_NUMBER: _ClassVar[int]
    SERVED_NAME_FIELD_NUMBER: _ClassVar[int]
    MEMBER_FIELD_NUMBER: _ClassVar[int]
    MEMBER_METHOD_FIELD_NUMBER: _ClassVar[int]
    is_instance: _containers.RepeatedScalarFieldContainer[str]
    passes_for: _containers.RepeatedScalarFieldContainer[str]
    form: str
    class_option: _containers.RepeatedScalarFieldContainer[str]
    type_parameter: _containers.RepeatedScalarFieldContainer[str]
    match_arg: _containers.RepeatedScalarFieldContainer[str]
    deprecated: bool
    unstable: bool
    extra_items: str
    unexported: bool
    unverified: bool
    generic_in_stub: bool
    implemented_member: _containers.RepeatedScalarFieldContainer[str]
    refused_method: _containers.RepeatedScalarFieldContainer[str]
    served_name: _containers.RepeatedScalarFieldContainer[str]
    member: _containers.RepeatedCompositeFieldContainer[Member]
    member_method: _containers.RepeatedCompositeFieldContainer[Method]
    def __init__(self, is_instance: _Optional[_Iterable[str]] = ..., passes_for: _Optional[_Iterable[str]] = ..., form: _Optional[str] = ..., class_option: _Optional[_Iterable[str]] = ..., type_parameter: _Optional[_Iterable[str]] = ..., match_arg: _Optional[_Iterable[str]] = ..., deprecated: bool = ..., unstable: bool = ..., extra_items: _Optional[str] = ..., unexported: bool = ..., unverified: bool = ..., generic_in_stub: bool = ..., implemented_member: _Optional[_Iterable[str]] = ..., refused_method: _Optional[_Iterable[str]] = ..., served_name: _Optional[_Iterable[str]] = ..., member: _Optional[_Iterable[_Union[Member, _Mapping]]] = ..., member_method: _Optional[_Iterable[_Union[Method, _Mapping]]] = ...) -> None: ...

class Proto(_message.Message):
    __slots__ = ("descriptor",)
    DESCRIPTOR_FIELD_NUMBER: _ClassVar[int]
    descriptor: _descriptor_pb2.DescriptorProto
    def __init__(self, descriptor: _Optional[_Union[_descriptor_pb2.DescriptorProto, _Mapping]] = ...) -> None: ...

class Member(_message.Message):
    __slots__ = ("name", "mtype", "kind", "alias_of", "annotation", "value", "wire_name", "required", "read_only", "deletable", "is_abstract", "attribute", "deprecated", "unstable", "unlisted", "is_async", "implicit_export", "unverified", "when", "item", "deprecated_setter", "deprecated_deleter")
    class Kind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        VALUE: _ClassVar[Member.Kind]
        INSTANCE: _ClassVar[Member.Kind]
        FIELD: _ClassVar[Member.Kind]
        KEY: _ClassVar[Member.Kind]
        ENUM_MEMBER: _ClassVar[Member.Kind]
        TYPE_ALIAS: _ClassVar[Member.Kind]
        TYPE_VARIABLE: _ClassVar[Member.Kind]
    VALUE: Member.Kind
    INSTANCE: Member.Kind
    FIELD: Member.Kind
    KEY: Member.Kind
    ENUM_MEMBER: Member.Kind
    TYPE_ALIAS: Member.Kind
    TYPE_VARIABLE: Member.Kind
    NAME_FIELD_NUMBER: _ClassVar[int]
    MTYPE_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    ALIAS_OF_FIELD_NUMBER: _ClassVar[int]
    ANNOTATION_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    WIRE_NAME_FIELD_NUMBER: _ClassVar[int]
    REQUIRED_FIELD_NUMBER: _ClassVar[int]
    READ_ONLY_FIELD_NUMBER: _ClassVar[int]
    DELETABLE_FIELD_NUMBER: _ClassVar[int]
    IS_ABSTRACT_FIELD_NUMBER: _ClassVar[int]
    ATTRIBUTE_FIELD_NUMBER: _ClassVar[int]
    DEPRECATED_FIELD_NUMBER: _ClassVar[int]
    UNSTABLE_FIELD_NUMBER: _ClassVar[int]
    UNLISTED_FIELD_NUMBER: _ClassVar[int]
    IS_ASYNC_FIELD_NUMBER: _ClassVar[int]
    IMPLICIT_EXPORT_FIELD_NUMBER: _ClassVar[int]
    UNVERIFIED_FIELD_NUMBER: _ClassVar[int]
    WHEN_FIELD_NUMBER: _ClassVar[int]
    ITEM_FIELD_NUMBER: _ClassVar[int]
    DEPRECATED_SETTER_FIELD_NUMBER: _ClassVar[int]
    DEPRECATED_DELETER_FIELD_NUMBER: _ClassVar[int]
    name: str
    mtype: str
    kind: Member.Kind
    alias_of: str
    annotation: str
    value: str
    wire_name: _containers.RepeatedScalarFieldContainer[str]
    required: bool
    read_only: bool
    deletable: bool
    is_abstract: bool
    attribute: _containers.RepeatedScalarFieldContainer[str]
    deprecated: bool
    unstable: bool
    unlisted: bool
    is_async: bool
    implicit_export: bool
    unverified: bool
    when: str
    item: _containers.RepeatedScalarFieldContainer[str]
    deprecated_setter: bool
    deprecated_deleter: bool
    def __init__(self, name: _Optional[str] = ..., mtype: _Optional[str] = ..., kind: _Optional[_Union[Member.Kind, str]] = ..., alias_of: _Optional[str] = ..., annotation: _Optional[str] = ..., value: _Optional[str] = ..., wire_name: _Optional[_Iterable[str]] = ..., required: bool = ..., read_only: bool = ..., deletable: bool = ..., is_abstract: bool = ..., attribute: _Optional[_Iterable[str]] = ..., deprecated: bool = ..., unstable: bool = ..., unlisted: bool = ..., is_async: bool = ..., implicit_export: bool = ..., unverified: bool = ..., when: _Optional[str] = ..., item: _Optional[_Iterable[str]] = ..., deprecated_setter: bool = ..., deprecated_deleter: bool = ...) -> None: ...

class Method(_message.Message):
    __slots__ = ("name", "path", "argspec", "method_kind", "positional_only", "annotation", "kwonlyarg", "returns", "type_parameter", "overload", "is_async", "is_generator", "is_context_manager", "is_abstract", "mtype", "attribute", "deprecated", "unstable", "unlisted", "implicit_export", "unverified", "when", "forwarded_positional", "forwarded_arg", "forwarded", "forwards_nothing", "deprecated_arg", "names_from_stub", "compiled")
    class Kind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        INSTANCE: _ClassVar[Method.Kind]
        CLASS: _ClassVar[Method.Kind]
        STATIC: _ClassVar[Method.Kind]
    INSTANCE: Method.Kind
    CLASS: Method.Kind
    STATIC: Method.Kind
    NAME_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    ARGSPEC_FIELD_NUMBER: _ClassVar[int]
    METHOD_KIND_FIELD_NUMBER: _ClassVar[int]
    POSITIONAL_ONLY_FIELD_NUMBER: _ClassVar[int]
    ANNOTATION_FIELD_NUMBER: _ClassVar[int]
    KWONLYARG_FIELD_NUMBER: _ClassVar[int]
    RETURNS_FIELD_NUMBER: _ClassVar[int]
    TYPE_PARAMETER_FIELD_NUMBER: _ClassVar[int]
    OVERLOAD_FIELD_NUMBER: _ClassVar[int]
    IS_ASYNC_FIELD_NUMBER: _ClassVar[int]
    IS_GENERATOR_FIELD_NUMBER: _ClassVar[int]
    IS_CONTEXT_MANAGER_FIELD_NUMBER: _ClassVar[int]
    IS_ABSTRACT_FIELD_NUMBER: _ClassVar[int]
    MTYPE_FIELD_NUMBER: _ClassVar[int]
    ATTRIBUTE_FIELD_NUMBER: _ClassVar[int]
    DEPRECATED_FIELD_NUMBER: _ClassVar[int]
    UNSTABLE_FIELD_NUMBER: _ClassVar[int]
    UNLISTED_FIELD_NUMBER: _ClassVar[int]
    IMPLICIT_EXPORT_FIELD_NUMBER: _ClassVar[int]
    UNVERIFIED_FIELD_NUMBER: _ClassVar[int]
    WHEN_FIELD_NUMBER: _ClassVar[int]
    FORWARDED_POSITIONAL_FIELD_NUMBER: _ClassVar[int]
    FORWARDED_ARG_FIELD_NUMBER: _ClassVar[int]
    FORWARDED_FIELD_NUMBER: _ClassVar[int]
    FORWARDS_NOTHING_FIELD_NUMBER: _ClassVar[int]
    DEPRECATED_ARG_FIELD_NUMBER: _ClassVar[int]
    NAMES_FROM_STUB_FIELD_NUMBER: _ClassVar[int]
    COMPILED_FIELD_NUMBER: _ClassVar[int]
    name: str
    path: str
    argspec: str
    method_kind: Method.Kind
    positional_only: int
    annotation: _containers.RepeatedScalarFieldContainer[str]
    kwonlyarg: _containers.RepeatedScalarFieldContainer[str]
    returns: str
    type_parameter: _containers.RepeatedScalarFieldContainer[str]
    overload: _containers.RepeatedCompositeFieldContainer[Overload]
    is_async: bool
    is_generator: bool
    is_context_manager: bool
    is_abstract: bool
    mtype: str
    attribute: _containers.RepeatedScalarFieldContainer[str]
    deprecated: bool
    unstable: bool
    unlisted: bool
    implicit_export: bool
    unverified: bool
    when: str
    forwarded_positional: _containers.RepeatedScalarFieldContainer[str]
    forwarded_arg: _containers.RepeatedScalarFieldContainer[str]
    forwarded: _containers.RepeatedScalarFieldContainer[str]
    forwards_nothing: bool
    deprecated_arg: _containers.RepeatedScalarFieldContainer[str]
    names_from_stub: bool
    compiled: bool
    def __init__(self, name: _Optional[str] = ..., path: _Optional[str] = ..., argspec: _Optional[str] = ..., method_kind: _Optional[_Union[Method.Kind, str]] = ..., positional_only: _Optional[int] = ..., annotation: _Optional[_Iterable[str]] = ..., kwonlyarg: _Optional[_Iterable[str]] = ..., returns: _Optional[str] = ..., type_parameter: _Optional[_Iterable[str]] = ..., overload: _Optional[_Iterable[_Union[Overload, _Mapping]]] = ..., is_async: bool = ..., is_generator: bool = ..., is_context_manager: bool = ..., is_abstract: bool = ..., mtype: _Optional[str] = ..., attribute: _Optional[_Iterable[str]] = ..., deprecated: bool = ..., unstable: bool = ..., unlisted: bool = ..., implicit_export: bool = ..., unverified: bool = ..., when: _Optional[str] = ..., forwarded_positional: _Optional[_Iterable[str]] = ..., forwarded_arg: _Optional[_Iterable[str]] = ..., forwarded: _Optional[_Iterable[str]] = ..., forwards_nothing: bool = ..., deprecated_arg: _Optional[_Iterable[str]] = ..., names_from_stub: bool = ..., compiled: bool = ...) -> None: ...

class Overload(_message.Message):
    __slots__ = ("argspec", "positional_only", "annotation", "kwonlyarg", "returns", "type_parameter", "deprecated")
    ARGSPEC_FIELD_NUMBER: _ClassVar[int]
    POSITIONAL_ONLY_FIELD_NUMBER: _ClassVar[int]
    ANNOTATION_FIELD_NUMBER: _ClassVar[int]
    KWONLYARG_FIELD_NUMBER: _ClassVar[int]
    RETURNS_FIELD_NUMBER: _ClassVar[int]
    TYPE_PARAMETER_FIELD_NUMBER: _ClassVar[int]
    DEPRECATED_FIELD_NUMBER: _ClassVar[int]
    argspec: str
    positional_only: int
    annotation: _containers.RepeatedScalarFieldContainer[str]
    kwonlyarg: _containers.RepeatedScalarFieldContainer[str]
    returns: str
    type_parameter: _containers.RepeatedScalarFieldContainer[str]
    deprecated: bool
    def __init__(self, argspec: _Optional[str] = ..., positional_only: _Optional[int] = ..., annotation: _Optional[_Iterable[str]] = ..., kwonlyarg: _Optional[_Iterable[str]] = ..., returns: _Optional[str] = ..., type_parameter: _Optional[_Iterable[str]] = ..., deprecated: bool = ...) -> None: ...

class Distribution(_message.Message):
    __slots__ = ("name", "requires_python", "dependency", "entry_point", "unread", "extra", "script")
    NAME_FIELD_NUMBER: _ClassVar[int]
    REQUIRES_PYTHON_FIELD_NUMBER: _ClassVar[int]
    DEPENDENCY_FIELD_NUMBER: _ClassVar[int]
    ENTRY_POINT_FIELD_NUMBER: _ClassVar[int]
    UNREAD_FIELD_NUMBER: _ClassVar[int]
    EXTRA_FIELD_NUMBER: _ClassVar[int]
    SCRIPT_FIELD_NUMBER: _ClassVar[int]
    name: str
    requires_python: str
    dependency: _containers.RepeatedScalarFieldContainer[str]
    entry_point: _containers.RepeatedScalarFieldContainer[str]
    unread: _containers.RepeatedScalarFieldContainer[str]
    extra: _containers.RepeatedCompositeFieldContainer[Extra]
    script: _containers.RepeatedCompositeFieldContainer[Script]
    def __init__(self, name: _Optional[str] = ..., requires_python: _Optional[str] = ..., dependency: _Optional[_Iterable[str]] = ..., entry_point: _Optional[_Iterable[str]] = ..., unread: _Optional[_Iterable[str]] = ..., extra: _Optional[_Iterable[_Union[Extra, _Mapping]]] = ..., script: _Optional[_Iterable[_Union[Script, _Mapping]]] = ...) -> None: ...

class Extra(_message.Message):
    __slots__ = ("name", "dependency")
    NAME_FIELD_NUMBER: _ClassVar[int]
    DEPENDENCY_FIELD_NUMBER: _ClassVar[int]
    name: str
    dependency: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, name: _Optional[str] = ..., dependency: _Optional[_Iterable[str]] = ...) -> None: ...

class Script(_message.Message):
    __slots__ = ("name", "unverified", "command", "argparse_command")
    NAME_FIELD_NUMBER: _ClassVar[int]
    UNVERIFIED_FIELD_NUMBER: _ClassVar[int]
    COMMAND_FIELD_NUMBER: _ClassVar[int]
    ARGPARSE_COMMAND_FIELD_NUMBER: _ClassVar[int]
    name: str
    unverified: bool
    command: _containers.RepeatedCompositeFieldContainer[Command]
    argparse_command: _containers.RepeatedCompositeFieldContainer[Command]
    def __init__(self, name: _Optional[str] = ..., unverified: bool = ..., command: _Optional[_Iterable[_Union[Command, _Mapping]]] = ..., argparse_command: _Optional[_Iterable[_Union[Command, _Mapping]]] = ...) -> None: ...

class Command(_message.Message):
    __slots__ = ("name", "hidden", "argument", "option", "alias", "exclusion", "needs_subcommand", "exact_names", "ignores_unknown", "conditional", "partial")
    NAME_FIELD_NUMBER: _ClassVar[int]
    HIDDEN_FIELD_NUMBER: _ClassVar[int]
    ARGUMENT_FIELD_NUMBER: _ClassVar[int]
    OPTION_FIELD_NUMBER: _ClassVar[int]
    ALIAS_FIELD_NUMBER: _ClassVar[int]
    EXCLUSION_FIELD_NUMBER: _ClassVar[int]
    NEEDS_SUBCOMMAND_FIELD_NUMBER: _ClassVar[int]
    EXACT_NAMES_FIELD_NUMBER: _ClassVar[int]
    IGNORES_UNKNOWN_FIELD_NUMBER: _ClassVar[int]
    CONDITIONAL_FIELD_NUMBER: _ClassVar[int]
    PARTIAL_FIELD_NUMBER: _ClassVar[int]
    name: str
    hidden: bool
    argument: _containers.RepeatedCompositeFieldContainer[CommandParameter]
    option: _containers.RepeatedCompositeFieldContainer[CommandParameter]
    alias: _containers.RepeatedScalarFieldContainer[str]
    exclusion: _containers.RepeatedCompositeFieldContainer[Exclusion]
    needs_subcommand: bool
    exact_names: bool
    ignores_unknown: bool
    conditional: bool
    partial: bool
    def __init__(self, name: _Optional[str] = ..., hidden: bool = ..., argument: _Optional[_Iterable[_Union[CommandParameter, _Mapping]]] = ..., option: _Optional[_Iterable[_Union[CommandParameter, _Mapping]]] = ..., alias: _Optional[_Iterable[str]] = ..., exclusion: _Optional[_Iterable[_Union[Exclusion, _Mapping]]] = ..., needs_subcommand: bool = ..., exact_names: bool = ..., ignores_unknown: bool = ..., conditional: bool = ..., partial: bool = ...) -> None: ...

class Exclusion(_message.Message):
    __slots__ = ("member", "required")
    MEMBER_FIELD_NUMBER: _ClassVar[int]
    REQUIRED_FIELD_NUMBER: _ClassVar[int]
    member: _containers.RepeatedScalarFieldContainer[str]
    required: bool
    def __init__(self, member: _Optional[_Iterable[str]] = ..., required: bool = ...) -> None: ...

class CommandParameter(_message.Message):
    __slots__ = ("name", "takes", "required", "repeats", "hidden", "choice", "optional_value", "takes_options", "unlisted_choices", "conditional")
    NAME_FIELD_NUMBER: _ClassVar[int]
    TAKES_FIELD_NUMBER: _ClassVar[int]
    REQUIRED_FIELD_NUMBER: _ClassVar[int]
    REPEATS_FIELD_NUMBER: _ClassVar[int]
    HIDDEN_FIELD_NUMBER: _ClassVar[int]
    CHOICE_FIELD_NUMBER: _ClassVar[int]
    OPTIONAL_VALUE_FIELD_NUMBER: _ClassVar[int]
    TAKES_OPTIONS_FIELD_NUMBER: _ClassVar[int]
    UNLISTED_CHOICES_FIELD_NUMBER: _ClassVar[int]
    CONDITIONAL_FIELD_NUMBER: _ClassVar[int]
    name: _containers.RepeatedScalarFieldContainer[str]
    takes: int
    required: bool
    repeats: bool
    hidden: bool
    choice: _containers.RepeatedScalarFieldContainer[str]
    optional_value: bool
    takes_options: bool
    unlisted_choices: bool
    conditional: bool
    def __init__(self, name: _Optional[_Iterable[str]] = ..., takes: _Optional[int] = ..., required: bool = ..., repeats: bool = ..., hidden: bool = ..., choice: _Optional[_Iterable[str]] = ..., optional_value: bool = ..., takes_options: bool = ..., unlisted_choices: bool = ..., conditional: bool = ...) -> None: ...
