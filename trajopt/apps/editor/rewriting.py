"""Changing the data of a TOML file, and leaving its comments, order and line ends as they are."""

import codecs
import re
import tomllib
import uuid
from collections.abc import Mapping
from contextlib import suppress
from difflib import SequenceMatcher
from itertools import pairwise, zip_longest
from typing import Any

import tomlkit
from tomlkit.container import OutOfOrderTableProxy
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, Array, InlineTable, Item, Table

from trajopt.problem.speeds import other_form
from trajopt.wording import bad_input

SECTIONS = ("obstacles", "zones", "waypoints", "moves", "rows", "lanes", "trailers")  # as [[name]]
ROWS_ON_A_LINE = 4  # a longer list of points gets a line for each

_GONE = uuid.uuid4().hex  # the text that a removed value becomes, until it is cut out
_NEW = uuid.uuid4().hex  # with a value's TOML in hex, the text that an added entry is at first
_RENAMED = uuid.uuid4().hex  # likewise, with a key and its value that replace another
_NUMBER = f"# {uuid.uuid4().hex} "  # starts a comment that numbers a section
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
            text = _updated(text, data)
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


def _updated(text: str, wanted: Mapping[str, Any]) -> str:
    """Let tomlkit change the values, while the comments between the sections are held apart.

    It counts those to the section before, and it regroups lists of tables that are interleaved.
    """
    title = text[: len(text) - len(re.sub(rf"\A{_COMMENTS}\n*", "", text))]
    sections = _sections(text.removeprefix(title))
    gaps = [gap for _, gap in sections]  # what follows each section
    numbered = [
        body.replace("\n", f"\n{_NUMBER}{number}\n", 1) if number else body
        for number, (body, _) in enumerate(sections)
    ]
    document = tomlkit.parse("".join(numbered))
    _update_table(document, tomllib.loads(text), wanted)

    kept, added, number = {}, [""] * len(sections), 0
    for place, (body, gap) in enumerate(_sections(_without_marks(document.as_string()))):
        if mark := re.search(rf"{_NUMBER}(\d+)\n", body + gap):
            number = int(mark[1])
            kept[number] = body.replace(mark[0], "")
        elif place:
            added[number] += "\n" + body
        else:
            kept[0] = body
    parts = [title]
    for number, gap in enumerate(gaps):
        if number + 1 < len(gaps) and number + 1 not in kept:  # it takes its comments along
            gap = re.sub(rf"(?m)^{_COMMENTS}\Z", "", gap)
            gap = re.sub(r"(?m)^\s*\Z", "", gap)
        parts += [kept.get(number, ""), added[number], gap]
    joined = "".join(parts)
    return joined if text.startswith("\n") else joined.lstrip("\n")


def _sections(text: str) -> list[tuple[str, str]]:
    """Split a file before each header. Give each part, and the comments and space after it."""
    starts = [0]
    for line in re.finditer(r"(?m)^[ \t]*\[[^#\n]*\][ \t]*(?:#.*)?$", text):
        with suppress(tomllib.TOMLDecodeError):  # or else the line is inside a value
            tomllib.loads(text[starts[-1] : line.start()])
            starts.append(line.start())
    sections = []
    for start, end in pairwise([*starts, len(text)]):
        lines = text[start:end].split("\n")[:-1]
        ends = (n + 1 for n, line in enumerate(lines) if line.strip()[:1] not in "#")
        size = sum(len(line) + 1 for line in lines[: max(ends, default=0)])
        sections.append((text[start : start + size], text[start + size : end]))
    return sections


def _without_marks(text: str) -> str:
    """Cut out the removed values, each with the comments right above it and beside it.

    An added entry goes above any comments that it landed under, as those are about the next.
    """
    above = rf"(?:(?!{_NUMBER})[ \t]*#.*\n)*"
    text = re.sub(rf'(?m)^({above})((?:[ \t]*"{_NEW}\w*",\n)+)', r"\2\1", text)
    for mark in (rf'"{_NEW}(\w*)"', rf"""["']?\w+["']?[ \t]*=[ \t]*"{_RENAMED}(\w*)\""""):
        text = re.sub(mark, lambda new: bytes.fromhex(new[1]).decode(), text)
    text = re.sub(rf"(?m)^{above}[ \t]*(?:[^#\n=]+=[ \t]*)?\"{_GONE}\",?[ \t]*(?:#.*)?\n", "", text)
    return re.sub(rf"\"{_GONE}\", *|(?:, *)?\"{_GONE}\"", "", text)


def _update_table(table: Any, old: Mapping[str, Any], new: Mapping[str, Any]) -> None:
    renamed = {key: form for key in new.keys() - old.keys() if (form := other_form(key))}
    renamed = {key: form for key, form in renamed.items() if form in old.keys() - new.keys()}
    for key in old.keys() - new.keys() - {*renamed.values()}:
        _remove(table, key)
    for key, value in new.items():
        if key in old:
            _update(table, key, old[key], value)
        elif key in renamed:  # a speed in the other unit keeps its place and its comments
            table[renamed[key]] = _RENAMED + f"{key} = {_inline(value).as_string()}".encode().hex()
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
            marked = _NEW + _inline(value).as_string().encode().hex()
            items.insert(last, _section(value) if isinstance(items, AoT) else marked)


def _remove(holder: Any, key: str | int) -> None:
    """Remove a table, or mark a value as removed. tomlkit would leave the comments about it."""
    if isinstance(holder, InlineTable) or isinstance(
        holder[key], AoT | Table | OutOfOrderTableProxy
    ):
        del holder[key]
    else:
        holder[key] = _GONE


def _item(key: str | int, value: Any) -> Item:
    if key in SECTIONS and isinstance(value, list) and value:
        return AoT([_section(entry) for entry in value])
    return _section(value) if isinstance(value, dict) and key != "cost" else _inline(value)


def _section(values: Mapping[str, Any]) -> Any:
    table = tomlkit.table(is_super_table=False)
    table.update({key: _item(key, value) for key, value in values.items()})
    return table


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
