"""Prompts and reports are text files beside their workflow, so that anyone can improve them without reading Python."""

import threading
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from jinja2 import Environment

COMPILE_REST_AFTER = 0.3


class Templates:
    """The Jinja files of one folder. Values are inserted as they are, or escaped for HTML, and are never run as templates."""

    def __init__(
        self,
        folder: Path,
        filters: Mapping[str, Callable[..., Any]] | None = None,
        html: bool = False,
        eager: bool = False,
    ) -> None:
        self._folder, self._filters, self._html, self._eager = folder, filters or {}, html, eager

    def render(self, name: str, /, **values: Any) -> str:
        return self._environment.get_template(f"{name}.j2").render(**values).strip()

    @cached_property
    def _environment(self) -> "Environment":
        from jinja2 import Environment, FileSystemLoader, StrictUndefined

        environment = Environment(
            loader=FileSystemLoader(self._folder, encoding="utf-8"),
            autoescape=self._html,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
            auto_reload=False,
        )
        environment.filters.update(self._filters)
        # Compiling is slow enough to delay a step, so the rest is compiled while the first step waits for its models.
        if self._eager:
            ahead = threading.Timer(COMPILE_REST_AFTER, _compile_all, [environment])
            ahead.daemon = True
            ahead.start()
        return environment


def _compile_all(environment: "Environment") -> None:
    for name in environment.list_templates(extensions=["j2"]):
        environment.get_template(name)
