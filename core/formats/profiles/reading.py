"""Profile files: our YAML, and Markdown agent definitions with a YAML header."""

import re
from pathlib import Path

from pydantic import Field

from plenum.core.errors import BadInput
from plenum.core.formats.profiles.model import Profile
from plenum.core.settings.fields import Sentences, Texts
from plenum.core.text.files import read_text
from plenum.core.text.names import seat_name
from plenum.core.text.yaml import load_yaml
from plenum.core.values import Strict

_HEADER = re.compile(r"\s*---[ \t]*\n(.*?\n)??(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_ENTRY = re.compile(r"^(name|description|model|skills):[ \t]*(.*)$", re.MULTILINE)
_TIERS = ("haiku", "sonnet", "opus", "fable", "local")
_LONG_CONTEXT = re.compile(r"\[1m\]$", re.IGNORECASE)
"""Claude Code's suffix for a larger context, which is no part of a model's id."""


class _File(Strict):
    version: int = Field(default=1, ge=1, le=1)
    role: str
    model: str | None = None
    skills: Texts = ()
    file_ownership: Texts = ()
    success_criteria: Sentences = ()
    prompt_fragment: str | None = None
    focus: str | None = None
    description: str | None = None


def read_profile(path: Path) -> Profile:
    """The file as it is written. `Profiles` adds the text of its skills."""
    text = read_text(path)
    if path.suffix.lower() == ".md":
        return _agent(text, path)
    document = load_yaml(text, str(path))
    file = document.parse(_File)
    role = _role(file.role, path, document.line("role"))
    given = file.model_dump(exclude={"version", "role", "model"}, exclude_none=True)
    return Profile(role=role, model=_model(file.model), **given)


def split_header(text: str) -> tuple[str, str]:
    """The YAML header of a Markdown file, and the text below it."""
    found = _HEADER.match(text)
    return (found[1] or "", text[found.end() :].strip()) if found else ("", text.strip())


def _agent(text: str, path: Path) -> Profile:
    header, body = split_header(text)
    if not header:
        raise BadInput("An agent file starts with a header between two --- lines. Add one with its name.", str(path), 1)
    try:
        values = load_yaml(header, str(path)).value
    except BadInput:
        # Such files often hold a one-line description with ": " in it, which their own tool accepts.
        values = {key: value.strip().strip("\"'") for key, value in _ENTRY.findall(header)}
    if not isinstance(values, dict):
        raise BadInput("The header should be a set of key: value lines, such as name: reviewer.", str(path), 2)
    texts = {key: value for key, value in values.items() if isinstance(value, str)}
    skills = values["skills"] if isinstance(values.get("skills"), list) else texts.get("skills", "").split(",")
    return Profile(
        role=_role(texts.get("name") or path.stem, path, 2),
        model=_model(texts.get("model")),
        skills=tuple(name for skill in skills if isinstance(skill, str) and (name := skill.strip("[] "))),
        description=texts.get("description", "").strip(),
        prompt_fragment=body,
    )


def _role(typed: str, path: Path, line: int) -> str:
    if re.fullmatch(r"<.*>", typed.strip()):
        raise BadInput(f'"{typed}" is still a placeholder. Name the role.', str(path), line)
    if not (role := seat_name(typed)):
        raise BadInput("A role's name needs a letter or a digit, as in module-owner.", str(path), line)
    return role


def _model(typed: str | None) -> str | None:
    """A teammate never inherits the lead's model, so `inherit` is no choice at all."""
    name = _LONG_CONTEXT.sub("", (typed or "").strip())
    if name.lower() in ("", "inherit", "default"):
        return None
    if name.lower() == "opusplan":
        return "opus"
    return name.lower() if name.lower() in _TIERS else name
