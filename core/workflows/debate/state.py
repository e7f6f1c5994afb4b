"""Everything that a debate knows."""

from datetime import date
from pathlib import Path
from typing import Literal, TypeVar

from plenum.core.formats.framing.model import Option
from plenum.core.formats.framing.perspectives import ADVOCATE, FACILITATOR
from plenum.core.frozen import frozen
from plenum.core.journal.events import Acted
from plenum.core.text.quotes import Source
from plenum.core.values import Json
from plenum.core.workflows.debate.agenda import Agenda, Stage
from plenum.core.workflows.debate.claims import Challenge, Claim
from plenum.core.workflows.debate.criteria import CriteriaTable
from plenum.core.workflows.debate.people import Action, Decision, Poll
from plenum.core.workflows.debate.questions import Question
from plenum.core.workflows.debate.setup import Setup
from plenum.core.workflows.debate.tally import Ballot, Tally

T = TypeVar("T")


@frozen
class Note:
    """Something that a person told the table."""

    kind: Literal["claim", "challenge", "evidence", "strike", "option"]
    claim: Claim | None = None
    sources: tuple[Source, ...] = ()
    text: str = ""
    seat: str | None = None
    """The one whose dossier the sources join."""
    challenges: tuple[Challenge, ...] = ()

    @property
    def claims(self) -> list[Claim]:
        return [self.claim] if self.claim and self.kind == "claim" else []


class State:
    def __init__(self, setup: Setup, directory: Path) -> None:
        self.setup, self.framing, self.directory = setup, setup.framing, directory
        self.version = 1
        """Of the workflow that wrote the latest entry."""
        self.question = setup.framing.question
        self.criteria = setup.framing.criteria
        self.options: dict[str, Option] = {option.id: option for option in setup.framing.options}
        self.voters = {seat.name: seat.brief for seat in setup.seats}
        self.convened = list(self.voters)
        """Everyone who ever had a vote, in order of arrival. A seat's place here sets its rotation."""
        framed = len(self.options) > 1 and not (setup.framing.incomplete or setup.leading or setup.candidates)
        self.vetted, earlier = setup.vetted and framed, setup.revisits
        triggers = bool(earlier and earlier.triggers and earlier.facts)
        self.agenda = Agenda(framed, setup.rounds, graded=setup.rule == "evidence", revisit=triggers)
        self.minutes: list[Stage | Note] = []
        """What the table has heard, in order. It only grows, so each request repeats the one before as a prefix."""
        self.claims: dict[str, Claim] = {}
        self.challenges: dict[str, Challenge] = {}
        self.ballots: dict[str, list[Ballot]] = {seat: [] for seat in self.voters}
        self.scores: dict[str, dict[str, list[int | None]]] = {seat: {} for seat in self.voters}
        self.learnt = 0
        """How often people have added a fact, a constraint or evidence."""
        self.scored_at: dict[str, int] = {}
        """By seat: `learnt` when it last gave scores."""
        self.questions: dict[str, Question] = {}
        self.missed: dict[str, Stage] = {}
        """The seats whose latest ballot turn failed, and where."""
        self.last_turn: dict[str, Stage] = {}
        self.models: dict[tuple[str, str], None] = {}
        """Each seat with each model that answered for it, in order."""
        self.sealed = Poll()
        self.polls: list[Poll] = []
        self.polled_on: list[str] = []
        """The options that there were at the latest poll."""
        self.poll_is_old = False
        """A seat has changed its first choice since."""
        self.revealed = False
        self.people: list[str] = []
        """The roster."""
        self.unrevealed: set[int] = set()
        """The places in the journal of the ballots that are sealed, or were changed or withdrawn while they were."""
        self.notes: list[tuple[str, str]] = []
        self.dissents: list[tuple[str, str]] = []
        """Who disagrees with the decision, and why."""
        self.actions: list[Action] = []
        self.review_on: date | None = None
        self.aligned: Json | None = None
        """The parts of the synthesis that were rewritten for the latest amendment."""
        self.last_act: Acted | None = None
        """Unless a turn has come since."""
        self.before_weighing: CriteriaTable | None = None
        self.decision: Decision | None = None
        self.whatif: str | None = None
        self.chores: set[str] = set()
        """The keys of those that are done."""

    @property
    def opened(self) -> bool:
        """Whether anyone has taken a position. Until then the framing can be edited."""
        return any(stage.task == "positions" and (stage.replies or stage.failures) for stage in self.agenda.stages)

    @property
    def picking(self) -> bool:
        """Whether the facilitator has yet to pick the seats."""
        return bool(self.setup.candidates) and not self.opened and not self.said("frame")

    @property
    def constraints(self) -> dict[str, str]:
        stated = {f"K{number}": text for number, text in enumerate(self.framing.constraints, 1)}
        added = (claim for claim in self.claims.values() if claim.kind == "constraint" and not claim.struck)
        return stated | {claim.id: claim.text for claim in added}

    @property
    def evidence(self) -> list[Source]:
        """What every seat is shown."""
        return [*self.setup.evidence, *self._added(None)]

    @property
    def title(self) -> str:
        """A title that only repeats the question follows its rewording."""
        repeats = self.framing.question.startswith(self.framing.title.rstrip("…"))
        return self.question if repeats and self.question != self.framing.question else self.framing.title

    def dossier(self, seat: str) -> list[Source]:
        return [*self.setup.dossiers.get(seat, ()), *self._added(seat)]

    def dossier_use(self) -> list[tuple[str, str, bool]]:
        """Each seat's files, and whether a claim or a challenge quotes them."""
        quoted = {(claim.author, claim.quote.file) for claim in self.claims.values()}
        quoted |= {(challenge.seat, challenge.quote.file) for challenge in self.challenges.values()}
        return [(seat, it.name, (seat, it.name) in quoted) for seat in self.convened for it in self.dossier(seat)]

    def _added(self, seat: str | None) -> list[Source]:
        return [it for note in self.minutes if isinstance(note, Note) and note.seat == seat for it in note.sources]

    def is_blind(self, seat: str) -> bool:
        return seat in self.voters and not self.ballots[seat]

    def cited(self, id: str) -> Claim | Challenge | None:
        return self.claims.get(id) or self.challenges.get(id)

    def open_questions(self) -> list[Question]:
        """Those on which most ballots hang come first."""
        return sorted((q for q in self.questions.values() if q.status == "open"), key=lambda q: -len(q.hanging))

    def against_all(self) -> list[Claim]:
        """The standing claims that none of the options solves the problem."""
        return [
            claim for claim in self.claims.values() if claim.kind == "concern" and claim.survives and not claim.option
        ]

    def votes_are_old(self) -> bool:
        """No seat has voted since the latest fact."""
        for heard in reversed(self.minutes):
            if isinstance(heard, Stage) and heard.ballots:
                return False
            if isinstance(heard, Note) and (heard.sources or any(it.given and not it.struck for it in heard.claims)):
                return True
        return False

    def old_scores(self) -> list[str]:
        """The seats whose scores are from before the latest fact."""
        return [seat for seat in self.voters if self.scores[seat] and self.scored_at[seat] < self.learnt]

    def option_named(self, name: str) -> Option | None:
        return next((option for option in self.options.values() if option.name.casefold() == name.casefold()), None)

    def heard(self) -> list[Claim]:
        """The unstruck claims that are before the table: not those of a stage that is still running."""
        return [claim for each in self.minutes for claim in each.claims if not claim.struck]

    def unanswered(self, seat: str) -> list[Challenge]:
        own = (claim for claim in self.claims.values() if claim.author == seat and claim.survives)
        return [challenge for claim in own for challenge in claim.challenges if not challenge.answer]

    def blocking(self, option: str | None) -> list[Claim]:
        constraints = self.constraints
        return [c for c in self.claims.values() if c.blocking and c.option == option and c.breaks in constraints]

    def absent(self) -> dict[str, str]:
        """The voting seats whose latest ballot turn failed, each with the cause."""
        return {seat: stage.failures[seat] for seat, stage in self.missed.items() if seat in self.voters}

    def lost(self) -> list[tuple[str, str]]:
        """What was said and could not be read, with whose it was. A turn that was taken again leaves nothing lost."""
        latest: dict[tuple[str, str, int], list[str]] = {}
        for stage in self.agenda.stages:
            for seat, parts in stage.lost.items():
                earlier = [key for key in latest if key[:2] == (seat, stage.task)]
                again = earlier and (stage.seats or stage.task in ("grade", "synthesis")) and stage.task != "ask"
                latest[earlier[-1] if again else (seat, stage.task, stage.attempt)] = parts
        return [(seat, part) for (seat, _, _), parts in latest.items() for part in parts]

    def models_sat(self) -> list[str]:
        """The distinct models that answered for a voting seat."""
        return list(dict.fromkeys(model for seat, model in self.models if seat in self.voters))

    def tally(self) -> Tally:
        claims = {claim.id for claim in self.claims.values() if not claim.struck}
        claims |= {id for id, challenge in self.challenges.items() if challenge.claim in claims}
        return Tally(list(self.options), {seat: self.ballots[seat] for seat in self.voters}, claims)

    def criteria_table(self) -> CriteriaTable:
        return CriteriaTable.of(self.criteria, self.options, [self.scores[seat] for seat in self.voters])

    def said(self, task: str) -> Json | None:
        """The facilitator's latest reply to a task, unless that task is to be done again."""
        if any(stage.task == task for stage in self.agenda.pending) and task in ("grade", "synthesis"):
            return None
        replies = (stage.replies.get(FACILITATOR) for stage in reversed(self.agenda.stages) if stage.task == task)
        return next(filter(None, replies), None)

    def synthesis(self) -> Json | None:
        written = self.said("synthesis")
        return written and written | (self.aligned or {})

    @property
    def synthesis_is_older(self) -> bool:
        """It was written before the decision was amended."""
        return bool(self.decision and self.decision.amendment and not self.aligned)

    def forget_amendment(self) -> None:
        """The synthesis is as it was first written, and is not rewritten for a decision that no longer stands."""
        self.aligned = None
        self.agenda.pending = [stage for stage in self.agenda.pending if stage.task != "align"]

    def unweighed(self, seat: str) -> list[Claim]:
        """People's arguments that a seat has yet to answer."""
        return [claim for claim in self.heard() if claim.by_person and claim.survives and seat not in claim.replies]

    def roster(self, stage: Stage) -> list[str]:
        """Who speaks in a stage. A seat with no blind ballot sits out until it is retried."""
        seated = [seat for seat in self.voters if self.ballots[seat]]
        if stage in self.agenda.done:
            spoke = stage.replies.keys() | stage.failures.keys()
            return [seat for seat in [*self.convened, ADVOCATE, FACILITATOR] if seat in spoke]
        if stage.seats is not None:
            able = [*(self.voters if stage.task in ("positions", "ask") else seated), ADVOCATE, FACILITATOR]
            return [seat for seat in stage.seats if seat in able]
        if not stage.unasked and any(each.task == "positions" for each in self.agenda.pending):
            seated = list(self.voters)
        match stage.task:
            case "positions" | "ask":
                return [*self.voters, *[FACILITATOR] * (self.vetted and stage.task == "positions")]
            case "challenge":
                return [*seated, FACILITATOR]
            case "respond":
                return [*seated, *(it for it in (ADVOCATE, FACILITATOR) if self.unanswered(it) or it in stage.replies)]
            case "ballot" | "premortem":
                return seated
            case "attack":
                return [ADVOCATE]
            case "triggers" | "frame" | "bridge" | "grade" | "synthesis" | "align":
                return [FACILITATOR]

    def due(self) -> Stage | None:
        """The next stage, unless too few seats voted for it to be worth the cost."""
        stage = next(iter(self.agenda.pending), None)
        if (
            stage
            and not stage.unasked
            and stage.task not in ("triggers", "frame", "positions")
            and not self.tally().quorum
        ):
            return None
        return stage

    def shown_to(self, seat: str) -> list[Option]:
        """The options, rotated by seat and by ballot, so that a liking for first place cancels out."""
        options = list(self.options.values())
        if self.is_blind(seat):
            options = [option for option in options if not is_hybrid(option.id)]
        return rotated(options, self.place_of(seat) + len(self.ballots.get(seat, ())))

    def place_of(self, seat: str) -> int:
        return self.convened.index(seat) if seat in self.convened else len(self.setup.seats)


def is_hybrid(option: str) -> bool:
    return len(option) > 1


def rotated(items: list[T], by: int) -> list[T]:
    at = by % len(items) if items else 0
    return items[at:] + items[:at]
