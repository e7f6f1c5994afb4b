"""What a debate offers its guests."""

from plenum.core.engine.board import GuestForm, GuestSide
from plenum.core.formats.framing.perspectives import FACILITATOR
from plenum.core.workflows.debate.state import State
from plenum.core.workflows.debate.view.details import briefing
from plenum.core.workflows.debate.view.standing import standing


def guest_side(state: State, hidden: bool) -> GuestSide:
    claims = [claim for claim in state.claims.values() if not hidden or claim.given or claim.by_person]
    questions = {} if hidden else {question.id: question.text for question in state.open_questions()}
    options = {id: f"{id} {option.name}" for id, option in state.options.items()}
    open_to_challenge = {claim.id: f"“{claim.point}”" for claim in claims if claim.survives and not claim.given}
    seats = {} if hidden else {seat: f"the AI seat {seat}" for seat in (*state.voters, FACILITATOR)}
    aimed = [
        GuestForm("for", "Argue for", "Why is it the right choice?", "/for {about} {text}", options),
        GuestForm("against", "Argue against", "What is wrong with it?", "/against {about} {text}", options),
        GuestForm("answer", "Answer", "What do you know?", "/answer {about} {text}", questions),
        GuestForm("challenge", "Challenge", "Why does it not hold?", "/challenge {about} {text}", open_to_challenge),
        GuestForm("ask", "Ask", "What would you like to know?", "@{about} {text}", seats),
    ]
    forms = [GuestForm("fact", "Fact", "What do you know that the others may not?", "/fact {text}")]
    forms += [form for form in aimed if form.targets]
    if state.decision and state.decision.option:
        forms = [GuestForm("dissent", "Dissent", "Why do you disagree? It goes in the record.", "/dissent {text}")]
    return GuestSide(
        forms,
        join="/people +{name}",
        leave="/people -{name}",
        vote="/vote {name} {choice}: {text}",
        abstain="abstain",
        round=len(state.polls),
        voted=frozenset(map(str.casefold, state.sealed.named)),
        briefing=tuple(briefing(state, excerpts=False)),
        standing=standing(state, hidden, for_guests=True),
        evidence=[
            (source.name, f"{source.note}\n\n{source.text}" if source.note else source.text)
            for source in state.evidence
        ],
        refs=frozenset([*(claim.id for claim in claims), *questions, *(() if hidden else state.challenges)]),
    )
