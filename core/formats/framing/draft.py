"""What was found in a file, with its lines, and the checks that make it a framing."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from textwrap import shorten
from unicodedata import normalize

from plenum.core.errors import BadInput
from plenum.core.formats.framing.criteria import read_criteria
from plenum.core.formats.framing.dossiers import seat_and_files
from plenum.core.formats.framing.headings import LISTS
from plenum.core.formats.framing.items import NOTHING, Item, comma_list, mask_brackets
from plenum.core.formats.framing.markup import link_labels, placeholder, plain
from plenum.core.formats.framing.model import Criterion, Framing, Option
from plenum.core.formats.framing.options import option_described, read_options
from plenum.core.formats.framing.outline import BULLET, Line, Section, joined
from plenum.core.formats.framing.perspectives import STOCK, seats_named
from plenum.core.repository.secrets import is_secret
from plenum.core.settings.places import lies_in, project_of_file
from plenum.core.text.files import missing_file_hint
from plenum.core.text.names import seat_name

_MOST_ENTRIES = 500
_FILL_IN = {
    "title": "Give the decision a title.",
    "question": "Write the question to be debated.",
    "options": "Name the option or delete the line.",
}


@dataclass
class Draft:
    file: str
    folder: Path
    """Where evidence paths start from."""
    text: str
    record: bool = False
    """A record is someone's history and not theirs to mend, so what cannot be placed joins the context."""
    title: Line | None = None
    question: Line | None = None
    context: list[Line] = field(default_factory=list)
    lists: dict[str, list[Item]] = field(default_factory=lambda: {role: [] for role in LISTS})
    about_options: list[Section] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.links = link_labels(self.text)
        self._unfilled: list[Line] = []

    def add_context(self, line: int, text: str) -> None:
        if text.strip():
            self.context.append(Line(line, text))

    def add_prose(self, lines: list[Line], heading: str = "") -> None:
        if text := joined(lines):
            self.note_placeholders(lines)
            self.add_context(lines[0].number, f"{heading}\n{text}" if heading else text)

    def ask(self, line: int, question: str) -> None:
        if self.question:
            problem = (
                f"A second question starts here; the first is on line {self.question.number}. Debate one at a time."
            )
            raise BadInput(problem, self.file, line)
        self.question = Line(line, " ".join(question.split()))

    def note_placeholders(self, lines: list[Line]) -> None:
        filled = [line for line in lines if line.text and not line.code]
        for line in filled:
            mark = BULLET.match(line.text)
            # Among other lines, one word in brackets is more likely a pasted config file's section.
            if mark or len(filled) == 1 or " " in line.text.strip():
                self._note_placeholder(line.text[mark.end() if mark else 0 :], line.number, "context")

    def _note_placeholder(self, text: str, line: int, role: str) -> None:
        if not self.record and (found := placeholder(text, self.links)):
            fix = _FILL_IN.get(role, "Fill it in or delete the line.")
            self._unfilled.append(Line(line, f'"{found}" is still a placeholder. {fix}'))

    def _refuse_unfilled(self) -> None:
        """The first in the file, so that a template is mended from the top."""
        if first := min(self._unfilled, default=None):
            raise BadInput(first.text, self.file, first.number)

    def finish(self) -> Framing:
        if self.title:
            self._note_placeholder(self.title.text, self.title.number, "title")
        if self.question is None or not re.search(r"\w", self.question.text) or NOTHING.fullmatch(self.question.text):
            line = (self.question or self.title or Line(1, "")).number
            example = 'a "Question" heading or a "question:" line'
            raise BadInput(f"There is no question. Say what is to be decided, under {example}.", self.file, line)
        self._note_placeholder(self.question.text, self.question.number, "question")
        for role, items in self.lists.items():
            if len(items) == 1 and NOTHING.fullmatch(items[0].text) and not items[0].detail:
                items.clear()
            if len(items) > _MOST_ENTRIES and role in ("criteria", "perspectives", "evidence", "dossiers"):
                if not self.record:
                    problem = (
                        f'"{role}" has {len(items)} entries; the limit is {_MOST_ENTRIES}. Keep those that matter.'
                    )
                    raise BadInput(problem, self.file, items[_MOST_ENTRIES].line)
                self.as_context(items)
                items.clear()
            for item in items:
                self._note_placeholder(item.text, item.line, role)
        self._refuse_unfilled()
        criteria, perspectives, options = self._criteria(), self._seats(), self._options()
        evidence, dossiers = self._sources(perspectives)
        constraints = (f"{item.text}\n{item.detail}".strip() for item in self.lists["constraints"])
        return Framing(
            title=plain(self.title.text if self.title else "", self.links) or _title_from(self.question.text),
            question=self.question.text,
            context="\n\n".join(part.text for part in sorted(self.context, key=lambda part: part.number)).strip(),
            constraints=tuple(dict.fromkeys(constraints)),
            stakeholders=tuple(dict.fromkeys(map(_with_concern, self.lists["stakeholders"]))),
            criteria=criteria,
            perspectives=perspectives,
            options=options,
            evidence=evidence,
            dossiers=dossiers,
            file=self.file,
            text=self.text,
            record=self.record,
        )

    def as_context(self, items: list[Item], heading: str = "") -> None:
        if items:
            entries = [joined([Line(item.line, f"- {item.text}"), *item.below]) for item in items]
            self.add_context(items[0].line, "\n".join([heading, *entries]).strip())

    def _criteria(self) -> tuple[Criterion, ...]:
        items = self.lists["criteria"]
        try:
            criteria = read_criteria(items, self.file, self.links)
        except BadInput:
            if not self.record:
                raise
            self.as_context(items, "Criteria:")
            return ()
        self.as_context([item for item in items if item.detail], "About the criteria:")
        return criteria

    def _seats(self) -> tuple[str, ...]:
        items = self.lists["perspectives"]
        names, described = [], []
        for item in items:
            text = plain(item.text)
            cut = re.search(r"[:：(]| [-–—] ", text[1:])
            name = text[: cut.start() + 1] if cut else text
            names += comma_list(name, "perspectives") if "," in name else [name]
            if item.detail or (cut and not text[0].isdigit()):
                described.append(item)
        try:
            seats = seats_named(names) if items else ()
        except BadInput as error:
            if not self.record:
                raise BadInput(error.problem, self.file, items[0].line) from None
            seats, described = (), items
        self.as_context(described, "About the perspectives:")
        return seats

    def _options(self) -> tuple[Option, ...]:
        items = self.lists["options"]
        try:
            options = read_options(items, self.file, self.links, self.record)
        except BadInput:
            if not self.record:
                raise
            self.as_context(items, "Options:")
            options = ()
        for item, option in zip(items, options, strict=False):
            self._note_placeholder(option.name, item.line, "options")
        self._refuse_unfilled()
        if len(options) == 1 and not self.record:
            problem = (
                "There is only one option, and a debate takes 2 to 9. Add another, or list none to have them drawn up."
            )
            raise BadInput(problem, self.file, items[0].line)
        details = {option.id: [option.detail] for option in options}
        for section in self.about_options:
            if subject := option_described(section.heading, options, self.links):
                said = plain(section.heading, self.links)
                more = "" if said.casefold().endswith(subject.name.casefold()) else said
                details[subject.id] += [more, section.text()]
            else:
                self.add_context(section.line, f"{section.heading}\n{section.text()}".strip())
        return tuple(
            option.model_copy(update={"detail": "\n".join(filter(None, details[option.id]))}) for option in options
        )

    def _sources(self, seats: tuple[str, ...]) -> tuple[tuple[str, ...], dict[str, tuple[str, ...]]]:
        """The evidence for all, and the dossiers."""
        shared = [item for item in self.lists["evidence"] if not self._is_dossier(item, seats)]
        evidence = self._evidence(shared)
        dossiers: dict[str, tuple[str, ...]] = {}
        for item in [item for item in self.lists["evidence"] if item not in shared] + self.lists["dossiers"]:
            name, files = seat_and_files(item, self._located)
            if not files and self.record:
                self.as_context([item], "Dossiers:")
            elif not files:
                raise BadInput(
                    'A dossier is a seat and its files. Write it as "cost=contracts/".', self.file, item.line
                )
            elif item.detail and files[0].line == item.line and files[0].text in item.text:
                self.as_context([item], "Dossiers:")
            for file in files:
                typed, remark = (file.text, False) if self._located(file.text) else _path_and_remark(file)
                self.as_context([file] if remark else [], "Dossiers:")
                for path in self._evidence([replace(file, text=typed, exact=True)]):
                    if any(Path(path).resolve().is_relative_to(Path(other).resolve()) for other in evidence):
                        problem = f'"{typed}" is a dossier, but also within the evidence for all. Take it out of one.'
                        raise BadInput(problem, self.file, file.line)
                    seat = seat_name(name)
                    dossiers[seat] = tuple(dict.fromkeys([*dossiers.get(seat, ()), path]))
        return evidence, dossiers

    def _is_dossier(self, item: Item, seats: tuple[str, ...]) -> bool:
        name, files = seat_and_files(item, self._located)
        assigned = item.text[len(name) :].lstrip("*` ").startswith("=")
        if not name or self._located(item.text) or (self._located(name) and not assigned):
            return False
        paths = [_path_and_remark(file)[0] for file in files]
        # A mistyped path after a seat's name is to be refused, and not passed on as a remark.
        meant = assigned or seat_name(name) in (*STOCK, *seats)
        return any(self._located(path) or (meant and _looks_like_a_path(path) and "://" not in path) for path in paths)

    def _evidence(self, items: list[Item]) -> tuple[str, ...]:
        paths, remarks = [], []
        for item in items:
            typed, remark = _path_and_remark(item)
            path = self._located(typed)
            if path is None and not self.record and (item.exact or _looks_like_a_path(typed)) and "://" not in typed:
                hint = missing_file_hint(self.folder / typed)
                problem = f'There is no evidence file "{typed[:200]}"; paths start from this file\'s folder. {hint}'
                raise BadInput(problem, self.file, item.line)
            if path and (is_secret(path) or is_secret(os.path.realpath(path))):
                problem = f'"{typed}" may hold secrets. To send it to the models anyway, pass it with --evidence.'
                raise BadInput(problem, self.file, item.line)
            if path and not lies_in(Path(path), project_of_file(self.folder)):
                fix = "To send it to the models anyway, delete this entry and pass it with --evidence."
                raise BadInput(f'"{typed}" is outside the project. {fix}', self.file, item.line)
            paths += [path] if path else []
            remarks += [item] if remark or item.detail or not path else []
        self.as_context(remarks, "Evidence:")
        return tuple(dict.fromkeys(paths))

    def _located(self, typed: str) -> str | None:
        for spelling in (typed, typed.replace("\\", "/"), normalize("NFD", typed)):
            with suppress(OSError, ValueError, RuntimeError):
                if spelling and (path := self.folder / Path(spelling).expanduser()).exists():
                    return str(path)
        return None


def _with_concern(item: Item) -> str:
    said = [BULLET.sub("", row, count=1) if BULLET.match(row) else row.strip() for row in item.detail.split("\n")]
    concerns = "; ".join(re.sub(r"(?i)^\W*(?:\w+ )?concerns?\W*: ", "", row) for row in said if row)
    between = "; " if ": " in item.text else ": "
    return item.text.rstrip(":") + between + concerns if concerns else item.text


def _title_from(question: str) -> str:
    short = shorten(question[:400], 80, placeholder="…")
    return short if len(short) >= min(len(question), 40) else question[:79] + "…"


def _path_and_remark(item: Item) -> tuple[str, bool]:
    text = item.text
    if item.exact:
        return text, False
    if link := re.match(r"\[[^\[\]]*\]\(<?([^()<>]+)>?\)", text):
        return link[1].replace("%20", " "), True
    if quoted := re.match(r"([`\"'“])(.+?)[`\"'”]", text):
        return quoted[2], quoted.end() < len(text)
    if cut := re.search(r": | [-–—] | _+$", mask_brackets(text[:1000])):
        return text[: cut.start()], True
    return text, False


def _looks_like_a_path(text: str) -> bool:
    words = len(text.split())
    return (words == 1 and bool(re.search(r"[/\\]", text))) or (
        words <= 4 and bool(re.search(r"\.[a-zA-Z]\w{0,7}$", text))
    )
