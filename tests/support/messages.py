"""Finds the messages in the source. `python -m tests.support.messages` lists those to translate."""

import ast
import json
import re
import tomllib
from pathlib import Path

from trajopt.files.examples import examples
from trajopt.wording.messages import entries

PACKAGE = Path(__file__).parents[2] / "trajopt"
ONLY_ERRORS = {"figures", "markup", "report", "tables"}  # their other words are in wording/en
FIELD_PREFIX = re.compile(r"^([a-z_.{}#-]+: )+")
# LaTeX, styles, code, HTML and Chinese
NOT_WORDS = re.compile(r"\\[A-Za-z(]|^bold |^xp\.|\* |^<[^{]|[一-鿿]")
COMMENT = re.compile(r"(?:^|  )# (?!\[|\w+ = )(.+)", re.MULTILINE)
# Commands and lines of a problem file are quoted as they must be typed.
TYPED = re.compile(r"trajopt( [\w./\[\]{}<>-]+)+|`.*?`|^    \S.* = .*", re.ASCII | re.MULTILINE)
TWO_WORDS = re.compile(r"(?<![\w./=-])[A-Za-z][a-z]+ [A-Za-z][a-z]*(?![\w./=^(-])", re.ASCII)


def english(text):
    """The pairs of English words in what a command printed."""
    return TWO_WORDS.findall(TYPED.sub("", text))


def template(node):
    """A string's text, with `{#}` for each formatted number and `{}` for any other value."""
    if isinstance(node, ast.Constant):
        return node.value
    if isinstance(node, ast.FormattedValue):
        spec = template(node.format_spec) if node.format_spec else ""
        return "{#}" if spec.endswith(tuple("defg%,")) else "{}"
    return "".join(map(template, node.values))


def strings(node, wanted):
    """Every string under `node` but docstrings, which count only as the help of a command."""
    if isinstance(node, ast.FunctionDef) and any(
        ast.unparse(decorator).startswith("app.") for decorator in node.decorator_list
    ):
        yield from (" ".join(part.split()) for part in ast.get_docstring(node).split("\n\n"))
    if isinstance(node, ast.Expr | ast.Assert) and isinstance(
        getattr(node, "value", ast.Constant("")), ast.Constant
    ):
        return
    wanted = wanted or isinstance(node, ast.Raise)
    if isinstance(node, ast.JoinedStr | ast.Constant):
        if wanted and isinstance(text := template(node), str):
            yield text
        children = [getattr(part, "value", None) for part in getattr(node, "values", ())]
    else:
        types = [getattr(node, name, None) for name in ("annotation", "returns")]
        quoted = [kind for kind in types if isinstance(kind, ast.Constant)]
        children = [child for child in ast.iter_child_nodes(node) if child not in quoted]
    for child in children:
        if isinstance(child, ast.AST):
            yield from strings(child, wanted)


def keys(text, is_label):
    """The entries that a string needs. A label of the command line may be one capitalized word."""
    if "  # " in text or text.startswith("# "):
        lines = COMMENT.findall(text)
    else:
        lines = text.split("\n") if "{" in text else [text]
    for line in lines:
        line = re.sub(r"\{\w+:g\}", "{#}", line.strip("\n"))
        line = re.sub(r"(\{\w*\}|%s)+", "{}", line)
        key = FIELD_PREFIX.sub("", line)
        is_phrase = re.search(r"\s", key) and re.search("[A-Za-z]{2}", key)
        is_word = is_label and re.fullmatch(r"[A-Z][a-z]+\.?", key)
        if (is_phrase or is_word) and not NOT_WORDS.search(key):
            yield key


def source_messages():
    """Each message of the package and each comment of an example, with the first file of it."""
    found = {}
    for file in sorted(PACKAGE.rglob("*.py")):
        name = file.relative_to(PACKAGE)
        if name.parts[:2] == ("wording", "messages"):
            continue
        tree = ast.parse(file.read_text(encoding="utf-8"))
        for text in strings(tree, not ONLY_ERRORS & set(name.parts[:2])):
            for key in keys(text, "cli" in name.parts):
                found.setdefault(key, name.as_posix())
    for name, file in examples().items():
        for comment in COMMENT.findall(file.read_text(encoding="utf-8")):
            if re.search("[A-Za-z]{2}", comment):
                found.setdefault(comment, f"problems/{name}.toml")
    return found


def untranslated():
    ignored = Path(__file__).with_name("not_messages.toml").read_text(encoding="utf-8")
    known = {*entries("zh"), *tomllib.loads(ignored)["strings"]}
    return {key: file for key, file in source_messages().items() if key not in known}


if __name__ == "__main__":
    for key, file in untranslated().items():
        print(f'{json.dumps(key, ensure_ascii=False)} = ""  # {file}')
