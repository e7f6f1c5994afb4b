"""All that a guest can see and do. Each method takes the guest's secret, and raises `Refused`.

A guest reads only the view that is made for the room, and writes only through the workflow's own forms.
"""

import hashlib
import re
import time
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from unicodedata import category, normalize

from plenum.core.engine.board import GuestSide, Line, Table
from plenum.core.engine.engine import Engine
from plenum.core.engine.guests import ANONYMOUS, Item
from plenum.core.errors import BadInput
from plenum.core.journal.events import Joined, Seconded, Sent
from plenum.core.text.plain import one_line, printable
from plenum.core.values import Json

MOST_GUESTS, LONGEST_NAME, LONGEST_TEXT = 100, 40, 500
MOST_WAITING, MOST_SENT, WRITES_A_MINUTE = 10, 100, 30
"""For each guest."""
_MOST_DECIDED_SHOWN, _LONGEST_EVIDENCE = 30, 200_000


class Refused(Exception):
    def __init__(self, message: str, status: int = 400) -> None:
        super().__init__(message)
        self.status = status


class GuestDesk:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._run, self._guests = engine, engine.run, engine.run.guests
        self._writes = defaultdict[str, deque[float]](deque)
        self._made: tuple[int, GuestSide, Json] | None = None

    @property
    def version(self) -> int:
        return self._run.last_seq

    def state(self, secret: str) -> Json:
        guest, (side, shared) = _digest(secret), self._shared()
        limits = {"name": LONGEST_NAME, "text": LONGEST_TEXT}
        door = {
            "version": self.version,
            "run": self._run.id,
            "limits": limits,
            "removed": guest in self._guests.removed,
        }
        if not (name := self._guests.names.get(guest)):
            return door | {"title": shared["title"], "question": shared["question"], "you": None}
        decided = [item for item in reversed(self._guests.items.values()) if item.status != "waiting"]
        # What was declined is its author's business alone.
        others = [item for item in decided if item.status == "admitted"][:_MOST_DECIDED_SHOWN]
        items = [*self._guests.waiting(), *(item for item in decided if item.sent.guest == guest or item in others)]
        you = {"name": name, "voted": side.has_voted(name)}
        return door | shared | {"you": you, "queue": [_item(item, guest) for item in items]}

    def open(self, secret: str, ref: str) -> Json:
        self._name(secret)
        details = self._run.view("room").details(ref) if ref in self._shared()[0].refs else None
        if not details:
            raise Refused("There is nothing to open there now.", 410)
        return {"title": printable(details.title), "blocks": list(_blocks(details.blocks, self._shared()[0]))}

    def evidence(self, secret: str, number: int) -> Json:
        self._name(secret)
        if not 0 <= number < len(sources := self._shared()[0].evidence):
            raise Refused("There is no such evidence.", 410)
        name, text = sources[number]
        more = "\n\n[The rest is too long to show here.]" * (len(text) > _LONGEST_EVIDENCE)
        return {"name": name, "text": printable(text[:_LONGEST_EVIDENCE]) + more}

    def join(self, secret: str, typed: str) -> None:
        guests, guest = self._guests, _digest(secret)
        if guest in guests.removed:
            raise Refused("The chair has removed you from this meeting.", 403)
        if guest in guests.names:
            return
        name = one_line("".join(each for each in normalize("NFKC", typed[:200]) if category(each) != "Cf"))
        if not re.match(r"\w", name) or re.search("[:,;]", name) or len(name) > LONGEST_NAME:
            raise Refused(f"Give a name of up to {LONGEST_NAME} characters. Start with a letter, and leave out : , ;")
        taken = [*guests.names.values(), ANONYMOUS, self._engine.person, *self._run.workflow.seats()]
        if _skeleton(name) in map(_skeleton, taken):
            raise Refused(f"The name {name} is taken here. Add an initial or your team.", 409)
        if len(guests.names) >= MOST_GUESTS or len(guests.removed) >= MOST_GUESTS:
            raise Refused(f"This meeting has its {MOST_GUESTS} guests. Ask the chair.", 409)
        self._say(self._shared()[0].join.format(name=name), name, Joined(guest=guest, name=name))

    def vote(self, secret: str, choice: str | None, reason: str, round: int) -> None:
        name, (side, shared) = self._writer(secret), self._shared()
        if round != side.round:
            raise Refused("That vote was revealed before yours arrived. Vote again to count in the next.", 409)
        if choice is not None and choice not in (each["id"] for each in shared["choices"]):
            raise Refused("That is no longer an option. Choose again.", 409)
        self._say(side.vote.format(name=name, choice=choice or side.abstain, text=_text(reason, needed=False)), name)

    def send(self, secret: str, nonce: str, form: str, about: str, text: str, anonymous: bool) -> None:
        self._name(secret)
        own = [item for item in self._guests.items.values() if item.sent.guest == _digest(secret)]
        if any(item.sent.nonce == nonce for item in own):
            return
        self._writer(secret)
        if sum(item.status == "waiting" for item in own) >= MOST_WAITING or len(own) >= MOST_SENT:
            raise Refused(f"A guest may have {MOST_WAITING} things waiting, and send {MOST_SENT} in all.", 429)
        offered = next((each for each in self._shared()[0].forms if each.id == form), None)
        if not offered or (offered.targets and about not in offered.targets):
            raise Refused("The meeting has moved on, and that cannot be sent now. Choose again.", 409)
        label = f"{offered.label} {offered.targets[about]}" if offered.targets else offered.label
        line = offered.line.format(about=about, text=(text := _text(text, needed=True)))
        sent = Sent(guest=_digest(secret), nonce=nonce, label=label, text=text, line=line, anonymous=anonymous)
        self._engine.store(sent)

    def second(self, secret: str, id: int, on: bool) -> None:
        self._writer(secret)
        item, guest = self._guests.items.get(id), _digest(secret)
        if not item or item.status != "waiting":
            raise Refused("That no longer waits for the chair.", 409)
        if item.sent.guest == guest:
            raise Refused("You sent that, so it has your support already.")
        if on != (guest in item.seconds):
            self._engine.store(Seconded(guest=guest, item=id, on=on))

    def _name(self, secret: str) -> str:
        if not (name := self._guests.names.get(_digest(secret))):
            raise Refused("Join the meeting first.", 403)
        return name

    def _writer(self, secret: str) -> str:
        name, now = self._name(secret), time.monotonic()
        writes = self._writes[name]
        while writes and writes[0] < now - 60:
            writes.popleft()
        if len(writes) >= WRITES_A_MINUTE:
            raise Refused(f"That is over {WRITES_A_MINUTE} changes in a minute. Wait a little.", 429)
        writes.append(now)
        return name

    def _say(self, line: str, name: str, *also: Joined) -> None:
        try:
            self._engine.say(line, name, also, aside=True)
        except BadInput as error:
            raise Refused(str(error), 409) from None

    def _shared(self) -> tuple[GuestSide, Json]:
        """Made once for each change, however many ask."""
        if not self._made or self._made[0] != self.version:
            view = self._run.view("room")
            side, board = view.for_guests(), view.board()
            page = None if board.hidden else board.page
            shared = {
                "title": one_line(board.title),
                "question": one_line(board.question),
                "stage": board.stage,
                "hidden": board.hidden,
                "finished": board.finished,
                "round": side.round,
                "here": [{"name": name, "voted": side.has_voted(name)} for name in self._guests.names.values()],
                "choices": [
                    {"id": card.choice.id, "name": one_line(card.choice.name), "colour": card.choice.colour}
                    | {"tag": card.tag, "lines": list(_blocks(card.lines, side))}
                    for card in board.cards
                ],
                "standing": list(_blocks(side.standing, side)),
                "page": page and {"title": page.title, "blocks": list(_blocks(page.blocks, side))},
                "briefing": list(_blocks(side.briefing, side)),
                "evidence": [name for name, _ in side.evidence],
                "forms": [
                    {"id": form.id, "label": form.label, "prompt": form.prompt}
                    | {"targets": [{"id": id, "label": one_line(label)} for id, label in form.targets.items()]}
                    for form in side.forms
                ],
            }
            self._made = self.version, side, shared
        return self._made[1], self._made[2]


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()[:32]


def _skeleton(name: str) -> str:
    """Two names that differ only in case, accents or punctuation would pass for one another."""
    return "".join(filter(str.isalnum, normalize("NFKD", name).casefold()))


def _text(typed: str, needed: bool) -> str:
    if len(typed) > LONGEST_TEXT:
        raise Refused(f"That has {len(typed):,} characters, and the limit is {LONGEST_TEXT}. Shorten it.", 413)
    if not (text := one_line(typed)) and needed:
        raise Refused("Write something first.")
    return text


def _item(item: Item, guest: str) -> Json:
    mine = item.sent.guest == guest
    said = {"id": item.id, "label": item.sent.label, "text": item.sent.text}
    backing = {"seconds": len(item.seconds), "seconded": guest in item.seconds, "mine": mine}
    fate = {"status": item.status, "note": item.note if mine else ""}
    return said | {"by": None if item.sent.anonymous else item.author} | backing | fate


def _blocks(blocks: Iterable[Line | Table], side: GuestSide) -> Iterator[Json]:
    for block in blocks:
        if isinstance(block, Table):
            yield {
                "header": list(_blocks(block.header, side)),
                "rows": [list(_blocks(row, side)) for row in block.rows],
            }
            continue
        spans = [{"text": printable(span.text), "tone": span.tone, "colour": span.colour} for span in block.spans]
        yield {"spans": spans, "ref": block.ref if block.ref in side.refs else None, "heading": block.heading}
