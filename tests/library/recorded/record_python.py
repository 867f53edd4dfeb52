"""Prints the calls of python.txt, with what Python gives for them."""

import platform
import random

LONG_MAX = 2**63 - 1
# The key has one to four words.
SEEDS = [0, -1, 20240229, 2**32 - 1, 2**32, -(2**64), 2**96 + 5, 2**127 - 1]
RANGES = [(5, 5), (0, 1), (1, 6), (-8, 7), (1, 2**32 - 1), (1, 2**32), (-LONG_MAX, LONG_MAX)]


def show(function: str, *arguments: float, times: int = 4) -> None:
    values = [getattr(random, function)(*arguments) for _ in range(times)]
    print(f"{function}({', '.join(map(str, arguments))}) =>", *values)


def show_lists() -> None:
    deck = list(range(10))
    random.shuffle(deck)
    print("deal() => void\ncard() =>", *deck)
    print("choice(deck) =>", *(random.choice(deck) for _ in range(4)))


def record(seed: int) -> None:
    random.seed(seed)
    high, low = divmod(seed, 2**64)
    print(f"seed((i128) {high} << 64 | {low}ul) => void")
    show("random")
    show("uniform", -1.5, 10.25)
    for bits in (0, 1, 8, 32, 33, 64):
        show("getrandbits", bits)
    for bounds in RANGES:
        show("randint", *bounds)
    for arguments in [(1,), (100,), (-3, 9), (0, 100, 5), (1, 101, 7), (10, -10, -3)]:
        show("randrange", *arguments)
    show_lists()
    random.getrandbits(32 * 2000)
    print("discard(2000) => void")
    show("random")


print("# python3 record_python.py > python.txt")
print("#", platform.python_implementation(), platform.python_version())
print("declare use python;")
print("declare void discard(int count) { while (count-- > 0) step(); }")
print("declare int deck[10], dealt;")
print("declare void deal() { dealt = 0; for (int i = 0; i < 10; i++) deck[i] = i; shuffle(deck); }")
print("declare int card() { return deck[dealt++]; }")
for each in SEEDS:
    record(each)
