"""Saving keeps each comment with the thing that it describes."""

import copy
import random
import re
import tomllib

import pytest

from trajopt.apps.editor.rewriting import rewritten


class Writer:
    """Writes a file in which each thing has a number of its own, which its comments name."""

    def __init__(self, seed):
        self.random, self.count = random.Random(seed), 1000

    def number(self):
        self.count += 1
        return self.count

    def line(self, form):
        number = self.number()
        above = f"# above {number}\n" * self.random.choice([0, 0, 1, 2])
        beside = f"  # beside {number}" * self.random.randrange(2)
        return f"{above}{form.format(number)}{beside}\n"

    def table(self, header):
        number, gap = self.number(), "\n" * self.random.randrange(3)
        text = gap + f"# table {number}\n" * self.random.randrange(2) + f"{header}\nid = {number}\n"
        text += "".join(self.line(f"{key} = {{}}") for key in "xyz"[: self.random.randrange(4)])
        if self.random.random() < 0.4:
            text += "free = [\n" + "".join(self.line("  {},") for _ in range(4)) + "]\n"
        return text

    def file(self):
        headers = ["[cost]", "[goal]", "[vehicle]", *["[[obstacles]]"] * 3, "[[zones]]"]
        self.random.shuffle(headers)
        headers.insert(headers.index("[vehicle]") + 1, "[[vehicle.trailers]]")
        return (
            "# The file's title.\n\n" + self.line("seed = {}") + "".join(map(self.table, headers))
        )

    def edit(self, data):
        """Remove, add or replace something."""
        data, choose = copy.deepcopy(data), self.random.choice
        holder = choose(list(_holders(data)))
        keys = [key for key in _keys(holder) if key != "id"]
        if self.random.random() < 0.5 and len(holder) > 1:
            key = choose(keys)
            if key == "cost" and self.random.random() < 0.5:
                holder[key] = "min-time"
            else:
                del holder[key]
        elif isinstance(holder, list):
            is_tables = isinstance(holder[0], dict)
            place = len(holder) if is_tables else self.random.randrange(len(holder) + 1)
            holder.insert(place, {"id": self.number()} if is_tables else self.number())
        elif holder is data and self.random.random() < 0.5:
            data.setdefault(choose(["layout", "start"]), {"id": self.number()})
        else:
            holder[f"new{self.count}"] = self.number()
        return data


def _keys(holder):
    return list(holder) if isinstance(holder, dict) else range(len(holder))


def _holders(value):
    if isinstance(value, dict | list):
        yield value
        for key in _keys(value):
            yield from _holders(value[key])


def comments(text):
    return re.findall(r"# (above|beside|table) (\d+)", text)


@pytest.mark.parametrize("seed", range(40))
def test_comments_stay_with_their_things_through_random_edits(seed):
    writer = Writer(seed)
    first = text = writer.file()
    for _ in range(8):
        wanted = writer.edit(tomllib.loads(text))
        text = rewritten(text.encode(), wanted).decode()
        assert tomllib.loads(text) == wanted
        assert text.startswith("# The file's title.\n")
        alive = set(re.findall(r"\b\d{4}\b", repr(wanted)))
        assert sorted(comments(text)) == sorted(c for c in comments(first) if c[1] in alive)
        for kind, number in comments(text):
            place = {
                "above": rf"(# above {number}\n)+[^#\n]*\b{number}\b",
                "beside": rf"\b{number},?  # beside {number}",
                "table": rf"# table {number}\n\[.*\nid = {number}",
            }[kind]
            assert re.search(place, text), (kind, number)
