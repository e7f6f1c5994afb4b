"""`plenum list`, `show` and `replay`: looking at stored runs. No model is called."""

import click

from plenum.tui.cli.options import json_option, run_ids

MANY_UNREAD, EXCERPT = 200, 100


@click.command("list", short_help="List stored runs, newest first.")
@click.argument("words", nargs=-1)
@json_option
def list_command(words: tuple[str, ...], as_json: bool) -> int:
    """List stored runs, newest first, with what was chosen. With WORDS, only those that hold them all in their id,
    kind, title, status, options, facts, outcome or actions.
    """
    from plenum.core.journal.store import Store
    from plenum.core.session.finding import Finder, excerpt
    from plenum.core.settings.places import data_folder
    from plenum.core.text.plain import one_line
    from plenum.tui.cli.printing import print_json, remark

    finder = Finder(Store(data_folder()))
    if len(finder.unread) > MANY_UNREAD:
        remark(f"Indexing {len(finder.unread):,} runs. This is done once.")
    finder.read()
    listings = finder.find(words)
    if as_json:
        print_json([vars(listing) for listing in listings])
        return 0
    kinds, statuses = (max((len(getattr(each, name)) for each in listings), default=0) for name in ("kind", "status"))
    for each in listings:
        when = each.started[:16].replace("T", " ")
        chosen = f"  → {each.chosen}" if each.chosen else ""
        print(f"{each.run}  {when}  {each.kind:{kinds}}  {each.status:{statuses}}  {one_line(each.title)}{chosen}")
        if each.matched:
            print(f"{'':10}{excerpt(each, words, EXCERPT)}")
    if not listings:
        remark("No run matches." if words else "No runs yet. Try: plenum debate sample_decisions/data-storage.md")
    return 0


@click.command("show", short_help="Show where a run stands.")
@click.argument("run", required=False, shell_complete=run_ids)
@click.option("--open", "ref", metavar="WHAT", help='Show "meter", or a claim such as c4, in place of the outcome.')
@json_option
def show_command(run: str | None, ref: str | None, as_json: bool) -> int:
    """Show where a run stands: the latest, or the one whose id starts so. It may be running elsewhere."""
    from plenum.core.engine.board import OUTCOME
    from plenum.core.errors import BadInput
    from plenum.tui.cli.driving import open_session
    from plenum.tui.cli.printing import print_details, print_json, remark

    found = open_session().read(run)
    if as_json:
        print_json(found.summary())
        return 0
    ref = ref or OUTCOME
    if not (details := found.view().details(ref) or found.view().details(ref.casefold())):
        raise BadInput(f'Run {found.id} has nothing called "{ref}". Try "meter", or the id of a claim or a task.')
    print_details(details)
    if found.halt:
        remark(found.halt.message)
    return 0


@click.command("replay", short_help="Watch a run again, or the sample meeting.")
@click.argument("run", metavar="[RUN|FILE|sample]", required=False, shell_complete=run_ids)
@click.option("--speed", type=click.FloatRange(0.1, 1000), default=1.0, help="How many times faster.  [default: 1]")
@json_option
def replay_command(run: str | None, speed: float, as_json: bool) -> int:
    """Watch a stored run again, or a journal that "plenum export" wrote. With no screen, print its timeline.

    "plenum replay sample" plays the recorded meeting that comes with Plenum. It needs no key and no network.
    """
    from plenum.core.formats.framing.samples import RECORDING
    from plenum.core.session.journal_files import run_in_file
    from plenum.core.text.plain import one_line
    from plenum.tui.cli.driving import has_screen, open_session, print_outcome
    from plenum.tui.cli.printing import print_json

    session = open_session()
    found = run_in_file(run) or session.read(run)
    if as_json:
        print_json(found.summary())
    elif has_screen():
        from plenum.tui.launch import show_recording, show_replay

        (show_recording if run == RECORDING else show_replay)(session, found, speed)
    else:
        if found.recording_note:
            print(f"A recording. {one_line(found.recording_note)}\n")
        for moment in found.timeline:
            print(f"{moment.at:%H:%M:%S}  {one_line(f'{moment.by or str()} {moment.label}')}")
        print()
        print_outcome(found)
    return 0
