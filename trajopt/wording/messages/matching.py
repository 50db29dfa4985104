"""Finds the entries that an English message was made from, and puts their translations together.

Of the ways to read a message, the one that leaves the least English is taken.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

LONGEST = 1000  # characters; a longer text is a list of the user's, and is not cut at its commas
FEW_LETTERS = 6  # an entry with fewer, such as "{} to {}", counts only if it explains everything
JOINTS = {": ": "：", ". ": "。", "; ": "；", ", ": "，"}

_HOLE = re.compile(r"(\{#?\})")
_PLACE = re.compile(r"\{(\d+)(:word)?\}")
_NUMBER = re.compile(r"[-+]?(\d([\d,]*\d)?(\.\d+)?(e[-+]?\d+)?%?|inf|nan)")
_QUOTED = re.compile(r"""(?<!\w)(['"`]).*?\1(?!\w)""")
_SPACE_BY_A_WORD = re.compile(r"(?<=[A-Za-z]{2})[.:;]? |(?<!,) (?=\(?[A-Za-z]{2})")
_SPACE_IN_CHINESE = re.compile(r"(?<=[一-鿿）]) (?=[一-鿿])|(?<=[，。；：]) | (?=[，。；：（])")


@dataclass(frozen=True)
class Entry:
    """One translation. The English is `words` with one of `holes` between each two."""

    words: tuple[str, ...]
    holes: tuple[str, ...]
    translation: str

    @classmethod
    def of(cls, key: str, translation: str) -> "Entry":
        """Read an entry. One that continues or opens a message gets a hole for that message."""
        count = len(_HOLE.findall(key))
        if key[0] in " ,;.":
            moved = _PLACE.sub(lambda at: f"{{{int(at[1]) + 1}{at[2] or ''}}}", translation)
            key, translation, count = "{}" + key, "{0:word}" + moved, count + 1
        if key.endswith(" "):
            key, translation = key + "{}", f"{translation}{{{count}}}"
        parts = _HOLE.split(key)
        return cls(tuple(parts[::2]), tuple(parts[1::2]), translation)

    @property
    def is_vague(self) -> bool:
        letters = sum(map(str.isalpha, "".join(self.words)))
        return letters < FEW_LETTERS and not self.words[0][:1].isupper()

    def values(self, text: str, hole: int = 0) -> Iterator[tuple[str, ...]]:
        """Give each way to fill the holes, from this one on, that makes `text`."""
        if not text.startswith(self.words[hole]):
            return
        text = text[len(self.words[hole]) :]
        if hole == len(self.holes):
            yield from [] if text else [()]
            return
        following = self.words[hole + 1]
        is_last = hole + 1 == len(self.holes)
        ends = [len(text) - len(following)] if is_last else range(len(text) + 1)
        for end in ends:
            if text.startswith(following, end) and self._takes(hole, text[:end]):
                yield from ((text[:end], *rest) for rest in self.values(text[end:], hole + 1))

    def _takes(self, hole: int, value: str) -> bool:
        if self.holes[hole] == "{#}":
            return bool(_NUMBER.fullmatch(value))
        # `file: field: ` must stay in front, so it is no part of a value that moves.
        moves = hole == 0 and not self.words[0] and not self.translation.startswith("{0")
        return not (moves and ": " in _QUOTED.sub("", value))


class Translator:
    """Translates one text. `names` are the user's own words in it."""

    def __init__(self, entries: Sequence[Entry], names: Sequence[str]) -> None:
        self._entries, self._names = entries, sorted(names, key=len, reverse=True)
        self._phrases = {e.words[0]: e.translation for e in entries if not e.holes}
        self._read: dict[tuple[str, bool], tuple[int, str]] = {}
        self._holed: list[Entry] = []

    def text(self, text: str) -> str:
        """Give the translation of each line, with its indentation."""
        if text in self._phrases and text not in self._names:
            return self._phrases[text]
        return re.sub(r"\S.*", lambda line: self._line(line[0]), text)

    def _line(self, line: str) -> str:
        self._holed = [e for e in self._entries if e.holes and all(w in line for w in e.words)]
        return self._best(line, True)[1]

    def _english(self, text: str) -> int:
        """How much English prose a text holds. Names, lists of names and quotations hold none."""
        for name in self._names:
            if " " in name:
                text = text.replace(name, "_")
        return len(_SPACE_BY_A_WORD.findall(_QUOTED.sub("_", text)))

    def _best(self, text: str, single_words: bool) -> tuple[int, str]:
        """The English that is left in the best reading, and its translation."""
        if (text, single_words) not in self._read:
            self._read[text, single_words] = self._search(text, single_words)
        return self._read[text, single_words]

    def _search(self, text: str, single_words: bool) -> tuple[int, str]:
        if text in self._names:
            return 0, text
        if text in self._phrases and (single_words or " " in text):
            return 0, self._phrases[text]
        english = self._english(text)
        if not english and not (single_words and re.search("[A-Za-z]{2}", text)):
            return 0, text
        best = english, text
        for left, translation in self._readings(text, single_words):
            if translation != text and (left < best[0] or not left):
                best = left, translation
                if not left:
                    break
        return best

    def _readings(self, text: str, single_words: bool) -> Iterator[tuple[int, str]]:
        for entry in self._holed:
            if text.endswith(entry.words[-1]):
                for values in entry.values(text):
                    left, translation = self._filled(entry, values)
                    if not (left and entry.is_vague):
                        yield left, translation
        if text.endswith(".") and (bare := self._best(text[:-1], False))[1] != text[:-1]:
            yield bare[0], bare[1] + "。"
        for joint, mark in JOINTS.items() if len(text) <= LONGEST else ():
            for at in re.finditer(re.escape(joint), text):
                head, tail = text[: at.start()], text[at.end() :]
                # What stands before a colon is a field's name, if it is one word.
                left, first = self._best(head, single_words and joint != ": ")
                more, second = self._best(tail, single_words)
                if (first, second) != (head, tail):
                    yield left + more, first + mark + second
                if joint == ". " and (whole := self._best(head + ".", False))[1] != head + ".":
                    yield whole[0] + more, whole[1] + second

    def _filled(self, entry: Entry, values: tuple[str, ...]) -> tuple[int, str]:
        left, pieces = 0, _PLACE.split(entry.translation)
        text = pieces[0]
        for number, word, after in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
            english, value = self._best(values[int(number)], bool(word))
            left += english
            if value != values[int(number)]:  # the spaces round a hole are for Latin letters
                text = text.removesuffix(" ") if _is_spaced(text[-2:] + value[:1]) else text
                after = after.removeprefix(" ") if _is_spaced(value[-1:] + after[:2]) else after
            text += " " * (_is_chinese(text[-1:]) and value[:1].isdigit()) + value + after
        return left, text


def _is_chinese(letter: str) -> bool:
    return "一" <= letter <= "鿿"


def _is_spaced(letters: str) -> bool:
    return bool(_SPACE_IN_CHINESE.search(letters))
