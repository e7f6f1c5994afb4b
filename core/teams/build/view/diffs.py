"""A diff, as lines for a pane or a sheet."""

from plenum.core.board import Line, Span, Tone, heading, line
from plenum.core.plain import counted
from plenum.core.teams.build.workspace.repository import Diff

_TONES: dict[str, Tone] = {"+": "good", "-": "bad", " ": "plain"}
GLIMPSE = 3


def size(diff: Diff) -> str:
    return f"{counted(len(diff.files), 'file')}, +{diff.added} −{diff.removed}" if diff.files else "no change"


def diff_lines(patch: str) -> list[Line]:
    lines, in_hunk = [], False
    for row in patch.rstrip("\n").split("\n") if patch else ():
        in_hunk = row.startswith("@@") or (in_hunk and not row.startswith("diff --git "))
        if in_hunk:
            lines.append(line(Span(row, _TONES.get(row[:1], "dim")), hang=1))
        elif row.startswith("diff --git "):
            lines.append(heading(row.rpartition(" b/")[2].strip('"')))
        elif not row.startswith(("index ", "--- ", "+++ ")):
            lines.append(line(Span(row, "dim")))
    return lines


def glimpse(patch: str, output: str, ref: str) -> list[Line]:
    """The first lines of an edit and the last of a command's output. The task's sheet has the rest."""
    changed = [
        one.spans[0] for one in diff_lines(patch) if one.spans[0].tone in ("good", "bad") and one.text[1:].strip()
    ]
    printed = [Span(row, "dim") for row in output.split("\n") if row.strip()]
    spans = [*printed[-GLIMPSE:], *changed[:GLIMPSE]]
    return [line(Span(f"  {span.text[:100]}", span.tone), ref=ref, hang=3) for span in spans]
