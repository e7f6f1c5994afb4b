"""`plenum team`."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from plenum.tui.cli.options import RunOptions, run_options

if TYPE_CHECKING:
    from plenum.core.engine.run import Run
    from plenum.core.engine.workflow import Start
    from plenum.core.text.quotes import Source
    from plenum.core.workflows.route.announcement import Announcement


@click.command("team", short_help="Have one agent or a team research, investigate or build.")
@click.argument("request", metavar="[REQUEST|FILE|-]", nargs=-1, type=click.Path(readable=False))
@click.option("--template", metavar="NAME", help="Skip routing, and run this team.")
@click.option("--dry-run", is_flag=True, help="Say the route, its roster and its likely cost, and stop.")
@click.option("--plan", metavar="PLAN", type=click.Path(readable=False), help="Build an approved plan.")
@click.option("--beads", is_flag=True, help="Build the beads that are ready, and close those that pass.")
@click.option("--beads-sync", is_flag=True, help="Run bd sync afterwards, which publishes.")
@click.option("--allow", multiple=True, metavar="COMMAND", help="Let teammates run it without asking. Repeatable.")
@click.option("--trust", is_flag=True, help="Accept the project's and the plan's commands, and any in the sandbox.")
@click.option("--skip-gate", is_flag=True, help="Build a plan that has no approval.")
@run_options
def team_command(request: tuple[str, ...], options: RunOptions, **given: Any) -> int:
    """The lead reads the repository and reports facts; code picks one agent, subagents or a team.

    \b
    Templates:
      read     single, subagents, research, investigation, refinement, council
      review   review, architecture, code
      build    implementation, cross-layer, migration
      and your own, in .plenum/templates/

    \b
    Examples:
      plenum team "Why do some baskets come to zero?"
      plenum team "Add CSV export to the API and the UI" --dry-run
      plenum team spec.md --template refinement
      plenum team --plan plan.yaml --allow "make docs"
    """
    from plenum.core.errors import BadInput
    from plenum.core.workflows.route.announcement import announce_unrouted
    from plenum.core.workflows.route.next_run import TeamFlags, choose, new_team
    from plenum.core.workflows.route.start import new_route, with_prices
    from plenum.tui.cli.driving import flags_of, has_screen, open_session, start_and_drive

    flags = TeamFlags(**given, auto=options.auto or options.as_json or not has_screen())
    choice = None if flags.template is None else choose(flags.template)
    planned = flags.plan is not None or flags.beads
    if sum((bool(request), flags.plan is not None, flags.beads)) > 1:
        raise BadInput("Give one of a request, --plan and --beads.")
    if flags.beads_sync and not flags.beads:
        raise BadInput("--beads-sync goes with --beads. Add that, or leave it out.")
    if planned and choice and choice.does != "build":
        raise BadInput(f"The template {choice.template} builds nothing. Give it a request, or leave --template out.")
    if not (request or planned or (choice and choice.does == "review")):
        raise BadInput('Say what you want, as in plenum team "Why is checkout slow?", or give --plan or --beads.')
    asked = _request(request, reviewed=bool(choice and choice.does == "review")) if request else None
    session = open_session()
    if asked and (flags.dry_run or not choice):
        route = new_route(asked, session.settings, flags, choice)
        return start_and_drive(
            session, with_prices(route, session.preview(route, flags_of(options)), session.models), options
        )
    start = new_team(asked, session.settings, flags, choice)
    run = session.preview(start, flags_of(options))
    told = announce_unrouted(run, choice, session.settings, session.models.price)
    start = replace(start, notices=[*told.sentences(), *start.notices])
    return _rehearse(run, start, told, options) if flags.dry_run else start_and_drive(session, start, options)


def _request(words: tuple[str, ...], reviewed: bool) -> "Source":
    """A file that is named to a review is what it reviews, and no request."""
    from plenum.core.teamwork.request import TYPED, checked, read_request
    from plenum.core.text.quotes import Source
    from plenum.tui.cli.debate import read_stdin

    if reviewed:
        return checked(Source(name=TYPED, text=" ".join(words)))
    return checked(Source(name="stdin", text=read_stdin())) if words == ("-",) else read_request(" ".join(words))


def _rehearse(run: "Run", start: "Start", told: "Announcement", options: RunOptions) -> int:
    """The run as it would start. Nothing is stored."""
    from plenum.tui.cli.driving import print_outcome
    from plenum.tui.cli.printing import print_json, remark

    for notice in start.notices:
        remark(notice)
    if options.as_json:
        print_json(told.summary() | run.summary() | {"run": None, "status": "routed"})
    else:
        print_outcome(run)
    return 0
