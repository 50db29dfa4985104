"""What `trajopt drive` and `trajopt lesson` share."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Annotated

from trajopt.apps.cli.common.options import option
from trajopt.errors import ProblemError

if TYPE_CHECKING:
    from trajopt.simulation.driving.contact import Contact


driving = partial(option, "Driving")
Number = float | None
Delay = Annotated[Number, driving("From a command until the wheels turn. Default 0.", "SECONDS")]


@contextmanager
def named_as_options(fields: Iterable[str]) -> Iterator[None]:
    """Reword errors in the block, so that `position_noise` reads as `--position-noise`."""
    try:
        yield
    except ProblemError as error:
        named = re.compile(rf"^({'|'.join(fields)}):", re.MULTILINE)
        text = named.sub(lambda found: f"--{found[0].replace('_', '-')}", str(error))
        raise ProblemError(text) from None


def touch(contact: "Contact") -> str:
    """Say which part of the car touches what."""
    return f"the {contact.part} touches {contact.obstacle}"
