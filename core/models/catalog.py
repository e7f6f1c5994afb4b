"""Turns the names that `--model` takes into models and prices."""

from difflib import get_close_matches

from plenum.core.errors import BadInput, suggestion
from plenum.core.models.coding_clis import STOCK
from plenum.core.models.credentials import claude_credentials
from plenum.core.models.known import known
from plenum.core.models.local.source import source_of
from plenum.core.models.protocol import Model, Price
from plenum.core.models.shortlist import LOCAL, candidates
from plenum.core.settings.model import Settings

FORMS = "Write haiku, sonnet, opus, fable, local, a Claude model's id, local:REPO, ENDPOINT:MODEL or cmd:PROGRAM."


class Catalog:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._aliases = known().aliases | settings.aliases
        self._endpoints = known().endpoints | settings.endpoints
        self._programs = STOCK | settings.programs

    def default(self) -> str:
        return self._settings.model or ("sonnet" if claude_credentials() else LOCAL)

    def resolve(self, name: str) -> str:
        name = self._behind_aliases(name)
        provider, colon, rest = name.partition(":")
        if provider == "local" and colon:
            return f"local:{source_of(rest)}"
        if not provider or not name.isprintable() or (" " in name and provider != "cmd") or (colon and not rest):
            raise BadInput(f"{name!r} cannot be the name of a model. {FORMS}")
        # Any other word may be a gateway's name for a Claude model.
        near = get_close_matches(name, [*self._aliases, LOCAL], n=1, cutoff=0.8)
        if not colon and name != LOCAL and near and name.isalpha() and not claude_credentials():
            raise BadInput(f'There is no model "{name}". Did you mean {near[0]}?')
        if colon and provider == "cmd" and rest not in self._programs:
            nearest = suggestion(rest, self._programs)
            raise BadInput(
                f'There is no program "{rest}". {nearest} Others go under `programs` in your own config file.'
            )
        if colon and provider != "cmd" and provider not in self._endpoints:
            nearest = suggestion(provider, [*self._endpoints, "local", "cmd"])
            raise BadInput(
                f'There is no endpoint "{provider}". {nearest} Others go under `endpoints` in your own config file.'
            )
        return name

    def price(self, name: str) -> Price | None:
        name = self._behind_aliases(name)
        chosen = {self._behind_aliases(key): price for key, price in self._settings.prices.items()}
        return known().price(name, chosen) or (Price(0, 0, 0, 0) if name.partition(":")[0] == LOCAL else None)

    def model(self, name: str) -> Model:
        name = candidates(self.resolve(name))[0]
        provider, colon, rest = name.partition(":")
        if not colon:
            from plenum.core.models.claude import Claude

            return Claude(name, self._settings.timeout)
        if provider == "local":
            from plenum.core.models.local.model import Local

            return Local(source_of(rest))
        if provider == "cmd":
            from plenum.core.models.program import Command

            return Command(rest, self._programs[rest], self._settings.timeout)
        from plenum.core.models.endpoint import Compatible

        return Compatible(provider, self._endpoints[provider], rest, self._settings.timeout)

    def _behind_aliases(self, name: str) -> str:
        trail = [name]
        while (target := self._aliases.get(trail[-1], trail[-1])) != trail[-1]:
            if target in trail:
                raise BadInput(
                    f"The aliases {' → '.join([*trail, target])} go round in a circle. Point one at a model."
                )
            trail.append(target)
        return trail[-1]
