"""Where an inspection stands, and which lane is next."""

from collections import Counter
from dataclasses import dataclass

from plenum.core.formats.plan import Plan, plan_hash, plan_yaml
from plenum.core.formats.plan.checklist import CHECKS, Focus, inspected
from plenum.core.formats.plan.gate_profiles import GATE_PROFILES
from plenum.core.workflows.gate.claims import CODE, SEVERITIES, Claim, Comment
from plenum.core.workflows.gate.lookups import MOST_TURNS, Lookup
from plenum.core.workflows.gate.rounds import Lane, Round
from plenum.core.workflows.gate.setup import Setup, Version

SMALLEST_TURN = 500
"""With fewer tokens left, a lane could only be cut short."""


@dataclass(eq=False)
class Question:
    key: str
    seat: str
    by: str
    text: str
    answer: str | None = None
    failure: str | None = None


@dataclass(eq=False)
class Revision:
    key: str
    by: str
    wish: str
    summary: str = ""
    diff: str = ""
    touched: tuple[Focus, ...] = ()
    failure: str | None = None


class State:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.profile, self.reason = GATE_PROFILES[setup.profile], setup.reason
        self.claims: dict[str, Claim] = {}
        self.rounds: list[Round] = []
        self.lanes: list[Lane] = []
        self.heard: list[Lane | Question | Revision] = []
        """All that was said, in order."""
        self.questions: dict[str, Question] = {}
        """Those that wait for their seat, by key."""
        self.revising: Revision | None = None
        self.answers: dict[str, str] = {}
        """To the plan's open questions, by their text."""
        self.inspection: dict[str, Claim] = {}
        """The evaluator's claim on each check of the plan as it now is."""
        self.tokens = 0
        self.approved_by: str | None = None
        self.once_blocked: dict[str, list[str]] = {}
        """The reasons that stood against each earlier version, by its hash."""
        self.revisions = 0
        self.touched_at: dict[Focus, int] = {}
        """The revision that last touched each focus."""
        self.serials = Counter[str]()
        self.lookups: list[Lookup] = []
        self.readings = Counter[str]()
        """By a lane's key, the turns in which it asked to read."""
        self.adopt(setup.version)

    def adopt(self, version: Version) -> None:
        self.version, self._yaml = version, ""
        self.plan: Plan = version.plan
        self.hash = plan_hash(version.plan)
        unmended = {claim.comment.text: claim for claim in self.claims.values() if claim.by_code}
        self.claims = {id: claim for id, claim in self.claims.items() if not claim.by_code}
        for problem in version.problems:
            if same := unmended.pop(problem.text, None):
                self.claims[same.id] = same
                continue
            id = self.new_id("p")
            comment = Comment("claim", CODE, problem.text, id, "blocker")
            focus = CHECKS[problem.check].focus
            self.claims[id] = Claim(id, problem.check, focus, comment, {"inspector": "blocker"}, tasks=problem.tasks)

    @property
    def yaml(self) -> str:
        """What the inspectors read: the content that an approval is of, with no comments."""
        self._yaml = self._yaml or plan_yaml(self.plan)
        return self._yaml

    def new_id(self, prefix: str) -> str:
        self.serials[prefix] += 1
        return f"{prefix}{self.serials[prefix]}"

    def defects(self) -> list[Claim]:
        """The open ones of every round, the worst first."""
        found = [claim for claim in self.claims.values() if claim.is_defect]
        return sorted(found, key=lambda claim: -SEVERITIES.index(claim.severity))

    def defects_of(self, round: Round) -> list[Claim]:
        return [claim for claim in self.defects() if claim.round == round.number or claim.focus in round.focuses]

    def rechecks(self, round: Round) -> list[Claim]:
        """Defects found before a revision stay open until the evaluator judges them on the new plan."""
        return [
            claim
            for claim in self.defects()
            if not claim.by_code
            and claim.focus in round.focuses
            and claim.version < self.touched_at.get(claim.focus, 0)
        ]

    def open_questions(self) -> dict[str, str]:
        return {f"q{number}": text for number, text in enumerate(self.plan.open_questions, 1)}

    def uncovered(self, *focuses: Focus) -> list[str]:
        ids = [check.id for check in inspected(focuses)]
        return [id for id in ids if id not in self.inspection or not self.inspection[id].covers]

    def covered(self) -> list[Focus]:
        """A focus is covered once each of its checks is, and its rounds are over."""
        busy = {one for round in self.rounds if round.next_duty(self.profile.exchanges) for one in round.focuses}
        return [focus for focus in self.profile.focuses if focus not in busy and not self.uncovered(focus)]

    @property
    def tokens_left(self) -> int:
        return self.profile.total_tokens - self.tokens

    def wanted_lane(self) -> Lane | None:
        """What the method calls for next, whatever the caps."""
        for round in self.rounds:
            if duty := round.next_duty(self.profile.exchanges):
                return Lane(len(self.lanes) + 1, round, duty, 1 + round.taken[duty])
        if (fresh := self._next_round()) and (duty := fresh.next_duty(self.profile.exchanges)):
            return Lane(len(self.lanes) + 1, fresh, duty, 1)
        return None

    def spent_cap(self) -> str | None:
        """The cap that keeps the next lane from running."""
        if (lane := self.wanted_lane()) is None:
            return None
        if lane.round.number > self.profile.max_rounds:
            return f"{self.profile.max_rounds} rounds"
        return f"{self.profile.total_tokens:,} output tokens" if self.tokens_left < SMALLEST_TURN else None

    def next_lane(self) -> Lane | None:
        return None if self.spent_cap() else self.wanted_lane()

    def turn_key(self, lane: Lane) -> str:
        return f"{lane.key}/after-reading-{count}" if (count := self.readings[lane.key]) else lane.key

    def readings_left(self, lane: Lane) -> int:
        """The validator is blind, and the integrator only sums up. Reading never takes the tokens of a verdict."""
        if not self.setup.root or lane.duty in ("validate", "integrate"):
            return 0
        return MOST_TURNS - self.readings[lane.key] if self.tokens_left >= 3 * self.profile.turn_tokens else 0

    def lookups_of(self, lane: Lane) -> list[Lookup]:
        return [one for one in self.lookups if one.lane == lane.key]

    def _next_round(self) -> Round | None:
        """Focuses take turns, so one that keeps being skipped cannot use up the rounds of the rest."""
        last = {focus: round.number for round in self.rounds for focus in round.focuses}
        # A focus whose evaluator failed waits for /retry: asking a broken model again would only spend rounds.
        stalled = {focus for round in self.rounds if "evaluate" in round.missing for focus in round.focuses}
        wanted = [tuple(f for f in group if f not in stalled and self.uncovered(f)) for group in self.profile.rounds]
        number = len(self.rounds) + 1
        if any(wanted):
            focuses = min(filter(None, wanted), key=lambda group: last.get(group[0], 0))
            return Round(number, focuses, tuple(self.uncovered(*focuses)))
        if number <= len(self.profile.rounds):
            # Only after `fast` has become `standard`: the round that is still owed goes to the worst defect.
            focus: Focus = next((claim.focus for claim in self.defects() if not claim.by_code), "quality")
            return Round(number, (focus,), tuple(check.id for check in inspected((focus,))))
        return None
