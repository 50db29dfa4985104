"""Measurements of quality and speed. Run each as `python -m benchmarks.NAME`.

Each prints what the manual publishes. Its details, scene by scene, go to stderr.
"""

import os

# Every figure is for one core. The libraries read these when they are first imported.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
