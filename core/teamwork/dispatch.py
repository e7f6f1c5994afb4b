"""Decides what a free teammate does next."""

from plenum.core.engine.board import Span, line
from plenum.core.teamwork.conversations import Conversations
from plenum.core.teamwork.mailboxes import worded
from plenum.core.teamwork.model import PERSON, Job, Teammate
from plenum.core.teamwork.tasks import TaskList
from plenum.core.text.plain import one_line

MOST_WAKINGS = 12
"""By other teammates. The person can always wake one."""


class Dispatcher:
    def __init__(self, tasks: TaskList, conversations: Conversations) -> None:
        self._tasks, self._conversations = tasks, conversations

    def give_work(self) -> bool:
        """Give one free teammate something to do: a task that was put aside, a new one, or its mail."""
        free = [mate for mate in self._tasks.teammates.values() if not (mate.job or mate.answering)]
        self._tasks.update_waiting()
        for mate in free:
            parked = [job for job in self._tasks.in_state("escalated", "stuck") if job.seat == mate.seat]
            if job := next((job for job in parked if job.advice), None):
                self._go_on_with(mate, job)
                return True
            if not mate.stopped and (job := self._tasks.first_for(mate.seat)):
                self._claim(mate, job)
                return True
        for mate in free:
            senders = {letter.sender for letter in mate.mailbox if letter.wakes}
            if PERSON in senders or (senders and not mate.stopped and mate.wakings < MOST_WAKINGS):
                self._conversations.wake(mate)
                return True
        return False

    def _claim(self, mate: Teammate, job: Job) -> None:
        mate.job, mate.absent = job, None
        job.seat, job.claims, job.why = mate.seat, job.claims + 1, ""
        title, id = Span(f"▸ {one_line(job.task.title)}", "strong"), Span(f"  task {job.task.id}", "dim")
        mate.show(line(title, id, ref=f"task:{job.task.id}", hang=2))
        self._conversations.open(job)

    def _go_on_with(self, mate: Teammate, job: Job) -> None:
        advice, job.advice = "\n\n".join(map(worded, job.advice)), []
        if job.conversation and job.conversation.state == "resting":
            mate.job, job.state, job.why = job, "working", ""
            job.conversation.wake(advice)
        else:
            self._tasks.requeue(job, mate.seat)
            job.handed_over += f"\n\n{advice}"
