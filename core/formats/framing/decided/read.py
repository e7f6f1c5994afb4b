"""From someone else's record or RFC to a framing."""

import re
from collections.abc import Callable
from functools import partial
from itertools import islice, pairwise, takewhile

from plenum.core.formats.framing.decided import choice, titles
from plenum.core.formats.framing.decided.candidates import Candidate, gather, keeps_things, short_name
from plenum.core.formats.framing.decided.details import details_of
from plenum.core.formats.framing.decided.naming import lone_naming
from plenum.core.formats.framing.decided.neutral import Neutrality, states
from plenum.core.formats.framing.decided.notices import Problem
from plenum.core.formats.framing.decided.offered import offered_in
from plenum.core.formats.framing.decided.proposals import add_proposal, drop_variants
from plenum.core.formats.framing.decided.sections import Sorted, assign_roles, sort_sections
from plenum.core.formats.framing.decided.verdicts import (
    YStatement,
    blocks,
    is_verdict,
    label_of,
    paragraphs,
    sentences,
    sift,
    y_statement,
)
from plenum.core.formats.framing.decided.withholding import FILING, OUTCOME, UNKNOWN, Withholding
from plenum.core.formats.framing.decided.words import is_neutral, pattern, words
from plenum.core.formats.framing.draft import Draft
from plenum.core.formats.framing.from_markdown import fill_from_sections, take_title
from plenum.core.formats.framing.headings import heading_key, role_of
from plenum.core.formats.framing.items import NOTHING
from plenum.core.formats.framing.markup import plain
from plenum.core.formats.framing.model import MAX_OPTIONS, NO_SUBJECT, Framing, Include
from plenum.core.formats.framing.outline import Line, Section, joined, marked_sections, with_labels
from plenum.core.formats.framing.records import names_a_record

_OPEN = re.compile(r"(?i)\W*(?:draft|proposed|open|pending|undecided|in (?:review|discussion|progress)|wip|tbd|$)")
_FIELD = re.compile(r"[-*+] \*\*([^*:]{1,60})(?::\*\*|\*\* ?:) *(.*)")
_STATUS = re.compile(r"(?im)^[\W\d]{0,8}status\b[\W]{0,40}(\w.*)")


def read_record(draft: Draft, lines: list[Line], matter: list[str], proposal: bool, include: Include) -> Framing:
    """`matter` is the front matter's lines. `proposal` says that this is an RFC, a PEP or the like."""
    if draft.file.endswith(".rst") or draft.text.startswith("PEP:"):
        # A comment in an indented block of code is no heading.
        lines = [line._replace(code=True) if re.match(" +#", line.text) else line for line in lines]
    sections = marked_sections(_fields_as_labels(lines))
    assign_roles(sections)
    if not proposal:
        sections = with_labels(sections)
    elif not any(section.role == "context" for section in sections):
        # Older PEPs give their motivation under this name.
        for section in sections:
            section.role = "context" if heading_key(section.heading) == "rationale" else section.role
    _take_title(draft, sections, proposal)
    statement = None if proposal else y_statement("\n".join("" if line.code else line.text for line in lines))
    decided = proposal or bool(statement) or _is_decided(draft, sections)
    withholding = Withholding(include, decided)
    if matter and not withholding.holds("front matter", 1, FILING):
        draft.add_context(1, "\n".join(matter[1:-1]))
    if statement and withholding.holds("the Y-statement's outcome", statement.lines[0], OUTCOME):
        draft.add_context(statement.lines[0], statement.context)
        for section in sections:
            section.body = [line._replace(text="") if line.number in statement.lines else line for line in section.body]
    elif statement:
        draft.add_prose([line for line in lines if line.number in statement.lines])
    gives_away = _teller(draft, proposal) if decided else lambda _: False
    parts = sort_sections(sections, withholding, proposal, gives_away)
    return _Reader(draft, parts, withholding, statement, proposal, decided).framing()


def _fields_as_labels(lines: list[Line]) -> list[Line]:
    """A record written as one list, with `- **Context**: …` and `- **Decision**: …` for its sections."""
    fields = {line: field for line in lines if not line.code and (field := _FIELD.match(line.text))}
    if not {"context", "outcome"} <= {role_of(field[1]) for field in fields.values()}:
        return lines
    written: list[Line] = []
    for line in lines:
        if field := fields.get(line):
            written += [line._replace(text=f"###### {field[1]}"), line._replace(text=field[2])]
        else:
            written.append(line)
    return written


def _teller(draft: Draft, proposal: bool) -> Callable[[str], bool]:
    """Whether a piece of the context gives a verdict, pleads for one, or speaks of an RFC's proposal by its name."""
    name = re.findall(r"[^\W_]+", titles.subject_of(draft.title.text)) if proposal and draft.title else []
    named = re.compile(r"(?i)\b" + r"[\W_]{1,3}".join(name) + r"\b") if len(name) > 1 else None

    def gives_away(text: str) -> bool:
        text = pattern("<harmless>").sub("", " ".join(text.split()))
        return bool(is_verdict(text) or pattern("<pleading>").search(text) or (named and named.search(text)))

    return gives_away


def _take_title(draft: Draft, sections: list[Section], proposal: bool) -> None:
    if not proposal:
        take_title(draft, sections)
        return
    fields = ((line, re.match(r"(?i)\W*(title|feature name)\W*:\s*(.+)", line.text)) for line in sections[0].body)
    named = next((Line(line.number, field[2].strip()) for line, field in fields if field), None)
    if sections[1:] and sections[1].role is None:
        named = Line(sections[1].line, sections[1].heading)
        sections[1].heading, sections[1].level = "", 0
    elif named and " " not in named.text:
        words_only = re.sub("[_-]", " ", named.text.strip("`")).capitalize()
        named = named._replace(text=words_only) if named.text.casefold() not in ("n/a", "none") else None
    draft.title = draft.title or named


def _is_decided(draft: Draft, sections: list[Section]) -> bool:
    """A record that is still a draft, with no answer in it, is its writer's own framing."""
    answers = [
        part.text()
        for at, section in enumerate(sections)
        if section.role in ("outcome", "aftermath")
        for part in (section, *takewhile(partial(_is_under, section), islice(sections, at + 1, None)))
    ]
    if any(text and not NOTHING.fullmatch(text) for text in answers) or re.search("(?i)chosen option", draft.text):
        return True
    if status := next(iter(_STATUS.findall(draft.text)), ""):
        return not _OPEN.match(status)
    roles = {section.role for section in sections}
    # Without a status, it takes a record's number and a section that may be the decision in words unknown here.
    unknown = any(section.heading and section.role is None and section.level <= 2 for section in sections)
    return bool(roles & {"status", "outcome"} and not answers) or (unknown and names_a_record(draft))


def _is_under(head: Section, section: Section) -> bool:
    return 1 < head.level < section.level and section.role is None


class _Reader:
    def __init__(
        self,
        draft: Draft,
        parts: Sorted,
        withholding: Withholding,
        statement: YStatement | None,
        proposal: bool,
        decided: bool,
    ) -> None:
        self._draft, self._parts, self._withholding = draft, parts, withholding
        self._statement, self._proposal, self._decided = statement, proposal, decided
        self._title = draft.title or Line(1, "")
        self._subject = titles.subject_of(plain(self._title.text, draft.links))
        about = parts.about_options or (offered_in(parts.kept, parts.outcome) if decided and not proposal else [])
        self._candidates, self._put_back = gather(about, withholding, draft.links)
        self._winner: Candidate | None = None
        self._listed: Candidate | None = None
        self._named = ""
        self._taken = "" if proposal else choice.taken_in(parts.outcome)
        self._sent: list[Line] = []
        self._problem = Problem()

    def framing(self) -> Framing:
        draft, parts, candidates = self._draft, self._parts, self._candidates
        self._take_opening()
        one_sided = self._find_winner()
        question = self._fill()
        criteria = [words(item.text) for item in draft.lists["criteria"]]

        def known(label: str) -> bool:
            among_criteria = words(label) and any(words(label) <= criterion for criterion in criteria)
            return is_neutral(label) or bool(among_criteria and not is_verdict(label))

        details = details_of(candidates, self._winner, one_sided, known, self._withholding)
        prose = "\n\n".join(part.text for part in sorted(draft.context))
        options = choice.laid_out(candidates, details, prose, self._decided)
        if len(candidates) > MAX_OPTIONS:
            entries = sorted(f"- {one.name}\n{detail}".strip() for one, detail in zip(candidates, details, strict=True))
            draft.add_context(min(one.line for one in candidates), "\n".join(["Options:", *entries]))
            options = ()
        asked = self._name(question, [option.name for option in options])
        for section in parts.put_back:
            self._sent += section.body
            between = ": " if section.inline else "\n"
            draft.add_context(section.line, f"{section.heading}{between}{section.text()}".strip())
        draft.add_prose(self._put_back)
        framing = draft.finish().model_copy(update={"options": options})
        whole = asked and len(options) > 1 and not one_sided and (self._winner is not None or not self._decided)
        withheld = self._withholding.parts(draft.file)
        warning = self._problem.warning(framing, withheld) if self._decided else ""
        found = {"incomplete": not whole, "withheld": withheld, "warning": warning, "text": self._text(framing)}
        return framing.model_copy(update=found)

    def _take_opening(self) -> None:
        """Text under the title is the context of a record that has no other. Elsewhere it tends to be a summary."""
        parts, prose, filing = self._parts, list[Line](), list[Line]()
        for block in blocks(parts.opening):
            first = block[0]
            label = label_of(first.text)
            if label and role_of(label[0]) == "outcome":
                parts.outcome += block
            filed = label and (self._decided or role_of(label[0]) == "status" or "status" in first.text.casefold())
            nested = filing and first.text.startswith(" ") and not joined(prose)
            (filing if filed or nested or (first.text.startswith("|") and self._decided) else prose).extend(block)
        if filing and not self._withholding.holds("header", filing[0].number, FILING):
            self._put_back += filing
        if first_line := next((line for line in prose if line.text and not line.text.startswith(".. _")), None):
            has_context = self._proposal or any(section.role == "context" for section in parts.kept)
            if not has_context or not self._withholding.holds("opening text", first_line.number, UNKNOWN):
                parts.kept.insert(0, Section("", None, 0, first_line.number, prose))

    def _find_winner(self) -> bool:
        """Puts it among the options. Returns whether only the losers were listed."""
        parts, candidates, statement = self._parts, self._candidates, self._statement
        if not self._decided:
            return False
        if self._proposal:
            drop_variants(candidates, self._draft.text, joined(self._context()), self._withholding)
            written = self._draft.text.split("\n")[self._title.number - 1]
            is_slug = "feature name" in written.casefold() or " " not in self._subject
            self._winner = add_proposal(candidates, self._subject, parts.summary, is_slug)
            return True
        if statement and not candidates:
            names = dict.fromkeys(short_name(plain(name)) for name in statement.neglected)
            candidates += [Candidate(name, statement.lines[0], listing="rejected") for name in names]
        if not candidates and not statement and (sides := choice.set_against(self._subject)):
            candidates += [Candidate(name, self._title.number) for name in sides]
            self._winner = candidates[0]
            return True
        named = choice.named_choice(parts.outcome, self._draft.links) or (plain(statement.chosen) if statement else "")
        self._winner = choice.winner_among(candidates, named, parts.outcome, self._subject)
        self._named = named
        self._listed = self._winner if candidates[1:] else None
        alone = len(candidates) == 1 and candidates[0].listing == "options" and not named
        unopposed = candidates == [self._winner] or (alone and not keeps_things(candidates[0]))
        if unopposed and self._withholding.holds("the only option", candidates[0].line, OUTCOME):
            candidates.clear()
        if self._winner or not candidates:
            return False
        losers = all(one.listing in ("alternatives", "rejected") for one in candidates)
        told = parts.outcome or states(self._subject)
        by_title = bool(losers and told) and self._neutrality().title_is_the_choice()
        name = short_name(named) or choice.unlisted_choice(
            parts.outcome if losers else [], self._subject, by_title, candidates
        )
        if name and all(name.casefold() != one.name.casefold() for one in candidates):
            # Not the only one in lower case.
            capital = name.split()[0].islower() and any(one.name[0].isupper() for one in candidates)
            self._winner = Candidate(name[0].upper() + name[1:] if capital else name, candidates[0].line)
            candidates.append(self._winner)
        return losers or self._winner is not None

    def _neutrality(self, sifted: bool = False) -> Neutrality:
        """By the context as it stands: once that is sifted, a withheld sentence vouches for no word."""
        parts, context = self._parts, self._context()
        opening = sentences(next(paragraphs(context), ""))[:3]
        asked = titles.question_in(context)
        told = [*islice(paragraphs(parts.outcome), 6)] or [*paragraphs(parts.summary)]
        # A label or a lead-in is not yet the decision.
        while told[1:] and re.fullmatch(r".*[:：]|[^.。]{1,19}", told[0]):
            told[:2] = [" ".join(told[:2])]
        # Where the decision was not found, any of the text may be it.
        decision = [*filter(None, [self._named]), *told] or [self._draft.text.split("\n", self._title.number)[-1]]
        answer = words(self._named or choice.stated_in(self._subject) or self._taken)
        if self._winner and not self._proposal:
            answer = choice.own_words(self._winner, self._candidates)
        problem = " ".join([*opening, asked.text if asked else ""])
        drivers = [line for one in parts.kept if one.role == "criteria" and sifted for line in one.body]
        rivals = [one.name for one in self._candidates if self._listed not in (None, one)]
        known = "\n".join([joined(context), joined(drivers), *rivals])
        return Neutrality(self._subject, problem, known, decision, answer, self._candidates, self._listed)

    def _title_is_neutral(self, neutral: Neutrality) -> bool:
        if self._proposal:
            # Beside doing nothing alone, the proposal is the subject. To name it does not say that it passed.
            return len(self._candidates) <= 2 and not states(self._subject)
        asks = self._subject.endswith(("?", "？"))
        return neutral.allows_title() and not (asks and self._leads(self._subject))

    def _fill(self) -> Line | None:
        """Fills the draft from the sections that are kept. Returns the question in the context, if it asks one."""

        gives_away = _teller(self._draft, self._proposal)
        # Among rivals its name gives nothing away, and what is said of it is a fact like any other.
        has_rivals = any(one is not self._winner for one in self._candidates)
        names_it = lone_naming([] if has_rivals else self._winners_names(), self._context())

        def tells(sentence: str) -> bool:
            asks = sentence.rstrip("*_ \n").endswith(("?", "？"))
            return self._leads(sentence) if asks else gives_away(sentence) or names_it(sentence)

        neutral = self._neutrality()

        def favours(criterion: str) -> bool:
            return is_verdict(criterion) or names_it(criterion) or not neutral.allows_driver(criterion)

        def holds_row(line: Line) -> bool:
            """`sift` reads a table by its columns, and here each row is a driver."""
            tells = line.text.startswith("|") and not neutral.allows_driver(line.text)
            return tells and self._withholding.holds(line.text.strip("| "), line.number, OUTCOME)

        asked = None
        for section in self._parts.kept:
            sifted_by = {"constraints": is_verdict, "stakeholders": is_verdict, "criteria": favours}
            whole = section.body
            if section.role == "criteria":
                whole = [line for line in whole if not holds_row(line)]
            section.body = sift(whole, self._withholding, tells=sifted_by.get(section.role or "", tells))
            if section.role not in sifted_by:
                self._problem.count(whole, section.body)
            section.inline = section.inline and bool(section.body)
            self._sent += section.body
            if section.role == "context" or not section.heading:
                asked = asked or (None if self._proposal else titles.question_in(section.body))
            if section.role == "context" and role_of(section.heading) != "context":
                # "Non-goals" means nothing without its heading.
                section.role = None
        kept = self._parts.kept
        heads = [one for one, below in pairwise(kept) if below.level > one.level and one.role != "question"]
        fill_from_sections(self._draft, [one for one in kept if one.text() or one in heads])
        return asked

    def _context(self) -> list[Line]:
        told = [Line(self._statement.lines[0], self._statement.context), Line(0, "")] if self._statement else []
        prose = (section for section in self._parts.kept if section.role not in ("criteria", "stakeholders"))
        return told + [line for section in prose for line in (*section.body, Line(section.line, ""))]

    def _winners_names(self) -> list[str]:
        if self._proposal or not self._decided or (self._winner and keeps_things(self._winner)):
            return []
        # In lower case, what a decision takes is seldom a name.
        names = [choice.stated_in(self._subject), "" if self._taken.islower() else self._taken]
        return [self._winner.name, *names] if self._winner else names

    def _leads(self, question: str) -> bool:
        if self._candidates:
            return titles.singles_out(question, self._candidates, self._winner)
        return bool(re.match(r"(?i)\W*(?:should|shall|can|do) we (?!.* or )", question))

    def _name(self, asked: Line | None, names: list[str]) -> bool:
        """Gives the draft its title and its question. False if the record asks none, and one had to be made up."""
        draft, line, subject = self._draft, self._title.number, self._subject
        neutral = self._neutrality(sifted=True)
        doubted = bool(subject) and self._decided and not self._title_is_neutral(neutral)
        why = "names the choice" if states(subject) else "may name the choice"
        hidden = doubted and self._withholding.holds("title", line, f'{why}: "{subject}"')
        run = ""
        if hidden:
            run = titles.shared_run(subject, neutral)
            # One word alone says less than a question or the options do.
            fair = " " in run and not (asked or draft.question)
            subject = titles.topic_of(subject, neutral) or (run if fair else "")
        if re.match("(?i)how to .*[^?]$", subject) and not asked:
            subject += "?"
        if not draft.question and subject.endswith(("?", "？")):
            draft.ask(line, subject)
        elif not draft.question and asked:
            draft.ask(asked.number, asked.text)
        question = draft.question.text if draft.question else ""
        if hidden or not subject:
            stand_in = subject or titles.stand_in_title(run, question, names, self._context())
            draft.title = Line(line, stand_in)
        if not question and subject:
            draft.ask(line, f'What should be decided about "{subject}"?')
        elif not question:
            draft.ask(line, "Which option should be taken?" if names[1:] else NO_SUBJECT)
        return bool(question)

    def _text(self, framing: Framing) -> str:
        """The lines that the seats get, each in its place. A quote with a gap is filled in from these."""
        fields = [framing.title, framing.question, framing.context, *framing.constraints, *framing.stakeholders]
        fields += [criterion.name for criterion in framing.criteria]
        fields += [f"{option.name} {option.detail}" for option in framing.options]
        sent = words("\n".join(fields))
        rows = [""] * (self._draft.text.count("\n") + 1)
        about = [line for one in self._candidates for line in (Line(one.line, one.name), *one.said)]
        for line in dict.fromkeys([*self._sent, *self._put_back, *about]):
            if words(line.text) <= sent:
                rows[line.number - 1] = f"{rows[line.number - 1]} {line.text}" if rows[line.number - 1] else line.text
        return "\n".join(rows)
