from io import BytesIO

import pytest
from PIL import Image
from pypdf import PdfReader

from trajopt.errors import ProblemError
from trajopt.figures import draw, save
from trajopt.figures.saving import FORMATS


@pytest.mark.parametrize("kind", FORMATS)
def test_the_same_figure_gives_the_same_bytes(parked, tmp_path, kind):
    first, second = (save(draw(parked), tmp_path / f"{name}.{kind}") for name in "ab")
    assert first.read_bytes() == second.read_bytes()


def test_a_png_has_the_columns_width_at_300_dpi(parked, tmp_path):
    with Image.open(save(draw(parked, width="column"), tmp_path / "新 图" / "a.PNG")) as image:
        assert image.width == pytest.approx(85 / 25.4 * 300, abs=1)
        assert image.info["dpi"] == pytest.approx((300, 300), abs=0.1)


def test_only_truetype_fonts_are_embedded_as_truetype(parked, tmp_path):
    english, chinese = (
        save(draw(parked, "method", lang=lang), tmp_path / "a.pdf").read_bytes()
        for lang in ("en", "zh")
    )
    assert b"/FontFile2" in english and b"/Type3" not in english
    assert b"NotoSerifSC" in chinese and b"/Type3" not in chinese
    [page] = PdfReader(BytesIO(chinese)).pages
    for font in page["/Resources"]["/Font"].values():
        program = font["/DescendantFonts"][0]["/FontDescriptor"]["/FontFile2"].get_data()
        assert program.startswith(b"\0\1\0\0")  # TrueType, as its label says
    assert "路径搜索" in page.extract_text()


def test_an_unknown_suffix_is_refused(parked, tmp_path):
    with pytest.raises(ProblemError, match=r"\.pdf, \.svg or \.png"):
        save(draw(parked, "method"), tmp_path / "a.doc")
