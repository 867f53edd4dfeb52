"""The problems of the `odds` suite in icepool, which needs Python 3.12."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from importlib import import_module
from typing import Any

from bench.odds_driver import Odds, time_problem

icepool = import_module("icepool")  # By name, so that the type checker does not need it.
d, Deck, Die = icepool.d, icepool.Deck, icepool.Die


@cache
def defenders_lost(attack_dice: int, defence_dice: int) -> Any:
    pairs = min(attack_dice, defence_dice)
    attack, defence = d(6).pool(attack_dice), d(6).pool(defence_dice)
    return attack.highest(pairs).sort_pair(">", defence.highest(pairs)).size()


@cache
def attack_wins(attack: int, defence: int) -> Any:
    """Memoised by hand, which is far faster than icepool's own `map` with `repeat`."""
    if attack == 0 or defence == 0:
        return Die([defence == 0])
    attack_dice, defence_dice = min(attack, 3), min(defence, 2)
    pairs = min(attack_dice, defence_dice)
    losses = defenders_lost(attack_dice, defence_dice)
    ends = [attack_wins(attack - pairs + lost, defence - lost) for lost in losses.outcomes()]
    return Die(ends, times=losses.quantities())


def winning_pull() -> Any:
    later = Die([90])
    for pull in range(89, 0, -1):
        later = icepool.coin(6 + 60 * max(0, pull - 73), 1000).if_else(pull, later)
    return later


PROBLEMS: dict[str, Callable[[], Any]] = {
    "ability": lambda: d(6).highest(4, 3),
    "sum": lambda: 100 @ d(6),
    "big_pool": lambda: d(20).highest(100, 10),
    "small_pool": lambda: d(10).highest(10, 3),
    "risk_round": lambda: defenders_lost(3, 2),
    "risk_battle": lambda: attack_wins(30, 30),
    "eighteen": lambda: 6 @ (d(6).highest(4, 3) == 18) >= 1,
    "gacha": winning_pull,
    "lands": lambda: Deck({1: 24, 0: 36}).deal(7).sum(),
    "five_alike": lambda: d(6).pool(5).largest_count() == 5,
    "explode": lambda: d(6).explode(depth=10),
}


def solve(name: str) -> Odds:
    die = PROBLEMS[name]()
    total = die.denominator()
    return {value: Fraction(ways, total) for value, ways in die.items()}


if __name__ == "__main__":
    time_problem(solve)
