import pytest

from tests.support.examples import PROBLEMS
from trajopt.files.examples import examples
from trajopt.files.problems import load


@pytest.mark.parametrize("name", examples())
def test_every_example_is_written_with_what_it_includes(name, cli, tmp_path):
    assert name in cli("new").out
    assert cli("new", name).status == 0
    original = PROBLEMS / f"{name}.toml"
    assert (tmp_path / original.name).read_bytes() == original.read_bytes()
    assert load(tmp_path / original.name) == load(original)


def test_a_folder_of_examples_is_written_whole(cli, tmp_path):
    outcome = cli("new", "contest", "-o", "my work")
    assert "Kept" not in outcome.out
    written = {file.name for file in (tmp_path / "my work/contest").iterdir()}
    assert written == {file.name for file in (PROBLEMS / "contest").iterdir()}


def test_it_never_replaces_a_file(cli, tmp_path):
    for name in ("parallel.toml", "lot.toml"):
        (tmp_path / name).write_text("mine")
    refused = cli("new", "parallel.toml")
    assert refused.status == 2
    assert "parallel.toml: already exists" in refused.err
    assert "Kept your lot.toml" in cli("new", "slot-10").out
    assert {(tmp_path / name).read_text() for name in ("parallel.toml", "lot.toml")} == {"mine"}


def test_a_mistyped_name_gets_a_suggestion(cli, tmp_path):
    outcome = cli("new", "paralel")
    assert (outcome.status, list(tmp_path.iterdir())) == (2, [])
    assert "did you mean parallel?" in outcome.err
