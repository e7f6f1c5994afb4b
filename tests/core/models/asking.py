"""Requests that every provider's tests send."""

from contextlib import asynccontextmanager

from plenum.core.models.catalog import Catalog
from plenum.core.models.protocol import Message, Request, Text, Tool
from plenum.core.settings.model import Settings

BALLOT = {
    "type": "object",
    "properties": {
        "ranking": {"type": "array", "items": {"enum": ["C", "A", "B"]}, "minItems": 3, "maxItems": 3},
        "reason": {"type": "string", "maxLength": 40},
        "quote": {"anyOf": [{"type": "string", "maxLength": 20}, {"type": "null"}]},
    },
    "required": ["ranking", "reason", "quote"],
    "additionalProperties": False,
}
READ_FILE = Tool(
    name="read_file",
    description="Read a file.",
    input_schema={"type": "object", "properties": {"path": {"type": "string", "maxLength": 20}}, "required": ["path"]},
)


def asking(text="Which option is best?", **fields):
    fields = {"system": (Text(text="You sit at a table."),), "max_tokens": 200} | fields
    return Request(messages=(Message(role="user", parts=(Text(text=text),)),), **fields)


def ignore(_):
    pass


@asynccontextmanager
async def opened(name, **settings):
    model = Catalog(Settings(**settings)).model(name)
    try:
        model.capacity = await model.open(ignore)
        yield model
    finally:
        await model.close()
