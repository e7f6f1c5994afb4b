"""Settings from `PLENUM_*` variables, then the project's config, then the user's."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import Field, ValidationError

from plenum.core.errors import BadInput
from plenum.core.settings.held import Override, overrides, without
from plenum.core.settings.model import Settings
from plenum.core.settings.places import config_folder, lies_in, project_config, project_folder
from plenum.core.settings.untrusted import confined
from plenum.core.text.files import read_text
from plenum.core.text.names import seat_name
from plenum.core.text.validation import explain
from plenum.core.text.yaml import Document, load_yaml

_SCALARS = (
    "name",
    "model",
    "perspectives",
    "rounds",
    "rule",
    "out",
    "budget",
    "max_tokens",
    "timeout",
    "theme",
    "prompt",
    "check_in",
)
Values = dict[str, Any]


class _File(Settings):
    version: int = Field(default=1, ge=1, le=1)


def load_settings(start: Path | None = None) -> Settings:
    """The settings that hold in the folder `start`, by default the current one. Flags go over them."""
    user, project = _user_values(), project_folder(start)
    theirs = _project_values(project, user)
    values = _merged(_merged(user, without(theirs, _held(project, theirs, user))), _variables())
    if "out" in values:
        values["out"] = os.path.expanduser(values["out"])  # noqa: PTH111
    return Settings.model_validate(values)


def held_settings(start: Path | None = None) -> list[Override]:
    """What `load_settings` leaves out of the project's config until the person accepts it."""
    user, project = _user_values(), project_folder(start)
    return _held(project, _project_values(project, user), user)


def project_commands(start: Path | None = None) -> tuple[str, ...]:
    """The commands that need trust because the project's config names them. The user's own need none."""
    return Settings.model_validate(_project_values(project_folder(start), _user_values())).shell_commands()


def user_aliases() -> dict[str, str]:
    return dict(_user_values().get("aliases", {}))


def _held(project: Path, theirs: Values, user: Values) -> list[Override]:
    found = overrides(theirs, user, _variables(), (_profile_models() | _template_models()) if theirs else {})
    return [each for each in found if not each.is_accepted(project)]


def _profile_models() -> dict[str, str]:
    """By role. A profile that cannot be read is reported where profiles are loaded."""
    models = {}
    for file in (config_folder() / "profiles").rglob("*.y*ml"):
        with suppress(BadInput):
            match _document(file).value:
                case {"role": str(role), "model": str(model)} if model.lower() not in ("", "inherit", "default"):
                    models[seat_name(role)] = model
    return models


def _template_models() -> dict[str, str]:
    """By seat, in the user's templates. One that cannot be read is reported when it is used."""
    models = {}
    for file in (config_folder() / "templates").glob("*.y*ml"):
        with suppress(BadInput):
            template = _document(file).value
            teammates = template.get("teammates") if isinstance(template, dict) else None
            for each in teammates if isinstance(teammates, list) else ():
                match each:
                    case {"seat": str(seat), "model": str(model)} if model:
                        models[seat_name(seat)] = model
    return models


def _user_values() -> Values:
    file = config_folder() / "config.yaml"
    return _values(_document(file)) if os.path.lexists(file) else {}


def _project_values(project: Path, user: Values) -> Values:
    if (file := project_config(project)) is None:
        return {}
    if not lies_in(file, project):
        raise BadInput("This is a link to a file outside the project. Put the file itself here.", str(file))
    document = _document(file)
    return confined(_values(document), document, project, user.get("aliases", {}))


def _document(file: Path) -> Document:
    return load_yaml(read_text(file), str(file))


def _values(document: Document) -> Values:
    """What the file sets. A key whose lines are all commented out sets nothing."""
    if isinstance(document.value, dict):
        known = _File.model_fields
        document.value = {key: value for key, value in document.value.items() if value is not None or key not in known}
    return document.parse(_File).model_dump(exclude_unset=True, exclude_none=True, exclude={"version"})


def _variables() -> Values:
    values = {key: value for key in _SCALARS if (value := os.environ.get(f"PLENUM_{key.upper()}", "").strip())}
    try:
        Settings.model_validate(values)
    except ValidationError as error:
        path, problem = explain(error, Settings, values)
        raise BadInput(f"{problem} Change the variable or unset it.", f"PLENUM_{str(path[0]).upper()}") from None
    return values


def _merged(below: Values, above: Values) -> Values:
    """A mapping is merged key by key, so that a project can set one command and keep the user's others."""
    both = {key: below[key] | value for key, value in above.items() if isinstance(value, dict) and key in below}
    return below | above | both
