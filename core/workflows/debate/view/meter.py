"""The consensus meter, closed and opened."""

from collections.abc import Iterator, Sequence

from plenum.core.engine.board import METER, Bar, Details, Line, Meter, Span, Table, heading, line
from plenum.core.text.plain import counted
from plenum.core.workflows.debate.labels import (
    ballot_rounds,
    claim_line,
    colour_of,
    labelled,
    letter,
    named,
    poll_spans,
    seats_saying,
    share_of_seats,
)
from plenum.core.workflows.debate.state import State
from plenum.core.workflows.debate.tally import Tally
from plenum.core.workflows.debate.verdict import caps, evidence_points, evidence_sums, final_verdict, needed

TITLE = "Consensus"
HIDDEN = "Hidden until the room has voted"


def meter(state: State, hidden: bool) -> Meter:
    tally = state.tally()
    sealed = [line(Span(f"{counted(state.sealed.size, 'ballot')} sealed", "warn"))] if state.sealed.size else []
    if hidden:
        cast = line(Span(f"{len(tally.latest)} of {tally.seats} seats have voted", "dim"))
        return Meter(TITLE, line(HIDDEN), line(HIDDEN, *(f" · {s.text}" for s in sealed)), (cast, *sealed))
    headline, leader, need = _headline(state, tally), tally.leader, needed(state, tally)
    order = sorted(state.options, key=lambda option: (option != leader, -tally.support(option)))
    bars = [Bar(named(state, o).text, tally.support(o), tally.seats, colour_of(o), need) for o in order]
    if not tally.latest:
        rule = f"{need} of {tally.seats} seats must agree" if need else f"Decided by {state.setup.rule}"
        return Meter(TITLE, headline, headline, (line(Span(rule, "dim")), *_people(state), *sealed, *bars))
    brief, at_first = list(headline.spans), []
    if leader:
        at_first = [Bar("at first", tally.blind(leader), tally.seats, colour_of(leader), need, faint=True)]
        blocking = [Span(" · ! breaks a constraint", "bad")] if state.blocking(leader) else []
        support = Span(f" leads with {share_of_seats(tally.support(leader), tally.seats)}")
        brief = [letter(leader), support, *blocking] if tally.quorum else brief
    backed = [bar for bar in bars[1:] if bar.value]
    unbacked = [_unbacked(state, id) or bar for id, bar in zip(order, bars, strict=True)][1 + len(backed) :]
    rows: tuple[Bar | Line, ...]
    rows = (bars[0], *at_first, *backed, *_people(state), *sealed, *_findings(state, tally), *unbacked)
    return Meter(TITLE, headline, line(*brief), rows)


def _unbacked(state: State, option: str) -> Line | None:
    """An option that is ruled out is not merely unpopular."""
    if not (blocking := state.blocking(option)):
        return None
    who = f", {saying}" if (saying := seats_saying(state, blocking)) else ""
    return line(letter(option), Span(" breaks a constraint", "bad"), Span(who, "dim"), ref=blocking[0].id, hang=2)


def opened_meter(state: State) -> Details:
    """Every figure with the sums behind it, so that a sceptic can recompute it."""
    tally, rounds = state.tally(), ballot_rounds(state)
    blocks: list[Line | Table] = [_headline(state, tally)]
    if rounds.labels:
        blocks += [
            heading("Ballots, best first"),
            _table(["Seat", *rounds.labels], [[s, *c] for s, c in rounds.rows.items()]),
        ]
    if tally.latest:
        blocks += [*_sums(state, tally), *_head_to_head(state, tally)]
    blocks += [*_graded(state), *_criteria(state)]
    for number, poll in enumerate(state.polls, 1):
        blocks += [heading(f"People's vote {number}, not added to the seats'"), line(*poll_spans(poll))]
        blocks += [
            labelled(name, f"{own or 'abstains'} {poll.reasons.get(name, '')}") for name, own in poll.named.items()
        ]
    return Details(TITLE, tuple(blocks))


def _headline(state: State, tally: Tally) -> Line:
    verdict = final_verdict(state)
    if verdict and verdict.status == "no_quorum":
        return line(Span(f"No quorum: {len(tally.latest)} of {tally.seats} voted", "bad"))
    if verdict and verdict.option and verdict.option != tally.leader:
        return line(letter(verdict.option), Span(" is recommended, but does not lead", "warn"))
    if not tally.latest:
        return line(Span("No ballots yet", "dim"))
    if verdict and not verdict.option:
        return line(
            Span("No consensus", "warn"), *((Span(" · "), letter(tally.leader), Span(" leads")) if tally.leader else ())
        )
    return line(named(state, tally.leader), " leads") if tally.leader else line(Span("Tied: no option leads", "warn"))


def _findings(state: State, tally: Tally) -> Iterator[Line]:
    leader, need = tally.leader, needed(state, tally)
    if leader:
        support, moved = tally.support(leader), len(tally.unexplained(leader))
        if need:
            enough = Span("Enough agree", "good") if support >= need else Span("Too few agree", "warn")
            yield line(enough, Span(f": {need} needed", "dim"), ref=METER)
        if moved:
            yield line(Span(f"{moved} changed sides with no reason", "warn"), ref=METER)
        for claim in state.blocking(leader):
            yield line(Span("! ", "bad"), claim.point, ref=claim.id, hang=2)
    if absent := state.absent():
        yield line(Span(f"{len(absent)} absent: ", "bad"), ", ".join(absent), hang=2)


def _people(state: State) -> Iterator[Line]:
    if state.polls:
        yield line(Span("People: ", "dim"), *poll_spans(state.polls[-1]), ref=METER, hang=2)


def _sums(state: State, tally: Tally) -> Iterator[Line]:
    seats, leader = tally.seats, tally.leader
    yield heading("The figures")
    yield _figure("quorum", f"{len(tally.latest)} of {seats} seats voted; two thirds of {seats} is {tally.two_thirds}.")
    for seat, cause in state.absent().items():
        yield _figure("absent", f"{seat}{', whose earlier ballot stands' if seat in tally.latest else ''}: {cause}")
    if not leader:
        yield _figure("leader", "None: no option beats every other head to head, and the Borda scores are tied.")
        return
    how = "beats every other option head to head" if tally.beats_all(leader) else "has the highest Borda score"
    now = [seat for seat, ballot in tally.latest.items() if ballot.first == leader]
    blind = [seat for seat, ballots in tally.ballots.items() if ballots and ballots[0].first == leader]
    unexplained = tally.unexplained(leader)
    yield _figure("leader", f"{leader} {how}.")
    yield _figure("support", f"{len(now)} of {seats} put it first now: {', '.join(now) or 'nobody'}.")
    yield _figure("blind", f"{len(blind)} put it first before hearing anyone: {', '.join(blind) or 'nobody'}.")
    less = f" ({', '.join(unexplained)})" if unexplained else ""
    yield _figure(
        "earned",
        f"{len(now)} − {len(unexplained)} who came over naming no claim of another{less} = {tally.earned(leader)}.",
    )
    yield _figure("blocking", f"{len(state.blocking(leader))} open against it.")
    yield from (claim_line(state, claim) for claim in state.blocking(leader))
    ceiling = tally.ceiling(leader, len(state.blocking(leader)), len(state.absent()) + len(state.lost()))
    high = f"{seats if seats == 3 else tally.two_thirds} earned, nothing blocking or lost, nobody absent"
    yield _figure("confidence", f"At most {ceiling}. High needs {high}; {seats // 2} earned or fewer is low.")
    yield from (_figure("", f"At most {cap}, since {why}.") for cap, why in caps(state, leader))


def _figure(name: str, working: str) -> Line:
    return line(Span(f"{name:<12}", "strong"), working, hang=12)


def _head_to_head(state: State, tally: Tally) -> Iterator[Line | Table]:
    options = list(state.options)
    rows: list[list[str | Span]] = [
        [
            named(state, one),
            *("·" if one == other else str(tally.prefer(one, other)) for other in options),
            str(tally.borda(one)),
            str(tally.support(one)),
        ]
        for one in options
    ]
    yield heading("Head to head: ballots that put the row above the column")
    yield _table(["", *map(letter, options), "Borda", "First"], rows)


def _graded(state: State) -> Iterator[Line]:
    points = evidence_points(state)
    if points:
        yield heading("Graded evidence: reasoned counts 2 at most, misquoted 0")
    for option, total in evidence_sums(state).items():
        terms = "  ".join(f"{id} {value:+}" for id, value in points.items() if state.claims[id].option == option)
        yield line(letter(option), f" {terms} = {total:+}", hang=2)


def _criteria(state: State) -> Iterator[Line | Table]:
    table = state.criteria_table()
    if not table.means:
        return
    rows: list[list[str | Span]] = []
    for index, criterion in enumerate(table.criteria):
        tip = table.tips_at(index)
        means = [f"{float(scores[index]):.2f}" for scores in table.means.values()]
        rows.append([criterion.name, f"{criterion.weight:.1%}", *means, "none" if tip is None else f"{tip:.1%}"])
    rows.append(
        [Span("Weighted", "strong"), "", *(Span(f"{float(table.total(o)):.2f}", "strong") for o in table.means), ""]
    )
    yield heading("Criteria: mean scores from 1 to 5")
    if old := state.old_scores():
        yield line(
            Span(f"The scores of {', '.join(old)} are from before the latest fact. /revote renews them.", "warn")
        )
    yield _table(["Criterion", "Weight", *map(letter, table.means), "Tips at"], rows)
    if out := [option for option in table.means if state.blocking(option)]:
        yield line(Span(f"Said to break a constraint, whatever the score: {', '.join(out)}.", "warn"))
    if len(top := table.top_two()) == 2:
        margin = float(table.total(top[0]) - table.total(top[1]))
        formula = (
            f"w + D(1−w)/(D−d), with D = {margin:.3f} the margin of {top[0]} over {top[1]}, and d that on the row."
        )
        yield labelled("tips at", formula)
    yield heading("Scores by seat, in the order of the criteria")
    cells = [
        [seat, *(" ".join(str(s or "–") for s in state.scores[seat].get(o, [])) or "–" for o in table.means)]
        for seat in state.voters
    ]
    yield _table(["Seat", *map(letter, table.means)], cells)


def _table(header: Sequence[str | Span], rows: Sequence[Sequence[str | Span]]) -> Table:
    return Table(tuple(map(line, header)), tuple(tuple(map(line, row)) for row in rows))
