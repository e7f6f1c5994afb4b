"""From a plan's file to a gate that can start."""

from pathlib import Path

from plenum.core.engine.workflow import Start
from plenum.core.errors import BadInput, suggestion
from plenum.core.formats.plan import read_plan_file
from plenum.core.formats.plan.gate_profiles import GATE_PROFILES, choose_profile
from plenum.core.formats.profiles import Profiles
from plenum.core.repository.files import readable_root, repository_root
from plenum.core.repository.overview import about_project
from plenum.core.settings.places import project_folder
from plenum.core.text.plain import counted, one_line
from plenum.core.workflows.gate.setup import LEAD, ROLES, Setup, Version
from plenum.core.workflows.gate.workflow import plan_status


def new_gate(path: Path, profile: str | None = None) -> Start:
    """Raises `BadInput` for a plan that may never reach a lane."""
    file = read_plan_file(path)
    file.refuse_if_broken()
    chosen, reason = fitting = choose_profile(file.plan)
    if profile is not None:
        if (chosen := profile.strip().lower()) not in GATE_PROFILES:
            raise BadInput(f'There is no profile "{profile}". {suggestion(profile, GATE_PROFILES)}')
        if chosen != fitting[0]:
            reason = f"--profile overrides {fitting[0]}, which fits because {reason}"
    profiles = Profiles(project_folder())
    roles = {role: found for role in ROLES if (found := profiles.get(role))}
    root = _repository()
    setup = Setup(
        file=str(path),
        version=Version(text=file.text, plan=file.plan, problems=tuple(file.problems)),
        profile=chosen,
        reason=reason,
        overridden=chosen != fitting[0],
        briefs={role: found.prompt() for role, found in roles.items()},
        root=root,
        project=about_project(Path(root)) if root else "",
    )
    notices = [f"Profile {chosen}: {reason}.", *profiles.notices]
    if file.problems:
        problems = counted(len(file.problems), "problem")
        notices.append(f'Code found {problems}, so this plan will be blocked until it is revised. See "plenum check".')
    elif (earlier := plan_status(file.plan)).status != "neither":
        notices.append(earlier.why)
    models = {LEAD: "opus"} | {role: found.model for role, found in roles.items() if found.model}
    return Start("gate", one_line(file.plan.title), setup.model_dump(mode="json"), models, notices)


def _repository() -> str | None:
    """Any other folder may have nothing to do with the plan, and is not read."""
    root = repository_root(Path.cwd())
    try:
        return readable_root(str(root)) if (root / ".git").exists() else None
    except BadInput:
        return None
