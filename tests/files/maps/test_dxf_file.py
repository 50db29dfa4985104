"""The encodings of a DXF file."""

import codecs

import pytest

from trajopt.errors import ProblemError
from trajopt.files.maps.base import Context
from trajopt.files.maps.formats import read_map


def bare_file(version, page, layer):
    header = f"9 $ACADVER 1 {version} " + f"9 $DWGCODEPAGE 3 {page} " * bool(page)
    wall = b"0 LINE 8 " + layer + b" 10 0 20 0 11 5 21 0"
    tags = f"0 SECTION 2 HEADER {header}0 ENDSEC 0 SECTION 2 ENTITIES ".encode() + wall
    return (tags + b" 0 ENDSEC 0 EOF ").replace(b" ", b"\r\n")


def notes_of(content, folder, layer):
    (folder / "site.dxf").write_bytes(content)
    table = {"file": str(folder / "site.dxf"), "units": "m", "layers": layer}
    return [text for _, text in read_map(table, Context()).notes]


@pytest.mark.parametrize("mark", [b"", codecs.BOM_UTF8])
@pytest.mark.parametrize(
    ("version", "page", "name", "stored"),
    [
        ("AC1009", "ANSI_1252", "墙体", rb"\M+5C7BD\M+5CCE5"),
        ("AC1015", "ANSI_1252", "墙体A", rb"\U+5899\M+5CCE5A"),
        ("AC1015", "ANSI_936", "墙体", "墙体".encode("gbk")),
        ("AC1009", "GB2312", "墙体", "墙体".encode("gbk")),
        ("AC1018", "gb2312", "墙体", "墙体".encode("gbk")),
        ("AC1015", "GBK", "堃墙", "堃墙".encode("gbk")),
        ("AC1015", "BIG5", "牆體", "牆體".encode("big5")),
        ("AC1021", "GB2312", "墙体", "墙体".encode()),
        ("AC1021", "", "墙体", "墙体".encode()),
    ],
)
def test_a_chinese_layer_is_found_by_its_name(version, page, name, stored, mark, tmp_path):
    assert f"layers {name} (1)" in notes_of(mark + bare_file(version, page, stored), tmp_path, name)


@pytest.mark.parametrize("fmt", ["asc", "bin"])
def test_a_layer_is_frozen_however_its_name_is_escaped(fmt, drawing, read):
    drawing.layers.add(r"\M+5C7BD").freeze()
    drawing.modelspace().add_line((0, 0), (1, 0), {"layer": r"\U+5899"})
    drawing.modelspace().add_line((0, 1), (2, 1), {"layer": "路\u3000缘"})
    assert read(fmt)[0].length == read(fmt, layers="路\u3000缘")[0].length == 2


def test_a_marked_file_that_is_cut_or_has_a_faulty_number_is_still_refused(tmp_path):
    whole = codecs.BOM_UTF8 + bare_file("AC1009", "ANSI_1252", b"a")
    faulty = [whole.replace(b"\n5\r", b"\n%b\r" % number) for number in (b"5,5", b"nan", b"inf")]
    for content in (whole[:-20], *faulty):
        with pytest.raises(ProblemError, match="is cut short, damaged"):
            notes_of(content, tmp_path, "a")
