"""A debate with aragora-debate's own Claude agents."""

import asyncio
import sys
from pathlib import Path

from aragora_debate.agents import ClaudeAgent
from aragora_debate.arena import Arena
from aragora_debate.types import DebateConfig

agents = [ClaudeAgent(name, model="claude-sonnet-5-6") for name in ("security", "performance", "simplicity")]
question = Path(sys.argv[1]).read_text(encoding="utf-8")
print(asyncio.run(Arena(question=question, agents=agents, config=DebateConfig(rounds=3, early_stopping=False)).run()))
