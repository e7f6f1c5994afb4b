"""`plenum resume` and `plenum say`: going on with a stored run."""

import click

from plenum.tui.cli.options import RunOptions, debate_options, json_option, run_ids


@click.command("resume", short_help="Go on with a run.")
@click.argument("run", required=False, shell_complete=run_ids)
@debate_options
def resume_command(run: str | None, options: RunOptions) -> int:
    """Go on with a run: the latest, or the one whose id starts so. No finished turn is repeated.

    \b
    Examples:
      plenum resume --meeting
      plenum resume a3f --budget 5 --model facilitator=opus
    """
    from plenum.tui.cli.driving import drive, flags_of, open_session

    session = open_session()
    return drive(session, session.resume(run, flags_of(options)), options)


@click.command(
    "say", short_help="Step in to a run, paused or open elsewhere.", context_settings={"ignore_unknown_options": True}
)
@click.argument("run", shell_complete=run_ids)
@click.argument("text", nargs=-1, required=True)
@click.option("--as", "by", metavar="NAME", help="Who says it.  [default: you]")
@json_option
def say_command(run: str, text: tuple[str, ...], by: str | None, as_json: bool) -> int:
    """Give a run anything that the room's input line takes. A question is answered at once: here, or where the run
    is open.

    \b
    Examples:
      plenum say a3f --as Dana "/fact We have budget for one managed service"
      plenum say a3f "@cost What would change your mind?"
      plenum say a3f "/decide accept"
    """
    from plenum.core.journal.events import TurnFailed, TurnFinished
    from plenum.core.session.held import held_back
    from plenum.core.settings.held import announcement
    from plenum.tui.cli.driving import finish, open_session, print_outcome, settle
    from plenum.tui.cli.printing import print_details, print_json, remark

    session = open_session()
    for notice in announcement(held_back()):
        remark(notice)
    said = session.say(run, " ".join(text), by)
    if said.answer:
        remark(said.answer)
    if not (engine := said.engine):
        if as_json:
            print_json((found := session.read(said.run)).summary(found.audience))
        return 0
    before = engine.run.last_seq
    try:
        settle(session, engine)
    except KeyboardInterrupt:
        remark(f"Interrupted. The line and every finished turn are kept. Go on with: plenum resume {engine.run.id}")
        raise
    if engine.run.id != said.run:
        if not as_json:
            print_outcome(session.read(said.run), engine.viewer)
            print()
        return finish(engine, as_json)
    new = (entry.event for entry in engine.run.standing if entry.seq > before)
    for turn in (event for event in new if isinstance(event, TurnFinished | TurnFailed) and not as_json):
        if details := engine.view().details(turn.key):
            print_details(details)
            print()
    code = finish(engine, as_json, report=as_json or not engine.due())
    return code if engine.halt else 0
