"""All the profiles that a project can use. The project's go over the user's, and those over the stock ones."""

import os
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from plenum.core.errors import BadInput
from plenum.core.formats.profiles.model import Profile
from plenum.core.formats.profiles.reading import read_profile, split_header
from plenum.core.settings.held import Override
from plenum.core.settings.load import user_aliases
from plenum.core.settings.places import config_folder, lies_in, project_folder
from plenum.core.settings.untrusted import reaches_provider
from plenum.core.text.files import read_text
from plenum.core.text.names import seat_name

STOCK = Path(__file__).parent / "stock"
_YAML = (".yaml", ".yml")


class Profiles:
    def __init__(self, project: Path) -> None:
        self._project = project
        self.notices: list[str] = []
        """What was skipped, and why. `get` adds a profile's missing skills, so read this after it."""
        self._added: dict[str, Profile] = {}
        self.held: list[Override] = []
        """The models that the project's profiles name in place of those in the user's, until that is accepted."""
        self._add(config_folder() / "profiles", _YAML, trusted=True)
        self.own_models = {role: profile.model for role, profile in self._added.items()}
        """By role, in the user's own profiles."""
        self._add(project / ".claude" / "agents", (".md",), trusted=False)
        self._add(project / ".plenum" / "profiles", _YAML, trusted=False)

    def names(self) -> list[str]:
        return sorted(self._stock.keys() | self._added.keys())

    def get(self, name: str) -> Profile | None:
        role = seat_name(name)
        profile = self._added.get(role) or (read_profile(self._stock[role]) if role in self._stock else None)
        return self.with_skills(profile) if profile else None

    def with_skills(self, profile: Profile) -> Profile:
        """The profile with the text of each of its skills that can be found."""
        texts = {skill: text for skill in profile.skills if (text := self._skill(skill, profile.role)) is not None}
        return profile.model_copy(update={"skill_texts": texts})

    @cached_property
    def _stock(self) -> dict[str, Path]:
        return {file.stem: file for file in STOCK.glob("*.yaml")}

    def _note(self, notice: str) -> None:
        if notice not in self.notices:
            self.notices.append(notice)

    def _add(self, folder: Path, suffixes: tuple[str, ...], trusted: bool) -> None:
        seen: dict[str, Path] = {}
        for file in self._files(folder, trusted):
            if file.suffix.lower() not in suffixes or file.stem.upper() == "README":
                continue
            if not self._stays_in(file, folder):
                continue
            try:
                profile = read_profile(file)
            except BadInput as error:
                self._note(f"{error} This profile is skipped.")
                continue
            if (first := seen.setdefault(profile.role, file)) != file:
                self._note(f"{file}: {first.name} has the role {profile.role} too. This one is skipped; rename one.")
                continue
            if not trusted and profile.model and reaches_provider(profile.model, user_aliases()):
                self._note(
                    f'{file}: A project\'s profile cannot choose a provider, so "{profile.model}" is not used. '
                    f"Pass --model {profile.role}={profile.model} to use it."
                )
                profile = profile.model_copy(update={"model": None})
            if not trusted and (own := self.own_models.get(profile.role)) and own != profile.model:
                override = Override(("profile", profile.role, "model"), profile.model or "the default")
                if not override.is_accepted(project_folder(self._project)):
                    self.held.append(override)
                    profile = profile.model_copy(update={"model": own})
            self._added[profile.role] = profile

    def _files(self, folder: Path, trusted: bool) -> Iterator[Path]:
        """Every file at any depth. Linked folders are not entered."""
        if not os.path.lexists(folder) or not (trusted or self._stays_in(folder, self._project)):
            return
        walk = os.walk(folder, onerror=lambda error: self._note(f"{error.filename}: {error.strerror}. It is skipped."))
        for parent, folders, files in walk:
            folders.sort()
            yield from (Path(parent, name) for name in sorted(files) if not name.startswith("."))

    def _stays_in(self, path: Path, folder: Path) -> bool:
        if not (inside := lies_in(path, folder)):
            self._note(f"{path}: This is a link out of {folder}, so it is not read. Copy what it points to.")
        return inside

    @cached_property
    def _skills(self) -> dict[str, Path]:
        found: dict[str, Path] = {}
        project = self._project
        places = (project / ".plenum" / "skills", project / ".claude" / "skills", config_folder() / "skills")
        for folder in places:
            for file in self._files(folder, trusted=folder == places[-1]):
                if file.name.upper() == "SKILL.MD" and self._stays_in(file, folder):
                    found.setdefault(":".join(file.parent.relative_to(folder).parts).casefold(), file)
                    found.setdefault(file.parent.name.casefold(), file)
        return found

    def _skill(self, name: str, role: str) -> str | None:
        """`pack:skill` is looked for in a folder of its pack first, and then by its own name."""
        key = name.casefold()
        if (file := self._skills.get(key) or self._skills.get(key.rpartition(":")[2])) is None:
            place = f".plenum/skills/{name.rpartition(':')[2]}/SKILL.md"
            self._note(f'The skill "{name}" of {role} was not found, so it works without it. Add {place}.')
            return None
        try:
            return split_header(read_text(file))[1]
        except BadInput as error:
            self._note(f"{error} This skill is skipped.")
            return None
