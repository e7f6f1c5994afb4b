"""What a heading or a key means, however it is spelt."""

import re
import unicodedata
from difflib import get_close_matches
from functools import cache, lru_cache
from pathlib import Path

LISTS = ("constraints", "criteria", "perspectives", "options", "evidence", "stakeholders", "dossiers")
FIELDS = ("question", "context", *LISTS)
_NUMBERING = re.compile(r"^(?:\d+ )+|^(?:[ivx]{1,4}|[a-h]) (?=\w{4})|^(?:the|our|key|main) ")


@cache
def _vocabulary() -> dict[str, str]:
    roles: dict[str, str] = {}
    role = ""
    for line in Path(__file__).with_name("headings.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            role = line.strip("[]")
        elif line and not line.startswith("#"):
            roles |= {heading_key(heading): role for heading in line.split(",")}
    return roles


def heading_key(heading: str) -> str:
    """The words alone: no case, accents, markup, numbering or remark in brackets."""
    text = re.sub(r"\([^()]*\)|\{#[^{}]*\}", " ", heading[:120].replace("&", " and "))
    text = "".join(char for char in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(char))
    return _NUMBERING.sub("", " ".join(re.findall(r"[^\W_]+", text)))


@lru_cache(maxsize=1024)
def role_of(heading: str) -> str | None:
    """One of the bracketed names in headings.txt, or None."""
    return _vocabulary().get(heading_key(heading))


@lru_cache(maxsize=1024)
def nearest_role(heading: str) -> str | None:
    """What a heading that is not listed was meant to be: "Optoins", or "Rejected and deferred alternatives"."""
    key = heading_key(heading)
    if key == "questions":
        return None
    if re.search(r"^rejected .*(alternatives|options)$", key):
        return "rejected"
    if re.search(r" (considered options|options considered|alternatives considered)$", key):
        return "alternatives"
    spellings = (*FIELDS, "evaluation criteria", "perspectives to include", "title")
    alike = [known for known in spellings if known[:1] == key[:1] and abs(len(known) - len(key)) <= 2]
    near = get_close_matches(key, alike, n=1, cutoff=0.8 if key[:2] == "ti" else 0.85) if alike else []
    return role_of(near[0]) if near else None
