"""What the one-page record says, in as many words as there is room for. It is all plain text."""

import re
from collections.abc import Sequence

from plenum.core.formats.framing.model import Option
from plenum.core.frozen import frozen
from plenum.core.workflows.debate.claims import Challenge, Claim, Quote, answered
from plenum.core.workflows.debate.record_ids import Ids
from plenum.core.workflows.debate.state import State, is_hybrid
from plenum.core.workflows.debate.turning import strongest, turnings
from plenum.core.workflows.debate.verdict import Verdict, dissenters, scores_differ

SIZES = ((8, 50), (6, 40), (5, 35), (4, 30), (3, 25), (3, 18), (2, 18), (2, 12), (1, 12), (1, 6))
"""Entries in a list and words in an entry, from the most generous to the least."""
_OPENER = re.compile(
    r"^(It|Its|The|An|If|In|On|We|Our|This|They|No|Only|With|Every|Each|At)(?= [a-z\d])|^(In|On|At|If) "
)


@frozen
class Page:
    state: State
    verdict: Verdict
    chosen: str | None
    ids: Ids
    entries: int
    words: int

    def own(self, text: str) -> str:
        """What people decided is never cut."""
        return self.ids.explained(text)

    def short(self, text: str, times: int = 1) -> str:
        return _clipped(self.ids.replaced(text), times * self.words)

    def name(self, option: str) -> str:
        name = self.state.options[option].name
        return _clipped(self.ids.replaced(name), 14) if is_hybrid(option) else name

    def deciders(self) -> str:
        """The front matter names them all."""
        return self._names(self.state.decision.deciders if self.state.decision else ())

    def actions(self) -> list[str]:
        return [f"{it.owner}, by {it.due}: {self.own(it.text)}" for it in self.state.actions]

    def rationale(self) -> str:
        return self.short(self._synthesis("rationale")[0], 3) if self._synthesis("rationale") else ""

    def people_vote(self) -> str:
        if not self.state.polls:
            return ""
        poll = self.state.polls[-1]
        counts = [f"{count} for {option}" for option, count in poll.counts.items()]
        counts += [f"{len(poll.abstained)} abstained"] * bool(poll.abstained)
        missing = f" No vote from {self._names(poll.missing)}." if poll.missing else ""
        late = f" They voted before {self.chosen} was proposed." if self.chosen and not self._polled else ""
        return f"{', '.join(counts)}.{missing}{late}"

    def seats_vote(self) -> str:
        tally, verdict = self.state.tally(), self.verdict
        firsts = sorted(filter(tally.support, self.state.options), key=tally.support, reverse=True)
        counts = ", ".join(f"{tally.support(option)} of {tally.seats} for {option}" for option in firsts) or "No vote"
        if not verdict.option:
            return f"{counts}. They recommend nothing."
        other = f", not {self.chosen}" if verdict.option != self.chosen else ""
        return f"{counts}. They recommend {verdict.option}{other}, with {verdict.confidence} confidence."

    def dissent(self) -> list[str]:
        """Those who asked to have theirs recorded come first."""
        recorded = [f"{by} dissents: {self.short(text)}" for by, text in self.state.dissents[: self.entries]]
        rest = list(dict.fromkeys(by for by, _ in self.state.dissents[self.entries :]))
        return [*recorded, *([f"So do, in the minutes: {self._names(rest)}"] if rest else []), *self._outvoted()]

    def _outvoted(self) -> list[str]:
        """Each in their own words while there is room, and else by option."""
        people = self.state.polls[-1].dissent(self.chosen) if self._polled else []
        seats = [(f"{seat} (AI)", *own) for seat, own in dissenters(self.state, self.chosen).items()]
        if len(people) + len(seats) <= self.entries:
            return [
                f"{who}, for {self._named(option)}{f': {self.short(reason)}' if reason else ''}"
                for who, option, reason in people + seats
            ]
        lines = []
        for option in self.state.options:
            sides = [[one for one in side if one[1] == option] for side in (people, seats)]
            if names := [self._names([who for who, _, _ in side]) for side in sides if side]:
                reasons = [(who, reason) for side in sides for who, _, reason in side if reason]
                said = [f' {who}: "{self.short(reason)}"' for who, reason in reasons[: self.entries // 2]]
                lines.append(f"For {self._named(option)}: {'; '.join(names)}.{''.join(said)}")
        return lines

    def blocking(self) -> str:
        return " ".join(self._few([self._point(claim) for claim in self.state.blocking(self.chosen) if self.chosen], 3))

    def options(self) -> list[Option]:
        """The user's own are whole, since they are read back as a framing."""
        return [
            it
            if it in self.state.framing.options
            else it.model_copy(update={"name": self.name(it.id), "detail": self._detail(it)})
            for it in self.state.options.values()
        ]

    def turnings(self) -> list[str]:
        turned = [
            f"{self._point(cause)} {_clipped(turning.moved_plainly(len(self.state.voters)), 2 * self.words)}."
            for turning in turnings(self.state, self.chosen)
            if (cause := turning.cause) and (isinstance(cause, Challenge) or cause.survives)
        ]
        return turned[: (self.entries + 1) // 2]

    def open_questions(self) -> list[str]:
        return self._few(
            [
                f"{self.short(it.text, 2)} The answer could change the vote of {self._names(list(it.hanging))}."
                for it in self.state.open_questions()
            ]
        )

    def doubts(self) -> list[str]:
        state, absent = self.state, self.state.absent()
        doubts = self._few([f"Said against every option: {self._point(it)}" for it in state.against_all()], 2)
        if absent:
            doubts.append(f"Absent from the last vote: {', '.join(absent)}. {self.short(next(iter(absent.values())))}")
        if lost := [(seat, part) for seat, part in state.lost() if part != absent.get(seat)]:
            seats = ", ".join(dict(lost))
            doubts.append(f"Part of what {seats} said could not be read: {self.short(lost[0][1])}")
        if unused := [f"{file}, of {seat}" for seat, file, used in state.dossier_use() if not used]:
            doubts.append(f"Files given to one seat that no claim used: {self._names(unused, '; ')}.")
        if differ := scores_differ(state, self.chosen):
            doubts.append(differ)
        if self.verdict.option and (written := state.synthesis()):
            rated = f"the evidence {written['evidence_quality']}, and the risk of being wrong {written['risk']}"
            doubts += [f"The facilitator rates {rated}."] * (written["evidence_quality"] != "strong")
        return doubts

    def pros_and_cons(self, option: str) -> list[str]:
        """Only claims that stand, and of those against, any that a constraint is broken first."""
        blocking = self.state.blocking(option)
        claims = sorted(strongest(self.state, option), key=lambda claim: claim not in blocking)
        most = (self.entries + 1) // 2 if option == self.chosen else (self.entries + 1) // 3
        return [
            f"{lead}, because {'it breaks a constraint: ' * (claim in blocking)}{_mid_sentence(self._point(claim))}"
            + f" ({claim.author})" * claim.by_person
            + " (disputed)" * (claim.status == "challenged")
            for lead, stance in (("Good", "for"), ("Bad", "against"))
            for claim in [claim for claim in claims if claim.stance == stance][:most]
        ]

    def advice(self, kind: str) -> list[str]:
        return [self.short(text) for text in self._synthesis(kind)[: self.entries]]

    def triggers(self) -> list[str]:
        """A revisit holds new facts against these, so they do not shrink with the rest."""
        return [_clipped(self.ids.replaced(text), 40) for text in self._synthesis("triggers")[:5]]

    @property
    def _polled(self) -> bool:
        """A vote from before an option existed is no vote against it."""
        return bool(self.state.polls) and self.chosen in (None, *self.state.polled_on)

    def _synthesis(self, part: str) -> list[str]:
        written = (self.state.synthesis() or {}).get(part) if self.verdict.status != "no_quorum" else None
        return [written] if isinstance(written, str) else list(written or ())

    def _named(self, option: str) -> str:
        return f"{option} ({self.name(option)})" if self.entries > 1 else option

    def _detail(self, option: Option) -> str:
        if option.id == self.chosen:
            return _clipped(self.ids.replaced(option.detail), 80)
        return self.short(option.detail) if self.entries > 1 else ""

    def _point(self, said: Claim | Challenge) -> str:
        """A point that was only cut from the start of the text gives way to as much of the text as fits."""
        if isinstance(said, Claim) and said.answers:
            point = answered(self.short(said.answers[0], 2), self.short(said.answers[1]))
        else:
            point = self.short(said.text if said.text.startswith(said.point.rstrip("….")) else said.point)
        if cited := self._citation(said.quote):
            return f"{point.removesuffix('.')} ({cited})."
        return point if point.endswith((".", "!", "?", "…")) else f"{point}."

    def _citation(self, quote: Quote) -> str:
        """Of evidence alone, since the framing and the facts are on the page. Folders are named where they must be."""
        state = self.state
        files = {it.name for it in (*state.evidence, *(own for seat in state.convened for own in state.dossier(seat)))}
        if quote.mark != "quoted" or not quote.file or not (quote.place or quote.file in files):
            return ""
        folder, slash, name = quote.file.rpartition("/")
        alone = all(it == quote.file or it.rpartition("/")[2] != name for it in files)
        return quote.citation.removeprefix(folder + slash) if alone else quote.citation

    def _names(self, names: Sequence[str], joint: str = ", ") -> str:
        most = 2 * self.entries - 1
        return joint.join(names[:most]) + f" and {len(names) - most} more" * (len(names) > most)

    def _few(self, lines: list[str], share: int = 1) -> list[str]:
        most = max(1, self.entries // share)
        return lines[:most] + [f"The minutes hold {len(lines) - most} more."] * (len(lines) > most)


def _mid_sentence(text: str) -> str:
    """Only a word that cannot be a name loses its capital."""
    return _OPENER.sub(lambda word: word[0].lower(), text)


def _clipped(text: str, most: int) -> str:
    """As many whole sentences as fit, or failing that, words."""
    if len(words := text.split()) <= most:
        return text
    whole = re.match(r".{20,}[.!?](?= )", " ".join(words[:most]) + " ")
    return whole[0] if whole else " ".join(words[:most]).rstrip(",;:") + "…"
