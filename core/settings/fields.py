"""Field types for files that people type by hand."""

from typing import Annotated, Any

from pydantic import BeforeValidator


def listed(value: Any) -> Any:
    """One item needs no list around it, and an empty key is an empty list."""
    if value is None:
        return ()
    return value if isinstance(value, list | tuple) else (value,)


def sentence(value: Any) -> Any:
    """YAML takes `- Note: be brief` for a mapping. Where text is wanted, it is the sentence that was typed."""
    if isinstance(value, dict) and len(value) == 1:
        ((key, rest),) = value.items()
        if isinstance(rest, str):
            return f"{key}: {rest}"
    return value


Texts = Annotated[tuple[str, ...], BeforeValidator(listed)]
Sentences = Annotated[tuple[Annotated[str, BeforeValidator(sentence)], ...], BeforeValidator(listed)]
