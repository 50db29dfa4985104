"""Every word that figures, tables and the report print, in English and Chinese.

A language is a folder of TOML files, one for each topic. A key is the dotted path of an entry,
whichever file holds it.
"""

import functools
import tomllib
from collections.abc import Iterator, Mapping
from importlib import resources
from typing import Any, Literal, TypeAlias, get_args

from trajopt.errors import ProblemError

Language: TypeAlias = Literal["en", "zh"]
LANGUAGES: tuple[Language, ...] = get_args(Language)


def say(key: str, lang: str, /, **values: object) -> str:
    """The text at `key`, with its `{placeholders}` filled in."""
    return catalogue(lang)[key].format(**values)


@functools.cache
def catalogue(lang: str) -> Mapping[str, str]:
    """Every entry of one language, by its key."""
    if lang not in LANGUAGES:
        raise ProblemError(f"lang: {lang!r} is not a language. Use {' or '.join(LANGUAGES)}.")
    entries: dict[str, str] = {}
    for topic in (resources.files(__name__) / lang).iterdir():
        if not topic.name.endswith(".toml") or topic.name.startswith("."):
            continue
        for key, text in _flattened(tomllib.loads(topic.read_text(encoding="utf-8"))):
            if key in entries:
                raise ValueError(f"{lang}/{topic.name}: another topic also defines {key}")
            entries[key] = text
    return entries


def _flattened(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value
