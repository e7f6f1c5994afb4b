"""Prompts and reports are text files beside their workflow, so that anyone can improve them without reading Python."""

import threading
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from jinja2 import Environment

PREPARE_AFTER = 0.3
"""Seconds, by when the requests of the step at hand have gone out."""


class Templates:
    """The Jinja files of one folder. Values are inserted as text, escaped for HTML if asked, and never run."""

    def __init__(
        self, folder: Path, filters: Mapping[str, Callable[..., Any]] | None = None, html: bool = False
    ) -> None:
        self._folder, self._filters, self._html = folder, filters or {}, html
        self._prepared = False

    def render(self, name: str, /, **values: Any) -> str:
        return self._environment.get_template(f"{name}.j2").render(**values).strip()

    def prepare(self, *names: str) -> None:
        """Compile these templates, or all, in the background. Done on first use, it would delay a step."""

        def compile_them() -> None:
            for name in [f"{name}.j2" for name in names] or self._environment.list_templates(extensions=["j2"]):
                self._environment.get_template(name)

        if not self._prepared:
            self._prepared, ahead = True, threading.Timer(PREPARE_AFTER, compile_them)
            ahead.daemon = True
            ahead.start()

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
        return environment
