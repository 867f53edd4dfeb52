"""Gives a device's speed as a ratio to the CPU's kernel on every core, by the clock."""

import json
import tempfile
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Optional

from bench.measure import Bench, BenchError, keep_going
from bench.table import Row, Target

MODEL = """
state u64 s;
void seed(u64 n) { s = n; }
void step() { s = s * 6364136223846793005 + 1442695040888963407; }
u32 next() { step(); return rotr((u32)((s ^ s >> 18) >> 27), (int)(s >> 59)); }
int roll(u32 sides) { return next() % sides; }
bool dark(int x, int y) { s = (u64)x << 32 | (u32)y; step(); return roll(10) == 0; }
"""
RUN_OF_SIXES = " && ".join(["roll(6) == 5"] * 9)


@dataclass(frozen=True)
class Work:
    name: str
    arguments: list[str]


def works(model: str, bits: int) -> list[Work]:
    space, find = f"0..2^{bits}-1", ["find", model, RUN_OF_SIXES, "--best", "next()"]
    area = ["--x", f"0..2^{bits // 2}-1", "--y", f"0..2^{bits - bits // 2}-1"]
    return [
        Work(f"`find` over 2^{bits} seeds", [*find, "--seeds", space]),
        Work(f"`find` over 2^{bits} advances", [*find, "--seed", "1", "--within", space]),
        Work(f"`odds` over 2^{bits} seeds", ["odds", model, "roll(6) + roll(6)", "--seeds", space]),
        Work(f"`map --count` of 2^{bits} squares", ["map", model, "dark(x, y)", *area, "--count"]),
    ]


@dataclass
class Referee:
    """Holds every run of one question to the first, and to where it was asked to run."""

    first: Optional[Any] = None

    def check(self, output: str, on_device: bool) -> None:
        answer = json.loads(output)
        if bool(answer.pop("device")) != on_device:
            raise BenchError("it did not run where it was asked to")
        if answer.get("method", "sweep") != "sweep":
            raise BenchError(f"the method was {answer['method']}, not the sweep")
        self.first = self.first or answer
        if answer != self.first:
            raise BenchError("the device and the CPU give different answers")


def measure(bench: Bench, work: Work, device: str) -> Row:
    referee, words = Referee(), [*work.arguments, "--force", "--json", "--device"]
    there = bench.unroll([*words, device], "", lambda output: referee.check(output, True))
    here = bench.unroll([*words, "cpu"], "", lambda output: referee.check(output, False))
    here = replace(here, repeats=bench.peer_repeats, cpu_limit=bench.peer_cpu_limit)
    for side in (here, there):  # These runs fill the caches of compiled kernels.
        bench.once(side)
    ours, peer = bench.compare(there, here)
    return Row(f"{work.name}, `--device {device}`", ours, "`--device cpu`", peer, Target())


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("--device", default="gpu", help="as unroll takes it (default gpu)")
    parser.add_argument(
        "--bits", type=int, default=36, metavar="N", help="try 2^N candidates (default 36)"
    )
    # The limits count the time of all cores together.
    parser.set_defaults(repeats=3, cpu_limit=3600, peer_cpu_limit=3600)


def run(bench: Bench, options: Namespace) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder) / "pcg.roll"
        model.write_text(MODEL)
        timed = replace(bench, by_clock=True, cache=Path(folder))
        wanted = [work for work in works(str(model), options.bits) if bench.wants(work.name)]
        yield from keep_going(lambda work: measure(timed, work, options.device), wanted)
