"""Counts slime chunks and finds their densest window, beside cubiomes or a plain loop."""

import json
import shlex
import tempfile
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, Optional

from bench.measure import Bench, BenchError, Side
from bench.suites.sweep import MEMORY_NOISE
from bench.table import Row, Target

WORLD_SEED = 8675309123456789
WINDOW = 16


class Area(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    def __str__(self) -> str:
        return f"{self.width:,} × {self.height:,}"


LARGE = Area(-5000, -5000, 10_000, 10_000)


@dataclass
class Referee:
    """Holds every run of both sides to one answer."""

    answer: Optional[list[int]] = None

    def check(self, found: list[int]) -> None:
        if self.answer not in (None, found):
            raise BenchError(f"the answer is {found}, but an earlier run gave {self.answer}")
        self.answer = found

    def check_words(self, output: str) -> None:
        try:
            self.check([int(word) for word in output.split()])
        except ValueError:
            raise BenchError(f"expected numbers, not {output[:80]!r}") from None


def read_count(answer: Any) -> list[int]:
    return [int(entry["count"]) for entry in answer["counts"] if entry["value"] is True]


def read_window(answer: Any) -> list[int]:
    return [int(answer["densest"][0][key]) for key in ("x", "y", "count")]


def warmed(
    bench: Bench, area: Area, options: list[str], read: Callable[[Any], list[int]], referee: Referee
) -> Side:
    """One run that is not counted fills the kernel cache."""
    arguments = ["map", "minecraft", "slime(x, y)", "--set", f"world_seed={WORLD_SEED}"]
    arguments += ["--x", f"{area.x}..{area.x + area.width - 1}"]
    arguments += ["--y", f"{area.y}..{area.y + area.height - 1}"]
    arguments += [*options, "--threads", "1", "--json"]
    side = bench.unroll(arguments, "", lambda output: referee.check(read(json.loads(output))))
    bench.once(side)
    return side


def loop(bench: Bench, driver: Optional[list[str]], numbers: list[int], referee: Referee) -> Side:
    command = [*(driver or [bench.program("bench/bench_map")]), *map(str, [WORLD_SEED, *numbers])]
    return bench.peer(command, "", referee.check_words)


def counted(bench: Bench, area: Area, driver: Optional[list[str]]) -> Row:
    referee = Referee()
    ours, peer = bench.compare(
        warmed(bench, area, ["--count"], read_count, referee),
        loop(bench, driver, [*area], referee),
    )
    name, target = ("cubiomes", Target(ratio=3)) if driver else ("plain loop", Target())
    return Row(f"slime chunks counted, {area}", ours, name, peer, target)


def densest(bench: Bench, area: Area) -> Row:
    referee = Referee()
    ours, peer = bench.compare(
        warmed(bench, area, ["--count", "--densest", f"{WINDOW}x{WINDOW}"], read_window, referee),
        loop(bench, None, [*area, WINDOW], referee),
    )
    return Row(f"densest {WINDOW} × {WINDOW} in {area}", ours, "plain loop", peer, Target())


def memory(bench: Bench) -> Row:
    areas = [LARGE._replace(height=height) for height in (1000, 100_000)]
    sides = [warmed(bench, area, ["--count"], read_count, Referee()) for area in areas]
    low, high = bench.compare(*sides)
    target = Target(megabytes=round(low.megabytes + MEMORY_NOISE, 1))
    return Row(f"memory, {areas[1]}", high, str(areas[0]), low, target)


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--cubiomes", type=shlex.split, metavar="COMMAND", help="a driver, as docs/speed.md says"
    )


def run(bench: Bench, options: Namespace) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as cache:
        bench = replace(bench, cache=Path(cache))
        if bench.wants("slime chunks counted"):
            yield counted(bench, LARGE, options.cubiomes)
        if bench.wants("densest"):
            yield densest(bench, LARGE)
        if bench.wants("memory"):
            yield memory(bench)
