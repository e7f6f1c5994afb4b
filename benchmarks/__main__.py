"""Run every benchmark, or those named: `python -m benchmarks debate screen`. Exits 1 if a target is missed."""

import sys
from importlib import import_module

from benchmarks.bench import scratch

DEFAULT = ("debate", "meeting", "startup", "screen", "guests", "gate", "review", "build", "search", "growth")
ON_REQUEST = ("rivals", "local")


def main(names: list[str]) -> int:
    if unknown := set(names) - {*DEFAULT, *ON_REQUEST}:
        print(f"There is no benchmark {unknown.pop()}. Choose from {', '.join(DEFAULT + ON_REQUEST)}.", file=sys.stderr)
        return 2
    missed = 0
    for name in names or DEFAULT:
        print(f"\n{name}", flush=True)
        with scratch():
            figures = import_module(f"benchmarks.{name}").measure()
        for figure in figures:
            target = "" if figure.target is None else f"{'≥' if figure.at_least else '≤'} {figure.target:g}"
            verdict = "" if figure.target is None else "met" if figure.met else "MISSED"
            print(f"  {figure.name:58} {figure.value:8.3f} {target:>7} {verdict:6} {figure.detail}", flush=True)
            missed += not figure.met
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
