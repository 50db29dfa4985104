"""The search's tuned constants, each with its reason.

These are RRT*'s and those that all planners share. A planner that is only there for comparison
keeps its few in its own file. `benchmarks/ablation.py` measures what each heuristic gains.
"""

from typing import NamedTuple


class SearchBudget(NamedTuple):
    """How long RRT* goes on after its first path, and how many paths it hands on."""

    improving_iterations: int
    extra_iterations: int  # at most, where the first path was hard to find
    paths_smoothed: int
    manoeuvres: int
    runs: int  # one pair of trees settles on one way through, so further pairs find others
    routes: int  # ways round the obstacles, along each of which one more pair grows
    stops_early: bool  # once the scene proves plain, or two runs agree


BUDGETS = {
    "quick": SearchBudget(
        improving_iterations=60,
        extra_iterations=300,
        paths_smoothed=8,
        manoeuvres=4,
        runs=1,
        routes=0,
        stops_early=True,
    ),
    "normal": SearchBudget(
        improving_iterations=200,
        extra_iterations=1000,
        paths_smoothed=9,
        manoeuvres=16,
        runs=4,
        routes=4,
        stops_early=True,
    ),
    "thorough": SearchBudget(
        improving_iterations=600,
        extra_iterations=2000,
        paths_smoothed=40,
        manoeuvres=60,
        runs=12,
        routes=24,
        stops_early=False,
    ),
}

# Obstacles make the best path so many times costlier than a direct curve. In a plain scene one run
# is enough, and in a hard one even two that agree may both have missed the best.
PLAIN, HARD = 1.3, 1.8
AGREEMENT = 0.03  # two runs whose best paths differ by less have probably found the best
ENOUGH = 5000  # iterations; a search this long has a shuffle, which the optimizer improves sooner
ROUTE_POSES = 12  # for each corner of a route, through which the trees first grow in order
ROUTE_ITERATIONS = 300  # without a path, after which a route counts as too tight
# A tight place to turn is seldom sampled. For a path with so many changes, the limit that is tried:
FEWER_CHANGES = {2: 1, 3: 1, 4: 2, 5: 3}
LATTICE_ITERATIONS = 4000  # of Hybrid A*, whose path joins RRT*'s in a hard scene
IMPROVING_SHARE = 0.3  # of the time left; the optimizer gains more from the rest
BATCH = 128  # iterations between returns to Python, where Ctrl-C and the time limit are noticed
MAX_NODES = 60_000  # in each tree; this bounds the memory
MAX_NODES_IF_PATIENT = 400_000  # a full tree finds nothing, so more iterations get more nodes

# The cost of a path
SPARE_CLEARANCE = 8e-4  # wheelbases; paths keep half of it beyond the clearance, for rounding
LIMITED_GEAR_WEIGHT = 4  # how much costlier a gear change is when their number is limited
SHUFFLE_SHARE = 0.2  # of the weight on `shuffles`, which a tree adds to every gear change

# Growing the trees
STEP_IN_CAR_LENGTHS, STEPS_APART = 1.5, 16  # by default; a long way gets longer steps
ESCAPE_SHARE = 0.4  # of the iterations; random poses seldom fall in a narrow way to a cheap path
ESCAPE_SEEDS = 0.1  # share of the random nodes from which escape steps may go on
FAR_AHEAD = 4  # a tree with this many times the other's extensions leaves most turns to that one
HASTY = 40  # iterations that only look for a first path, and leave rewiring to later ones
CONNECTION_TRIES = 3  # nearest nodes of the other tree; further ones seldom give a clear edge
DETOUR = 1.6  # costlier paths are kept up to this factor, or its square if estimates say nothing
WORDS_TRIED = 2  # of the words between two poses, cheapest first; a third is seldom clear
BACK_OFF = 0.9  # a blocked extension keeps this share of its length, to leave room to go on
SCANNED = 1500  # the newest nodes are all scanned for neighbours, and as many older ones

# Sampling
STALL = 400  # iterations without a path, after which the region first doubles its margin
SQUARENESS = 0.9  # how strongly headings favour the goal's axes, along which aisles run
LANE_SCATTER = 0.3  # rad, about a lane's arrow
ROUTE_SCATTER, ROUTE_REVERSED = 0.2, 0.2  # rad about a route, and the share that face against it

# Escaping from a tight place
SHORTEST_MOVE = 0.1  # of the longest turning move from the same pose; less gains nothing
CELLS_PER_MOVE = 12  # a finer grid than this is not worth filling
GRIDS, FINER = 5, 3.0  # nested grids, and the ratio of their cells
COARSEST = 0.6  # turning radii along the car, and radians
NEARLY = 0.97  # a move stops just short of contact, from where no other move could start
MUCH_CHEAPER = 0.85  # a cell is visited again at this share of its cost
# Escapes that aim at the other tree find a longer path, and none if a wall lies between. So they
# are tried only after so many iterations without a path, and only for a while.
AIM_AFTER, AIMED_ITERATIONS = (5000, 16_000), 3000
AIMED_SEEDS = 2000  # nodes of each tree, from the nearest of which they begin
GAP_PER_GRID = 0.2  # turning radii; a node on a finer grid must be so much nearer to go first

# Smoothing paths, and choosing among them
ATTEMPTS_PER_SEGMENT = 10  # shortcuts; the optimizer does the rest
LONGER = 0.4  # share by which a shortcut may be longer, to steer less, if that is all of the cost
AT_AN_END, AT_A_JOINT = 0.2, 0.45  # how often a shortcut ends there, cumulatively
# A shortcut's arcs may be so many times wider than at full lock, if steering is all of the cost.
WIDEST, AT_FULL_LOCK = 6.0, 0.4  # and the share of shortcuts that are not widened
ROUGH_NOVELTY, SMOOTH_NOVELTY = 0.4, 0.3  # see `cheap_and_varied`; a rough cost says less
