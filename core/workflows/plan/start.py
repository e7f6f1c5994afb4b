"""From what the person named to a drafting that can start."""

import os
from pathlib import Path

from plenum.core.engine.workflow import Start
from plenum.core.errors import BadInput, CannotRun
from plenum.core.repository.files import readable_root, repository_root
from plenum.core.repository.overview import about_project
from plenum.core.repository.toolchains import detect_commands
from plenum.core.settings.model import Commands, Settings
from plenum.core.settings.places import check_output_folder
from plenum.core.text.paths import nearest_existing, typed_path
from plenum.core.workflows.plan.setup import LEAD, Brief, Setup


def new_plan(brief: Brief, settings: Settings, out: Path | None = None) -> Start:
    if not out:
        check_output_folder(Path.cwd() / "plans", Path.cwd(), "Make it a plain folder, or name a file with --out.")
    root = repository_root(Path.cwd())
    setup = Setup(
        brief=brief,
        root=os.path.relpath(root),
        commands={name: command for name, command in _commands(settings, root) if command},
        prompt=settings.prompt,
        out=_checked(out) if out else None,
        project=_project(root),
        drafts_at_once=True,
    )
    return Start("plan", brief.title, setup.model_dump(mode="json"), {LEAD: "opus"})


def _commands(settings: Settings, root: Path) -> Commands:
    """Those that a build would use, so that the tasks' checks can be written in their terms."""
    try:
        return detect_commands(root) if settings.commands == Commands() else settings.commands
    except CannotRun:
        return settings.commands


def _project(root: Path) -> str:
    """A folder that is no project's, such as the person's home, is not listed unasked."""
    try:
        return about_project(Path(readable_root(str(root))))
    except BadInput:
        return ""


def _checked(out: Path) -> str:
    """Checked now, so that a plan is not paid for and then has nowhere to go."""
    file = typed_path(out).absolute()
    if file.suffix.lower() not in (".yaml", ".yml"):
        raise BadInput("A plan is a YAML file. Give --out a name that ends in .yaml.", str(out))
    if os.path.lexists(file):
        raise BadInput("This exists already, and is never written over. Give --out another name.", str(out))
    nearest = nearest_existing(file.parent)
    if not nearest.is_dir() or not os.access(nearest, os.W_OK | os.X_OK):
        raise BadInput("This is not a folder that can be written to. Give --out another.", str(nearest))
    return str(file)
