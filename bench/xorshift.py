"""Two xorshift128 generators from their definitions, so that no answer comes from unroll."""

from collections.abc import Iterator, Sequence
from itertools import count

BATCH = 64  # V8 makes this many values at a time, and gives out the last first.


def unshift(word: int, left_by: int) -> int:
    """Undoes `word ^= word << left_by` in 64 bits; a negative count shifts right."""
    plain = word
    for _ in range(64 // abs(left_by)):
        plain = word ^ (plain << left_by if left_by > 0 else plain >> -left_by) % 2**64
    return plain


def v8_forward(first: int, second: int) -> tuple[int, int]:
    first ^= (first << 23) % 2**64
    return second, first ^ first >> 17 ^ second ^ second >> 26


def v8_backward(first: int, second: int) -> tuple[int, int]:
    return unshift(unshift(second ^ first ^ first >> 26, -17), 23), first


def v8(first: int, second: int, left: int) -> Iterator[float]:
    """Math.random() of Node 20, from the words that made its last value and how many are cached."""
    words = first, second
    for _ in range(left + 1):
        words = v8_backward(*words)
    for batch in count():
        cache = []
        for _ in range(BATCH):
            words = v8_forward(*words)
            cache.append((words[0] >> 12) / 2**52)
        yield from reversed(cache if batch else cache[:left])


def xorshift128(words: Sequence[int]) -> Iterator[int]:
    """Marsaglia's, on four words of 32 bits."""
    x, y, z, w = words
    while True:
        x ^= (x << 11) % 2**32
        x, y, z, w = y, z, w, w ^ w >> 19 ^ x ^ x >> 8
        yield w
