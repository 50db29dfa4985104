"""Small scenes with moving obstacles."""

from trajopt import Problem

CAR = {
    "wheelbase": 2.8,
    "front_overhang": 1.0,
    "rear_overhang": 1.0,
    "width": 2.0,
    "max_steering_deg": 35,
    "max_steering_rate_deg": 30,
    "max_speed": 2.0,
    "max_acceleration": 1.0,
}


def person(*rows, radius=0.3):
    motion = [[*row, 0] if len(row) == 3 else row for row in rows]
    return {"kind": "circle", "x": 0, "y": 0, "radius": radius, "motion": motion}


def other_car(*rows):
    return {"kind": "box", "x": 0, "y": 0, "length": 4.6, "width": 1.8, "motion": rows}


def road(*obstacles, length=20.0, half_width=None, **fields):
    """A straight drive along x, which takes length / 2 + 2 seconds if nothing is in the way."""
    if half_width:
        left, right = -3, length + 6
        corners = [(left, -1), (right, -1), (right, 1), (left, 1)]
        fields["boundary"] = [(x, y * half_width) for x, y in corners]
    start, goal = ({"x": x, "y": 0, "heading_deg": 0} for x in (0, length))
    data = {"vehicle": CAR, "start": start, "goal": goal, "cost": {"time": 1}, **fields}
    return Problem.from_data({**data, "obstacles": obstacles})
