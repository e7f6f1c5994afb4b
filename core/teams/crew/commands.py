"""What the person can say to a crew. Every command takes effect at once, during a step too."""

from plenum.core.engine.lines import first_word, known_seat
from plenum.core.engine.workflow import Act, Command
from plenum.core.errors import BadInput, suggestion
from plenum.core.teams.crew.crew import Crew
from plenum.core.teams.crew.model import ENDED, LEAD, Job

NAMES = frozenset({"@", "reassign", "stop", "retry", "drop"})


def commands(crew: Crew) -> list[Command]:
    seats = list(crew.mates)
    unfinished = [id for id, job in crew.jobs.items() if job.state != "done"]
    lost = [job.task.id for job in crew.in_state("failed", "stuck")]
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


def interpret(crew: Crew, command: str, text: str) -> Act:
    """For a command in `NAMES`. Raises `BadInput`."""
    word, rest = first_word(text)
    seats = list(crew.mates)
    if command == "@":
        everyone = word.casefold().rstrip(":,") == "all"
        to = [seat for seat in seats if seat != LEAD] or seats if everyone else [known_seat(word, seats)]
        if not rest:
            raise BadInput(f'Add the message, as in "@{word} look at the tests first".')
        return Act({"act": "message", "to": to, "text": rest}, f"told {'all' if everyone else to[0]}: {rest}")
    if command == "stop":
        seat = known_seat(text, seats)
        if crew.mates[seat].stopped:
            raise BadInput(f"{seat} is stopped already. A message sets it going again.")
        return Act({"act": "stop", "seat": seat}, f"stopped {seat}")
    if command == "retry":
        lost = [job.task.id for job in crew.in_state("failed", "stuck") if word in ("", job.task.id, job.seat)]
        if not lost:
            raise BadInput(f'No failed or stuck task goes by "{word}". /retry alone takes them all.')
        return Act({"act": "retry", "tasks": lost}, f"retried {', '.join(lost)}")
    job = _job(crew, word)
    if command == "drop":
        if job.state in ("done", "submitted", "failed"):
            raise BadInput(f"Task {job.task.id} is {job.state} already.")
        return Act({"act": "drop", "task": job.task.id}, f"dropped task {job.task.id}")
    seat = known_seat(rest.removeprefix("to "), seats)
    if problem := crew.tasks.cannot_reassign(job.task.id, seat):
        raise BadInput(problem)
    return Act({"act": "reassign", "task": job.task.id, "to": seat}, f"gave task {job.task.id} to {seat}")


def _job(crew: Crew, typed: str) -> Job:
    """By its id, or by the name of the teammate who is on it."""
    theirs = (job for job in crew.jobs.values() if job.seat == typed.removeprefix("@") and job.state not in ENDED)
    if job := crew.jobs.get(typed.removeprefix("#")) or min(
        theirs, key=lambda job: job.state == "waiting", default=None
    ):
        return job
    problem = f'There is no task "{typed}".' if typed else "Name a task."
    raise BadInput(f"{problem} {suggestion(typed, crew.jobs)}")
