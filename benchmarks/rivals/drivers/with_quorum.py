"""A debate with quorum-cli's standard method, without its screen."""

import asyncio
import os
import sys
from pathlib import Path

MODELS = ["security", "performance", "simplicity"]


async def main():
    os.environ["ANTHROPIC_MODELS"] = ",".join(MODELS)
    from quorum.team import FourPhaseConsensusTeam

    team = FourPhaseConsensusTeam(MODELS, max_discussion_turns=len(MODELS))
    async for message in team.run_stream(Path(sys.argv[1]).read_text(encoding="utf-8")):
        print(message)


asyncio.run(main())
