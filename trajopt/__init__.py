"""Verified, optimal parking trajectories.

`__init__.pyi` lists the public names. They load on first use, so that `trajopt --help` imports no
solver and no plotting library.
"""

import lazy_loader

from trajopt.core.display import Displayable

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def _to_html(result):
    from trajopt.figures.notebook import to_html

    return to_html(result)


Displayable.to_html = _to_html
