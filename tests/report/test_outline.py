"""A paper from an outline."""

import re
import shutil
from pathlib import Path

import docx
import pytest
from pypdf import PdfReader

import trajopt
from tests.support.examples import PROBLEMS
from trajopt.files.examples import examples, shipped_files
from trajopt.report.outline import Text
from trajopt.report.references import REFERENCES

OWN = "50% of $a_b$ #x \\y {cite_bock} <b>"
OUTLINE = f"""
title = 'Title {OWN}'
keywords = ['one', 'two']
evaluation = 'Evaluation {OWN}'

[[questions]]
title = 'the car'
problems = 'parallel.toml'
solve = false
studies = 'handling'

[[questions]]
title = 'parking'
wording = 'Wording {OWN}'
problems = ['parallel.toml', {{ file = 'shut.toml', title = 'no way in' }}]
sweeps = {{ vary.layout.slot_length = [7, 8] }}
text = 'Text {OWN}'

[[questions]]
title = 'left open'
"""


@pytest.fixture
def folder(tmp_path):
    shutil.copy(PROBLEMS / "parallel.toml", tmp_path)
    shut = 'include = "parallel.toml"\nplanner = "dubins"\nlayout.slot_length = 5.6'
    (tmp_path / "shut.toml").write_text(shut, "utf-8")
    return tmp_path


def test_the_teams_words_stay_text_in_all_three_formats(cli, folder):
    (folder / "paper.toml").write_text(OUTLINE, "utf-8-sig")
    outcome = cli("report", "paper.toml", "--no-figures", "--effort", "quick", "--workers", "1")
    assert outcome.status == 1, outcome.err
    report = folder / "results/paper/report"
    pages = [
        " ".join(page.extract_text().split()) for page in PdfReader(report / "report.pdf").pages
    ]
    word = " ".join(one.text for one in docx.Document(report / "report.docx").paragraphs)
    for start in ("Wording", "Text", "Evaluation"):
        assert f"{start} {OWN}" in " ".join(pages) and f"{start} {OWN}" in word
    tex = (report / "report.tex").read_text("utf-8")
    assert tex.count(r"50\% of \$a\_b\$ \#x") == 4
    abstract = pages[0]
    assert all(f"Question {number}" in abstract for number in (1, 2, 3))
    assert "Keywords: one; two" in abstract and "their analysis" not in abstract
    assert "was not solved" in abstract and "has not been answered" in abstract
    cited = set(re.findall(r"\[(\d+)\]", word.partition("References")[0]))
    assert cited == set(re.findall(r"\[(\d+)\]", word.partition("References")[2])) != set()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("'handling'", "'handlin'", r"questions.0.studies: .*handling"),
        ("'handling'", "'costs'", r"questions.0.studies: costs needs a solution"),
        ("shut.toml", "shot.toml", r"questions.1.problems.1: there is no file"),
        ("layout.slot_length", "layout.slot_lenght", r"questions.1.sweeps.0: .*slot_length"),
        ("title = 'left open'", "titel = 'x'", r"questions.2.titel: .*title"),
        ("title = 'left open'", "title = 3", r"questions.2.title: must be text"),
        ("title = 'left open'", 'title = "\\theta"', r"questions.2.title: .*single quotes"),
        ("title = 'left open'", "title = ' '", r"questions.2.title: must not be empty"),
        ("[[questions]]", "[[question]]", r"question: .*questions"),
    ],
)
def test_a_fault_is_named_before_any_solving(cli, folder, old, new, message):
    (folder / "paper.toml").write_text(OUTLINE.replace(old, new), "utf-8")
    outcome = cli("report", "paper.toml")
    assert outcome.status == 2 and re.search(message, " ".join(outcome.err.split())), outcome.err
    assert not (folder / "results").exists()


@pytest.mark.parametrize("name", sorted(shipped_files().keys() - examples().keys()))
def test_new_writes_an_outline_with_all_its_problems(cli, name):
    outcome = cli("new", name)
    assert "trajopt report paper.toml" in outcome.out
    assert trajopt.load_paper("paper.toml").problems
    assert "trajopt report paper.toml" in cli("solve", "paper.toml").err


def test_lines_join_as_each_language_needs():
    text = Text(en="one\n two\n\n\nthree", zh="甲\n乙")
    assert (text.paragraphs("en"), text.paragraphs("zh")) == (["one two", "three"], ["甲乙"])


def test_the_references_are_those_of_the_manual():
    page = (Path(__file__).parents[2] / "docs/method/references.md").read_text("utf-8")
    assert all(entry in page.replace("*", "") for entry in REFERENCES.values())


def test_a_fault_in_the_only_question_is_the_only_fault(tmp_path):
    (tmp_path / "a.toml").write_text("title = 'a'\n[[questions]]\ntitel = 'b'", "utf-8")
    with pytest.raises(trajopt.ProblemError) as raised:
        trajopt.load_paper(tmp_path / "a.toml")
    assert [issue.field for issue in raised.value.issues] == ["questions.0.titel"]
