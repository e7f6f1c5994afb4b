"""`plenum revisit`."""

from pathlib import Path

import click

from plenum.tui.cli.debate import include_option
from plenum.tui.cli.options import RunOptions, debate_options


@click.command("revisit", short_help="List records that are due another look, or debate one again.")
@click.argument("record", required=False, type=click.Path(path_type=Path, readable=False))
@click.option("--fact", "facts", multiple=True, metavar="TEXT", help="Something that has changed. Repeatable.")
@click.option("--perspectives", metavar="3|5|7|auto|a,b,c", help="A preset, or 2 to 9 names.")
@click.option("--rounds", type=int, metavar="2-5", help="[default: 3]")
@click.option("--rule", metavar="RULE", help="unanimous, two-thirds, synthesis or evidence.")
@click.option("--evidence", multiple=True, type=click.Path(), help="A file or folder for seats to quote. Repeatable.")
@click.option("--out", type=click.Path(path_type=Path), metavar="DIR", help="[default: beside RECORD]")
@include_option
@debate_options
def revisit_command(
    record: Path | None,
    facts: tuple[str, ...],
    perspectives: str | None,
    rounds: int | None,
    rule: str | None,
    evidence: tuple[str, ...],
    out: Path | None,
    include: tuple[str, ...],
    options: RunOptions,
) -> int:
    """With no RECORD, list the records past their review date. With one, hold new facts against its revisit
    triggers, debate it again without its earlier outcome, and link the two records.

    \b
    Example:
      plenum revisit docs/adr/0007-queue.md --fact "Volume is now ten times the plan"
    """
    if record is None:
        if facts:
            raise click.UsageError("--fact needs a RECORD to be held against.")
        if include:
            raise click.UsageError("--include needs a RECORD to take the part from.")
        return _list_due(options.as_json)
    from plenum.core.formats.framing.read import read_framing
    from plenum.core.settings.person import person_name
    from plenum.core.workflows.debate.revisit import revisit_of
    from plenum.core.workflows.debate.start import DebateFlags, new_debate
    from plenum.tui.cli.driving import open_session, start_and_drive

    session = open_session()
    revisit = revisit_of(record, facts, person_name(session.settings))
    flags = DebateFlags(perspectives, rounds, rule, evidence, out or record.parent, revisit)
    return start_and_drive(session, new_debate(read_framing(str(record), include), session.settings, flags), options)


def _list_due(as_json: bool) -> int:
    import os
    from datetime import date

    from plenum.core.formats.records import due_records
    from plenum.core.text.plain import one_line
    from plenum.tui.cli.printing import print_json, remark

    due = [(os.path.relpath(record.path), record) for record in due_records(Path.cwd(), date.today())]
    if as_json:
        print_json(
            [
                {"record": path, "title": each.title, "review_date": str(each.review_date), "triggers": each.triggers}
                for path, each in due
            ]
        )
        return 0
    for path, each in due:
        print(f"{each.review_date}  {one_line(path)}  {one_line(each.title)}")
        for trigger in each.triggers:
            print(f"    if: {one_line(trigger)}")
    if not due:
        remark("No record is past its review date.")
    return 0
