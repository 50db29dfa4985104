"""Long tasks, such as a report. Each runs in a process of its own, beside the editing."""

import _thread
import multiprocessing
import os
import signal
import tempfile
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import wait
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from trajopt.apps.editor import messages
from trajopt.errors import TrajoptError
from trajopt.problem.problem import Problem
from trajopt.result import Result
from trajopt.wording import Message, message_of

_SPAWN = multiprocessing.get_context("spawn")
GRACE = 5.0  # s that a cancelled task has to tidy up
Report: TypeAlias = Callable[[str, int, int], None]


class Order(NamedTuple):
    """A task on the `problem`, whose outputs go in `folder`. Some need its `result`."""

    name: str
    problem: Problem
    result: Result | None
    folder: Path
    lang: str


class Job:
    """Runs an order. `on_news` is called from another thread, whenever its fields have changed.

    `progress` has a step, and how many of how many are done. At the end there is a `value` or an
    `error`, unless it was cancelled.
    """

    def __init__(self, order: Order, on_news: Callable[[], None]) -> None:
        self.order, self.is_running = order, True
        self.progress: tuple[str, int, int] = ("", 0, 0)
        self.value: Any = None
        self.error, self._is_cancelled = "", False
        pipe, far_end = _SPAWN.Pipe(duplex=False)
        leash, self._leash = _SPAWN.Pipe(duplex=False)
        self._process = _SPAWN.Process(target=_run, args=(order, far_end, leash))
        self._process.start()
        far_end.close()
        leash.close()
        threading.Thread(target=self._listen, args=(pipe, on_news), daemon=True).start()

    def cancel(self) -> None:
        """Stop it as Ctrl-C would, so that it ends its workers and leaves earlier outputs whole."""
        self._is_cancelled = True
        self._leash.close()

    def _listen(self, pipe: Any, on_news: Callable[[], None]) -> None:
        with suppress(EOFError, OSError), pipe:
            while True:
                setattr(self, *pipe.recv())
                on_news()
        self._process.join()
        self._leash.close()
        if not self._is_cancelled and self.value is None and not self.error:
            self.error = Message("output.solver_process_ended")
        self.is_running = False
        on_news()


def _interrupt_once(*_: object) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # a second one would break off the tidying up
    raise KeyboardInterrupt


def _stop_when_let_go(leash: Any) -> None:
    """The editor closes its end to cancel, and so does its own end, however that comes."""
    wait([leash])
    _thread.interrupt_main()
    time.sleep(GRACE)
    os._exit(1)


def _run(order: Order, pipe: Any, leash: Any) -> None:
    try:
        signal.signal(signal.SIGINT, _interrupt_once)
        threading.Thread(target=_stop_when_let_go, args=(leash,), daemon=True).start()
        value = TASKS[order.name](order, lambda *progress: pipe.send(("progress", progress)))
        pipe.send(("value", value))
    except TrajoptError as error:
        pipe.send(("error", message_of(error)))
    except (BrokenPipeError, KeyboardInterrupt):
        pass
    except Exception as error:  # the page must hear of a bug too
        traceback.print_exc()
        pipe.send(("error", f"{type(error).__name__}: {error}"))


def _result(order: Order, report: Report) -> Path:
    """Save the result as `trajopt solve` would."""
    from trajopt.figures.drawing import solve_figures
    from trajopt.files.documents import saved_provenance
    from trajopt.files.outputs import set_aside
    from trajopt.files.results import RESULT, save

    assert order.result is not None
    changed = saved_provenance(order.folder / RESULT) != order.result.provenance
    save(order.result, order.folder, solve_figures(order.result, order.lang))
    if changed:
        set_aside(order.folder / "report", "report")  # it describes the earlier result
    return order.folder


def _figures(order: Order, report: Report) -> Path:
    from trajopt.figures import FIGURES, NothingToDraw
    from trajopt.figures.drawing import PlotOptions, save_figures

    assert order.result is not None
    names, folder = ["drawing"] if order.name == "drawing" else [*FIGURES], _result(order, report)
    for number, name in enumerate(names):
        report("", number, len(names))
        with suppress(NothingToDraw):
            save_figures(order.result, folder, PlotOptions((name,), order.lang))
    return folder / "figures" / ("drawing.pdf" if order.name == "drawing" else "")


def _dxf(order: Order, report: Report) -> Path:
    from trajopt.figures.cad import SWEPT_PATH, swept_path_dxf
    from trajopt.files.outputs import add_to_output

    assert order.result is not None
    contents = {SWEPT_PATH: swept_path_dxf(order.result, lang=order.lang)}
    return add_to_output(_result(order, report), "result", contents, order.result.provenance)[0]


def _report(order: Order, report: Report) -> Path:
    from trajopt.report import write_report

    assert order.result is not None
    # Its commands name a copy of the problem, because the file may be edited meanwhile.
    return write_report(order.result, order.folder, order.lang, running={"progress": report}).pdf


def _compare(order: Order, report: Report) -> list[messages.Json]:
    from trajopt.files.trajectories import read_trajectory
    from trajopt.studies import compare
    from trajopt.studies.files import TRAJECTORY

    with tempfile.TemporaryDirectory() as folder:  # the draft may be unsaved, so this is no output
        study = compare(order.problem, folder=Path(folder), progress=report)
        files = (Path(folder, TRAJECTORY.format(row + 1)) for row in range(len(study.rows)))
        motions = [read_trajectory(file) if file.is_file() else None for file in files]
    return messages.comparison_message(study, motions, order.lang)


TASKS: dict[str, Callable[[Order, Report], object]] = {
    "result": _result,
    "figures": _figures,
    "drawing": _figures,
    "dxf": _dxf,
    "report": _report,
    "compare": _compare,
}
