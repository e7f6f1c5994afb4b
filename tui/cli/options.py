"""The flags that every command that runs agents takes."""

import functools
import math
from collections.abc import Callable, Sequence
from typing import Any

import click

from plenum.core.frozen import frozen

Body = Callable[..., int]
Flag = Callable[[Body], Body]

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
)


def address_options(command: Body) -> Body:
    return _with(_address(click.option), command)


def debate_options(command: Body) -> Body:
    """Adds the flags, and hands them to the command as one argument, `options`."""
    return _gathered(command, click.option)


def run_options(command: Body) -> Body:
    """The same for a run that people do not vote in. It takes a meeting's flags, but its help leaves them out."""
    return _gathered(command, functools.partial(click.option, hidden=True))


def _address(option: Callable[..., Flag]) -> list[Flag]:
    return [
        option("--host", metavar="ADDRESS", help="Where guests' requests are taken; 0.0.0.0 for the local network."),
        option("--port", type=click.IntRange(0, 65_535), metavar="N", help="Of the guests' page; 0 for any."),
        option("--public-url", metavar="URL", help="The link to show, if guests come through a tunnel."),
    ]


def _gathered(command: Body, option: Callable[..., Flag]) -> Body:
    @functools.wraps(command)
    def gathered(**arguments: Any) -> int:
        given = {name: arguments.pop(name) for name in RunOptions.__dataclass_fields__}
        return command(options=RunOptions(**given), **arguments)

    meeting = (
        option(
            "--meeting", is_flag=True, help="For a debate in a room: people vote first, and the next step is prepared."
        ),
        option("--share", is_flag=True, help="A debate that people join from a phone or a browser."),
    )
    return _with([*_OPTIONS, *meeting, *_address(option), json_option], gathered)


def _with(flags: Sequence[Flag], command: Body) -> Body:
    return functools.reduce(lambda function, flag: flag(function), reversed(flags), command)
