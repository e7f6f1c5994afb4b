"""What turned a debate: which claims and facts moved whom. It follows from the ballots alone."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from plenum.core.frozen import frozen
from plenum.core.workflows.debate.claims import Challenge, Claim
from plenum.core.workflows.debate.state import State
from plenum.core.workflows.debate.tally import Ballot
from plenum.core.workflows.debate.verdict import distinct_claims


@frozen
class Move:
    seat: str
    before: str
    after: str

    def __str__(self) -> str:
        return f"{self.seat} from {self.before} to {self.after}"


@frozen
class Turning:
    cause: Claim | Challenge | None
    """None for moves that name nothing, only the seat's own claim, or one that was struck."""
    moves: list[Move]

    @property
    def point(self) -> str:
        return self.cause.point if self.cause else "No reason that counts was named"

    @property
    def moved(self) -> str:
        return f"moved {', '.join(map(str, self.moves))}"

    def moved_plainly(self, seats: int) -> str:
        """Such as `2 of 3 AI seats moved from A to B`."""
        ways = Counter((move.before, move.after) for move in self.moves)
        said = []
        for (before, after), count in ways.items():
            one = next(f"AI seat {move.seat}" for move in self.moves if (move.before, move.after) == (before, after))
            who = one if count == 1 else f"All {count} AI seats" if count == seats else f"{count} AI seats"
            said.append(f"{who} moved from {before} to {after}")
        return "; ".join(said)


def decisive(state: State) -> list[Claim]:
    """Those that the facilitator cites for the result."""
    cited = (state.claims[id] for id in (state.said("synthesis") or {}).get("winning") or ())
    return [claim for claim in cited if claim.survives]


def sunk_by(state: State, option: str) -> list[Claim]:
    """The facts and findings over which seats left an option."""
    causes = (it.cause for it in turnings(state, option) if any(move.before == option for move in it.moves))
    return [cause for cause in causes if isinstance(cause, Claim) and not cause.option]


def strongest(state: State, option: str) -> list[Claim]:
    """The standing claims about an option, each said once. Those that moved a seat come first, then people's own."""
    moved, synthesis = [turning.cause for turning in turnings(state, option)], state.said("synthesis") or {}
    cited = [*(synthesis.get("winning") or ()), *(synthesis.get("against") or ())]
    repeated = Counter(claim.same_as for claim in state.claims.values())
    first_round = {claim.id for stage in state.agenda.done if stage.task == "positions" for claim in stage.claims}

    def weight(claim: Claim) -> tuple[int, ...]:
        founded = repeated[claim.id] + (claim.quote.mark == "quoted") + (claim.status == "withstood")
        return claim in moved, claim.by_person, claim.id in cited, claim.id not in first_round, founded

    claims = [claim for claim in distinct_claims(state) if claim.option == option and claim.quote.mark != "misquoted"]
    if (sinkers := sunk_by(state, option)) and not state.tally().support(option):
        # What was said for it before the fact that sank it would now mislead.
        sunk_at = max(int(cause.id[1:]) for cause in sinkers)
        claims = [it for it in claims if it.stance == "against" or it.by_person or int(it.id[1:]) > sunk_at]
    return sorted(claims, key=weight, reverse=True)


def turnings(state: State, result: str | None, among: Sequence[Ballot] | None = None) -> list[Turning]:
    """What brought most seats to the result comes first, and then what moved most. `among` keeps to some ballots."""
    tally, by_cause = state.tally(), dict[str | None, list[Move]]()
    for seat, ballots in tally.ballots.items():
        for before, after in pairwise(ballots):
            if before.first != after.first and (among is None or any(after is each for each in among)):
                cause = after.moved_by if tally.explains(after) else None
                by_cause.setdefault(cause, []).append(Move(seat, before.first, after.first))
    found = [Turning(state.cited(id) if id else None, moves) for id, moves in by_cause.items()]
    return sorted(found, key=lambda it: (not it.cause, -sum(move.after == result for move in it.moves), -len(it.moves)))
