"""The command palette. It offers only what works now."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, Protocol, runtime_checkable

from textual.await_complete import AwaitComplete
from textual.command import CommandPalette, DiscoveryHit, Hit, Hits, Provider
from textual.content import Content
from textual.worker import Worker

from plenum.core.text.plain import one_line
from plenum.tui.themes import THEMES


@runtime_checkable
class HasActions(Protocol):
    def palette_entries(self) -> Iterator[tuple[str, str, Callable[[], object]]]: ...


class Palette(CommandPalette):
    def __init__(self) -> None:
        super().__init__([Offers], placeholder="Search the actions and commands…")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Textual crashes on a page key while the list is still empty."""
        return not (action == "command_list" and str(parameters[0]).startswith("page"))

    def dismiss(self, result: None = None) -> AwaitComplete:
        """A second Enter, queued behind the first, would close the room as well."""
        return super().dismiss(result) if self.is_active else AwaitComplete()

    def run_worker(self, *arguments: Any, **options: Any) -> Worker[Any]:
        """A search that outlives the palette fails, and that is no reason to end a meeting."""
        options["exit_on_error"] = False
        return super().run_worker(*arguments, **options)


class Offers(Provider):
    async def discover(self) -> Hits:
        for shown, act in self._offers():
            yield DiscoveryHit(shown, act, text=shown.plain)

    async def search(self, query: str) -> Hits:
        matcher = self.matcher(query)
        for shown, act in self._offers():
            name = shown.plain.split()[0].removeprefix("/")
            if score := 2 * matcher.match(name) + (query.casefold() in shown.plain.casefold()):
                yield Hit(score, shown, act, text=shown.plain)

    def _offers(self) -> Iterator[tuple[Content, Callable[[], object]]]:
        assert isinstance(self.screen, HasActions)
        for name, help, act in self.screen.palette_entries():
            yield _entry(name, help), act
        for name in THEMES:
            yield _entry(name.capitalize(), "Use this theme"), partial(setattr, self.app, "theme", name)


def _entry(name: str, help: str) -> Content:
    return Content.assemble((f"{one_line(name):<12} ", "bold"), (one_line(help), "not bold"))
