"""`plenum resume` and `plenum say`: going on with a stored run."""

from contextlib import suppress
from typing import TYPE_CHECKING

import click

from plenum.tui.cli.options import RunOptions, json_option, run_ids, run_options

if TYPE_CHECKING:
    from plenum.core.engine.engine import Engine


@click.command("resume", short_help="Go on with a run.")
@click.argument("run", required=False, shell_complete=run_ids)
@run_options
def resume_command(run: str | None, options: RunOptions) -> int:
    """Go on with a run: the latest, or the one whose id starts so. No finished turn is repeated.

    \b
    Examples:
      plenum resume --meeting
      plenum resume a3f --budget 5 --model facilitator=opus
    """
    from plenum.core.errors import BadInput
    from plenum.tui.cli.driving import drive, flags_of, open_session
    from plenum.tui.cli.printing import remark

    session = open_session()
    engine = session.resume(run, flags_of(options))
    # An absent seat's message advises another --model, which would otherwise change nothing.
    if options.models and engine.run.started.kind == "debate" and engine.run.status == "no_quorum":
        with suppress(BadInput):
            remark(engine.say("/retry all"))
    return drive(session, engine, options)


@click.command("say", short_help="Step in to a paused run.", context_settings={"ignore_unknown_options": True})
@click.argument("run", shell_complete=run_ids)
@click.argument("text", nargs=-1, required=True)
@json_option
def say_command(run: str, text: tuple[str, ...], as_json: bool) -> int:
    """Give a paused run anything that the room's input line takes. A question is answered at once.

    \b
    Examples:
      plenum say a3f "/fact We have budget for one managed service"
      plenum say a3f "@cost What would change your mind?"
      plenum say a3f "/decide accept"
    """
    from plenum.core.engine.commands import first_word
    from plenum.core.journal.events import TurnFailed, TurnFinished
    from plenum.tui.cli.driving import finish, open_session, print_outcome
    from plenum.tui.cli.printing import print_details, remark

    session, line = open_session(), " ".join(text)
    command, rest = first_word(line)
    if command.casefold() == "/whatif":
        original = session.read(run)
        fork = session.fork(original, rest)
        fork.run_on()
        _settle(fork)
        if not as_json:
            print_outcome(original)
            print()
        return finish(fork, as_json)
    engine = session.resume(run)
    before = engine.run.last_seq
    try:
        remark(engine.say(line))
    except BaseException:
        engine.release()
        raise
    _settle(engine)
    new = (entry.event for entry in engine.run.standing if entry.seq > before)
    for turn in (event for event in new if isinstance(event, TurnFinished | TurnFailed) and not as_json):
        if details := engine.run.workflow.details(turn.key, False):
            print_details(details)
            print()
    code = finish(engine, as_json, report=as_json or not engine.due())
    return code if engine.halt else 0


def _settle(engine: "Engine") -> None:
    from plenum.tui.cli.driving import settle
    from plenum.tui.cli.printing import remark

    try:
        settle(engine)
    except KeyboardInterrupt:
        remark(f"Interrupted. The line and every finished turn are kept. Go on with: plenum resume {engine.run.id}")
        raise
