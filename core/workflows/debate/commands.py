"""What the input line takes in a debate, and what each line means. Nothing here changes the debate."""

import re
import shlex
from collections.abc import Callable
from pathlib import Path

from plenum.core.engine.commands import first_word, known_seat
from plenum.core.engine.workflow import Act, Command
from plenum.core.errors import BadInput, suggestion
from plenum.core.formats.evidence import load_evidence
from plenum.core.formats.framing.model import MAX_OPTIONS
from plenum.core.formats.framing.perspectives import FACILITATOR, MAX_SEATS, MIN_SEATS, STOCK
from plenum.core.text.plain import one_line
from plenum.core.workflows.debate.line_parts import known_option, need, pick
from plenum.core.workflows.debate.people import read_decide, read_hands, read_reveal, read_vote
from plenum.core.workflows.debate.seats import seat_for
from plenum.core.workflows.debate.state import State, is_hybrid

AFTER_THE_DECISION = ("@", "vote", "hands", "reveal", "decide", "whatif")


def commands(state: State) -> list[Command]:
    seats, options = list(state.voters), list(state.options)
    claims = [claim.id for claim in state.claims.values() if not claim.struck]
    seating = [*(f"add {name}" for name in STOCK if name not in seats), *(f"drop {name}" for name in seats)]
    reword = [] if state.opened else [Command("question", "/question TEXT", "Reword the question before round 1")]
    return [
        Command("fact", "/fact TEXT", "Tell every seat something that is true"),
        Command("@", "@SEAT TEXT", "Ask a seat, or all, now", [*seats, FACILITATOR, "all"]),
        Command("constraint", "/constraint TEXT", "Add a requirement that an option must meet"),
        Command("evidence", "/evidence PATH", "Give every seat a file or a folder to quote"),
        Command("option", "/option NAME", "Add an option; before round 1, also drop ID or rename ID NAME"),
        *reword,
        Command("seat", "/seat add|drop NAME", "Change the table; a new seat first votes blind", seating),
        Command("strike", "/strike CLAIM REASON", "Stop a claim from counting", claims),
        Command("weight", "/weight CRITERION PERCENT", "Move the criteria table", [c.name for c in state.criteria]),
        Command("advocate", "/advocate [OPTION]", "A devil's advocate attacks the leader", options),
        Command("premortem", "/premortem [OPTION]", "Every seat says how the leader failed a year on", options),
        Command("round", "/round", "Add a round of challenge and response"),
        Command("revote", "/revote", "Take fresh ballots now"),
        Command("retry", "/retry SEAT", "Try an absent seat, or all, again", [*_failed(state), "all"]),
        Command("vote", "/vote NAME OPTION", "Enter a person's sealed ballot", live=True),
        Command("hands", "/hands A=3 B=2", "Enter a sealed count of hands", live=True),
        Command("reveal", "/reveal", "Open the people's ballots together", live=True),
        Command("whatif", "/whatif TEXT", "Fork with a new fact and compare the outcomes"),
        Command("decide", "/decide accept|defer|OPTION [REASON] [--by NAMES]", "Decide", ["accept", "defer", *options]),
    ]


def interpret(state: State, command: str, text: str, directory: Path) -> Act:
    if state.decision and state.decision.kind != "defer" and command not in AFTER_THE_DECISION:
        raise BadInput("This is decided. Undo the decision to go on, or try /whatif.")
    if command == "seat":
        return _seat(state, text, directory)
    return READERS[command](state, text)


def _ask(state: State, text: str) -> Act:
    typed, question = first_word(text)
    everyone = typed.rstrip(":,").casefold() == "all"
    seats = list(state.voters) if everyone else [known_seat(typed, [*state.voters, FACILITATOR, "all"])]
    need(question, f"@{typed} What would change your mind?")
    return Act({"act": "ask", "seats": seats, "text": question}, f"asked {'all' if everyone else seats[0]}: {question}")


def _statement(act: str, example: str, did: str) -> Callable[[State, str], Act]:
    def read(state: State, text: str) -> Act:
        need(text, f"/{act} {example}")
        return Act({"act": act, "text": one_line(text)}, f"{did}: {one_line(text)}")

    return read


def _evidence(state: State, text: str) -> Act:
    need(text, "/evidence docs/load-test.md")
    try:
        paths = [text] if Path(text).exists() else shlex.split(text)
    except (ValueError, OSError):
        paths = [text]
    found, known = load_evidence(paths), {source.name: source.text for source in state.evidence}
    new = [source for source in found.sources if known.get(source.name) != source.text]
    if not new:
        raise BadInput("The seats already have that evidence, and it has not changed.")
    sources = [
        {
            "name": f"{source.name} (version {len(known) + 1})" if source.name in known else source.name,
            "text": source.text,
        }
        for source in new
    ]
    names = ", ".join(source["name"] for source in sources[:5]) + (f" and {len(new) - 5} more" if new[5:] else "")
    return Act({"act": "evidence", "sources": sources}, " ".join([f"added evidence: {names}.", *found.notices]))


def _option(state: State, text: str) -> Act:
    need(text, "/option Managed ClickHouse")
    edit = re.fullmatch(r"(drop|rename)\s+([A-Z]\d?)(?:\s+(.+))?", text, re.IGNORECASE | re.DOTALL)
    dropping = bool(edit and edit[1].lower() == "drop" and not edit[3])
    renaming = bool(edit and edit[1].lower() == "rename" and edit[3])
    if (dropping or renaming) and state.opened:
        raise BadInput("Options keep their ids and names once round 1 has begun. Add another, or undo to the start.")
    if edit and dropping:
        id = known_option(state, edit[2])
        if len(state.options) <= 2:
            raise BadInput("A debate needs two options. Add another before you drop this one.")
        if state.sealed.size or state.polls:
            # The next option to be added would take over its letter, and with it their votes.
            raise BadInput("People have voted on these options. Undo their ballots before you drop one.")
        return Act({"act": "option_drop", "id": id}, f"dropped option {id}: {state.options[id].name}")
    name, _, detail = one_line(edit[3] if edit and renaming else text).partition(": ")
    need(name := name.rstrip(": "), "/option Managed ClickHouse: a vendor runs it", "The option has no name")
    renamed = known_option(state, edit[2]) if edit and renaming else None
    if (same := state.option_named(name)) and same.id != renamed:
        raise BadInput(f'"{same.name}" is already option {same.id}. Name a different one.')
    if renamed:
        act = {"act": "option_rename", "id": renamed, "name": name, "detail": detail or state.options[renamed].detail}
        return Act(act, f"renamed option {renamed}: {name}")
    if sum(not is_hybrid(id) for id in state.options) >= MAX_OPTIONS:
        raise BadInput(f"A debate takes at most {MAX_OPTIONS} options. Start another debate for the rest.")
    return Act({"act": "option", "name": name, "detail": detail}, f"added an option: {name}")


def _seat(state: State, text: str, directory: Path) -> Act:
    verb, name = first_word(text)
    if verb.casefold() not in ("add", "drop") or not name:
        raise BadInput('Write "/seat add NAME" or "/seat drop NAME".')
    if verb.casefold() == "drop":
        seat = known_seat(name, list(state.voters))
        if len(state.voters) <= MIN_SEATS:
            raise BadInput(f"A debate needs {MIN_SEATS} seats. Add another before you drop {seat}.")
        return Act({"act": "seat_drop", "name": seat}, f"dropped the seat {seat}")
    found = seat_for(name, directory)
    if found.seat.name in state.voters:
        raise BadInput(f"{found.seat.name} already has a seat. Name another perspective.")
    if len(state.voters) >= MAX_SEATS:
        raise BadInput(f"The table has its {MAX_SEATS} seats. Drop one first.")
    return Act(
        {"act": "seat_add", **dict(found.seat)}, " ".join([f"added the seat {found.seat.name}.", *found.notices])
    )


def _strike(state: State, text: str) -> Act:
    need(text, "/strike c7 We already have a contract for that")
    typed, reason = first_word(text)
    id = "c" + typed.casefold().rstrip(":,").removeprefix("c")
    if id not in state.claims:
        raise BadInput(f'There is no claim "{typed}". {suggestion(id, state.claims)}')
    if state.claims[id].struck:
        raise BadInput(f"{id} is already struck.")
    need(reason, f"/strike {id} We already have a contract for that", "The record keeps the reason, so give one")
    return Act({"act": "strike", "claim": id, "reason": one_line(reason)}, f"struck {id}: {one_line(reason)}")


def _weight(state: State, text: str) -> Act:
    if len(state.criteria) < 2:
        raise BadInput("Weights need two or more criteria. List them in the framing.")
    found = re.fullmatch(r"(.+?)[\s=:]+(\d{1,3}(?:[.,]\d{1,4})?)\s*(%?)", one_line(text)[:1000])
    number = float(found[2].replace(",", ".")) if found else -1
    if not found or not 0 <= number <= 100:
        raise BadInput(f'Name a criterion and a share from 0 to 100, as in "/weight {state.criteria[0].name} 40".')
    weight = number if number < 1 and not found[3] else number / 100
    index = pick(found[1], dict(enumerate(c.name for c in state.criteria)), "criterion", first=1)
    summary = f"set the weight of {state.criteria[index].name} to {100 * weight:g}%"
    return Act({"act": "weight", "index": index, "weight": weight}, summary)


def _against(act: str, did: str) -> Callable[[State, str], Act]:
    def read(state: State, text: str) -> Act:
        _need_ballots(state)
        option = known_option(state, text) if text else state.tally().leader
        if not option:
            raise BadInput(f'No option leads. Name one, as in "/{act} {next(iter(state.options))}".')
        return Act({"act": act, "option": option}, f"{did} against {option if text else 'the leader'}")

    return read


def _again(act: str, did: str) -> Callable[[State, str], Act]:
    def read(state: State, text: str) -> Act:
        if text:
            raise BadInput(f"/{act} takes nothing after it.")
        if not state.due() and not state.tally().quorum:
            raise BadInput('Too few seats have voted to go on. Try "/retry all", or drop the absent seats.')
        if act == "revote":
            _need_ballots(state)
        return Act({"act": act}, did)

    return read


def _retry(state: State, text: str) -> Act:
    failed = _failed(state)
    if text and text.casefold() != "all":
        seat = known_seat(text, list(dict.fromkeys([*state.voters, FACILITATOR, *failed])))
        failed = [seat] if seat in failed else []
    if not failed:
        raise BadInput(f"{'That seat is not' if text and text.casefold() != 'all' else 'No seat is'} absent.")
    return Act({"act": "retry", "seats": failed}, f"tried {', '.join(failed)} again")


def _failed(state: State) -> list[str]:
    latest = [seat for seat, stage in state.last_turn.items() if seat in stage.failures]
    here = [seat for seat in latest if seat in state.voters or seat not in state.convened]
    return list(dict.fromkeys([*state.absent(), *here]))


def _need_ballots(state: State) -> None:
    if not state.tally().latest or any(s.task == "positions" and not s.seats for s in state.agenda.pending):
        raise BadInput("The seats have not all taken their positions yet. Finish round 1 first.")


READERS: dict[str, Callable[[State, str], Act]] = {
    "@": _ask,
    "fact": _statement("fact", "We have budget for one managed service", "added a fact"),
    "constraint": _statement("constraint", "Data stays in the EU", "added a constraint"),
    "question": _statement("question", "Where should we store events?", "reworded the question"),
    "whatif": _statement("whatif", "traffic doubles every quarter", "asked what if"),
    "evidence": _evidence,
    "option": _option,
    "strike": _strike,
    "weight": _weight,
    "advocate": _against("advocate", "called a devil's advocate"),
    "premortem": _against("premortem", "called a pre-mortem"),
    "round": _again("round", "added a round"),
    "revote": _again("revote", "called a revote"),
    "retry": _retry,
    "vote": read_vote,
    "hands": read_hands,
    "reveal": read_reveal,
    "decide": read_decide,
}
