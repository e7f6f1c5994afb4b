"""Score the blind vote, the debate and one fully informed seat: `python -m benchmarks.quality --model sonnet`.

It calls real models, so it runs only on request. Exits 1 if any of the three failed to run on a case.
"""

import argparse
import json
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path

from benchmarks.quality.case import Case, load_cases
from benchmarks.quality.informed import ask
from benchmarks.quality.scoring import METHODS, OUTCOMES, Score, totals
from benchmarks.quality.table import debate
from plenum.core.errors import PlenumError
from plenum.core.models.catalog import Catalog
from plenum.core.settings.load import load_settings


def main(arguments: list[str]) -> int:
    cases = load_cases()
    asked = _parse(arguments, list(cases))
    try:
        catalog = Catalog(load_settings())
        for name in (asked.informed_model, *(model.split("=", 1)[-1] for model in asked.model)):
            catalog.resolve(name)
    except PlenumError as error:
        print(error, file=sys.stderr)
        return 2

    def measure(case: Case) -> tuple[dict[str, Score], str]:
        blind, debated, record = debate(case, asked.model)
        scores = {"blind": blind, "debate": debated, "informed": ask(case, catalog.model(asked.informed_model))}
        lines = [f"{case.name:18} " + "  ".join(f"{way}: {score.outcome:12}" for way, score in scores.items())]
        lines += [f"  {way}: {score.detail}" for way, score in scores.items() if score.outcome in ("hybrid", "failed")]
        print("\n".join(lines), flush=True)
        return scores, record

    names = list(dict.fromkeys(asked.case or cases))
    with ThreadPoolExecutor(asked.jobs) as pool:
        results = dict(zip(names, pool.map(measure, (cases[name] for name in names)), strict=True))
    summed = {way: totals([scores[way] for scores, _ in results.values()]) for way in METHODS}
    print(f"\n{f'of {len(names)}':14}" + "".join(f"{column:>13}" for column in (*OUTCOMES, "calls", "tokens")))
    for way, label in METHODS.items():
        print(f"{label:14}" + "".join(f"{count:13,}" for count in summed[way].values()))
    if asked.out:
        each = {
            name: {way: asdict(score) for way, score in scores.items()} | {"record": record}
            for name, (scores, record) in results.items()
        }
        saved = {"models": asked.model, "informed_model": asked.informed_model, "totals": summed, "cases": each}
        asked.out.write_text(json.dumps(saved, indent=2) + "\n", encoding="utf-8")
    return 1 if any(counts["failed"] for counts in summed.values()) else 0


def _parse(arguments: list[str], cases: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.quality", description=__doc__)
    parser.add_argument("--model", action="append", required=True, metavar="[SEAT=]MODEL", help="repeatable")
    parser.add_argument("--informed-model", metavar="MODEL", help="by default, the --model that names no seat")
    parser.add_argument("--case", action="append", choices=cases, metavar="NAME", help=f"any of {', '.join(cases)}")
    parser.add_argument("--jobs", type=int, default=1, metavar="N", help="cases to run side by side")
    parser.add_argument("--out", type=Path, metavar="FILE", help="save the scores and records as JSON")
    asked = parser.parse_args(arguments)
    asked.informed_model = asked.informed_model or next((m for m in reversed(asked.model) if "=" not in m), None)
    if not asked.informed_model:
        parser.error("Every --model names a seat. Add one that does not, or --informed-model.")
    if asked.jobs < 1:
        parser.error("--jobs must be 1 or more.")
    if asked.out and (asked.out.is_dir() or not asked.out.parent.is_dir()):
        parser.error(f"{asked.out} cannot be written. Give --out a file in a folder that exists.")
    return asked


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
