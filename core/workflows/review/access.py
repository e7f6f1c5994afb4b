"""Whether reviewers may run code, which is settled as a review starts."""

from dataclasses import dataclass

from plenum.core.errors import BadInput
from plenum.core.repository.project_commands import workspace_for
from plenum.core.repository.workspace import Workspace
from plenum.core.settings.model import Settings
from plenum.core.settings.places import project_folder
from plenum.core.settings.trust import project_is_trusted, trust, trust_project
from plenum.core.text.plain import one_line
from plenum.core.workflows.review.change.model import Version
from plenum.core.workflows.review.change.snapshot import commit_of_version

UNFIXABLE = "A fix is built by running the code."
FOREIGN = "This is someone else's code, and its setup would run with the network. Read it, then review it with --trust."


@dataclass(frozen=True)
class Access:
    workspace: Workspace | None = None
    why_not: str = ""


def accept_project(settings: Settings) -> list[str]:
    """`--trust`. Gives what there is to say about it."""
    _, untrusted = workspace_for(settings, project := project_folder())
    trust(project, untrusted)
    trust_project(project)
    return [one_line(f"Trusted: {command}") for command in untrusted]


def check_fixable(settings: Settings, barred: bool, auto: bool) -> None:
    """`--fix`: what would stop the build is said before the review is paid for."""
    if barred:
        raise BadInput(f"{UNFIXABLE} {FOREIGN}")
    if (untrusted := workspace_for(settings, project_folder())[1]) and auto:
        listed = "".join(f"\n  {one_line(command)}" for command in untrusted)
        raise BadInput(f"Building the fixes would run these commands:{listed}\nRead them, then pass --trust.")


def access(settings: Settings, version: Version, barred: bool) -> Access:
    """`barred`: the code is someone else's, and no trust that was given to the project reaches it."""
    if barred:
        return Access(why_not=FOREIGN)
    if not project_is_trusted(project := project_folder()):
        return Access(why_not="Pass --trust to let them run this project's commands and their own, in a sandbox.")
    try:
        workspace, untrusted = workspace_for(settings, project)
    except BadInput as error:
        return Access(why_not=one_line(str(error)))
    if workspace.no_sandbox:
        return Access(why_not=f"That needs a sandbox, and {workspace.no_sandbox}. See plenum doctor.")
    if untrusted:
        return Access(why_not=one_line(f"Pass --trust to accept the project's commands: {'; '.join(untrusted)}"))
    origin = workspace.origin.model_copy(update={"commit": commit_of_version(version)})
    return Access(workspace.model_copy(update={"origin": origin}))
