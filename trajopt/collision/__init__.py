"""Compiled distance queries for the search, the optimizer and the simulator.

The verifier uses none of this, so that each can catch the other's mistakes.
"""
