"""The section on what the car can do: each formula, with the data sheet's numbers put in."""

import math
from collections.abc import Iterator

from trajopt.core.equation import Equation
from trajopt.markup.table import plain
from trajopt.markup.text import Line, given, rounded
from trajopt.problem.problem import Problem
from trajopt.quantities import KMH_PER_MPS, speed_text
from trajopt.report.document import Document
from trajopt.tables.problems import handling_table
from trajopt.vehicles import turning
from trajopt.vehicles.car import Car
from trajopt.vehicles.off_tracking import tightest_circling

LOCK, RATE, TOP = (rf"{symbol}_\mathrm{{max}}" for symbol in (r"\delta", r"\omega", "v"))
METRES = r"\,\mathrm{m}"


def derive_handling(document: Document, problem: Problem) -> None:
    """Write the turning radius, the run-up and the limit on dκ/ds: answers, then working."""
    car, table = problem.scenario.car, handling_table(problem, document.lang)
    document.put(handling_answer(document, problem))
    if car.trailers:
        turn = tightest_circling(car)
        document.say("found.towing", width=turn.swept_width, steering=math.degrees(turn.steering))
    document.defer(table)
    document.end_paragraph()
    if not car.rear_steering_ratio:  # the formulas are those of fixed rear wheels
        for equation in worked_equations(problem):
            document.equation(equation)
            if equation.name == "conversions" and problem.vehicle.steering_ratio:
                document.say("found.ratio", ratio=given(problem.vehicle.steering_ratio))
            if equation.name == "radii" and car.track is not None:
                document.say("found.outer_wheel")
    document.end_paragraph()


def handling_answer(document: Document, problem: Problem) -> Line:
    """Give the three answers in one sentence."""
    car = problem.scenario.car
    radii = turning.turning_radii(car)
    return document.words(
        "found.handling",
        rear=radii["rear axle"],
        front=radii["front axle"],
        speed=speed_text(car, car.speed_limits[0]),
        distance=rounded(turning.distance_to_top_speed(car), 5),
        straight=rounded(turning.max_curvature_change(car, 0.0)),
        lock=rounded(turning.max_curvature_change(car, car.max_steering)),
    )


def worked_equations(problem: Problem) -> Iterator[Equation]:
    """Give lines that read `symbol = formula = the same in numbers = result`."""
    car = problem.scenario.car
    if conversions := tuple(_conversions(problem)):
        yield Equation("conversions", conversions)
    yield Equation("radii", tuple(_radii(car)))
    yield _run_up(car)
    rate, wheelbase, speed = _sharp(car.max_steering_rate), _typed(car.wheelbase), _speed(car)
    lines = [
        r"\kappa &= \frac{\tan\delta}{L}, \qquad |\frac{\mathrm{d}\kappa}{\mathrm{d}s}|"
        r" = \frac{|\omega|}{L |v| \cos^2\delta}"
    ]
    for name, angle in (("0", 0.0), (r"\mathrm{m}", car.max_steering)):
        below = rf"{wheelbase} \times {speed} \times \cos^2 {_degrees(angle)}"
        limit = _result(turning.max_curvature_change(car, angle))
        lines.append(rf"K_{{{name}}} &= \frac{{{rate}}}{{{below}}} = {limit}{METRES}^{{-2}}")
    yield Equation("curvature_change", tuple(lines))


def _conversions(problem: Problem) -> Iterator[str]:
    """From the figures as they are given to those of the model."""
    sheet, car = problem.vehicle, problem.scenario.car
    if sheet.steering_ratio and sheet.max_steering_wheel_deg:
        wheel = rf"{_typed(sheet.max_steering_wheel_deg)}^\circ"
        ratio = _typed(sheet.steering_ratio)
        yield rf"{LOCK} &= \frac{{{wheel}}}{{{ratio}}} = {_degrees(car.max_steering)}"
    rate = _typed(math.degrees(car.max_steering_rate))
    if sheet.steering_ratio and sheet.max_steering_wheel_rate_deg:
        rate = rf"\frac{{{_typed(sheet.max_steering_wheel_rate_deg)}}}"
        rate += rf"{{{_typed(sheet.steering_ratio)}}}"
    radians = rf"{_sharp(car.max_steering_rate)}\,\mathrm{{rad/s}}"
    yield rf"{RATE} &= {rate} \times \frac{{\pi}}{{180}} = {radians}"
    if car.speed_unit == "km/h":
        kmh = rf"\frac{{{_typed(KMH_PER_MPS * car.speed_limits[0])}}}{{{KMH_PER_MPS}}}"
        yield rf"{_top(car)} &= {kmh} = {_speed(car)}\,\mathrm{{m/s}}"


def _radii(car: Car) -> Iterator[str]:
    radii, length, lock = turning.turning_radii(car), _typed(car.wheelbase), car.max_steering
    for axle, function in (("rear", r"\tan"), ("front", r"\sin")):
        yield (
            rf"R_\mathrm{{{axle[0]}}} &= \frac{{L}}{{{function}{LOCK}}}"
            rf" = \frac{{{length}}}{{{function} {_degrees(lock)}}}"
            rf" = {_result(radii[f'{axle} axle'])}{METRES}"
        )
    if car.track is not None:
        outer = rf"{_sharp(radii['rear axle'])} + {_typed(car.track)}/2"
        yield (
            r"R_\mathrm{w} &= \sqrt{(R_\mathrm{r} + B/2)^2 + L^2}"
            rf" = \sqrt{{({outer})^2 + {length}^2}} = {_result(radii['outer front wheel'])}{METRES}"
        )


def _run_up(car: Car) -> Equation:
    speed, most = _speed(car), _typed(car.max_acceleration)
    distance = _sharp(turning.distance_to_top_speed(car)) + METRES
    if car.max_jerk is None:
        formula = rf"S_\mathrm{{a}} &= \frac{{{_top(car)}^2}}{{2 a_\mathrm{{max}}}}"
        return Equation(
            "run_up", (rf"{formula} = \frac{{{speed}^2}}{{2 \times {most}}} = {distance}",)
        )
    jerk, ramp = _typed(car.max_jerk), car.max_acceleration / car.max_jerk
    first = rf"\frac{{a_\mathrm{{max}}}}{{j_\mathrm{{max}}}} = \frac{{{most}}}{{{jerk}}}"
    if (to_top := math.sqrt(2 * car.speed_limits[0] / car.max_jerk)) < ramp:
        ramp, first = to_top, rf"\sqrt{{2 {_top(car)} / j_\mathrm{{max}}}}"
        first += rf" = \sqrt{{2 \times {speed} / {jerk}}}"
    time, gained = _sharp(ramp), _sharp(car.max_jerk * ramp**2 / 2)
    lines = (
        rf"t_1 &= {first} = {time}\,\mathrm{{s}}",
        rf"v_1 &= \frac{{j_\mathrm{{max}} t_1^2}}{{2}} = \frac{{{jerk} \times {time}^2}}{{2}}"
        rf" = {gained}\,\mathrm{{m/s}}",
        r"S_\mathrm{a} &= \frac{j_\mathrm{max} t_1^3}{6}"
        rf" + \frac{{{_top(car)}^2 - v_1^2}}{{2 a_\mathrm{{max}}}}"
        rf" = \frac{{{jerk} \times {time}^3}}{{6}}"
        rf" + \frac{{{speed}^2 - {gained}^2}}{{2 \times {most}}} = {distance}",
    )
    return Equation("run_up_jerk", lines)


def _typed(value: float) -> str:
    return plain(given(value))


def _sharp(value: float) -> str:
    """With a digit more than a result, as further steps use it."""
    return _typed(float(f"{value:.5g}"))


def _result(value: float) -> str:
    mantissa, _, exponent = plain(rounded(value)).partition("e")
    return mantissa + (exponent and rf" \times 10^{{{int(exponent)}}}")


def _speed(car: Car) -> str:
    return _sharp(car.speed_limits[0])


def _degrees(angle: float) -> str:
    return rf"{_typed(math.degrees(angle))}^\circ"


def _top(car: Car) -> str:
    return TOP if car.can_advance else r"v_\mathrm{rev}"
