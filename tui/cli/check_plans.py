"""`plenum check` of a plan, a profile, a template or a reservations file."""

import os
import re
import shlex
from collections.abc import Callable
from pathlib import Path

from plenum.core.errors import BadInput
from plenum.core.formats.documents.kinds import kind_of
from plenum.core.text.files import read_text
from plenum.core.text.plain import counted, one_line, printable
from plenum.tui.cli.printing import print_json, remark

_PLAN_KEYS = {"tasks", "owners", "acceptance", "hypothesis", "out_of_scope"}
_FRAMING_KEYS = {"question", "options", "criteria", "perspectives", "context", "constraints"}
_PROFILE_KEYS = {"role", "prompt_fragment", "file_ownership"}
_TEMPLATE_KEYS = {"teammates", "stages", "runs"}
_WORK = re.compile(r"(?i)[\W\d]*(?:tasks?|steps?|phases?|milestones?|work breakdown|to.?dos?)\b")
_KEY = re.compile(r"""^([ \t]*)["']?([\w-]+)["']?[ \t]*:""", re.MULTILINE)


def checker_for(file: str) -> Callable[[Path, bool], int] | None:
    """A file is told by its keys, even if it does not parse, so that its faults are said in the right terms."""
    path = Path(file)
    if os.path.isdir(file) or (os.path.isfile(file) and kind_of(path)):  # noqa: PTH112, PTH113
        from plenum.tui.cli.check_evidence import check_evidence

        return check_evidence
    if not os.path.isfile(file):  # noqa: PTH113 (Path's raises for a question too long to be a name)
        return check_plan if path.parts[:-1] == ("sample_decisions", "plans") else None
    if path.suffix.lower() in (".md", ".markdown", ".rst", ".adoc"):
        if "agents" in path.absolute().parts[-3:-1] and ".claude" in path.absolute().parts:
            return check_profile
        return point_to_plan if _is_a_plan_in_prose(path) else None
    text = read_text(path)
    found = _KEY.findall(re.sub(r"[{,]\s*", "\n", text) if text.lstrip().startswith("{") else text)
    outermost = min((len(indent) for indent, _ in found), default=0)
    keys = {key.lower() for indent, key in found if len(indent) == outermost}
    if path.stem.lower().startswith("reservations") and "tasks" not in keys:
        return check_reservations
    if keys & _TEMPLATE_KEYS or path.absolute().parts[-3:-1] == (".plenum", "templates"):
        return check_template
    if "tasks" in keys or not keys & _FRAMING_KEYS:
        if keys & _PLAN_KEYS or (keys and path.stem.lower() == "plan"):
            return check_plan
        if keys & _PROFILE_KEYS:
            return check_profile
        if path.suffix.lower() == ".json" and "title" not in keys:
            return check_reservations
    return None


def _is_a_plan_in_prose(path: Path) -> bool:
    """It lists work or is called a plan, and neither asks a question nor records a decision."""
    from plenum.core.formats.framing.outline import outline, scan

    text = read_text(path)
    sections = outline(scan(re.sub(r"(?m)^=+(?= )", lambda marks: "#" * len(marks[0]), text).splitlines()))
    headings = [section.heading for section in sections if section.heading]
    roles = {section.role for section in sections}
    if roles & {"question", "options", "alternatives", "outcome", "perspectives"} or "?" in "".join(headings[:1]):
        return False
    if re.search(r"(?im)^(?:question:|#+ (?:motivation|abstract)|PEP: )", text):
        return False
    named = re.search(r"(?i)(?<![a-z])(?:plan|roadmap)(?![a-z])", f"{path.stem} {''.join(headings[:1])}")
    work = any(map(_WORK.match, headings)) or re.search(r"(?m)^ *[-*+] \[[ xX]\] ", text)
    return bool(named and work) or ("?" not in text and bool(work or (named and headings[1:])))


def point_to_plan(path: Path, as_json: bool) -> int:
    fix = f"Turn it into one that can be checked and gated with: plenum plan {shlex.quote(str(path))}"
    raise BadInput(f'This is a plan in prose. {fix}\nIf it is a framing, give it a "Question" heading.', str(path))


def check_plan(path: Path, as_json: bool) -> int:
    from plenum.core.formats.plan import read_plan_file
    from plenum.core.formats.plan.gate_profiles import choose_profile
    from plenum.core.formats.plan.model import json_id

    file = read_plan_file(path)
    plan, problems = file.plan, [file.located(problem) for problem in file.problems]
    profile, reason = choose_profile(plan)
    critical = [] if any(problem.fatal for problem in file.problems) else plan.critical_path()
    if as_json:
        head = {"kind": "plan", "title": plan.title, "profile": profile, "profile_reason": reason}
        tasks = {"tasks": len(plan.tasks), "critical_path": [json_id(id) for id in critical]}
        print_json(head | tasks | {"problems": problems})
    else:
        days = sum(task.days for task in plan.tasks if task.id in critical)
        estimated = any("days" in task.model_fields_set for task in plan.tasks)
        length = f"{days:g} day{'' if days == 1 else 's'}" if estimated else counted(len(critical), "task")
        facts = {
            "Tasks": f"{len(plan.tasks)}, for {counted(len(plan.owners), 'owner')}",
            "Profile": f"{profile}: {reason}",
            "Critical path": critical and f"{' → '.join(critical)} ({length})",
            "Code checks": counted(len(problems), "problem") if problems else "all hold",
        }
        _print(f"Plan: {one_line(plan.title)}", *(f"  {name:<15}{fact}" for name, fact in facts.items() if fact))
    for problem in problems:
        remark(problem)
    return BadInput.exit_code if problems else 0


def check_profile(path: Path, as_json: bool) -> int:
    from plenum.core.formats.profiles import Profiles, read_profile
    from plenum.core.repository.globs import FileSet
    from plenum.core.settings.places import project_folder

    profiles = Profiles(project_folder())
    others = len(profiles.notices)
    profile = profiles.with_skills(read_profile(path))
    try:
        FileSet(profile.file_ownership)
    except BadInput as error:
        raise BadInput(error.problem, str(path)) from None
    warnings = profiles.notices[others:]
    if as_json:
        fields = profile.model_dump(mode="json", exclude={"skill_texts"})
        print_json({"kind": "profile", **fields, "prompt": profile.prompt(), "warnings": warnings})
    else:
        _print(f"Profile: {profile.role}", f"  Model  {profile.model or 'chosen by the run'}", "", profile.prompt())
    for warning in warnings:
        remark(warning)
    return 0


def check_template(path: Path, as_json: bool) -> int:
    from plenum.core.settings.load import load_settings
    from plenum.core.settings.places import project_folder
    from plenum.core.teamwork.templates.library import Library

    library, settings = Library(project_folder()), load_settings()
    template = library.read(path)
    roles = {role.seat: role for role in library.roles(template, settings)}
    warnings = library.profiles.notices
    if as_json:
        roster = [{"seat": seat, "model": role.model, "reason": role.reason} for seat, role in roles.items()]
        print_json({"kind": "template", **template.model_dump(mode="json"), "roster": roster, "warnings": warnings})
    else:
        seats = (f"  {seat}: {role.profile.role}, on {role.model} ({role.reason})" for seat, role in roles.items())
        stages = enumerate(template.stages if template.runs == "stages" else (), 1)
        steps = (f"  {number}. {one_line(stage.title)} ({stage.does})" for number, stage in stages)
        _print(f"Template: {template.name}, runs {template.runs}", *seats, *steps)
    for warning in warnings:
        remark(warning)
    return 0


def check_reservations(path: Path, as_json: bool) -> int:
    from plenum.core.repository.globs import read_reservations

    owners = {owner: files.patterns for owner, files in read_reservations(path).owners.items()}
    if as_json:
        print_json({"kind": "reservations", "owners": owners, "problems": []})
    else:
        rows = (f"  {owner}: {', '.join(patterns)}" for owner, patterns in owners.items())
        _print("Reservations: no path can have two owners", *rows)
    return 0


def _print(*lines: str) -> None:
    print(printable("\n".join(lines)), flush=True)
