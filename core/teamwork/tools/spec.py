"""What a tool is, and the shapes that tool inputs need beyond those of replies."""

from collections.abc import Callable
from typing import Any

from plenum.core.engine.meaning import as_number
from plenum.core.engine.shapes import At, Fields, Flag, Maybe
from plenum.core.engine.steps import Unfit
from plenum.core.frozen import frozen
from plenum.core.models.protocol import Tool
from plenum.core.values import Json


@frozen
class ToolSpec:
    """A call whose input fits becomes a `Chore` of the tool's name.

    The chore's arguments are the input, plus `root` (the seat's folder) and `limit` (the most characters that the
    result may hold). Its result is `result(...)`; more fields may be added for the workflow's own use.
    """

    name: str
    description: str
    input: Fields
    """A `Maybe` or `Flag` field may be left out."""
    doing: Callable[[Json], str]
    """For the pane, from the checked input: `reading src/app.py`."""
    parallel: bool = False
    """It changes nothing, so it may run beside its like. Other calls of a reply run one by one, in order."""
    held: bool = False
    """It becomes no chore until its owner has ruled on it with `Call.answer` or `Call.release`."""
    closing: bool = False
    """It may end the work, so it runs after the reply's other calls."""
    advanced: bool = False
    """A small model is not offered it, since each tool more makes it choose worse."""

    def offered(self, small: bool) -> Tool:
        schema = self.input.schema(small)
        schema["required"] = [
            name for name, shape in self.input.fields.items() if shape and not isinstance(shape, Maybe | Flag)
        ]
        return Tool(name=self.name, description=self.description, input_schema=schema)


def result(text: str, error: bool = False, note: str = "") -> Json:
    """A tool chore's result. `text` goes to the model; `note`, such as `42 lines`, goes to the pane."""
    return {"text": text.encode("utf-8", "replace").decode("utf-8"), "error": error, "note": note}


@frozen
class Exact:
    """Text that is kept as it is, white space and all, and may be empty: a file's content, a pattern."""

    about: str = ""
    small_limit: int = 400

    def schema(self, small: bool) -> Json:
        return {"type": "string", "description": self.about} | ({"maxLength": self.small_limit} if small else {})

    def read(self, value: Any, at: At) -> str:
        if not isinstance(value, str):
            raise Unfit(f'"{at}" must be text')
        return value


@frozen
class Number:
    """A whole number from 1 up, such as a line."""

    about: str = ""

    def schema(self, small: bool) -> Json:
        return {"type": "integer", "minimum": 1, "maximum": 9_999_999, "description": self.about}

    def read(self, value: Any, at: At) -> int:
        if not at.literal or (isinstance(value, str) and value.isdigit()):
            value = as_number(value)
        if isinstance(value, bool) or not isinstance(value, int) or not 1 <= value < 10**9:
            raise Unfit(f'"{at}" must be a whole number from 1 up')
        return value


def clipped(text: str, limit: int) -> str:
    """The beginning and the end of a text that is too long, with a word on what is missing."""
    if len(text) <= limit:
        return text
    half = max(limit - 60, 2) // 2
    return f"{text[:half]}\n[{len(text) - 2 * half:,} characters are left out here.]\n{text[-half:]}"
