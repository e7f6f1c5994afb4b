"""From the words after `plenum review` to the start of a run. Whatever is wrong is found here, before any call."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from plenum.core.engine.workflow import Start
from plenum.core.repository.instructions import instructions
from plenum.core.repository.strict_git import Git
from plenum.core.settings.model import Settings
from plenum.core.settings.places import project_folder
from plenum.core.teamwork.templates.library import Library
from plenum.core.teamwork.templates.model import ReviewTemplate
from plenum.core.text.plain import counted, one_line
from plenum.core.workflows.review.access import accept_project, access, check_fixable
from plenum.core.workflows.review.built_by import intent_behind
from plenum.core.workflows.review.change.capture import capture
from plenum.core.workflows.review.change.model import Version
from plenum.core.workflows.review.change.requests import REQUEST
from plenum.core.workflows.review.change.target import Target, find_target
from plenum.core.workflows.review.change.version import VersionTree
from plenum.core.workflows.review.dismissals import load_dismissals
from plenum.core.workflows.review.handover import Fix, FixOrder, Intent
from plenum.core.workflows.review.locating import Locator, Place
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
    trust: bool = False
    fix: bool = False
    auto: bool = False
    """Nobody is there to answer."""


def new_review(what: Sequence[str], settings: Settings, flags: ReviewFlags = ReviewFlags()) -> Start:
    """`what` is nothing; or a revision, `A..B` or `--staged`, with paths to keep to; or paths to review whole."""
    target = find_target(what, Path.cwd())
    order, changed = flags.fixed, list[str]()
    if order:
        changed = Git(target.root).listed("diff-tree", "-r", "-z", "--name-only", order.commit, target.head or "HEAD")
        target = replace(target, paths=order.paths and (*order.paths, *changed), excluded=order.excluded)
    library = Library(project_folder())
    reviewers = library.roles(library.of_sort(flags.template or "review", ReviewTemplate), settings)
    change = capture(target)
    barred = not flags.trust and any(map(REQUEST.fullmatch, what))
    notices = [*library.profiles.notices, *(accept_project(settings) if flags.trust else ())]
    if flags.fix:
        check_fixable(settings, barred, flags.auto)
    running, audit, tree = (
        access(settings, change.version, barred),
        flags.audit or flags.fix,
        VersionTree(change.version),
    )
    locator = Locator(change, tree.text_or_none)
    earlier = order.findings if order else ()
    followed = ((each, locator.follow(each.place)) for each in load_dismissals(target.root))
    setup = Setup(
        change=change,
        reviewers=tuple(reviewers),
        lead=library.lead(settings),
        audit=audit,
        dismissals=tuple(each.model_copy(update={"place": place}) for each, place in followed if place),
        request=flags.request,
        prompt=settings.prompt,
        check_in=settings.check_in,
        instructions=_instructions(target),
        intent=flags.intent or intent_behind(target),
        workspace=running.workspace,
        not_running=running.why_not,
        barred=barred,
        keeps_fixing=order.keeps_fixing if order else flags.fix,
        auto=order.auto if order else flags.auto,
        template=flags.template,
        paths=target.paths,
        excluded=target.excluded,
        branch=what[0].rpartition("..")[2] if what and (order or flags.intent) else None,
        fixed=order,
        places={fix.id: _place_now(fix, locator, tree) for fix in earlier},
        unchanged=bool(order) and set(changed) <= {fix.proof.path for fix in earlier if fix.proof},
    )
    if skipped := [f"{each.path} ({each.why})" for each in change.skipped]:
        more = f", and {len(skipped) - _MOST_NAMED:,} more" if skipped[_MOST_NAMED:] else ""
        notices.append(one_line(f"Left out: {', '.join(skipped[:_MOST_NAMED])}{more}."))
    if (calls := len(Passes(setup.model_copy(update={"fixed": None})).shares)) >= _MANY_CALLS:
        largest = max(change.files, key=lambda file: sum(len(row) for hunk in file.hunks for row in hunk.lines))
        notices.append(
            one_line(
                f"This is a large change: reading it takes at least {counted(calls, 'call')}{' a pass' * audit}. "
                f"Its largest file is {largest.path}. Narrow it with paths or --exclude, or cap it with --budget."
            )
        )
    title = one_line(f"{'Audit' if audit else 'Review'} of {change.what}")[:200]
    roles = {role.seat: role.model for role in (*setup.reviewers, setup.lead)}
    return Start("review", title, setup.model_dump(mode="json"), roles, notices)


def _instructions(target: Target) -> str:
    """From before the change, which so cannot instruct its own reviewers."""
    commit = target.head if target.whole else target.base
    return instructions(VersionTree(Version(root=str(target.root), commit=commit)).text_or_none)


def _place_now(fix: Fix, locator: Locator, tree: VersionTree) -> Place:
    """Where its code has been edited, whatever now stands at that line."""
    before = Place(file=fix.file, line=fix.line, end_line=fix.line + fix.code.count("\n"), code=fix.code)
    if place := locator.follow(before):
        return place
    if not (text := tree.text_or_none(fix.file)):
        return before.model_copy(update={"removed": True})
    lines = text.removesuffix("\n").split("\n")
    at = min(fix.line, len(lines))
    return Place(file=fix.file, line=at, end_line=at, code=lines[at - 1][:500])
