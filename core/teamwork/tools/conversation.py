"""One agent's tool loop, folded from events. It is pure: `work` says what is due, and `apply` takes what came of it."""

import json
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from plenum.core.engine.board import Line, Span, line
from plenum.core.engine.reader import parse_reply, read_fields
from plenum.core.engine.second_try import with_what_was_left_out
from plenum.core.engine.shapes import Fields
from plenum.core.engine.steps import LOST, Chore, Turn, Unfit
from plenum.core.errors import suggestion
from plenum.core.frozen import frozen
from plenum.core.journal.events import ChoreDone, Event, TurnFailed, TurnFinished
from plenum.core.models.protocol import Capacity, Message, Reply, Request, Text, ToolCall, ToolResult
from plenum.core.teamwork.tools.history import NOTE, PROMPTS, History
from plenum.core.teamwork.tools.spec import ToolSpec, clipped
from plenum.core.text.plain import one_line
from plenum.core.values import Json

LOOP = 3
MOST_CALLS = 16
LONGEST_RESULT = 40_000
SMALL_MODEL_TURNS = 4
GRACE_TURNS = 2

State = Literal["running", "resting", "looping", "spent", "failed"]


@frozen
class Allowance:
    """When either is used up, the agent is told to finish, and has two more turns to do so."""

    turns: int = 40
    tokens: int = 1_000_000
    """Tokens read from the cache do not count."""


@dataclass(eq=False)
class Call:
    """A tool call whose input fits, and that has no result yet."""

    key: str
    """Unique in the run, and the key of its chore."""
    tool: ToolSpec
    input: Json
    conversation: "Conversation" = field(repr=False)
    asked: ToolCall = field(repr=False)
    held: bool

    @property
    def seat(self) -> str:
        return self.conversation.seat

    def answer(self, text: str, error: bool = False, rest: bool = False) -> None:
        """Give the result with no chore. With `rest`, no turn follows until the conversation is woken."""
        self.conversation.settle(self, text, error, rest=rest)

    def release(self, **arguments: object) -> None:
        """Let a held call run as a chore, with these arguments added."""
        self.held, self.input = False, self.input | arguments


class Conversation:
    """`key` begins the key of each of its turns and chores, so it must be unique in the run.

    `system` goes from what all seats share to what is this one's alone. `collect_mail` runs just before
    each turn falls due. `show` hears each line for the seat's pane. A failed turn ends the conversation, unless it is
    `vital`: then the turn stays due, so the run halts and `resume` repeats it. `shared` is material that other
    seats are sent too, and comes before the opening.
    """

    def __init__(
        self,
        key: str,
        seat: str,
        system: Sequence[str],
        opening: str,
        tools: Sequence[ToolSpec],
        root: str,
        allowance: Allowance | None = None,
        collect_mail: Callable[[], Sequence[str]] = tuple,
        show: Callable[[Line], None] = lambda _: None,
        vital: bool = False,
        shared: str = "",
    ) -> None:
        opening = f"{shared}\n\n{opening}" if shared else opening
        self._shared, self._was_cut, self._sent_back = len(shared), False, False
        self._tries: list[ToolCall] = []
        """The closing calls made since one was last taken."""
        self.key, self.seat, self.vital = key, seat, vital
        self.state: State = "running"
        self.why = ""
        """Why it is looping, spent or failed."""
        self.prose: str | None = None
        """The latest reply, if that was text with no call. Only a conversation that `listens` rests on one."""
        self.listens = False
        self.mends = False
        """Its latest reply was read as it was meant. Those in journals of version 1 were taken literally."""
        self.overflowed = False
        """The opening was too long for the model's context, and its middle was left out."""
        self._system, self._opening, self._root = system, opening, root
        self._tools = {tool.name: tool for tool in tools}
        self._closing = next((tool for tool in tools if tool.closing), None)
        self._inputs: Mapping[str, Fields | None] = {}
        self._allowance, self._collect_mail, self._show = allowance or Allowance(), collect_mail, show
        self._history, self._capacity = History(system, self._shared), Capacity(200_000)
        self._serial = self._turns = self._tokens = self._overdrawn = 0
        self._calls: list[Call] = []
        self._results: dict[str, ToolResult | None] = {}
        self._told = [opening]
        self._turn: Turn | None = None
        self._handing_over = False
        self._note = ""
        self._trail: deque[str] = deque(maxlen=20)
        self._failing: dict[str, int] = {}
        self._failed_before: dict[str, int] = {}
        self._idle_replies = 0
        self._advanced = True
        """Its latest reply knew of the advanced tools. In older journals, a call of one had no chore."""
        self._go_on()

    @property
    def opening_room(self) -> int:
        """The longest opening, in characters, that the model which last replied is shown whole."""
        return self._history.opening_room(self._capacity)

    @property
    def failures(self) -> list[str]:
        """The tools whose calls in the latest reply have failed."""
        return [json.loads(call)[0] for call in self._failing]

    def work(self) -> list[Turn | Chore]:
        """All that is due now, running or not."""
        if self.state != "running":
            return []
        if self._turn:
            return [self._turn]
        limit = min(LONGEST_RESULT, max(self._capacity.context_tokens // (1 + len(self._results)), 600))
        shared = {"root": self._root, "limit": limit}
        return [
            Chore(call.key, self.seat, _doing(call), call.tool.name, shared | call.input)
            for call in self._front()
            if not call.held
        ]

    def held(self) -> Call | None:
        """The call that waits for a ruling."""
        return next((call for call in self._front() if call.held), None) if self.state == "running" else None

    def apply(self, event: Event) -> bool:
        """False if the event is not one that this conversation waits for."""
        if isinstance(event, ChoreDone) and (call := next((c for c in self._calls if c.key == event.key), None)):
            self.settle(call, event.result["text"], event.result["error"], event.result.get("note", ""))
        elif not (isinstance(event, TurnFinished | TurnFailed) and self._turn and event.key == self._turn.key):
            return False
        elif self._handing_over:
            self._hand_over(event.reply["note"] if isinstance(event, TurnFinished) else self._note)
        elif isinstance(event, TurnFinished):
            self._take(event)
        elif event.why == "unusable":
            self._turn, self._turns, self._was_cut = None, self._turns + 1, True
            self._nudge("a reply that was cut off", PROMPTS.render("cut_off"))
        elif event.why == "context_full" and len(self._history.messages) > 1:
            self._ask(handing_over=True)
        elif not self.vital:
            self._end("failed", event.cause)
        return True

    def settle(self, call: Call, text: str, error: bool, note: str = "", rest: bool = False) -> None:
        self._calls.remove(call)
        self._record(call.asked, _doing(call), text, error, note, quiet=call.held and not error)
        if rest:
            for later in self._calls:
                self._results[later.asked.id] = ToolResult(id=later.asked.id, text="Not carried out.", error=True)
            self._calls, self.state = [], "resting"
        self._go_on()

    def wake(self, text: str, inputs: Mapping[str, Fields | None] | None = None, listens: bool = False) -> None:
        """Go on after a rest, with a new allowance. `inputs` replaces the check of a tool's input; None bars it."""
        self.state, self._inputs, self.listens, self.prose = "running", inputs or {}, listens, None
        self._turns = self._tokens = self._overdrawn = self._idle_replies = 0
        self._told.append(text)
        self._go_on()

    def rebrief(self, common: str) -> None:
        """Replaces the part of the system prompt that all seats share, unless the model has replied to it."""
        if len(self._history.messages) == 1:
            self._system = [common, *self._system[1:]]
            self._history.instruct(self._system)

    def hand_over_note(self, why: str = "") -> str:
        """For whoever takes the work over. `why` finishes "an earlier conversation, which …"."""
        return PROMPTS.render("taken_over", why=why, note=self._note, trail=self._trail)

    def _front(self) -> list[Call]:
        count = next((i for i, call in enumerate(self._calls) if not call.tool.parallel), len(self._calls))
        return self._calls[: count or 1]

    def _take(self, event: TurnFinished) -> None:
        reply, usage = event.reply, event.usage
        parts = Message.model_validate({"role": "assistant", "parts": reply["parts"]}).parts
        self._capacity, self.mends = Capacity(reply["context"], reply["small"]), "mends" in reply
        self._advanced = "advanced" in reply
        self.overflowed |= self._history.overflows(self._capacity)
        self._turn, self._turns = None, self._turns + 1
        self._tokens += usage.total - usage.cache_read_tokens
        text = "".join(part.text for part in parts if isinstance(part, Text)).strip()
        asked = {part.id: part for part in parts if isinstance(part, ToolCall)}
        if text or asked:
            self._history.say(parts, usage.total)
        for paragraph in filter(str.strip, text.split("\n")):
            self._show(line(paragraph))
        if not asked and text and self.listens:
            self.prose, self.state = text, "resting"
        elif not asked:
            closing = self._closing and self._closing.name
            self._nudge(
                "a reply with no tool call" if text else "an empty reply", PROMPTS.render("no_call", closing=closing)
            )
        else:
            self._idle_replies, self._failed_before, self._failing = 0, self._failing, {}
            self._results = dict.fromkeys(asked)
            for number, call in enumerate(asked.values()):
                try:
                    self._calls.append(self._checked(call, number, f"{event.key}.{number}", asked.values()))
                except Unfit as unfit:
                    self._record(call, f"calling {call.name}", f"The call was not made: {unfit}", error=True)
            self._calls.sort(key=lambda call: call.tool.closing)
            self._go_on()

    def _checked(self, call: ToolCall, number: int, key: str, beside: Iterable[ToolCall]) -> Call:
        known = {name: tool for name, tool in self._tools.items() if self._advanced or not tool.advanced}
        if not (tool := known.get(call.name)):
            raise Unfit(f"there is no such tool. {suggestion(call.name, known)}")
        if number >= MOST_CALLS:
            raise Unfit(f"a reply may make {MOST_CALLS} calls at most.")
        if not (shape := self._inputs.get(tool.name, tool.input)):
            raise Unfit(f"{tool.name} cannot be used now.")
        earlier = [each.input for each in self._tries if each.name == call.name]
        if tool.closing and self.mends:
            self._tries.append(call)
            if any(other.name == call.name and other.input != call.input for other in beside):
                raise Unfit(f"{tool.name} was called twice. Call it once, with all that both calls held.")
        given = with_what_was_left_out(read_fields(call.input, shape, literal=not self.mends), earlier, shape)
        # A result goes back once, and is then taken with its losses. No other call is ever half carried out.
        if LOST in given and not (tool.closing and self._sent_back):
            self._sent_back |= tool.closing
            raise Unfit(f"{'; '.join(given[LOST])}. Make the whole call again.")
        if tool.closing:
            self._tries = []
        return Call(key, tool, given, self, call, tool.held)

    def _intent(self, call: ToolCall) -> str:
        try:
            tool = self._tools[call.name]
            return one_line(tool.doing(read_fields(call.input, self._inputs.get(tool.name) or tool.input))[:200])
        except (Unfit, KeyError):
            return f"calling {call.name}"

    def _record(self, call: ToolCall, doing: str, text: str, error: bool, note: str = "", quiet: bool = False) -> None:
        self._results[call.id] = ToolResult(id=call.id, text=clipped(text, LONGEST_RESULT + 5_000), error=error)
        outcome = one_line(text[:300]) if error else note
        self._trail.append(f"{doing}: {'failed: ' * error}{outcome or 'done'}")
        if error:
            same = json.dumps([call.name, call.input], sort_keys=True)
            self._failing[same] = self._failed_before.get(same, 0) + 1
            if self._failing[same] >= LOOP:
                self.why = f"made the same failing call {LOOP} times running ({doing})"
            self._show(line(Span("✗ ", "bad"), doing, Span(f"  {outcome}", "warn"), hang=2))
        elif not quiet:
            self._show(line(Span(f"· {doing}{'  ' * bool(note)}{note}", "dim"), hang=2))

    def _nudge(self, what: str, text: str) -> None:
        self._idle_replies += 1
        self._show(line(Span(f"✗ {what}", "warn")))
        if self._idle_replies >= LOOP:
            return self._end("looping", f"gave {what} {LOOP} times running")
        self._told.append(text)
        self._go_on()

    def _go_on(self) -> None:
        if self.state != "running" or self._calls or self._turn:
            return
        if max(self._failing.values(), default=0) >= LOOP:
            return self._end("looping", self.why)
        turns = min(self._allowance.turns, SMALL_MODEL_TURNS) if self._capacity.small else self._allowance.turns
        if self._turns >= turns or self._tokens >= self._allowance.tokens:
            self._overdrawn += 1
            if self._overdrawn > GRACE_TURNS or not self._closing:
                cap = f"{turns} turns" if self._turns >= turns else f"{self._allowance.tokens:,} tokens"
                return self._end("spent", f"It did not finish within its cap of {cap}.")
            self._told.append(PROMPTS.render("last_turn", closing=self._closing.name))
        results, self._results = [result for result in self._results.values() if result], {}
        if len(self._history.messages) > 1 and self._history.fills(self._capacity, results):
            self._history.hear(results)
            return self._ask(handing_over=True)
        letters = self._collect_mail()
        self._trail.extend(one_line(letter[:1_000]) for letter in letters)
        told, self._told = [Text(text=text) for text in (*self._told, *letters)], []
        self._history.hear([*results, *told])
        self._ask()

    def _hand_over(self, note: str) -> None:
        self._note, self._turn, self._handing_over = note, None, False
        self._history = History(self._system, self._shared)
        self._told = [self._opening, self.hand_over_note("filled its context"), *self._told]
        self._overdrawn = max(self._overdrawn - 1, 0)
        self._show(line(Span("↻ its context was full, so it handed over to a fresh one", "dim"), hang=2))
        self._go_on()

    def _ask(self, handing_over: bool = False) -> None:
        self._serial, self._handing_over = self._serial + 1, handing_over
        key, history, seen = f"{self.key}/{self._serial}", self._history, [self._capacity]
        # A small model does not heed words, but its reply is bound by a grammar: offer it only the way out.
        lost = self._overdrawn or self._idle_replies or max(self._failing.values(), default=0) >= LOOP - 1

        def request(capacity: Capacity) -> Request:
            seen.append(capacity)
            only = [self._closing] if self._closing and capacity.small and lost else None
            return history.request(only or list(self._tools.values()), capacity, self._was_cut)

        def read(reply: Reply) -> Json:
            parts = _storable([part.model_dump() for part in reply.parts])
            headline = one_line(", ".join(dict.fromkeys(map(self._intent, reply.calls)))[:200]) or "no tool call"
            capacity = {"context": seen[-1].context_tokens, "small": seen[-1].small}
            # Calls are checked as the journal is read. Those of version 1 lack this mark, and are not mended.
            return {"parts": parts, "headline": headline, "mends": True, "advanced": True, **capacity}

        if handing_over:
            self._turn = Turn(key, self.seat, history.hand_over_request, lambda reply: parse_reply(reply, NOTE))
        else:
            # A second try by the engine would add messages that this history does not hold.
            self._turn = Turn(key, self.seat, request, read, tries=1)

    def _end(self, state: State, why: str) -> None:
        self.state, self.why, self._turn = state, why, None


def _storable(parts: list[Json]) -> list[Json]:
    """A model can write half a surrogate pair, or NaN. Neither can be journaled or sent back."""
    text = json.dumps(parts, ensure_ascii=False).encode("utf-8", "replace")
    kept: list[Json] = json.loads(text, parse_constant=lambda _: None)
    return kept


def _doing(call: Call) -> str:
    return one_line(call.tool.doing(call.input)[:200])
