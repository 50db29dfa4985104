"""The catalogue. A language is a folder of TOML files, one for each topic.

A key is the dotted path of an entry. If its first part is one of `MESSAGE_TOPICS`, the entry is in
the file of that name. Any other key may be in any other file.
"""

import functools
import tomllib
from collections.abc import Iterator, Mapping
from importlib import resources
from typing import Any, Literal, TypeAlias, get_args

from trajopt.errors import ProblemError

Language: TypeAlias = Literal["en", "zh"]
LANGUAGES: tuple[Language, ...] = get_args(Language)
MESSAGE_TOPICS = (
    *("cli", "count", "examples", "files", "help", "joint", "library", "maps", "output"),
    *("problem", "running", "solving", "word"),
)


class _Catalogue(Mapping[str, str]):
    """Reads a topic only when a key may be in it, so that a command starts quickly."""

    def __init__(self, lang: str) -> None:
        self._lang = lang
        files = (file.name for file in (resources.files(__package__) / lang).iterdir())
        topics = {name[:-5] for name in files if name.endswith(".toml") and name[0] != "."}
        self._others = sorted(topics.difference(MESSAGE_TOPICS))

    def __getitem__(self, key: str) -> str:
        first = key.partition(".")[0]
        for name in [first] if first in MESSAGE_TOPICS else self._others:
            if key in (entries := topic(name, self._lang)):
                return entries[key]
        raise KeyError(key)

    def __iter__(self) -> Iterator[str]:
        return (key for name in (*self._others, *MESSAGE_TOPICS) for key in topic(name, self._lang))

    def __len__(self) -> int:
        return sum(1 for _ in self)


@functools.cache
def catalogue(lang: str) -> Mapping[str, str]:
    """Give every entry of one language, by its key."""
    if lang not in LANGUAGES:
        raise ProblemError(f"{lang!r} is not a language. Use {' or '.join(LANGUAGES)}.", "lang")
    return _Catalogue(lang)


@functools.cache
def topic(name: str, lang: str) -> Mapping[str, str]:
    """Give the entries of one file, by their keys."""
    file = resources.files(__package__) / lang / f"{name}.toml"
    return dict(_flattened(tomllib.loads(file.read_text(encoding="utf-8"))))


def _flattened(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value
