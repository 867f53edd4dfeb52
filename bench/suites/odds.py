"""Exact odds in process, beside icepool or plain Python; and the time that `check` takes."""

import json
import shlex
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import geometric_mean
from typing import Optional

from bench import odds_plain
from bench.measure import Bench, BenchError, Cost, keep_going
from bench.odds_driver import as_text
from bench.table import Row, Target

FOLDER = Path(__file__).resolve().parent.parent
GAMES = str(FOLDER / "table_games.roll")
FAULTS = str(FOLDER / "faults.roll")


@dataclass(frozen=True)
class Problem:
    name: str
    key: str  # Its name in odds_icepool.py and odds_plain.py.
    model: str
    expr: str


PROBLEMS = [
    Problem("4d6, drop the lowest", "ability", "dice", "keep_highest(4, 6, 3)"),
    Problem("100d6", "sum", "dice", "roll(100, 6)"),
    Problem("100d20, keep the highest 10", "big_pool", "dice", "keep_highest(100, 20, 10)"),
    Problem("best 3 of 10d10", "small_pool", "dice", "keep_highest(10, 10, 3)"),
    Problem("Risk, one round of 3 against 2", "risk_round", GAMES, "defenders_lost(3, 2)"),
    Problem("Risk, 30 against 30", "risk_battle", GAMES, "attack_wins(30, 30)"),
    Problem("an 18 among six scores", "eighteen", GAMES, "any_eighteen()"),
    Problem("a gacha with pity", "gacha", GAMES, "winning_pull()"),
    Problem("lands in 7 of 60 cards", "lands", GAMES, "lands_in_hand(7, 60, 24)"),
    Problem("five alike in 5d6", "five_alike", GAMES, "five_alike()"),
    Problem("a d6 that explodes 10 times at most", "explode", "dice", "explode(6, 10)"),
]


@dataclass(frozen=True)
class Audit:
    name: str
    arguments: list[str]
    kinds: set[str]  # Of the bugs that it holds.

    def check(self, output: str) -> None:
        answer = json.loads(output)
        found = {finding["kind"] for finding in answer["findings"]}
        if found != self.kinds:
            raise BenchError(f"found {sorted(found)}, not {sorted(self.kinds)}")
        # The turns of an endless loop cannot all be followed, so one question in it may stay open.
        if len(answer["undecided"]) > ("endless" in self.kinds):
            raise BenchError(f"left {len(answer['undecided'])} undecided")


PLANTED: dict[str, set[str]] = {
    "damage()": {"out-of-range"},
    "bearing()": {"unreachable", "bias"},  # 32768 = 91 * 359 + 99, and 92/91 is over 1.01.
    "sale()": {"wraparound"},
    "lottery_ticket()": {"bias"},
    "engine_strain()": {"divide", "bias"},
    "reward()": {"index"},
    "level_flag()": {"shift"},
    "hit_points()": {"assert"},
    "drift()": {"order"},
    "walk_home()": {"endless"},
    "healing()": set(),
}
AUDITS = [
    Audit("check galactic_empire", ["galactic_empire"], {"unreachable"}),
    Audit("check gandhi", ["gandhi"], {"wraparound"}),
    *(Audit(f"check `{expr}`", [FAULTS, expr], kinds) for expr, kinds in PLANTED.items()),
    Audit("check all of faults.roll", [FAULTS], set().union(*PLANTED.values())),
]


def measure_odds(bench: Bench, problem: Problem, icepool: Optional[list[str]]) -> Row:
    expected = as_text(odds_plain.PROBLEMS[problem.key]())

    def check(output: str) -> None:
        if output != expected:
            raise BenchError("its fractions differ from those of odds_plain.py")

    program = [bench.program("bench/bench_odds"), problem.model, problem.expr]
    unroll = replace(bench.unroll([], "", check), command=program, times_itself=True)
    module = "bench.odds_icepool" if icepool else "bench.odds_plain"
    other = bench.peer([*(icepool or [sys.executable]), "-m", module, problem.key], "", check)
    ours, peer = bench.compare(unroll, replace(other, times_itself=True))
    if icepool:
        return Row(problem.name, ours, "icepool", peer, Target(ratio=1))
    return Row(problem.name, ours, "plain Python", peer, Target())


def mean_cost(costs: list[Cost]) -> Cost:
    return Cost(
        geometric_mean(cost.seconds for cost in costs),
        geometric_mean(cost.megabytes for cost in costs),
        any(cost.cut_short for cost in costs),
    )


def mean_row(rows: list[Row], target: Target) -> Row:
    ours = mean_cost([row.ours for row in rows])
    peer = mean_cost([row.peer for row in rows if row.peer])
    return Row("geometric mean", ours, rows[0].peer_name, peer, target)


def measure_audit(bench: Bench, audit: Audit) -> Row:
    unroll = bench.unroll(["check", *audit.arguments, "--json"], "", audit.check)
    (ours,) = bench.compare(replace(unroll, statuses=(1 if audit.kinds else 0,)))
    return Row(audit.name, ours, "", None, Target(seconds=1))


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--icepool", type=shlex.split, metavar="COMMAND", help="a Python that can import icepool"
    )


def run(bench: Bench, options: Namespace) -> Iterator[Row]:
    problems = [each for each in PROBLEMS if bench.wants(f"odds of {each.name}")]
    rows = []
    for row in keep_going(lambda each: measure_odds(bench, each, options.icepool), problems):
        rows.append(row)
        yield row
    if len(rows) == len(PROBLEMS):
        yield mean_row(rows, Target(ratio=10 if options.icepool else None))
    audits = [each for each in AUDITS if bench.wants(each.name)]
    yield from keep_going(lambda each: measure_audit(bench, each), audits)
