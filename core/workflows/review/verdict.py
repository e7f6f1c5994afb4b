"""What a review comes to, and what it left out."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from plenum.core.text.plain import counted, one_line
from plenum.core.workflows.review.pieces import Piece
from plenum.core.workflows.review.state import CLEAN_PASSES, MOST_PARTS, Passes, cut_short

Status = Literal["findings", "not_converged", "incomplete", "partial", "clean"]
PASSING = ("clean", "partial")


@dataclass(frozen=True)
class Gap:
    file: str
    why: str
    lines: tuple[int, int] | None = None
    """None for all that the change does to the file."""
    reviewers: tuple[str, ...] = ()
    """Those who did not see it. Empty if it was shown to nobody."""
    reviewable: bool = True


def gaps(passes: Passes) -> list[Gap]:
    missed: defaultdict[tuple[str, tuple[int, int] | None, str], list[str]] = defaultdict(list)
    for seat in passes.reviewers:
        why = _why_unseen(passes, seat)
        for path, of_file in groupby(passes.pieces, key=lambda piece: piece.file.path):
            runs = [(reason, list(run)) for reason, run in groupby(of_file, key=why.__getitem__)]
            for reason, run in (each for each in runs if each[0]):
                missed[path, (run[0].first, run[-1].last) if runs[1:] else None, reason].append(seat)
    skipped = [Gap(each.path, each.why, reviewable=each.reviewable) for each in passes.setup.change.skipped]
    return [Gap(path, why, lines, tuple(seats)) for (path, lines, why), seats in missed.items()] + skipped


def converged(passes: Passes) -> bool | None:
    return passes.clean_run() >= CLEAN_PASSES if passes.setup.audit else None


def status(passes: Passes) -> Status | None:
    """None while there is work to do."""
    if passes.active():
        return None
    if any(finding.serious for finding in passes.findings.by_id.values()):
        return "findings"
    if passes.doubts():
        return "incomplete"
    if converged(passes) is False:
        return "not_converged"
    left = gaps(passes)
    if any(gap.reviewable for gap in left):
        return "incomplete"
    return "partial" if left else "clean"


def verdict(passes: Passes) -> str:
    """In a few sentences."""
    serious = sum(finding.serious for finding in passes.findings.by_id.values())
    found = f"{counted(serious, 'finding') if serious else 'No finding'} of medium severity or above"
    if passes.active():
        return f"Not finished. {found} so far."
    files = len({gap.file for gap in gaps(passes)})
    said = [f"{found} in what was reviewed. {counted(files, 'file')} not fully reviewed." if files else f"{found}."]
    if not serious and (apart := len(passes.findings.unverified)):
        said.append(f"{counted(apart, 'report')} could not be verified.")
    if not serious and (doubts := passes.doubts()):
        said.append(f"So the review is incomplete. {one_line(doubts[0]).rstrip('.')}.")
    if passes.setup.audit:
        outcome = "converged" if converged(passes) else "did not converge"
        said.append(f"The audit {outcome} in {passes.number} pass{'es' * (passes.number > 1)}.")
    if passes.small_model:
        said.append("A small local model sat, and such models miss much.")
    return " ".join(said)


def _why_unseen(passes: Passes, seat: str) -> dict[Piece, str]:
    """For each piece; empty if the seat reviewed it in any pass."""
    why = dict.fromkeys(passes.pieces, f"past the {MOST_PARTS} parts that one reviewer reads; review it by path")
    for id, share in passes.shares.items():
        if share.stage == "find" and share.seat == seat:
            job = passes.team.jobs[id]
            reason = "too long for the model's context" if cut_short(job) else job.why or "not reviewed yet"
            seen = job.state == "done" and not cut_short(job)
            why |= {piece: "" if seen else reason for piece in share.pieces if why[piece]}
    return why
