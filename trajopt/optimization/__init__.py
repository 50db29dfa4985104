"""From rough paths to an optimal trajectory, by multiple shooting with CasADi and IPOPT."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from trajopt.costs import Cost
from trajopt.deadline import Deadline
from trajopt.estimate import estimate_cost
from trajopt.optimization.descent import Descent
from trajopt.optimization.selection import BUDGETS, Entry, Selection
from trajopt.optimization.task import Task
from trajopt.optimization.warm_start import from_nothing, from_path, from_trajectory
from trajopt.path import Path
from trajopt.records import Candidate, Convergence
from trajopt.scene.scenario import Scenario
from trajopt.settings import Settings
from trajopt.trajectory import Trajectory

MANY_PHASES = 40  # comparing manoeuvres this long takes minutes, so only `thorough` does


@dataclass(frozen=True)
class Optimized:
    """The best accepted trajectory and the path that it came from, or why there is none."""

    trajectory: Trajectory | None
    path: Path | None
    candidates: tuple[Candidate, ...]
    convergence: Convergence | None
    failure: str = ""


def optimize_manoeuvres(
    scenario: Scenario,
    cost: Cost,
    settings: Settings,
    starts: Sequence[Path | Trajectory],
    accept: Callable[[Trajectory], bool],
    deadline: Deadline | None = None,
) -> Optimized:
    """Start from paths and solutions of similar problems; with neither, from a naive guess."""
    task = Task(scenario, cost, settings.optimizer.max_iterations, deadline or Deadline())
    found = []
    for path in (start for start in starts if isinstance(start, Path) and start.segments):
        estimate = estimate_cost(task.pace, np.array(path.segments))
        draft = from_path(scenario, task.pace, path)
        found.append(Entry("search", draft, Descent(task, estimate), path, estimate))
    found.sort(key=lambda entry: entry.descent.unit)
    moving = [start for start in starts if isinstance(start, Trajectory) and start.v.any()]
    drafts = [("given", from_trajectory(scenario, trajectory)) for trajectory in moving]
    if not (found or drafts):
        drafts = [("no warm start", from_nothing(scenario, task.pace))]
    given = [
        Entry(origin, draft, Descent(task, estimate_cost(task.pace, draft.word(scenario.car))))
        for origin, draft in drafts
    ]

    endless = settings.effort == "normal" and len((found or given)[0].draft.gears) > MANY_PHASES
    selection = Selection(task, BUDGETS["quick" if endless else settings.effort], accept)
    winner = selection.choose(given, found)
    candidates = tuple(entry.record(entry is winner) for entry in selection.tried)
    if winner is None:
        return Optimized(None, None, candidates, None, _failure(selection))
    histories = [solution.history for solution in winner.descent.solutions]
    solve = np.repeat(np.arange(len(histories), dtype=float), [len(rows) for rows in histories])
    convergence = Convergence(solve, *np.vstack(histories).T)
    return Optimized(winner.trajectory, winner.path, candidates, convergence)


def _failure(selection: Selection) -> str:
    if selection.task.deadline.was_reached:
        return "the optimizer did not finish in time"
    tried = f"warm starts tried: {len(selection.tried)}"
    if any(entry.rejected for entry in selection.tried):
        return f"the verifier rejected the optimizer's answers ({tried})"
    status = selection.tried[0].descent.solutions[-1].status
    return f"the optimizer did not converge ({tried}; IPOPT: {status})"
