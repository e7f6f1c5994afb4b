"""Starts a teammate's conversation, for a task or for its mail: what it is told, and which tools it has."""

from collections.abc import Sequence

from plenum.core.teamwork import team_tools as tools
from plenum.core.teamwork.mailboxes import PROMPTS, Mailboxes
from plenum.core.teamwork.model import ENDED, LEAD, Job, Teammate
from plenum.core.teamwork.tasks import TaskList
from plenum.core.teamwork.tools.conversation import Allowance, Conversation
from plenum.core.teamwork.tools.reading import READ_TOOLS
from plenum.core.teamwork.tools.spec import ToolSpec


class Conversations:
    def __init__(self, tasks: TaskList, mailboxes: Mailboxes, briefing: str) -> None:
        self._tasks, self._mailboxes, self._briefing = tasks, mailboxes, briefing
        self._shared = ""
        self._opened = 0

    def reseat(self) -> None:
        """The text that all share names the seats."""
        self._shared = ""

    def open(self, job: Job) -> None:
        mate, task = self._tasks.teammates[job.seat or ""], job.task
        earlier = [each for each in self._tasks.in_state("done") if each.seat == mate.seat][-5:]
        brief = task.brief if isinstance(task.brief, str) else task.brief()
        opening = PROMPTS.render("task", task=task, brief=brief, earlier=earlier, handed_over=job.handed_over)
        offered = [*mate.member.tools, tools.finish_task(task.finish), *([] if mate.seat == LEAD else [tools.ESCALATE])]
        job.state = "working"
        job.conversation = self._converse(
            mate, opening, offered, mate.member.allowance, task.talks, task.vital, task.material()
        )

    def wake(self, mate: Teammate) -> None:
        unfinished = [job for job in self._tasks.jobs.values() if job.state not in ENDED] if mate.seat == LEAD else []
        text, finish = PROMPTS.render("woken", jobs=unfinished[:50]), tools.finish_task({})
        mate.wakings += 1
        if mate.rested:
            mate.answering, mate.rested.vital = mate.rested, False
            barred = dict.fromkeys(tool.name for tool in (*mate.member.tools, tools.ESCALATE))
            mate.rested.wake(text, {**barred, finish.name: finish.input}, listens=True)
        else:
            mate.answering = self._converse(mate, text, [finish], Allowance(turns=10), talks=True, vital=False)
            mate.answering.listens = True

    def _converse(
        self,
        mate: Teammate,
        opening: str,
        offered: Sequence[ToolSpec],
        allowance: Allowance,
        talks: bool,
        vital: bool,
        shared: str = "",
    ) -> Conversation:
        self._opened, mate.progress = self._opened + 1, mate.progress + 1
        self._shared = self._shared or PROMPTS.render("team", seats=self._tasks.teammates, briefing=self._briefing)
        social = [tools.SEND_MESSAGE, *([tools.REASSIGN] if mate.seat == LEAD else [])]
        return Conversation(
            f"{mate.seat}/{self._opened}",
            mate.seat,
            [self._shared, f"Your name is {mate.seat}.\n\n{mate.member.profile.prompt()}"],
            opening,
            [*READ_TOOLS, *(social if talks and len(self._tasks.teammates) > 1 else []), *offered],
            mate.member.root,
            allowance,
            collect_mail=lambda: self._mailboxes.collect(mate),
            show=mate.show,
            vital=vital,
            shared=shared,
        )
