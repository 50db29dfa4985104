"""Other methods, which the benchmarks compare ours with."""
