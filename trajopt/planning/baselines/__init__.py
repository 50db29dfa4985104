"""The simpler planners, with which RRT* and Hybrid A* are compared."""
