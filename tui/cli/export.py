"""`plenum export`."""

from pathlib import Path

import click

from plenum.tui.cli.options import run_ids

FORMATS = ("md", "html", "jsonl")
SUFFIXES = {".html": "html", ".htm": "html", ".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl"}


@click.command("export", short_help="Write a run as Markdown, one HTML page or a journal.")
@click.argument("run", metavar="[RUN|FILE]", required=False, shell_complete=run_ids)
@click.option("--format", "form", type=click.Choice(FORMATS, case_sensitive=False), help="[default: by --out, or md]")
@click.option("--out", "-o", type=click.Path(path_type=Path, dir_okay=False), help="A new file, in place of stdout.")
@click.option("--full", is_flag=True, help="The whole minutes, in place of the one page.")
@click.option("--pre-read", is_flag=True, help="The question, options and evidence, with no position or vote.")
def export_command(run: str | None, form: str | None, out: Path | None, full: bool, pre_read: bool) -> int:
    """Write a run for people who were not there. "plenum replay FILE" opens the jsonl form on any machine.

    \b
    Examples:
      plenum export a3f --format html > meeting.html
      plenum export --pre-read -o before.html
      plenum export -o meeting.jsonl
      plenum export meeting.jsonl --full
    """
    from plenum.core.engine.workflow import Handout
    from plenum.core.errors import BadInput
    from plenum.core.formats.export.journal import as_jsonl
    from plenum.core.formats.export.pages import as_html, as_markdown
    from plenum.core.session.journal_files import run_in_file
    from plenum.tui.cli.driving import open_session
    from plenum.tui.cli.printing import remark

    form = form or (SUFFIXES.get(out.suffix.lower()) if out else None) or "md"
    if full and pre_read:
        raise BadInput("--full has every position and --pre-read has none. Give one of them.")
    if pre_read and form == "jsonl":
        raise BadInput("A journal holds the positions, so it cannot be a pre-read. Use --format md or html.")
    found = run_in_file(run) or open_session().read(run)
    kind: Handout = "pre-read" if pre_read else "minutes" if full else "page"
    text = as_jsonl(found) if form == "jsonl" else (as_html if form == "html" else as_markdown)(found, kind)
    if not pre_read and found.view(found.audience).board().hidden:
        remark("This meeting has yet to vote, so the export ends before the first position. /reveal opens the rest.")
    if not out:
        print(text, end="")
        return 0
    try:
        with out.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise BadInput("This file exists, and it was left as it is. Name a new one.", str(out)) from None
    except (FileNotFoundError, NotADirectoryError):
        raise BadInput("Its folder does not exist. Make the folder first.", str(out)) from None
    return 0
