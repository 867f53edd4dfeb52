"""Runs commands, checks what they print, and takes their CPU time and peak memory."""

import os
import shlex
import signal
import statistics
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Optional, TypeVar

# Raises BenchError unless it is given the right output.
Check = Callable[[str], None]
Item = TypeVar("Item")
Result = TypeVar("Result")


class BenchError(Exception):
    """A command failed or gave a wrong answer, so its time means nothing."""


def read_numbers(output: str) -> list[int]:
    words = output.split()
    if not all(word.isdecimal() for word in words):
        raise BenchError(f"expected one number a line, not {output[:80]!r}")
    return [int(word) for word in words]


def split_time(output: str) -> tuple[float, str]:
    first, _, rest = output.partition("\n")
    try:
        return float(first), rest
    except ValueError:
        raise BenchError(f"expected seconds on the first line, not {first[:80]!r}") from None


def keep_going(measure: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Measures every item that it can, and only then raises for those that failed."""
    failures = []
    for item in items:
        try:
            yield measure(item)
        except BenchError as error:
            failures.append(str(error))
    if failures:
        raise BenchError("\n".join(failures))


@dataclass(frozen=True)
class Cost:
    seconds: float  # User and system, over all threads and children; or by the clock.
    megabytes: float  # Peak resident memory.
    cut_short: bool = False  # It met the CPU limit, so `seconds` is a lower bound.


def median(costs: Sequence[Cost]) -> Cost:
    """With the highest peak. It is a lower bound if half the runs or more were cut short."""
    return Cost(
        statistics.median(cost.seconds for cost in costs),
        max(cost.megabytes for cost in costs),
        2 * sum(cost.cut_short for cost in costs) >= len(costs),
    )


@dataclass(frozen=True)
class Side:
    """One side of a comparison: a command, and how to measure it."""

    command: Sequence[str]
    stdin: str
    check: Check
    repeats: int
    cpu_limit: int
    cache: Optional[Path]  # Stands in for the user's cache folder.
    scale: float = 1  # Its time is multiplied by this.
    statuses: tuple[int, ...] = (0,)  # Any other exit code is a failure.
    times_itself: bool = False  # Its first line gives the CPU seconds of the part that counts.


def turns(repeats: Sequence[int]) -> list[int]:
    """Which side runs when: each side's runs are spread evenly among the others'."""
    times = [((run + 0.5) / n, side) for side, n in enumerate(repeats) for run in range(n)]
    return [side for _, side in sorted(times)]


@dataclass(frozen=True)
class Bench:
    build: Path
    repeats: int
    peer_repeats: int
    cpu_limit: int
    peer_cpu_limit: int
    only: str
    by_clock: bool = False  # Take elapsed time in place of CPU time.
    cache: Optional[Path] = None

    def wants(self, name: str) -> bool:
        return self.only in name

    def program(self, name: str) -> str:
        """The path of something that CMake builds."""
        path = self.build / name
        if not path.is_file():
            raise BenchError(f"{path} is missing; build it with scripts/test")
        return str(path)

    def unroll(self, arguments: Sequence[str], stdin: str, check: Check) -> Side:
        command = [self.program("unroll"), *arguments]
        return Side(command, stdin, check, self.repeats, self.cpu_limit, self.cache)

    def peer(self, command: Sequence[str], stdin: str, check: Check, scale: float = 1) -> Side:
        return Side(command, stdin, check, self.peer_repeats, self.peer_cpu_limit, None, scale)

    def compare(self, *sides: Side) -> list[Cost]:
        """The sides take turns, so that a drift in the machine's speed falls on them all.

        A run that is cut short is not repeated, and stands for its side.
        """
        costs: list[list[Cost]] = [[] for _ in sides]
        for turn in turns([side.repeats for side in sides]):
            if not any(cost.cut_short for cost in costs[turn]):
                costs[turn].append(self.once(sides[turn]))
        return [runs[-1] if runs[-1].cut_short else median(runs) for runs in costs]

    def once(self, side: Side) -> Cost:
        try:
            return self._run(side)
        except BenchError as error:
            raise BenchError(f"{shlex.join(side.command)}: {error}") from error

    def _run(self, side: Side) -> Cost:
        with tempfile.NamedTemporaryFile("r") as report:
            measure = [self.program("bench/bench_measure"), report.name, str(side.cpu_limit)]
            env = {**os.environ, "XDG_CACHE_HOME": str(side.cache)} if side.cache else None
            done = subprocess.run(
                [*measure, *side.command], input=side.stdin, capture_output=True, text=True, env=env
            )
            if done.returncode != 0:
                raise BenchError(f"could not be measured: {done.stderr.strip()}")
            status, cpu, elapsed, kibibytes = report.read().split()
        cut_short = int(status) == -signal.SIGXCPU
        seconds = float(elapsed if self.by_clock else cpu)
        if not cut_short:
            if int(status) not in side.statuses:
                raise BenchError(f"ended with status {status}: {done.stderr.strip()}")
            output = done.stdout
            if side.times_itself:
                seconds, output = split_time(output)
            side.check(output)
        return Cost(seconds * side.scale, int(kibibytes) * 1024 / 1e6, cut_short)
