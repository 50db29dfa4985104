"""The public names. `lazy_loader` reads this file, and imports each name on first use."""

from .busy_lot.study import traffic as traffic
from .costs import compare as compare
from .engine.processes import keep_workers as keep_workers
from .files import folder_name as folder_name
from .files import load_study as load_study
from .files import save_study as save_study
from .occupancies import occupancy as occupancy
from .planners import compare_planners as compare_planners
from .regions import region as region
from .study import Study as Study
from .sweeps import sweep as sweep
from .tradeoff import pareto as pareto
