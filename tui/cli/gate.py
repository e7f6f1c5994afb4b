"""`plenum gate` and `plenum approve`."""

import os
from pathlib import Path
from typing import Any

import click

from plenum.tui.cli.options import RunOptions, json_option, run_ids, run_options

REFUSED = 3


@click.command("gate", short_help="Inspect a plan before a team builds it.")
@click.argument("plan", type=click.Path(readable=False, path_type=Path))
@click.option("--profile", metavar="full|standard|light|fast", help="[default: the first that fits the plan]")
@run_options
def gate_command(plan: Path, profile: str | None, options: RunOptions) -> int:
    """Put a plan through the review gate: five roles inspect it, one lane at a time, and code decides.

    \b
    Examples:
      plenum gate sample_decisions/plans/csv-export.yaml
      plenum gate plan.yaml --profile full --model plan-adversary=opus --json
    """
    from plenum.core.workflows.gate.start import new_gate
    from plenum.tui.cli.driving import open_session, start_and_drive

    session = open_session()
    return start_and_drive(session, new_gate(plan, profile), options)


@click.command("approve", short_help="Approve the plan of a gate, or hear what stands in the way.")
@click.argument("run", shell_complete=run_ids)
@json_option
def approve_command(run: str, as_json: bool) -> int:
    """Approve the plan that a gate inspected. A refusal lists every unmet condition. No model is called.

    \b
    Examples:
      plenum say a3f "/answer q1 We store all times in UTC"
      plenum approve a3f
    """
    from plenum.core.text.plain import printable
    from plenum.core.workflows.gate.view.labels import how_to_build
    from plenum.core.workflows.gate.workflow import gate_of
    from plenum.tui.cli.driving import open_session, settle
    from plenum.tui.cli.printing import print_json, remark

    session = open_session()
    read = session.read(run)
    if not (unmet := (gate := gate_of(read)).obstacles()) and not gate.state.approved_by:
        engine = session.resume(read.id)
        try:
            engine.say("/approve")
        except BaseException:
            engine.release()
            raise
        settle(session, engine)
        read = engine.run
        if engine.halt:
            remark(engine.halt.message)
    summary: dict[str, Any] = read.summary() | {"approved": not unmet, "approvable": not unmet, "unmet": unmet}
    if unmet:
        remark("\n- ".join(["The plan cannot be approved:", *unmet]))
    if as_json:
        print_json(summary)
    elif not unmet:
        given = ["Conditions for the team:", *summary["conditions"]] if summary["conditions"] else []
        lines = [f"Approved by {summary['approved_by']}: {read.started.title}", "\n- ".join(given)]
        plan = os.path.relpath(Path(read.started.directory, summary["plan"]))
        print(printable("\n".join([*filter(None, lines), how_to_build(plan)])))
    return REFUSED if unmet else 0
