import re
import shlex
import shutil

import pytest
from pypdf import PdfReader

import trajopt
from tests.files.test_results import contents
from tests.support.examples import PROBLEMS
from trajopt.core.provenance import provenance
from trajopt.files.documents import saved_provenance
from trajopt.markup.table import plain
from trajopt.report import build, default_studies, evidence, write_report
from trajopt.studies import compare, keep_workers, load_study

pytestmark = pytest.mark.slow

AWKWARD = "$a_b_c$ #1 50% & <b> 车位"
PROPER_NAMES = {"Reeds", "Shepp", "Hermite", "Simpson", "zier", "IPOPT"}
FORMULAS = {"Lcos", "Lsin", "vtan", "Rmin", "LfLLr"}  # symbols, as bare text runs them together
TIMED = ("effort.csv", "planners.csv", "settings-step.csv", "settings-goal-bias.csv")


@pytest.fixture(scope="module", autouse=True)
def small_studies():
    with pytest.MonkeyPatch.context() as patch, keep_workers():
        patch.setattr(default_studies, "REDUCED", default_studies.Size(seeds=1, steps=1, cells=30))
        patch.setattr(default_studies, "HARD", 0)
        patch.setattr(default_studies, "COSTS", ("min-time",))
        patch.setattr(default_studies, "COMPARED_PLANNERS", ())
        patch.setattr(default_studies, "SEARCH_STEPS", (1.0,))
        patch.setattr(default_studies, "GOAL_BIASES", (0.1,))
        patch.setattr(evidence, "RUNS", 5)
        yield


@pytest.fixture
def problem():
    return trajopt.load(PROBLEMS / "parallel.toml", {"effort": "quick"})


@pytest.fixture
def prose(monkeypatch):
    """Every paragraph and title of the reports that are typeset."""
    said, typeset = [], build.typeset

    def listen(blocks, *arguments):
        said.extend(
            plain(vars(b)[key]) for b in blocks for key in ("text", "name") if key in vars(b)
        )
        return typeset(blocks, *arguments)

    monkeypatch.setattr(build, "typeset", listen)
    return said


def figure_pages(report):
    return [PdfReader(file).pages[0] for file in report.glob("figures/*.pdf")]


def numbers(report):
    files = (report / "tables").glob("*.csv")
    return {file.name: file.read_bytes() for file in files if file.name not in TIMED}


def test_a_whole_report_is_reproduced_by_its_own_commands(cli, tmp_path, monkeypatch, prose):
    shutil.copy(PROBLEMS / "parallel.toml", tmp_path / "my gap.toml")
    options = ["--set", f"name={AWKWARD}", "--cost", "time=1,steering=2", "--effort", "quick"]
    outcome = cli("report", "my gap.toml", *options, "--lang", "zh", "--workers", "1")
    assert outcome.status == 0, outcome.err
    home = tmp_path / "results" / "my gap"
    report = home / "report"
    assert (report / "report.pdf").read_bytes().startswith(b"%PDF")
    assert len([*report.glob("figures/*.pdf")]) >= 10
    assert len([*report.glob("tables/*.tex")]) >= 15
    assert AWKWARD in prose
    written = " ".join(text for text in prose if "CasADi" not in text and "numpy" not in text)
    written += " ".join(page.extract_text() for page in figure_pages(report))
    english = set(re.findall(r"[A-Za-z_.]{4,}", written.replace(AWKWARD, "")))
    assert english <= PROPER_NAMES | FORMULAS | {"tables"}  # a folder's name

    expected = numbers(report)
    *commands, last = (report / "commands.txt").read_text(encoding="utf-8").splitlines()
    shutil.rmtree(tmp_path / "results")
    for command in commands:
        workers = ["--workers", "1"] * (command.split()[1] not in ("solve", "drive"))
        assert cli(*shlex.split(command)[1:], "--no-figures", *workers).status == 0, command
    saved = {file: file.read_bytes() for file in home.rglob("*.json")}
    monkeypatch.setattr(evidence, "solve", None)
    assert cli(*shlex.split(last)[1:], "--no-figures").status == 0
    assert numbers(report) == expected
    assert {file: file.read_bytes() for file in home.rglob("*.json")} == saved


@pytest.mark.parametrize("studies", [["costs"], []])
def test_what_is_stale_leaves_the_usual_place_and_is_kept(problem, tmp_path, studies):
    other, costs = problem.with_fields({"clearance": 0.15}), tmp_path / "compare-costs"
    trajopt.save(trajopt.solve(other), tmp_path)
    compare(other, ["min-time"], folder=costs, workers=1)
    write_report(problem, tmp_path, studies=studies, draw=False, running={"workers": 1})
    assert trajopt.load_result(tmp_path).problem == problem
    assert trajopt.load_result(tmp_path / "outdated").problem == other
    assert load_study(costs / "outdated").problem == other
    assert load_study(costs).problem == problem if studies else not (costs / "table.csv").exists()


def test_after_a_change_of_the_code_nothing_is_reused(problem, tmp_path, monkeypatch):
    asked = {"studies": ["costs", "robustness"], "draw": False, "running": {"workers": 1}}
    files = [tmp_path / f for f in ("result.json", "compare-costs/study.json", "drive/drive.json")]
    write_report(problem, tmp_path, **asked)
    monkeypatch.setattr("trajopt.core.provenance.code_digest", lambda: "upgraded")
    assert provenance(problem) not in map(saved_provenance, files)
    write_report(problem, tmp_path, **asked)
    assert {*map(saved_provenance, files)} == {provenance(problem)}


def test_an_interrupted_report_leaves_the_old_one_whole(problem, tmp_path, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    write_report(problem, tmp_path, studies=[], draw=False)
    before = contents(tmp_path)
    monkeypatch.setattr(build, "typeset", interrupt)
    with pytest.raises(KeyboardInterrupt):
        write_report(problem, tmp_path, "zh", studies=[], draw=False)
    assert contents(tmp_path) == before


def test_a_users_study_of_the_same_problem_is_taken_as_it_is(problem, tmp_path):
    compare(problem, ["min-travel"], folder=tmp_path / "compare-costs", workers=1)
    write_report(problem, tmp_path, studies=["costs"], draw=False)
    assert "Least steering travel" in numbers(tmp_path / "report")["costs.csv"].decode()
    assert b"--costs min-travel" in (tmp_path / "report" / "commands.txt").read_bytes()


def test_a_solve_of_a_changed_problem_sets_the_old_report_aside(cli, tmp_path):
    def full_disk(*arguments):
        raise trajopt.WriteError("the disk is full")

    shutil.copy(PROBLEMS / "parallel.toml", "方案(1).toml")
    report, quickly = tmp_path / "results/方案(1)/report", ("--effort", "quick", "--no-figures")
    assert cli("report", "方案(1).toml", "--studies", "none", *quickly).status == 0
    before = contents(report)
    assert before["commands.txt"].decode().startswith('trajopt solve "方案(1).toml" ')
    cli("solve", "方案(1).toml", *quickly)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("trajopt.files.results.save", full_disk)
        assert cli("solve", "方案(1).toml", *quickly, "--seed", 1).status == 2
    assert contents(report) == before
    assert "report has moved" in cli("solve", "方案(1).toml", *quickly, "--seed", 1).err
    assert contents(report) == {f"outdated/{name}": data for name, data in before.items()}


def test_an_unsolved_problem_gets_a_report_that_says_so(cli, tmp_path, prose):
    file, report = PROBLEMS / "parallel.toml", tmp_path / "results" / "parallel" / "report"
    assert cli("report", file, "--studies", "none", "--no-figures").status == 0
    prose.clear()
    stuck = ["--set", "layout.slot_length=5.3", "--set", "search.max_iterations=5"]
    assert cli("report", file, *stuck, "--no-figures").status == 1
    assert any("The problem was not solved" in text for text in prose)
    assert any("need a solution" in text for text in prose)
    assert not (report / "tables" / "trajectory.csv").exists()


def test_without_the_optimizer_its_equations_and_its_study_are_left_out(problem, tmp_path, prose):
    searched = problem.with_fields({"optimize": False})
    write_report(searched, tmp_path, studies=["costs"], draw=False)
    assert b"eq:shooting" not in (tmp_path / "report" / "equations.tex").read_bytes()
    assert any("This study needs the optimizer" in text for text in prose)


def test_a_drive_that_is_refused_costs_only_its_section(problem, tmp_path, prose, monkeypatch):
    monkeypatch.setattr("trajopt.simulation.driving.tracking.drives.MAX_DURATION", 1)
    report = write_report(problem, tmp_path, studies=["robustness"], draw=False)
    assert list(report.skipped) == ["robustness"]
    assert any("could not be made" in text and "the plan lasts" in text for text in prose)


def test_a_car_that_is_parked_already_is_not_said_to_be_optimized(problem, tmp_path, prose):
    here = {"x": 0, "y": 0, "heading_deg": 0}
    write_report(
        trajopt.Problem(vehicle=problem.vehicle, start=here, goal=here), tmp_path, draw=False
    )
    assert any("nothing was searched or optimized" in text for text in prose)
    assert not any("was optimized by" in text for text in prose)


@pytest.mark.parametrize(("option", "value"), [("studies", "cost"), ("workers", "0")])
def test_a_bad_option_is_refused_before_any_work(cli, tmp_path, option, value):
    outcome = cli("report", PROBLEMS / "parallel.toml", f"--{option}", value)
    assert outcome.status == 2
    assert f"{option}: " in outcome.err
    assert not (tmp_path / "results").exists()


def test_a_report_from_its_own_copy_of_the_problem_keeps_that_copy(cli, problem, tmp_path):
    copy = write_report(problem, tmp_path / "results" / "a", studies=(), draw=False).pdf
    copy = copy.with_name("a.toml")
    assert cli("report", copy, "--studies", "none", "--no-figures").status == 0
    assert trajopt.load(copy) == problem
