"""Run benchmarks, and write their tables into the pages that publish them.

A page names each benchmark in a comment, `<!-- NAME OPTIONS -->`. What that prints replaces the
text from there to the next `<!-- end -->`.
"""

import argparse
import re
import subprocess
import sys
from pathlib import Path

from trajopt.files.atomic import write_bytes

ROOT = Path(__file__).parents[1]
PAGES = (ROOT / "docs" / "reference" / "performance.md", ROOT / "benchmarks" / "ablation.md")
OUTPUT = re.compile(r"^<!-- (?!end)(.+?) -->\n.*?^<!-- end -->$", re.MULTILINE | re.DOTALL)


def with_output(page: str, command: str, output: str) -> str:
    """Give the page with a new output for one command."""
    new = f"<!-- {command} -->\n{output.strip()}\n<!-- end -->"
    return OUTPUT.sub(lambda old: new if old[1] == command else old[0], page)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="the benchmarks to run; without any, all")
    names = parser.parse_args().names
    commands = {name: page for page in PAGES for name in OUTPUT.findall(page.read_text("utf-8"))}
    if unknown := set(names) - {command.split()[0] for command in commands}:
        parser.error(f"no page has a table of {', '.join(unknown)}")
    for command, page in commands.items():
        name, *options = command.split()
        if name in names or not names:
            print(f"Running {command}", file=sys.stderr)
            line = [sys.executable, "-X", "utf8", "-m", f"benchmarks.{name}", *options]
            output = subprocess.check_output(line, cwd=ROOT, encoding="utf-8")
            write_bytes(page, with_output(page.read_text("utf-8"), command, output).encode())


if __name__ == "__main__":
    main()
