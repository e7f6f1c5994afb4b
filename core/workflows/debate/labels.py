"""The small phrases that panes, details and the record share, so that a thing is called the same everywhere."""

from collections.abc import Sequence

from plenum.core.engine.board import Choice, Line, Span, Tone, line
from plenum.core.formats.framing.model import MAX_OPTIONS, OPTION_IDS
from plenum.core.frozen import frozen
from plenum.core.text.plain import counted, one_line
from plenum.core.workflows.debate.agenda import VOTING
from plenum.core.workflows.debate.claims import Claim, Quote, Status
from plenum.core.workflows.debate.people import Poll
from plenum.core.workflows.debate.questions import Question
from plenum.core.workflows.debate.state import State, is_hybrid
from plenum.core.workflows.debate.turning import Turning

STATUS_TONES: dict[Status, Tone] = {
    "standing": "dim",
    "challenged": "warn",
    "withstood": "good",
    "conceded": "dim",
    "struck": "bad",
}


CAPTION = 9
VIEWS = {"agree": "agrees", "partly": "partly agrees", "disagree": "disagrees"}


def colour_of(option: str) -> int:
    """Hybrids come after all nine letters, so that adding an option changes nobody's colour."""
    return MAX_OPTIONS + int(option[1:]) - 1 if is_hybrid(option) else OPTION_IDS.index(option)


def letter(option: str) -> Span:
    return Span(option, "strong", colour_of(option))


def named(state: State, option: str) -> Span:
    return Span(f"{option} {state.options[option].name}", "strong", colour_of(option))


def quote_spans(quote: Quote) -> list[Span]:
    if quote.mark == "quoted":
        return [Span(" ✓ quoted", "good")]
    return [Span(" ✗ quote not found", "bad")] if quote.mark == "misquoted" else []


def claim_line(state: State, claim: Claim) -> Line:
    mark = Span(f"{claim.stance} ", "good" if claim.stance == "for" else "warn")
    about = [mark, letter(claim.option)] if claim.option else [Span(claim.about, "dim")]
    blocking = [Span(" ! breaks a constraint", "bad")] if claim in state.blocking(claim.option) else []
    status = [] if claim.status == "standing" else [Span(f" · {claim.status}", STATUS_TONES[claim.status])]
    text, id = Span(f" {claim.point}", "plain" if claim.survives else "dim"), Span(f" {claim.id}", "dim")
    return line(*about, text, *quote_spans(claim.quote), *blocking, *status, id, ref=claim.id, hang=2)


def choice_of(state: State, option: str, votes: str = "") -> Choice:
    return Choice(option, state.options[option].name, colour_of(option), votes)


def share_of_seats(count: int, seats: int) -> str:
    return f"all {seats} AI seats" if count == seats else f"{count} of {seats} AI seats"


def poll_spans(poll: Poll) -> list[Span]:
    spans = [span for id, count in poll.counts.items() for span in (Span(f", {count} for "), letter(id))]
    spans += [Span(f", {len(poll.abstained)} abstained")] * bool(poll.abstained)
    missing = [Span(f" No vote from {', '.join(poll.missing)}.", "warn")] * bool(poll.missing)
    return [Span(spans[0].text[2:]), *spans[1:], Span("."), *missing]


def labelled(label: str, text: str, ref: str | None = None) -> Line:
    return line(Span(f"{label} ", "dim"), text, ref=ref, hang=2)


def captioned(label: str, *parts: str | Span, ref: str | None = None, tone: Tone = "dim") -> Line:
    """With its label in a column of its own, so that such lines align wherever they are shown."""
    return line(Span(label.ljust(CAPTION), tone), *parts, ref=ref, hang=CAPTION)


def seats_saying(state: State, claims: Sequence[Claim]) -> str:
    """Such as `say all 3 AI seats`. Empty if no voting seat made any of the claims."""
    seats = len({claim.author for claim in claims} & state.voters.keys())
    return f"say{'s' * (seats == 1)} {share_of_seats(seats, len(state.voters))}" if seats else ""


def turning_line(turning: Turning) -> Line:
    ref = turning.cause.id if turning.cause else None
    return line(turning.point.rstrip("."), Span(f" → {turning.moved}", "dim"), ref=ref, hang=2)


def question_line(question: Question) -> Line:
    count = len(question.hanging)
    hang = Span(f" {counted(count, 'ballot')} {'hangs' if count == 1 else 'hang'} on it", "dim")
    return line(Span(f"{question.id} ", "strong"), question.text, hang, ref=question.id, hang=3)


def table_makeup(state: State) -> str:
    """Such as `5 seats, 1 model`."""
    models = state.models_sat()
    small = "; a small local model sat" if any(model.startswith("local:") for _, model in state.models) else ""
    return f"{counted(len(state.voters), 'seat')}, {counted(len(models), 'model')}{small}"


@frozen
class Rounds:
    labels: list[str]
    rows: dict[str, list[str]]


def ballot_rounds(state: State) -> Rounds:
    """Every ballot cast, a column for each stage that took any."""
    stages = [s for s in state.agenda.stages if s.task in VOTING and (s.ballots or s.failures)]
    labels = [stage.label if stage.unasked or stage.label == "revote" else "" for stage in stages]
    for at, stage in enumerate(stages):
        blind = ", alone" if stage.task == "positions" else ""
        labels[at] = labels[at] or f"round {state.agenda.round_of(stage)}{blind}"
    rows: dict[str, list[str]] = {}
    for seat in state.convened:
        cells, first = [], None
        for stage in stages:
            if not (ballot := stage.ballots.get(seat)):
                cells.append("absent" if seat in stage.failures else "–")
                continue
            moved = first not in (None, ballot.first) and stage.task != "positions"
            why = (
                f" (moved by {ballot.moved_by})"
                if ballot.moved_by and not ballot.self_moved
                else " (moved, unexplained)"
            )
            cells.append(" ".join(ballot.ranking) + (why if moved else ""))
            first = ballot.first
        rows[seat if seat in state.voters else f"{seat} (dropped)"] = cells
    return Rounds(labels, rows)


def framing_warnings(state: State) -> list[str]:
    """What the facilitator found wrong with the framing, beside round 1."""
    vet = state.said("positions") or {}
    found = {
        "The question is slanted. Neutral:": [vet.get("neutral_question")],
        "Missing option:": vet.get("missing_options"),
        "Missing stakeholder:": vet.get("missing_stakeholders"),
        "Too small to debate:": [vet.get("too_small")],
    }
    return [f"{what} {one_line(text)}" for what, texts in found.items() for text in texts or () if text]
