"""What each seat has been shown, which is all that its quotes are checked against."""

from plenum.core.text.quotes import Quoted, QuoteIndex, Source, citations
from plenum.core.values import Json
from plenum.core.workflows.debate.reading import Readings
from plenum.core.workflows.debate.state import State


def shared_sources(state: State) -> list[Source]:
    """The framing's file first, so that a quote gets its line there. Its fields follow, as the seats were sent them."""
    framing = state.framing
    fields = [framing.question, framing.context, *framing.constraints, *framing.stakeholders]
    fields += [text for option in framing.options for text in (option.name, option.detail)]
    facts = [claim for claim in state.claims.values() if claim.given and not claim.struck]
    return [
        Source(name=framing.file, text=framing.text),
        *state.evidence,
        *(Source(name=f"{claim.kind} {claim.id}", text=claim.text) for claim in facts),
        Source(name="the framing as read", text="\n".join(fields)),
    ]


class Quotes:
    def __init__(self, state: State, readings: Readings) -> None:
        self._state, self._readings = state, readings
        self._indexes: dict[str, tuple[list[Source], QuoteIndex]] = {}

    def mark(self, seat: str, reply: Json) -> None:
        """Puts `found` beside each quote, and the source's own words in its place."""
        state = self._state
        shared = self._index("", shared_sources(state))
        brief = Source(name="its brief", text=state.voters.get(seat, ""))
        own = self._index(seat, [*state.dossier(seat), *self._readings.sources(seat), brief])
        for cited in citations(reply):
            quote = cited["quote"]
            tried = ((index, index.find(quote)) for index in (shared, own))
            direct = next((each for each in tried if each[1].mark != "misquoted"), None)
            index, found = direct or (None, self._heard(seat, quote))
            if found.mark != "reasoned":
                cited["found"] = found.model_dump(exclude={"words"})
                # To fill a gap in a quote from a dossier would give away what the seat left out.
                keeps_gap = index is own and ("…" in quote or ".." in quote.replace(" ", ""))
                cited["quote"] = quote if keeps_gap else found.words or quote

    def _index(self, owner: str, sources: list[Source]) -> QuoteIndex:
        if owner not in self._indexes or self._indexes[owner][0] != sources:
            self._indexes[owner] = sources, QuoteIndex(sources)
        return self._indexes[owner][1]

    def _heard(self, seat: str, words: str) -> Quoted:
        """Looks in what others have quoted, each at its own line or its own place in a document."""
        claims = [] if self._state.is_blind(seat) else self._state.heard()
        quotes = [*(claim.quote for claim in claims), *(each.quote for claim in claims for each in claim.challenges)]
        for quote in quotes:
            if quote.mark != "quoted" or not quote.file:
                continue
            text = "\n" * ((quote.line or 1) - 1) + quote.text
            found = QuoteIndex([Source(name=quote.file, text=text, kind="quote" if quote.place else "")]).find(words)
            if found.mark == "quoted":
                return found.model_copy(update={"place": quote.place})
        return Quoted(mark="misquoted")
