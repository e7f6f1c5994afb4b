"""`plenum check`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from plenum.tui.cli.debate import framing_from, include_option
from plenum.tui.cli.options import json_option

if TYPE_CHECKING:
    from plenum.core.formats.evidence import Evidence
    from plenum.core.formats.framing.model import Framing

_INCOMPLETE = (
    "This record is incomplete: it asks no question, lists under two options, or does not list the one that it chose.\n"
    "  The facilitator will frame it before the seats speak."
)


@click.command("check", short_help="Show what a file was read as, or what is wrong with it.")
@click.argument("file", type=click.Path(readable=False))
@include_option
@json_option
def check_command(file: str, include: tuple[str, ...], as_json: bool) -> int:
    """Show what a framing, record, plan, profile, template or reservations file was read as. No model is called."""
    from plenum.tui.cli.check_plans import checker_for

    checker = checker_for(file)
    if checker and include:
        raise click.UsageError("--include is for a decision record, and this file is none.")
    return checker(Path(file), as_json) if checker else check_framing(file, as_json, include)


def check_framing(file: str, as_json: bool, include: tuple[str, ...] = ()) -> int:
    from plenum.core.formats.framing.read import describe
    from plenum.core.formats.framing.slant import leading
    from plenum.core.text.plain import printable
    from plenum.tui.cli.check_evidence import described, how_read, other_notices
    from plenum.tui.cli.printing import print_json

    framing = framing_from((file,), include)
    slant = leading(framing.question)
    warnings = [f"The question is leading: {slant}. Ask it so that any option could win."] if slant else []
    warnings += filter(None, [framing.warning])
    read = _evidence_of(framing)
    if as_json:
        files = [described(source) | {"seat": seat} for seat, each in read.items() for source in each.sources]
        notices = [notice for each in read.values() for notice in other_notices(each)]
        print_json(describe(framing) | {"evidence_files": files, "notices": notices, "warnings": warnings})
    else:
        rows = {seat: [*how_read(each.sources), *other_notices(each)] for seat, each in read.items()}
        print(printable(_as_text(framing, rows, warnings)))
    return 0


def _evidence_of(framing: "Framing") -> dict[str | None, "Evidence"]:
    """By seat, and under None what every seat gets."""
    from plenum.core.formats.evidence import load_evidence

    listed: dict[str | None, tuple[str, ...]] = {None: framing.evidence}
    listed.update(framing.dossiers.items())
    return {seat: load_evidence(paths) for seat, paths in listed.items() if paths}


def _as_text(framing: "Framing", evidence: dict[str | None, list[str]], warnings: list[str]) -> str:
    drawn = [] if len(framing.options) > 1 else ["The facilitator will draw options from the question."]
    options = [
        row
        for option in framing.options
        for row in (f"{option.id} {option.name}", *(f"    {said}".rstrip() for said in option.detail.splitlines()))
    ]
    sections = {
        "Question": [framing.question],
        "Context": framing.context.splitlines(),
        "Constraints": [row for constraint in framing.constraints for row in f"- {constraint}".splitlines()],
        "Stakeholders": [f"- {stakeholder}" for stakeholder in framing.stakeholders],
        "Criteria": [f"{criterion.weight:4.0%} {criterion.name}" for criterion in framing.criteria],
        "Perspectives": [", ".join(framing.perspectives)] if framing.perspectives else [],
        "Options": [*options, *drawn],
        "Evidence": evidence.get(None, []),
        "Dossiers": [f"{seat}: {row}" for seat, rows in evidence.items() if seat for row in rows],
        "Withheld from the seats": _withheld(framing),
        "Warning": [*warnings, *[_INCOMPLETE] * framing.incomplete],
    }
    blocks = ("\n  ".join([title, *lines]) for title, lines in sections.items() if lines)
    return "\n\n".join([f"Framing: {framing.title}", *blocks])


def _withheld(framing: "Framing") -> list[str]:
    lines: dict[tuple[str, str], list[str]] = {}
    for part in framing.withheld:
        lines.setdefault((part.name, part.why), []).append(str(part.line))
    rows = [f"line{'s' * (len(at) > 1)} {', '.join(at)}: {name} ({why})" for (name, why), at in lines.items()]
    return [*rows, "To put one back, give check, debate or revisit --include NAME or --include LINE."] if rows else []
