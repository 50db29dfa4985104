"""The searches that know of time, for scenes with obstacles that move."""
