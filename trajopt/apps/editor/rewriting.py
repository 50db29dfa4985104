"""Changing the data of a TOML file, and leaving its comments, order and line ends as they are."""

import codecs
import re
import tomllib
import uuid
from collections.abc import Mapping
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, Array, Item

from trajopt.wording import bad_input

SECTIONS = ("obstacles", "zones", "waypoints", "moves", "rows", "lanes", "trailers")  # as [[name]]
ROWS_ON_A_LINE = 4  # a longer list of points gets a line for each

# Comments that mark the header of a removed or an added table, and the end of an added one.
_REMOVED, _ADDED, _END = (f"# {uuid.uuid4().hex}" for _ in range(3))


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
        document = tomlkit.parse(text)
        _update_table(document, tomllib.loads(text), wanted)
        text = _tidied(document.as_string())
        is_right = tomllib.loads(text) == wanted
    except (TOMLKitError, ValueError, TypeError):
        is_right = False
    if not is_right:
        raise bad_input("output.cannot_rewrite")
    return mark + (text.replace("\n", "\r\n") if windows else text).encode(errors="surrogateescape")


def _tidied(text: str) -> str:
    """Cut out the marks, and leave one empty line on each side of an added table."""
    text = re.sub(rf"(?m)^.*{_REMOVED}.*\n*", "", text)
    text = re.sub(rf"(?m)^\n*(.*?) *{_ADDED}", r"\n\1", text)
    text = re.sub(rf"(\n*{_END})+\n*\Z", "\n", text)
    return re.sub(rf"({_END}\n*)+", "\n", text)


def _update_table(table: Any, old: Mapping[str, Any], new: Mapping[str, Any]) -> None:
    for key in old.keys() - new.keys():
        if isinstance(table[key], AoT):
            _update_list(table[key], old[key], [])
        else:
            del table[key]
    for key, value in new.items():
        if key in old:
            _update(table, key, old[key], value)
        else:
            table[key] = _item(key, value)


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
    """Entries that both lists begin or end with are not touched."""
    first, old_end, new_end = 0, len(old), len(new)
    while first < min(old_end, new_end) and old[first] == new[first]:
        first += 1
    while first < min(old_end, new_end) and old[old_end - 1] == new[new_end - 1]:
        old_end, new_end = old_end - 1, new_end - 1
    for index in range(first, min(old_end, new_end)):
        _update(items, index, old[index], new[index])
    for index in reversed(range(new_end, old_end)):
        if isinstance(items, AoT):
            _empty(items[index])
        else:
            del items[index]
    for index in range(old_end, new_end):
        items.insert(index, _section(new[index]) if isinstance(items, AoT) else _inline(new[index]))


def _empty(table: Any) -> None:
    """Remove a table but not its comment lines, as the last of them are about the next table."""
    _update_table(table, table.unwrap(), {})
    table.trivia.comment = _REMOVED


def _item(key: str | int, value: Any) -> Item:
    if key in SECTIONS and isinstance(value, list) and value:
        return AoT([_section(entry) for entry in value])
    return _section(value) if isinstance(value, dict) and key != "cost" else _inline(value)


def _section(values: Mapping[str, Any]) -> Any:
    table = tomlkit.table(is_super_table=False)
    _update_table(table, {}, values)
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
