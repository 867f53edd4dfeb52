"""Runs commands, checks what they print, and takes their CPU time and peak memory."""

import os
import shlex
import signal
import statistics
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Optional

# Raises BenchError unless it is given the right output.
Check = Callable[[str], None]


class BenchError(Exception):
    """A command failed or gave a wrong answer, so its time means nothing."""


def read_numbers(output: str) -> list[int]:
    words = output.split()
    if not all(word.isdecimal() for word in words):
        raise BenchError(f"expected one number a line, not {output[:80]!r}")
    return [int(word) for word in words]


@dataclass(frozen=True)
class Cost:
    seconds: float  # User and system, over all threads and children; or by the clock.
    megabytes: float  # Peak resident memory.
    cut_short: bool = False  # It met the CPU limit, so `seconds` is a lower bound.

    def scaled(self, factor: float) -> "Cost":
        return replace(self, seconds=self.seconds * factor)


@dataclass(frozen=True)
class Bench:
    build: Path
    repeats: int
    peer_repeats: int
    cpu_limit: int
    only: str
    by_clock: bool = False  # Take elapsed time in place of CPU time.
    cache: Optional[Path] = None  # Stands in for the user's cache folder.

    def wants(self, name: str) -> bool:
        return self.only in name

    def program(self, name: str) -> str:
        """The path of something that CMake builds."""
        path = self.build / name
        if not path.is_file():
            raise BenchError(f"{path} is missing; build it with scripts/test")
        return str(path)

    def unroll(self, arguments: Sequence[str], stdin: str, check: Check) -> Cost:
        return self._median([self.program("unroll"), *arguments], stdin, check, self.repeats)

    def peer(self, command: Sequence[str], stdin: str, check: Check) -> Cost:
        return self._median(command, stdin, check, self.peer_repeats)

    def _median(self, command: Sequence[str], stdin: str, check: Check, repeats: int) -> Cost:
        """The median time and the highest peak. A run that is cut short is not repeated."""
        costs = []
        for _ in range(repeats):
            try:
                cost = self._once(command, stdin, check)
            except BenchError as error:
                raise BenchError(f"{shlex.join(command)}: {error}") from error
            if cost.cut_short:
                return cost
            costs.append(cost)
        return Cost(statistics.median(c.seconds for c in costs), max(c.megabytes for c in costs))

    def _once(self, command: Sequence[str], stdin: str, check: Check) -> Cost:
        with tempfile.NamedTemporaryFile("r") as report:
            measure = [self.program("bench/bench_measure"), report.name, str(self.cpu_limit)]
            env = {**os.environ, "XDG_CACHE_HOME": str(self.cache)} if self.cache else None
            done = subprocess.run(
                [*measure, *command], input=stdin, capture_output=True, text=True, env=env
            )
            if done.returncode != 0:
                raise BenchError(f"could not be measured: {done.stderr.strip()}")
            status, cpu, elapsed, kibibytes = report.read().split()
        seconds = elapsed if self.by_clock else cpu
        cost = Cost(float(seconds), int(kibibytes) * 1024 / 1e6, int(status) == -signal.SIGXCPU)
        if not cost.cut_short:
            if int(status) != 0:
                raise BenchError(f"ended with status {status}: {done.stderr.strip()}")
            check(done.stdout)
        return cost
