"""The library's dice, galactic_empire and gandhi, against answers found without unroll."""

import math
from collections import Counter
from fractions import Fraction
from itertools import product
from pathlib import Path

from harness import CliTest


class ModelTest(CliTest):
    def odds(self, *words):
        outcomes = self.answer("odds", *words)["outcomes"]
        return {each["value"]: Fraction(each["probability"]) for each in outcomes}

    def findings(self, model):
        answer = self.answer("check", model, code=1)
        self.assertEqual(answer["undecided"], [])
        return [(each["kind"], each["function"]) for each in answer["findings"]]


def every_throw(count, sides, score):
    ways = Counter(score(sorted(faces)) for faces in product(range(1, sides + 1), repeat=count))
    return {value: Fraction(n, sides**count) for value, n in ways.items()}


class Dice(ModelTest):
    def test_pools_equal_enumeration(self):
        for count, sides in (0, 6), (1, 4), (3, 1), (4, 6), (6, 3):
            cases = {f"roll({count}, {sides})": sum}
            for n in 0, 1, 3, 7:
                pool = f"({count}, {sides}, {n})"
                cases["keep_highest" + pool] = lambda faces, n=n: sum(faces[::-1][:n])
                cases["keep_lowest" + pool] = lambda faces, n=n: sum(faces[:n])
                cases["successes" + pool] = lambda faces, n=n: sum(face >= n for face in faces)
            for expr, score in cases.items():
                self.assertEqual(self.odds("dice", expr), every_throw(count, sides, score), expr)

    def test_equal_icepool(self):
        _, *lines = Path(__file__).with_name("icepool_dice.txt").read_text().splitlines()
        self.assertTrue(lines)
        for line in lines:
            expr, outcomes = line.split(" => ")
            pairs = (outcome.split(":") for outcome in outcomes.split())
            expected = {int(value): Fraction(chance) for value, chance in pairs}
            self.assertEqual(self.odds("dice", expr), expected, expr)

    def test_a_die_explodes_without_end(self):
        odds = self.odds("dice", "explode(6)")
        for total in range(1, 60):
            chance = Fraction(1, 6 ** (total // 6 + 1)) if total % 6 else None
            self.assertEqual(odds.get(total), chance)


class Galaxy:
    """The classic game's rules, over Borland's rand()."""

    def __init__(self, seed, plodds, wormodds):
        self.state, self.plodds, self.wormodds = seed, plodds, wormodds
        self.sectors = {}

    def rand(self):
        self.state = (self.state * 22695477 + 1) % 2**32
        return self.state >> 16 & 0x7FFF

    def rndm(self, most):
        return most * (self.rand() / 32767.0)

    def scatter(self, count, with_wormholes):
        kinds, spots = [], []
        while len(spots) < count:
            if len(kinds) == len(spots):
                is_wormhole = with_wormholes and self.rand() % self.wormodds == 0
                kinds.append("wormhole" if is_wormhole else "planet")
            spot = self.rndm(0.8) + 0.1, self.rndm(0.8) + 0.1
            if all(math.dist(spot, other) >= 0.07 for other in spots):
                spots.append(spot)
        return kinds

    def describe_planet(self):
        self.rndm(3.999), self.rndm(3.999)
        if self.rndm(3.99) > 3:
            for most in [5.1] * 14 + [50000, 25, 3200, 15]:
                self.rndm(most)

    def visit(self, at, maxplse, with_wormholes=True):
        if at in self.sectors:
            return self.sectors[at]
        count = self.rand() % maxplse if self.rand() % self.plodds == 0 else 0
        self.sectors[at] = self.scatter(0 if at == (0, 0) else count, with_wormholes)
        targets = []
        for kind in self.sectors[at]:
            if kind == "planet":
                self.describe_planet()
            else:
                targets.append(tuple(math.floor(self.rndm(600) - 300) for _ in "xy"))
        for target in targets:
            far = self.visit(target, maxplse, with_wormholes=False)
            if len(far) < 9:
                far.append("wormhole")
        return self.sectors[at]


def remainder_odds(divisor):
    return [Fraction(len(range(rest, 32768, divisor)), 32768) for rest in range(divisor)]


def share_odds(chance):
    """How many of a sector's objects, at the default options, are of a kind with this chance."""
    rolled = remainder_odds(3)[0]
    odds = Counter({0: 1 - rolled})
    for count, share in enumerate(remainder_odds(5)):
        for n in range(count + 1):
            exactly_n = math.comb(count, n) * chance**n * (1 - chance) ** (count - n)
            odds[n] += rolled * share * exactly_n
    return dict(odds)


TOUR = """use galactic_empire;
int turn;
int tour() {
    Sector here = visit(turn % 40, 0, turn < 20 ? 3 : 9);
    turn++;
    return 100 * sectors_made + 10 * here.planets + here.wormholes;
}
"""


class GalacticEmpire(ModelTest):
    def test_planets_and_wormholes(self):
        wormhole = Fraction(5462, 32768)
        self.assertEqual(self.odds("galactic_empire", "objects()"), share_odds(1))
        self.assertEqual(self.odds("galactic_empire", "wormholes()"), share_odds(wormhole))
        self.assertEqual(self.odds("galactic_empire", "planets()"), share_odds(1 - wormhole))

    def test_the_galaxy_draws_as_the_python_copy_does(self):
        model = self.write("tour.roll", TOUR)
        for seed, (plodds, wormodds) in product(range(1, 6), [(3, 6), (1, 2)]):
            galaxy, expected = Galaxy(seed, plodds, wormodds), []
            for turn in range(80):
                here = Counter(galaxy.visit((turn % 40, 0), 3 if turn < 20 else 9))
                expected.append(100 * len(galaxy.sectors) + 10 * here["planet"] + here["wormhole"])
            options = ["--set", f"plodds={plodds}", "--set", f"wormodds={wormodds}"]
            answer = self.answer("run", model, "tour()", "--seed", seed, "-n", 80, *options)
            self.assertEqual(answer["values"], expected)
            self.assertEqual(answer["state"], {"seed": galaxy.state})

    def test_a_changed_option_touches_only_new_sectors(self):
        def planets(x, maxplanets):
            options = ["--seeds", "0..999", "--set", f"maxplanets={maxplanets}"]
            return self.odds("galactic_empire", f"planets_after_change(2, {x})", *options)

        self.assertEqual(planets(1, 9), planets(1, 2))
        self.assertEqual([max(planets(1, 9)), max(planets(2, 9))], [1, 8])

    def test_check_finds_only_the_missing_maximum(self):
        self.assertEqual(self.findings("galactic_empire"), [("unreachable", "objects")])


class Gandhi(ModelTest):
    def test_each_version(self):
        for suffix, values in ("", [255, 253]), ("_signed", [-1, -3]), ("_clamped", [0, 0]):
            answer = self.answer("run", "gandhi", f"adopt_democracy{suffix}()", "-n", 2)
            self.assertEqual(answer["values"], values)

    def test_check_finds_only_the_unsigned_version(self):
        self.assertEqual(self.findings("gandhi"), [("wraparound", "adopt_democracy")])
