"""Many solves of one problem: comparisons, sweeps and maps.

`__init__.pyi` lists the public names. They load on first use, so that drawing a saved study
imports no solver.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
