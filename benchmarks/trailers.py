"""Vehicles with trailers: the Dynobench scenes, and generated ones against the car by itself."""

import argparse
import statistics

import trajopt
from benchmarks.harness import (
    Run,
    print_faults,
    print_table,
    referee_faults,
    shared_file,
    timed_solve,
    with_progress,
)
from benchmarks.trailer_scenes import COUNT, VEHICLES, Scene, scenes

PUBLISHED = {"park": (3.4, 3.1), "kink": (15.5, 14.3), "bugtrap": (19.0, 19.0)}  # s


def _print_dynobench(faults: dict[str, list[str] | None]) -> None:
    rows = []
    for name, published in PUBLISHED.items():
        if file := shared_file(f"trailers/dynobench-{name}.toml"):
            run = timed_solve(trajopt.load(file))
            faults[name] = referee_faults(file, run)
            ours = f"{run.result.metrics['duration']:.2f}" if run.verified else "failed"
            rows.append((name, ours, f"{run.seconds:.1f}", *published))
    header = ("Dynobench", "Our duration (s)", "CPU (s)", "iDb-A*, median (s)", "Lowest published")
    print_table(header, rows)


def _row(group: str, runs: list[tuple[Scene, Run, Run]]) -> list[str]:
    own, alone = [run.seconds for _, run, _ in runs], [run.seconds for _, _, run in runs]
    figures = statistics.median(own), max(own), statistics.median(alone)
    verified = sum(run.verified for _, run, _ in runs)
    return [group, f"{verified} of {len(runs)}", *(f"{figure:.2f}" for figure in figures)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=COUNT, help="20 hold every site and vehicle")
    parser.add_argument("--seed", type=int, default=0, help="of the generator")
    options = parser.parse_args()
    made = list(scenes(options.count, options.seed))
    trajopt.solve(trajopt.Problem.from_data(made[0].data))  # so that compiling is not timed
    faults: dict[str, list[str] | None] = {}
    runs = []
    _print_dynobench(faults)
    for scene in with_progress(made):
        run, alone = (timed_solve(trajopt.Problem.from_data(d)) for d in (scene.data, scene.alone))
        faults[scene.name] = referee_faults(scene.data, run)
        runs.append((scene, run, alone))
    groups = {name: [run for run in runs if run[0].vehicle == name] for name in VEHICLES}
    print_table(
        ("Generated", "Verified", "Median CPU (s)", "Longest (s)", "Median for the car alone (s)"),
        (_row(name, group) for name, group in (groups | {"all": runs}).items() if group),
    )
    if failed := [f"{s.name} ({run.result.status})" for s, run, _ in runs if not run.verified]:
        print(f"- Not verified: {'; '.join(failed)}.")
    print_faults(faults)


if __name__ == "__main__":
    main()
