"""The text of a problem file, and its TOML, with errors that show the line."""

import re
import tomllib
import unicodedata
from contextlib import suppress
from pathlib import Path
from typing import Any

from trajopt.errors import ProblemError
from trajopt.scene.outlines import MAX_VERTICES, SIMPLIFY

MAX_BYTES = 8_000_000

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
    """`remedy` is the advice for a file of more than `max_bytes`."""
    try:
        with file.open("rb") as stream:
            content = stream.read(max_bytes + 1)
    except FileNotFoundError:
        raise ProblemError(f"{file}: there is no such file{_meant(file)}") from None
    except OSError as error:
        reason = "it is a folder" if file.is_dir() else error.strerror
        raise ProblemError(f"{file}: cannot be read: {reason}") from None
    if len(content) > max_bytes:
        raise ProblemError(f"{file}: is larger than the limit of {max_bytes / 1e6:g} MB; {remedy}")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise ProblemError(
            f"{file}: line {line} is not UTF-8 text (perhaps GBK or UTF-16); save the file as UTF-8"
        ) from None


def read_toml(file: Path) -> dict[str, Any]:
    text = read_text(file)
    if text.count(",") > 10 * MAX_VERTICES:  # parsing that many would take seconds
        raise ProblemError(
            f"{file}: has more than the limit of {MAX_VERTICES:,} vertices; {SIMPLIFY}"
        )
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise ProblemError(f"{file}: {_explain(str(error), text)}") from None
    except (RecursionError, ValueError):
        raise ProblemError(f"{file}: brackets nest too deeply, or a number is too long") from None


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
    unquoted = re.sub(r'"[^"\\]*"', '""', line)
    for letter in unquoted:
        if not letter.isascii() and not letter.isalpha() and letter != "°":
            name = unicodedata.name(letter, "control character").lower()
            return f"retype {letter!r} ({name}) with an English keyboard layout"
    return next((advice for fault, advice in _ADVICE.items() if re.search(fault, unquoted)), None)
