"""The library's civ1, against its formulas written again with masks and shifts."""

import random
from fractions import Fraction

from harness import CliTest

SQUARES = [(x, y) for y in range(50) for x in range(80)]


def original(x, y, tmw, shift, mask):
    hashed = 13 * (x >> 2) + 11 * (y >> 2) + tmw + shift
    return 2 <= y <= 47 and 4 * (x & 3) + (y & 3) == hashed & mask


def draw(state, n):
    state = (214013 * state + 2531011) % 2**32
    return state, (state >> 16 & 0x7FFF) * n >> 15


def darkpanda(x, y, tmw):
    n = (0xBABE * x + tmw * y + 0x8000) % 0x10000 - 0x8000
    return (draw(0xBABE0000 + tmw, n)[1] & 0xFFFF ^ 0xCAFE) % 5 == 0


def hannurabi(x, y, r):
    i = 0
    while i < x * y:
        r = (1103515245 * r + 12345) % 2**32
        i += 1 if r % 3 else -1
    return r % 8 == 0


def folded(x, y, r):
    n = x + 80 * y
    for _ in range(n):
        r = sum(divmod(0x4E67 * r + 12343, 65536)) % 65536
    return r % (n % 7 + 7) == 0


def win_chance(a, d):
    return Fraction(sum(mine > theirs for mine in range(a) for theirs in range(d)), a * d)


class Civ1(CliTest):
    def where(self, function, tmw, *words, squares=SQUARES):
        """The squares at which `function` holds."""
        self.write("squares.csv", "".join(f"{x},{y}\n" for x, y in squares))
        self.write("m.roll", 'use civ1; const int at[][] = table("squares.csv"); int i = -1;')
        expr = f"(i++, {function}(at[i][0], at[i][1]))"
        answer = self.answer("run", "m.roll", expr, "-n", len(squares), f"--set=tmw={tmw}", *words)
        return [square for square, holds in zip(squares, answer["values"], strict=True) if holds]

    def wins(self, expr, *settings):
        outcomes = self.answer("odds", "civ1", expr, *(f"--set={s}" for s in settings))["outcomes"]
        return sum(Fraction(each["probability"]) for each in outcomes if each["value"])

    def test_random(self):
        for n, values in (100, [0, 56, 19, 80, 58, 47]), (-100, [-1, -57, -20, -81, -59, -48]):
            answer = self.answer("run", "civ1", f"random({n})", "--seed=1", "-n", 6)
            self.assertEqual(answer["values"], values)
        answer = self.answer("run", "civ1", "random(0) + rand()", "--seed=1")
        self.assertEqual(answer["values"], [18467])

    def test_specials_and_huts(self):
        for tmw, count, first in (0, 116, (8, 2)), (12345, 118, (7, 2)):
            huts = self.where("hut", tmw)
            self.assertEqual((len(huts), huts[0]), (count, first))
        for tmw in 0, 12345, 65535:
            for function, shift, mask in ("special", 0, 15), ("hut", 8, 31):
                expected = [s for s in SQUARES if original(*s, tmw, shift, mask)]
                self.assertEqual(self.where(function, tmw), expected)

    def test_each_block_of_another_size_has_one_special(self):
        inland = [(x, y) for x, y in SQUARES if 5 <= y < 45]
        found = self.where("special", 9, "--set=block=5", squares=inland)
        blocks = sorted((x // 5, y // 5) for x, y in found)
        self.assertEqual(blocks, [(x, y) for x in range(16) for y in range(1, 9)])

    def test_ocean_cities_and_visits_remove_huts(self):
        self.write("sea.csv", "y\\x,7,8\n2,HILLS,OCEAN\n")
        tables = "--set=terrain=@sea.csv,cities[2][42]=true,visited[3][15]=true"
        self.assertEqual(self.where("hut", 0, tables), self.where("hut", 0)[3:])

    def test_darkpanda(self):
        for tmw, count in (0, 1050), (12345, 796):
            found = self.where("special_darkpanda", tmw)
            self.assertEqual(found, [s for s in SQUARES if darkpanda(*s, tmw)])
            self.assertEqual(len(found), count)

    def test_the_patterns_that_loop(self):
        squares = [(0, 0), (79, 49), *random.Random(1).sample(SQUARES, 100)]
        for name, formula in ("hannurabi", hannurabi), ("folded", folded):
            for tmw in 8, 54321:
                expected = [s for s in squares if formula(*s, tmw)]
                self.assertEqual(self.where(f"special_{name}", tmw, squares=squares), expected)

    def test_the_failed_port_is_flat(self):
        self.assertEqual(self.where("special_hannurabi16", 12345), [])
        inner = [(x, y) for x, y in SQUARES if x and y]
        self.assertEqual(self.where("special_hannurabi16", 15303), inner)

    def test_combat_draws_for_the_defender_first(self):
        state, expected = 1, []
        for _ in range(40):
            state, defence = draw(state, 16)
            state, attack = draw(state, 24)
            expected.append(attack > defence)
        answer = self.answer("run", "civ1", "combat(24, 16)", "--seed=1", "-n", 40)
        self.assertEqual(answer["values"], expected)
        self.assertEqual(self.wins("combat(8, 8)"), Fraction(7, 16))
        self.assertEqual(self.wins("combat(32, 16)"), Fraction(47, 64))

    def test_battle_with_strengths_worked_by_hand(self):
        for units, settings, strengths in [
            ("4, 2", "ground=HILLS,fortified=true,defender_veteran=true", (32, 72)),
            ("4, 1", "ground=MOUNTAINS,place=FORTRESS,attacker_veteran=true", (48, 48)),
            ("4, 2", "ground=RIVER,place=CITY,walls=true,thirds_left=2", (21, 72)),
            ("12, 2", "place=CITY,walls=true", (96, 16)),
            ("1, 2", "ground=HILLS,defender_domain=AIR,place=CITY,walls=true", (8, 16)),
            ("1, 1", "difficulty=0", (16, 8)),
            ("2, 1", "attacker=COMPUTER,defender=HUMAN,difficulty=1", (8, 8)),
            ("3, 1", "attacker=BARBARIAN,defender=HUMAN,difficulty=0", (6, 8)),
        ]:
            self.assertEqual(self.wins(f"battle({units})", settings), win_chance(*strengths))
        twice = win_chance(6, 8) * (1 - win_chance(8, 6))
        self.assertEqual(self.wins("battle(3, 1)", "attacker=BARBARIAN,place=CAPITAL"), twice)
        self.assertEqual(self.wins("battle(3, 1)", "attacker=BARBARIAN,place=ONLY_CITY"), 0)
