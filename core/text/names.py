"""Names as people type them, turned into the names of seats and files."""

import re
import unicodedata

_SAME_SEAT = {
    "ux": "user-experience",
    "userexperience": "user-experience",
    "user-experience-ux": "user-experience",
    "ux-user-experience": "user-experience",
    "perf": "performance",
    "costs": "cost",
}
_SLUG_BYTES = 60
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d")


def seat_name(text: str) -> str:
    """Lower case with hyphens, in any script. Empty if the text holds no letter or digit."""
    words = _words(text)
    if len(words) > 1 and words[-1] in ("perspective", "viewpoint"):
        words = words[1 if words[0] == "the" and len(words) > 2 else 0 : -1]
    name = "-".join(words)
    return _SAME_SEAT.get(name, name)


def slug(text: str) -> str:
    """A short, never empty part of a file or branch name that is safe on every system."""
    whole = "-".join(_words(text[:1000]))
    name = whole.encode("utf-8")[:_SLUG_BYTES].decode("utf-8", "ignore")
    if name != whole and whole[len(name)] != "-" and "-" in name[len(name) // 2 :]:
        name = name.rpartition("-")[0]
    name = name.strip("-") or "untitled"
    return f"{name}-1" if _WINDOWS_DEVICE.fullmatch(name) else name


def _words(text: str) -> list[str]:
    # Combining marks are kept, which \w would not do: Hindi and Thai spell their vowels with them.
    kept = []
    for char in unicodedata.normalize("NFKC", text).lower():
        category = unicodedata.category(char)
        if char in "'’" or category == "Cf" or "\ufe00" <= char <= "\ufe0f":
            continue
        kept.append(char if category[0] in "LNM" else " ")
    return "".join(kept).split()
