import csv
import io
from dataclasses import replace

import docx
from docx.oxml.ns import qn

from trajopt.markup.latex import latex_document
from trajopt.markup.table import Column
from trajopt.markup.text import MISSING, Math, Number
from trajopt.tables import Table, to_csv, to_docx, to_latex, to_markdown

AWKWARD = "$a_b_c$ #1 50% & <b> 车位"
TABLE = Table(
    "sample",
    "en",
    AWKWARD,
    (Column("Name"), Column(Math(r"\delta_\mathrm{max}"), "°/s²", "right")),
    (
        (AWKWARD, Number("-1.50", best=True)),
        ("=1+1", Number("3.1e-07")),
        ("[a|b]", MISSING),
    ),
    "A note.",
)


def test_csv_keeps_text_as_text_and_numbers_as_numbers():
    assert list(csv.reader(io.StringIO(to_csv(TABLE)))) == [
        ["Name", "δ_max (°/s²)"],
        [AWKWARD, "-1.50"],
        ["'=1+1", "3.1e-07"],
        ["[a|b]", ""],
    ]


def test_markdown_escapes_every_mark():
    lines = to_markdown(TABLE).splitlines()
    assert lines[3:7] == [
        "|:---|---:|",
        r"| \$a\_b\_c\$ \#1 50% \& \<b\> 车位 | **-1.50** |",
        "| =1+1 | 3.1e-07 |",
        r"| \[a\|b\] | — |",
    ]


def test_latex_has_three_rules_and_escapes_every_mark():
    source = to_latex(TABLE)
    escaped = r"\$a\_b\_c\$ \#1 50\% \& \textless{}b\textgreater{} 车位"
    assert [source.count(rf"\{rule}rule") for rule in ("top", "mid", "bottom")] == [1, 1, 1]
    assert rf"\caption{{{escaped}}}" in source
    assert rf"{escaped} & $\mathbf{{-1.50}}$ \\" in source
    assert r"$3.1\times10^{-7}$" in source
    assert "\n{[}a" in source  # after a row's end, a bare bracket would be an option


def test_a_long_table_breaks_across_pages_and_repeats_its_heading():
    source = to_latex(replace(TABLE, rows=TABLE.rows * 20))
    assert r"\begin{longtable}" in source
    assert source.count(r"\toprule") == 2


def test_the_document_loads_chinese_fonts_only_when_they_are_needed():
    assert "ctex" in latex_document([TABLE])
    assert "ctex" not in latex_document([replace(TABLE, caption="a", rows=TABLE.rows[1:])])


def test_word_tables_have_three_rules_and_chinese_fonts():
    document = docx.Document(io.BytesIO(to_docx([replace(TABLE, lang="zh")])))
    [table] = document.tables
    assert [cell.text for cell in table.rows[1].cells] == [AWKWARD, "−1.50"]
    assert table.rows[1].cells[1].paragraphs[0].runs[0].bold
    assert document.paragraphs[0].text.startswith("表")
    assert document.paragraphs[0].text.endswith(AWKWARD)
    outer = table._tbl.tblPr.find(qn("w:tblBorders"))
    assert [rule.tag for rule in outer] == [qn("w:top"), qn("w:bottom")]
    ruled = [bool(row._tr.xpath(".//w:tcBorders")) for row in table.rows]
    assert ruled == [True, False, False, False]
    fonts = (document.styles[name].element.rPr.rFonts for name in ("Normal", "Caption"))
    assert [font.get(qn("w:eastAsia")) for font in fonts] == ["宋体", "黑体"]
