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


@each_page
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


@each_page
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", page.read_text(encoding="utf-8")))
    targets = re.findall(r'(?:\]\(|src=")(?!\w+:)([^)"#\s]+)', prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
