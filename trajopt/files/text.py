"""The text of a problem file, and its TOML, with errors that show the line."""

import io
import re
import tomllib
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from trajopt.errors import ProblemError
from trajopt.problem.polygons import MAX_VERTICES, SIMPLIFY
from trajopt.wording import Message, bad_input, known_as, strerror
from trajopt.wording.entries import topic

MAX_BYTES = 8_000_000

UNREADABLE = "\ufffd"  # stands for bytes that are not UTF-8
NOT_UTF_8 = Message("files.not_utf_8")

_NOT_TEXT = {  # by their first bytes
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF8"): Message("files.is_picture"),
    (b"%PDF",): Message("files.is_pdf"),
    (b"MATLAB 5", b"MATLAB 7"): Message("files.is_matlab"),
    (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"): Message("files.is_archive"),
    (b"\xff\xfe", b"\xfe\xff"): Message("files.is_utf_16"),
}
_PLAIN_SIGNS = str.maketrans("−－＋．ｅＥ", "--+.ee")
_ADVICE = {
    r"^\s*\w*[^\W\x00-\x7f]\w*\s*=": Message("files.toml.quote_name"),
    r"(?<![\w.])\.\d|\d\.(?![\w.])": Message("files.toml.digit"),
    r"=\s*(True|False|TRUE|FALSE)\b": Message("files.toml.boolean"),
    r"=\s*-?\d+,\d+\s*$": Message("files.toml.decimal"),
    r"=\s*-?[\d.]+\s*[*/+]": Message("files.toml.arithmetic"),
    r"=\s*-?[\d.]+\s*[a-df-zA-Z°]": Message("files.toml.no_unit"),
    r'=\s*"[^"]*\\': Message("files.toml.backslash"),
    r"=\s*(?!true|false|inf|nan)[^\W\d]": Message("files.toml.quotes"),
    r"=\s*[\[(].*\(|=\s*\(": Message("files.toml.brackets"),
    r"^\s*\w+\s*:": Message("files.toml.equals"),
}


def read_text(file: Path, max_bytes: int = MAX_BYTES, remedy: str = SIMPLIFY) -> str:
    """Read `file`, with plain line ends. `remedy` is the advice for one over `max_bytes`."""
    try:
        with file.open("rb") as stream:
            content = stream.read(max_bytes + 1)
    except FileNotFoundError:
        raise ProblemError(Message("files.no_file") + _meant(file), file=file) from None
    except OSError as error:
        reason = Message("files.is_folder") if file.is_dir() else strerror(error)
        raise bad_input("files.cannot_read", reason=reason, file=file) from None
    for marks, what in _NOT_TEXT.items():
        if content.startswith(marks):
            raise ProblemError(what, file=file)
    if len(content) > max_bytes:
        raise bad_input("files.too_large", max_bytes=max_bytes / 1e6, remedy=remedy, file=file)
    if b"\0" in content:
        raise bad_input("files.not_text_file", file=file)
    return decoded(content)


def decoded(content: bytes) -> str:
    """Give the text of a file's content, with plain line ends."""
    return io.TextIOWrapper(io.BytesIO(content), "utf-8-sig", errors="replace").read()


def to_number(cell: str) -> float:
    """Read a number, also with full-width digits or a typeset minus sign. Raises `ValueError`."""
    return float(cell if cell.isascii() else cell.translate(_PLAIN_SIGNS))


def not_a_number(cell: str) -> str:
    """Say why `cell` cannot be read as a number, and the remedy."""
    if UNREADABLE in cell:
        return Message("files.cell_unreadable", fault=NOT_UTF_8)
    found = (
        Message("files.not_number", cell=repr(cell[:40])) if cell else Message("files.cell_empty")
    )
    return Message("files.write_number", found=found)


def read_toml(file: Path, unsaved: bytes | None = None) -> dict[str, Any]:
    """Read a TOML file, or the `unsaved` content that stands for it. Raises `ProblemError`."""
    text = read_text(file) if unsaved is None else decoded(unsaved)
    if text.count(",") > 10 * MAX_VERTICES:  # parsing that many would take seconds
        raise bad_input("files.too_many_vertices", limit=MAX_VERTICES, remedy=SIMPLIFY, file=file)
    try:
        data = tomllib.loads(text)
        unreadable = next(_unreadable_fields(data), None) if UNREADABLE in text else None
    except tomllib.TOMLDecodeError as error:
        raise ProblemError(_explain(str(error), text), file=file) from None
    except (RecursionError, ValueError):
        raise bad_input("files.too_deep", file=file) from None
    if unreadable:
        raise ProblemError(NOT_UTF_8, ".".join(unreadable), file=file)
    return data


def _unreadable_fields(value: object, field: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _unreadable_fields(inner, (*field, str(key)))
    elif UNREADABLE in f"{field}{value}":
        yield field


def _meant(file: Path) -> str:
    """Windows hides suffixes: people leave one out, or Notepad adds one unseen."""
    for suffix in (".toml", ".csv", ".txt", ".toml.txt"):
        with suppress(OSError):
            if Path(f"{file}{suffix}").is_file():
                return Message("files.did_you_mean", name=file.name, suffix=suffix)
    return ""


def _explain(message: str, text: str) -> str:
    place = re.search(r" \(at (?:line (\d+), column (\d+)|end of document)\)", message)
    if place is None:
        return message
    lines = text.rstrip().split("\n")
    number = min(int(place[1] or len(lines)), len(lines))
    line = lines[number - 1].rstrip()
    first = max(0, int(place[2] or len(line)) - 80)
    excerpt = line[first : first + 120]
    cause = _cause(message[: place.start()], _advice(excerpt.partition("#")[0]))
    shown = "".join(letter if letter.isprintable() else " " for letter in excerpt)
    return Message("files.at_line", number=number, cause=cause) + f"\n    {shown.strip()}"


def _cause(sentence: str, advice: str | None) -> str:
    """Give tomllib's `sentence` as a message. Its errors have no code, so it goes by its start."""
    if sentence.startswith(("Cannot overwrite", "Cannot declare")):
        return Message("files.given_twice")
    for key, entry in topic("library", "en").items() if advice is None else ():
        start = entry.removesuffix("{what}")
        if key.startswith("library.toml.") and sentence.startswith(start):
            return known_as(sentence, key, what=sentence.removeprefix(start))
    return advice or sentence


def _advice(line: str) -> str | None:
    if UNREADABLE in line:
        return Message("files.line_unreadable", fault=NOT_UTF_8)
    unquoted = re.sub(r'"[^"\\]*"', '""', line)
    for letter in unquoted:
        if not letter.isascii() and not letter.isalpha() and letter != "°":
            name = unicodedata.name(letter, "control character").lower()
            # Unicode's names are English, so other languages show only the letter.
            shown = known_as(f"{letter!r} ({name})", "files.letter", letter=repr(letter))
            return Message("files.retype", letter=shown)
    return next((advice for fault, advice in _ADVICE.items() if re.search(fault, unquoted)), None)
