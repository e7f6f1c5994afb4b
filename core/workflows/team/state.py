"""Takes a team through a template's stages. Each stage's tasks are made when the one before it has ended."""

from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from plenum.core.engine.steps import LOST
from plenum.core.journal.events import Entry
from plenum.core.teamwork.model import ENDED, LEAD, Job, Member, Task
from plenum.core.teamwork.team import Team
from plenum.core.teamwork.templates.model import BY_LEAD, Stage
from plenum.core.text.plain import one_line
from plenum.core.text.templates import Templates
from plenum.core.workflows.team import results
from plenum.core.workflows.team.claims import Claims
from plenum.core.workflows.team.labels import point_lines, vote_line
from plenum.core.workflows.team.setup import Part, Setup

PROMPTS = Templates(Path(__file__).parent / "prompts", {"line": one_line})
TRIES_FOR_ENOUGH = 2


@dataclass(eq=False)
class Round:
    """A stage that has begun, and its tasks."""

    stage: Stage
    ids: list[str] = field(default_factory=list)


class State:
    def __init__(self, setup: Setup) -> None:
        self.setup, self.claims = setup, Claims(setup.template)
        self.rounds: list[Round] = []
        self.lost: list[tuple[str, str]] = []
        """What could not be read of the results, with whose it was."""
        self.coming = [stage for stage in setup.template.stages if not (stage.does == "split" and setup.parts)]
        self._parts = list(setup.parts)
        self._roles = {role.seat: role for role in setup.roles}
        self._teammates = [seat for seat in self._roles if seat != LEAD]
        self._meant_for: dict[str, str] = {}
        """By task id. A hypothesis, or a vote, stays its first owner's if its task is reassigned."""
        briefing = PROMPTS.render("briefing", request=setup.request, extra=setup.prompt, project=setup.project)
        self.team = Team([], briefing, setup.check_in, [setup.request])
        handed_out = self.coming[0].does in ("split", "suppose")
        self._seat(0 if handed_out else len(self._parts) or len(self._teammates))
        self._go_on()

    @property
    def over(self) -> bool:
        return not self.coming and all(job.state in ENDED for job in self.team.jobs.values())

    @property
    def unfinished(self) -> list[Job]:
        return self.team.in_state("failed", "blocked", "stuck")

    @property
    def at_work(self) -> list[str]:
        return [seat for seat in self.team.teammates if seat != LEAD]

    def apply(self, entry: Entry) -> None:
        self.team.apply(entry)
        for job in self.team.in_state("submitted"):
            self._judge(job)
        self._go_on()

    def _seat(self, count: int) -> None:
        seats = [*self._teammates[:count], *(self._roles.keys() & {LEAD})]
        self.team.seat([Member(seat, self._roles[seat].profile, self.setup.root) for seat in seats])

    def _go_on(self) -> None:
        while self.coming and all(job.state in ENDED for job in self.team.jobs.values()):
            # With nothing to build on, the later stages wait for /retry and cost nothing.
            first = [self.team.jobs[id] for id in self.rounds[0].ids] if self.rounds else []
            if first and not any(job.state == "done" for job in first):
                return
            stage = self.coming.pop(0)
            if stage.does != "vote" or self.claims.by_id:
                self._begin(stage)

    def _begin(self, stage: Stage) -> None:
        template, done = self.setup.template, len(self.team.jobs)
        before = next((each.ids for each in reversed(self.rounds) if each.ids), [])
        seats = [LEAD] if stage.does in BY_LEAD else [s for s in self.at_work if s in (stage.seats or self.at_work)]
        shares: list[tuple[str | None, Part | None]] = [
            (seat, None) for seat in seats if seat == LEAD or not self.team.teammates[seat].stopped
        ]
        if stage.does == "find" and self._parts:
            shares, self._parts = [(None, part) for part in self._parts], []
        if stage.does == "vote":
            self.claims.voters = seats
            for claim in self.claims.by_id.values():
                claim.votes.clear()
        tasks = [
            Task(
                str(done + number),
                part.title if part else stage.title,
                partial(self._brief, stage, seat, part),
                seat,
                [*before, *(str(done + needed) for needed in (part.after if part else ()))],
                results.fields(stage, self.claims, seat or ""),
                able=[seat] if seat and stage.does == "vote" else None,
                judged=True,
                tolerant=True,
                talks=template.talks and stage.does != "vote",
                vital=seat == LEAD or len(self._roles) == 1,
            )
            for number, (seat, part) in enumerate(shares, 1)
        ]
        self._meant_for |= {task.id: task.owner for task in tasks if task.owner}
        self.rounds.append(Round(stage, [task.id for task in tasks]))
        self.team.add(*tasks)

    def _brief(self, stage: Stage, seat: str | None, part: Part | None) -> str:
        """What the team knows as the task begins. Only the lead is shown the votes."""
        now = next(each.ids for each in reversed(self.rounds) if each.stage is stage)
        earlier = [job for job in self.team.in_state("done") if int(job.task.id) < int(now[0])]
        earlier += [self.team.jobs[now[needed - 1]] for needed in (part.after if part else ())]
        votes = {id for each in self.rounds if each.stage.does == "vote" for id in each.ids}
        return PROMPTS.render(
            "task",
            stage=stage,
            seat=seat,
            part=part,
            claims=self.claims,
            listed=[] if part or stage.does == "test" else list(self.claims.by_id.values()),
            own=next((claim for claim in self.claims.by_id.values() if claim.stated.seat == seat), None),
            earlier=[job for job in earlier if job.result and job.task.id not in votes],
            unfinished=self.unfinished,
        )

    def _judge(self, job: Job) -> None:
        assert job.result and job.seat
        id, result = job.task.id, job.result
        stage = next(each.stage for each in self.rounds if id in each.ids)
        name = results.ITEMS[stage.does]
        items = result[name] or []
        least = min(stage.least, len(self._teammates)) if stage.does == "suppose" else stage.least
        least = max(least, 1) if stage.does in ("split", "suppose") else least
        if len(items) < least:
            if job.refusals < TRIES_FOR_ENOUGH or (job.seat == LEAD and not items):
                return self.team.refuse(id, f'"{name}" needs {least} different, complete entries; it has {len(items)}.')
            self.claims.shortfalls.append(f"{job.seat} gave {len(items)} of the {least} {name} that were asked for.")
        for lost in result.get(LOST, ()):
            self.lost.append((job.seat, lost))
            self.claims.shortfalls.append(f"Part of what {job.seat} handed in could not be read: {lost}")
        if stage.does == "rule":
            self.claims.rule(result, whole=not (self.unfinished or self.lost))
        elif stage.does == "split":
            self._parts = [Part(title=title) for title in items]
            self._seat(len(items))
        elif stage.does == "suppose":
            self._seat(len(items))
            for seat, text in zip(self.at_work, items, strict=True):
                claim = self.claims.state(seat, {"text": text})
                self.team.teammates[seat].show(point_lines(claim, claim.stated)[0])
        else:
            added = results.enter(stage, self.claims, self._meant_for.get(id, job.seat), result)
            shown = [vote_line(self.claims, job.seat)] if stage.does == "vote" else []
            for line in (*shown, *(line for claim, point in added for line in point_lines(claim, point))):
                self.team.teammates[job.seat].show(line)
        self._reopen_after(stage, id)
        self.team.accept(id)

    def _reopen_after(self, stage: Stage, id: str) -> None:
        """A retried task brings what the voters and the lead never saw, so they go again."""
        at = next(number for number, each in enumerate(self.rounds) if id in each.ids)
        if stale := [each.stage for each in self.rounds[at + 1 :] if each.stage.does in ("vote", "rule")]:
            again = [each for each in (*stale, *self.coming) if each is not stage]
            self.coming = [each for each in self.setup.template.stages if any(each is one for one in again)]
