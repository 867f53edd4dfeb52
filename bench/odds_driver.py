"""What the peers of the `odds` suite share: they print what bench/odds.c prints."""

import resource
import sys
from collections.abc import Callable, Mapping
from fractions import Fraction

Odds = Mapping[int, Fraction]


def as_text(odds: Odds) -> str:
    return "".join(f"{str(value).lower()} {odds[value]}\n" for value in sorted(odds) if odds[value])


def cpu_seconds() -> float:
    """Read as bench/odds.c reads it."""
    used = resource.getrusage(resource.RUSAGE_SELF)
    return used.ru_utime + used.ru_stime


def time_problem(solve: Callable[[str], Odds]) -> None:
    """Solves the problem that the command line names."""
    start = cpu_seconds()
    text = as_text(solve(sys.argv[1]))
    print(f"{cpu_seconds() - start:.6f}\n{text}", end="")
