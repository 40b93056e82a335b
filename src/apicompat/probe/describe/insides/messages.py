"""The message with which a deprecated function or class warns."""

from __future__ import annotations

import ast

from ....source.bodies import SOUNDS_LIKE_A_WARNING
from ....source.scopes import AnyDefinition
from ....source.syntax import called_name, statements_in, template_of
from ...inputs.files import definition_at
from ...runtime.objects import inner_function, instance_dict
from ..described import DescribedMembers
from ..inventory import Inventory

_FEWEST_WORDS = 3  # anything shorter is a version, or a name for a helper to put into words


def written_messages(inventory: Inventory, members: DescribedMembers) -> dict[str, str]:
    messages = {}
    for path, described in members.items():
        if described.member.deprecated:
            marked = _marked_message(inner_function(described.value))
            messages[path] = marked or _message_in(described.definition)
    for path, cls in inventory.catalogue.classes.items():
        messages[path] = _marked_message(cls)
    return {path: message for path, message in messages.items() if message}


def _marked_message(value: object) -> str:
    """What `warnings.deprecated` was given."""
    message = instance_dict(value).get("__deprecated__")
    if type(message) is str:
        return message
    return ""


def _message_in(definition: AnyDefinition | None) -> str:
    node = definition and definition_at(definition.file.path, definition.binding.line)
    if not node:
        return ""
    expressions = [each.value for each in statements_in(node.body) if isinstance(each, ast.Expr)]
    for call in (*node.decorator_list, *expressions):
        if not isinstance(call, ast.Call) or not SOUNDS_LIKE_A_WARNING.search(called_name(call)):
            continue
        for argument in (*call.args, *(each.value for each in call.keywords)):
            text = template_of(argument)
            if len(text.split()) >= _FEWEST_WORDS:
                return text
    return ""
