"""Every word that the package shows, in English and Chinese.

Code that knows the reader's language calls `say`. All other code makes a `Message`, which the
terminal, the editor, a figure or the report puts into words with `worded`.
"""

from trajopt.wording.causes import bad_input, bad_value, message_of, strerror
from trajopt.wording.entries import LANGUAGES, Language, catalogue
from trajopt.wording.message import Message, join, known_as, say, shown_name, term, worded

__all__ = [
    "LANGUAGES",
    "Language",
    "Message",
    "bad_input",
    "bad_value",
    "catalogue",
    "join",
    "known_as",
    "message_of",
    "say",
    "shown_name",
    "strerror",
    "term",
    "worded",
]
