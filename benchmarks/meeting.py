"""What a burst of acts in a meeting throws away, at the pace of someone typing."""

import asyncio

from benchmarks.figure import Figure
from tests.support.table import seated, until

BURST = ("/fact We have a contract", "/constraint Data stays in the EU", "/option DuckDB", "/fact Traffic is flat")
SECONDS_APART = 5


async def burst():
    session, engine = seated(meeting=True)
    serving = asyncio.create_task(engine.serve())
    await until(lambda: engine.ahead == "ready")
    step = len(session.models.calls)
    for line in BURST:
        engine.say(line)
        await asyncio.sleep(SECONDS_APART)
    await until(lambda: engine.ahead == "ready")
    serving.cancel()
    await engine.close()
    lost = engine.run.discarded.calls
    return Figure(
        "prepared steps thrown away by four acts", lost / step, 1, f"{lost} of {len(session.models.calls)} calls"
    )


def measure():
    return [asyncio.run(burst())]
