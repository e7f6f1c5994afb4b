"""A team's mail. Each letter follows from a journaled event, so it is delivered once and in order, resumed or not."""

from collections.abc import Mapping
from pathlib import Path

from plenum.core.engine.board import Span, line
from plenum.core.teamwork.model import LEAD, PERSON, Job, Letter, Teammate
from plenum.core.teamwork.tools.conversation import Call
from plenum.core.text.names import seat_name
from plenum.core.text.plain import one_line
from plenum.core.text.templates import Templates

PROMPTS = Templates(Path(__file__).parent / "prompts")
LONGEST_LETTER = 8_000


class Mailboxes:
    def __init__(self, teammates: Mapping[str, Teammate], jobs: Mapping[str, Job]) -> None:
        self.letters: list[Letter] = []
        self._teammates, self._jobs = teammates, jobs

    def send(self, letter: Letter) -> None:
        self.letters.append(letter)
        text = one_line(letter.text)
        if sender := self._teammates.get(letter.sender):
            sender.show(line(Span(f"→ {letter.to}  ", "strong"), text, hang=2))
            sender.owes = [seat for seat in sender.owes if seat != letter.to]
        if not (teammate := self._teammates.get(letter.to)):
            return
        teammate.show(line(Span(f"← {letter.sender}  ", "strong"), text, hang=2))
        awaited = {LEAD: ("escalated",), PERSON: ("escalated", "stuck")}.get(letter.sender, ())
        parked = [job for job in self._jobs.values() if job.seat == letter.to and job.state in awaited]
        (parked[0].advice if parked else teammate.mailbox).append(letter)

    def send_for(self, call: Call) -> None:
        """Carry out a call of `send_message`."""
        others = [seat for seat in self._teammates if seat != call.seat]
        to = seat_name(call.input["to"])
        if to not in (*others, PERSON, "all"):
            problem = "You cannot write to yourself" if to == call.seat else f'There is no "{call.input["to"][:60]}"'
            return call.answer(f"{problem}. The names are: {', '.join(others) or PERSON}.", error=True)
        if len(call.input["text"]) > LONGEST_LETTER:
            return call.answer(f"A message holds {LONGEST_LETTER:,} characters at most. Shorten it.", error=True)
        for seat in [seat for seat in others if seat != LEAD] if to == "all" else [to]:
            self.send(Letter(call.seat, seat, call.input["text"]))
        stopped = to in self._teammates and self._teammates[to].stopped
        call.answer(f"Sent, but {to} was stopped, so expect no answer." if stopped else "Sent.")

    def collect(self, teammate: Teammate) -> list[str]:
        """Empty a mailbox into the turn that is about to fall due."""
        letters, teammate.mailbox = teammate.mailbox, []
        if teammate.job is None:
            teammate.owes = list(
                dict.fromkeys([*teammate.owes, *(letter.sender for letter in letters if letter.wakes)])
            )
        return [worded(letter) for letter in letters]


def worded(letter: Letter) -> str:
    # Each line is quoted, so that a teammate's text cannot pass for a message from the person.
    return PROMPTS.render(
        "letter", sender=letter.sender, lines=letter.text.splitlines(), person=letter.sender == PERSON
    )
