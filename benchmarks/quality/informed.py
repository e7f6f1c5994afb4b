"""Puts a case to one seat that is shown every dossier, in one call."""

import asyncio
import re
from pathlib import Path

from benchmarks.quality.case import OPTIONS, Case
from benchmarks.quality.scoring import Score, outcome_of
from plenum.core.errors import PlenumError
from plenum.core.models.protocol import Message, Model, ModelError, Reply, Request, Text
from plenum.core.text.templates import Templates

MAX_TOKENS = 8000
SCHEMA = {
    "type": "object",
    "properties": {"reason": {"type": "string"}, "choice": {"type": "string", "enum": list(OPTIONS)}},
    "required": ["reason", "choice"],
    "additionalProperties": False,
}


def ask(case: Case, model: Model) -> Score:
    try:
        reply = asyncio.run(_reply(case, model))
    except (ModelError, PlenumError) as error:
        return Score("failed", detail=str(error))
    # A model that cannot be held to a schema may wrap its JSON in prose.
    choices = re.findall(r'"choice"\s*:\s*"(?:Option )?([ABC])(?:"|[:.)])', reply.text)
    if not choices:
        return Score("failed", None, 1, reply.usage.total, f"No choice in the reply ({reply.stop}): {reply.text}")
    return Score(outcome_of(case, choices[-1]), choices[-1], 1, reply.usage.total, reply.text)


async def _reply(case: Case, model: Model) -> Reply:
    prompt = Templates(Path(__file__).parent).render("informed", framing=case.framing_file(), dossiers=case.dossiers)
    try:
        capacity = await model.open(lambda _: None)
        request = Request(
            system=(),
            messages=(Message(role="user", parts=(Text(text=prompt),)),),
            max_tokens=min(MAX_TOKENS, capacity.context_tokens // 2),
            reply_schema=SCHEMA,
        )
        return await model.reply(request, lambda _: None)
    finally:
        await model.close()
