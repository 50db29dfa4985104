"""The two solvers of an NLP, which are both interior-point methods.

`screening.py` is small and about ten times quicker for each iteration. It compares manoeuvres and
brings the best one near its optimum. `ipopt.py` gives the final answer, and takes over whenever
the small solver fails.
"""
