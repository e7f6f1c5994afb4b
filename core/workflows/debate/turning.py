"""What turned a debate: which claims and facts moved whom. It follows from the ballots alone."""

from dataclasses import dataclass
from itertools import pairwise

from plenum.core.workflows.debate.claims import Challenge, Claim
from plenum.core.workflows.debate.state import State


@dataclass(frozen=True)
class Move:
    seat: str
    before: str
    after: str

    def __str__(self) -> str:
        return f"{self.seat} from {self.before} to {self.after}"


@dataclass(frozen=True)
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


def turnings(state: State, result: str | None) -> list[Turning]:
    """What brought most seats to the result comes first, and then what moved most seats."""
    tally, by_cause = state.tally(), dict[str | None, list[Move]]()
    for seat, ballots in tally.ballots.items():
        for before, after in pairwise(ballots):
            if before.first != after.first:
                cause = after.moved_by if tally.explains(after) else None
                by_cause.setdefault(cause, []).append(Move(seat, before.first, after.first))
    found = [Turning(state.cited(id) if id else None, moves) for id, moves in by_cause.items()]
    return sorted(found, key=lambda it: (not it.cause, -sum(move.after == result for move in it.moves), -len(it.moves)))
