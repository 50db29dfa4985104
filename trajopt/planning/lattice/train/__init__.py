"""Hybrid A* for a vehicle with trailers: a tree from each end, joined by Dubins curves.

No formula steers a trailer to a given pose. But driving forward is stable: whatever the hitch
angles were, they settle to those of the car's path. So the trees are joined by a curve that is
exact for the car, and that is followed forward, from the start's tree for a forward move and from
the goal's tree for a reverse one. What is left is a small jump in the hitch angles, which the
optimizer closes.
"""
