"""From the words after `plenum review` to the start of a run. Whatever is wrong is found here, before any call."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from plenum.core.engine.workflow import Start
from plenum.core.settings.model import Settings
from plenum.core.settings.places import project_folder
from plenum.core.teamwork.templates.library import Library
from plenum.core.teamwork.templates.model import ReviewTemplate
from plenum.core.text.plain import counted, one_line
from plenum.core.workflows.review.change.capture import capture
from plenum.core.workflows.review.change.target import find_target
from plenum.core.workflows.review.change.version import VersionTree
from plenum.core.workflows.review.dismissals import load_dismissals
from plenum.core.workflows.review.handover import FixOrder, Intent
from plenum.core.workflows.review.locating import Locator
from plenum.core.workflows.review.setup import Setup
from plenum.core.workflows.review.state import Passes

_MOST_NAMED = 10
_MANY_CALLS = 9


@dataclass(frozen=True)
class ReviewFlags:
    template: str | None = None
    """`review` if left out."""
    audit: bool = False
    request: str = ""
    """What the person asked of `plenum team`."""
    intent: Intent | None = None
    """What the build that made this change was to do."""
    fixed: FixOrder | None = None
    """The order that the build under review carried out."""


def new_review(what: Sequence[str], settings: Settings, flags: ReviewFlags = ReviewFlags()) -> Start:
    """`what` is nothing; or a revision, `A..B` or `--staged`, with paths to keep to; or paths to review whole."""
    target = find_target(what, Path.cwd())
    library = Library(project_folder())
    reviewers = library.roles(library.of_sort(flags.template or "review", ReviewTemplate), settings)
    change = capture(target)
    locator = Locator(change, VersionTree(change.version).text_or_none)
    followed = ((each, locator.follow(each.place)) for each in load_dismissals(target.root))
    setup = Setup(
        change=change,
        reviewers=tuple(reviewers),
        lead=library.lead(settings),
        audit=flags.audit,
        dismissals=tuple(each.model_copy(update={"place": place}) for each, place in followed if place),
        request=flags.request,
        prompt=settings.prompt,
        check_in=settings.check_in,
    )
    notices = list(library.profiles.notices)
    if skipped := [f"{each.path} ({each.why})" for each in change.skipped]:
        more = f", and {len(skipped) - _MOST_NAMED:,} more" if skipped[_MOST_NAMED:] else ""
        notices.append(one_line(f"Left out: {', '.join(skipped[:_MOST_NAMED])}{more}."))
    if (calls := len(Passes(setup).shares)) >= _MANY_CALLS:
        largest = max(change.files, key=lambda file: sum(len(row) for hunk in file.hunks for row in hunk.lines))
        notices.append(
            one_line(
                f"This is a large change: reading it takes at least {counted(calls, 'call')}{' a pass' * flags.audit}. "
                f"Its largest file is {largest.path}. Narrow it with paths or --exclude, or cap it with --budget."
            )
        )
    title = one_line(f"{'Audit' if flags.audit else 'Review'} of {change.what}")[:200]
    roles = {role.seat: role.model for role in (*setup.reviewers, setup.lead)}
    return Start("review", title, setup.model_dump(mode="json"), roles, notices)
