"""What `trajopt drive` and `trajopt lesson` share."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer

from trajopt.errors import ProblemError

if TYPE_CHECKING:
    from trajopt.driving.contact import Contact


def option(text: str, metavar: str | None, *names: str) -> Any:
    return typer.Option(*names, help=text, metavar=metavar, rich_help_panel="Driving")


Figure = float | None
Delay = Annotated[
    Figure, option("From a command until the steering answers. Default 0.", "SECONDS")
]


@contextmanager
def named_as_options(fields: Iterable[str]) -> Iterator[None]:
    """A complaint about the field `position_noise` becomes one about `--position-noise`."""
    try:
        yield
    except ProblemError as error:
        named = re.compile(rf"^({'|'.join(fields)}):", re.MULTILINE)
        text = named.sub(lambda found: f"--{found[0].replace('_', '-')}", str(error))
        raise ProblemError(text) from None


def touch(contact: "Contact") -> str:
    return f"the {contact.part} touches {contact.obstacle}"
