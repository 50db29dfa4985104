import re

import pytest

from benchmarks.__main__ import OUTPUT, PAGES, ROOT, with_output

NUMBER = re.compile(r"\d[\d,]*\.\d+|\d[\d,]*\d")


def test_an_output_replaces_only_its_own_table():
    page = "<!-- a -->\nold\n<!-- end -->\ntext\n<!-- a --b -->\nkept\n<!-- end -->\n"
    assert with_output(page, "a", "\\1 new\n") == page.replace("old", "\\1 new")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_table_has_a_benchmark_and_an_output(page):
    for table in OUTPUT.finditer(page.read_text("utf-8")):
        assert (ROOT / "benchmarks" / f"{table[1].split()[0]}.py").is_file()
        assert len(table[0].splitlines()) > 2, table[1]


@pytest.mark.parametrize(
    ("readme", "heading"), [("README.md", "How good"), ("README.zh.md", "性能")]
)
def test_the_readme_repeats_only_measured_figures(readme, heading):
    section = (ROOT / readme).read_text("utf-8").split(f"\n## {heading}")[1].split("\n## ")[0]
    repeated = set(NUMBER.findall(section))
    assert repeated and repeated <= set(NUMBER.findall(PAGES[0].read_text("utf-8")))
