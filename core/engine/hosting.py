"""The chair's commands for a shared run: admit or decline what waits, remove a guest, change the link."""

import secrets
from collections.abc import Callable, Sequence

from plenum.core.engine.acts import Command
from plenum.core.engine.commands import first_word
from plenum.core.engine.guests import Item
from plenum.core.engine.run import Run
from plenum.core.errors import BadInput, suggestion
from plenum.core.journal.events import Event, Removed, Ruled
from plenum.core.text.plain import counted

Say = Callable[[str, str, Sequence[Event]], str]
"""Carries out a line under a name, and stores these events right behind it, all or none."""


def new_token() -> str:
    return secrets.token_hex(12)


def host_commands(run: Run) -> list[Command]:
    if not run.workflow.takes_guests:
        return []
    guests, share = run.guests, "Let people join from a phone; lan, new link, or off"
    found = [Command("/share [lan|new|off]", share, ["lan", "new", "off"], live=True, form="share")]
    if guests.link:
        waiting = [*(str(item.id) for item in guests.waiting()), "all"]
        found += [
            Command("/admit NUMBER|all", "Put what a guest sent before the table", waiting, live=True),
            Command("/decline NUMBER|all [REASON]", "Turn down what a guest sent", waiting, live=True),
            Command("/remove NAME", "Remove a guest, and their sealed ballot", list(guests.names.values()), live=True),
        ]
    return found


def host(run: Run, command: str, text: str, person: str, say: Say, record: Callable[..., None]) -> str:
    guests = run.guests
    if command == "share":
        if not (guests.link and text in ("new", "off")):
            raise BadInput(f'Share it in its room with /share, or with no screen with "plenum share {run.id}".')
        record(guests.link.model_copy(update={"token": new_token()} if text == "new" else {"open": False}))
        return "The old link no longer works." if text == "new" else "The link is closed."
    if command == "remove":
        if not (guest := next((id for id, name in guests.names.items() if name.casefold() == text.casefold()), None)):
            raise BadInput(f'No guest is called "{text}". {suggestion(text, guests.names.values())}')
        name = guests.names[guest]
        say(run.workflow.for_guests().leave.format(name=name), person, [Removed(guest=guest)])
        return f"Removed {name}. To keep them from joining again, change the link."
    which, note = first_word(text)
    if not (items := [item for item in guests.waiting() if which.lstrip("#") in ("all", str(item.id))]):
        numbers = ", ".join(str(item.id) for item in guests.waiting())
        raise BadInput(f"Give all, or the number of what waits: {numbers}." if numbers else "Nothing is waiting.")
    if command == "decline":
        record(*(Ruled(item=item.id, admitted=False, note=note) for item in items))
        return f"Declined {counted(len(items), 'item')}."
    return _admit(items, say)


def _admit(items: Sequence[Item], say: Say) -> str:
    """One that can no longer be carried out, such as a challenge to a claim since struck, stays in the queue."""
    said, problems = [], []
    for item in items:
        try:
            said.append(say(item.sent.line, item.author, [Ruled(item=item.id, admitted=True)]))
        except BadInput as error:
            problems.append(f"Number {item.id} still waits. {error}")
    if not said:
        raise BadInput(problems[0])
    return said[0] if len(items) == 1 else " ".join([f"Admitted {counted(len(said), 'item')}.", *problems[:1]])
