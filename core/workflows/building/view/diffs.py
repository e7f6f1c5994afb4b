"""A diff, as lines for a pane or a dialog."""

from plenum.core.engine.board import Line, Span, Tone, heading, line
from plenum.core.repository.branches import Diff
from plenum.core.repository.diffs import parse_diff
from plenum.core.text.plain import counted

_TONES: dict[str, Tone] = {"+": "good", "-": "bad", " ": "plain"}
PRINTED, CHANGED = 4, 40


def size(diff: Diff) -> str:
    return f"{counted(len(diff.files), 'file')}, +{diff.added} −{diff.removed}" if diff.files else "no change"


def diff_lines(patch: str) -> list[Line]:
    lines: list[Line] = []
    for file in parse_diff(patch):
        lines += [heading(file.path)] if file.path else []
        lines += [line(Span(note, "dim")) for note in file.notes]
        for hunk in file.hunks:
            lines += [line(Span(row, _TONES.get(row[:1], "dim")), hang=1) for row in (hunk.header, *hunk.rows)]
    return lines


def glimpse(patch: str, output: str, ref: str) -> list[Line]:
    """The first lines of an edit and the last of a command's output. The task's details have the rest."""
    changed = [one.spans[0] for one in diff_lines(patch) if not (one.heading or one.text.startswith("@@"))]
    more = [Span(f"… {counted(len(changed) - CHANGED, 'more line')}", "dim")] if changed[CHANGED:] else []
    printed = [Span(row, "dim") for row in output.split("\n") if row.strip()]
    spans = [*printed[-PRINTED:], *changed[:CHANGED], *more]
    return [line(Span(f"  {span.text[:200]}", span.tone), ref=ref, hang=3) for span in spans]
