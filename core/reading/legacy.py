"""Encodings from before UTF-8. A guess is taken only when the result reads as a language and has no rival."""

import re
import unicodedata

_SAMPLE = 64 * 1024
_HIGH_LINE = re.compile(rb"[\x80-\xff]")
_FOREIGN_WORD = re.compile(r"[^\W\d_]+")
_SIGNS = set("€‚„…†‡‰‹›‘’“”•–—™\xa0\xad¡¢£¥§©ª«®°±²³µ¶·º»¼½¾¿×÷№")
_WESTERN = ("àâæçéèêëîïôœùûüÿ", "äöüßé", "áéíóúüñ", "áàâãçéêíóôõúü", "àèéìòóù", "åäöéü", "æøåé", "áðéíóúýþæö")
# What the letters of other code pages turn into under Windows-1252, and Western text does not hold.
_NOT_WESTERN = re.compile(
    r"[ðþýÐÞÝšžŸŽ]|õ(?!e)|[a-z]Š|[a-z]{2}[„‚†‡‰¡¿¥¾¶±]|[a-z]{2}[³¹æ](?<!cm³)(?<!mm³)(?<!km³)\b|[†‡‰³¹º][a-z]"
    r"|[a-z][“”ª«»][a-z]|œ[cblmnprw]|[a-z]Õ|ì[a-z]|ò[a-z]{3}"
)
_OTHER_LATIN = (
    ("cp1250", "ąćęłńóśźż"),
    ("iso8859-2", "ąćęłńóśźż"),
    ("cp1250", "áčďéěíňóřšťúůýžäľô"),
    ("iso8859-2", "áčďéěíňóřšťúůýžäľô"),
    ("cp1250", "áéíóöőúüű"),
    ("cp1250", "ăâîşţ"),
    ("cp1250", "čćđšž"),
    ("cp1254", "çğıöşüâi̇"),
)
# The commonest letters of a language: real text is mostly made of them, and a wrong decoding is not.
_CYRILLIC, _HAN = "оеаинтсрвлі", "的一是不了在有我们們这這个個中为為用要和以数數据據能可时時成本选選择擇问問题題"
_OTHER_SCRIPTS = (
    ("cp1251", _CYRILLIC, 0.52),
    ("koi8-r", _CYRILLIC, 0.52),
    ("cp866", _CYRILLIC, 0.52),
    ("cp1253", "αοετινσςάέίόη", 0.55),
    ("cp932", "のにはをたがでてとしれさするかなーンスト", 0.15),
    ("euc-jp", "のにはをたがでてとしれさするかなーンスト", 0.15),
    ("cp949", "이다는에을를의가하고지기서로한스야까", 0.15),
    ("gb18030", _HAN, 0.12),
    ("big5", _HAN, 0.12),
)


def decode_legacy(data: bytes) -> str | None:
    """The text, or None when it would only be a guess."""
    sample = b"\n".join(line for line in data.split(b"\n") if _HIGH_LINE.search(line))
    if len(sample) > _SAMPLE:
        sample = sample[: max(sample.rfind(b"\n", 0, _SAMPLE), 0) or 4 * _SAMPLE]
    if _is_damaged_utf8(sample):
        return None
    if encoding := _other_script(sample) or _latin(sample):
        return _strictly(data, encoding)
    return None


def _strictly(data: bytes, encoding: str) -> str | None:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        return None


def _is_damaged_utf8(sample: bytes) -> bool:
    """Mostly UTF-8, with stray bytes: any one code page would garble the good part."""
    text = sample.decode("utf-8", "replace")
    bad = text.count("\ufffd")
    return sum(not char.isascii() for char in text) - bad >= bad


def _other_script(sample: bytes) -> str | None:
    found: dict[str, tuple[float, str]] = {}
    for encoding, common, share in _OTHER_SCRIPTS:
        if (text := _strictly(sample, encoding)) is None:
            continue
        letters = [char for char in text if char.isalpha() and not char.isascii()]
        words = [word for word in _FOREIGN_WORD.findall(text) if not word.isascii()]
        # Western text read as an alphabet shows as mixed words, or as lone letters such as the Italian "è".
        western = 5 * sum(min(word) < "\x80" for word in words) > len(words) or len(letters) < 2.5 * len(words)
        if len(letters) < 8 or (western and share > 0.5):
            continue
        if (seen := sum(char in common for char in letters) / len(letters)) >= share:
            found[text] = (seen / share, encoding)
    ranked = sorted(found.values(), reverse=True)
    return ranked[0][1] if len(ranked) == 1 or (ranked and ranked[0][0] > 1.15 * ranked[1][0]) else None


def _latin(sample: bytes) -> str | None:
    western = _latin_letters(sample, "cp1252")
    as_western = _strictly(sample, "cp1252") or ""
    if _NOT_WESTERN.search(as_western) and not re.search(r"\bað\b", as_western):
        western = None
    if western is not None and any(western <= set(alphabet) for alphabet in _WESTERN):
        return "cp1252"
    readings = {
        _strictly(sample, encoding): (encoding, len(letters))
        for encoding, alphabet in _OTHER_LATIN
        if (letters := _latin_letters(sample, encoding)) is not None and letters <= set(alphabet)
    }
    if western is not None and (not readings or as_western in readings):
        return "cp1252"
    # A few accented letters fit many alphabets, so a rival to Windows-1252 has to show several.
    if len(readings) == 1:
        ((encoding, variety),) = readings.values()
        if variety >= (4 if western is None else 5):
            return encoding
    return None


def _latin_letters(sample: bytes, encoding: str) -> set[str] | None:
    """The accented letters under this encoding, or None if the result does not look like Latin-script prose."""
    if (text := _strictly(sample, encoding)) is None:
        return None
    if re.search(r"[^\W\d_][¡£¥§©®±³¶¹¼¾¿‰†‡‚„][^\W\d_]|[a-z][À-ÖØ-Þ]|[À-ÖØ-öø-ɏ]{5}|[a-z][ŠŽŸŒ]", text):
        return None
    high = {char for char in text if not char.isascii()} - _SIGNS
    if any(not unicodedata.category(char).startswith("L") for char in high):
        return None
    words = [word for word in _FOREIGN_WORD.findall(text) if len(word) > 1 and not word.isascii()]
    if 2 * sum(min(word) >= "\xc0" for word in words) > len(words):
        return None
    return set("".join(high).lower())
