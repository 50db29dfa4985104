"""The table of figures for each kind of study."""

from trajopt.figures.studies import costs, errors, maps, planners, sweeps, thresholds, traffic

FIGURES = {
    "costs": {"paths": costs.paths, "steering": costs.steering, "metrics": costs.metrics},
    "pareto": {"front": costs.front, "paths": costs.paths, "steering": costs.steering},
    "planners": {
        "success": planners.success,
        "convergence": planners.convergence,
        "distributions": planners.distributions,
        "improvement": planners.improvement,
        "paths": planners.paths,
    },
    "sweep": {
        "sensitivity": sweeps.sensitivity,
        "threshold": thresholds.threshold,
        "limit": thresholds.at_the_limit,
    },
    "errors": {"success": errors.success},
    "region": {"region": maps.region},
    "occupancy": {"slots": maps.slots, "times": maps.times},
    "traffic": {"times": traffic.times, "timeline": traffic.timeline_of()},
}
