"""Writing a command so that it can be pasted into cmd, PowerShell or a POSIX shell."""

import os
import re
import shlex
from collections.abc import Iterable
from pathlib import PurePath

_PLAIN = re.compile(r"[\w./:=+-]+")
_SPECIAL_IN_QUOTES = re.compile(r'["$`\\!]')  # for a POSIX shell
_SPECIAL_IN_POWERSHELL = re.compile('["$`“”„]')


def command_line(words: Iterable[str], windows: bool = os.name == "nt") -> str:
    """Join `words`, quoting those that need it.

    Double quotes mean the same in all three shells, unless a word has `$`, a quote or the like.
    No form suits them all then, so it is quoted for PowerShell on Windows, or else for POSIX.
    """
    return " ".join(_quoted(word, windows) for word in words)


def typed_path(path: PurePath) -> str:
    """Give a path as an argument: with forward slashes, and not looking like an option."""
    text = path.as_posix()
    return f"./{text}" if text.startswith("-") else text


def _quoted(word: str, windows: bool) -> str:
    if _PLAIN.fullmatch(word):
        return word
    if windows and (_SPECIAL_IN_POWERSHELL.search(word) or word.endswith("\\")):
        return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"
    if not windows and _SPECIAL_IN_QUOTES.search(word):
        return shlex.quote(word)
    return f'"{word}"'
