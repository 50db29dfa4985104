"""Opening a DXF file, and the text of the names in it. The decoding is ezdxf's."""

import codecs
import io
import logging
from pathlib import Path
from typing import Any

from ezdxf import filemanagement
from ezdxf.lldxf.encoding import decode_dxf_unicode, decode_mif_to_unicode
from ezdxf.lldxf.validator import is_binary_dxf_file
from ezdxf.tools.codepage import codepage_to_encoding

logging.getLogger("ezdxf").addHandler(logging.NullHandler())  # it remarks on styles and fonts

# ezdxf knows the Chinese code pages only by their numbers, and takes these names for Western.
_CODE_PAGES = {"gb2312": "gbk", "gbk": "gbk", "big5": "cp950"}
codepage_to_encoding |= _CODE_PAGES | {name.upper(): codec for name, codec in _CODE_PAGES.items()}


def open_drawing(file: Path, content: bytes) -> Any:
    """Give the ezdxf document of a `file` that has this `content`.

    `ezdxf.readfile` refuses a byte order mark. `ezdxf.recover` takes one, but it also takes a file
    that is cut short, and deletes the entities that it finds faulty.
    """
    if is_binary_dxf_file(str(file)):
        return filemanagement.readfile(file, errors="replace")

    def text(encoding: str) -> io.TextIOWrapper:
        stream = io.BytesIO(content.removeprefix(codecs.BOM_UTF8))
        return io.TextIOWrapper(stream, encoding, errors="replace")

    return filemanagement.read(text(filemanagement.dxf_stream_info(text("utf-8")).encoding))


def readable(name: str) -> str:
    """Give a name with its escaped characters decoded, and none that cannot be printed."""
    decoded = decode_mif_to_unicode(decode_dxf_unicode(name))
    return "".join(letter for letter in decoded if letter.isprintable())[:200]
