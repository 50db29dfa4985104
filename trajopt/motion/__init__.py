"""From paths and controls to motions in time, and their metrics."""
