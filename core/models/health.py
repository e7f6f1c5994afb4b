"""What `plenum doctor` says of models. It uses no network and runs no program."""

import os
from dataclasses import dataclass
from pathlib import Path

from plenum.core.errors import PlenumError
from plenum.core.models.catalog import Catalog
from plenum.core.models.coding_clis import STOCK
from plenum.core.models.credentials import HOW_TO_SIGN_IN, claude_credentials
from plenum.core.models.known import known
from plenum.core.models.local import hub, store
from plenum.core.models.local.runtime import installed, library
from plenum.core.models.local.source import source_of
from plenum.core.models.program import located, not_found
from plenum.core.models.shortlist import LOCAL, SHORTLIST
from plenum.core.settings.model import Endpoint, Program, Settings


@dataclass(frozen=True)
class Finding:
    topic: str
    ok: bool
    detail: str
    """If not ok, it ends with what to do."""


def findings(settings: Settings) -> list[Finding]:
    catalog = Catalog(settings)
    found, names = [_claude()], []
    choices = {"Default model": catalog.default()} | {
        f"Model of {seat}": name for seat, name in settings.models.items()
    }
    for topic, name in choices.items():
        try:
            names.append(full := catalog.resolve(name))
        except PlenumError as error:
            found.append(Finding(topic, False, str(error)))
        else:
            keyless = ":" not in full and full != LOCAL and not claude_credentials()
            found.append(Finding(topic, not keyless, f"{full} needs a key. {HOW_TO_SIGN_IN}" if keyless else full))
    found.append(_runtime())
    local = dict.fromkeys(name for name in names if name.startswith("local:"))
    found += [_weights(name) for name in local] or [_shortlist()]
    in_use = {name.partition(":")[0] for name in names}
    endpoints = {name: endpoint for name, endpoint in known().endpoints.items() if name in in_use} | settings.endpoints
    found += [_endpoint(name, endpoint) for name, endpoint in endpoints.items()]
    stock = {name: program for name, program in STOCK.items() if located(program) or f"cmd:{name}" in names}
    return found + [_program(name, program) for name, program in (stock | settings.programs).items()]


def _claude() -> Finding:
    if source := claude_credentials():
        return Finding("Claude", True, f"Credentials found in {source}; they were not tried.")
    return Finding("Claude", False, f"No credentials found. {HOW_TO_SIGN_IN}")


def _runtime() -> Finding:
    try:
        return Finding("Local runtime", True, f"xllamacpp {library().__version__}")
    except PlenumError as error:
        return Finding("Local runtime", False, str(error))


def _shortlist() -> Finding:
    if not installed():
        return Finding("Local model", False, "None can run without the local runtime. Choose another kind of model.")
    each = (f"{model.label} ({'here' if _weights(model.name).ok else model.download})" for model in SHORTLIST)
    return Finding("Local model", True, f"local takes the first that is here or can be fetched: {', '.join(each)}.")


def _weights(name: str) -> Finding:
    source = source_of(name.removeprefix("local:"))
    if path := source if isinstance(source, Path) else hub.cached(source):
        return Finding("Local model", True, f"{name} is on this machine, at {path}")
    detail = f"{name} is not downloaded yet. The first run that uses it says its size and fetches it."
    return Finding("Local model", False, f"{detail} {store.ANOTHER}")


def _endpoint(name: str, endpoint: Endpoint) -> Finding:
    topic, variable = f"Endpoint {name}", endpoint.key_env
    if not endpoint.url.lower().startswith(("http://", "https://")):
        return Finding(topic, False, "Its url must start with https:// or http://. Correct it in your config file.")
    if variable and not os.environ.get(variable):
        return Finding(topic, False, f"{variable} is not set. Set it to the endpoint's key.")
    return Finding(topic, True, f"{f'{variable} is set' if variable else 'It needs no key'}; it was not contacted.")


def _program(name: str, program: Program) -> Finding:
    executable = located(program)
    return Finding(f"Program {name}", bool(executable), str(executable or not_found(name, program)))
