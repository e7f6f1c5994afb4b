"""The flags that every command that runs agents takes."""

import functools
import math
from collections.abc import Callable, Sequence
from typing import Any

import click

from plenum.core.frozen import frozen

json_option = click.option("--json", "as_json", is_flag=True, help="No screen and no questions: JSON on stdout.")


@frozen
class RunOptions:
    models: Sequence[str] = ()
    auto: bool = False
    steps: int | None = None
    budget: float | None = None
    max_tokens: int | None = None
    as_json: bool = False
    meeting: bool = False
    share: bool = False
    host: str | None = None
    port: int | None = None
    public_url: str | None = None


def _dollars(context: click.Context, parameter: click.Parameter, typed: str | None) -> float | None:
    try:
        amount = None if typed is None else float(typed.removeprefix("$"))
    except ValueError:
        amount = math.nan
    if amount is not None and not 0 <= amount < math.inf:
        raise click.BadParameter(f'"{typed}" is not an amount of dollars, such as 2.50.')
    return amount


def run_ids(context: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
    """Shell completion for a run's id."""
    from plenum.core.errors import PlenumError
    from plenum.core.journal.store import Store
    from plenum.core.settings.places import data_folder

    try:
        return [listing.run for listing in Store(data_folder()).listings() if listing.run.startswith(typed)]
    except PlenumError:
        return []


_ADDRESS = (
    click.option("--host", metavar="ADDRESS", help="Where guests' requests are taken; 0.0.0.0 for the local network."),
    click.option("--port", type=click.IntRange(0, 65_535), metavar="N", help="Of the guests' page; 0 for any."),
    click.option("--public-url", metavar="URL", help="The link to show, if guests come through a tunnel."),
)
_OPTIONS = (
    click.option(
        "--model",
        "models",
        multiple=True,
        metavar="[SEAT=]MODEL",
        help="sonnet, opus, local, cmd:claude, ENDPOINT:MODEL or an id; for all seats or for one. Repeatable.",
    ),
    click.option("--auto", is_flag=True, help="Do not wait for a key between steps."),
    click.option("--steps", type=click.IntRange(min=0), metavar="N", help="Pause after N steps that call a model."),
    click.option("--budget", callback=_dollars, metavar="USD", help="Pause before a step that could cost more in all."),
    click.option("--max-tokens", type=click.IntRange(min=0), metavar="N", help="The same, in tokens."),
    click.option(
        "--meeting", is_flag=True, help="For a debate in a room: people vote first, and the next step is prepared."
    ),
    click.option("--share", is_flag=True, help="A debate that people join from a phone or a browser."),
    *_ADDRESS,
    json_option,
)


def address_options(command: Callable[..., int]) -> Callable[..., int]:
    return functools.reduce(lambda function, option: option(function), reversed(_ADDRESS), command)


def run_options(command: Callable[..., int]) -> Callable[..., int]:
    """Adds the flags, and hands them to the command as one argument, `options`."""

    @functools.wraps(command)
    def gathered(**arguments: Any) -> int:
        given = {name: arguments.pop(name) for name in RunOptions.__dataclass_fields__}
        return command(options=RunOptions(**given), **arguments)

    return functools.reduce(lambda function, option: option(function), reversed(_OPTIONS), gathered)
