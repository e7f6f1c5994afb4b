"""What every full screen shares. `offered` alone decides which keys work, and what the footer and palette list."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import ClassVar

from textual.screen import Screen
from textual.widgets import Input

from plenum.core.engine.acts import Command
from plenum.tui.app import Plenum
from plenum.tui.keys import BY_ID
from plenum.tui.themes import THEMES
from plenum.tui.widgets.keybar import Hint, KeyBar

ALWAYS = {"theme": "", "palette": "", "quit": "Quit", "help": "Help"}


class BaseScreen(Screen[None]):
    AUTO_FOCUS = ""
    SCOPE: ClassVar[str]
    """Its name in the table of actions."""

    def __init__(self) -> None:
        super().__init__()
        self.keybar = KeyBar()

    @property
    def plenum(self) -> Plenum:
        assert isinstance(self.app, Plenum)
        return self.app

    @property
    def typing(self) -> bool:
        return isinstance(self.focused, Input)

    def once_painted(self, callback: Callable[..., object], *arguments: object) -> None:
        """While the app starts, `call_after_refresh` alone comes too soon: the app is still holding back its paint."""
        self.app.call_later(self.call_after_refresh, callback, *arguments)

    def offered(self) -> Mapping[str, str]:
        """The actions that work now, the most important first, each with its label in the footer, if it has one."""
        return ALWAYS

    def commands(self) -> Sequence[Command]:
        return ()

    def begin_line(self, text: str) -> None:
        """Start typing one of `commands`."""

    def hints(self) -> list[Hint]:
        return [(id, self.plenum.key_for(id), label) for id, label in self.offered().items() if label]

    def show_keys(self) -> None:
        self.keybar.show(self.hints())

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in BY_ID or action in self.offered()

    def on_descendant_focus(self) -> None:
        self.show_keys()

    def on_descendant_blur(self) -> None:
        self.show_keys()

    def action_theme(self) -> None:
        names = list(THEMES)
        self.app.theme = names[(names.index(self.app.theme) + 1) % len(names)]

    def palette_entries(self) -> Iterator[tuple[str, str, Callable[[], object]]]:
        for id in self.offered():
            if id not in ("palette", "theme"):
                yield (
                    id.capitalize(),
                    f"{BY_ID[id].help} ({self.plenum.key_for(id)})",
                    partial(self.run_action, id),
                )
        for command in self.commands():
            start = "@" if command.name == "@" else f"/{command.name} "
            yield start, command.help, partial(self.begin_line, start)

    async def action_palette(self) -> None:
        from plenum.tui.screens.palette import Palette

        await self.app.push_screen(Palette())

    async def action_help(self) -> None:
        from plenum.tui.screens.details import DetailsDialog
        from plenum.tui.screens.help import help_details

        details = help_details(self.SCOPE, self.plenum.keys, self.commands())
        await self.app.push_screen(DetailsDialog(lambda _: details, "help"))

    def action_quit(self) -> None:
        self.app.exit()
