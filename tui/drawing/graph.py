"""Draws the graph: its edges, and each node's state and owner."""

from collections.abc import Collection, Mapping, Sequence

from plenum.core.engine.board import Node
from plenum.core.text.plain import one_line
from plenum.tui.drawing.lanes import Tier, ranks_of, tiers_of
from plenum.tui.drawing.rows import Piece, Row, Spot, apart, clipped, flat, width_of

WIRES = " │││─╯╮┤─╰╭├─┴┬┼"
"""By the bits of `lanes.UP`, `DOWN`, `LEFT` and `RIGHT`."""
MARKS = {
    "done": ("✓", "good"),
    "running": ("◐", "key"),
    "due": ("●", "accent"),
    "pending": ("○", "dim"),
    "failed": ("✗", "bad"),
    "skipped": ("–", "dim"),
}
CRITICAL = "◆"
LABEL_ROOM, OWNER_ROOM = 14, 6


def graph_rows(nodes: Sequence[Node], running: Collection[str], numbers: Mapping[str, str], width: int) -> list[Row]:
    """`numbers` has the key of each seat's pane, which stands for the owner where a name would not fit."""
    ranks = ranks_of(nodes)
    shared = any(len(rank.nodes) > 1 for rank in ranks)
    room = max(width - LABEL_ROOM if shared else width // 3, 4)
    for pitch, spread in (2, 3), (2, 2), (1, 2), (1, 1):
        tiers = tiers_of(ranks, pitch, spread)
        widest = max((tier.width for tier in tiers), default=0) + (shared and spread == 3)
        if widest <= room:
            break
    rows, critical = [], any(node.critical for node in nodes)
    for index, tier in enumerate(tiers):
        beside = numbers if spread == 3 and shared else {}
        pieces, spots = _wiring(tier, running, beside, min(widest, room), index)
        if tier.nodes:
            pieces += [(" ", "plain")] * critical
            pieces += _caption(list(tier.nodes.values()), running, not shared, width - width_of(pieces))
        rows.append(Row(pieces, spots, index))
    return rows


def _state(node: Node, running: Collection[str]) -> str:
    return "running" if node.id in running else node.state


def _wiring(
    tier: Tier, running: Collection[str], numbers: Mapping[str, str], width: int, index: int
) -> tuple[list[Piece], list[Spot]]:
    cells = [(WIRES[tier.wires.get(column, 0)], "rule") for column in range(width)]
    spots = []
    if tier.width > width:
        cells[-1] = ("…", "dim")
    for column, node in tier.nodes.items():
        at = min(column, width - 1)
        cells[at] = MARKS[_state(node, running)]
        number = numbers.get(node.owner or "", "") if at + 1 < width and cells[at + 1][0] == " " else ""
        if number:
            cells[at + 1] = (number, "dim")
        if node.ref and len(tier.nodes) > 1:
            spots.append(Spot(node.ref, index, at, at + 1 + len(number)))
        elif node.ref:
            spots.append(Spot(node.ref, index))
    return [*cells, (CRITICAL if any(node.critical for node in tier.nodes.values()) else " ", "warn")], spots


def _caption(nodes: Sequence[Node], running: Collection[str], owned: bool, width: int) -> list[Piece]:
    """With `owned`, the owner's name is cut short where it does not fit; without, it is left out."""
    states = {_state(node, running) for node in nodes}
    ink = "key" if "running" in states else "strong" if "due" in states else "plain" if "done" in states else "dim"
    label = [(one_line(nodes[0].label), ink)]
    if len(nodes) > 1:
        return clipped(label, width)
    if nodes[0].note.spans:
        label += [(" ", "plain"), *flat(nodes[0].note)]
    spare = width - width_of(label) - 2
    owner = [(one_line(nodes[0].owner), "dim")] if nodes[0].owner else []
    if width_of(owner) > spare:
        owner = _shortened(owner[0][0], max(spare, OWNER_ROOM)) if owner and owned and width > 2 * OWNER_ROOM else []
    return apart(label, owner, width)


def _shortened(name: str, width: int) -> list[Piece]:
    """Seats such as owner-a and owner-b differ only in their ends, so those stay."""
    stem, end = (name[:-2], name[-2:]) if name[-2:-1] == "-" else (name, "")
    kept = [(end, "dim")] if end else []
    return [*clipped([(stem, "dim")], width - width_of(kept)), *kept]
