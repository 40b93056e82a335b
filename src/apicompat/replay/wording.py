"""A changed call in words. A value may be a secret, so only what the source spells is shown."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from apicompat.model.paths import name_of, parent_of
from apicompat.replay.comparison import ORDER, PRINTED, RESULT, Change, Difference, Step
from apicompat.replay.records import UNNAMED, Argument, Call
from apicompat.replay.values import Value
from apicompat.resolve.wording import first_difference, with_article

IsSpelled = Callable[[str], bool]

_LONGEST_VALUE = 80
_LONGEST_ARGUMENT = 120
_MOST_ITEMS = 12
_CONTEXT = 20  # characters before the first that differs
_NOW = {"returned": "returns", "yielded": "yields", "ended": "ends", "raised": "raises"}
_OPERATORS = {
    **{
        f"__{name}__": name + "({0})"
        for name in ("str", "repr", "len", "bool", "hash", "iter", "next")
    },
    "__call__": "{0}({1})",
    "__contains__": "{1} in {0}",
    "__eq__": "{0} == {1}",
    "__getitem__": "{0}[{1}]",
}
_BRACKETS = {"list": "[]", "tuple": "()", "dict": "{}", "set": "{}"}


class Sentence(NamedTuple):
    text: str
    code: tuple[str, ...]  # the parts of it that are


def sentence(change: Change, is_spelled: IsSpelled) -> Sentence:
    call = _call(change.old, change.earlier, is_spelled)
    old, new, difference = change.old, change.new, change.difference
    place = ""
    if difference is None or old.ending != new.ending:
        was, now = _ending(old, is_spelled), _ending(new, is_spelled)
        part: Step = RESULT
    else:
        part, *steps = difference.steps
        if part == RESULT and _is_shown_whole(old.result, new.result, is_spelled):
            difference, steps = Difference((), old.result, new.result), []
        was, now = _both(difference.old, difference.new, is_spelled)
        place = "".join(_step(each, is_spelled) for each in steps)
    if part == PRINTED:
        words = ["printed", was, "and now prints", now]
    elif part != RESULT:
        name = f"args[{part}]" if str(part).isdigit() else _word(str(part), is_spelled)
        place = name + place
        words = ["left", place, "as", was, "and now leaves it as", now]
    elif place:
        words = [_NOW[new.ending], "a result whose", place, "was", was, "and is now", now]
    else:
        words = [old.ending, was, "and now", _NOW[new.ending], now]
    code = [each for each in (call, place, was, now) if not re.match(r"an?(other)? |$", each)]
    return Sentence(" ".join(filter(None, [call, *words])), tuple(code))


def _ending(call: Call, is_spelled: IsSpelled) -> str:
    if call.ending == "raised":
        return class_name(call.result)
    has_none = call.ending == "ended" or name_of(call.path) == "__init__"
    return "" if has_none else _value(call.result, is_spelled)


def class_name(value: Value) -> str:
    return str(value.type).removeprefix(UNNAMED)


def _is_shown_whole(old: Value, new: Value, is_spelled: IsSpelled) -> bool:
    texts = [_exactly(each, is_spelled) for each in (old, new)]
    return texts[0] != texts[1] and all(each and len(each) <= _LONGEST_VALUE for each in texts)


def _both(old: Value, new: Value, is_spelled: IsSpelled) -> tuple[str, str]:
    """The second says where they differ, unless both are there to see."""
    was, now = _value(old, is_spelled), _value(new, is_spelled)
    if _is_shown_whole(old, new, is_spelled) or old.kind != new.kind or old.type != new.type:
        return was, now
    if old.kind == "text":
        index = first_difference(old.text, new.text)
        start = max(index - _CONTEXT, 0)
        was, now = (_value(each, is_spelled, start) for each in (old, new))
        if _exactly(new, is_spelled) and _exactly(old, is_spelled):
            return was, now
        return was, f"{now}, which differs from index {index} on"
    if old.kind == "sequence":
        return was, f"{now}, which differs from index {first_difference(old.items, new.items)} on"
    if old.kind == "mapping":
        before, after = old.items[::2], new.items[::2]
        for word, keys, others in ("without", before, after), ("with", after, before):
            if key := next((each for each in keys if each not in others), None):
                return was, f"{now}, {word} the key {_brief(key, is_spelled)}"
    return was, now if now != was else f"another {class_name(new)}"


def _value(value: Value, is_spelled: IsSpelled, start: int = 0) -> str:
    """Of a long text, the stretch from `start` on."""
    text = _exactly(value, is_spelled)
    if text and (len(text) <= _LONGEST_VALUE or value.kind == "plain"):
        return text[: 2 * _LONGEST_VALUE]
    if text and value.kind == "text":
        stretch = value._replace(text=value.text[start : start + _LONGEST_VALUE])
        is_cut = start + _LONGEST_VALUE < len(value.text)
        return f"{'...' * bool(start)}{_text(stretch)}{'...' * is_cut}"
    noun = with_article(class_name(value) or "value")
    if value.kind == "text":
        return f"{noun} of length {len(value.text)}"
    if value.kind in ("sequence", "set", "mapping"):
        return f"{noun} of length {len(value.items) // (2 if value.kind == 'mapping' else 1)}"
    return noun


def _exactly(value: Value, is_spelled: IsSpelled) -> str | None:
    """As Python would have it written, if all of it can be."""
    if value.kind == "plain":
        return value.text
    if value.kind == "name":
        return ".".join(filter(None, (class_name(value), _word(value.text, is_spelled))))
    if value.kind == "text":
        return _text(value) if is_spelled(value.text) else None
    if value.kind in ("object", "unknown") or len(value.items) > 2 * _MOST_ITEMS:
        return None
    items = [_exactly(each, is_spelled) or "" for each in value.items]
    return _container(value, items) if all(items) else None


def _text(value: Value) -> str:
    if value.type in ("bytes", "bytearray"):
        return repr(value.text.encode("latin-1", "replace"))
    return repr(value.text) if value.type == "str" else f"{name_of(value.type)}({value.text!r})"


def _container(value: Value, items: list[str]) -> str:
    if value.kind == "mapping":
        items = [f"{key}: {each}" for key, each in zip(items[::2], items[1::2], strict=True)]
    inside = ", ".join(sorted(items) if value.kind == "set" else items)
    if value.type == "tuple" and len(items) == 1:
        inside += ","
    if value.kind == "sequence" and value.type not in (*_BRACKETS, "collections.deque"):
        return f"{name_of(value.type)}({inside})"
    if value.type not in _BRACKETS or (value.kind == "set" and not items):
        listed = f"{{{inside}}}" if value.kind == "mapping" else f"[{inside}]"
        return f"{name_of(value.type)}({listed})"
    return _BRACKETS[value.type][0] + inside + _BRACKETS[value.type][1]


def _brief(value: Value, is_spelled: IsSpelled) -> str:
    """For an argument. What can't be shown stands as its class, in angle brackets."""
    text = _exactly(value, is_spelled)
    if text is None and value.items and len(value.items) <= _MOST_ITEMS:
        text = _container(value, [_brief(each, is_spelled) for each in value.items])
    if text and len(text) <= _LONGEST_ARGUMENT:
        return text
    if text and value.kind == "text":
        return _value(value, is_spelled)
    if value.type == "function" and value.text.isidentifier():
        return _word(value.text, is_spelled)
    length = f" of length {len(value.text)}" if value.kind == "text" else ""
    return f"<{name_of(class_name(value)) or 'value'}{length}>"


def _word(name: str, is_spelled: IsSpelled) -> str:
    return name if is_spelled(name) else "<name>"


def _step(step: Step, is_spelled: IsSpelled) -> str:
    if isinstance(step, Value):
        return f"[{_brief(step, is_spelled)}]"
    if step == ORDER:
        return ".keys()"
    if isinstance(step, int):
        return f"[{step}]"
    return f".{step}" if step.endswith(("()", "__self__")) else f".{_word(step, is_spelled)}"


def _call(call: Call, earlier: Sequence[Call], is_spelled: IsSpelled) -> str:
    arguments = list(call.arguments)
    name = name_of(call.of_result or call.path)
    if call.form == "function":
        callee = f"{call.path}(...)" if call.of_result else call.path
        return f"{callee}({_listed(arguments, is_spelled)})"
    if call.form == "class method" or name == "__init__":
        callee = parent_of(call.path) if name in ("__init__", "__new__") else call.path
        return f"{callee}({_listed(arguments[1:], is_spelled)})"
    receiver = _receiver(call, earlier, is_spelled)
    listed = _listed(arguments[1:], is_spelled)
    if call.form == "property":
        return f"{receiver}.{name} = {listed}" if listed else f"{receiver}.{name}"
    return _OPERATORS.get(name, "{0}.{2}({1})").format(receiver, listed, name)


def _receiver(call: Call, earlier: Sequence[Call], is_spelled: IsSpelled) -> str:
    """The call that has made the object, unless that has been used since."""
    for index, each in reversed(list(enumerate(earlier))):
        if each.made == call.receiver and each.path:
            return _call(each, earlier[:index], is_spelled)
        if each.receiver == call.receiver and not _leaves_alone(each):
            break
    return _brief(call.arguments[0].before, is_spelled) if call.arguments else "<object>"


def _leaves_alone(call: Call) -> bool:
    return all(each.before == each.after for each in call.arguments[:1])


def _listed(arguments: Sequence[Argument], is_spelled: IsSpelled) -> str:
    texts = []
    for each in arguments:
        if each.passed == "positional":
            texts.append(_brief(each.before, is_spelled))
        elif each.passed == "keyword":
            texts.append(f"{_word(each.name, is_spelled)}={_brief(each.before, is_spelled)}")
    return ", ".join(texts)
