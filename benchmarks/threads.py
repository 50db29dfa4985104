"""Wall time of generated scenes with one thread and with two. It needs two idle cores."""

import argparse
import time

import trajopt
from benchmarks.harness import print_table, with_progress
from benchmarks.scenes import scenes
from trajopt.pipeline import compile_kernels


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=50)
    parser.add_argument("--seed", type=int, default=501)
    options = parser.parse_args()
    compile_kernels()
    seconds, same = {1: 0.0, 2: 0.0}, 0
    for made in with_progress(scenes(options.count, options.seed)):
        metrics = []
        for threads in seconds:
            problem, began = trajopt.Problem.from_data(made.data), time.perf_counter()
            metrics.append(trajopt.solve(problem, threads=threads).metrics)
            seconds[threads] += time.perf_counter() - began
        same += metrics[0] == metrics[1]
    row = [options.count, *(f"{total:.1f}" for total in seconds.values()), same]
    print_table(("Scenes", "One thread (s)", "Two threads (s)", "Identical answers"), [row])


if __name__ == "__main__":
    main()
