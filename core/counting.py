"""The counting that every kind of run shares."""


def two_thirds(seats: int) -> int:
    """The fewest seats that are two thirds. Count the absent among `seats`: silence is never agreement."""
    return -(-2 * seats // 3)
