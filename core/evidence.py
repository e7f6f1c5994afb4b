"""Sources that seats may quote, and the check that a quote is really in one."""

from plenum.core.models.protocol import Frozen


class Source(Frozen):
    name: str
    text: str
