"""Whatever people do, the live state is the state that the journal gives."""

import asyncio
import contextlib
import random
import tempfile
from pathlib import Path

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from plenum.core.engine.board import METER, OUTCOME
from plenum.core.errors import BadInput
from plenum.core.models.protocol import ModelError
from plenum.core.session.session import Flags
from tests.support.table import FRAMING, seated

LINES = [
    *["/undo"] * 3,
    *["/fact It rains", "/constraint No new vendors", "/evidence notes.txt", "/question Which?"],
    *["@all Why?", "@facilitator Why?", "@1 Why?", "/model 1 other", "/weight 1 100", "/weight 2 40"],
    *["/option Redis", "/option drop A", "/option rename B Other", "/seat add cost", "/seat add security"],
    *["/seat drop cost", "/seat drop security", "/strike c1 No", "/strike c2 No", "/strike c7 No"],
    *["/advocate", "/premortem B", "/round", "/revote", "/retry all", "/retry all", "/retry 1"],
    *["/vote Someone A", "/hands A=1 B=2", "/reveal", "/decide accept", "/decide B Because", "/decide defer"],
]
moves = st.one_of(st.sampled_from(LINES), st.sampled_from(["step", "step", "auto", "begin", "stop", "restart"]))


def erratic(seed):
    """Answers with any valid choice, takes its time, and sometimes fails."""
    dice = random.Random(seed)

    def value(schema):
        if "anyOf" in schema:
            return value(dice.choice(schema["anyOf"]))
        if "enum" in schema:
            return dice.choice(schema["enum"])
        if "properties" in schema:
            return {name: value(field) for name, field in schema["properties"].items()}
        if "items" in schema:
            return [value(schema["items"]) for _ in range(dice.randint(schema["minItems"], schema["maxItems"]))]
        return {"string": f"words {dice.random()}", "boolean": dice.random() < 0.3}.get(schema["type"])

    async def answer(call):
        for _ in range(dice.randrange(12)):
            await asyncio.sleep(0)
        if dice.random() < 0.1:
            raise ModelError("Down.")
        return value(call.schema)

    return answer


def everything(run):
    workflow = run.workflow
    refs = [METER, OUTCOME, *(node.ref for node in workflow.board().graph), "c1", "c2"]
    sheets = [workflow.details(ref) for ref in refs]
    return run.summary(), workflow.board(), workflow.seen_by("room").board(), sheets, workflow.documents(), run.timeline


async def play(sequence, seed, rule, meeting, framed):
    session, engine = seated(erratic(seed), FRAMING if framed else "Which store?", meeting, rule=rule)
    serving = asyncio.create_task(engine.serve())

    async def leave():
        assert not serving.done(), serving.result()
        serving.cancel()
        await asyncio.wait([serving])
        await engine.close()

    for move in sequence:
        if move == "restart":
            await leave()
            engine = session.resume(engine.run.id, Flags(meeting=meeting))
            serving = asyncio.create_task(engine.serve())
        elif action := {
            "step": engine.advance,
            "begin": engine.advance,
            "auto": engine.run_on,
            "stop": engine.stop,
        }.get(move):
            action()
        else:
            with contextlib.suppress(BadInput):
                engine.say(move)
        for _ in range({"begin": 9, "auto": 400}.get(move, 60)):
            await asyncio.sleep(0)
        assert session.read(engine.run.id).summary() == engine.run.summary()
    await leave()
    assert everything(session.read(engine.run.id)) == everything(engine.run)
    found = engine.run.summary()
    if found["status"] == "decided" and rule == "two-thirds":
        firsts = [ballot[0] for ballot in found["ballots"].values() if ballot]
        assert 3 * firsts.count(found["recommendation"]) >= 2 * len(found["ballots"])
    session.store.close()


@settings(suppress_health_check=list(HealthCheck))
@given(
    st.lists(moves, min_size=8, max_size=25),
    st.integers(0, 10**6),
    st.sampled_from(["two-thirds", "synthesis", "evidence"]),
    st.booleans(),
    st.booleans(),
)
def test_any_acts_undos_and_restarts_give_the_same_state_live_as_from_the_journal(
    sequence, seed, rule, meeting, framed
):
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        Path("notes.txt").write_text("Some notes.", encoding="utf-8")
        asyncio.run(play(sequence, seed, rule, meeting, framed))
