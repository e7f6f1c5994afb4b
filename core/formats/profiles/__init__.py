"""Roles as data: what a seat is told, which model it prefers, and which files it owns."""

from plenum.core.formats.profiles.library import Profiles
from plenum.core.formats.profiles.model import Profile
from plenum.core.formats.profiles.reading import read_profile

__all__ = ["Profile", "Profiles", "read_profile"]
