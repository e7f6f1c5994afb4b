"""`plenum clean`."""

import sys
from typing import TYPE_CHECKING, Any

import click

from plenum.tui.cli.options import json_option, run_ids

if TYPE_CHECKING:
    from plenum.core.workflows.building.leftovers import Leftover

KEPT = 3


@click.command("clean", short_help="Remove the worktrees of runs that were left unfinished.")
@click.argument("run", required=False, shell_complete=run_ids)
@click.option("--yes", "-y", is_flag=True, help="Remove those that hold uncommitted work too, without asking.")
@json_option
def clean_command(run: str | None, yes: bool, as_json: bool) -> int:
    """Remove the worktrees of every build or review that is not running, or of one. Branches and journals stay.

    It asks first where a worktree holds uncommitted work. If nobody can answer, it keeps that run's and exits with 3.

    \b
    Examples:
      plenum clean
      plenum clean a3f --yes
    """
    from plenum.core.errors import CannotRun
    from plenum.core.journal.lock import RunLock
    from plenum.core.journal.store import Store
    from plenum.core.settings.places import data_folder
    from plenum.core.text.plain import counted, one_line
    from plenum.core.workflows.building.leftovers import leftovers
    from plenum.tui.cli.printing import print_json

    store = Store(data_folder())
    only = run and store.find(run)
    rows: list[dict[str, Any]] = []
    for leftover in (each for each in leftovers(store) if not only or each.run == only):
        row: dict[str, Any] = {"run": leftover.run, "title": leftover.title, "worktrees": len(leftover.worktrees())}
        try:
            lock = RunLock(store.folder, leftover.run)
        except CannotRun:
            rows.append(row | {"status": "running"})
            continue
        try:
            if goes := yes or _may_go(leftover, ask=not as_json and sys.stdin.isatty()):
                leftover.remove()
        finally:
            lock.release()
        rows.append(row | {"status": "removed" if goes else "kept"})
    if as_json:
        print_json(rows)
    for row in () if as_json else rows:
        what = f"{counted(row['worktrees'], 'worktree')} of {row['run']} ({one_line(row['title'])})"
        print(_SAID[row["status"]].format(what))
    if not (rows or as_json):
        print("There are no worktrees to remove.")
    return KEPT if any(row["status"] == "kept" for row in rows) else 0


_SAID = {
    "removed": "Removed {}.",
    "running": "Kept {}: it is running.",
    "kept": "Kept {}: there is uncommitted work. Resume the run, or pass --yes.",
}


def _may_go(leftover: "Leftover", ask: bool) -> bool:
    from plenum.core.text.plain import printable

    if not (holding := leftover.uncommitted()):
        return True
    listed = printable("".join(f"\n  {path}" for path in holding))
    return ask and click.confirm(f"Run {leftover.run} has uncommitted work in:{listed}\nRemove it?", err=True)
