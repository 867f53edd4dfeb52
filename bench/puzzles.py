"""The problems of the solvers suite, each with a planted answer."""

import json
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import count, islice, repeat
from pathlib import Path
from typing import Any, Optional

from bench import smt, xorshift
from bench.generators import has_slimes
from bench.java_random import JavaRandom
from bench.measure import BenchError, read_numbers
from bench.table import Target

PREDICTED = 100
BLINKS = ("ONCE", "TWICE", "NONE")

# A state, and one of crack's solutions, as unroll's JSON gives them.
State = dict[str, Any]
Solution = dict[str, Any]
# What an expression gives, call after call, from a state.
Stream = Callable[[State], Iterator[Any]]


@dataclass(frozen=True)
class Puzzle:
    name: str
    arguments: list[str]  # For `unroll crack`, which reads `observations` from its standard input.
    observations: str
    fits: Callable[[Solution], bool]
    is_planted: Callable[[Solution], bool]
    target: Target = Target(seconds=1)
    miss_chance: float = 1e-4  # The most that unroll may leave out.
    draws: str = ""  # For LattiCG, in the form that docs/speed.md gives.
    lattice_rows: int = 0  # What suits LattiCG best.
    script: str = ""  # For Z3.
    script_fits: Optional[Callable[[list[int]], bool]] = None

    def check_solutions(self, solutions: Sequence[Solution]) -> None:
        if not all(map(self.fits, solutions)):
            raise BenchError(f"{self.name}: a solution does not fit")
        if not any(map(self.is_planted, solutions)):
            raise BenchError(f"{self.name}: the planted answer is missing")

    def check_unroll(self, output: str) -> None:
        answer = json.loads(output)
        if answer["count"] != len(answer["solutions"]):
            raise BenchError(f"{self.name}: too many solutions to list")
        self.check_solutions(answer["solutions"])
        if not answer["complete"] and answer.get("miss_chance", 1) > self.miss_chance:
            raise BenchError(f"{self.name}: the search left out too much")

    def check_latticg(self, output: str) -> None:
        self.check_solutions([{"state": {"seed": state}} for state in read_numbers(output)])

    def check_z3(self, output: str) -> None:
        if not (self.script_fits and self.script_fits(smt.read_solution(output))):
            raise BenchError(f"{self.name}: the solution does not fit")


def first(values: Iterator[Any], length: int) -> list[Any]:
    return list(islice(values, length))


def as_line(values: Sequence[Any]) -> str:
    """Also how values are compared, since JSON gives wide integers as strings."""
    return " ".join(map(str, values)) + "\n"


def watched(name: str, model: str, call: str, stream: Stream, state: State, length: int) -> Puzzle:
    """`length` values of `call` were seen. A solution must replay them, and its own predictions."""
    values = first(stream(state), length + PREDICTED)

    def fits(solution: Solution) -> bool:
        claimed = values[:length] + solution["next"]
        return as_line(first(stream(solution["state"]), len(claimed))) == as_line(claimed)

    return Puzzle(
        name=name,
        arguments=[model, "-", "--of", call, "--next", str(PREDICTED)],
        observations=as_line(values[:length]),
        fits=fits,
        is_planted=lambda solution: as_line(solution["next"]) == as_line(values[length:]),
    )


def java_state(seed: int) -> dict[str, int]:
    return {"seed": random.Random(seed).getrandbits(48)}


def next_ints(state: State, bound: int, stride: int = 1) -> Iterator[int]:
    return islice(map(JavaRandom(int(state["seed"])).next_int, repeat(bound)), 0, None, stride)


def java(name: str, bound: int, observations: str, fits: Callable[[Solution], bool]) -> Puzzle:
    """The state that is planted is java_state(bound)."""
    return Puzzle(
        name=name,
        arguments=["java", "-", "--of", f"nextInt({bound})"],
        observations=observations,
        fits=fits,
        is_planted=lambda solution: int(solution["state"]["seed"]) == java_state(bound)["seed"],
    )


def dice(length: int, bound: int, lattice_rows: int, stride: int = 1, seconds: int = 1) -> Puzzle:
    seen = first(next_ints(java_state(bound), bound, stride), length)
    between = f"\nskip {stride - 1}\n" if stride > 1 else "\n"

    def replays(state: State) -> bool:
        return first(next_ints(state, bound, stride), length) == seen

    name = f"{length} × nextInt({bound})" + (f", {stride:,} steps apart" if stride > 1 else "")
    observations = between.join(map(str, seen)) + "\n"
    return replace(
        java(name, bound, observations, lambda solution: replays(solution["state"])),
        target=Target(seconds=seconds),
        draws=between.join(f"in {bound} {value} {value}" for value in seen) + "\n",
        lattice_rows=lattice_rows,
        script=smt.java(seen, bound, stride),
        script_fits=lambda words: replays({"seed": words[0]}),
    )


def half_retried() -> Puzzle:
    bound = 1_100_000_000
    stream = partial(next_ints, bound=bound)
    return watched("half the draws retried", "java", f"nextInt({bound})", stream, java_state(1), 4)


def gap() -> Puzzle:
    def sides(state: State, length: int) -> tuple[list[int], list[int]]:
        values = first(next_ints(state, 64), 12 + length)
        return values[:5], values[-7:]

    seen = sides(java_state(64), 137)
    return java(
        "a gap of up to 200 steps",
        64,
        "skip 0..200\n".join(map(as_line, seen)),
        lambda solution: sides(solution["state"], int(solution["gaps"][0])) == seen,
    )


def wrong_entries() -> Puzzle:
    seen = first(next_ints(java_state(64), 64), 20)
    for entry in (3, 11):
        seen[entry] ^= 21

    def fits(solution: Solution) -> bool:
        wrong: int = sum(a != b for a, b in zip(seen, next_ints(solution["state"], 64)))
        return wrong == len(solution["wrong"]) <= 2

    puzzle = java("two wrong entries in 20", 64, as_line(seen), fits)
    return replace(puzzle, arguments=[*puzzle.arguments, "--errors", "2"])


def two_slots(seed: int) -> Puzzle:
    def slots(state: State) -> Iterator[int]:
        # nextInt(1) takes a step for the first slot; the second fires if nextInt(2) is 0.
        return (1 - value for value in islice(next_ints(state, 2), 1, None, 2))

    name = f"two-slot droppers, seed {seed}"
    puzzle = watched(name, "minecraft", "dropper(2)", slots, java_state(seed), 128)
    return replace(puzzle, miss_chance=1)


def world_seed() -> Puzzle:
    planted = random.Random(1).getrandbits(48)
    nearby = ((x, z) for z in count(-10) for x in range(-10, 10))
    chunks = first((at for at in nearby if has_slimes(planted, *at)), 40)

    def seed_of(solution: Solution) -> int:
        return int(solution["params"]["world_seed"])

    return Puzzle(
        name=f"world seed from {len(chunks)} slime chunks",
        arguments=["minecraft", "-", "--unknown", f"world_seed=0..{2**48 - 1}", "--limit", "10000"],
        observations="".join(f"slime({x}, {z})\n" for x, z in chunks),
        fits=lambda solution: all(has_slimes(seed_of(solution), *at) for at in chunks),
        is_planted=lambda solution: seed_of(solution) == planted,
        target=Target(seconds=10),
    )


def twister(call: str, draw: Callable[[random.Random], Any], length: int) -> Puzzle:
    def stream(state: State) -> Iterator[Any]:
        generator = random.Random()
        generator.setstate((3, (*state["mt"], state["mti"]), None))
        return map(draw, repeat(generator))

    used = random.Random(length)
    used.getrandbits(32 * 1000)  # Leaves it in the middle of its 624 words.
    *words, position = used.getstate()[1]
    name = f"Mersenne Twister, {length:,} × {call}"
    puzzle = watched(name, "python", call, stream, {"mt": words, "mti": position}, length)
    return replace(puzzle, target=Target(seconds=3, megabytes=300))


def v8(length: int, scale: Optional[int] = None) -> Puzzle:
    """The values lie in one batch. Z3 is told so; unroll is not."""

    def stream(state: State) -> Iterator[float]:
        values = xorshift.v8(int(state["state0"]), int(state["state1"]), state["left"])
        return (int(value * scale) if scale else value for value in values)

    def fraction(value: float) -> range:
        if not scale:
            return range(int(value * 2**52), int(value * 2**52) + 1)
        return range(*(-(-end * 2**52 // scale) for end in (int(value), int(value) + 1)))

    def script_fits(words: list[int]) -> bool:
        for _ in range(length):
            words = list(xorshift.v8_forward(*words))
        return first(stream({"state0": words[0], "state1": words[1], "left": 63}), length) == seen

    source = random.Random(length)
    state = {"state0": source.getrandbits(64), "state1": source.getrandbits(64), "left": 62}
    seen = first(stream(state), length)
    call = f"(int) (random() * {scale})" if scale else "random()"
    return replace(
        watched(f"V8, {length} × {call}", "v8", call, stream, state, length),
        script=smt.v8([fraction(value) for value in reversed(seen)]),
        script_fits=script_fits,
    )


def blinks(length: int) -> Puzzle:
    def rolls(words: Sequence[int]) -> Iterator[int]:
        return (min(word % 16, 2) for word in xorshift.xorshift128(words))

    def stream(state: State) -> Iterator[str]:
        return (BLINKS[roll] for roll in rolls([state[name] for name in "xyzw"]))

    source = random.Random(length)
    state = {name: source.getrandbits(32) for name in "xyzw"}
    seen = first(rolls(list(state.values())), length)
    model = str(Path(__file__).with_name("blinks.roll"))
    return replace(
        watched(f"xorshift128, blinks in {length} ticks", model, "blink()", stream, state, length),
        script=smt.blinks(seen),
        script_fits=lambda words: first(rolls(words), length) == seen,
    )


def puzzles() -> list[Puzzle]:
    return [
        dice(14, 16, lattice_rows=13),
        dice(16, 16, lattice_rows=13, stride=1000),
        dice(9, 100, lattice_rows=7),
        dice(12, 37, lattice_rows=9),
        dice(24, 6, lattice_rows=19),
        dice(28, 4, lattice_rows=25),
        dice(36, 3, lattice_rows=31, seconds=20),
        v8(5),
        v8(60, scale=100),
        blinks(480),
        twister("random()", random.Random.random, 700),
        twister("getrandbits(8)", lambda generator: generator.getrandbits(8), 3200),
        gap(),
        wrong_entries(),
        half_retried(),
        world_seed(),
    ]
