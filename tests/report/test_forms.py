"""The PDF, the Word file and the LaTeX file are one document."""

import re
import shutil
import subprocess
import zipfile
from collections import Counter

import pytest
from lxml import etree
from pypdf import PdfReader

import trajopt
from tests.support.examples import example
from trajopt.markup.word_math import inline_math
from trajopt.report import write_report

AWKWARD = r"$a_b$ #panic() 50% & <b> \input{x} 车位① α≥"
NAMES = {
    "w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
    "m": "http://schemas.openxmlformats.org/officeDocument/2006/math",
}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    problem = example("parallel", {"effort": "quick", "name": AWKWARD})
    folder = tmp_path_factory.mktemp("forms")
    return write_report(problem, folder, "zh", studies=[], draw=False).pdf.parent


def word_part(report, name="document"):
    with zipfile.ZipFile(report / "report.docx") as archive:
        return etree.fromstring(archive.read(f"word/{name}.xml"))


def find(tree, path):
    return tree.xpath(path, namespaces=NAMES)


def word_text(report):
    paragraphs = find(word_part(report), "//w:p")
    texts = (find(p, ".//w:t | .//m:t") for p in paragraphs)
    return "\n".join(" ".join(t.text or "" for t in line) for line in texts)


def decimals(text):
    return Counter(re.findall(r"\d+\.\d+", text))


def test_all_three_forms_carry_the_same_numbers(report):
    tex = (report / "report.tex").read_text(encoding="utf-8").partition(r"\begin{document}")[2]
    tex = re.sub(r"\\linespread.*", "", tex)  # a table's sizes
    pdf = "\n".join(page.extract_text() for page in PdfReader(report / "report.pdf").pages)
    pdf = re.sub(r"(?m)^\d\.\d ?(?=\w*[一-鿿])", "", pdf)  # Word and LaTeX number the headings
    pdf = pdf.replace("cos2", "cos² ")
    expected = decimals(word_text(report))
    assert expected.total() > 300
    assert f"{trajopt.load_result(report.parent).trajectory.duration:.4g}" in expected
    assert decimals(tex) == expected
    assert decimals(pdf) == expected


def test_word_has_native_equations_and_live_references(report):
    tree, tex = word_part(report), (report / "report.tex").read_text(encoding="utf-8")
    assert len(find(tree, "//m:oMathPara")) == tex.count(r"\begin{equation}") > 10
    marks = {
        mark.get(f"{{{NAMES['w']}}}name"): "".join(find(mark.getnext(), ".//w:t/text()"))
        for mark in find(tree, "//w:bookmarkStart")
    }
    references = find(tree, "//w:fldSimple[starts-with(@w:instr, 'REF')]")
    assert len(references) == tex.count(r"\ref{") > 3
    for field in references:
        assert [marks[find(field, "@w:instr")[0].split()[1]]] == find(field, ".//w:t/text()")
    mode = "//w:compatSetting[@w:name='compatibilityMode']/@w:val"
    assert find(word_part(report, "settings"), mode) == ["15"]


@pytest.mark.parametrize(
    ("latex", "path", "text"),
    [
        (r"\frac{v}{L}", "m:f/m:den", "L"),
        (r"\dot{\theta}_k^2", "m:sSubSup/m:e/m:acc", "θ"),
        (r"\int_0^T |v| + 1", "m:nary/m:e", "v"),
        (r"(a + |b|)^2", "m:sSup/m:e/m:d/m:e/m:d", "b"),
        (r"\sqrt{a - b}", "m:rad/m:e", "a−b"),
    ],
)
def test_a_formula_keeps_its_structure_in_word(latex, path, text):
    tree = etree.fromstring(etree.tostring(inline_math(latex)))
    assert "".join(find(tree, f"{path}//m:t/text()")) == text


def test_a_users_text_stays_text(report):
    tex = (report / "report.tex").read_text(encoding="utf-8")
    assert AWKWARD in word_text(report)
    assert r"\$a\_b\$ \#panic() 50\% \&" in tex and r"\input" not in tex


@pytest.mark.skipif(not shutil.which("xelatex"), reason="needs XeLaTeX")
def test_xelatex_compiles_it(report, tmp_path):
    command = ["xelatex", "-halt-on-error", "-no-pdf", f"-output-directory={tmp_path}", "report"]
    subprocess.run(command, cwd=report, check=True, capture_output=True, stdin=subprocess.DEVNULL)
    assert b"Missing character" not in (tmp_path / "report.log").read_bytes()


@pytest.mark.parametrize("name", ["report.docx", "report.tex"])
def test_an_edited_copy_is_never_overwritten(report, tmp_path, name):
    home = shutil.copytree(report.parent, tmp_path / "copy")
    (home / "report" / name).write_bytes(b"my own words")
    with pytest.raises(trajopt.WriteError, match=name):
        write_report(trajopt.load_result(home).problem, home, studies=[], draw=False)
    assert (home / "report" / name).read_bytes() == b"my own words"
