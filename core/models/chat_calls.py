"""Tool calls put together from a stream's pieces, in all the ways that servers divide and number them."""

import json
import re
from dataclasses import dataclass, field

from plenum.core.models.protocol import ToolCall
from plenum.core.models.written_calls import arguments_in, call_id
from plenum.core.values import Json

STANDARD = ("index", "id", "type", "function")
AROUND_NAME = re.compile(r"^(functions|default_api)[.:]|<\|.*", re.DOTALL)
"""What chat templates put around a tool's name, and servers fail to take off."""


@dataclass
class _Written:
    index: object
    id: str
    name: str = ""
    pieces: list[str] = field(default_factory=list)
    attached: Json = field(default_factory=dict)

    def input(self) -> Json | None:
        joined = arguments_in("".join(self.pieces))
        # Some servers send all the arguments so far in every piece.
        if joined is None and self.pieces[-1].startswith(self.pieces[0]):
            return arguments_in(self.pieces[-1])
        return joined


class ArrivingCalls:
    def __init__(self) -> None:
        self._calls: list[_Written] = []

    @property
    def written(self) -> str:
        return "".join(call.name + "".join(call.pieces) for call in self._calls)

    def take(self, piece: Json) -> None:
        function = piece.get("function") or {}
        name, given = function.get("name") or "", function.get("arguments")
        arguments = "" if given is None else given if isinstance(given, str) else json.dumps(given)
        call = self._call_for(piece.get("index"), str(piece.get("id") or ""), name, arguments)
        call.name = name if name.startswith(call.name) else call.name + name
        if arguments.strip() and call.pieces == ["{}"]:
            call.pieces.clear()
        if arguments and not (arguments == "{}" and call.pieces and call.input()):
            call.pieces.append(arguments)
        call.attached |= {key: value for key, value in piece.items() if key not in STANDARD and value is not None}

    def finished(self, taken: set[str]) -> list[tuple[ToolCall, Json]] | None:
        """Each call with what the server attached to it, under an id not yet `taken`. None if one is broken."""
        calls, seen, taken = [], [], set(taken)
        for call in self._calls:
            given, name = call.input(), AROUND_NAME.sub("", call.name).strip()
            if not name and not call.pieces:
                continue
            if given is None or not name:
                return None
            if (call.id, name, given) not in seen:
                seen.append((call.id, name, given))
                taken.add(unique := call.id if call.id and call.id not in taken else call_id())
                calls.append((ToolCall(id=unique, name=name, input=given), call.attached))
        return calls

    def _call_for(self, index: object, given_id: str, name: str, arguments: str) -> _Written:
        here = [call for call in self._calls if index is None or call.index == index]
        call = next((call for call in reversed(here) if given_id and call.id == given_id), here[-1] if here else None)
        opens = arguments.lstrip().startswith(("{", '"{'))
        if call is None or (name and call.name and _is_another(call, given_id, name, opens or not arguments)):
            call = _Written(index, given_id)
        elif opens and (name or arguments != "{}") and call.pieces and call.input():
            # Whole arguments and then more: a second call, or the first one again, which `finished` drops.
            call = _Written(index, given_id or call.id, call.name)
        else:
            call.id = call.id or given_id
            return call
        self._calls.append(call)
        return call


def _is_another(call: _Written, given_id: str, name: str, at_start: bool) -> bool:
    """An id alone does not tell: some servers give each piece a new one, and others give every call the same."""
    if given_id and call.id and given_id != call.id:
        return at_start
    return name != call.name and (bool(call.pieces) or (call.index is None and not given_id))
