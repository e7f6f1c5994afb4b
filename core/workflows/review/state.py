"""The stages of a review: find, refute, rule, and for an audit the same again. The team does the talking."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from plenum.core.engine.steps import LOST, Chore, Turn
from plenum.core.teamwork.model import LEAD, Job, Member, Task
from plenum.core.teamwork.team import Team
from plenum.core.teamwork.tools.conversation import Allowance
from plenum.core.text.plain import counted
from plenum.core.values import Json
from plenum.core.workflows.review import briefs, replies
from plenum.core.workflows.review import labels as words
from plenum.core.workflows.review.criteria import Criteria
from plenum.core.workflows.review.earlier import Earlier
from plenum.core.workflows.review.finding import Finding, Report, Unverified
from plenum.core.workflows.review.findings import Findings, report_of
from plenum.core.workflows.review.handover import Proof
from plenum.core.workflows.review.pieces import Piece, packed, pieces_of
from plenum.core.workflows.review.proofs import PROVE, RECHECK, RUN, Trial, Trials
from plenum.core.workflows.review.setup import Setup

PART = 120_000
"""Characters of diff in one task. More would fit some contexts, but would be read with less care."""
MOST_PARTS = 20
MOST_CASES = 12
MOST_PASSES = 5
CLEAN_PASSES = 2
MOST_ROUNDS = 3
"""Of fixes that follow one another unasked."""
ALLOWANCE = Allowance(turns=25)

Stage = Literal["find", "refute", "rule"]
STAGES: tuple[Stage, ...] = ("find", "refute", "rule")


@dataclass
class Share:
    """What one task covers."""

    stage: Stage
    number: int
    """The pass."""
    seat: str
    """Whose it was at first. A reassigned task keeps this seat's focus."""
    pieces: Sequence[Piece] = ()
    cases: Sequence[Finding] = ()
    taken: bool = field(default=False, init=False)
    first_try: dict[Report, Finding | Unverified] = field(default_factory=dict, init=False)
    """What it reported before it was sent back."""
    lost: list[str] = field(default_factory=list, init=False)
    """What could not be read of that."""


class Passes:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.reviewers = {role.seat: role for role in setup.reviewers}
        tools = [RUN] if setup.workspace else []
        members = [Member(role.seat, role.profile, tools=tools, allowance=ALLOWANCE) for role in setup.reviewers]
        members.append(Member(setup.lead.seat, setup.lead.profile, allowance=ALLOWANCE))
        self.team = Team(members, briefs.briefing(setup), setup.check_in)
        self.findings = Findings(setup.dismissals, setup.fixed.numbered if setup.fixed else 0)
        self.criteria = Criteria(setup.intent.criteria if setup.intent else ())
        self.trials = Trials(setup.not_running)
        self.earlier = Earlier(setup, self.trials)
        self.round = setup.fixed.round if setup.fixed else 0
        """How many builds of fixes lie behind it."""
        self.keeps_fixing = setup.keeps_fixing
        self.chosen: Sequence[str] = ()
        """The findings that the person asked to have fixed."""
        self.pieces = pieces_of(setup.change)
        self.shares: dict[str, Share] = {}
        """By task id."""
        self.number = 0
        self.small_model = False
        """Whether a small local model has sat, whose silence says little."""
        self._room = dict.fromkeys(self.team.teammates, PART)
        self.advance()

    def active(self) -> list[Job]:
        """A task that needs the person holds nobody up: the review goes on, and says what it left out."""
        busy = self.team.in_state("waiting", "working", "checking", "submitted", "escalated")
        return busy + [job for job in self.team.in_state("stuck") if job.advice]

    def busy(self) -> bool:
        return bool(self.active() or self.earlier.proofs())

    def work(self) -> list[Turn | Chore]:
        chores = self.trials.chores(RECHECK, self.earlier.proofs())
        for job in self.team.in_state("submitted"):
            chores += self.trials.chores(PROVE, _proofs(job).values(), job.seat)
        return [*self.team.work(), *{chore.key: chore for chore in chores}.values()]

    def to_fix(self) -> list[Finding]:
        """What the build that follows is to fix. Empty if none follows."""
        if self.busy():
            return []
        counting = self.findings.counted()
        return counting if self._fixes_unasked() else [finding for finding in counting if finding.id in self.chosen]

    def waits_for_fixes(self) -> bool:
        """Code that is about to change is not worth another pass."""
        setup = self.setup
        return bool((self.keeps_fixing or self.chosen or setup.intent or setup.fixed) and self.findings.serious())

    def now(self) -> Share | None:
        shares = (self.shares[job.task.id] for job in self.active())
        return min(shares, key=lambda share: (share.number, STAGES.index(share.stage)), default=None)

    def jobs_of(self, number: int, stage: Stage | None = None) -> list[Job]:
        mine = (id for id, share in self.shares.items() if share.number == number and stage in (None, share.stage))
        return [self.team.jobs[id] for id in mine]

    def failed_in(self, number: int) -> list[Job]:
        return [job for job in self.jobs_of(number) if job.state in ("failed", "stuck") or cut_short(job)]

    def new_in(self, number: int) -> list[Finding]:
        return [finding for finding in self.findings.by_id.values() if finding.found_in == number and finding.serious]

    def is_clean(self, number: int) -> bool:
        done = all(job.state == "done" for job in self.jobs_of(number))
        return done and not (self.failed_in(number) or self.new_in(number) or self.doubts())

    def doubts(self) -> list[str]:
        """What was said and could not be counted. No review is clean while there is any."""
        unmet = (f"Criterion {it.criterion.id} is not met: {it.evidence}" for it in self.criteria.unmet())
        return [*unmet, *self.other_doubts()]

    def other_doubts(self) -> list[str]:
        lost = [
            f"Part of what {job.seat} handed in could not be read: {each}"
            for job in self.team.in_state("done")
            for each in dict.fromkeys([*self.shares[job.task.id].lost, *(job.result or {}).get(LOST, ())])
        ]
        unverified = [each for each in self.findings.unverified if each.serious]
        return [
            *(f"{it.id}, {it.report.severity}, is unverified: {it.report.title}" for it in unverified),
            *(
                f"The test of {it.fix.id} could not be run again: {it.trial.why}"
                for it in self.earlier.closed
                if it.trial and it.fate == "not run"
            ),
            *lost,
        ]

    def clean_run(self) -> int:
        """How many of the last finished passes were clean."""
        last = self.number - any(self.shares[job.task.id].number == self.number for job in self.active())
        return next((last - number for number in range(last, 0, -1) if not self.is_clean(number)), last)

    def advance(self) -> None:
        """Take in what has been handed in, and add whatever tasks that makes due."""
        if not self.earlier.proofs():
            self.earlier.settle(self.findings)
            self._advance()
        if self.setup.workspace:
            self.trials.note_due(self.work())

    def _advance(self) -> None:
        for job in self.team.in_state("submitted"):
            self._judge(job)
        while crowded := next((job for job in self.team.jobs.values() if self._can_divide(job)), None):
            self._divide(crowded)
        for job in self.team.in_state("done"):
            if not self.shares[job.task.id].taken:
                self._take(job, self.shares[job.task.id])
        while not self.active():
            if cases := self._unsent("refute"):
                lost = {job.seat for job in self.jobs_of(self.number, "find") if job.state != "done"}
                for seat in (
                    seat for seat in self.reviewers if seat not in lost and not self.team.teammates[seat].stopped
                ):
                    others = [it for it in cases if seat not in it.found_by and not it.reproduced]
                    self._add(Share("refute", self.number, seat, cases=others))
            elif cases := self._unsent("rule"):
                self._add(Share("rule", self.number, LEAD, cases=cases))
            elif self._wants_another_pass():
                self.number += 1
                for seat in self.reviewers:
                    self._add(Share("find", self.number, seat, self.pieces))
            else:
                return

    def _fixes_unasked(self) -> bool:
        return self.keeps_fixing and self.round < MOST_ROUNDS and bool(self.findings.serious())

    def _wants_another_pass(self) -> bool:
        if not self.number:
            return not self._fixes_unasked()
        if not self.setup.audit or self.waits_for_fixes():
            return False
        anyone = any(job.state == "done" for job in self.jobs_of(self.number, "find"))
        return anyone and not self.doubts() and self.number < MOST_PASSES and self.clean_run() < CLEAN_PASSES

    def _unsent(self, stage: Stage) -> list[Finding]:
        cases = [finding for finding in self.findings.counted() if stage not in finding.sent_to]
        for finding in cases:
            finding.sent_to.add(stage)
        return cases

    def _take(self, job: Job, share: Share) -> None:
        assert job.result and job.seat
        share.taken, seat, findings = True, job.seat, self.findings
        if share.stage == "find":
            taken = self._take_found(job, share)
            for each in taken.values():
                if isinstance(each, Unverified) and job.conversation and job.conversation.mends:
                    each.sent_back = True
            lines = [words.reported(each) for each in taken.values()]
        elif share.stage == "refute":
            voted = [findings.take_verdict(seat, given) for given in job.result["verdicts"]]
            lines = [words.voted(finding, seat) for finding in voted if finding]
        else:
            lines = [words.ruled(finding) for finding in findings.take_rulings(job.result["rulings"])]
        self.team.teammates[seat].lines += lines

    def _take_found(self, job: Job, share: Share) -> dict[Report, Finding | Unverified]:
        assert job.result and job.seat
        taken = self.findings.take_reports(job.seat, job.result["findings"], self.number, share.first_try)
        for report, trial in self._trials_of(job).items():
            if isinstance(finding := taken.get(report) or share.first_try.get(report), Finding):
                finding.attach(trial)
        self.criteria.take(job.seat, job.result.get("criteria") or ())
        return taken

    def _trials_of(self, job: Job) -> dict[Report, Trial | None]:
        return {report: self.trials.of(PROVE, proof) for report, proof in _proofs(job).items()}

    def _judge(self, job: Job) -> None:
        """Where reviewers may attach tests, what one hands in waits until code has run them."""
        if all(self._trials_of(job).values()):
            problem = self._vet(job)
            self.team.refuse(job.task.id, problem) if problem else self.team.accept(job.task.id)

    def _vet(self, job: Job) -> str | None:
        """A report that code cannot place, or whose test is broken, goes back to its author, once."""
        assert job.result and job.seat
        share, given = self.shares[job.task.id], job.result["findings"]
        broken = [(report, it) for report, it in self._trials_of(job).items() if it and it.result == "broken"]
        if share.first_try or cut_short(job) or (not broken and all(map(_is_placed, given))):
            return None
        share.lost = job.result.get(LOST, [])
        share.first_try = self._take_found(job, share)
        self.team.teammates[job.seat].lines += map(words.reported, share.first_try.values())
        unplaced = [each for each in share.first_try.values() if isinstance(each, Unverified)]
        for each in unplaced:
            each.sent_back = True
        problems = {"unplaced": unplaced, "broken": broken}
        return "\n\n".join(briefs.PROMPTS.render(name, **problems) for name in problems if problems[name])

    def _can_divide(self, job: Job) -> bool:
        share = self.shares[job.task.id]
        return cut_short(job) and not share.taken and len(share.pieces or share.cases) > 1

    def _divide(self, job: Job) -> None:
        """A model's context is known once it has replied. All that it has yet to start is then packed again."""
        assert job.conversation and job.seat
        share, seat = self.shares[job.task.id], job.seat
        size = sum(piece.size for piece in share.pieces) + sum(map(self._size_of, share.cases))
        self._room[seat] = min(self._room[seat], job.conversation.opening_room * 2 // 3, size * 2 // 3)
        waiting = [each for each in self.jobs_of(share.number, share.stage) if each.state == "waiting"]
        ids = [
            job.task.id,
            *(it.task.id for it in waiting if (it.seat, self.shares[it.task.id].seat) == (seat, share.seat)),
        ]
        shares = [self.shares.pop(id) for id in ids]
        self.team.withdraw(ids, f"That is too long for the context of {seat}, so it is divided.")
        pieces, cases = [p for each in shares for p in each.pieces], [c for each in shares for c in each.cases]
        self._add(replace(share, pieces=pieces, cases=cases), seat)

    def _size_of(self, finding: Finding) -> int:
        return len(briefs.case_of(self.setup, finding, votes=True))

    def _add(self, whole: Share, owner: str | None = None) -> None:
        owner = owner or whole.seat
        earlier = [
            share for share in self.shares.values() if (share.stage, share.number) == (whole.stage, whole.number)
        ]
        count = sum(share.seat == whole.seat for share in earlier)
        parts = packed(whole.pieces, lambda piece: piece.size, self._room[owner])[: max(1, MOST_PARTS - count)]
        shares = [replace(whole, pieces=part) for part in parts]
        shares += [
            replace(whole, cases=part) for part in packed(whole.cases, self._size_of, self._room[owner], MOST_CASES)
        ]
        tasks = []
        for share in shares:
            name, count = f"{share.stage}{share.number if self.setup.audit else ''}-{share.seat}", count + 1
            id = next(each for each in _numbered(name, count) if each not in self.shares)
            self.shares[id] = share
            tasks.append(self._task(id, share, owner, count if len(shares) > 1 or count > 1 else None))
        self.team.add(*tasks)

    def _task(self, id: str, share: Share, owner: str, part: int | None) -> Task:
        if share.stage == "find":
            known = [finding for finding in self.findings.by_id.values() if finding.found_in < share.number]
            seat, divided = self.reviewers[share.seat], len(share.pieces) < len(self.pieces)
            title = f"Review {f'part {part}' if part else 'the change'} for {share.seat}"
            tests = bool(self.setup.workspace)
            task = Task(
                id,
                title,
                lambda: briefs.finding_brief(
                    self.setup, seat, share.pieces, divided, known, self.earlier.closed, again=share.number > 1
                ),
                owner,
                finish=replies.findings(tests, list(self.criteria.by_id)),
                talks=False,
                material=lambda: briefs.diff_of(share.pieces),
            )
            return replace(task, judged=True) if tests else replace(task, vet=self._vet)
        ids, ruling = [finding.id for finding in share.cases], share.stage == "rule"
        cases = [briefs.case_of(self.setup, finding, votes=ruling) for finding in share.cases]
        title = f"{'Rule on' if ruling else 'Try to refute'} {counted(len(ids), 'finding')}"
        counting = [each.id for each in self.findings.counted()]
        finish = replies.rulings(ids, counting) if ruling else replies.verdicts(ids)
        brief = briefs.PROMPTS.render(share.stage, cases=cases, several=len(counting) > 1)
        return Task(id, title, brief, owner, finish=finish, vital=ruling)


def cut_short(job: Job) -> bool:
    """Its model was not shown all of its brief."""
    return bool(job.conversation and job.conversation.overflowed)


def _is_placed(given: Json) -> bool:
    return "place" in given.get("found", {})


def _proofs(job: Job) -> dict[Report, Proof]:
    """The tests in what a reviewer has handed in."""
    assert job.result and job.seat
    tested = (each for each in job.result["findings"] if each.get("test") and _is_placed(each))
    return {report_of(job.seat, each): Proof.model_validate(each["test"]) for each in tested}


def _numbered(name: str, first: int) -> Iterator[str]:
    return (f"{name}-{number}" if number > 1 else name for number in itertools.count(first))
