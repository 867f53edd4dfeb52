"""Prints tests/cli/icepool_dice.txt. Needs icepool, and so Python 3.12."""

from fractions import Fraction

import icepool
from icepool import d

DICE = {
    "d(20)": d(20),
    "roll(12, 8)": 12 @ d(8),
    "keep_highest(4, 6, 3)": d(6).highest(4, 3),
    "keep_highest(10, 10, 3)": d(10).highest(10, 3),
    "keep_highest(30, 12, 4)": d(12).highest(30, 4),
    "keep_lowest(2, 20, 1)": d(20).lowest(2, 1),
    "keep_lowest(15, 8, 5)": d(8).lowest(15, 5),
    "explode(6, 0)": d(6).explode(depth=0),
    "explode(6, 10)": d(6).explode(depth=10),
    "successes(20, 10, 8)": 20 @ (d(10) >= 8),
}

print(f"# python3 tests/library/recorded/record_icepool.py, with icepool {icepool.__version__}")
for expr, die in DICE.items():
    print(expr, "=>", *(f"{value}:{Fraction(n, die.denominator())}" for value, n in die.items()))
