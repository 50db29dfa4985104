"""What `trajopt drive` and `trajopt lesson` share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Annotated

from trajopt.apps.cli.common.options import option
from trajopt.errors import ProblemError
from trajopt.wording import Message, term

if TYPE_CHECKING:
    from trajopt.simulation.driving.contact import Contact


driving = partial(option, "help.panel.driving")
Number = float | None
Delay = Annotated[Number, driving("help.delay", "SECONDS")]


@contextmanager
def named_as_options(fields: Iterable[str]) -> Iterator[None]:
    """Reword errors in the block, so that `position_noise` reads as `--position-noise`."""
    try:
        yield
    except ProblemError as error:
        options = {field: f"--{field.replace('_', '-')}" for field in fields}
        issues = [one._replace(field=options.get(one.field, one.field)) for one in error.issues]
        raise (error if error.issues[0].files else ProblemError(issues)) from None


def touch(contact: "Contact") -> str:
    """Say which part of the car touches what."""
    return Message(
        "cli.part_touches", part=term("drive.part", contact.part), obstacle=contact.obstacle
    )
