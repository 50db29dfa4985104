"""With `--lang zh`, no command prints an English sentence."""

import json
import re
import tomllib

import pytest
from PIL import Image

from tests.support.chinese import english
from trajopt.apps.cli.app import app
from trajopt.files.examples import examples

QUICK = ("--no-figures", "--effort", "quick")


@pytest.fixture
def zh(cli, monkeypatch):
    """Run a command in Chinese, check its status and language, and give all that it printed."""

    def run(*arguments, status=0):
        monkeypatch.setenv("TRAJOPT_LANG", "zh")
        outcome = cli(*arguments)
        monkeypatch.delenv("TRAJOPT_LANG")
        printed = outcome.out + outcome.err
        assert outcome.status == status, printed
        assert english(printed) == [], printed
        return printed

    run("new", "parallel")
    return run


def test_english_is_noticed(cli):
    assert english("错误：a.toml：there is no such file") == ["there is", "no such"]
    assert english(cli("solve", "-h").out)


def test_help_of_every_command(zh):
    assert "退出码" in zh("--help")
    for command in app.registered_commands:
        shown = zh(command.name or command.callback.__name__, "-h")
        assert "--lang" in shown and "用法" in shown and "选项" in shown
        assert not re.search("[一-鿿，。] ?…|default|required", shown), shown


def test_the_option_wins_over_the_variable_and_may_come_first(cli, monkeypatch):
    for arguments in (["new", "x", "--lang=zh"], ["--lang", "zh", "new", "x"]):
        assert cli(*arguments).err.startswith("错误：没有名为 'x' 的示例")
    assert "Options" in cli("-h").out
    monkeypatch.setenv("TRAJOPT_LANG", "zh")
    assert cli("new", "x", "--lang", "en").err.startswith("Error: There is no example 'x'")


@pytest.mark.parametrize(
    "line",
    [
        "solv",
        "solve",
        "solve parallel.toml --sed 1",
        "solve parallel.toml --seed",
        "solve parallel.toml --seed x",
        "solve parallel.toml --time-limit x",
        "solve parallel.toml --effort huge",
        "solve parallel.toml --no-figures=1",
        "solve parallel.toml --cost fast",
        "solve parallel.toml --cost time=1,time=2",
        "solve parallel.toml -o parallel.toml --no-figures",
        "solve paralel.toml",
        "check parallel.toml other.toml",
        "check .",
        "new parallel",
        "new --map site.dwg",
        "sweep parallel.toml",
        "sweep parallel.toml --vary clearance=1:2",
        "compare parallel.toml --planners rrt,fast",
        "compare parallel.toml --pareto time,time",
        "region parallel.toml --cells 1",
        "occupancy parallel.toml",
        "traffic parallel.toml",
        "drive parallel.toml --runs 0",
        "drive parallel.toml --position-noise 9",
        "lesson parallel.toml --speed 9",
        "verify parallel.toml parallel.toml",
        "report parallel.toml --studies cots",
        "plot nowhere",
        "tables .",
        "export .",
        "edit site.dxf",
        "edit --port 70000",
    ],
)
def test_bad_commands(zh, line):
    assert "错误：" in zh(*line.split(), status=2)


@pytest.mark.parametrize(
    "field",
    [
        "vehicle.widht=2",
        "vehicle.width=1800",
        "vehicle.width=wide",
        "vehicle.max_speed_mph=3",
        "vehicle.max_steering_deg=470",
        "vehicle.turning_radius_at=middle",
        "wheelbase=3",
        "clearance=0.9",
        "layout.slot_length=4",
        "layout.aisle_width=1",
        "start.y=0",
        "start.y=40",
        "start.speed=9",
        "goal.slot=3",
        "boundary=[[0,0],[1,1],[1,0],[0,1]]",
        'obstacles=[{kind="bx"}]',
        'obstacles=[{kind="circle",x=0,y=0,radius=1}]',
        'obstacles=[{kind="polygon",points=[[0,0],[1]]}]',
    ],
)
def test_bad_fields(zh, field):
    assert "错误：parallel.toml" in zh("check", "parallel.toml", "--set", field, status=2)


@pytest.mark.parametrize(
    "text",
    ["a = 2,7", "a = .5", "a = True", "a ＝ 1", "a = [1", 'a = "b', "[a", "a", "a=1\na=2", ""],
)
def test_bad_files(zh, tmp_path, text):
    (tmp_path / "bad.toml").write_text(text, encoding="utf-8")
    assert "错误：bad.toml：" in zh("check", "bad.toml", status=2)


@pytest.mark.parametrize("name", examples())
def test_an_example_has_chinese_comments_and_the_same_fields(zh, tmp_path, name):
    zh("new", name, "-o", "own")
    file = tmp_path / "own" / examples()[name].name
    text = file.read_text(encoding="utf-8")
    assert tomllib.loads(text) == tomllib.loads(examples()[name].read_text(encoding="utf-8"))
    assert english("\n".join(re.findall("#.*", text))) == []
    names = re.findall(r'name = "(.*?)"', text)
    if not any(" " in name for name in names):
        assert "有效" in zh("check", file.relative_to(tmp_path))


def test_a_map(zh, tmp_path):
    picture = Image.new("L", (60, 40), 255)
    picture.paste(0, (20, 0, 25, 5))
    picture.save(tmp_path / "yard.png")
    zh("new", "--map", "yard.png")
    assert english((tmp_path / "yard.toml").read_text(encoding="utf-8")) == []
    assert "比例尺" in zh("check", "yard.toml", status=2)
    assert "1 个障碍物" in zh("check", "yard.toml", "--set", "map.width=30", status=2)


def test_solving_and_verifying(zh, tmp_path):
    assert "parallel：验证通过" in zh("solve", "parallel.toml", *QUICK)
    motion = "results/parallel/trajectory.csv"
    assert "无碰撞" in zh("verify", "parallel.toml", motion)
    short = ("--set", "layout.slot_length=6")
    assert "发生碰撞" in zh("verify", "parallel.toml", motion, *short, status=1)
    assert "验证通过" in zh("verify", "parallel.toml", motion, "--column", "omega=none")


def test_a_saved_message_stays_english(zh, tmp_path):
    options = ("--planner", "geometric", "--set", "layout.slot_length=6", *QUICK)
    assert "车位太短" in zh("solve", "parallel.toml", *options, status=1)
    saved = json.loads((tmp_path / "results/parallel/result.json").read_text(encoding="utf-8"))
    assert saved["message"].startswith("the slot is too short")


@pytest.mark.parametrize(
    "line",
    [
        "solve parallel.toml --no-optimize",
        "lesson parallel.toml --late 0.6",
        "drive parallel.toml --runs 3",
        "sweep parallel.toml --vary clearance=0.1,2 --workers 1",
        "compare parallel.toml --costs min-time --workers 1",
        "compare parallel.toml --planners rrt --seeds 1 --workers 1",
        "region parallel.toml --cells 4 --workers 1",
        "report parallel.toml --studies none --workers 1",
    ],
)
def test_summaries(zh, line):
    assert "results" in zh(*line.split(), *QUICK)


def test_the_users_names_stay_as_they_are(cli, tmp_path):
    cli("new", "parallel")
    file = (tmp_path / "parallel.toml").rename(tmp_path / "left side.toml")
    post = '[[obstacles]]\nkind = "circle"\nname = "the goal"\nx = 7\ny = 3\nradius = 0.1\n'
    file.write_text(file.read_text(encoding="utf-8") + post, encoding="utf-8")
    error = cli("check", file.name, "--lang", "zh").err
    assert error.startswith("错误：left side.toml：start：车辆与 the goal 重叠")
