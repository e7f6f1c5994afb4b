"""From a review's findings to the order for the build that fixes them."""

import posixpath
import re

from plenum.core.workflows.review.finding import Finding
from plenum.core.workflows.review.handover import Fix, FixOrder, Proof
from plenum.core.workflows.review.state import Passes


def fix_order(passes: Passes, run: str, commit: str) -> FixOrder:
    """`commit` holds the version that was reviewed."""
    setup, chosen = passes.setup, [finding.id for finding in passes.to_fix()]
    earlier = tuple(each.fix for each in passes.earlier.closed)
    taken = {fix.proof.path: fix.proof.content for fix in earlier if fix.proof}
    fixes = [_fix(finding, taken) for finding in passes.findings.counted()]
    return FixOrder(
        review=run,
        base=setup.change.base or commit,
        commit=commit,
        fixes=tuple(fix for fix in fixes if fix.id in chosen),
        earlier=earlier,
        left=tuple(fix for fix in fixes if fix.id not in chosen),
        round=passes.round + 1,
        unasked=True,
        keeps_fixing=passes.keeps_fixing,
        auto=setup.auto,
        template=setup.template,
        intent=setup.intent,
        numbered=passes.findings.numbered,
        uncommitted=commit != setup.change.version.commit or bool(setup.fixed and setup.fixed.uncommitted),
        paths=setup.paths,
        excluded=setup.excluded,
    )


def _fix(finding: Finding, taken: dict[str, str]) -> Fix:
    report, place, trial = finding.gravest, finding.place, finding.trial
    proof = trial.proof if trial and (finding.reproduced or finding.carried) else None
    if proof and taken.setdefault(proof.path, proof.content) != proof.content:
        proof = _renamed(proof, finding.id)
    return Fix(
        id=finding.id,
        title=finding.title,
        severity=finding.severity,
        file=place.file,
        line=place.line,
        code=place.code,
        scenario=report.scenario,
        fix=report.fix,
        proof=proof,
        category=finding.category,
        found_by=tuple(finding.found_by),
    )


def _renamed(proof: Proof, id: str) -> Proof:
    """Reviewers work apart, so two may give their tests one name. The name's start and end are kept."""
    folder, name = posixpath.split(proof.path)
    stem, dot, ending = name.partition(".")
    new = re.sub(r"(_test|_spec)?$", rf"_{id}\1", stem, count=1)
    old = re.escape(name) if name in proof.command else rf"{re.escape(stem)}(?![\w/])"
    command = re.sub(rf"(?<![\w-]){old}", lambda found: new + found[0][len(stem) :], proof.command)
    return proof.model_copy(update={"path": posixpath.join(folder, new + dot + ending), "command": command})
