"""The default planner: RRT* from both ends, its trees, and the steps that grow them."""
