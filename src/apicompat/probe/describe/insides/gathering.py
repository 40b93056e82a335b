"""The parts of `Insides`, put together."""

from __future__ import annotations

from ....model.insides import Insides
from ...runtime.modules import OwnModules
from ...runtime.secrets import Secrets
from ..described import DescribedMembers
from ..inventory import Inventory
from .contents import module_contents, module_files, private_members
from .messages import written_messages
from .results import Results
from .roots import roots_of
from .served import ask_for_names
from .statements import read_statements


def gather_insides(inventory: Inventory, members: DescribedMembers, secrets: Secrets) -> Insides:
    imported = OwnModules(inventory.source.owns).by_name()
    answers = {path: ask_for_names(module) for path, module in imported.items()}
    files = module_files(inventory.source, imported)
    method_calls, assigned_attributes = read_statements(files.values())
    messages = written_messages(inventory, members)
    for module, answered in answers.items():
        for name, answer in answered.items():
            if answer.message:
                messages[f"{module}.{name}"] = answer.message
    return Insides(
        modules=module_contents(files, imported, answers, secrets),
        private_members=private_members(inventory, secrets),
        assigned_attributes=assigned_attributes,
        method_calls=method_calls,
        results=Results(inventory, members).of_members(),
        roots=roots_of(inventory, messages),
        messages={path: secrets.as_written(text) for path, text in messages.items()},
    )
