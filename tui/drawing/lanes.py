"""Lays a graph out from top to bottom. A row's edges run down a lane of its own until its last follower."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count

from plenum.core.engine.board import Node

UP, DOWN, LEFT, RIGHT = 1, 2, 4, 8


@dataclass
class Rank:
    """One node, or several that run side by side under one label."""

    nodes: list[Node]
    after: frozenset[int]
    """The ranks that it follows directly. An edge that a longer path implies is left out."""


@dataclass
class Tier:
    """A row of the drawing, by column."""

    wires: defaultdict[int, int] = field(default_factory=lambda: defaultdict(int))
    """The directions in which a line leaves each cell."""
    nodes: dict[int, Node] = field(default_factory=dict)

    @property
    def width(self) -> int:
        return max([*self.wires, *self.nodes], default=0) + 1

    def join(self, columns: Sequence[int]) -> None:
        """A line across. A lane that it only crosses stays a plain upright, so a junction is always an edge."""
        first, last = min(columns), max(columns)
        for column in range(first, last + 1):
            if column in columns or self.wires[column] != UP | DOWN:
                self.wires[column] |= (LEFT if column > first else 0) | (RIGHT if column < last else 0)


def ranks_of(nodes: Sequence[Node]) -> list[Rank]:
    ranks, rank_of = list[Rank](), dict[str, int]()
    ancestors, shared = list[int](), dict[tuple[str, frozenset[int]], int]()
    for node in nodes:
        after = {rank_of[id] for id in node.after if id in rank_of}
        implied = 0
        for rank in after:
            implied |= ancestors[rank]
        direct = frozenset(rank for rank in after if not implied >> rank & 1)
        index = rank_of[node.id] = shared.setdefault((node.label, direct), len(ranks))
        if index == len(ranks):
            ranks.append(Rank([], direct))
            ancestors.append(implied | sum(1 << rank for rank in direct))
        ranks[index].nodes.append(node)
    return ranks


def tiers_of(ranks: Sequence[Rank], pitch: int, spread: int) -> list[Tier]:
    """`pitch` is the columns from lane to lane, and `spread` from node to node within a rank."""
    last_follower = {before: index for index, rank in enumerate(ranks) for before in rank.after}
    tiers, lanes = list[Tier](), dict[int, int]()

    def tier() -> Tier:
        tiers.append(new := Tier())
        new.wires.update(dict.fromkeys(lanes.values(), UP | DOWN))
        return new

    for index, rank in enumerate(ranks):
        sources = [lanes[before] for before in rank.after]
        ended = sorted(lanes.pop(before) for before in rank.after if last_follower[before] == index)
        if len(rank.nodes) == 1:
            # One node right under another reads as an edge.
            taken = {*lanes.values(), *(tiers[-1].nodes if tiers else ())}
            column = ended[0] if ended else next(column for column in count(0, pitch) if column not in taken)
            row = tier()
            row.wires.update(dict.fromkeys(ended, UP))
            row.join([column, *sources])
            row.nodes[column] = rank.nodes[0]
        else:
            column = max(lanes.values(), default=-pitch) + pitch
            columns = [column + place * spread for place in range(len(rank.nodes))]
            if sources:
                # The fan-in of the rank above and this fan-out are one line, if nothing else hangs on either.
                if rank.after == {index - 1} and ended == [column] and not tiers[-1].nodes:
                    row = tiers[-1]
                else:
                    row = tier()
                    row.wires.update(dict.fromkeys(ended, UP))
                for each in columns:
                    row.wires[each] |= DOWN
                row.join([*columns, *sources])
            elif tiers and tiers[-1].nodes:
                tier()
            tier().nodes.update(zip(columns, rank.nodes, strict=True))
            if index in last_follower:
                row = tier()
                row.wires.update(dict.fromkeys(columns, UP) | {column: UP | DOWN})
                row.join(columns)
        if index in last_follower:
            lanes[index] = column
    return tiers
