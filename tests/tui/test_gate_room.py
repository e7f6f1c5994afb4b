from plenum.core.session.session import Session
from plenum.core.settings.model import Settings
from plenum.core.workflows.gate.start import new_gate
from tests.support import gates
from tests.tui.chair import seated


async def test_space_steps_through_a_gate_but_only_enter_approves_the_plan(claude):
    claude.answer = lambda call: gates.content(call.schema)
    session = Session(Settings(name="chair"))
    async with seated(session, session.start(new_gate(gates.plan_file(), "fast"))) as chair:
        while chair.engine.due():
            await chair.step()
        await chair.see("Approve")
        await chair.press("space", "space", "space")
        assert "/approve" in chair.text and chair.engine.run.acts() == []
        await chair.press("enter")
        await chair.see("Approved by chair")
