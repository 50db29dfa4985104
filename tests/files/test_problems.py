import subprocess
import sys

import pytest

from tests.support.examples import PROBLEMS
from tests.support.problem_data import to_toml
from trajopt.errors import ProblemError
from trajopt.files.examples import examples
from trajopt.files.problems import MAX_FILES, load, parse_override, source_files
from trajopt.files.text import MAX_BYTES

TEXT = (PROBLEMS / "obstacle-course.toml").read_text(encoding="utf-8")
POST = '\n[[obstacles]]\nkind = "circle"\nx = 30\ny = 14\nradius = 0.1\n'


def write(file, text, encoding="utf-8"):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(text.encode(encoding))
    return file


def refusal(file, overrides=None):
    with pytest.raises(ProblemError) as refused:
        load(file, overrides)
    assert file.name in str(refused.value)
    return str(refused.value)


@pytest.mark.parametrize("file", examples().values(), ids=lambda file: file.stem)
def test_a_shipped_problem_loads_and_is_saved_whole(file, tmp_path):
    problem = load(file)
    assert problem.name == file.stem
    assert load(write(tmp_path / "problem.toml", to_toml(problem))) == problem


def test_a_windows_file_in_a_chinese_folder_is_the_clean_file(tmp_path):
    file = write(tmp_path / "我的 论文" / "车位 1.TOML", TEXT.replace("\n", "\r\n"), "utf-8-sig")
    assert load(file) == load(PROBLEMS / "obstacle-course.toml", {"name": "车位 1"})


@pytest.mark.parametrize("name", ["$a_b_c$ #1 50% & <b> 车位", "=1+1", 'a "b" \\c'])
def test_a_name_is_kept_as_it_is(name, tmp_path):
    problem = load(PROBLEMS / "parallel.toml", {"name": name})
    assert load(write(tmp_path / "a.toml", to_toml(problem))).name == name


def test_comments_in_gbk_do_no_harm(tmp_path):
    file = write(tmp_path / "a.toml", f"\n# 侧方停车，乗\n{TEXT}", "gbk")
    assert load(file) == load(write(file, TEXT))


@pytest.mark.parametrize(
    ("line", "encoding", "cause"),
    [
        ('name = "侧方停车"', "gbk", "name: is not UTF-8"),
        ('name = "乗"', "gbk", "line 1: this is not UTF-8"),  # its second byte is a backslash
        ('zones = [{ name = "减速带" }]', "gbk", "zones.0.name: is not UTF-8"),
        ("", "utf-16", "is UTF-16"),
    ],
)
def test_text_that_is_used_must_be_utf_8(line, encoding, cause, tmp_path):
    message = refusal(write(tmp_path / "a.toml", f"{line}\n{TEXT}", encoding))
    assert cause in message
    assert "save the file as UTF-8" in message


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("boundary = [[0，0]]", "'，' (fullwidth comma)"),
        ("name = “车位”", "left double quotation mark"),
        ("clearance =\u30000.1", "ideographic space"),
        ("clearance = .5  # 注意，半米", "as in 0.5"),
        ("clearance = 5.", "as in 0.5"),
        ("clearance = 0,5", "decimals with a point"),
        ("clearance = 10cm", "without a unit"),
        ("clearance = 20/3.6", "no arithmetic"),
        ("optimize = True", "lower case"),
        ("cost = min-time", '"quotes"'),
        ("boundary = [(0, 0), (1, 0)]", "square brackets"),
        ('include = "C:\\Users\\lot.toml"', "use / in a path"),
        ("clearance: 0.1", "field = value"),
        ("seed = 2", "given twice"),
    ],
)
def test_a_slip_in_typing_shows_its_line_and_cause(line, cause, tmp_path):
    message = refusal(write(tmp_path / "a.toml", f"seed = 1\n{line}\n"))
    assert "line 2: " in message
    assert cause in message
    assert message.endswith(line.replace("\u3000", " "))


def test_what_is_no_problem_file_is_refused(tmp_path):
    assert "no such file" in refusal(tmp_path / "absent.toml")
    assert "folder" in refusal(tmp_path)
    assert "vehicle: missing" in refusal(write(tmp_path / "a.toml", ""))
    assert "line 1" in refusal(write(tmp_path / "a.toml", "boundary = [[0, 0],\n"))
    assert "too deeply" in refusal(write(tmp_path / "a.toml", "a = " + "[" * 9999))
    assert "50,000 vertices" in refusal(write(tmp_path / "a.toml", "a = [" + "[1,2]," * 300_000))
    assert "limit of 8 MB" in refusal(write(tmp_path / "a.toml", "#" * (MAX_BYTES + 1)))


def test_overrides_come_before_validation_and_are_named_in_a_fault(tmp_path):
    file = write(tmp_path / "a.toml", TEXT.replace("wheelbase = 2.7", "wheelbase = 2700"))
    assert load(file, {"vehicle.wheelbase": 2.6}).vehicle.wheelbase == 2.6
    assert "(with seed): seed: must be at least 0" in refusal(file, {"seed": -1})


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("a.b=2", 2),
        ("a.b = .5", 0.5),
        ("a.b=false", False),
        ("a.b=True", True),
        ("a.b＝2", 2),
        ("a.b=min-time", "min-time"),
        ('a.b="none"', "none"),
        ("a.b=none", None),
        ("a.b=[1, 2]", [1, 2]),
        ("a.b={time=1}", {"time": 1}),
        ("a.b==1+1", "=1+1"),
    ],
)
def test_an_override_is_read_as_a_file_s_value(text, value):
    assert parse_override(text) == ("a.b", value)


@pytest.mark.parametrize("name", ["2024.10", "true", "007", "[1]", "2026-09-10", "甲＝乙"])
def test_a_name_stays_as_it_was_typed(name):
    assert parse_override(f"name={name}") == parse_override(f'name="{name}"') == ("name", name)


@pytest.mark.parametrize(("typed", "real"), [("a", "a.toml"), ("a.toml", "a.toml.txt")])
def test_a_hidden_suffix_is_pointed_out(tmp_path, typed, real):
    write(tmp_path / real, TEXT)
    assert f"no such file; did you mean {real}?" in refusal(tmp_path / typed)


@pytest.mark.parametrize("text", ["seed", "=1", "seed="])
def test_an_override_needs_both_sides(text):
    with pytest.raises(ProblemError, match="FIELD=VALUE"):
        parse_override(text)


def test_a_file_builds_on_those_that_it_includes(tmp_path):
    yard = write(tmp_path / "parts/yard.toml", f'name = "Yard"\n{TEXT}')
    post = write(
        tmp_path / "parts/post.toml", f'include = "yard.toml"\ncost = {{ length = 1 }}{POST}'
    )
    own = (
        "include = ['parts\\post.toml', 'parts/yard.toml']\ncost = { time = 1 }\n"
        f'[vehicle]\nturning_radius = 5\nturning_radius_at = "rear-axle"\n[start]\nx = 3{POST}'
    )
    file = write(tmp_path / "mine.toml", own)
    problem = load(file)
    assert (problem.name, problem.weights, len(problem.obstacles)) == ("mine", {"time": 1}, 6)
    assert problem.scenario.start == (3, 3, 0)
    assert problem.scenario.car.turning_radius == pytest.approx(5)
    assert source_files(file) == (file, post, yard)


def test_bad_includes_are_refused(tmp_path):
    file = tmp_path / "a.toml"
    assert "include: there is no file" in refusal(write(file, 'include = "b.toml"'))
    assert "include: must be a file's name" in refusal(write(file, "include = 3"))
    write(tmp_path / "b.toml", 'include = "a.toml"')
    assert "break the circle" in refusal(write(file, 'include = "b.toml"'))
    assert "move it to the top" in refusal(write(file, f'{TEXT}include = "b.toml"'))
    names = [write(tmp_path / f"{index}.toml", "").name for index in range(MAX_FILES)]
    assert "at most 16 files" in refusal(write(file, f"include = {names}"))


def test_a_saved_plain_problem_means_the_same_to_the_referee(referee, shared, tmp_path):
    case = shared / "tpcap/Case13.csv"
    saved = referee.read_toml(write(tmp_path / "a.toml", to_toml(load(case))))
    original = referee.read_tpcap(case)
    assert vars(saved.car) == pytest.approx(vars(original.car), rel=1e-15)
    assert saved.goal == pytest.approx(original.goal, rel=1e-15)
    assert (saved.solids, saved.clearance) == (original.solids, 0)


def test_loading_needs_no_compiler_solver_or_plotting():
    code = (
        "import sys; from trajopt.files.problems import load; load(sys.argv[1]); "
        "print(sorted({'numba', 'casadi', 'matplotlib', 'scipy'} & set(sys.modules)))"
    )
    command = [sys.executable, "-c", code, PROBLEMS / "contest/best-slot.toml"]
    assert subprocess.check_output(command, cwd=PROBLEMS.parent, text=True).strip() == "[]"
