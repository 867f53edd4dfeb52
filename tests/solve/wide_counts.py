"""Works out the chances that test_count_wide.c expects, by formulas and by bisection."""

import struct
from collections.abc import Callable
from fractions import Fraction
from math import comb, sqrt

N = 2**32


def single(real: float) -> float:
    return float(struct.unpack("f", struct.pack("f", real))[0])


def first(size: int, holds: Callable[[int], bool]) -> int:
    """The least number below `size` for which a rising test holds."""
    low, high = 0, size
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if holds(middle) else (middle + 1, high)
    return low


def doubles_below(holds: Callable[[float], bool]) -> int:
    return first(2**53, lambda n: not holds(n / 2**53))


def every(start: int, end: int, step: int) -> int:
    return (end - start + step - 1) // step


def percent(value: int) -> int:
    return doubles_below(lambda d: d * 100 < value + 1) - doubles_below(lambda d: d * 100 < value)


def show(condition: str, count: int, size: int, model: str = "-") -> None:
    print(model, Fraction(count, size), condition)


print("# python3 tests/solve/wide_counts.py > tests/solve/wide_counts.txt")
show("r % 5 == 2", every(2, 2**31, 5), 2**31)
show("r % 3 == 0 && r / 7 < 100", every(0, 700, 3), 2**31)
show("a % 6 == 1 && a % 10 == 3 && a % 7 == 6", every(13, 2**64, 210), 2**64)
show("w % 1000 == 7", every(7, 2**128, 1000), 2**128)
show("x < 4000000000 && x % 7 == 3", every(3, 4000000000, 7), N)
show("i % 5 == -2", every(2, 2**31 + 1, 5), N)
show("i / 10 == 0", 19, N)
show("(u64)x * 6 >> 32 == 2", first(N, lambda x: x * 6 >= 3 * N) - every(0, 2 * N, 6), N)
show("(x & 0x5050) == 0x1040", 1, 16)
show("(a & 0x5555555555555555) == 0", 1, N)
show("(x >> 8 & 15) < 3 && (x & 255) > 9 && x >> 30 == 1", 3 * 246, 16 * 256 * 4)
above = 2**24 - first(2**24, lambda n: n / 2**24 > single(0.9))
show("unit(x) > 0.9f", above, 2**24)
show("nextFloat() > 0.9f", above, 2**24, "java")
show("next(31) % 5 == 2", every(2, 2**31, 5), 2**31, "java")
for draw in ("two()", "py()"):
    show(f"{draw} < 0.03", doubles_below(lambda d: d < 0.03), 2**53)
    show(f"(int)({draw} * 100) == 57", percent(57), 2**53)
show("(int)(two() * 100) % 2 == 0", sum(map(percent, range(0, 100, 2))), 2**53)
show("sqrt(two()) < 0.3", doubles_below(lambda d: sqrt(d) < 0.3), 2**53)
show("two() * two() < 0.3", doubles_below(lambda d: d * d < 0.3), 2**53)
show("temper(x) % 6 == 3", every(3, N, 6), N)
show("mix(a) % 6 == 3", every(3, 2**64, 6), 2**64)
show("x < y", comb(N, 2), N**2)
show("a < b", comb(2**64, 2), 2**128)
show("x < y && y < z", comb(N, 3), N**3)
show("(u64)x + y < z", comb(N + 1, 3), N**3)
show("(u64)x + y < 1000000007", comb(1000000008, 2), N**2)
show("unit(x) < unit(y)", comb(2**24, 2), 2**48)
show("unit(x) < unit(y) * 0.5f", 2**46, 2**48)
show("unit(x) + unit(y) < 1", comb(2**24 + 1, 2), 2**48)
show("unit(z) < two()", sum((2**53 - 1, 2**29 - 1)) * 2**23, 2**77)
ones = [every(face, N, 6) for face in range(6)]
show("x % 6 + y % 6 == 5", sum(ones[face] * ones[5 - face] for face in range(6)), N**2)
show("(u64)x * 1000003 == (u64)y * 999983", (N - 1) // 1000003 + 1, N**2)
under = sum(every(0, 10**12 - x * 1000003, 999983) for x in range(every(0, 10**12, 1000003)))
show("(u64)x * 1000003 + (u64)y * 999983 < 1000000000000", under, N**2)
# The first step gives the high 26 bits, and only at one value of them does the second matter.
high, low = divmod(doubles_below(lambda d: d < 0.03), 2**27)
edge = range(high << 22, high + 1 << 22)
ties = sum((state * 0x5DEECE66D + 11) % 2**48 >> 21 < low for state in edge)
show("nextDouble() < 0.03", (high << 22) + ties, 2**48, "java")
