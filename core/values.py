"""The base types of all that is stored or read as JSON."""

from typing import Any

from pydantic import BaseModel, ConfigDict

Json = dict[str, Any]


class Frozen(BaseModel):
    """A value that can be stored as JSON. Validators are built on first use, to keep start-up short."""

    model_config = ConfigDict(frozen=True, defer_build=True)


class Strict(Frozen):
    """Part of a file that people write, in which an unknown key is a mistake."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)
