"""Rebuild the pictures in results/gallery: `python docs/gallery.py`, from a checkout."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
GALLERY = ROOT / "results" / "gallery"

# Each command, and the pictures to keep from it: their names in the gallery and under its output.
STEPS = {
    "solve problems/parallel.toml": {
        "parallel.png": "parallel/figures/path.png",
        "parallel-signals.png": "parallel/figures/signals.png",
    },
    "solve problems/perpendicular.toml --lang zh": {
        "perpendicular-zh.png": "perpendicular/figures/path.png"
    },
    "solve problems/obstacle-course.toml": {
        "obstacle-course.png": "obstacle-course/figures/path.png"
    },
    "plot {out}/perpendicular --animate gif": {
        "parking.gif": "perpendicular/figures/animation.gif"
    },
    "compare problems/perpendicular.toml --costs min-steering,min-time,min-length,smooth": {
        "costs.png": "perpendicular/compare-costs/figures/paths.png"
    },
    "solve problems/moving/oncoming.toml": {},
    "plot {out}/oncoming --figure snapshots": {"oncoming.png": "oncoming/figures/snapshots.png"},
    "solve problems/u-turn/turn-4fg.toml": {"u-turn.png": "turn-4fg/figures/path.png"},
    "solve problems/caravan.toml": {"caravan.png": "caravan/figures/path.png"},
    "region problems/parallel.toml": {"region.png": "parallel/region/figures/region.png"},
    **{
        f"solve problems/contest/{name}.toml": {f"{name}.png": f"{name}/figures/path.png"}
        for name in ("slot-10", "slot-82", "slot-31", "best-slot")
    },
    "traffic problems/contest/traffic.toml --runs 8 --set traffic.arrivals_per_hour=300 "
    "--set traffic.departures_per_hour=300": {
        "traffic.png": "traffic/traffic/figures/timeline.png"
    },
    "plot {out}/slot-10 --figure all-signals": {
        "slot-10-signals.png": "slot-10/figures/all-signals.png"
    },
}


def main() -> None:
    GALLERY.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as out:
        for command, pictures in STEPS.items():
            words = [word.format(out=out) for word in command.split()]
            words += [] if words[0] == "plot" else ["-o", out]
            subprocess.run([sys.executable, "-m", "trajopt", *words], cwd=ROOT, check=True)
            for name, source in pictures.items():
                shutil.copyfile(Path(out, source), GALLERY / name)


if __name__ == "__main__":
    main()
