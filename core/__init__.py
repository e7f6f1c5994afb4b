"""Plenum without its screen. The names in `__all__` are the Python API; all else is private and free to change."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from plenum.core.errors import BadInput, CannotRun, PlenumError

if TYPE_CHECKING:
    from plenum.core.api import resume_run, run_debate, say_to_run, show_run

__all__ = ["BadInput", "CannotRun", "PlenumError", "resume_run", "run_debate", "say_to_run", "show_run"]


def __getattr__(name: str) -> Any:
    """The functions are imported on first use, since every command imports this package."""
    if name in __all__:
        return getattr(import_module("plenum.core.api"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
