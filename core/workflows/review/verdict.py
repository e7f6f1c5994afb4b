"""What a review comes to, and what it left out."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from plenum.core.text.plain import counted, one_line
from plenum.core.workflows.review.pieces import Piece
from plenum.core.workflows.review.state import CLEAN_PASSES, MOST_PARTS, MOST_ROUNDS, Passes, cut_short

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
    if passes.busy():
        return None
    if passes.findings.serious():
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
    serious = len(passes.findings.serious())
    found = f"{counted(serious, 'finding') if serious else 'No finding'} of medium severity or above"
    if reproduced := sum(finding.reproduced for finding in passes.findings.serious()):
        found += f", {reproduced} reproduced"
    if passes.busy():
        return f"Not finished. {found} so far."
    files = len({gap.file for gap in gaps(passes)})
    said = [f"{found} in what was reviewed. {counted(files, 'file')} not fully reviewed." if files else f"{found}."]
    if not serious and (apart := len(passes.findings.unverified)):
        said.append(f"{counted(apart, 'report')} could not be verified.")
    if overruled := [each.id for each in passes.findings.standing("rejected") if each.reproduced]:
        said.append(f"The lead rejected {', '.join(overruled)} despite a failing test; see whether you agree.")
    if not serious and (doubts := passes.doubts()):
        said.append(f"So the review is incomplete. {one_line(doubts[0]).rstrip('.')}.")
    if fates := Counter(each.fate for each in passes.earlier.closed):
        said.append(f"Of the earlier findings: {'; '.join(f'{count} {fate}' for fate, count in fates.items())}.")
    if serious and passes.keeps_fixing and passes.round >= MOST_ROUNDS and not passes.to_fix():
        said.append(f"Fixing stopped after {passes.round} rounds, with {MOST_ROUNDS} as its cap.")
    elif passes.setup.audit and passes.waits_for_fixes():
        said.append(
            "The audit goes on once that is fixed." if serious == 1 else "The audit goes on once they are fixed."
        )
    elif passes.setup.audit:
        outcome = "converged" if converged(passes) else "did not converge"
        said.append(f"The audit {outcome} in {passes.number} pass{'es' * (passes.number > 1)}.")
    if passes.small_model:
        said.append("A small local model sat, and such models miss much.")
    return " ".join(said)


def merge_advice(passes: Passes) -> str | None:
    """Only for a build's branch that has passed."""
    if not (branch := passes.setup.branch) or status(passes) not in PASSING:
        return None
    if passes.setup.fixed and passes.setup.fixed.uncommitted:
        return f"The branch holds your uncommitted work too. Merge it: git stash -u && git merge {branch}"
    return f"Merge it: git merge {branch}"


def _why_unseen(passes: Passes, seat: str) -> dict[Piece, str]:
    """For each piece; empty if the seat reviewed it in any pass."""
    past = f"past the {MOST_PARTS} parts that one reviewer reads; review it by path"
    why = dict.fromkeys(passes.pieces, past if passes.number else "the tests of earlier findings come first")
    for id, share in passes.shares.items():
        if share.stage == "find" and share.seat == seat:
            job = passes.team.jobs[id]
            reason = "too long for the model's context" if cut_short(job) else job.why or "not reviewed yet"
            seen = job.state == "done" and not cut_short(job)
            why |= {piece: "" if seen else reason for piece in share.pieces if why[piece]}
    return why
