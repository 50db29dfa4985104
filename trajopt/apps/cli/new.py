"""`trajopt new`: write an example problem to start from."""

import os
import re
from pathlib import Path
from typing import Annotated

import typer

from trajopt.apps.cli.app import app
from trajopt.apps.cli.common.language import language
from trajopt.apps.cli.common.options import LangOption
from trajopt.apps.cli.common.terminal import console
from trajopt.files.atomic import write_bytes
from trajopt.files.examples import OUTLINE, shipped_files
from trajopt.files.shell import command_line, typed_path
from trajopt.problem.schema import suggest
from trajopt.wording import Message, bad_input
from trajopt.wording.entries import topic

# The words after a line's last `# `, if that is not in quotes.
_COMMENT = re.compile(r'^((?:[^"#\n]|"[^"\n]*")*(?:# [\w\[].*  )?# )([^\r\n]+)', re.MULTILINE)


@app.command()
def new(
    name: Annotated[str | None, typer.Argument(metavar="NAME", help="help.new.name")] = None,
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="DIR", help="help.new.output")
    ] = Path(),
    map_file: Annotated[
        Path | None, typer.Option("--map", metavar="FILE", help="help.new.map_file")
    ] = None,
    lang: LangOption = "en",
) -> None:
    """Write a commented example problem. It never replaces a file."""
    if map_file is not None:
        _write_for_map(map_file, output / f"{(name or map_file.stem).removesuffix('.toml')}.toml")
        return
    if name is None:
        for example, file in shipped_files().items():
            headline = file.read_text(encoding="utf-8").partition("\n")[0].removeprefix("# ")
            console.print(f"{example:<31}{_comment(headline)}", soft_wrap=True)
        return
    from trajopt.files.problems import source_files

    copies = {output / target: source for target, source in _chosen(name).items()}
    for target in copies:
        _refuse_existing(target)
    first, original = next(iter(copies.items()))
    problems, verb = [original], "solve"
    if original.stem == OUTLINE:
        from trajopt.report.outline import load_paper

        problems, verb = list(load_paper(original).problems), "report"
    for needed in (file for problem in problems for file in source_files(problem)):
        copies.setdefault(first.with_name(needed.name), needed)
    for target, source in copies.items():
        if os.path.lexists(target):
            console.print(Message("cli.kept_file", target=target, name=first.name), soft_wrap=True)
        else:
            write_bytes(target, _with_comments_translated(source.read_bytes().decode()))
            console.print(Message("cli.wrote", picture=target), soft_wrap=True)
    command = command_line(["trajopt", verb, typed_path(first)])
    console.print(Message("cli.next", command=command), style="dim", soft_wrap=True)


def _comment(text: str) -> str:
    """Give a comment of a shipped file in the terminal's language. Each is a whole entry."""
    keys = (key for key, english in topic("examples", "en").items() if english == text)
    return topic("examples", language()).get(next(keys, ""), text)


def _with_comments_translated(text: str) -> bytes:
    return _COMMENT.sub(lambda line: line[1] + _comment(line[2]), text).encode()


def _refuse_existing(target: Path) -> None:
    if os.path.lexists(target):
        raise bad_input("cli.already_exists", file=target)


def _write_for_map(map_file: Path, target: Path) -> None:
    from trajopt.files.maps.template import problem_template

    text = problem_template(map_file, target.parent, language())
    _refuse_existing(target)
    write_bytes(target, _with_comments_translated(text))
    console.print(Message("cli.wrote", picture=target), soft_wrap=True)
    command = command_line(["trajopt", "check", typed_path(target), "--draw"])
    console.print(Message("cli.next", command=command), style="dim", soft_wrap=True)


def _chosen(name: str) -> dict[str, Path]:
    """The examples that `name` means, by the file to write each to."""
    name = name.lower().replace("\\", "/").removesuffix(".toml").strip("/")
    known = shipped_files()
    for example, file in known.items():
        if name == example or (name == file.stem and name != OUTLINE):
            return {file.name: file}
    if members := {
        f"{key}.toml": file for key, file in known.items() if key.startswith(f"{name}/")
    }:
        return members
    names = dict.fromkeys([*(key.partition("/")[0] for key in known), *known])
    raise bad_input("cli.no_example", name=repr(name), hint=suggest(name, names))
