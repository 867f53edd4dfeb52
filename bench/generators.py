"""What the sweep suite searches, from the definitions, so that no answer comes from unroll."""

import random
from collections.abc import Iterator
from typing import NamedTuple

from bench.java_random import JavaRandom

WORDS = 1 << 32


def signed(value: int) -> int:
    """Wraps to 32 bits."""
    return (value + WORDS // 2) % WORDS - WORDS // 2


def mt19937(seed: int) -> Iterator[int]:
    """Python's own Mersenne Twister, seeded as std::mt19937 is."""
    words = [seed]
    for i in range(1, 624):
        words.append((1812433253 * (words[-1] ^ words[-1] >> 30) + i) % WORDS)
    twister = random.Random()
    twister.setstate((3, (*words, 624), None))
    while True:
        yield twister.getrandbits(32)


def php(seed: int) -> Iterator[int]:
    """mt_rand() since PHP 7.1."""
    return (word >> 1 for word in mt19937(seed))


def php62(seed: int) -> Iterator[int]:
    """mt_rand(0, 61) since PHP 7.1."""
    return (word % 62 for word in mt19937(seed) if word < WORDS - WORDS % 62)


def glibc(seed: int) -> Iterator[int]:
    """rand(), for a seed below 2^31 - 1."""
    words = [(seed or 1) * pow(16807, i, 2**31 - 1) % (2**31 - 1) for i in range(31)]
    words += words[:3]
    while True:
        words.append((words[-31] + words[-3]) % WORDS)
        if len(words) > 344:
            yield words[-1] >> 1


def has_slimes(world_seed: int, x: int, z: int) -> bool:
    offset = signed(4987142 * x * x) + signed(5947611 * x)
    offset += 4392871 * signed(z * z) + signed(389711 * z)
    return JavaRandom.seeded((world_seed + offset) ^ 987234911).next_int(10) == 0


class Pokemon(NamedTuple):
    shiny_id: int  # Shiny where this differs from trainer ID ^ secret ID in the low 3 bits only.
    nature: int
    speed: int


def method1(seed: int, frame: int) -> Pokemon:
    multiplier, increment = 0x41C64E6D, 0x6073
    power = pow(multiplier, frame, (multiplier - 1) * WORDS)
    state = power * seed + (power - 1) // (multiplier - 1) * increment
    draws = []
    for _ in range(4):
        state = (state * multiplier + increment) % WORDS
        draws.append(state >> 16)
    return Pokemon(draws[0] ^ draws[1], (draws[1] << 16 | draws[0]) % 25, draws[3] & 31)
