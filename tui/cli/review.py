"""`plenum review`."""

import sys
from typing import TYPE_CHECKING

import click

from plenum.tui.cli.options import RunOptions, run_ids, run_options

if TYPE_CHECKING:
    from plenum.core.engine.engine import Engine
    from plenum.core.session.session import Session
    from plenum.core.values import Json


@click.command("review", short_help="Review a change with a team of reviewers.")
@click.argument("what", metavar="[REV|A..B] [PATH]...", nargs=-1, type=click.Path(readable=False))
@click.option("--staged", is_flag=True, help="Review what is staged.")
@click.option("--exclude", metavar="PATH", multiple=True, help="Leave out a file, folder or pattern. Repeatable.")
@click.option("--audit", is_flag=True, help="Repeat until two passes in a row find nothing new; five at most.")
@click.option("--template", metavar="NAME", help="review, architecture, code, or your own.  [default: review]")
@click.option("--format", "form", type=click.Choice(["md", "json", "sarif"]), help="No screen: only this on stdout.")
@click.option("--run", metavar="RUN", shell_complete=run_ids, help="Print a stored review, finishing it if need be.")
@run_options
def review_command(
    what: tuple[str, ...],
    staged: bool,
    exclude: tuple[str, ...],
    audit: bool,
    template: str | None,
    form: str | None,
    run: str | None,
    options: RunOptions,
) -> int:
    """Review the branch against its base, with uncommitted and untracked files; or a commit, a range, what is staged,
    or whole files. Exits with 3 if there is a finding of medium severity or above, or the review is incomplete.

    \b
    Examples:
      plenum review
      plenum review --staged --template code
      plenum review src/auth.py --audit
      plenum review --exclude docs --exclude '*.snap'
      plenum review origin/main..HEAD --format sarif > review.sarif
    """
    from plenum.core.errors import BadInput
    from plenum.core.workflows.review.start import ReviewFlags, new_review
    from plenum.tui.cli.driving import drive, flags_of, has_screen, open_session

    if options.as_json and form not in (None, "json"):
        raise BadInput(f"--json and --format {form} both ask for stdout. Leave one out.")
    if run and (what or staged or exclude or audit or template):
        raise BadInput(
            "--run names a review that has begun, so what it reviews is settled. Leave one or the other out."
        )
    session = open_session()
    if run:
        if (kind := session.read(run).started.kind) != "review":
            raise BadInput(f"Run {run} is a {kind}, not a review. Find the reviews with: plenum list review")
        engine = session.resume(run, flags_of(options))
    else:
        words = [*["--staged"] * staged, *what, *(f":(exclude){path}" for path in exclude)]
        start = new_review(words, session.settings, ReviewFlags(template, audit))
        engine = session.start(start, flags_of(options))
    if not (form or options.as_json or run) and has_screen():
        return drive(session, engine, options)
    return _unattended(session, engine, options, form or ("json" if options.as_json else "md"))


def _unattended(session: "Session", engine: "Engine", options: RunOptions, form: str) -> int:
    """Whatever becomes of the run, stdout gets one document in that format."""
    from plenum.tui.cli import INTERRUPTED
    from plenum.tui.cli.driving import settle
    from plenum.tui.cli.printing import remark

    engine.run_on(options.steps)
    try:
        settle(session, engine)
    except KeyboardInterrupt:
        code, why = INTERRUPTED, "Interrupted. Every finished turn is kept."
    else:
        code, why = engine.exit_code, engine.halt.message if engine.halt else ""
    review = engine.summary()
    _print(review, form)
    remark(why or review["verdict"])
    if why or engine.due():
        remark(f"Go on with: plenum review --run {engine.run.id} --format {form}")
    elif lost := [task for task in review["tasks"] if task["status"] != "done"]:
        remark(f"{lost[0]['owner']} did not finish: {lost[0]['why']}")
        remark(f'Try again with: plenum say {engine.run.id} "/retry", then plenum resume {engine.run.id}')
    return code


def _print(review: "Json", form: str) -> None:
    from plenum.core.workflows.review.formats.markdown import markdown
    from plenum.core.workflows.review.formats.sarif import sarif
    from plenum.tui.cli.printing import print_json

    if form == "md":
        print(markdown(review))
    else:
        print_json(sarif(review) if form == "sarif" else review)
    sys.stdout.flush()
