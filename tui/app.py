"""The application: its themes and keys, and the screen that it starts on."""

import os
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, ClassVar

from textual import events
from textual.app import App
from textual.binding import Binding, BindingType
from textual.filter import Monochrome, NoColor
from textual.screen import Screen
from textual.widgets import Input

from plenum.core.errors import BadInput, suggestion
from plenum.tui import keys, terminal, themes

if TYPE_CHECKING:
    from plenum.core.engine.engine import Engine
    from plenum.core.session.session import Session


class Plenum(App[None]):
    TITLE = "Plenum"
    CSS_PATH = themes.STYLES / "plenum.tcss"
    ENABLE_COMMAND_PALETTE = False
    """Each screen opens the palette itself, by a key that can be rebound."""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+c", "interrupt", show=False, priority=True),
        Binding("ctrl+z", "suspend_job", show=False, priority=True),
    ]

    def __init__(self, session: "Session", first: Callable[[], Screen[None]], notices: Sequence[str] = ()) -> None:
        """Raises `BadInput` for a theme or a key that cannot be used."""
        theme = session.settings.theme.casefold()
        if theme not in themes.THEMES:
            raise BadInput(f'There is no theme "{session.settings.theme}". {suggestion(theme, themes.THEMES)}')
        self.keys = keys.keymap(session.settings.keys)
        super().__init__()
        self.session, self._first, self._notices = session, first, notices
        self.engine: Engine | None = None
        """The one last shown."""
        self.interrupted = False
        for colours in themes.THEMES.values():
            self.register_theme(colours.theme)
        self.theme = theme
        # Textual answers NO_COLOR with shades of grey, which are colours still.
        self._filters = [NoColor() if isinstance(each, Monochrome) else each for each in self._filters]

    def get_theme_variable_defaults(self) -> dict[str, str]:
        return themes.DARK.theme.variables

    def refresh_css(self, animate: bool = True) -> None:
        """Setting the theme asks for this before there is a screen, and every style would be parsed twice."""
        if self.screen_stack:
            return super().refresh_css(animate)
        self.stylesheet.set_variables(self.get_css_variables())

    def on_mount(self) -> None:
        if self.session.settings.keys:
            self.set_keymap(self.keys)
        self.push_screen(self._first())
        self.app_resume_signal.subscribe(self, self._repaint)
        for notice in self._notices:
            self.notify(notice, severity="warning", timeout=20, markup=False)

    async def on_event(self, event: events.Event) -> None:
        """Type at once. Queued, a letter could land in the field that an Enter typed before it has just left."""
        if isinstance(event, events.Key) and event.is_printable and isinstance(field := self.focused, Input):
            return field.replace(event.character or "", *field.selection)
        await super().on_event(event)

    def action_interrupt(self) -> None:
        self.interrupted = True
        self.exit()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Ctrl+Z is left to an action that the person has bound to it."""
        if action != "suspend_job":
            return True
        return os.name == "posix" and not any("ctrl+z" in each.split(",") for each in self.keys.values())

    def action_suspend_job(self) -> None:
        with self.suspend():
            terminal.suspend_job()

    def _repaint(self, _: object) -> None:
        self.screen.refresh(layout=True)

    def key_for(self, action: str) -> str:
        return keys.shown(self.keys[action])
