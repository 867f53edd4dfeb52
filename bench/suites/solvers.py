"""Cracks dice, blinks and lists with gaps or mistakes, beside LattiCG and Z3."""

import shlex
import tempfile
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from bench.measure import Bench, Cost, Side, keep_going, median
from bench.puzzles import Puzzle, puzzles, two_slots
from bench.table import Row, Target, duration, over

RATIO = 100
DROPPER_SEEDS = range(1, 21)
DROPPERS = f"two-slot droppers, median of {len(DROPPER_SEEDS)} seeds"


def unroll(bench: Bench, puzzle: Puzzle) -> Side:
    arguments = ["crack", *puzzle.arguments, "--threads", "1", "--json"]
    return bench.unroll(arguments, puzzle.observations, puzzle.check_unroll)


def peers(bench: Bench, puzzle: Puzzle, options: Namespace) -> dict[str, Side]:
    sides = {}
    if options.latticg and puzzle.draws:
        command = [*options.latticg, str(puzzle.lattice_rows)]
        sides["LattiCG"] = bench.peer(command, puzzle.draws, puzzle.check_latticg)
    if options.z3 and puzzle.script:
        sides["Z3"] = bench.peer([*options.z3, "-in"], puzzle.script, puzzle.check_z3)
    return sides


def beside_fastest(puzzle: Puzzle, ours: Cost, theirs: dict[str, Cost]) -> Row:
    """A ratio is asked only where a peer finished."""
    if not theirs:
        return Row(puzzle.name, ours, "", None, puzzle.target)
    ranked = sorted(theirs.items(), key=lambda peer: (peer[1].cut_short, peer[1].seconds))
    (name, fastest), *others = ranked
    name += "".join(f" ({other}: {over(cost)}{duration(cost.seconds)})" for other, cost in others)
    target = replace(puzzle.target, ratio=None if fastest.cut_short else RATIO)
    return Row(puzzle.name, ours, name, fastest, target)


def beside_peers(bench: Bench, puzzle: Puzzle, options: Namespace) -> Row:
    sides = peers(bench, puzzle, options)
    ours, *theirs = bench.compare(unroll(bench, puzzle), *sides.values())
    return beside_fastest(puzzle, ours, dict(zip(sides, theirs)))


def droppers(bench: Bench) -> Row:
    """The time is a matter of luck, so each of many states is cracked once."""
    costs = [bench.once(unroll(bench, two_slots(seed))) for seed in DROPPER_SEEDS]
    return Row(DROPPERS, median(costs), "", None, Target(seconds=10))


def add_options(parser: ArgumentParser) -> None:
    for flag, meaning in (
        ("--latticg", "a driver, as docs/speed.md says"),
        ("--z3", "the program itself"),
    ):
        parser.add_argument(flag, type=shlex.split, metavar="COMMAND", help=meaning)


def run(bench: Bench, options: Namespace) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as cache:
        bench = replace(bench, cache=Path(cache))
        rows: dict[str, Callable[[], Row]] = {
            puzzle.name: partial(beside_peers, bench, puzzle, options) for puzzle in puzzles()
        }
        rows[DROPPERS] = partial(droppers, bench)
        yield from keep_going(lambda name: rows[name](), filter(bench.wants, rows))
