"""A round-robin debate and a judge on autogen-agentchat."""

import asyncio
import sys
from pathlib import Path

from autogen_agentchat.agents import AssistantAgent
from autogen_agentchat.teams import RoundRobinGroupChat
from autogen_ext.models.anthropic import AnthropicChatCompletionClient

ABILITIES = {"vision": False, "function_calling": True, "json_output": True, "structured_output": False}


async def main():
    client = AnthropicChatCompletionClient(model="claude-sonnet-5-6", model_info={**ABILITIES, "family": "unknown"})
    names = ("security", "performance", "simplicity")
    seats = [AssistantAgent(name, client, system_message=f"Debate this decision for {name}.") for name in names]
    debate = await RoundRobinGroupChat(seats, max_turns=9).run(task=Path(sys.argv[1]).read_text(encoding="utf-8"))
    print(await AssistantAgent("judge", client, system_message="Decide, and say why.").run(task=debate.messages))


asyncio.run(main())
