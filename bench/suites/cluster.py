"""Runs unroll-mpi on this machine: two ranks beside one, and what a hand-out costs rank 0."""

import json
import tempfile
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from bench.measure import Bench, BenchError, Side
from bench.mpirun import mpirun, prepare
from bench.table import Row, Target, rounded

ROUNDS = 12
MODEL = f"""
state u32 s;
u32 mixed() {{
  for (int i = 0; i < {ROUNDS}; i++) {{
    s = s * 2654435761u + 1; s ^= s >> 15; s *= 2246822519u; s ^= s >> 13;
  }}
  return s;
}}
"""
PLANTED = 12345
HAND_OUT_RANKS = 9


def mixed(state: int) -> int:
    """Each step can be undone, so no other seed gives the same."""
    for _ in range(ROUNDS):
        state = (state * 2654435761 + 1) % 2**32
        state = (state ^ state >> 15) * 2246822519 % 2**32
        state ^= state >> 13
    return state


# The remainder, by a prime just under 2^32, leaves a solver no low bits to start from.
CONDITION = f"mixed() % 4294967291u == {mixed(PLANTED)}"


def check_search(output: str) -> None:
    answer = json.loads(output)
    seeds = [solution["seed"] for solution in answer["solutions"]]
    if (seeds, answer["complete"], answer["method"]) != ([PLANTED], True, "sweep"):
        raise BenchError(f"expected a complete sweep that finds {PLANTED}, not {output[:200]}")


def search(bench: Bench, folder: Path, ranks: int, bits: int) -> Side:
    words = ["find", "mixed.roll", CONDITION, "--seeds", f"0..{2**bits - 1}"]
    command = [*mpirun(folder), "-n", str(ranks), "./unroll-mpi", *words]
    return bench.peer([*command, "--threads", "1", "--json"], "", check_search)


def two_ranks(bench: Bench, folder: Path) -> Row:
    bench = replace(bench, by_clock=True)
    (folder / "mixed.roll").write_text(MODEL)
    bench.once(search(bench, folder, 1, 26))  # Fills the kernel cache.
    one, two = bench.compare(*(search(bench, folder, ranks, 32) for ranks in (1, 2)))
    return Row("two ranks, by the clock, 2^32", two, "one rank", one, Target(ratio=1.9))


def hand_out(bench: Bench, folder: Path) -> Row:
    """A worker asks once a range, so one core feeds as many as it can serve in that time."""
    range_seconds = []

    def check(output: str) -> None:
        range_seconds.append(float(output))
        (folder / "journal").unlink()

    command = [*mpirun(folder), "-n", str(HAND_OUT_RANKS), "./bench_hand_out", "journal"]
    (cost,) = bench.compare(replace(bench.peer(command, "", check), times_itself=True))
    fed = rounded(range_seconds[0] / cost.seconds)
    work = f"hand-out on rank 0; one every {range_seconds[0]:g} s feeds {fed} workers"
    return Row(work, cost, "", None, Target())


def add_options(parser: ArgumentParser) -> None:
    parser.epilog = "Its runs are long, so --peer-repeats sets the number of them all."
    parser.set_defaults(repeats=3)


def run(bench: Bench, options: Namespace) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        programs = (Path(bench.program(path)) for path in ("unroll-mpi", "bench/bench_hand_out"))
        prepare(Path(name), *programs)
        for label, row in (("two ranks", two_ranks), ("hand-out", hand_out)):
            if bench.wants(label):
                yield row(bench, Path(name))
