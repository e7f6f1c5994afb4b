"""Teammates, their tasks and their mail, folded from events. It is pure, like the workflow that holds it.

A workflow makes a `Crew`, adds tasks, and then:

    def apply(self, entry):
        self.crew.apply(entry)
        for job in self.crew.in_state("submitted"):      # only for `judged` tasks
            self.crew.accept(job.task.id)                # or refuse(id, why), now or after chores of its own
        for call in self.crew.held_calls():              # only for its own `held` tools
            call.release()                               # or call.answer(why, error=True), now or after an act
        self.crew.settle()                               # after any ruling on a call
        ...                                              # add more tasks at any time

    def next(self):
        return Step("work", "Work", work) if (work := self.crew.work()) else None

With no work left, `crew.needs_person()` says why the run cannot go on, if it cannot: the outcome is then
`Outcome("needs_person", False)`. The `Kind` hands chores in `tools.chores.CHORES` to `tools.chores.perform`, and the
commands of `crew.commands` to `commands.interpret`. Panes, nodes and sheets come from `crew.view`.
"""

from collections.abc import Sequence

from plenum.core.board import Span, Tone, line
from plenum.core.engine.workflow import Chore, Turn
from plenum.core.errors import suggestion
from plenum.core.evidence import QuoteIndex, Source
from plenum.core.journal.events import Acted, ChoreDone, Entry, TurnFailed, TurnFinished
from plenum.core.models.protocol import Json
from plenum.core.names import seat_name
from plenum.core.plain import one_line
from plenum.core.teams.crew import tools
from plenum.core.teams.crew.model import ENDED, LEAD, PERSON, Job, JobState, Letter, Mate, Member, Task
from plenum.core.teams.crew.post import PROMPTS, Post, worded
from plenum.core.tools.chores import WAIT
from plenum.core.tools.conversation import Allowance, Call, Conversation
from plenum.core.tools.quotes import citations, quote_chore
from plenum.core.tools.reading import READ_TOOLS
from plenum.core.tools.spec import ToolSpec

MOST_REPLACEMENTS = 2
MOST_ESCALATIONS = 3
MOST_REFUSALS = 5
MOST_WAKINGS = 12
"""By other teammates. The person can always wake one."""


class Crew:
    def __init__(
        self, members: Sequence[Member], briefing: str = "", check_in: float = 300, sources: Sequence[Source] = ()
    ) -> None:
        """`briefing` is told to all, and cached: put the request and `settings.prompt` in it. `sources` are quotable
        beside the repository's files."""
        self.mates = {member.seat: Mate(member) for member in members}
        self.jobs: dict[str, Job] = {}
        """By task id, in the order in which they are claimed."""
        self.post = Post(self.mates, self.jobs)
        self._briefing, self._check_in, self._sources = briefing, check_in, QuoteIndex(sources)
        self._shared = ""
        self._conversations = 0

    def seat(self, members: Sequence[Member]) -> None:
        """Grow the crew to these members, in this order. Those who sit already stay as they are."""
        mates = {member.seat: self.mates.get(member.seat) or Mate(member) for member in members}
        self.mates.clear()
        self.mates.update(mates)
        self._shared = ""

    def add(self, *tasks: Task) -> None:
        """What a task comes after must be among these or added earlier. Whatever is free starts at once."""
        self.jobs.update({task.id: Job(task, task.owner) for task in tasks})
        self.settle()

    def in_state(self, *states: JobState) -> list[Job]:
        return [job for job in self.jobs.values() if job.state in states]

    def held_calls(self) -> list[Call]:
        """Calls of the workflow's own `held` tools. Each waits for a ruling, and only its teammate waits with it."""
        return [call for mate in self.mates.values() if mate.conversation and (call := mate.conversation.held())]

    def needs_person(self) -> list[Job]:
        """The tasks that only the person can move, by a message, `/retry`, `/reassign` or `/drop`."""
        return self.in_state("stuck")

    def work(self) -> list[Turn | Chore]:
        work: list[Turn | Chore] = []
        for mate in self.mates.values():
            due = mate.conversation.work() if mate.conversation else []
            if mate.job and mate.job.state == "checking":
                due = [quote_chore(_quotes_key(mate.job), mate.seat, mate.member.root, [*citations(mate.job.result)])]
            elif due and mate.job and LEAD in self.mates and mate.seat != LEAD and mate.checked_at != mate.progress:
                due.append(Chore(_silence_key(mate), None, "", WAIT, {"seconds": self._check_in}, background=True))
            work += due
        return work

    def apply(self, entry: Entry) -> None:
        """Give it every entry. It passes over those that are not its own."""
        event = entry.event
        if isinstance(event, Acted):
            self._take_act(event.act)
        elif isinstance(event, TurnFinished | TurnFailed | ChoreDone):
            for mate in self.mates.values():
                if (conversation := mate.conversation) and conversation.apply(event):
                    mate.progress += 1
                    mate.absent = event.cause if isinstance(event, TurnFailed) and conversation.vital else None
                    # Most events only move one conversation along, and then the tasks need no look.
                    return self.settle() if self._attend(mate) else None
                if isinstance(event, ChoreDone) and mate.job:
                    self._take_chore(mate, mate.job, event)
        self.settle()

    def begin(self, id: str) -> None:
        """Start a `claimed` task."""
        self._open(self.jobs[id])
        self.settle()

    def accept(self, id: str) -> None:
        """A `submitted` task is done."""
        self._accept(self.jobs[id])
        self.settle()

    def refuse(self, id: str, reason: str) -> None:
        """Send a `submitted` result back to its teammate. After five refusals the task is stuck."""
        job = self.jobs[id]
        assert job.finishing
        job.refusals, job.result = job.refusals + 1, None
        if job.refusals >= MOST_REFUSALS:
            self._leave(job, "stuck", f"Its result was refused {job.refusals} times. {reason}")
        else:
            job.state = "working"
            job.finishing.answer(f"Refused: {reason}", error=True)
        self.settle()

    def fail(self, id: str, reason: str) -> None:
        """End a task in any state. It blocks only what comes after it."""
        self._leave(self.jobs[id], "failed", reason)
        self.settle()

    def withdraw(self, ids: Sequence[str], reason: str) -> None:
        """Take tasks off the list, to add others in their place. No task may come after them."""
        for id in ids:
            self._leave(self.jobs.pop(id), "blocked", reason)
        self.settle()

    def tell(self, to: str, text: str, sender: str = LEAD, wakes: bool = True) -> None:
        """Send a message on the workflow's behalf."""
        self.post.send(Letter(sender, to, text, wakes))
        self.settle()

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

    def settle(self) -> None:
        """Start whatever has become possible. The crew's own methods do this; call it after ruling on a `Call`."""
        if any(mate.stopped for mate in self.mates.values()):
            self._strand()
        while any([self._attend(mate) for mate in self.mates.values()]) or self._dispatch():  # noqa: C419 (all attend)
            pass
        lead = self.mates.get(LEAD)
        for job in self.in_state("escalated"):
            if not job.advice and not (lead and (lead.answering or lead.job)):
                job.state = "stuck"

    def _attend(self, mate: Mate) -> bool:
        """Answer the crew's own tools, and deal with a conversation that has ended."""
        if not (conversation := mate.conversation):
            return False
        job, call = mate.job, conversation.held()
        if call and call.tool is tools.SEND_MESSAGE:
            self.post.send_for(call)
        elif call and call.tool is tools.REASSIGN:
            id, to = call.input["task"], seat_name(call.input["to"])
            problem = self.cannot_reassign(id, to) or (job and job.task.id == id and "That task is your own.")
            if not problem:
                self._requeue(self.jobs[id], to)
                mate.show(line(Span(f"↻ gave task {id} to {to}", "strong")))
            call.answer(problem or "Reassigned.", error=bool(problem))
        elif not job:
            return self._attend_answering(mate, conversation, call)
        elif call and call.tool is tools.ESCALATE:
            self._escalate(mate, job, call)
        elif call and call.tool.name == tools.FINISH_TASK:
            self._hand_in(mate, job, call)
        elif conversation.state == "looping" and job.replacements < MOST_REPLACEMENTS:
            job.replacements, job.handed_over = job.replacements + 1, conversation.hand_over_note(conversation.why)
            mate.show(line(Span(f"↻ replaced by a fresh teammate: it {conversation.why}", "warn"), hang=2))
            self._open(job)
        elif conversation.state == "looping":
            self._leave(job, "stuck", f"It {conversation.why}, and so did its {MOST_REPLACEMENTS} replacements.")
        elif conversation.state in ("spent", "failed"):
            self._leave(job, "failed", conversation.why)
            mate.absent = conversation.why
        else:
            return False
        return True

    def _attend_answering(self, mate: Mate, conversation: Conversation, call: Call | None) -> bool:
        answer = conversation.prose
        if call and call.tool.name == tools.FINISH_TASK:
            answer = call.input["summary"]
            call.answer("Sent.", rest=True)
        elif conversation.state == "running":
            return False
        for seat in list(mate.owes) if answer else ():
            self.post.send(Letter(mate.seat, seat, answer or "", wakes=False))
        if not answer:
            mate.show(line(Span(f"✗ no answer: {conversation.why}", "warn"), hang=2))
        mate.answering, mate.owes, mate.rested = None, [], conversation if answer else None
        return True

    def _dispatch(self) -> bool:
        """Give one free teammate something to do: a task that was put aside, a new one, or its mail."""
        free = [mate for mate in self.mates.values() if not (mate.job or mate.answering)]
        ready = self._unblocked()
        for mate in free:
            parked = [job for job in self.in_state("escalated", "stuck") if job.seat == mate.seat]
            if job := next((job for job in parked if job.advice), None):
                self._go_on_with(mate, job)
                return True
            mine = (
                job for job in ready if job.seat == mate.seat or (not job.seat and mate.seat in self.able(job.task))
            )
            if not (mate.stopped or (parked and mate.member.one_at_a_time)) and (job := next(mine, None)):
                self._claim(mate, job)
                return True
        for mate in free:
            senders = {letter.sender for letter in mate.mailbox if letter.wakes}
            if PERSON in senders or (senders and not mate.stopped and mate.wakings < MOST_WAKINGS):
                self._wake(mate)
                return True
        return False

    def _unblocked(self) -> list[Job]:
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

    def _claim(self, mate: Mate, job: Job) -> None:
        mate.job, mate.absent = job, None
        job.seat, job.state, job.claims, job.why = mate.seat, "claimed", job.claims + 1, ""
        title, id = Span(f"▸ {one_line(job.task.title)}", "strong"), Span(f"  task {job.task.id}", "dim")
        mate.show(line(title, id, ref=f"task:{job.task.id}", hang=2))
        if not job.task.prepared:
            self._open(job)

    def _go_on_with(self, mate: Mate, job: Job) -> None:
        advice, job.advice = "\n\n".join(map(worded, job.advice)), []
        undisturbed = mate.member.one_at_a_time or not job.task.prepared
        if job.conversation and job.conversation.state == "resting" and undisturbed:
            mate.job, job.state, job.why = job, "working", ""
            job.conversation.wake(advice)
        else:
            self._requeue(job, mate.seat)
            job.handed_over += f"\n\n{advice}"

    def _open(self, job: Job) -> None:
        mate, task = self.mates[job.seat or ""], job.task
        earlier = [each for each in self.in_state("done") if each.seat == mate.seat][-5:]
        brief = task.brief if isinstance(task.brief, str) else task.brief()
        opening = PROMPTS.render("task", task=task, brief=brief, earlier=earlier, handed_over=job.handed_over)
        offered = [*mate.member.tools, tools.finish_task(task.finish), *([] if mate.seat == LEAD else [tools.ESCALATE])]
        job.state = "working"
        job.conversation = self._converse(mate, opening, offered, mate.member.allowance, task.talks, task.vital)

    def _wake(self, mate: Mate) -> None:
        unfinished = [job for job in self.jobs.values() if job.state not in ENDED] if mate.seat == LEAD else []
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
        self, mate: Mate, opening: str, offered: Sequence[ToolSpec], allowance: Allowance, talks: bool, vital: bool
    ) -> Conversation:
        self._conversations, mate.progress = self._conversations + 1, mate.progress + 1
        self._shared = self._shared or PROMPTS.render("team", seats=self.mates, briefing=self._briefing)
        social = [tools.SEND_MESSAGE, *([tools.REASSIGN] if mate.seat == LEAD else [])]
        return Conversation(
            f"{mate.seat}/{self._conversations}",
            mate.seat,
            [self._shared, f"Your name is {mate.seat}.\n\n{mate.member.profile.prompt()}"],
            opening,
            [*READ_TOOLS, *(social if talks and len(self.mates) > 1 else []), *offered],
            mate.member.root,
            allowance,
            post=lambda: self.post.collect(mate),
            show=mate.show,
            vital=vital,
        )

    def _escalate(self, mate: Mate, job: Job, call: Call) -> None:
        text = PROMPTS.render("escalation", task=job.task, **call.input)
        call.answer("The task is put aside until there is an answer.", rest=True)
        job.escalations += 1
        to_lead = LEAD in self.mates and job.escalations <= MOST_ESCALATIONS
        self._leave(job, "escalated" if to_lead else "stuck", f"It needs: {call.input['need']}")
        self.post.send(Letter(mate.seat, LEAD if to_lead else PERSON, text))

    def _hand_in(self, mate: Mate, job: Job, call: Call) -> None:
        if any(letter.sender == PERSON for letter in mate.mailbox):
            return call.answer("Not taken yet: the person has written to you. Heed that, then finish.")
        job.result, job.finishing, job.submissions = call.input, call, job.submissions + 1
        job.state = "checking"
        if not any(citations(job.result)):
            self._submit(job)

    def _take_chore(self, mate: Mate, job: Job, event: ChoreDone) -> None:
        if job.state == "checking" and event.key == _quotes_key(job):
            found = event.result.get("found", [])
            for number, cited in enumerate(citations(job.result)):
                cited["found"] = found[number] if found else {"mark": "misquoted"}
                if cited["found"]["mark"] != "quoted" and (given := self._sources.find(cited["quote"])).file:
                    cited["found"] = given.model_dump()
            self._submit(job)
        elif event.key == _silence_key(mate) and mate.conversation and (due := mate.conversation.work()):
            mate.checked_at = mate.progress
            doing = due[0].doing if isinstance(due[0], Chore) else "waiting for its model"
            text = PROMPTS.render("silence", seat=mate.seat, task=job.task, seconds=self._check_in, doing=doing)
            self.mates[LEAD].mailbox.append(Letter(mate.seat, LEAD, text))
            self.mates[LEAD].show(line(Span(f"… {mate.seat} is silent, so the lead checks in", "warn"), hang=2))

    def _submit(self, job: Job) -> None:
        job.state = "submitted"
        if not job.task.judged:
            self._accept(job)

    def _accept(self, job: Job) -> None:
        assert job.finishing and job.result and job.seat
        job.finishing.answer("Accepted.", rest=True)
        mate = self.mates[job.seat]
        mate.job, mate.rested, job.state = None, job.conversation, "done"
        mate.show(line(Span("✓ ", "good"), one_line(job.result["summary"]), ref=f"task:{job.task.id}", hang=2))

    def _leave(self, job: Job, state: JobState, why: str) -> None:
        job.state, job.why, job.result = state, why, None
        if (mate := self.mates.get(job.seat or "")) and mate.job is job:
            mate.job = None
            tone: Tone = "bad" if state == "failed" else "warn"
            mate.show(line(Span(f"! {one_line(why)}", tone), ref=f"task:{job.task.id}", hang=2))

    def _requeue(self, job: Job, to: str | None) -> None:
        if job.conversation:
            job.handed_over = job.conversation.hand_over_note()
        self._leave(job, "waiting", f"Task {job.task.id} goes to {to}.")
        job.seat, job.conversation, job.advice = to, None, []
        job.replacements = job.refusals = 0
        if to:
            self.mates[to].stopped = False

    def _take_act(self, act: Json) -> None:
        match act["act"]:
            case "message":
                for seat in act["to"]:
                    self.mates[seat].stopped = False
                    self.post.send(Letter(PERSON, seat, act["text"]))
            case "reassign":
                self._requeue(self.jobs[act["task"]], act["to"])
            case "retry":
                for id in act["tasks"]:
                    self._requeue(self.jobs[id], self.jobs[id].seat)
            case "drop":
                self._leave(self.jobs[act["task"]], "failed", "The person dropped it.")
            case "stop":
                mate = self.mates[act["seat"]]
                mate.stopped, mate.answering, mate.rested = True, None, None
                mate.mailbox = [Letter(each.sender, each.to, each.text, wakes=False) for each in mate.mailbox]

    def _strand(self) -> None:
        """What only stopped teammates could do waits for the person."""
        for job in self.in_state("waiting", "claimed", "working", "checking"):
            if all(self.mates[seat].stopped for seat in ([job.seat] if job.seat else self.able(job.task))):
                self._leave(job, "stuck", f"The person stopped {job.seat or 'all who could do it'}.")


def _quotes_key(job: Job) -> str:
    return f"quotes/{job.task.id}/{job.submissions}"


def _silence_key(mate: Mate) -> str:
    return f"silence/{mate.seat}/{mate.progress}"
