"""Imported once by the process from which the sweep forks every run."""

import gc
from importlib import import_module

import anthropic

from plenum.core.workflows import WORKFLOWS

for name in (
    *(each.partition(":")[0] for each in WORKFLOWS.values()),
    "plenum.tui.cli.driving",
    "plenum.tui.cli.progress",
    "jinja2",
    "tests.sweep.ordeal",
):
    import_module(name)
_ = anthropic.AsyncAnthropic(api_key="unused").messages.with_raw_response
gc.freeze()
