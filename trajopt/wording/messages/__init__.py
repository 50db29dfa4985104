"""Translates the English messages of the package when the terminal prints them.

Errors and results hold English, wherever and whenever they were made. So `translate` takes a
finished message, finds the entry of `zh/*.toml` that it was made from, and translates the values
in it likewise. What has no entry stays English.

    "overlaps {} by {#} m; move one of them" = "与 {0} 重叠 {1} m；请移开其中之一"

A key is the string of the source, without the `file: field: ` that opens it. `{#}` stands for a
number and `{}` for any text. A value of one word may be a field's name, so it is translated only
where the entry says `{0:word}`. A key that begins with a space or a mark continues another
message, and one that ends with a space opens another.
"""

import functools
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib import resources

from trajopt.wording import Language, catalogue
from trajopt.wording.messages.matching import Entry, Translator

SHARED_TERMS = ("check.", "drive.outcome.", "drive.part.", "outcome.", "table.status.", "status.")


class Verbatim(str):
    """Text that `translate` leaves alone: it is translated already, or is the user's own."""


@dataclass
class _Speaker:
    lang: Language = "en"
    names: set[str] = field(default_factory=set)


_speaker = _Speaker()


@contextmanager
def speaking(lang: Language) -> Iterator[None]:
    """Within the block, `translate` gives this language."""
    global _speaker
    before, _speaker = _speaker, _Speaker(lang)
    try:
        yield
    finally:
        _speaker = before


def language() -> Language:
    """Give the language of the terminal."""
    return _speaker.lang


def keep(names: Iterable[str]) -> None:
    """Never translate these texts of the user's, though they may read like a message."""
    if _speaker.lang != "en":
        _speaker.names.update(filter(str.strip, names))


def translate(text: str) -> str:
    """Give an English message, label or heading in the language of the terminal."""
    return translate_to(_speaker.lang, text, _speaker.names)


def translate_to(lang: str, text: str, kept: Iterable[str] = ()) -> str:
    """Give an English message in `lang`. The user's own texts, `kept`, stay as they are."""
    if lang == "en" or isinstance(text, Verbatim):
        return text
    return Verbatim(Translator(_patterns(lang), [name for name in kept if name in text]).text(text))


def entries(lang: str) -> dict[str, str]:
    """Give each translation of `messages/<lang>/`, by its English key."""
    found: dict[str, str] = {}
    for topic in (resources.files(__name__) / lang).iterdir():
        if topic.name.endswith(".toml") and not topic.name.startswith("."):
            found |= tomllib.loads(topic.read_text(encoding="utf-8"))
    return found | dict(_shared_entries(lang, found))


def _shared_entries(lang: str, own: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """The statuses, checks and proofs, which figures and tables have words for already."""
    english, other = catalogue("en"), catalogue(lang)
    for prefix in SHARED_TERMS:
        for key, text in other.items():
            if key.startswith(prefix) and "{" not in text and key[len(prefix) :] not in own:
                yield key[len(prefix) :], text
    for key, text in english.items():
        if re.fullmatch(r"obstruction\.\w+", key):
            names = re.findall(r"\{(\w+)\}", text)
            places = {name: f"{{{number}}}" for number, name in enumerate(names)}
            yield re.sub(r"\{\w+\}", "{}", text), other[key].format_map(places)


@functools.cache
def _patterns(lang: str) -> list[Entry]:
    """The entries, those with the most words first."""
    patterns = [Entry.of(key, text) for key, text in entries(lang).items()]
    return sorted(patterns, key=lambda entry: (-len("".join(entry.words)), entry.words))
