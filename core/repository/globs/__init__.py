"""File patterns, who owns which, and the proof that no path can have two owners."""

from plenum.core.repository.globs.files import FileSet
from plenum.core.repository.globs.reservations import Overlap, Reservations, read_reservations
from plenum.core.repository.globs.syntax import literal, normal_path

__all__ = ["FileSet", "Overlap", "Reservations", "literal", "normal_path", "read_reservations"]
