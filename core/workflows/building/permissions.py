"""What becomes of a writer's call: it runs, it is refused, or it waits for the lead or the person."""

from plenum.core.engine.board import Span, line
from plenum.core.engine.reader import parse_reply
from plenum.core.engine.shapes import Fields, Pick, Words, reply_cap
from plenum.core.engine.steps import Turn
from plenum.core.models.protocol import Capacity, Message, Request, Text
from plenum.core.repository.allowed_commands import allows, shared_git
from plenum.core.repository.globs import normal_path
from plenum.core.repository.globs.syntax import MAX_PATTERN, fold
from plenum.core.repository.secrets import is_secret
from plenum.core.teamwork.model import LEAD, PERSON
from plenum.core.teamwork.tools.conversation import Call
from plenum.core.text.names import seat_name
from plenum.core.workflows.building import tools
from plenum.core.workflows.building.added import add_request, writers
from plenum.core.workflows.building.procedures import Procedure
from plenum.core.workflows.building.state import PROMPTS, Change, State

NOBODY = "nobody"
LONGEST_COMMAND = 10_000


def rule_on_one(state: State) -> bool:
    held = state.team.held_calls()
    state.asks = [call for call in state.asks if call in held]
    return any(_rule(state, call) for call in held)


def change_of(state: State, call: Call) -> Change:
    job = state.team.teammates[call.seat].job
    assert job
    return state.changes[job.task.id]


def release(state: State, call: Call) -> None:
    made = state.baseline.made if state.baseline else ()
    task, keep = change_of(state, call).task, state.keep.setdefault(call.seat, set())
    keep.update(
        filter(None, (normal_path(path.rstrip("/")) for path in call.input.get("keep") or () if path.isprintable()))
    )
    call.release(ownership=state.ownership(), task=task.id, made_by_tests=made, keep=sorted(keep), planned=task.files)


def wants_network(state: State, call: Call) -> bool:
    """With no sandbox every command has it, and the project's setup always does."""
    asked = call.input["network"] and call.input["command"] != state.setup.commands.setup
    return bool(asked and not state.setup.no_sandbox)


def needs_a_plan(change: Change) -> str:
    return f"{change.risk}, so the person must approve your plan first. Call propose_plan."


def _rule(state: State, call: Call) -> bool:
    """False while it waits."""
    if call.tool in tools.LEAD_TOOLS:
        return _rule_for_the_lead(state, call)
    change = change_of(state, call)
    if call.tool is tools.PROPOSE_PLAN:
        if change.awaits_approval:
            change.proposal = call.input["plan"]
            return _ask(state, call, "asks you to approve its plan", change.proposal)
        call.answer("Approved. Go on." if change.approved else "This task needs no approval. Go on.")
    elif change.awaits_approval:
        call.answer(needs_a_plan(change), error=True)
    elif call.tool is tools.RUN:
        return _rule_on_command(state, call)
    else:
        return _rule_on_files(state, call)
    return True


def _rule_for_the_lead(state: State, call: Call) -> bool:
    if call.tool is tools.ADD_TASK:
        if (seat := seat_name(call.input["owner"])) not in writers(state):
            call.answer(f"The owners are: {', '.join(writers(state))}.", error=True)
        elif not any(letter.sender == PERSON for letter in state.team.mailboxes.letters):
            call.answer("The person has asked for nothing beyond the plan. Ask them first.", error=True)
        else:
            id = add_request(state, seat, call.input["task"])
            state.steered.append(f"The lead added task {id} for {seat}: {state.added[id].task.title}")
            call.answer(f"It is task {id}.")
    elif state.setup.auto:
        state.warnings.append(f"Nobody was there to answer the lead, who asked: {call.input['question']}")
        call.answer("Nobody is here to answer. Take the reading that is easiest to undo, and say which you took.")
    else:
        return _ask(state, call, "asks you a question")
    return True


def _rule_on_command(state: State, call: Call) -> bool:
    setup, command = state.setup, call.input["command"]
    network = wants_network(state, call)
    own = (
        *setup.typed_checks,
        setup.commands.setup,
        setup.commands.test,
        setup.commands.lint,
        *(state.plan.commands() if state.plan else ()),
    )
    if "\0" in command or len(command) > LONGEST_COMMAND:
        call.answer(f"A command is text of {LONGEST_COMMAND:,} characters at most.", error=True)
    elif command in own and not network:
        release(state, call)
    elif word := shared_git(command):
        call.answer(f'"git {word}" reaches beyond your worktree, so it is never run. Plenum commits for you.', True)
    elif (command, network) in state.always or (not network and (state.runs_unasked or allows(setup.allow, command))):
        release(state, call)
    elif setup.auto and network:
        call.answer("Refused: nobody is here to let it use the network. Only the project's setup has that.", True)
    elif setup.auto:
        usable = "; ".join(dict.fromkeys(filter(None, (*own, *setup.allow)))) or "none"
        call.answer(f"Refused: nobody is here to approve it, and --allow does not name it. Allowed: {usable}", True)
    else:
        return _ask(state, call, "asks to run a command")
    return True


def _ask(state: State, call: Call, what: str, more: str = "") -> bool:
    """The notice bar shows what is asked. Only a plan is too long for it."""
    if call not in state.asks:
        state.asks.append(call)
        teammate = state.team.teammates[call.seat]
        teammate.lines += [line(Span(row, "strong"), hang=2) for row in more.split("\n") if row.strip()]
        teammate.headline = f"? It {what}"
    return False


def _rule_on_files(state: State, call: Call) -> bool:
    """Whose a path is, links resolved, is settled on the disk. Only a path that nobody owns is dealt with here."""
    ownership = state.ownership()
    paths = [normal_path(call.input[key]) for key in ("path", "to") if key in call.input]
    grantable = [path for path in paths if path and _grantable(path)]
    for path in (path for path in grantable if not ownership.owner_of(path)):
        if fold(path) not in state.requests:
            state.procedures.start(f"file {path}", _request(state, call, path))
        if not (why := state.requests[fold(path)]):
            return False
        call.answer(f"Nobody owns {path}, and the lead did not grant it: {why}", error=True)
        return True
    if call.tool is not tools.REQUEST_FILE:
        release(state, call)
    else:
        why = ownership.refusal(call.seat, grantable[0]) if grantable else "That path cannot be granted."
        call.answer(why or "It is yours.", error=bool(why))
    return True


def _grantable(path: str) -> bool:
    plain = path.isprintable() and len(path) <= MAX_PATTERN // 2 and not is_secret(path)
    return plain and ".git" not in path.casefold().split("/")


def _request(state: State, call: Call, path: str) -> Procedure[None]:
    state.requests[fold(path)] = None
    state.show(call.seat, f"… nobody owns {path}, so the lead is asked", "dim")
    others = [seat for seat in state.reservations.owners if seat != call.seat]
    shape = Fields({"to": Pick([call.seat, *others, NOBODY]), "reason": Words(limit=300)})
    asked = PROMPTS.render("grant", seat=call.seat, path=path, task=change_of(state, call).task, plan=state.plan)
    system = Text(text=state.setup.profiles[LEAD].prompt())

    def request(capacity: Capacity) -> Request:
        schema, message = shape.schema(capacity.small), Message(role="user", parts=(Text(text=asked),))
        cap = reply_cap(schema, capacity, 2_000)
        return Request(system=(system,), messages=(message,), max_tokens=cap, reply_schema=schema, effort="low")

    reply = yield Turn("grant", LEAD, request, lambda reply: parse_reply(reply, shape), frozenset({"reason"}))
    if (to := reply.get("to", NOBODY)) == NOBODY:
        state.requests[fold(path)] = why = reply.get("failed") or reply["reason"]
        state.show(LEAD, f"✗ {path} goes to nobody: {why}", "warn")
    else:
        state.grants[fold(path)] = to
        state.granted.append((to, path))
        state.show(LEAD, f"✓ {path} goes to {to}: {reply['reason']}")
