"""The checks on files: owners are apart, a task writes its owner's files, and tasks that run together share none."""

import itertools
from collections import defaultdict
from collections.abc import Iterator

from plenum.core.errors import BadInput
from plenum.core.formats.plan.model import Plan, Task
from plenum.core.formats.plan.problem import Problem
from plenum.core.graph import precedence, topological_order
from plenum.core.repository.globs import FileSet, Reservations, normal_path
from plenum.core.repository.globs.overlap import Allowance
from plenum.core.repository.globs.syntax import fold


def is_pattern(file: str) -> bool:
    """Brackets alone make no pattern, since web frameworks name files with them."""
    return "*" in file or file.endswith("/")


def owner_problems(plan: Plan) -> list[Problem]:
    problems = []
    patterns: list[tuple[tuple[str | int, ...], str]] = [
        (("owners", owner, at), pattern) for owner, owned in plan.owners.items() for at, pattern in enumerate(owned)
    ]
    for index, task in enumerate(plan.tasks):
        patterns += [(("tasks", index, "files", at), file) for at, file in enumerate(task.files) if is_pattern(file)]
    for where, pattern in patterns:
        try:
            FileSet([pattern])
        except BadInput as error:
            problems.append(Problem("WB-03", error.problem, where, fatal=True))
    try:
        overlaps = [] if problems else Reservations(plan.owners).overlaps()
    except BadInput as error:
        return [Problem("WB-03", error.problem, ("owners",), fatal=True)]
    return problems + [Problem("WB-03", str(one), ("owners", one.owners[1]), fatal=True) for one in overlaps]


def file_problems(plan: Plan) -> list[Problem]:
    """The graph and the owners must be sound."""
    allowance = Allowance()
    try:
        return [*_unowned(plan, allowance), *_shared(plan, allowance)]
    except BadInput:
        text = "The patterns under the tasks' files are too intricate to compare. Name the files themselves."
        return [Problem("WB-03", text, ("tasks",))]


def _path(file: str) -> str | None:
    return normal_path(file.replace("\\", "/"))


def _unowned(plan: Plan, allowance: Allowance) -> Iterator[Problem]:
    reservations = Reservations(plan.owners)

    def stray(file: str, owned: FileSet) -> str | None:
        if is_pattern(file):
            return FileSet([file]).outside(owned, allowance)
        return None if (path := _path(file)) is None or path in owned else path

    for index, task in enumerate(plan.tasks):
        texts = [
            f"Task {task.id} writes {file}, which is outside the repository. Write it from the repository's root."
            for file in task.files
            if _path(file) is None and not is_pattern(file)
        ]
        owners = reservations.owners
        if task.owner:
            strays = filter(None, (stray(file, owners[task.owner]) for file in task.files))
            texts += [_not_theirs(task, path, reservations.owner_of(path)) for path in strays]
        elif owners and all(any(stray(file, owned) for file in task.files) for owned in owners.values()):
            texts.append(f"Task {task.id} has no owner, and no one owner may write all its files. Split it.")
        yield from (Problem("WB-03", text, ("tasks", index, "files"), (task.id,)) for text in texts)


def _not_theirs(task: Task, path: str, owner: str | None) -> str:
    if owner:
        return f"Task {task.id} is {task.owner}'s, but {path} belongs to {owner}. Give that file to a task of {owner}."
    return f"Task {task.id} writes {path}, which nobody owns. Add it to {task.owner}'s patterns; a folder ends in /**."


def _shared(plan: Plan, allowance: Allowance) -> Iterator[Problem]:
    graph = plan.graph()
    before, index = precedence(graph), {id: at for at, id in enumerate(graph)}
    writers: defaultdict[str, dict[str, str]] = defaultdict(dict)
    wide: dict[str, FileSet] = {}
    for id in topological_order(graph):
        files = plan.tasks[index[id]].files
        for path in filter(None, (_path(file) for file in files if not is_pattern(file))):
            writers[fold(path)][id] = path
        if patterns := [file for file in files if is_pattern(file)]:
            wide[id] = FileSet(patterns)

    def together(first: str, second: str) -> bool:
        return first != second and not before(first, second) and not before(second, first)

    # A file's writers are in order, so if each follows the one before it, no two can meet.
    clashes = [(*pair, paths[pair[1]]) for paths in writers.values() for pair in itertools.pairwise(paths)]
    clashes += [
        (id, *writer) for id in wide for path in writers if path in wide[id] for writer in writers[path].items()
    ]
    for first, second in itertools.combinations(wide, 2):
        if together(first, second) and (shared := wide[first].shared_with(wide[second], allowance)):
            clashes.append((first, second, shared[0]))
    reported = set()
    for first, second, path in clashes:
        if together(first, second) and second not in reported:
            reported.add(second)
            text = f"Tasks {first} and {second} may run together, and both write {path}. Make one depend on the other."
            yield Problem("SH-04", text, ("tasks", index[second], "files"), (first, second))
