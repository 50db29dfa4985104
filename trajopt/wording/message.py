"""Messages as data: a key of the catalogue, and the values that fill its entry."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, Literal, SupportsIndex, TypeAlias

from trajopt.wording.entries import catalogue

Joint: TypeAlias = Literal["and", "colon", "comma", "line", "nothing", "or", "semicolon", "space"]

_DATA = "_data"  # ends the name of the JSON entry that stands beside a message's text
_EDGE = "\ufdd0"  # a noncharacter, which marks each end of a translated value
_IDLE_SPACE = (
    rf"(?<=[一-鿿）])(?: {_EDGE}+|{_EDGE}+ {_EDGE}*)(?=[一-鿿])"
    rf"|(?<=[，。；：]){_EDGE}+ | {_EDGE}+(?=[，。；：（])"
)
_BEFORE_A_DIGIT = rf"(?<=[一-鿿]){_EDGE}+(?=\d)"


class Message(str):
    """An English text that remembers its `key` and `values`, so that any language can say it.

    A value is a number, another message, or text that is never translated, such as a user's name.
    `+`, `*` and `join` keep the parts of a message. An f-string or a method of `str` loses them.
    """

    key: str
    values: dict[str, Any]

    def __new__(cls, key: str, /, **values: object) -> "Message":
        return known_as(say(key, "en", **values), key, **values)

    def __reduce__(self) -> tuple[Any, ...]:
        return known_as, (str(self), self.key), vars(self)

    def __add__(self, other: str) -> str:
        return join([self, other], "nothing")

    def __radd__(self, other: str) -> str:
        return join([other, self], "nothing")

    def __mul__(self, count: SupportsIndex) -> str:
        return join([self] * count, "nothing")


def known_as(text: str, key: str, /, **values: object) -> Message:
    """Give a message whose English is settled already, such as a library's sentence.

    Other languages use the entry at `key`, if there is one.
    """
    message = str.__new__(Message, text)
    message.key, message.values = key, {name: _plain(value) for name, value in values.items()}
    return message


def term(table: str, name: str) -> Message:
    """Give an identifier, such as a status, that other languages find in a `table` of entries."""
    return known_as(name, f"{table}.{name}")


def join(parts: Iterable[str | None], joint: Joint = "semicolon") -> str:
    """Join the parts that are not empty into one message, which has them as its value `parts`."""
    kept, key = tuple(filter(None, parts)), f"joint.{joint}"
    if len(kept) < 2:
        return kept[0] if kept else ""
    return known_as(catalogue("en")[key].join(kept), key, parts=kept)


def say(key: str, lang: str, /, **values: object) -> str:
    """Give the text at `key`, with its `{placeholders}` filled in."""
    entry = catalogue(lang)[key]
    if lang == "en":
        return entry.format(**values)
    return _respaced(entry.format(**{name: _marked(v, lang) for name, v in values.items()}))


def worded(text: str, lang: str) -> str:
    """Give a message in a language. Any other text stays as it is."""
    if lang != "en" and isinstance(text, Message):
        # A term may have no entry, and a saved message may be from another release.
        with suppress(LookupError, ValueError, TypeError):
            if not text.key.startswith("joint."):
                return say(text.key, lang, **text.values)
            parts = (_marked(part, lang) for part in text.values["parts"])
            return _respaced(catalogue(lang)[text.key].join(parts))
    return str(text)


def shown_name(name: str, lang: str) -> str:
    """Give a name from a problem file. One from a shipped example is translated."""
    return catalogue(lang).get(f"shipped_name.{name}", name)


def mentions(text: object, key: str) -> bool:
    """Tell whether a message, or any part of it, has this key."""
    if isinstance(text, Message):
        return text.key == key or mentions(tuple(text.values.values()), key)
    return isinstance(text, tuple) and any(mentions(part, key) for part in text)


def with_data(tree: Any) -> Any:
    """Give tables and lists for JSON, in which `NAME_data` follows each message called `NAME`."""
    if isinstance(tree, list):
        return [with_data(item) for item in tree]
    if not isinstance(tree, dict):
        return tree
    table = {}
    for name, value in tree.items():
        table[name] = with_data(value)
        if isinstance(value, Message):
            table[name + _DATA] = _to_json(value)
    return table


def with_messages(table: dict[str, Any]) -> dict[str, Any]:
    """Undo `with_data` for one table. A text that differs from its data stays plain."""
    for name in [name for name in table if f"{name}{_DATA}" in table]:
        if (message := _from_json(table.pop(name + _DATA))) == table[name]:
            table[name] = message
    return table


def _to_json(value: object) -> object:
    if isinstance(value, Message):
        values = {name: _to_json(inner) for name, inner in value.values.items()}
        return {"key": value.key, "values": values, "text": str(value)}
    return [*map(_to_json, value)] if isinstance(value, tuple) else value


def _from_json(data: Any) -> object:
    if isinstance(data, Mapping):
        values = {name: _from_json(inner) for name, inner in dict(data["values"]).items()}
        return known_as(data["text"], str(data["key"]), **values)
    return tuple(map(_from_json, data)) if isinstance(data, list) else data


def _plain(value: Any) -> object:
    """Reduce a value to what pickle and JSON can hold."""
    if getattr(value, "ndim", None) == 0:  # one of numpy's numbers
        value = value.item()
    is_parts = isinstance(value, tuple) and all(isinstance(part, str) for part in value)
    return value if is_parts or isinstance(value, str | int | float) else str(value)


def _marked(value: Any, lang: str) -> Any:
    if isinstance(value, Message) and (words := worded(value, lang)) != value:
        return f"{_EDGE}{words}{_EDGE}"
    return value


def _respaced(text: str) -> str:
    """Chinese has a space round Latin letters and digits only, whatever fills a placeholder."""
    return re.sub(_BEFORE_A_DIGIT, " ", re.sub(_IDLE_SPACE, "", text)).replace(_EDGE, "")
