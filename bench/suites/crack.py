"""Recovers the 48-bit state of java.util.Random, beside LattiCG or a plain scan."""

import json
import shlex
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Optional

from bench.java_random import STATES, JavaRandom
from bench.measure import Bench, BenchError, Side, read_numbers
from bench.table import Row, Target

SEEDS = range(1, 6)
BEAT_LATTICG = Target(ratio=300, megabytes=50)
SCANNED_STATES = 1 << 26

# nextFloat() is 24 bits over 2^24, as nextInt(2^24) draws them, and 0.9f is 15099494 over 2^24.
FLOAT_VALUES = 1 << 24
LEAST_EYE = 15099495
# As LattiCG 1.09 finds them: how many, and the least, which tells the scan where to look.
TWELVE_EYES_COUNT = 298
TWELVE_EYES_STATE = 1712601531955


@dataclass(frozen=True)
class Problem:
    name: str
    arguments: list[str]  # For `unroll crack`, which reads `observations` from its standard input.
    observations: str
    draws: str  # The same observations for a peer, in the form that docs/speed.md gives.
    fits: Callable[[int], bool]
    count: int  # How many states fit.
    known_state: int  # One of them.
    predictions: Optional[list[bool]]
    lattice_rows: Optional[int]  # What suits LattiCG best; None where it does not finish.
    target: Target

    def check_states(self, states: list[int]) -> None:
        self.check_fit(states)
        if len(states) != self.count:
            raise BenchError(f"{self.name}: found {len(states)} states, not {self.count}")

    def check_fit(self, states: list[int]) -> None:
        if self.known_state not in states:
            raise BenchError(f"{self.name}: state {self.known_state} is missing")
        if len(set(states)) != len(states):
            raise BenchError(f"{self.name}: a state is listed twice")
        for state in states:
            if not (0 <= state < STATES and self.fits(state)):
                raise BenchError(f"{self.name}: state {state} does not fit")

    def check_unroll(self, output: str) -> None:
        answer = json.loads(output)
        solutions = answer["solutions"]
        self.check_states([int(value) for each in solutions for value in each["state"].values()])
        if not answer["complete"] and answer.get("miss_chance", 1) > 1e-5:
            raise BenchError(f"{self.name}: the search left out too much")
        if self.predictions is not None and solutions[0]["next"] != self.predictions:
            raise BenchError(f"{self.name}: the predictions are wrong")


def watch(event: Callable[[JavaRandom], bool], state: int, count: int) -> list[bool]:
    random = JavaRandom(state)
    return [event(random) for _ in range(count)]


def hidden_state(seed: int) -> int:
    """The state two steps after `new Random(seed)`, by when small seeds have drifted apart."""
    random = JavaRandom.seeded(seed)
    random.next_bits(48)
    return random.next_bits(48)


def as_values(seen: list[bool]) -> str:
    return " ".join(json.dumps(value) for value in seen) + "\n"


def as_draws(seen: list[bool], bound: int, unseen_before: int = 0) -> str:
    """For a peer: whether each nextInt(bound) gave 0."""
    skip = f"skip {unseen_before}\n" if unseen_before else ""
    return "".join(f"{skip}{'in' if zero else 'out'} {bound} 0 0\n" for zero in seen)


def last_slot_fires(random: JavaRandom) -> bool:
    return [random.next_int(slot + 1) for slot in range(8)][-1] == 0


def is_cobblestone(random: JavaRandom) -> bool:
    return random.next_int(4) == 0


def has_eye(random: JavaRandom) -> bool:
    return random.next_bits(24) >= LEAST_EYE


def droppers(seed: int) -> Problem:
    state = hidden_state(seed)
    lamps = watch(last_slot_fires, state, 512)
    seen = lamps[:256]
    return Problem(
        name=f"256 droppers, seed {seed}",
        arguments=["minecraft", "-", "--of", "dropper(8) == 7", "--next", "256"],
        observations=as_values(seen),
        draws=as_draws(seen, 8, unseen_before=7),
        fits=lambda other: watch(last_slot_fires, other, len(seen)) == seen,
        count=1,
        known_state=state,
        predictions=lamps[256:],
        lattice_rows=20,
        target=BEAT_LATTICG,
    )


def twelve_eyes() -> Problem:
    return Problem(
        name=f"twelve eyes, all {TWELVE_EYES_COUNT}",
        arguments=["java", "-", "--limit", "1000"],
        observations="12 x nextFloat() > 0.9f\n",
        draws=f"in {FLOAT_VALUES} {LEAST_EYE} {FLOAT_VALUES - 1}\n" * 12,
        fits=lambda state: all(watch(has_eye, state, 12)),
        count=TWELVE_EYES_COUNT,
        known_state=TWELVE_EYES_STATE,
        predictions=None,
        lattice_rows=12,
        target=BEAT_LATTICG,
    )


def mossy_floor(seed: int) -> Problem:
    state = hidden_state(seed)
    seen = watch(is_cobblestone, state, 121)
    return Problem(
        name=f"mossy floor, seed {seed}",
        arguments=["java", "-", "--of", "nextInt(4) == 0"],
        observations=as_values(seen),
        draws=as_draws(seen, 4),
        fits=lambda other: watch(is_cobblestone, other, len(seen)) == seen,
        count=1,
        known_state=state,
        predictions=None,
        lattice_rows=None,
        target=Target(seconds=1, megabytes=50),
    )


def problems() -> list[Problem]:
    return [*map(droppers, SEEDS), twelve_eyes(), *map(mossy_floor, SEEDS)]


def latticg(bench: Bench, problem: Problem, command: list[str]) -> Side:
    return bench.peer(
        [*command, str(problem.lattice_rows)],
        problem.draws,
        lambda output: problem.check_states(read_numbers(output)),
    )


def scan(bench: Bench, problem: Problem) -> Side:
    """Times a slice that holds an answer, and scales that to all states."""
    first = problem.known_state - problem.known_state % SCANNED_STATES
    return bench.peer(
        [bench.program("bench/bench_scan"), str(first), str(SCANNED_STATES)],
        problem.draws,
        lambda output: problem.check_fit(read_numbers(output)),
        scale=STATES / SCANNED_STATES,
    )


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--latticg", type=shlex.split, metavar="COMMAND", help="a driver, as docs/speed.md says"
    )


def run(bench: Bench, options: Namespace) -> Iterator[Row]:
    for problem in problems():
        if not bench.wants(problem.name):
            continue
        arguments = ["crack", *problem.arguments, "--json"]
        unroll = bench.unroll(arguments, problem.observations, problem.check_unroll)
        if options.latticg and problem.lattice_rows:
            ours, peer = bench.compare(unroll, latticg(bench, problem, options.latticg))
            yield Row(problem.name, ours, "LattiCG", peer, problem.target)
        else:
            ours, peer = bench.compare(unroll, scan(bench, problem))
            yield Row(problem.name, ours, "scan, scaled", peer, replace(problem.target, ratio=None))
