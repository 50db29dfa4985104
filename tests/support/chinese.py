"""Checks on text that should be Chinese."""

import re

from trajopt.wording import message_of, worded

# Commands and lines of a problem file are quoted as they must be typed.
TYPED = re.compile(r"trajopt( [\w./\[\]{}<>-]+)+|`.*?`|^    \S.* = .*", re.ASCII | re.MULTILINE)
TWO_WORDS = re.compile(r"(?<![\w./=-])[A-Za-z][a-z]+ [A-Za-z][a-z]*(?![\w./=^(-])", re.ASCII)


def english(text):
    """The pairs of English words in what a command printed."""
    return TWO_WORDS.findall(TYPED.sub("", text))


def chinese(thing):
    """An error or a message in Chinese."""
    return worded(message_of(thing) if isinstance(thing, Exception) else thing, "zh")
