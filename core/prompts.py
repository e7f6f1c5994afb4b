"""Prompts and reports are text files beside their workflow, so that anyone can improve them without reading Python."""

from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from jinja2 import Environment


class Templates:
    """The Jinja files of one folder. Values are inserted as they are, or escaped for HTML, and are never run as templates."""

    def __init__(
        self, folder: Path, filters: Mapping[str, Callable[..., Any]] | None = None, html: bool = False
    ) -> None:
        self._folder, self._filters, self._html = folder, filters or {}, html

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
        return environment
