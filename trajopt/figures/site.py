"""A map with its coordinates, from which to read off a start and a goal."""

from collections.abc import Sequence

from matplotlib.ticker import AutoMinorLocator

from trajopt.core.geometry import Array
from trajopt.figures.primitives.scenery import draw_boundary, draw_solids
from trajopt.figures.primitives.style import SKY
from trajopt.figures.primitives.views import View, show
from trajopt.figures.sheet import Drawing, Sheet
from trajopt.problem.resolve import Site


@Drawing
def site(sheet: Sheet, subject: Site) -> None:
    """The obstacles and the boundary under a grid."""
    solids, boundary = subject.solids, subject.ground
    parts: Sequence[Array] = (
        [View.around(solid.points, margin=solid.radius).corners for solid in solids]
        if boundary is None
        else [boundary]
    )
    view = View.around(*parts, margin=0.02 * View.around(*parts).size.max()).shaped(0.3, 1.3)
    [ax] = sheet.panels(aspect=view.aspect)
    show(sheet, ax, view)
    draw_solids(sheet, ax, solids)
    draw_boundary(sheet, ax, boundary, view)
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_minor_locator(AutoMinorLocator())
    ax.grid(which="major", color=SKY, linewidth=0.5)
    ax.grid(which="minor", color=SKY, linewidth=0.25, alpha=0.5)
    sheet.title(ax, sheet.say("route.titled", title=subject.name, status=sheet.say("scenery.site")))
