"""`plenum plan`."""

from pathlib import Path

import click

from plenum.tui.cli.options import RunOptions, run_options


@click.command("plan", short_help="Draft a plan from a decision or a request.")
@click.argument("source", metavar="RECORD|RUN|REQUEST|-", nargs=-1, required=True, type=click.Path(readable=False))
@click.option("--out", type=click.Path(path_type=Path), metavar="FILE", help="[default: plans/TITLE.yaml]")
@run_options
def plan_command(source: tuple[str, ...], out: Path | None, options: RunOptions) -> int:
    """Have the lead read the repository and draft a plan. A Markdown plan is converted, and shown for acceptance.

    \b
    Examples:
      plenum plan decisions/2026-12-25-data-storage.md
      plenum plan a3f
      plenum plan "Export the monthly report as CSV" --out plan.yaml
    """
    from plenum.core.workflows.plan.briefs import brief_from, read_brief
    from plenum.core.workflows.plan.start import new_plan
    from plenum.tui.cli.debate import read_stdin
    from plenum.tui.cli.driving import open_session, start_and_drive

    session = open_session()
    brief = brief_from(read_stdin(), None) if source == ("-",) else read_brief(" ".join(source), session.read)
    return start_and_drive(session, new_plan(brief, session.settings, out), options)
