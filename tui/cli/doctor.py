"""`plenum doctor`."""

import shutil
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from plenum.tui.cli.options import json_option

if TYPE_CHECKING:
    from plenum.core.models.health import Finding


@click.command("doctor", short_help="Check the set-up, and say how to close each gap.")
@json_option
def doctor_command(as_json: bool) -> int:
    """Check keys, models, git, the sandbox and where files live. Nothing is sent anywhere, and no key is printed.

    The exit code is 1 only if the settings or the store cannot be used.
    """
    from plenum.core.text.plain import one_line
    from plenum.tui.cli.printing import print_json

    found = list(_findings())
    usable = all(finding.ok for finding in found if finding.topic in ("settings", "store"))
    if as_json:
        print_json({"ok": usable, "findings": [vars(finding) for finding in found]})
    else:
        width = max(len(finding.topic) for finding in found)
        for finding in found:
            print(f"{'ok' if finding.ok else '--'}  {one_line(finding.topic):{width}}  {one_line(finding.detail)}")
    return 0 if usable else 1


def _findings() -> Iterator["Finding"]:
    from plenum.core.errors import PlenumError
    from plenum.core.journal.store import Store
    from plenum.core.models.health import Finding, findings
    from plenum.core.repository.sandbox import find_sandbox
    from plenum.core.session.held import held_back
    from plenum.core.settings.held import announcement
    from plenum.core.settings.load import load_settings
    from plenum.core.settings.model import Settings
    from plenum.core.settings.places import config_folder, data_folder, project_config, project_folder
    from plenum.core.text.plain import counted

    try:
        settings = load_settings()
        user, project = config_folder() / "config.yaml", project_config(project_folder())
        files = f"Yours: {user}{'' if user.exists() else ' (none yet)'}. This project's: {project or 'none'}."
        yield Finding("settings", True, " ".join([files, *announcement(held_back())]))
    except PlenumError as error:
        settings = Settings()
        yield Finding("settings", False, str(error))
    try:
        store = Store(data_folder())
        yield Finding("store", True, f"{store.path} holds {counted(len(store.listings()), 'run')}.")
    except PlenumError as error:
        yield Finding("store", False, str(error))
    yield from findings(settings)
    git = shutil.which("git")
    yield Finding("git", bool(git), git or "Not found. Debates work without it; install git for reviews and teams.")
    if (sandbox := find_sandbox()).name:
        limits = (
            "A team's commands write only to their own worktree. Your home is hidden, but for tools and their settings."
        )
        yield Finding("sandbox", True, f"{sandbox.detail}. {limits}")
    else:
        fix = (
            "A team's commands can write wherever you can, and reach the network. On Linux, install or mend bubblewrap."
        )
        yield Finding("sandbox", False, f"None: {sandbox.detail}. {fix}")
