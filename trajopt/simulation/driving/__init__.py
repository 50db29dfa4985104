"""A simulated car with slow steering and noisy sensors, and two drivers for it.

One is a tracking controller that follows a plan. The other is a learner who acts on cues.
"""
