"""What a debate is found by. The seats' arguments and the synthesis are left out, since they may quote a dossier."""

from plenum.core.journal.gist import Gist
from plenum.core.workflows.debate.state import State, is_hybrid
from plenum.core.workflows.debate.verdict import final_verdict


def gist(state: State, hidden: bool) -> Gist:
    decision, verdict = state.decision, None if hidden else final_verdict(state)
    hypothetical = bool(state.whatif) and not (decision and decision.option)
    lines = [f"Question: {state.question}"]
    for option in state.options.values():
        if not is_hybrid(option.id):
            lines.append(f"Option {option.id}: {option.name}. {option.detail}".removesuffix(". "))
        elif not hidden:
            lines.append(f"Option {option.id}: {option.name}")
    facts = (claim for claim in state.claims.values() if claim.kind == "fact" and not claim.struck)
    # A seat's question is sealed with its position.
    lines += [f"Fact: {fact.answers[1] if hidden and fact.answers else fact.whole}" for fact in facts]
    lines += [f"Constraint: {text}" for text in state.constraints.values()]
    lines += [f"Action: {action.owner}, by {action.due}: {action.text}" for action in state.actions]
    if decision and decision.reason:
        lines.append(f"Reason: {decision.reason}")
    id = decision.option if decision else verdict and verdict.option
    if hypothetical or id not in state.options:
        return Gist(tuple(lines), None, hypothetical)
    amended = f", amended: {decision.amendment}" if decision and decision.amendment else ""
    return Gist(tuple(lines), state.options[id].name + amended)
