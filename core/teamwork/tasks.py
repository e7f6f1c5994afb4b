"""A team's tasks, and the moves between their states."""

import heapq
from collections import defaultdict
from collections.abc import Mapping, Sequence

from plenum.core.engine.board import Span, Tone, line
from plenum.core.errors import suggestion
from plenum.core.teamwork.model import ENDED, LEAD, Job, JobState, Task, Teammate
from plenum.core.text.plain import one_line


class TaskList:
    """Indexed by state and by dependency, so that an event costs the same however many tasks there are."""

    def __init__(self, teammates: Mapping[str, Teammate], jobs: dict[str, Job]) -> None:
        self.teammates, self.jobs = teammates, jobs
        self._places: dict[Job, int] = {}
        self._by_state: defaultdict[JobState, set[Job]] = defaultdict(set)
        self._followers: defaultdict[str, list[Job]] = defaultdict(list)
        self._unsure: set[Job] = set()
        """They have moved, or something that they come after has."""
        self._ready: set[Job] = set()
        self._queues: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)
        """For each seat, a heap of places and ids. An entry that no longer holds is dropped when it comes up."""

    def add(self, task: Task) -> None:
        if task.id in self.jobs:
            self.remove(task.id)
        job = self.jobs[task.id] = Job(task, task.owner, self._moved)
        self._places[job] = len(self._places)
        for id in task.after:
            self._followers[id].append(job)
        self._moved(job, job.state)

    def remove(self, id: str) -> None:
        job = self.jobs.pop(id)
        for among in (self._by_state[job.state], self._unsure, self._ready):
            among.discard(job)
        for other in job.task.after:
            self._followers[other].remove(job)

    def reseat(self) -> None:
        self._unsure |= self._ready

    def in_state(self, *states: JobState) -> list[Job]:
        return sorted((job for state in states for job in self._by_state[state]), key=self._places.__getitem__)

    def able(self, task: Task) -> Sequence[str]:
        if task.able is not None:
            return task.able
        return [LEAD] if task.owner == LEAD else [seat for seat in self.teammates if seat != LEAD]

    def cannot_reassign(self, id: str, to: str) -> str | None:
        if not (job := self.jobs.get(id)):
            return f'There is no task "{id[:60]}". {suggestion(id, self.jobs)}'
        if job.state in ("done", "submitted"):
            return f"Task {id} is {'done' if job.state == 'done' else 'handed in'} already."
        if to not in (able := self.able(job.task)):
            return f"Task {id} cannot go to {to[:60]}. It can go to {', '.join(able)}."
        return None

    def update_waiting(self) -> None:
        """Bring `blocked` and the queues up to date."""
        while self._unsure:
            job = self._unsure.pop()
            self._ready.discard(job)
            if job.state not in ("waiting", "blocked"):
                continue
            before = [self.jobs[id] for id in job.task.after]
            lost = [] if job.task.tolerant else [one for one in before if one.state in ("failed", "blocked")]
            job.why = f"It needs task {lost[0].task.id}." if lost else ""
            if bool(lost) != (job.state == "blocked"):
                job.state = "blocked" if lost else "waiting"
            elif not lost and all(one.state in ENDED for one in before):
                self._ready.add(job)
                for seat in self._takers(job):
                    heapq.heappush(self._queues[seat], (self._places[job], job.task.id))

    def first_for(self, seat: str) -> Job | None:
        """The first task that this seat may start, as of `update_waiting`."""
        queue = self._queues[seat]
        while queue:
            place, id = queue[0]
            job = self.jobs.get(id)
            if job and job in self._ready and self._places[job] == place and seat in self._takers(job):
                return job
            heapq.heappop(queue)
        return None

    def submit(self, job: Job) -> None:
        job.state = "submitted"
        if not job.task.judged:
            self.accept(job)

    def accept(self, job: Job) -> None:
        assert job.finishing and job.result and job.seat
        job.finishing.answer("Accepted.", rest=True)
        teammate = self.teammates[job.seat]
        teammate.job, teammate.rested, job.state = None, job.conversation, "done"
        teammate.show(line(Span("✓ ", "good"), one_line(job.result["summary"]), ref=f"task:{job.task.id}", hang=2))

    def leave(self, job: Job, state: JobState, why: str) -> None:
        job.state, job.why, job.result = state, why, None
        if (teammate := self.teammates.get(job.seat or "")) and teammate.job is job:
            teammate.job = None
            tone: Tone = "bad" if state == "failed" else "warn"
            teammate.show(line(Span(f"! {one_line(why)}", tone), ref=f"task:{job.task.id}", hang=2))

    def requeue(self, job: Job, to: str | None) -> None:
        if job.conversation:
            job.handed_over = job.conversation.hand_over_note()
        self.leave(job, "waiting", f"Task {job.task.id} goes to {to}.")
        job.seat, job.conversation, job.advice = to, None, []
        job.replacements = job.refusals = 0
        if to:
            self.teammates[to].stopped = False

    def strand(self) -> None:
        """What only stopped teammates could do waits for the person."""
        for job in self.in_state("waiting", "working", "checking"):
            if all(self.teammates[seat].stopped for seat in self._takers(job)):
                self.leave(job, "stuck", f"The person stopped {job.seat or 'all who could do it'}.")

    def _takers(self, job: Job) -> Sequence[str]:
        return [job.seat] if job.seat else self.able(job.task)

    def _moved(self, job: Job, was: JobState) -> None:
        self._by_state[was].discard(job)
        self._by_state[job.state].add(job)
        self._unsure.add(job)
        if was in ENDED or job.state in ENDED:
            self._unsure.update(self._followers[job.task.id])
