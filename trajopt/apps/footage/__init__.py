"""Pictures and videos of the ground, and the real drive that is marked in a video."""
