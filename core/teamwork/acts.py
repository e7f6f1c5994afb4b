"""What the person can say to a crew. Every command takes effect at once, during a step too."""

from plenum.core.engine.commands import first_word, known_seat
from plenum.core.engine.workflow import Act, Command
from plenum.core.errors import BadInput, suggestion
from plenum.core.teamwork.model import ENDED, LEAD, Job
from plenum.core.teamwork.team import Team

NAMES = frozenset({"@", "reassign", "stop", "retry", "drop"})


def commands(team: Team) -> list[Command]:
    seats = list(team.teammates)
    unfinished = [id for id, job in team.jobs.items() if job.state != "done"]
    lost = [job.task.id for job in team.in_state("failed", "stuck")]
    offered = [Command("@", "@SEAT TEXT", "Send a teammate, or all, a message", [*seats, "all"], live=True)]
    if unfinished:
        offered += [
            Command("reassign", "/reassign TASK SEAT", "Give a task to another teammate", unfinished, live=True),
            Command("stop", "/stop SEAT", "Stop a teammate until you write to it", seats, live=True),
            Command("drop", "/drop TASK", "Give a task up, and go on without it", unfinished, live=True),
        ]
    if lost:
        offered.append(Command("retry", "/retry [TASK]", "Start failed or stuck tasks afresh", lost, live=True))
    return offered


def interpret(team: Team, command: str, text: str) -> Act:
    """For a command in `NAMES`. Raises `BadInput`."""
    word, rest = first_word(text)
    seats = list(team.teammates)
    if command == "@":
        everyone = word.casefold().rstrip(":,") == "all"
        to = [seat for seat in seats if seat != LEAD] or seats if everyone else [known_seat(word, seats)]
        if not rest:
            raise BadInput(f'Add the message, as in "@{word} look at the tests first".')
        return Act({"act": "message", "to": to, "text": rest}, f"told {'all' if everyone else to[0]}: {rest}")
    if command == "stop":
        seat = known_seat(text, seats)
        if team.teammates[seat].stopped:
            raise BadInput(f"{seat} is stopped already. A message sets it going again.")
        return Act({"act": "stop", "seat": seat}, f"stopped {seat}")
    if command == "retry":
        lost = [job.task.id for job in team.in_state("failed", "stuck") if word in ("", job.task.id, job.seat)]
        if not lost:
            raise BadInput(f'No failed or stuck task goes by "{word}". /retry alone takes them all.')
        return Act({"act": "retry", "tasks": lost}, f"retried {', '.join(lost)}")
    job = _job(team, word)
    if command == "drop":
        if job.state in ("done", "submitted", "failed"):
            raise BadInput(f"Task {job.task.id} is {job.state} already.")
        return Act({"act": "drop", "task": job.task.id}, f"dropped task {job.task.id}")
    seat = known_seat(rest.removeprefix("to "), seats)
    if problem := team.tasks.cannot_reassign(job.task.id, seat):
        raise BadInput(problem)
    return Act({"act": "reassign", "task": job.task.id, "to": seat}, f"gave task {job.task.id} to {seat}")


def _job(team: Team, typed: str) -> Job:
    """By its id, or by the name of the teammate who is on it."""
    theirs = (job for job in team.jobs.values() if job.seat == typed.removeprefix("@") and job.state not in ENDED)
    if job := team.jobs.get(typed.removeprefix("#")) or min(
        theirs, key=lambda job: job.state == "waiting", default=None
    ):
        return job
    problem = f'There is no task "{typed}".' if typed else "Name a task."
    raise BadInput(f"{problem} {suggestion(typed, team.jobs)}")
