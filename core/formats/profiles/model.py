"""One role."""

import re

from pydantic import Field

from plenum.core.values import Frozen

_PLACEHOLDER = re.compile(r"<(role|role[-_]name|responsibility|focus|file_ownership|success_criteria|skills|model)>")


class Profile(Frozen):
    role: str
    model: str | None = None
    """None leaves the choice to the run."""
    skills: tuple[str, ...] = ()
    file_ownership: tuple[str, ...] = ()
    success_criteria: tuple[str, ...] = ()
    prompt_fragment: str = ""
    focus: str = ""
    """A few words on what the role looks at."""
    description: str = ""
    skill_texts: dict[str, str] = Field(default_factory=dict)
    """The text of each skill that was found. It is kept here so that a resumed run needs no file."""

    def prompt(self) -> str:
        """The fragment with its placeholders filled, then what it did not place itself, then the skills' text."""
        values = {
            "responsibility": (self.description or self.focus).rstrip(".") or "do the work of that role",
            "focus": self.focus or self.description,
            "file_ownership": ", ".join(self.file_ownership) or "none",
            "success_criteria": "; ".join(self.success_criteria) or "your task is done",
            "skills": ", ".join(self.skills) or "none",
            "model": self.model or "the default model",
        }
        fragment = self.prompt_fragment.strip() or "You are the <role-name>. Your job is to <responsibility>."
        placed = set(_PLACEHOLDER.findall(fragment))
        parts = [_PLACEHOLDER.sub(lambda found: values.get(found[1], self.role), fragment)]
        if self.file_ownership and "file_ownership" not in placed:
            parts.append(f"You own these files: {values['file_ownership']}")
        if self.success_criteria and "success_criteria" not in placed:
            parts.append("\n- ".join(["You succeed when:", *self.success_criteria]))
        parts += [f"## Skill: {name}\n\n{text}" for name, text in self.skill_texts.items()]
        return "\n\n".join(parts)
