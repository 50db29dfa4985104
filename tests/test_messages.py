import re

import pytest

from tests.support.messages import keys, source_messages, untranslated
from trajopt.wording.messages import entries, speaking, translate


def chinese(text):
    with speaking("zh"):
        return translate(text)


def test_every_message_of_the_source_has_a_translation():
    assert "missing; add it" in source_messages()
    assert untranslated() == {}, "`python -m tests.support.messages` prints the lines to add"


def test_a_key_leaves_out_the_file_and_the_field():
    assert list(keys("{}: start.x: is {#} m from {}{}", False)) == ["is {#} m from {}"]


def test_each_entry_is_found_again_from_its_message():
    wrong = {}
    for key, translation in entries("zh").items():
        if key == key.strip(" ,;.") or key[0].isupper():
            parts = re.split(r"\{#?\}", key)
            values = [str(701 + number) for number in range(len(parts) - 1)]
            message = "".join(map("".join, zip(parts, [*values, ""], strict=True)))
            got = chinese(message)
            used = [values[int(n)] for n in re.findall(r"\{(\d+)(?::word)?\}", translation)]
            is_lost = any(value not in got for value in used)
            if is_lost or (got == message and re.search("[一-鿿]", translation)):
                wrong[key] = got
    assert wrong == {}


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        (
            "a.toml: goal: in the middle of slot 7, the car overlaps wall by 0.2 m; "
            "move one of them",
            "a.toml：goal：停在 7 号车位正中时，车辆与 wall 重叠 0.2 m；请移开其中之一",
        ),
        (
            "cut short at time_limit, 2 s, so a better answer may exist",
            "到 time_limit（2 s）时提前结束，可能还有更优的解",
        ),
        ("clearance: missing; add it", "clearance：缺少此项；请补上"),
        ("  Wrote a b.txt\nWrote c", "  已写入 a b.txt\n已写入 c"),
        ("unknown term; choose from jerk, cost", "未知的代价项；可选：jerk, cost"),
        ("nobody wrote this to be read", "nobody wrote this to be read"),
    ],
)
def test_known_messages(message, expected):
    assert chinese(message) == expected
    assert translate(message) == message


def test_a_long_list_is_left_whole():
    layers = ", ".join(f"wall number {number}" for number in range(2000))
    assert chinese(f"choose from {layers}") == f"可选：{layers}"
