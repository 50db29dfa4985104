"""Hybrid A*: one search in `best_first.py`, and its forms for a car, for trailers and for time."""
