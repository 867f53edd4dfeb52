"""Finds how many observations fix the state of each generator in the library."""

import json
import math
import tempfile
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Optional

from bench.catalogue import GENERATORS, Generator
from bench.measure import Bench, BenchError, Cost, Side, keep_going
from bench.table import duration, rounded

HEADER = (
    "| Model | State bits | Step | Output | Needs | Die | Needs | Seeds a second |\n"
    "|---|--:|---|---|---|---|---|--:|"
)
SEED = 54321
SKIPPED = 1000
PREDICTED = 130  # Over two of V8's batches.
GAVE_UP = 3  # unroll's exit code.
DIE_BITS = math.log2(6)
SWEPT_SECONDS = 0.1  # The least time from which a rate is taken.


class Need(NamedTuple):
    observations: int
    method: str
    cost: Cost

    def __str__(self) -> str:
        return f"{self.observations:,}: `{self.method}`, {duration(self.cost.seconds)}"


@dataclass(frozen=True)
class Entry:
    generator: Generator
    output: Optional[Need]
    die: Optional[Need]
    seed_rate: Optional[float]
    met = True  # There is no target.

    def __str__(self) -> str:
        model, bits, step, output, _, die, _ = self.generator
        cells = [f"`{model}`", f"{bits:,}", step, f"`{output}`", str(self.output or "**no**")]
        cells += [f"`{die}`", str(self.die or "**no**")]
        cells.append(f"{rounded(self.seed_rate / 1e6)} M" if self.seed_rate else "")
        return f"| {' | '.join(cells)} |"


def ask(bench: Bench, side: Side) -> tuple[Any, Cost]:
    """unroll's answer is None if it was cut short."""
    outputs: list[str] = []
    cost = bench.once(replace(side, check=outputs.append))
    return json.loads(outputs[0]) if outputs else None, cost


def unroll(bench: Bench, arguments: list[str], seen: list[Any]) -> Side:
    """Its output is for `ask` to read."""
    return bench.unroll([*arguments, "--json"], " ".join(map(str, seen)), lambda output: None)


def plant(bench: Bench, generator: Generator, call: str, skipped: int, length: int) -> list[Any]:
    arguments = ["run", generator.model, call, "--skip", str(skipped), "-n", str(length)]
    arguments += ["--seed", str(SEED)] if generator.seeded else []
    answer, _ = ask(bench, unroll(bench, arguments, []))
    if answer is None:
        raise BenchError(f"{generator.model}: running {call} was cut short")
    return list(answer["values"])


@dataclass
class Watcher:
    """Cracks starts of one list of values."""

    bench: Bench
    model: str
    call: str
    values: list[Any]
    patience: int = 2  # It tries no more once this many runs have been cut short.

    def crack(self, length: int) -> Optional[Need]:
        """None unless the first `length` values leave one future, the true one."""
        if self.patience == 0:
            return None
        arguments = ["crack", self.model, "-", "--of", self.call, "--next", str(PREDICTED)]
        arguments += ["--threads", "1", "--limit", "64"]
        side = unroll(self.bench, arguments, self.values[:length])
        answer, cost = ask(self.bench, replace(side, statuses=(0, GAVE_UP)))
        self.patience -= cost.cut_short
        if answer is None or not 0 < len(answer["solutions"]) == answer["count"]:
            return None
        right = [each["next"] == self.values[length:][:PREDICTED] for each in answer["solutions"]]
        if answer["complete"] and not any(right):
            raise BenchError(f"{self.model}: {length} of {self.call} gave only wrong futures")
        return Need(length, answer["method"], cost) if all(right) else None


def least(attempt: Callable[[int], Optional[Need]], too_few: int, most: int) -> Optional[Need]:
    """Doubles, then bisects to within 1%. Too many observations can be slow, as too few can."""
    found = None
    while not found:
        if too_few >= most:
            return None
        length = min(max(2 * too_few, 1), most)
        found = attempt(length)
        too_few = too_few if found else length
    while found.observations - too_few > max(1, too_few // 100):
        middle = (too_few + found.observations) // 2
        fewer = attempt(middle)
        found, too_few = (fewer, too_few) if fewer else (found, middle)
    return found


def need(bench: Bench, generator: Generator, call: str, bits_each: float) -> Optional[Need]:
    """Tries up to twice as many observations as the state has bits."""
    most = 2 * generator.state_bits
    values = plant(bench, generator, call, SKIPPED, most + PREDICTED)
    # A few bits of a state may be idle, and a lucky state needs fewer than most.
    too_few = int(max(generator.state_bits - 8, 0) / bits_each)
    return least(Watcher(bench, generator.model, call, values).crack, too_few, most)


def seed_rate(bench: Bench, generator: Generator, call: str, bits_each: float) -> float:
    """Seeds a second, on a range that grows until it takes long enough to time."""
    seen = plant(bench, generator, call, 0, math.ceil(64 / bits_each))
    for bits in range(8, 31, 2):
        seeds = f"{SEED}..{SEED + 2**bits - 1}"
        arguments = ["crack", generator.model, "-", "--of", call, "--seeds", seeds]
        side = unroll(bench, [*arguments, "--threads", "1"], seen)
        ask(bench, side)  # Fills the kernel cache.
        answer, cost = ask(bench, side)
        if answer is None or SEED not in (int(each["seed"]) for each in answer["solutions"]):
            raise BenchError(f"{generator.model}: {call} did not give the planted seed in time")
        if cost.seconds >= SWEPT_SECONDS * (1 if answer["method"] == "sweep" else 5):
            break
    return float(2**bits / cost.seconds)


def survey(bench: Bench, generator: Generator) -> Entry:
    calls = (generator.output, generator.output_bits), (generator.die, DIE_BITS)
    output, die = (need(bench, generator, *call) for call in calls)
    rate = None
    if generator.seeded and not (output and die):
        rate = seed_rate(bench, generator, *calls[1 if output else 0])
    return Entry(generator, output, die, rate)


def add_options(parser: ArgumentParser) -> None:
    parser.set_defaults(peer_repeats=0, cpu_limit=2)


def run(bench: Bench, options: Namespace) -> Iterator[Entry]:
    with tempfile.TemporaryDirectory() as cache:
        wanted = (generator for generator in GENERATORS if bench.wants(generator.model))
        yield from keep_going(partial(survey, replace(bench, cache=Path(cache))), wanted)
