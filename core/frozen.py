"""A frozen dataclass that is quick to define, for the modules that every start loads.

`dataclass(frozen=True)` compiles six methods for each class, which adds up to a tenth of the time to the first frame.
Here only `__init__` is compiled, and the others are shared. It is mypy that refuses an assignment to a field.
"""

from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def frozen(cls: type[T]) -> type[T]:
    """Its instances compare, hash and print by their fields, and work with `dataclasses.replace`.

    A subclass that adds fields needs this decorator too.
    """
    made: Any = dataclass(cls, repr=False, eq=False)
    compared = attrgetter(*(each.name for each in fields(made) if each.compare))

    def equal(self: T, other: object) -> Any:
        return compared(self) == compared(other) if other.__class__ is self.__class__ else NotImplemented

    made.__eq__, made.__hash__, made.__repr__ = equal, lambda self: hash(compared(self)), _written
    return cls


def _written(self: Any) -> str:
    shown = (f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr)
    return f"{type(self).__qualname__}({', '.join(shown)})"
