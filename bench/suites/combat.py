"""Solves seeded combat boards: eight against eight for one turn, five against five for three."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import replace
from random import Random
from typing import NamedTuple

from bench.measure import Bench, BenchError, median
from bench.table import Row, Target

BOARDS = 10
COLOURS = ["white", "blue", "black", "red", "green"]
ABILITIES = [
    *("flying", "reach", "vigilance", "trample", "first strike", "double strike", "deathtouch"),
    *("lifelink", "menace", "defender", "indestructible", "protection from red"),
]


class Size(NamedTuple):
    creatures: int
    turns: int

    def __str__(self) -> str:
        turns = "1 turn" if self.turns == 1 else f"{self.turns} turns"
        return f"{self.creatures} against {self.creatures}, {turns}"


def creature(random: Random) -> str:
    words = [random.choice(COLOURS), *random.sample(ABILITIES, random.choice([0, 1, 1, 2]))]
    return f"{random.randint(1, 5)}/{random.randint(1, 5)} {', '.join(words)}"


def board(size: Size, seed: int) -> str:
    random = Random(seed)
    lines = []
    for side in ("attacker", "defender"):
        lines.append(f"{side} life {random.randint(5, 20)}")
        lines += [creature(random) for _ in range(size.creatures)]
    return "\n".join(lines) + "\n"


def check(output: str) -> None:
    """The search must be complete, and its line must end as its verdict says."""
    answer = json.loads(output)
    if not answer["complete"] or not answer["line"]:
        raise BenchError("the search was not complete")
    last = answer["line"][-1]
    for key, loser in (("wins_in", "defender"), ("loses_in", "attacker")):
        if answer[key] != (last["turn"] if last["life"][loser] <= 0 else None):
            raise BenchError(f"{key} is {answer[key]}, but the line ends with {last['life']}")


def rows(bench: Bench, size: Size) -> Iterator[Row]:
    arguments = ["combat", "-", "--turns", str(size.turns), "--timeout", "1e6", "--json"]
    sides = [bench.unroll(arguments, board(size, seed), check) for seed in range(BOARDS)]
    costs = bench.compare(*sides)
    middle, worst = median(costs), max(costs, key=lambda cost: cost.seconds)
    worst = replace(worst, megabytes=middle.megabytes)
    for name, cost in (("median", middle), ("worst", worst)):
        yield Row(f"{size}, {name} of {BOARDS} boards", cost, "", None, Target(seconds=1))


def add_options(parser: ArgumentParser) -> None:
    """It has no peers."""


def run(bench: Bench, options: Namespace) -> Iterator[Row]:
    for size in (Size(8, 1), Size(5, 3)):
        if bench.wants(str(size)):
            yield from rows(bench, size)
