"""Changing the data of a TOML file, and leaving its comments, order and line ends as they are."""

import codecs
import re
import tomllib
import uuid
from collections.abc import Mapping
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Any

import tomlkit
from tomlkit.container import OutOfOrderTableProxy
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, Array, InlineTable, Item, Table

from trajopt.wording import bad_input

SECTIONS = ("obstacles", "zones", "waypoints", "moves", "rows", "lanes", "trailers")  # as [[name]]
ROWS_ON_A_LINE = 4  # a longer list of points gets a line for each

# A removed value becomes the text _GONE. The others are comments: on the header of a removed or an
# added table, at the end of an added table, and on an added key.
_GONE = uuid.uuid4().hex
_REMOVED, _ADDED, _END, _KEY = (f"# {uuid.uuid4().hex}" for _ in range(4))
_COMMENTS = r"(?:[ \t]*#.*\n)*"


def rewritten(content: bytes, wanted: Mapping[str, Any]) -> bytes:
    """Give the `content` of a TOML file, changed as little as possible to hold the `wanted` data.

    Raises:
        ProblemError: The file is written in a way that this change would not survive.
    """
    mark = codecs.BOM_UTF8 if content.startswith(codecs.BOM_UTF8) else b""
    text = content.removeprefix(mark).decode(errors="surrogateescape")  # comments may be GBK
    windows = text.count("\r\n") == text.count("\n") > 0
    text = text.replace("\r\n", "\n") if windows else text
    try:
        text += "\n" * (not text.endswith("\n"))
        for data in (_kept(tomllib.loads(text), wanted), wanted):
            document = tomlkit.parse(text)
            _update_table(document, tomllib.loads(text), data)
            text = _tidied(document.as_string())
        is_right = tomllib.loads(text) == wanted
    except (TOMLKitError, ValueError, TypeError):
        is_right = False
    if not is_right:
        raise bad_input("output.cannot_rewrite")
    return mark + (text.replace("\n", "\r\n") if windows else text).encode(errors="surrogateescape")


def _kept(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, Any]:
    """Give `old` without the tables that become something else, as TOML puts those elsewhere."""
    return {
        key: value
        for key, value in old.items()
        if not (isinstance(value, dict) and key in new and not isinstance(new[key], dict))
    }


def _tidied(text: str) -> str:
    """Cut out the marks. What is removed takes the comments right above it along.

    What is added goes above any comments that it landed under, as those are about what follows.
    """
    top = re.match(_COMMENTS, text)
    head, text = (top[0], text[top.end() :]) if top and _GONE not in top[0] else ("", text)
    text = re.sub(
        rf"(?m)^{_COMMENTS}[ \t]*(?:[^#\n=]+=[ \t]*)?\"{_GONE}\",?[ \t]*(?:#.*)?\n", "", text
    )
    text = re.sub(rf"\"{_GONE}\", *|(?:, *)?\"{_GONE}\"", "", text)
    text = head + re.sub(rf"(?m)^{_COMMENTS}.*{_REMOVED}.*\n*", "", text)
    head, text = text[: len(head)], text[len(head) :]
    loose = rf"(?m)^((?:[ \t]*(?:(?!{_END})#.*)?\n)+)"
    keys = rf"((?:[^#\n]*{_KEY}\n|[^#\n]*\[\n(?:[^#\n]*,\n)+\] *{_KEY}\n)+)"
    text = re.sub(loose + keys, r"\2\1", text).replace(f" {_KEY}", "").replace(_KEY, "")
    tables = rf"((?:\n*.*{_ADDED}\n(?:(?!{_END}).*\n)*(?:{_END}\n)+)+)(?=\n*\S)"
    text = head + re.sub(loose + tables, r"\2\1", text)
    text = re.sub(rf"(?m)^\n*(.*?) *{_ADDED}", r"\n\1", text)
    text = re.sub(rf"(\n*{_END})+\n*\Z", "\n", text)
    return re.sub(rf"({_END}\n*)+", "\n", text)


def _update_table(table: Any, old: Mapping[str, Any], new: Mapping[str, Any]) -> None:
    for key in old.keys() - new.keys():
        _remove(table, key)
    for key, value in new.items():
        if key in old:
            _update(table, key, old[key], value)
        else:
            table[key] = item = _item(key, value)
            if not isinstance(table, InlineTable) and not isinstance(item, Table | AoT):
                item.trivia.comment_ws, item.trivia.comment = " ", _KEY


def _update(holder: Any, key: str | int, old: Any, new: Any) -> None:
    if old == new and isinstance(old, bool) == isinstance(new, bool):
        return
    if isinstance(old, dict) and isinstance(new, dict):
        _update_table(holder[key], old, new)
    elif isinstance(old, list) and isinstance(new, list) and old:
        _update_list(holder[key], old, new)
    else:
        holder[key] = _item(key, new)


def _update_list(items: Any, old: list[Any], new: list[Any]) -> None:
    """Entries that both lists have are not touched. Lists of one length are changed in place."""
    steps: list[Any] = [("replace", 0, len(old), 0, len(new))]
    if len(old) != len(new):
        steps = SequenceMatcher(None, [*map(repr, old)], [*map(repr, new)], False).get_opcodes()
    for _, first, last, new_first, new_last in reversed(steps):
        for index, value in zip_longest(range(first, last), new[new_first:new_last]):
            if value is None:
                _remove(items, index)
            elif index is not None:
                _update(items, index, old[index], value)
        for value in reversed(new[new_first + last - first : new_last]):
            items.insert(last, _section(value) if isinstance(items, AoT) else _inline(value))


def _remove(holder: Any, key: str | int) -> None:
    """Mark a value as removed. tomlkit would take the comments about the next thing with it."""
    item = holder[key]
    if isinstance(holder, InlineTable):
        del holder[str(key)]
    elif isinstance(item, AoT | Table | OutOfOrderTableProxy):
        for inner in range(len(item)) if isinstance(item, AoT) else list(item):
            _remove(item, inner)
        if isinstance(item, Table):
            item.trivia.comment = _REMOVED
    else:
        holder[key] = _GONE


def _item(key: str | int, value: Any) -> Item:
    if key in SECTIONS and isinstance(value, list) and value:
        return AoT([_section(entry) for entry in value])
    return _section(value) if isinstance(value, dict) and key != "cost" else _inline(value)


def _section(values: Mapping[str, Any]) -> Any:
    table = tomlkit.table(is_super_table=False)
    table.update({key: _item(key, value) for key, value in values.items()})
    table.trivia.comment = _ADDED
    return table.add(tomlkit.comment(_END.removeprefix("# ")))


def _inline(value: Any) -> Item:
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({key: _inline(inner) for key, inner in value.items()})
        return table
    if isinstance(value, list):
        array: Array = tomlkit.array()
        array.extend(map(_inline, value))
        return array.multiline(len(value) > ROWS_ON_A_LINE and isinstance(value[0], list))
    item: Item = tomlkit.item(value)
    return item
