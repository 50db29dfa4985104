"""Each page of docs/zh/ keeps in step with its English page. The prose is free.

When one fails, make the change that the message lists in the Chinese page too.
"""

import re
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[1] / "docs"
FENCE = re.compile(r"^```\w*\n.*?^```", re.MULTILINE | re.DOTALL)

each_page = pytest.mark.parametrize(
    "name", ["walkthrough.md", "reference/problem-files.md", "guides/contest.md"]
)


def pages(name):
    return [page.read_text("utf-8") for page in (DOCS / name, DOCS / "zh" / Path(name).name)]


def blocks(page):
    return [re.sub(r" +# .*", "", block) for block in FENCE.findall(page)]


def facts(page):
    """The fields, options and files that the prose names, and its decimal figures."""
    return set(re.findall(r"`[^`]+`|\d+[.,]\d+", re.sub(r"\s+", " ", FENCE.sub("", page))))


def shape(page):
    """The number of table rows in each section."""
    sections = re.split(r"^#+ ", FENCE.sub("", page), flags=re.MULTILINE)
    return [section.count("\n|") for section in sections]


@each_page
def test_the_code_is_the_same(name):
    english, chinese = pages(name)
    assert blocks(chinese) == blocks(english)


@each_page
def test_the_fields_and_figures_are_the_same(name):
    english, chinese = map(facts, pages(name))
    missing, outdated = english - chinese, chinese - english - {"`--lang zh`"}
    assert not (missing or outdated), (
        f"docs/zh/{Path(name).name}: add {missing}, and remove {outdated}"
    )


@each_page
def test_the_sections_and_table_rows_are_the_same(name):
    english, chinese = pages(name)
    assert shape(chinese) == shape(english)
