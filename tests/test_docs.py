"""The manual's commands, code and problem files really work."""

import re
import shlex
import shutil
import tomllib
from pathlib import Path

import pytest

from trajopt.files.problems import load

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/**/*.md")])
ORIGINALS = [page for page in PAGES if page.parent.name != "zh"]  # a translation has the same code
FENCE = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def commands(block):
    """The arguments of each `trajopt` command, with wildcards expanded as a shell would."""
    for command in re.split(r"\n|&&", block.replace("\\\n", " ")):
        if words := shlex.split(command, comments=True):
            assert words[0] == "trajopt", f"fence {command!r} as console, or it must be run"
            yield [name for word in words[1:] for name in expanded(word)]


def expanded(word):
    return sorted(Path().glob(word)) if "*" in word else [word]


def is_complete_problem(text):
    tables = set(re.findall(r"^\[(\w+)\]", text, re.MULTILINE))
    return "vehicle" in tables and ("layout" in tables or {"start", "goal"} <= tables)


@pytest.mark.slow
@pytest.mark.parametrize("page", ORIGINALS, ids=lambda page: page.name)
def test_what_a_page_shows_works(page, cli, tmp_path):
    shutil.copytree(ROOT / "problems", tmp_path / "problems")
    namespace = {"__name__": "__main__"}
    for language, block in FENCE.findall(page.read_text(encoding="utf-8")):
        if language == "sh":
            for arguments in commands(block):
                outcome = cli(*arguments)
                assert outcome.status == 0, f"{arguments}\n{outcome.out}\n{outcome.err}"
        elif language == "python":
            exec(compile(block, page.name, "exec"), namespace)
        elif language == "toml" and is_complete_problem(block):
            file = tmp_path / "problems" / "shown.toml"
            file.write_text(block, encoding="utf-8")
            load(file)
        elif language == "toml":
            tomllib.loads(block)


def without_blocks(page):
    return FENCE.sub("", page.read_text(encoding="utf-8"))


def anchors(page):
    """The anchor that GitHub gives each heading."""
    headings = re.findall(r"^#+ (.*)", without_blocks(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    prose = re.sub(r"`[^`\n]*`", "", without_blocks(page))
    for link in re.findall(r'(?:\]\(|src=")(?!\w+:)([^)"\s]+)', prose):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield link


@pytest.mark.parametrize(
    "page",
    [*PAGES, ROOT / "CHANGELOG.md", *ROOT.glob("benchmarks/*.md")],
    ids=lambda page: page.name,
)
def test_links_lead_somewhere(page):
    assert list(broken_links(page)) == []


def test_a_missing_file_or_heading_is_a_broken_link(tmp_path):
    page = tmp_path / "page.md"
    links = "[a](#rrt-and-a) [b](page.md#rrt-and-a) [c](#rrt) [d](other.md)"
    page.write_text(f"# RRT* and `A`\n\n{links}", encoding="utf-8")
    assert list(broken_links(page)) == ["#rrt", "other.md"]


@each_page
def test_the_source_files_that_a_page_names_exist(page):
    names = re.findall(r"`((?:trajopt|tests|benchmarks|docs)/[^`\s]*)`", without_blocks(page))
    assert [name for name in names if not any(ROOT.glob(name))] == []
