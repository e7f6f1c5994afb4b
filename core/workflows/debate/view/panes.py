"""A pane for each seat: all that it has said, turn by turn."""

from collections.abc import Iterator
from textwrap import shorten

from plenum.core.engine.board import Line, Pane, Span, heading, line
from plenum.core.formats.framing.perspectives import ADVOCATE, FACILITATOR
from plenum.core.text.plain import one_line
from plenum.core.values import Json
from plenum.core.workflows.debate.agenda import VOTING, Stage
from plenum.core.workflows.debate.claims import Quote, point_of, worded
from plenum.core.workflows.debate.labels import (
    VIEWS,
    claim_line,
    framing_warnings,
    labelled,
    letter,
    named,
    quote_spans,
)
from plenum.core.workflows.debate.progress import fired_triggers
from plenum.core.workflows.debate.state import State, is_hybrid

LONGEST_BRIEF = 400
FRAMING_TASKS = ("frame", "positions")
LISTS = {
    "assumptions": "Assumes",
    "agreement": "Agreed",
    "conflict": "In dispute",
    "disagreements": "In dispute",
    "gaps": "Unclear",
    "guidance": "Do",
    "metrics": "Measure",
    "triggers": "Revisit if",
}


def panes(state: State, hidden: bool) -> tuple[Pane, ...]:
    called = any(stage.task == "attack" for stage in state.agenda.stages)
    seats = [*state.voters, FACILITATOR, *([ADVOCATE] if called else [])]
    return tuple(_pane(state, seat, hidden) for seat in seats)


def turn_lines(state: State, stage: Stage, seat: str, whole: bool = False) -> Iterator[Line]:
    """A pane shows each point, and Enter opens the rest. With `whole`, nothing is left out."""
    if seat in stage.failures:
        yield line(Span("Absent: ", "bad"), stage.failures[seat], hang=2)
    if not (reply := stage.replies.get(seat)):
        return
    turn, short = stage.key(seat), one_line if whole else point_of
    yield from (line(Span("Not read: ", "bad"), part, hang=2) for part in stage.lost[seat])
    for trigger, fired, why in fired_triggers(state) if stage.task == "triggers" else ():
        yield line(
            Span("! fired ", "warn") if fired else Span("holds ", "dim"), f"{trigger} ", Span(why, "dim"), hang=2
        )
    if stage.task == "ask":
        yield labelled("Asked:", stage.subject)
        yield line(reply["answer"], *quote_spans(Quote.of(reply)))
    yield from _ballot(state, stage, seat, whole)
    yield from _options(state, stage, reply)
    for item in reply.get("to_people") or ():
        claim = state.claims[item["claim"]]
        yield labelled(f"{VIEWS[item['view']]} with {claim.author}:", short(item["response"]), ref=claim.id)
    for claim in (claim for claim in stage.claims if claim.author == seat):
        yield claim_line(state, claim)
        yield from [line(Span(f"  {claim.whole}", "dim"), hang=2)] * (whole and claim.whole != claim.point)
    yield from _exchanges(state, stage, seat, whole)
    if asked := reply.get("question") if stage.task in VOTING else None:
        yield labelled("Asks the room:", asked["text"])
    if (seat, stage.task) == (FACILITATOR, "positions"):
        yield from (line(Span("! ", "warn"), warning, hang=2) for warning in framing_warnings(state))
    yield from (labelled(f"Seats {each['name']}:", each["why"]) for each in reply.get("seats") or ())
    if reply.get("rationale"):
        yield line(reply["rationale"], ref=turn)
    for name, label in LISTS.items():
        if whole or name != "assumptions":
            yield from (labelled(f"{label}:", short(item), ref=turn) for item in reply.get(name) or ())
    if reply.get("doubt"):
        yield labelled("Could be wrong:", short(reply["doubt"]), ref=turn)
    if reply.get("grades"):
        yield labelled("Grades", ", ".join(f"{id} {grade}" for id, grade in reply["grades"].items()))


def _ballot(state: State, stage: Stage, seat: str, whole: bool) -> Iterator[Line]:
    if not (ballot := stage.ballots.get(seat)):
        return
    ranking = [span for option in ballot.ranking for span in (Span(" > ", "dim"), letter(option))][1:]
    yield line(Span("Ranks ", "dim"), *ranking, f" {ballot.reason}" * whole, ref=stage.key(seat), hang=2)
    if _moved(state, seat, stage) and (cause := state.cited(ballot.moved_by or "")):
        yield labelled("Moved by:", cause.point, ref=cause.id)


def _pane(state: State, seat: str, hidden: bool) -> Pane:
    stages = [stage for stage in state.agenda.stages if seat in stage.replies or seat in stage.failures]
    last = state.last_turn.get(seat)
    absent = last.failures.get(seat) if last else None
    aside = seat not in state.voters
    # The framing is not a position, and the room needs it in order to vote. Revisit triggers name the earlier choice.
    shown = [stage for stage in stages if not hidden or (seat == FACILITATOR and stage.task in FRAMING_TASKS)]
    said = ((stage, list(turn_lines(state, stage, seat))) for stage in shown)
    lines = [each for stage, turn in said if turn for each in (heading(stage.label.capitalize()), *turn)]
    if not lines and (seat == FACILITATOR or not (hidden or state.opened)):
        lines = list(_before_any_word(state, seat))
    if any(seat in stage.replies for stage in stages if stage not in shown):
        return Pane(seat, line(Span("sealed", "dim")), "Sealed until the room has voted.", tuple(lines), absent, aside)
    headlines = (stage.replies.get(seat, {}).get("headline") for stage in reversed(shown))
    return Pane(seat, _badge(state, seat), next(filter(None, headlines), ""), tuple(lines), absent, aside)


def _before_any_word(state: State, seat: str) -> Iterator[Line]:
    """What a voter was told to care about, and for the facilitator, what the room needs to know."""
    if seat in state.voters:
        yield line(Span(shorten(state.voters[seat].partition("\n\n")[0], LONGEST_BRIEF, placeholder=" …"), "dim"))
    elif seat == FACILITATOR and (state.framing.context or state.constraints or state.criteria):
        yield heading("Framing")
        yield from (line(text, hang=2) for text in state.framing.context.split("\n") if text.strip())
        yield from (line(Span(f"{id} ", "warn"), text, hang=2) for id, text in state.constraints.items())
        if state.criteria:
            yield labelled("Criteria:", ", ".join(f"{each.name} {each.weight:.0%}" for each in state.criteria))
        if state.evidence:
            yield labelled("Evidence:", ", ".join(source.name for source in state.evidence))


def _badge(state: State, seat: str) -> Line:
    ballots = state.ballots.get(seat) if seat in state.voters else None
    if not ballots:
        return Line()
    moved = [letter(ballots[0].first), Span(" → ", "dim")] if ballots[0].first != ballots[-1].first else []
    return line(*moved, letter(ballots[-1].first), *([Span(" stale", "warn")] if seat in state.missed else []))


def _moved(state: State, seat: str, stage: Stage) -> bool:
    ballots = state.ballots[seat]
    at = next((at for at, ballot in enumerate(ballots) if ballot is stage.ballots[seat]), 0)
    return at > 0 and ballots[at - 1].first != ballots[at].first


def _exchanges(state: State, stage: Stage, seat: str, whole: bool) -> Iterator[Line]:
    for challenge in stage.challenges:
        claim = state.claims[challenge.claim]
        if stage.task != "respond" and challenge.seat == seat:
            verb, said = Span("challenges ", "warn"), [Span(worded(challenge) if whole else challenge.point)]
            said += quote_spans(challenge.quote)
        elif stage.task == "respond" and claim.author == seat and (answer := challenge.answer):
            verb = Span("gives up ", "warn") if answer.gives_up else Span("defends ", "good")
            conceded = [Span(" Concedes: ", "dim"), Span(answer.concession)] if answer.concession and whole else []
            said = [Span(answer.response if whole else point_of(answer.response)), *conceded]
        else:
            continue
        yield line(verb, Span(f"“{claim.point}”", "dim"), Span("\n"), *said, ref=claim.id, hang=2)


def _options(state: State, stage: Stage, reply: Json) -> Iterator[Line]:
    if stage.task == "frame":
        yield labelled("Question:", state.question)
        yield from (
            line(named(state, o.id), f" {o.detail}", hang=2) for o in state.options.values() if not is_hybrid(o.id)
        )
    offered = {hybrid["name"] for hybrid in reply.get("hybrids") or ()}
    for option in state.options.values():
        if is_hybrid(option.id) and option.name in offered:
            yield line(named(state, option.id), f" {option.detail}", hang=2)
    for check in reply.get("checks") or ():
        yield line(Span("on ", "dim"), letter(check["option"]), f" {point_of(check['text'])}", hang=2)
