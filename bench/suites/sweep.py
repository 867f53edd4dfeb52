"""Sweeps seeds and frames on one core, beside special-purpose tools or plain loops."""

import json
import re
import shlex
import shutil
import tempfile
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Optional

from bench.measure import Bench, BenchError, Side, read_numbers
from bench.searches import Search, searches
from bench.table import Row, Target

UNTWISTER_NAMES = {"mt19937": "mt19937", "glibc": "glibc-rand"}
SMALL_BITS = 20  # Too many candidates to interpret, and few enough to sweep in a moment.
MEMORY_NOISE = 1  # Megabytes.


@dataclass
class Referee:
    """Holds each run of one search to the planted answer, to a replay, and to the runs before."""

    search: Search
    reach: int = 0  # The most candidates that a run has tried.
    matches: list[int] = field(default_factory=list)  # What that run found.

    def check(self, found: list[int], tried: int) -> None:
        if self.search.sizes.planted not in found:
            raise BenchError(f"the planted answer, {self.search.sizes.planted}, is missing")
        if len(set(found)) != len(found):
            raise BenchError("a match is listed twice")
        differences = set(found) ^ set(self.matches)
        for match in sorted(differences.intersection(found)):
            if not (0 <= match < tried and self.search.fits(match)):
                raise BenchError(f"{match} does not fit")
        if differences and min(differences) < min(tried, self.reach):
            raise BenchError(f"only one of two runs found {min(differences)}")
        if tried > self.reach:
            self.reach, self.matches = tried, found

    def check_unroll(self, output: str, tried: int) -> None:
        answer = json.loads(output)
        if not answer["complete"]:
            raise BenchError("the search is not complete")
        if answer["method"] != "sweep" and tried >= 2**SMALL_BITS:
            raise BenchError(f"the method was {answer['method']}, not the sweep")
        self.check([self.candidate(solution) for solution in answer["solutions"]], tried)

    def candidate(self, solution: Any) -> int:
        for key in self.search.answer_at:
            solution = solution[key]
        return int(solution)


def unroll_arguments(search: Search, bits: int, threads: int = 1) -> list[str]:
    arguments = [word.replace("..LAST", f"..{2**bits - 1}") for word in search.arguments]
    return [*arguments, "--threads", str(threads), "--json"]


def warmed(bench: Bench, referee: Referee, bits: int, threads: int = 1) -> Side:
    """One run that is not counted fills the kernel cache."""
    arguments = unroll_arguments(referee.search, bits, threads)

    def check(output: str) -> None:
        referee.check_unroll(output, 2**bits)

    side = bench.unroll(arguments, referee.search.observations, check)
    bench.once(side)
    return side


def scaled_peer(bench: Bench, referee: Referee, program: list[str], bits: int) -> Side:
    """Its time is scaled to as many candidates as unroll tries."""
    search, tried = referee.search, 2**bits
    command, read = [*program, search.work, str(tried)], read_numbers
    if search.peer == "untwister" and program != baseline(bench):
        command = [*program, "-b", "-t", "1", "-d", str(len(search.numbers)), "-i", "/dev/stdin"]
        command += ["-r", UNTWISTER_NAMES[search.work], "-s", "0", "-S", str(tried - 1)]
        read = read_untwister
    numbers = "".join(f"{number}\n" for number in search.numbers)
    scale = 2.0 ** (search.sizes.ours - bits)
    return bench.peer(command, numbers, lambda output: referee.check(read(output), tried), scale)


def read_untwister(output: str) -> list[int]:
    return [int(seed) for seed in re.findall(r"Found seed (\d+)", output)]


def baseline(bench: Bench) -> list[str]:
    return [bench.program("bench/bench_loops")]


def beside_peer(bench: Bench, search: Search, program: Optional[list[str]]) -> Row:
    referee, sizes = Referee(search), search.sizes
    name, bits = (search.peer, sizes.peer) if program else ("plain loop", sizes.baseline)
    ours, peer = bench.compare(
        warmed(bench, referee, sizes.ours),
        scaled_peer(bench, referee, program or baseline(bench), bits),
    )
    name += "" if bits == sizes.ours else ", scaled"
    target = Target(ratio=search.ratio if program else None)
    return Row(f"{search.name}, 2^{sizes.ours}", ours, name, peer, target)


def two_threads(bench: Bench, referee: Referee) -> Row:
    bench, bits = replace(bench, by_clock=True), referee.search.sizes.ours + 1
    one, two = bench.compare(*(warmed(bench, referee, bits, threads) for threads in (1, 2)))
    return Row(f"two threads, by the clock, 2^{bits}", two, "one thread", one, Target(ratio=1.9))


def cold_compile(bench: Bench, referee: Referee) -> Row:
    cached = warmed(bench, referee, SMALL_BITS)
    with tempfile.TemporaryDirectory() as folder:
        cache = Path(folder, "cache")

        def check_and_forget(output: str) -> None:
            referee.check_unroll(output, 2**SMALL_BITS)
            if not any(path.is_file() for path in cache.rglob("*")):
                raise BenchError("no kernel was compiled")
            shutil.rmtree(cache)

        cold, warm = bench.compare(replace(cached, cache=cache, check=check_and_forget), cached)
    return Row(f"cold compile, 2^{SMALL_BITS}", cold, "warm cache", warm, Target(seconds=0.3))


def memory(bench: Bench, referee: Referee) -> Row:
    bits = referee.search.sizes.ours + 1
    small, large = bench.compare(*(warmed(bench, referee, size) for size in (SMALL_BITS, bits)))
    target = Target(megabytes=round(small.megabytes + MEMORY_NOISE, 1))
    return Row(f"memory, 2^{bits}", large, f"2^{SMALL_BITS}", small, target)


def add_options(parser: ArgumentParser) -> None:
    for flag, meaning in (
        ("--php-mt-seed", "a driver, as docs/speed.md says"),
        ("--untwister", "the program itself"),
        ("--cubiomes", "a driver"),
        ("--pokefinder", "a driver"),
    ):
        parser.add_argument(flag, type=shlex.split, metavar="COMMAND", help=meaning)


def run(bench: Bench, options: Namespace) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as cache:
        bench = replace(bench, cache=Path(cache))
        for search in searches():
            if bench.wants(search.name):
                yield beside_peer(bench, search, getattr(options, search.peer.lower()))
        for row in (two_threads, cold_compile, memory):
            if bench.wants(row.__name__.replace("_", " ")):
                yield row(bench, Referee(searches()[0]))
