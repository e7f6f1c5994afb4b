"""The footer: the keys that work now. A click does what the key does."""

from collections.abc import Sequence

from plenum.tui.drawing.rows import Piece, Row, Spot, width_of
from plenum.tui.widgets.canvas import Canvas

Hint = tuple[str, str, str]
"""An action, its key and its label."""
GAP = 2


class KeyBar(Canvas):
    def __init__(self) -> None:
        super().__init__()
        self._hints: Sequence[Hint] = ()

    def show(self, hints: Sequence[Hint]) -> None:
        """Where they do not all fit, those before the last go first."""
        if hints != self._hints:
            self._hints = hints
            self.redraw()

    def draw(self, width: int) -> Sequence[Row]:
        hints = list(self._hints)
        while len(hints) > 1 and sum(width_of(_pieces(hint)) + GAP for hint in hints) - GAP > width:
            del hints[-2]
        pieces, spots = list[Piece](), []
        for hint in hints:
            start = width_of(pieces)
            pieces += _pieces(hint)
            spots.append(Spot(hint[0], start=start, end=width_of(pieces)))
            pieces.append((" " * GAP, "plain"))
        return [Row(pieces, spots)]

    def clicked(self, spot: Spot) -> None:
        screen = self.screen

        async def act() -> None:
            if screen.is_active:
                await screen.run_action(spot.ref)

        # In the app's queue, as keys are: an action may close the screen, which could not wait for itself.
        self.app.call_later(act)


def _pieces(hint: Hint) -> list[Piece]:
    action, key, label = hint
    return [(f" {key} ", "chip"), (f" {label}", "strong")] if action == "next" else [(key, "key"), (f" {label}", "dim")]
