"""What the peers of the `odds` suite share: they print what bench/odds.c prints."""

import sys
import time
from collections.abc import Callable, Mapping
from fractions import Fraction

Odds = Mapping[int, Fraction]


def as_text(odds: Odds) -> str:
    return "".join(f"{str(value).lower()} {odds[value]}\n" for value in sorted(odds) if odds[value])


def time_problem(solve: Callable[[str], Odds]) -> None:
    """Solves the problem that the command line names."""
    start = time.process_time()
    text = as_text(solve(sys.argv[1]))
    print(f"{time.process_time() - start:.9f}\n{text}", end="")
