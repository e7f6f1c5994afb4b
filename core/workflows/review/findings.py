"""The findings of one run: how reports, verdicts, rulings and dismissals change them."""

from collections.abc import Mapping, Sequence

from plenum.core.values import Json
from plenum.core.workflows.review.finding import (
    Dismissal,
    Finding,
    Report,
    Ruling,
    Unverified,
    Vote,
    alike,
    rank,
    ranked,
)
from plenum.core.workflows.review.locating import Place


class Findings:
    def __init__(self, earlier: Sequence[Dismissal], numbered: int = 0) -> None:
        self.by_id: dict[str, Finding] = {}
        self.unverified: list[Unverified] = []
        self.dismissed: dict[str, Dismissal] = {}
        """By this run."""
        self.restored: list[str] = []
        """The ids of earlier runs' dismissals that this run took back."""
        self._earlier = earlier
        self.numbered, self._set_aside = numbered, 0

    def counted(self) -> list[Finding]:
        return ranked([finding for finding in self.by_id.values() if finding.counts])

    def serious(self) -> list[Finding]:
        return [finding for finding in self.by_id.values() if finding.serious]

    def standing(self, standing: str) -> list[Finding]:
        return ranked([finding for finding in self.by_id.values() if finding.standing == standing])

    def take_reports(
        self, seat: str, given: Sequence[Json], number: int, first_try: Mapping[Report, Finding | Unverified] = {}
    ) -> dict[Report, Finding | Unverified]:
        """`number` is the pass. Each item of `given` has been through the quote check.

        A second try can mend what was unverified in the first, but cannot make it vanish.
        """
        taken = dict[Report, Finding | Unverified]()
        for each in given:
            report, found = report_of(seat, each), each.get("found") or {}
            if report in first_try:
                continue
            earlier = (it for it in first_try.values() if isinstance(it, Unverified) and it in self.unverified)
            before = next((it for it in earlier if _is_again(it.report, report)), None)
            if tested := _tested_before(report, first_try):
                taken[report] = tested
            elif "place" in found:
                place = Place.model_validate(found["place"])
                taken[report] = self._merge(report, place, number, [*taken.values(), *first_try.values()])
                self.unverified = [it for it in self.unverified if it is not before]
            elif not before:
                taken[report] = self._set_apart(report, found.get("why", "it quotes no code"))
        return taken

    def take_verdict(self, seat: str, given: Json) -> Finding | None:
        finding = self.by_id.get(given["finding"])
        if not finding or given["verdict"] == "unsure" or seat in finding.found_by:
            return None
        finding.votes[seat] = Vote(given["verdict"] == "agree", given["reason"])
        return finding

    def take_rulings(self, given: Sequence[Json]) -> list[Finding]:
        ruled = {each["finding"]: each for each in given if each["finding"] in self.by_id}
        for id, each in ruled.items():
            self.by_id[id].ruling = Ruling(each["ruling"] == "uphold", each["reason"], each["regrade"])
        for id, each in ruled.items():
            if original := self.by_id.get(each["same_as"] or ""):
                self._fold(self.by_id[id], original)
        return [self.by_id[id] for id in ruled if id in self.by_id]

    def reopen(self, finding: Finding) -> None:
        """One of an earlier review, under the id that it had."""
        self.by_id[finding.id], self.numbered = finding, max(self.numbered, int(finding.id[1:]))
        finding.dismissal = self._dismissal_of(finding)

    def dismiss(self, finding: Finding, dismissal: Dismissal) -> None:
        finding.dismissal = self.dismissed[dismissal.id] = dismissal

    def restore(self, finding: Finding) -> None:
        while dismissal := finding.dismissal:
            if not self.dismissed.pop(dismissal.id, None):
                self.restored.append(dismissal.id)
            finding.dismissal = self._dismissal_of(finding)

    def _merge(self, report: Report, place: Place, number: int, beside: Sequence[object]) -> Finding:
        same = (it for it in self.by_id.values() if it.is_same(report, place, any(it is one for one in beside)))
        if finding := next(same, None):
            before = rank(finding.gravest.severity), finding.security, finding.category
            finding.reports.append(report)
            if before != (rank(finding.gravest.severity), finding.security, finding.category):
                # What was ruled on, or dismissed, was a lesser claim than this.
                finding.ruling, finding.sent_to, finding.found_in = None, set(), number
                finding.dismissal = self._dismissal_of(finding)
            return finding
        self.numbered += 1
        finding = self.by_id[f"f{self.numbered}"] = Finding(f"f{self.numbered}", place, [report], number)
        finding.dismissal = self._dismissal_of(finding)
        return finding

    def _set_apart(self, report: Report, why: str) -> Unverified:
        if again := next((each for each in self.unverified if each.report == report), None):
            return again
        self._set_aside += 1
        self.unverified.append(Unverified(f"u{self._set_aside}", report, why))
        return self.unverified[-1]

    def _fold(self, copy: Finding, original: Finding) -> None:
        """Calling a finding a duplicate is no way round the rule that keeps security findings."""
        near = copy.place.overlaps(original.place) if copy.security else copy.place.file == original.place.file
        if copy is not original and near and original.counts and not copy.dismissal:
            original.reports += copy.reports
            original.also += [copy.place, *copy.also]
            original.votes = copy.votes | original.votes
            original.attach(copy.trial)
            del self.by_id[copy.id]

    def _dismissal_of(self, finding: Finding) -> Dismissal | None:
        holding = (each for each in (*self.dismissed.values(), *self._earlier) if each.id not in self.restored)
        return next((each for each in holding if finding.is_dismissed_by(each)), None)


def report_of(seat: str, given: Json) -> Report:
    return Report(seat=seat, **{name: given[name] for name in Report.model_fields if name != "seat"})


def _tested_before(report: Report, first_try: Mapping[Report, Finding | Unverified]) -> Finding | None:
    """The finding whose test was sent back, and which comes again in other words."""
    same = (it for first, it in first_try.items() if (first.title, first.file) == (report.title, report.file))
    return next((it for it in same if isinstance(it, Finding) and it.trial), None)


def _is_again(first: Report, second: Report) -> bool:
    """The same report, and no milder."""
    return alike(first.title, second.title, 0.3) and rank(second.severity) <= rank(first.severity)
