"""The simulator in `driving/`, and `practice/`, which joins it to solving."""
