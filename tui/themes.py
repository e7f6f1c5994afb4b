"""The themes of `styles/themes.yaml`. Each gives TCSS its variables, and text drawn row by row its inks."""

from functools import cached_property
from importlib.resources import files
from pathlib import Path

import yaml
from textual.theme import Theme

from plenum.core.frozen import frozen

STYLES = Path(str(files("plenum.styles")))


@frozen
class ColourTheme:
    name: str
    dark: bool
    background: str
    band: str
    text: str
    strong: str
    dim: str
    rule: str
    accent: str
    good: str
    warn: str
    bad: str
    options: list[str]

    @cached_property
    def theme(self) -> Theme:
        return Theme(
            self.name,
            dark=self.dark,
            primary=self.accent,
            accent=self.accent,
            foreground=self.text,
            background=self.background,
            surface=self.band,
            panel=self.band,
            success=self.good,
            warning=self.warn,
            error=self.bad,
            variables={"rule": self.rule, "dim": self.dim, "strong": self.strong},
        )

    @cached_property
    def inks(self) -> dict[str, str]:
        """Styles by name, written so that both Rich and Textual read them."""
        inks = {
            "plain": self.text,
            "dim": self.dim,
            "strong": f"bold {self.strong}",
            "good": self.good,
            "warn": self.warn,
            "bad": f"bold {self.bad}",
            "rule": self.rule,
            "accent": self.accent,
            "key": f"bold {self.accent}",
            "chip": f"bold reverse {self.accent}",
            "alert": f"bold reverse {self.warn}",
        }
        for place, colour in enumerate(self.options):
            inks |= {f"option{place}": colour, f"strong{place}": f"bold {colour}"}
            inks[f"chip{place}"] = f"bold reverse {colour}"
        return inks


def _read() -> dict[str, ColourTheme]:
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    themes = yaml.load((STYLES / "themes.yaml").read_text(encoding="utf-8"), loader)["themes"]
    return {name: ColourTheme(name, **colours) for name, colours in themes.items()}


THEMES = _read()
DARK = THEMES["dark"]
OPTION_COLOURS = len(DARK.options)
