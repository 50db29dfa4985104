"""Vehicles with trailers: the Dynobench scenes, and generated ones against the car by itself."""

import argparse
import statistics

import trajopt
from benchmarks.harness import (
    Run,
    Target,
    no_faults,
    print_table,
    print_targets,
    referee_faults,
    shared_file,
    timed_solve,
    with_progress,
)
from benchmarks.trailer_scenes import COUNT, SITES, VEHICLES, Scene, scenes

LONGEST = {"park": 4.7, "kink": 14.3, "bugtrap": 19.0}  # s
VERIFIED_SHARE, SLOWDOWN = 0.95, 10


def _dynobench(faults: dict[str, list[str] | None]) -> list[Target]:
    targets = []
    for name, longest in LONGEST.items():
        if file := shared_file(f"trailers/dynobench-{name}.toml"):
            run = timed_solve(trajopt.load(file))
            faults[name] = referee_faults(file, run)
            seconds = run.result.metrics.get("duration") or float("inf")
            measured = f"{seconds:.2f} s, in {run.seconds:.1f} s of CPU"
            met = run.verified and seconds <= longest
            targets.append(Target(f"Dynobench {name}", f"at most {longest} s", measured, met))
    return targets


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
    targets, runs = _dynobench(faults), []
    for scene in with_progress(made):
        run, alone = (timed_solve(trajopt.Problem.from_data(d)) for d in (scene.data, scene.alone))
        faults[scene.name] = referee_faults(scene.data, run)
        runs.append((scene, run, alone))
    groups = {n: [r for r in runs if n in (r[0].site, r[0].vehicle)] for n in (*SITES, *VEHICLES)}
    print_table(
        ("Scenes", "Verified", "Median CPU (s)", "Longest (s)", "Median for the car alone (s)"),
        (_row(name, group) for name, group in (groups | {"all": runs}).items() if group),
    )
    if failed := [f"{s.name} ({run.result.status})" for s, run, _ in runs if not run.verified]:
        print(f"Not verified: {'; '.join(failed)}.\n")
    share = 1 - len(failed) / len(runs)
    own = statistics.median(run.seconds for _, run, _ in runs)
    car = statistics.median(run.seconds for _, _, run in runs)
    wanted = f"at least {VERIFIED_SHARE:.0%}", f"at most {SLOWDOWN} times"
    targets += [
        Target("Generated scenes verified", wanted[0], f"{share:.1%}", share >= VERIFIED_SHARE),
        Target("Median CPU over the car's", wanted[1], f"{own / car:.1f}", own <= SLOWDOWN * car),
    ]
    print_targets([*targets, no_faults(faults)])


if __name__ == "__main__":
    main()
