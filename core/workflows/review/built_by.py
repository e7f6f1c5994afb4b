"""The plan behind a branch that Plenum built, for a review that was started by hand."""

from contextlib import closing

from plenum.core.errors import BadInput
from plenum.core.journal.store import Store
from plenum.core.repository.git import git_line
from plenum.core.settings.places import data_folder
from plenum.core.workflows import read_run
from plenum.core.workflows.review.change.target import Target
from plenum.core.workflows.review.handover import HasIntent, Intent


def intent_behind(target: Target) -> Intent | None:
    """Only if the change is all that the build made, and no more: a part cannot be held to the whole plan."""
    if target.whole or target.paths or not target.head:
        return None
    trailer = "--format=%(trailers:key=Plenum-Run,valueonly)"
    if not (id := (git_line(target.root, "log", "-1", "--no-show-signature", trailer, target.head) or "").strip()):
        return None
    with closing(Store(data_folder())) as store:
        try:
            run = read_run(store, store.find(id))
        except BadInput:
            return None
    if not isinstance(build := run.workflow, HasIntent):
        return None
    built = run.summary()
    if [each["commit"] for each in built["branches"]] != [target.head]:
        return None
    # A build of fixes starts from the work that was planned, so its own commits are only a part.
    whole = (built["base"] == target.base) != bool(built["fixes"])
    return build.intent() if whole else None
