"""The input lines with which people cast their own ballots and decide."""

import re

from plenum.core.engine.commands import first_word
from plenum.core.engine.workflow import Act
from plenum.core.errors import BadInput, suggestion
from plenum.core.text.plain import counted, one_line
from plenum.core.workflows.debate.line_parts import known_option, need
from plenum.core.workflows.debate.state import State
from plenum.core.workflows.debate.verdict import final_verdict


def read_vote(state: State, text: str) -> Act:
    name, _, choice = one_line(text).rpartition(" ")
    need(name, "/vote NAME B")
    if choice.upper() not in state.options:
        raise BadInput(f"End the line with an option's id: {', '.join(state.options)}.")
    name = next((known for known in state.sealed.named if known.casefold() == name.casefold()), name)
    return Act(
        {"act": "vote", "name": name, "option": choice.upper(), "sealed": True}, f"entered a sealed ballot for {name}"
    )


def read_hands(state: State, text: str) -> Act:
    pair, text = r"([A-Za-z]\d?)(?: ?[=:] ?| )(\d{1,4})", one_line(text)
    if not re.fullmatch(rf"(?:{pair}(?:[\s,;]+|$))+", text):
        raise BadInput('Give the hands for each option, as in "/hands A=3 B=2".')
    pairs = [(known_option(state, id), int(count)) for id, count in re.findall(pair, text)]
    if len(counts := dict(pairs)) < len(pairs):
        raise BadInput("An option is counted twice. Give one count for each.")
    return Act(
        {"act": "hands", "counts": counts, "sealed": True},
        f"entered a sealed count of {counted(sum(counts.values()), 'hand')}",
    )


def read_reveal(state: State, text: str) -> Act:
    if state.revealed and not state.sealed.size:
        raise BadInput("No ballot is sealed. Enter some with /vote or /hands first.")
    if not state.sealed.size:
        return Act({"act": "reveal"}, "showed the seats' positions without a vote by the people")
    return Act({"act": "reveal"}, f"revealed {counted(state.sealed.size, 'ballot')} from the room")


def read_decide(state: State, text: str) -> Act:
    verdict = final_verdict(state)
    if verdict is None:
        raise BadInput("The debate is not over. Step on to the synthesis, then decide.")
    said, names = [*re.split(r"(?:^|\s)--by(?:\s|=|$)", text, maxsplit=1), ""][:2]
    typed, reason = first_word(one_line(said))
    need(typed, "/decide accept", "Say accept, defer, or an option and a reason")
    deciders = list(dict.fromkeys(filter(None, map(one_line, names.split(",")))))
    choices = {"accept": verdict.option, "defer": None} | {id.casefold(): id for id in state.options}
    word = typed.casefold().rstrip(":,.")
    if word not in choices:
        raise BadInput(f'"{typed}" is not a decision. {suggestion(typed, ["accept", "defer", *state.options])}')
    option = choices[word]
    if word == "accept" and not option:
        raise BadInput("Nothing is recommended, so there is nothing to accept. Pick an option with a reason, or defer.")
    kind = "defer" if not option else "accept" if option == verdict.option else "overrule"
    if kind == "overrule":
        need(reason, f"/decide {option} It is what we can staff", "The table did not recommend that, so give a reason")
    did = {"defer": "deferred the decision", "accept": f"accepted {option}", "overrule": f"chose {option}"}[kind]
    data = {"act": "decide", "kind": kind, "option": option, "reason": reason, "deciders": deciders}
    return Act(data, f"{did}: {reason}" if reason else did)
