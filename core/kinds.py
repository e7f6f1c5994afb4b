"""The workflows by the name that journals store. Each is imported on first use."""

from importlib import import_module

from plenum.core.engine.workflow import Kind
from plenum.core.errors import CannotRun

MODULES = {
    "debate": "plenum.core.debate.kind",
    "gate": "plenum.core.gate.kind",
}


def kind_named(name: str) -> Kind:
    if name not in MODULES:
        raise CannotRun(f'This run is of the kind "{name}", which a newer Plenum wrote. Upgrade Plenum to open it.')
    kind: Kind = import_module(MODULES[name]).KIND
    return kind
