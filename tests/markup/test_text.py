import math

import pytest

from trajopt.markup.notation import parse
from trajopt.markup.table import plain
from trajopt.markup.text import Math, fixed, given, phrase, rounded
from trajopt.tables.columns import aligned
from trajopt.wording import LANGUAGES, catalogue


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        (rounded(6.83049), "6.830"),
        (rounded(9.99996), "10.00"),
        (rounded(123456.7), "123457"),
        (rounded(3), "3"),
        (rounded(1.234e-8), "1.2e-08"),
        (rounded(math.inf), "—"),
        (fixed(-1e-9, 2), "0.00"),
        (given(2.7), "2.7"),
        (given(100.0), "100"),
        (given(0.0009), "0.0009"),
        (given(4484378811.24645), "4484378811.246"),
    ],
)
def test_numbers_get_sensible_digits(cell, expected):
    assert plain(cell) == expected


def test_a_column_shares_its_decimals():
    assert list(map(plain, aligned([0.5, 12.345, None]))) == ["0.50", "12.35", "—"]


def test_dollar_signs_are_mathematics_in_an_entry_and_text_in_a_value():
    assert Math("x") in phrase("table.phases.note", "en")
    assert phrase("table.scene.caption", "en", scenario="$x$ {y}")[-1] == "$x$ {y}"


def test_symbols_read_as_plain_characters():
    assert plain(Math(r"\delta_\mathrm{max}")) == "δ_max"
    assert plain(Math(r"\int_0^T v^2 \,\mathrm{d}t")) == "∫_0^Tv^2 dt"


@pytest.mark.parametrize("lang", LANGUAGES)
def test_every_symbol_of_the_catalogue_can_be_set_without_latex(lang):
    symbols = [text for key, text in catalogue(lang).items() if key.endswith(".symbol")]
    assert symbols
    assert all(plain(Math(symbol)) for symbol in symbols)


def test_an_unknown_command_is_named():
    with pytest.raises(ValueError, match="oint"):
        parse(r"\oint x")
