"""A crew's tasks, and the moves between their states."""

from collections.abc import Mapping, Sequence

from plenum.core.board import Span, Tone, line
from plenum.core.errors import suggestion
from plenum.core.plain import one_line
from plenum.core.teams.crew.model import ENDED, LEAD, Job, JobState, Mate, Task


class TaskList:
    def __init__(self, mates: Mapping[str, Mate], jobs: Mapping[str, Job]) -> None:
        self.mates, self.jobs = mates, jobs

    def in_state(self, *states: JobState) -> list[Job]:
        return [job for job in self.jobs.values() if job.state in states]

    def able(self, task: Task) -> Sequence[str]:
        if task.able is not None:
            return task.able
        return [LEAD] if task.owner == LEAD else [seat for seat in self.mates if seat != LEAD]

    def cannot_reassign(self, id: str, to: str) -> str | None:
        if not (job := self.jobs.get(id)):
            return f'There is no task "{id[:60]}". {suggestion(id, self.jobs)}'
        if job.state in ("done", "submitted"):
            return f"Task {id} is {'done' if job.state == 'done' else 'handed in'} already."
        if to not in (able := self.able(job.task)):
            return f"Task {id} cannot go to {to[:60]}. It can go to {', '.join(able)}."
        return None

    def unblocked(self) -> list[Job]:
        """The waiting tasks that may start. On the way, `blocked` is brought up to date."""
        while True:
            ready, changed = [], False
            for job in self.in_state("waiting", "blocked"):
                before = [self.jobs[id] for id in job.task.after]
                lost = [] if job.task.tolerant else [one for one in before if one.state in ("failed", "blocked")]
                changed |= bool(lost) != (job.state == "blocked")
                job.state, job.why = ("blocked", f"It needs task {lost[0].task.id}.") if lost else ("waiting", "")
                if not lost and all(one.state in ENDED for one in before):
                    ready.append(job)
            if not changed:
                return ready

    def submit(self, job: Job) -> None:
        job.state = "submitted"
        if not job.task.judged:
            self.accept(job)

    def accept(self, job: Job) -> None:
        assert job.finishing and job.result and job.seat
        job.finishing.answer("Accepted.", rest=True)
        mate = self.mates[job.seat]
        mate.job, mate.rested, job.state = None, job.conversation, "done"
        mate.show(line(Span("✓ ", "good"), one_line(job.result["summary"]), ref=f"task:{job.task.id}", hang=2))

    def leave(self, job: Job, state: JobState, why: str) -> None:
        job.state, job.why, job.result = state, why, None
        if (mate := self.mates.get(job.seat or "")) and mate.job is job:
            mate.job = None
            tone: Tone = "bad" if state == "failed" else "warn"
            mate.show(line(Span(f"! {one_line(why)}", tone), ref=f"task:{job.task.id}", hang=2))

    def requeue(self, job: Job, to: str | None) -> None:
        if job.conversation:
            job.handed_over = job.conversation.hand_over_note()
        self.leave(job, "waiting", f"Task {job.task.id} goes to {to}.")
        job.seat, job.conversation, job.advice = to, None, []
        job.replacements = job.refusals = 0
        if to:
            self.mates[to].stopped = False

    def strand(self) -> None:
        """What only stopped teammates could do waits for the person."""
        for job in self.in_state("waiting", "working", "checking"):
            if all(self.mates[seat].stopped for seat in ([job.seat] if job.seat else self.able(job.task))):
                self.leave(job, "stuck", f"The person stopped {job.seat or 'all who could do it'}.")
