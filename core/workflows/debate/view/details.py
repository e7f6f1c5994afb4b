"""What opens from the board: a claim, a turn, the framing, the outcome."""

from collections.abc import Iterator
from itertools import groupby

from plenum.core.engine.board import METER, OUTCOME, Details, Line, Span, Table, heading, line
from plenum.core.engine.log import RunLog
from plenum.core.workflows.debate.claims import Claim, Quote
from plenum.core.workflows.debate.labels import (
    VIEWS,
    claim_line,
    framing_warnings,
    labelled,
    named,
)
from plenum.core.workflows.debate.questions import Question
from plenum.core.workflows.debate.sources import shared_sources
from plenum.core.workflows.debate.state import State
from plenum.core.workflows.debate.view.meter import HIDDEN, opened_meter
from plenum.core.workflows.debate.view.outcome import outcome
from plenum.core.workflows.debate.view.panes import turn_lines

FRAMING = "framing"
LINES_AROUND, MOST_SOURCES, EXCERPT = 2, 5, 2_000


def details(state: State, run: RunLog, ref: str, hidden: bool) -> Details | None:
    if ref == FRAMING:
        return Details(state.framing.title, tuple(framing_lines(state)))
    if hidden and (claim := state.claims.get(ref)) and (claim.given or claim.by_person):
        return Details(f"{claim.id} · {claim.author}", (line(claim.text),))
    if hidden:
        return Details("Sealed", (line(f"{HIDDEN}. Enter the people's ballots, then reveal them."),))
    if ref == METER:
        return opened_meter(state)
    if ref == OUTCOME:
        return Details(run.started.title, tuple(outcome(state, run)))
    if question := state.questions.get(ref):
        return Details(f"{question.id} · {question.status}", tuple(_question(state, question)))
    if claim := state.claims.get(state.challenges[ref].claim if ref in state.challenges else ref):
        return Details(f"{claim.id} · {claim.author} · {claim.status}", tuple(_claim(state, claim)))
    if stage := state.agenda.of_key(ref):
        seat = ref.split(":", 2)[-1]
        headline = stage.replies.get(seat, {}).get("headline")
        said = [*([line(Span(headline, "strong"))] if headline else []), *turn_lines(state, stage, seat, whole=True)]
        return Details(f"{seat} · {stage.label}", tuple(said) or (line(Span("Nothing has been said yet.", "dim")),))
    return None


def briefing(state: State, excerpts: bool = True) -> Iterator[Line | Table]:
    """What the room should read before it votes, beside the options."""
    yield from (line(text) for text in state.framing.context.split("\n") if text.strip())
    yield from (line(Span("Must hold  ", "warn"), text, hang=11) for text in state.constraints.values())
    yield from (line(Span("At stake   ", "dim"), text, hang=11) for text in state.framing.stakeholders)
    if state.criteria:
        weights = ", ".join(f"{each.name} {each.weight:.0%}" for each in state.criteria)
        yield line(Span("Judged by  ", "dim"), weights, hang=11)
    yield from (line(Span("! ", "warn"), warning, hang=2) for warning in framing_warnings(state))
    if not excerpts:
        return
    for source in state.evidence[:MOST_SOURCES]:
        yield heading(f"Evidence: {source.name}")
        yield from [line(Span(source.note, "dim"))] * bool(source.note)
        yield from _excerpt(source.text[:EXCERPT])
        yield from [line(Span("… and more, in the file", "dim"))] * (len(source.text) > EXCERPT)
    if more := state.evidence[MOST_SOURCES:]:
        yield labelled("More evidence:", ", ".join(source.name for source in more[:50]))


def _excerpt(text: str) -> Iterator[Line | Table]:
    """Evidence is often Markdown, whose tables cannot be read as they are typed."""
    for is_table, rows in groupby(filter(None, map(str.strip, text.split("\n"))), lambda row: row.startswith("|")):
        if not is_table:
            yield from (line(Span(row.lstrip("# "), "strong") if row.startswith("# ") else row, hang=2) for row in rows)
            continue
        cells = [tuple(line(cell.strip()) for cell in row.strip("|").split("|")) for row in rows if row.strip("|-: ")]
        yield from [Table(cells[0], tuple(cells[1:]))] if cells else ()


def framing_lines(state: State) -> Iterator[Line]:
    yield line(Span(state.question, "strong"))
    yield from (line(text) for text in state.framing.context.split("\n") if state.framing.context)
    facts = [claim_line(state, claim) for claim in state.claims.values() if claim.kind == "fact"]
    sections = {
        "Options": [line(named(state, o.id), f" {o.detail}", hang=2) for o in state.options.values()],
        "Constraints": [labelled(id, text) for id, text in state.constraints.items()],
        "Stakeholders": [line(text, hang=2) for text in state.framing.stakeholders],
        "Facts from the room": facts,
        "Criteria": [labelled(f"{criterion.weight:4.0%}", criterion.name) for criterion in state.criteria],
        "Evidence": [line(source.name) for source in state.evidence],
        "Dossiers, each seen by one seat": [labelled(seat, file) for seat, file, _ in state.dossier_use()],
        "The facilitator's check": [line(warning, hang=2) for warning in framing_warnings(state)],
    }
    yield from (each for title, lines in sections.items() if lines for each in (heading(title), *lines))


def _question(state: State, question: Question) -> Iterator[Line]:
    yield line(Span(question.text, "strong"))
    for seat, switch in question.hanging.items():
        yield line(Span(f"{seat} ", "dim"), "would choose ", named(state, switch.to), f" if: {switch.when}", hang=2)
    if question.fact:
        yield labelled(f"{question.fact.author} answered:", question.answer, ref=question.fact.id)
    else:
        yield line(Span(f"/answer {question.id} TEXT makes the answer a fact.", "dim"))


def _claim(state: State, claim: Claim) -> Iterator[Line]:
    yield line(*claim_line(state, claim).spans, hang=2)
    if claim.whole != claim.point:
        yield line(claim.whole)
    if claim.breaks:
        yield labelled(f"Said to break {claim.breaks}:", state.constraints.get(claim.breaks, "a struck constraint"))
    if claim.struck:
        yield line(Span(f"Struck by {claim.struck[0]}: ", "bad"), claim.struck[1], hang=2)
    if claim.same_as:
        yield labelled("Says the same as", claim.same_as, ref=claim.same_as)
    if moved := [
        seat for seat in state.voters if (move := state.tally().last_move(seat)) and move.moved_by == claim.id
    ]:
        yield labelled("Moved", ", ".join(moved))
    yield from _source(state, claim.quote)
    yield from (labelled(f"{seat} {VIEWS[view]}:", why) for seat, (view, why) in claim.replies.items())
    for challenge in claim.challenges:
        yield heading(f"Challenged by {challenge.seat}")
        yield line(challenge.text)
        answer = challenge.answer
        parts = {"Evidence:": challenge.evidence, "Would be persuaded by:": challenge.would_change}
        if answer:
            parts |= {
                "Answer:": answer.response,
                "Concedes:": answer.concession or "",
                "Counter:": answer.counter or "",
            }
        yield from (labelled(label, text) for label, text in parts.items() if text)
        if not answer or answer.gives_up:
            yield line(Span("The claim was given up." if answer else "Not answered.", "warn"))
        yield from _source(state, challenge.quote)


def _source(state: State, quote: Quote) -> Iterator[Line]:
    if quote.mark == "misquoted":
        yield line(Span("✗ These words are in no source: ", "bad"), f'"{quote.text}"', hang=2)
    if quote.mark != "quoted":
        return
    yield line(Span(f"✓ Quotes {quote.citation}: ", "good"), f'"{quote.text}"', hang=2)
    source = next((source for source in shared_sources(state) if source.name == quote.file), None)
    if source and quote.line and quote.end_line:
        first = max(1, quote.line - LINES_AROUND)
        for number, text in enumerate(source.text.split("\n")[first - 1 : quote.end_line + LINES_AROUND], first):
            inside = quote.line <= number <= quote.end_line
            gutter = f"{'' if quote.place else f'{number:>5}'} {'▌' if inside else '│'} "
            yield line(Span(gutter, "dim"), Span(text[:2000], "plain" if inside else "dim"), hang=len(gutter))
