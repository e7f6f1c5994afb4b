"""`plenum debate`."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from plenum.tui.cli.options import RunOptions, debate_options

if TYPE_CHECKING:
    from plenum.core.formats.framing.model import Framing


include_option = click.option(
    "--include",
    multiple=True,
    metavar="NAME|LINE",
    help="Put back a part of a record that is withheld from the seats. Repeatable.",
)


@click.command("debate", short_help="Debate a question and write a decision record.")
@click.argument("framing", metavar="FILE|QUESTION|-", nargs=-1, required=True, type=click.Path(readable=False))
@click.option("--perspectives", metavar="3|5|7|auto|a,b,c", help="A preset, or 2 to 9 names.  [default: 3]")
@click.option("--rounds", type=int, metavar="2-5", help="[default: 3]")
@click.option("--rule", metavar="RULE", help="unanimous, two-thirds, synthesis or evidence.  [default: two-thirds]")
@click.option(
    "--evidence",
    multiple=True,
    type=click.Path(),
    metavar="[SEAT=]PATH",
    help="A file or folder to quote, for all seats or for one. Repeatable.",
)
@click.option("--repo", type=click.Path(), help="A repository for each seat to read before it takes its position.")
@click.option("--out", type=click.Path(path_type=Path), metavar="DIR", help="Where the record goes.")
@include_option
@debate_options
def debate_command(
    framing: tuple[str, ...],
    perspectives: str | None,
    rounds: int | None,
    rule: str | None,
    evidence: tuple[str, ...],
    repo: str | None,
    out: Path | None,
    include: tuple[str, ...],
    options: RunOptions,
) -> int:
    """Debate a framing (Markdown, YAML or an existing decision record), a bare question, or stdin.

    \b
    Examples:
      plenum debate sample_decisions/data-storage.md
      plenum debate "Monorepo or one repository a service?" --perspectives 5
      plenum debate framing.md --evidence docs/ --model cost=haiku --json
    """
    from plenum.core.workflows.debate.start import DebateFlags, new_debate
    from plenum.tui.cli.driving import open_session, start_and_drive

    read = framing_from(framing, include)
    session = open_session()
    return start_and_drive(
        session,
        new_debate(read, session.settings, DebateFlags(perspectives, rounds, rule, evidence, out, repository=repo)),
        options,
    )


def framing_from(words: tuple[str, ...], include: tuple[str, ...] = ()) -> "Framing":
    """Several words are a question that was typed without quotes."""
    from plenum.core.errors import BadInput
    from plenum.core.formats.framing.read import parse_framing, read_framing

    if words == ("-",):
        return parse_framing(read_stdin(), "stdin", include)
    if len(words) > 1 and (file := next((word for word in words if "." in word and os.path.isfile(word)), None)):  # noqa: PTH113
        raise BadInput(
            f"A debate takes one framing, and {file} is one of {len(words)} arguments. "
            "Pass other files with --evidence, or put a question in quotes."
        )
    return read_framing(" ".join(words), include)


def read_stdin() -> str:
    from plenum.core.errors import BadInput
    from plenum.core.text.files import MEGABYTE, decode

    data = sys.stdin.buffer.read(MEGABYTE + 1) if sys.stdin else b""
    if len(data) > MEGABYTE:
        raise BadInput("This is over the limit of 1 MB. Pass long material with --evidence.", "stdin")
    return decode(data, "stdin")
