"""Running many jobs on many cores, and resuming after an interruption."""
