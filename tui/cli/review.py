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
@click.argument("what", metavar="[REV|A..B|#N] [PATH]...", nargs=-1, type=click.Path(readable=False))
@click.option("--staged", is_flag=True, help="Review what is staged.")
@click.option("--exclude", metavar="PATH", multiple=True, help="Leave out a file, folder or pattern. Repeatable.")
@click.option("--audit", is_flag=True, help="Repeat until two passes in a row find nothing new; five at most.")
@click.option("--fix", is_flag=True, help="Fix the findings on a branch and review that, until two passes are clean.")
@click.option("--trust", is_flag=True, help="Accept the project's commands, and let reviewers run code in a sandbox.")
@click.option("--template", metavar="NAME", help="review, architecture, code, or your own.  [default: review]")
@click.option("--format", "form", type=click.Choice(["md", "json", "sarif"]), help="No screen: only this on stdout.")
@click.option("--run", metavar="RUN", shell_complete=run_ids, help="Print a stored review, finishing it if need be.")
@run_options
def review_command(
    what: tuple[str, ...],
    staged: bool,
    exclude: tuple[str, ...],
    audit: bool,
    fix: bool,
    trust: bool,
    template: str | None,
    form: str | None,
    run: str | None,
    options: RunOptions,
) -> int:
    """Review the branch against its base, with uncommitted and untracked files; or a commit, a range, what is staged,
    a pull request ('#142'), a merge request ('!142') or whole files. Exits with 3 if there is a finding of medium
    severity or above, or the review is incomplete.

    \b
    Examples:
      plenum review
      plenum review --trust --fix
      plenum review '#142'
      plenum review --staged --template code
      plenum review src/auth.py --audit
      plenum review --exclude docs --exclude '*.snap'
      plenum review origin/main..HEAD --format sarif > review.sarif
    """
    from plenum.core.errors import BadInput
    from plenum.core.workflows.review.access import accept_project
    from plenum.core.workflows.review.start import ReviewFlags, new_review
    from plenum.tui.cli.driving import drive, flags_of, has_screen, open_session
    from plenum.tui.cli.printing import remark

    if options.as_json and form not in (None, "json"):
        raise BadInput(f"--json and --format {form} both ask for stdout. Leave one out.")
    if run and (what or staged or exclude or audit or template):
        raise BadInput(
            "--run names a review that has begun, so what it reviews is settled. Leave one or the other out."
        )
    session, on_screen = open_session(), not (form or options.as_json or run) and has_screen()
    if run:
        if (kind := session.read(run).started.kind) != "review":
            raise BadInput(f"Run {run} is a {kind}, not a review. Find the reviews with: plenum list review")
        for notice in accept_project(session.settings) if trust else ():
            remark(notice)
        engine = session.resume(run, flags_of(options))
        if fix:
            _ask_for_fixes(engine)
    else:
        words = [*["--staged"] * staged, *what, *(f":(exclude){path}" for path in exclude)]
        flags = ReviewFlags(template, audit, trust=trust, fix=fix, auto=options.auto or not on_screen)
        engine = session.start(new_review(words, session.settings, flags), flags_of(options))
    if on_screen:
        if fix:
            engine.run_on(options.steps)
        return drive(session, engine, options)
    return _unattended(session, engine, options, form or ("json" if options.as_json else "md"), fix)


def _ask_for_fixes(engine: "Engine") -> None:
    """Unless that has been asked already, in which case the build that was begun goes on."""
    passes = engine.run.workflow.state
    if not passes.to_fix() and (passes.busy() or passes.findings.serious()):
        try:
            engine.say("/fix all")
        except BaseException:
            engine.release()
            raise


def _unattended(session: "Session", engine: "Engine", options: RunOptions, form: str, fix: bool) -> int:
    """Whatever becomes of the run, stdout gets one document in that format. With `fix`, it is of the last run."""
    from plenum.core.errors import PlenumError
    from plenum.tui.cli import INTERRUPTED
    from plenum.tui.cli.driving import settle
    from plenum.tui.cli.printing import remark

    engine.run_on(options.steps)
    try:
        engine = settle(session, engine, chain=fix)
    except KeyboardInterrupt:
        engine, code, why = session.engine or engine, INTERRUPTED, "Interrupted. Every finished turn is kept."
    except PlenumError as error:
        _print_last(session, session.engine or engine, form, {"status": "failed", "halted": str(error)})
        remark(str(error))
        return error.exit_code
    else:
        code, why = engine.exit_code, engine.halt.message if engine.halt else ""
    _print_last(session, engine, form)
    if engine.run.started.kind != "review":
        remark(why or f"The fixes have not been reviewed. Their build's status is {engine.run.status}.")
        remark(f"Open it with: plenum resume {engine.run.id}")
        return code
    review = engine.summary()
    remark(why or " ".join(filter(None, [review["verdict"], review["merge"]])))
    if why or engine.due():
        remark(f"Go on with: plenum review --run {engine.run.id} --format {form}{' --fix' * fix}")
    elif lost := [task for task in review["tasks"] if task["status"] != "done"]:
        remark(f"{lost[0]['owner']} did not finish: {lost[0]['why']}")
        remark(f'Try again with: plenum say {engine.run.id} "/retry", then plenum resume {engine.run.id}')
    return code


def _print_last(session: "Session", engine: "Engine", form: str, failure: "Json | None" = None) -> None:
    """A build has JSON of its own. In any other format, the review that asked for it stands for it."""
    started = engine.run.started
    if started.kind == "review" or form == "json":
        return _print(engine.summary() | (failure if failure and form == "json" else {}), form)
    _print(session.read((started.follows or "").partition(":")[0]).summary(), form)


def _print(review: "Json", form: str) -> None:
    from plenum.core.workflows.review.formats.markdown import markdown
    from plenum.core.workflows.review.formats.sarif import sarif
    from plenum.tui.cli.printing import print_json

    if form == "md":
        print(markdown(review))
    else:
        print_json(sarif(review) if form == "sarif" else review)
    sys.stdout.flush()
