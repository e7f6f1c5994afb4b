"""The one table of actions. Bindings, the footer, help and the palette are all made from it."""

import re
from collections.abc import Mapping

from textual.binding import Binding, BindingType
from textual.keys import REPLACED_KEYS, Keys, format_key, key_to_character

from plenum.core.errors import BadInput, suggestion
from plenum.core.frozen import frozen

ROOM, REPLAY, HOME, WHATIF, BALLOTS = "room", "replay", "home", "whatif", "ballots"
WATCHING = (ROOM, REPLAY)
EVERYWHERE = (ROOM, REPLAY, HOME, WHATIF)
_NAMED = {key.value: key.value for key in Keys if "<" not in key.value} | {"esc": "escape", " ": "space"}
_CHORD = re.compile(r"((?:(?:ctrl|alt|shift|super|meta)\+)*)(.+)")


@frozen
class Action:
    id: str
    keys: str
    help: str
    screens: tuple[str, ...] = (ROOM,)


ACTIONS = (
    Action("next", "space", "Take the next step; in a replay, play or pause", WATCHING),
    Action("auto", "a", "Run on without waiting, or pause after this step"),
    Action("stop", "escape", "Go back, or stop the turns in flight and keep the finished ones", WATCHING),
    Action("intervene", "/", "Type a command"),
    Action("ask", "@", "Ask a seat, or all of them"),
    Action("vote", "v", "Take people's ballots"),
    Action("point", "p", "Take down someone's point for or against an option"),
    Action("share", "s", "Let people join from a phone, and see who has"),
    Action("admit", "y", "Allow what a teammate asks, or admit what a guest sent"),
    Action("decline", "n", "Refuse what a teammate asks, or decline what a guest sent"),
    Action("model", "ctrl+o", "Choose another model in place of one that cannot be had"),
    Action("undo", "u", "Take back the last step or act"),
    Action("timeline", "t", "List the steps and acts, and look at the room as it stood", WATCHING),
    Action("earlier", "[", "One step or act back in the timeline", WATCHING),
    Action("later", "]", "One step or act on in the timeline", WATCHING),
    Action("whatif", "w", "Fork from the step in view with a new fact"),
    Action("faster", "+,=", "Play faster", (REPLAY,)),
    Action("slower", "-", "Play slower", (REPLAY,)),
    Action("view", "b", "Arrange the room by option, or by seat", WATCHING),
    Action("zoom", "z", "Fill the room with the pane in hand, or go back", WATCHING),
    Action("meter", "m", "Open the meter: the ballots and sums behind each figure", WATCHING),
    Action("graph", "g", "Go to the graph", WATCHING),
    Action("outcome", "o", "Open the outcome so far", WATCHING),
    Action("aside", "0", "Go to a seat that does not vote, such as the facilitator", WATCHING),
    Action("copy", "c", "Copy the marked line, or all of the pane or dialog", (*WATCHING, WHATIF)),
    Action("reveal", "ctrl+r", "Reveal people's ballots", (BALLOTS,)),
    Action("follow", "f", "Leave the original and go on with the fork", (WHATIF,)),
    Action("new", "n", "Set up a new debate", (HOME,)),
    Action("search", "/", "Find runs by their titles, options, facts and outcomes", (HOME,)),
    Action("replay", "r", "Replay the marked run", (HOME,)),
    Action("theme", "ctrl+t", "Change the theme: dark, light, projector", EVERYWHERE),
    Action("palette", "ctrl+p", "Search every action and command", EVERYWHERE),
    Action("help", "?", "List the keys and commands", EVERYWHERE),
    Action("quit", "q", "Leave. Nothing is lost", EVERYWHERE),
)
BY_ID = {action.id: action for action in ACTIONS}
YIELDING = {"view": "f7", "point": "f8", "search": "f9", "share": "f4", "admit": "f5", "decline": "f6"}
"""A config from before these actions may have given their keys away. They then get these."""
FIXED = {"ctrl+c", "ctrl+q", "enter", "tab", "shift+tab", "up", "down", "left", "right", *"123456789"}


def bindings(screen: str) -> list[BindingType]:
    """They have priority, so that each is carried out before the key typed after it is routed."""
    return [
        Binding(action.keys, action.id, show=False, priority=True, id=action.id)
        for action in ACTIONS
        if screen in action.screens
    ]


def keymap(chosen: Mapping[str, str]) -> dict[str, str]:
    """Every action's keys, with the person's choices checked and laid over the table."""
    for id in chosen.keys() - BY_ID.keys():
        raise BadInput(f'"{id}" under `keys` in the config is not an action. {suggestion(id, BY_ID)}')
    keys = {action.id: _keys(action.id, chosen.get(action.id, action.keys)) for action in ACTIONS}
    for id in YIELDING.keys() - chosen.keys():
        if any(keys[id][0] in keys[other] and {*BY_ID[id].screens} & {*BY_ID[other].screens} for other in chosen):
            keys[id] = [YIELDING[id]]
    holders: dict[tuple[str, str], str] = {}
    for action in ACTIONS:
        for place in ((screen, key) for screen in action.screens for key in keys[action.id]):
            if (other := holders.setdefault(place, action.id)) != action.id:
                raise BadInput(
                    f'The key "{place[1]}" would mean both {other} and {action.id}. '
                    "Give one of them another key under `keys` in the config."
                )
    return {id: ",".join(each) for id, each in keys.items()}


def shown(keys: str) -> str:
    first = keys.partition(",")[0]
    return "esc" if first == "escape" else first.replace("ctrl+", "^") if "+" in first[1:] else format_key(first)


def _keys(id: str, written: str) -> list[str]:
    """One spelling for each key, so that a clash is seen: `slash` is `/`."""
    keys = []
    for key in [written] if len(written) == 1 else [part.strip() for part in written.split(",")]:
        key = key if len(key) == 1 else key.lower()
        held, last = chord.groups() if (chord := _CHORD.fullmatch(key)) else ("", "")
        plain = last if len(last) == 1 else last and key_to_character(REPLACED_KEYS.get(last, last))
        if not (spelt := _NAMED.get(last) or plain):
            where = f'"{key}", given for {id} under `keys` in the config,'
            raise BadInput(f'{where} is not a key. Write it like "x", "ctrl+x", "f2" or "space".')
        if held + spelt in FIXED:
            raise BadInput(f'The key "{key}" has a fixed meaning. Give {id} another under `keys` in the config.')
        keys.append(held + ("comma" if spelt == "," else spelt))
    return keys
