"""How the votes moved: a row for each seat, a column for each time that ballots were cast."""

from dataclasses import dataclass

from plenum.core.engine.board import Choice
from plenum.core.engine.run import Run
from plenum.core.journal.events import TurnFinished


@dataclass(frozen=True)
class Vote:
    label: str
    firsts: dict[str, Choice | None]
    """Each seat's first choice; None if it was absent."""

    def count(self, choice: Choice) -> int:
        return sum(first == choice for first in self.firsts.values())


@dataclass(frozen=True)
class Chart:
    seats: list[str]
    votes: list[Vote]


def vote_chart(run: Run) -> Chart | None:
    """None for a run in which no ballot was cast."""
    choices = {choice.id: choice for choice in run.workflow.board(False).choices}
    cast = [e.seq for e in run.standing if isinstance(e.event, TurnFinished) and e.event.reply.get("ranking")]
    ends = [*(moment.seq for moment in run.timeline[1:]), run.last_seq + 1]
    votes = []
    for index, (moment, end) in enumerate(zip(run.timeline, ends, strict=True)):
        if any(moment.seq < seq < end for seq in cast):
            ballots = run.at(index).workflow.summary().get("ballots", {})
            firsts = {seat: choices.get(ranking[0]) if ranking else None for seat, ranking in ballots.items()}
            votes.append(Vote(moment.label, firsts))
    seats = list(dict.fromkeys(seat for vote in votes for seat in vote.firsts))
    return Chart(seats, votes) if seats else None
