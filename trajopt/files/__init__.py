"""Reading and writing problems, trajectories and results."""
