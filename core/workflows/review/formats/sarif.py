"""A review as SARIF 2.1.0. Only findings that count are results: code scanning would raise an alert for any other."""

import hashlib
import re
from collections import Counter
from importlib.metadata import version
from urllib.parse import quote

from plenum.core.text.plain import one_line
from plenum.core.values import Json

SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_LEVELS = {"critical": "error", "high": "error", "medium": "warning", "low": "note"}
_SCORES = {"critical": "9.5", "high": "8.0", "medium": "5.5", "low": "2.0"}
"""Code scanning reads a security alert's severity from its rule, so each severity has a rule of its own."""


def sarif(review: Json) -> Json:
    """`review` is the `--json` object."""
    rules = {_rule_id(finding): _rule(finding) for finding in review["findings"]}
    seen: Counter[str] = Counter()
    results = [_result(finding, list(rules), seen) for finding in review["findings"]]
    notes = [_note("error", review["halted"])] if review["halted"] else []
    for gap in review["not_reviewed"]:
        by = f" by {', '.join(gap['by'])}" if gap["by"] else ""
        place = _location(gap["file"], *(max(1, line) for line in gap["lines"] or ()))
        notes.append(_note("warning", f"Not reviewed{by}: {gap['why']}") | {"locations": [place]})
    notes += [_note("note", f"Unverified, since {it['why']}: {it['title']}") for it in review["unverified"]]
    notes += [_note("warning", doubt) for doubt in review["doubts"]]
    whole = review["status"] in ("clean", "partial", "findings") and not any(
        gap["by"] for gap in review["not_reviewed"]
    )
    run = {
        "tool": {"driver": {"name": "Plenum", "version": version("plenum"), "rules": list(rules.values())}},
        "invocations": [{"executionSuccessful": whole, "toolExecutionNotifications": notes}],
        "results": results,
        "properties": {name: review[name] for name in ("run", "status", "verdict", "what")},
    }
    return {"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}


def _rule_id(finding: Json) -> str:
    return f"{finding['category']}/{finding['severity']}"


def _rule(finding: Json) -> Json:
    category, severity = finding["category"], finding["severity"]
    about = f"A {category} defect of {severity} severity, reported by a model. Code checked that its quote is real."
    return {
        "id": _rule_id(finding),
        "shortDescription": {"text": f"{category.capitalize()} finding ({severity})"},
        "fullDescription": {"text": about},
        "help": {"text": "Check its failure scenario. Mend it, or say /dismiss in the run so that it stays dismissed."},
        "defaultConfiguration": {"level": _LEVELS[severity]},
        "properties": {"tags": [category]}
        | ({"security-severity": _SCORES[severity]} if category == "security" else {}),
    }


def _result(finding: Json, rules: list[str], seen: Counter[str]) -> Json:
    said = [
        f"{finding['title'].rstrip('.')}.",
        finding["scenario"],
        *([f"Fix: {finding['fix']}"] if finding["fix"] else []),
    ]
    if finding["reproduced"]:
        said.append("A test reproduces it.")
    if finding["status"] == "disputed":
        said.append(f"The lead disputes it: {finding['ruling']}")
    place = _location(finding["file"], finding["line"], finding["end_line"])
    if not finding["removed"]:
        place["physicalLocation"]["region"]["snippet"] = {"text": finding["code"]}
    same = "\n".join([finding["file"], finding["category"], *finding["code"].split()])
    digest = hashlib.sha256(same.encode("utf-8")).hexdigest()[:32]
    seen[digest] += 1
    return {
        "ruleId": _rule_id(finding),
        "ruleIndex": rules.index(_rule_id(finding)),
        "level": _LEVELS[finding["severity"]],
        "message": _message(" ".join(said)),
        "locations": [place],
        "partialFingerprints": {"plenumCode/v1": f"{digest}:{seen[digest]}"},
        "properties": {name: finding[name] for name in ("id", "severity", "status", "agreed", "ruling", "removed")},
    }


def _location(file: str, *lines: int) -> Json:
    region = {"region": {"startLine": lines[0], "endLine": lines[1]}} if lines else {}
    return {"physicalLocation": {"artifactLocation": {"uri": quote(file), "uriBaseId": "%SRCROOT%"}, **region}}


def _note(level: str, text: str) -> Json:
    return {"level": level, "message": _message(text)}


def _message(text: str) -> Json:
    """SARIF reads `{0}` as a placeholder and `[a](b)` as a link."""
    return {"text": re.sub(r"[{}]", r"\g<0>\g<0>", one_line(text)).replace("](", "] (")}
