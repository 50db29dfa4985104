import pytest

from trajopt.apps.editor.draft import Draft
from trajopt.errors import ProblemError


@pytest.fixture
def file(folder):
    (folder / "a.toml").write_bytes(b"old")
    return folder / "a.toml"


def test_an_edit_outlives_the_editor_until_it_is_saved(file):
    Draft(file, b"").change(b"mine")
    again = Draft(file, b"")
    assert (again.content, again.recovered, file.read_bytes()) == (b"mine", True, b"old")
    assert again.save()
    assert (Draft(file, b"").recovered, file.read_bytes()) == (False, b"mine")


def test_a_recovered_edit_does_not_overwrite_a_newer_file(file):
    Draft(file, b"").change(b"mine")
    file.write_bytes(b"theirs")
    again = Draft(file, b"")
    assert not again.save()
    assert (again.content, file.read_bytes()) == (b"mine", b"theirs")


@pytest.mark.parametrize(
    ("keep", "kept", "other"), [(True, b"mine", b"theirs"), (False, b"theirs", b"mine")]
)
def test_a_conflict_ends_as_chosen_and_undo_gives_the_other(file, keep, kept, other):
    draft = Draft(file, b"")
    draft.change(b"mine")
    file.write_bytes(b"theirs")
    assert not draft.save()
    draft.settle(keep)
    assert draft.save()
    draft.undo()
    assert (file.read_bytes(), draft.content) == (kept, other)


def test_a_new_file_is_written_only_by_saving(folder):
    draft = Draft(folder / "new.toml", b"blank")
    assert draft.is_unsaved
    assert not draft.file.exists()
    draft.save()
    assert draft.file.read_bytes() == b"blank"


def test_saving_respects_the_files_permissions(file):
    draft = Draft(file, b"")
    draft.change(b"mine")
    file.chmod(0o400)
    with pytest.raises(ProblemError, match="read-only"):
        draft.save()
    file.chmod(0o600)
    mode = file.stat().st_mode
    draft.save()
    assert (file.read_bytes(), file.stat().st_mode) == (b"mine", mode)


@pytest.mark.parametrize("step", [Draft.undo, lambda draft: draft.settle(keep_edits=False)])
def test_edits_that_lost_a_conflict_outlive_the_editor(file, step):
    draft = Draft(file, b"")
    draft.change(b"mine")
    file.write_bytes(b"theirs")
    draft.follow_file()
    step(draft)
    draft.follow_file()
    again = Draft(file, b"")
    assert again.content == b"theirs"
    again.undo()
    assert again.content == b"mine"


def test_two_editors_of_one_file_keep_both_their_edits(file):
    first, second = Draft(file, b""), Draft(file, b"")
    first.change(b"first")
    second.change(b"second")
    again = Draft(file, b"")
    assert {again.content, *again.past} == {b"old", b"first", b"second"}
