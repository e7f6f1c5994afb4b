"""From an argument, a file or standard input to a framing."""

import os
import re
import shlex
from pathlib import Path
from textwrap import dedent
from typing import Any
from unicodedata import normalize

from plenum.core.errors import BadInput, suggestion
from plenum.core.formats.documents.kinds import kind_of
from plenum.core.formats.framing import records
from plenum.core.formats.framing.draft import Draft
from plenum.core.formats.framing.from_markdown import asks, fill_from_sections, take_title
from plenum.core.formats.framing.from_yaml import fill_from_yaml
from plenum.core.formats.framing.headings import FIELDS, role_of
from plenum.core.formats.framing.model import Framing, Include
from plenum.core.formats.framing.outline import outline, scan
from plenum.core.formats.framing.own_record import FORMAT_KEY, read_own_record
from plenum.core.formats.framing.samples import samples
from plenum.core.text.files import MEGABYTE, decode, missing_file_hint, normal_line_ends, read_text
from plenum.core.text.front_matter import front_matter
from plenum.core.text.paths import typed_path
from plenum.core.text.yaml import Document, load_yaml

_YAML = (".yaml", ".yml", ".json")
_PROSE = (".md", ".markdown", ".mdx", ".rst")
_ASCIIDOC = (".adoc", ".asciidoc")
_QUESTION_WORD = re.compile(r"(?i)(should|shall|which|what|how|why|when|where|who|is|are|do|does|can|would|will) ")


def read_framing(argument: str, include: Include = ()) -> Framing:
    """The framing in the file of that name or, if it is no file's name, the bare question.

    `include` names the parts of a record to put back, each by its name or its line.
    """
    path = typed_path(argument)
    if argument.strip() and os.path.lexists(path):
        return _parse(_text_of(path), str(path), path.parent, include)
    bundled = {f"sample_decisions/{sample.name}": sample for sample in samples()}
    if sample := bundled.get(path.as_posix()):
        return _parse(read_text(sample), path.as_posix(), sample.parent, include)
    if _looks_like_a_path(argument.strip()):
        hint = missing_file_hint(path)
        near = suggestion(path.stem, [sample.stem for sample in bundled.values()])
        if not hint.startswith("Did you") and near.startswith("Did you"):
            hint = next(f"Did you mean {name}?" for name in bundled if near.endswith(f" {Path(name).stem}?"))
        if not hint.startswith("Did you"):
            hint += " To debate it as a question, end it with a question mark."
        raise BadInput(f"There is no such file. {hint}", argument[:200])
    try:
        # An argument that the locale could not decode arrives as escaped bytes.
        typed = argument.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError:
        raise BadInput("The question holds a broken character. Type it again.") from None
    return parse_framing(decode(typed, "question"), "question", include)


def parse_framing(text: str, name: str, include: Include = ()) -> Framing:
    """Markdown, YAML, a decision record or a bare question. Evidence paths start from the folder in `name`."""
    return _parse(text, name, Path(name).parent, include)


def describe(framing: Framing) -> dict[str, Any]:
    """What `plenum check` prints."""
    shown = framing.model_dump(mode="json", exclude={"file", "text", *([] if framing.record else ["withheld"])})
    shown["options"] = [option.model_dump(exclude_defaults=True) for option in framing.options]
    return {"kind": "framing", **shown}


def _text_of(path: Path) -> str:
    # Opening a pipe to see what it holds would use up its text.
    if os.path.isfile(path) and kind_of(path) in ("pdf", "office", "ole", "rtf", "mhtml"):  # noqa: PTH113
        fix = f'plenum debate "YOUR QUESTION?" --evidence {shlex.quote(str(path))}'
        raise BadInput(f"A framing is Markdown, YAML or plain text. Give this document as evidence: {fix}", str(path))
    return read_text(path)


def _looks_like_a_path(text: str) -> bool:
    if not text or "\n" in text or asks(text) or _QUESTION_WORD.match(text):
        return False
    if text.lower().endswith((*_YAML, *_PROSE, ".txt", ".adoc", ".pdf", ".docx")):
        return True
    if " " in text:
        folder = text.rpartition("/")[0]
        return bool(re.match(r"\.{0,2}/|~/|[A-Za-z]:\\", text)) or os.path.isdir(folder)  # noqa: PTH112
    # Chinese, Japanese and Thai put no spaces in a sentence.
    return max(text) < "\u0e00" or bool(re.search(r"[/\\]|\.\w{1,5}$", text))


def _parse(text: str, name: str, folder: Path, include: Include) -> Framing:
    framing = _read(text, name, folder, include)
    if any(isinstance(part, str) for part in include) and not framing.record:
        raise BadInput("This is no decision record, so nothing is withheld from it. Leave out --include.", name)
    return framing


def _read(text: str, name: str, folder: Path, include: Include) -> Framing:
    if len(text) > MEGABYTE:
        raise BadInput("A framing may be at most 1 MB. Move the bulk of it to an evidence file.", name)
    text = _as_typed(normalize("NFC", normal_line_ends(text)))
    if not text.strip():
        raise BadInput('This is empty, so there is no question. Write one, such as "Kafka or SQS?"', name, 1)
    if name.lower().endswith(_ASCIIDOC) or (not name.lower().endswith(_YAML + _PROSE) and re.match(r"\s*= \S", text)):
        from plenum.core.formats.framing.asciidoc import as_markdown

        return _from_prose(Draft(name, folder, as_markdown(text)), include)
    draft = Draft(name, folder, text)
    if document := _as_yaml(text, name):
        fill_from_yaml(draft, document)
        return draft.finish()
    one_line = "\n" not in text.strip() and (asks(text) or not records.has_y_statement(text))
    if one_line and not re.match(r"(?i)\W*(question|decision|title)\W*:|\s*#+ ", text):
        draft.ask(text[: text.index(text.strip())].count("\n") + 1, text)
        return draft.finish()
    return _from_prose(draft, include)


def _as_yaml(text: str, name: str) -> Document | None:
    suffix = Path(name).suffix.lower()
    if suffix in _YAML:
        document = load_yaml(text, name)
        return None if isinstance(document.value, str) and asks(document.value) else document
    if suffix in _PROSE or not re.search(r"(?mi)^(?:\{? {0,8}\"question\"|question) ?:|\A\s*\{\s*\"", text):
        return None
    # `Label:` lines are often valid YAML by accident, so it takes a lower-case key or YAML's own syntax to tell.
    surely = re.search(r"(?m)^\w+: *[|>][+-]?$|^ *- name: |\A\s*\{", text)
    headed = any(role_of(heading) in FIELDS for heading in re.findall(r"(?m)^##+ (.*)", text))
    if headed or not (surely or re.search(r"(?m)^question:|^\w+: [\"']", text)):
        return None
    try:
        document = load_yaml(text, name)
    except BadInput:
        if surely and not front_matter(text, name)[0]:
            raise
        return None
    return document if isinstance(document.value, dict) else None


def _from_prose(draft: Draft, include: Include) -> Framing:
    # The link's file name may give the later outcome away.
    draft.text = records.LINK_BACK.sub("", draft.text)
    matter, length = front_matter(draft.text, draft.file)
    keys = matter.value if matter else {}
    if matter and FORMAT_KEY in keys:
        return read_own_record(draft, matter, length, include)
    rows = draft.text.split("\n")
    lines = scan([""] * length + dedent("\n".join(rows[length:])).split("\n"))
    sections = outline(lines)
    if matter:
        fill_from_yaml(draft, matter, front_matter=True)
    filed_title, proposal = draft.title, records.is_proposal(draft, sections)
    take_title(draft, sections)
    has_status = any(role_of(key) == "status" for key in keys)
    draft.record = proposal or records.is_record(draft, sections, has_status)
    if not draft.record:
        fill_from_sections(draft, sections)
        return draft.finish()
    from plenum.core.formats.framing.decided.read import read_record

    # A record's front matter is its filing: status, people and dates.
    draft.context.clear()
    draft.title = filed_title
    return read_record(draft, lines, rows[:length], proposal, include)


def _as_typed(text: str) -> str:
    """Text copied from a terminal, a chat or a web page, without the colours and the fence that came with it."""
    rows = re.sub(r"\x1b\[[\d;]*m", "", text).split("\n")
    filled = [index for index, row in enumerate(rows) if row.strip()]
    opening = re.fullmatch(r"`{3,}(markdown|md|ya?ml|json)?\s*", rows[filled[0]]) if filled[1:] else None
    if opening and not rows[filled[-1]].strip("` "):
        rows[filled[0]] = rows[filled[-1]] = ""
    return "\n".join(rows)
