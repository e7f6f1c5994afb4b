"""The YAML between two `---` lines at the top of a Markdown file."""

import re

from plenum.core.errors import BadInput
from plenum.core.text.yaml import Document, load_yaml


def front_matter(text: str, name: str) -> tuple[Document | None, int]:
    """Its keys, and how many lines it takes up. Text between two rules that is not a mapping is not front matter."""
    if not text.lstrip().startswith("---"):
        return None, 0
    rows = text.split("\n")
    start = next(index for index, row in enumerate(rows) if row.strip())
    end = next((index for index in range(start + 1, len(rows)) if rows[index].rstrip() in ("---", "...")), None)
    if rows[start].strip() != "---" or end is None:
        return None, 0
    inside = rows[start + 1 : end]
    first = next((row for row in inside if row.strip() and not row.startswith("#")), "")
    if not re.match(r"[\"']?\w[\w -]{0,60}[\"']?:(\s|$)|\{\s*(\"|$)", first):
        return None, 0
    try:
        document = load_yaml("\n" * (start + 1) + "\n".join(inside), name)
    except BadInput as error:
        raise BadInput(f"In the front matter: {error.problem}", name, error.line) from None
    return (document, end + 1) if isinstance(document.value, dict) else (None, 0)
