"""The problems of the `odds` suite in plain Python, each by a method written for it alone."""

from collections import Counter
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache
from itertools import product
from math import comb

from bench.odds_driver import Odds, time_problem


def shares(ways: Mapping[int, int]) -> Odds:
    total = sum(ways.values())
    return {value: Fraction(count, total) for value, count in ways.items()}


def yes_or_no(chance: Fraction) -> Odds:
    return {False: 1 - chance, True: chance}


def every_throw(count: int, score: Callable[[tuple[int, ...]], int]) -> Odds:
    return shares(Counter(map(score, product(range(1, 7), repeat=count))))


def total_of(count: int, sides: int) -> Odds:
    ways = [1]
    for _ in range(count):
        ways = [sum(ways[max(0, i - sides + 1) : i + 1]) for i in range(len(ways) + sides - 1)]
    return shares(dict(enumerate(ways, count)))


@cache
def ways_to_keep(count: int, sides: int, keep: int) -> Mapping[int, int]:
    """By how many dice show the highest face."""
    if keep == 0 or sides == 1:
        return {keep: sides**count}
    ways: Counter[int] = Counter()
    for top in range(count + 1):
        kept, places = min(top, keep), comb(count, top)
        for total, rest in ways_to_keep(count - top, sides - 1, keep - kept).items():
            ways[total + kept * sides] += places * rest
    return ways


@cache
def defenders_lost(attack_dice: int, defence_dice: int) -> Odds:
    def score(faces: tuple[int, ...]) -> int:
        attack, defence = sorted(faces[:attack_dice]), sorted(faces[attack_dice:])
        return sum(ours > theirs for ours, theirs in zip(attack[::-1], defence[::-1]))

    return every_throw(attack_dice + defence_dice, score)


@cache
def attack_wins(attack: int, defence: int) -> Fraction:
    if attack == 0 or defence == 0:
        return Fraction(defence == 0)
    dice = min(attack, 3), min(defence, 2)
    total = Fraction(0)
    for lost, chance in defenders_lost(*dice).items():
        total += chance * attack_wins(attack - min(dice) + lost, defence - lost)
    return total


def winning_pull() -> Odds:
    odds, waiting = {}, Fraction(1)
    for pull in range(1, 91):
        odds[pull] = waiting * Fraction(min(6 + 60 * max(0, pull - 73), 1000), 1000)
        waiting -= odds[pull]
    return odds


def exploding(times: int) -> Odds:
    return {
        6 * sixes + face: Fraction(1, 6 ** (sixes + 1))
        for sixes in range(times + 1)
        for face in range(1, 7 if sixes == times else 6)
    }


PROBLEMS: dict[str, Callable[[], Odds]] = {
    "ability": lambda: shares(ways_to_keep(4, 6, 3)),
    "sum": lambda: total_of(100, 6),
    "big_pool": lambda: shares(ways_to_keep(100, 20, 10)),
    "small_pool": lambda: shares(ways_to_keep(10, 10, 3)),
    "risk_round": lambda: defenders_lost(3, 2),
    "risk_battle": lambda: yes_or_no(attack_wins(30, 30)),
    "eighteen": lambda: yes_or_no(1 - (1 - shares(ways_to_keep(4, 6, 3))[18]) ** 6),
    "gacha": winning_pull,
    "lands": lambda: shares({n: comb(24, n) * comb(36, 7 - n) for n in range(8)}),
    "five_alike": lambda: every_throw(5, lambda faces: len(set(faces)) == 1),
    "explode": lambda: exploding(10),
}

if __name__ == "__main__":
    time_problem(lambda name: PROBLEMS[name]())
