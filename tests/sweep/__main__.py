"""`python -m tests.sweep RUNS [FIRST_SEED]`"""

import sys
import traceback
from collections import Counter

from tests.sweep.ordeal import ordeal


def main(runs, first=0):
    met, broken = Counter(), []
    for seed in range(first, first + runs):
        try:
            met += ordeal(seed)
        except Exception:
            broken.append(seed)
            print(f"Seed {seed}:", traceback.format_exc(limit=-2), flush=True)
    for name, count in sorted(met.items()):
        print(f"{count:6}  {name}")
    print(f"{runs - len(broken)} of {runs} runs kept every promise." + (f" Broken: {broken}" if broken else ""))
    return bool(broken)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
