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

MAX_BYTES = 8_000_000

UNREADABLE = "\ufffd"  # stands for bytes that are not UTF-8
NOT_UTF_8 = "is not UTF-8 text (perhaps GBK); save the file as UTF-8"

_NOT_TEXT = {  # by their first bytes
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF8"): "is a picture, not a text file",
    (b"%PDF",): "is a PDF document, not a text file",
    (b"MATLAB 5", b"MATLAB 7"): "is a MATLAB data file; export it as CSV, with writetable",
    (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"): "is an Excel workbook, a Word document or an archive, "
    "not a text file; save a table as CSV",
    (b"\xff\xfe", b"\xfe\xff"): "is UTF-16 text; save the file as UTF-8",
}
_PLAIN_SIGNS = str.maketrans("−－＋．ｅＥ", "--+.ee")
_ADVICE = {
    r"(?<![\w.])\.\d|\d\.(?![\w.])": "a number needs a digit on each side of its point, as in 0.5",
    r"=\s*(True|False|TRUE|FALSE)\b": "write true or false in lower case",
    r"=\s*-?\d+,\d+\s*$": "write decimals with a point, as in 2.7",
    r"=\s*-?[\d.]+\s*[*/+]": "write the number itself; a problem file does no arithmetic",
    r"=\s*-?[\d.]+\s*[a-df-zA-Z°]": "write the number without a unit",
    r'=\s*"[^"]*\\': "use / in a path, or put text with a backslash in 'single quotes'",
    r"=\s*(?!true|false|inf|nan)[^\W\d]": 'put text in "quotes"',
    r"=\s*[\[(].*\(|=\s*\(": "write lists and points in [square brackets]",
    r"^\s*\w+\s*:": "write field = value",
}


def read_text(file: Path, max_bytes: int = MAX_BYTES, remedy: str = SIMPLIFY) -> str:
    """Read `file`, with plain line ends. `remedy` is the advice for one over `max_bytes`."""
    try:
        with file.open("rb") as stream:
            content = stream.read(max_bytes + 1)
    except FileNotFoundError:
        raise ProblemError(f"{file}: there is no such file{_meant(file)}") from None
    except OSError as error:
        reason = "it is a folder" if file.is_dir() else error.strerror
        raise ProblemError(f"{file}: cannot be read: {reason}") from None
    for marks, what in _NOT_TEXT.items():
        if content.startswith(marks):
            raise ProblemError(f"{file}: {what}")
    if len(content) > max_bytes:
        raise ProblemError(f"{file}: is larger than the limit of {max_bytes / 1e6:g} MB; {remedy}")
    if b"\0" in content:
        raise ProblemError(f"{file}: is not a text file, or is UTF-16 text and needs to be UTF-8")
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
        return f"the cell {NOT_UTF_8}"
    found = f"{cell[:40]!r} is not a number" if cell else "the cell is empty"
    return f"{found}; write one such as -1.25"


def read_toml(file: Path, unsaved: bytes | None = None) -> dict[str, Any]:
    """Read a TOML file, or the `unsaved` content that stands for it. Raises `ProblemError`."""
    text = read_text(file) if unsaved is None else decoded(unsaved)
    if text.count(",") > 10 * MAX_VERTICES:  # parsing that many would take seconds
        raise ProblemError(
            f"{file}: has more than the limit of {MAX_VERTICES:,} vertices; {SIMPLIFY}"
        )
    try:
        data = tomllib.loads(text)
        unreadable = next(_unreadable_fields(data), None) if UNREADABLE in text else None
    except tomllib.TOMLDecodeError as error:
        raise ProblemError(f"{file}: {_explain(str(error), text)}") from None
    except (RecursionError, ValueError):
        raise ProblemError(f"{file}: brackets nest too deeply, or a number is too long") from None
    if unreadable:
        raise ProblemError(f"{file}: {'.'.join(unreadable)}: {NOT_UTF_8}")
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
                return f"; did you mean {file.name}{suffix}?"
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
    cause = _advice(excerpt.partition("#")[0]) or message[: place.start()]
    if message.startswith(("Cannot overwrite", "Cannot declare")):
        cause = "this is given twice; keep one"
    shown = "".join(letter if letter.isprintable() else " " for letter in excerpt)
    return f"line {number}: {cause}\n    {shown.strip()}"


def _advice(line: str) -> str | None:
    if UNREADABLE in line:
        return f"this {NOT_UTF_8}"
    unquoted = re.sub(r'"[^"\\]*"', '""', line)
    for letter in unquoted:
        if not letter.isascii() and not letter.isalpha() and letter != "°":
            name = unicodedata.name(letter, "control character").lower()
            return f"retype {letter!r} ({name}) with an English keyboard layout"
    return next((advice for fault, advice in _ADVICE.items() if re.search(fault, unquoted)), None)
