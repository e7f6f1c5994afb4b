"""Whether a question plainly presupposes its answer. English wording only; a subtler slant takes a model."""

import re

_START = r"(?:^|[.!?:;,] |[-–—] )(?:(?:so|but|and) )?"
_SIGNS = (
    (
        _START + r"(?:(?:should|would|could|is|are|do|does|must|has|have|ca|wo)n'?t (?:we|it|you|this|that|they)\b"
        r"[^.?!]*\?|(?:should|would|is|are|does)n'?t [^.?!]*\?|(?:should|must) we not\b|is it not\b)",
        "asks for a yes",
    ),
    (
        r"[,–—-] (?:right|correct|no|yes|agreed|surely|(?:do|is|should|would|are|does)n'?t \w+(?: agree| think)?) ?\?$",
        "asks for agreement",
    ),
    (
        r"^why (?:is|are|would|will) (?!.*\bor\b)[^.?!]*\b(?:the (?:best|right|only|obvious)|better|superior|worse)\b"
        r"|^why (?:should|must) we (?!.*\bor\b)|^how much (?:better|worse)\b",
        "takes the answer as given",
    ),
    (
        r"\b(?:obviously|surely|undoubtedly|no-brainer|(?:is|are|we|should) clearly|the obvious (?:choice|answer)"
        r"|(?:everyone|everybody|we all) (?:knows?|agrees?))\b",
        "treats the answer as settled",
    ),
    (
        r"\b(?:finally (?:ditch|dump|drop|kill|abandon|get rid of|admit|stop|move|switch|replace)"
        r"|(?:our|this|that|the) (?:\w+,? )?(?:terrible|awful|horrible|dreadful|crappy|stupid|useless|hopeless)"
        r"|(?:vastly|clearly|far) (?:superior|inferior)|dumpster fire|stop wasting)\b",
        "is loaded wording",
    ),
)


def leading(question: str) -> str | None:
    """A short reason that quotes the words at fault, or None."""
    # Quoted words and code are someone else's.
    text = re.sub(r"`[^`]*`|\"[^\"]*\"|“[^“”]*”", "…", " ".join(question[:2000].replace("’", "'").split()))
    for sign, reason in _SIGNS:
        if found := re.search(sign, text, re.IGNORECASE):
            words = found[0].strip(" .,:;!?-–—").split()
            return f'"{" ".join(words[:6])}{"…" if words[6:] else ""}" {reason}'
    return None
