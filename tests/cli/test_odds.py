"""`unroll odds`, against enumeration in Python's fractions."""

import csv
import fcntl
import itertools
import math
import os
import pty
import struct
import termios
from collections import Counter
from fractions import Fraction
from xml.etree import ElementTree

from harness import CliTest

GAME = """
state u8 s;
void step() { s = s * 5 + 1; }
int rand() draws 0..255 { step(); return s; }
param int sides = 6 in 1..20;
param int bonus = 0 in -5..5;
int twice = 2 * bonus;
enum Loot { SWORD, SHIELD, GOLD };
int first;
int die() { return uniform(1, sides) + twice; }
int total() { first = die(); return first + die(); }
int sum(int n) { int t = 0; for (int i = 0; i < n; i++) t += uniform(1, 6); return t; }
int tosses() { int n = 1; while (uniform(0, 1)) n++; return n; }
enum Loot loot() { return rand() < 64 ? GOLD : SWORD; }
int share() { return 12 / uniform(0, 3); }
bool same_parity() { return rand() % 2 == rand() % 2; }
"""


def shares(values):
    counts = Counter(values)
    return {value: Fraction(counts[value], counts.total()) for value in sorted(counts)}


def dice(count, sides=6):
    odds = {0: Fraction(1)}
    for _ in range(count):
        rolled = Counter()
        for (total, chance), face in itertools.product(odds.items(), range(1, sides + 1)):
            rolled[total + face] += chance / sides
        odds = rolled
    return dict(sorted(odds.items()))


def step(state):
    return (state * 5 + 1) % 256


def drawn(states):
    return shares(step(state) % 7 for state in states)


def percent(share):
    return "100%" if share == 1 else f"{float(100 * share):.2f}%"


class OddsTest(CliTest):
    def setUp(self):
        super().setUp()
        self.game = self.write("game.roll", GAME)

    def odds(self, *words):
        return self.answer("odds", self.game, *words)

    def lines(self, *words):
        return self.unroll("odds", self.game, *words).stdout.splitlines()

    def rows(self, *words):
        """The table's cells, without the bars."""
        lines = self.lines(*words)[3:] + [""]
        return [line.replace("#", "").split() for line in lines[: lines.index("")]]

    def check(self, answer, expected):
        listed = [(outcome["value"], outcome["probability"]) for outcome in answer["outcomes"]]
        self.assertEqual(listed, [(value, str(chance)) for value, chance in expected.items()])

    def check_moments(self, answer, odds):
        mass = sum(odds.values())
        mean = sum(Fraction(value) * chance for value, chance in odds.items()) / mass
        variance = sum((Fraction(v) - mean) ** 2 * chance for v, chance in odds.items()) / mass
        self.assertEqual((answer["mean"], answer["variance"]), (str(mean), str(variance)))
        self.assertAlmostEqual(answer["deviation"] / math.sqrt(variance), 1, places=12)


class Answers(OddsTest):
    def test_ideal_odds_are_sorted_reduced_fractions(self):
        answer = self.odds("total() - 9")
        expected = {total - 9: chance for total, chance in dice(2).items()}
        self.check(answer, expected)
        self.check_moments(answer, expected)
        facts = [answer[key] for key in ("basis", "exact", "error_mass", "left_out")]
        self.assertEqual(facts, ["ideal", True, "0", "0"])
        self.assertFalse({"other", "table", "versus", "given"} & set(answer))

    def test_hundreds_of_globals_outlast_the_calls_that_set_them(self):
        count = 200
        model = "".join(f"int v{i};\n" for i in range(count + 1))
        for i in range(count):
            model += f"void f{i}(int x) {{ int y = v{i} + v{i // 3} + x; v{i + 1} = y % 101; }}\n"
        calls = "".join(f"f{i}({'uniform(0, 2)' if i % 50 == 0 else i});" for i in range(count))
        model += f"int chain() {{ {calls} return v{count} + v70; }}"
        totals = []
        for draws in itertools.product(range(3), repeat=4):
            v = [0]
            for i in range(count):
                v.append((v[i] + v[i // 3] + (i if i % 50 else draws[i // 50])) % 101)
            totals.append(v[count] + v[70])
        self.check(self.answer("odds", self.write("many.roll", model), "chain()"), shares(totals))

    def test_floats_and_wide_integers_have_exact_moments(self):
        expected = shares(n * 0.1 for n in range(-2, 8))
        answer = self.odds("uniform(-2, 7) * 0.1")
        self.check(answer, expected)
        self.check_moments(answer, expected)
        self.check_moments(self.odds("(u128)uniform(0, 2) << 126"), shares([0, 2**126, 2**127]))

    def test_bools_enums_and_infinities_have_no_mean(self):
        self.check(self.odds("loot()"), {"SWORD": Fraction(3, 4), "GOLD": Fraction(1, 4)})
        for expr in ("loot()", "die() > 2", "1.0 / uniform(0, 1)"):
            self.assertIsNone(self.odds(expr)["mean"])
            self.assertNotIn("mean", "".join(self.lines(expr)))

    def test_given(self):
        rolls = [a for a in range(1, 7) for b in range(1, 7) if a + b >= 10]
        answer = self.odds("first", "--given", "total() >= 10")
        self.check(answer, shares(rolls))
        self.assertEqual(answer["given"], str(Fraction(len(rolls), 36)))
        self.refused("odds", self.game, "1", "--given", "die() > 6", saying="never holds", code=1)

    def test_spaces(self):
        walk = list(itertools.accumulate(range(9), lambda state, _: step(state), initial=3))
        for flags, over, states in [
            (["--all-states"], "all 256 states", range(256)),
            (["--seeds", "5..30"], "seeds 5..30", range(5, 31)),
            (["--seed", 3, "--within", "2..9"], "advances 2..9 from seed 3", walk[2:]),
            (["--state", 3, "--within", "0..9"], "advances 0..9 from the given state", walk),
        ]:
            answer = self.odds("rand() % 7", *flags, "--vs", "sides=2")
            self.check(answer, drawn(states))
            self.check(answer["versus"][0], drawn(states))
            self.assertEqual((answer["basis"], answer["over"]), ("real", over))
        answer = self.odds("rand() % sides", "--seed", 3, "--unknown", "sides")
        self.check(answer, shares(step(3) % sides for sides in range(1, 21)))

    def test_each_vs_changes_the_base_alone(self):
        answer = self.odds("die()", "--set", "sides=4", "--vs", "bonus=1", "--vs", "sides=2")
        self.check(answer, shares([1, 2, 3, 4]))
        self.assertEqual([variant["set"] for variant in answer["versus"]], ["bonus=1", "sides=2"])
        self.check(answer["versus"][0], shares([3, 4, 5, 6]))
        self.check(answer["versus"][1], shares([1, 2]))

    def test_both_bases(self):
        ideal, real = shares([False, True]), shares([False])
        for flags, first, second in [([], ideal, real), (["--all-states"], real, ideal)]:
            answer = self.odds("same_parity()", "--both", *flags)
            self.check(answer, first)
            self.check(answer["other"], second)
            self.assertTrue(answer["other"]["differs"])
        self.assertFalse(self.odds("rand() % 6", "--both")["other"]["differs"])

    def test_a_missing_basis_is_a_warning(self):
        done = self.unroll("odds", self.write("m.roll", ""), "uniform(1, 2)", "--both")
        self.assertIn("there are no odds over the real states", done.stderr)

    def test_error_mass(self):
        answer = self.odds("share()")
        expected = {value: Fraction(1, 4) for value in (4, 6, 12)}
        self.check(answer, expected)
        self.check_moments(answer, expected)
        line = GAME[: GAME.index("int share")].count("\n") + 1
        self.assertEqual((answer["error_mass"], answer["error_example"]["line"]), ("1/4", line))
        self.assertIn("25.00% of runs stop with an error", self.lines("share()")[-1])
        self.assertIn("100% of runs stop with an error", self.lines("1 / (die() / 7)")[-1])

    def test_an_endless_loop_is_not_called_exact(self):
        answer = self.odds("tosses()")
        count = len(answer["outcomes"])
        self.check(answer, {n: Fraction(1, 2**n) for n in range(1, count + 1)})
        self.assertEqual((answer["left_out"], answer["exact"]), (f"1/{2**count}", False))
        self.assertIn("is left out", "".join(self.lines("tosses()")))

    def test_samples(self):
        words = ["total()", "--samples", 20000]
        answer = self.odds(*words)
        self.assertFalse(answer["exact"])
        self.assertEqual(sum(outcome["count"] for outcome in answer["outcomes"]), 20000)
        for outcome, chance in zip(answer["outcomes"], dice(2).values(), strict=True):
            low, high = outcome["interval"]
            self.assertEqual(Fraction(outcome["probability"]), Fraction(outcome["count"], 20000))
            self.assertLess(abs((low + high) / 2 - chance), high - low)
            self.assertLess(high - low, 0.011)
        self.assertEqual(answer, self.odds(*words, "--sample-seed", 1))
        self.assertNotEqual(answer["outcomes"], self.odds(*words, "--sample-seed", 2)["outcomes"])
        self.assertRegex(self.lines(*words)[0], "^Estimated")

    def test_too_large_offers_samples(self):
        self.refused("odds", "java", "nextDouble()", saying="--samples", code=3)

    def test_bad_input(self):
        for words, saying in [
            (["step()"], "an outcome must be one number"),
            (["die()", "--given", "1.5"], "must be true or false"),
            (["die()", "--vs", "sides=21"], "1..20"),
            (["die()", "--vs", "side=2"], "sides"),
            (["die()", *["--vs", "sides=2"] * 8], "at most 7 times"),
            (["rand()", "--all-states", "--unknown", "sides", "--vs", "sides=2"], "--unknown"),
            (["die()", "--seed", 1], "start point"),
            (["die()", "--samples", 0], "must lie in"),
            (["die()", "--sample-seed", 1], "only with --samples"),
            (["die()", "-o", "odds.gif"], ".svg, .png or .csv"),
        ]:
            with self.subTest(words):
                self.refused("odds", self.game, *words, saying=saying)


class Tables(OddsTest):
    def on_terminal(self, columns, *words):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
        self.unroll("odds", self.game, *words, stdout=theirs)
        os.write(theirs, b"\0")
        os.close(theirs)
        printed = b""
        while not printed.endswith(b"\0"):
            printed += os.read(ours, 4096)
        return printed.decode().split("\r\n\r\n")[1]

    def test_columns(self):
        odds = dice(2)
        expected = [
            [
                str(value),
                percent(chance),
                f"{float(1 / chance):.3g}",
                percent(sum(odds[v] for v in odds if v >= value)),
                percent(sum(odds[v] for v in odds if v <= value)),
                str(chance),
            ]
            for value, chance in odds.items()
        ]
        self.assertEqual(self.rows("total()"), expected)
        lines = self.lines("total()")
        self.assertEqual(lines[0], "Exact odds of total() over ideal draws")
        self.assertEqual(lines[-1], f"mean 7, standard deviation {math.sqrt(35 / 6):.5f}")

    def test_tiny_chances_keep_their_digits(self):
        rows = self.rows("sum(100)", "--all")
        self.assertEqual(len(rows), 501)
        self.assertEqual(
            rows[0][:3], ["100", f"{100 / 6**100:.2e}%", f"{6**100:.2e}".replace("+", "")]
        )
        self.assertEqual(rows[1][3], ">99.99%")

    def test_folded_rows_cover_every_value_once(self):
        odds, following = dice(100), 100
        rows = self.rows("sum(100)")
        self.assertLess(len(rows), 55)
        for label, printed, *_ in rows:
            first, last = int(label.split("..")[0]), int(label.split("..")[-1])
            self.assertEqual(first, following)
            chance = sum(odds[value] for value in range(first, last + 1))
            self.assertAlmostEqual(float(printed[:-1]) / 100 / chance, 1, delta=0.006)
            following = last + 1
        self.assertEqual(following, 601)

    def test_a_flat_distribution_has_no_tails(self):
        labels = [row[0] for row in self.rows("uniform(0, 29999)")]
        self.assertEqual(labels, [f"{start}..{start + 599}" for start in range(0, 30000, 600)])

    def test_floats_go_into_bins(self):
        rows = self.rows("uniform(0, 999) / 8.0")
        self.assertEqual([row[-1] for row in rows], ["1/50"] * 50)

    def test_differences_are_shown(self):
        rows = self.rows("same_parity()", "--both")
        self.assertEqual([row[-2:] for row in rows], [["100%", "+50.00%"], ["0%", "-50.00%"]])
        self.assertIn("differ", self.lines("same_parity()", "--both")[-1])
        self.assertIn("are the same", self.lines("rand() % 6", "--both")[-1])

    def test_fits_the_terminal(self):
        self.set_environment(LC_ALL="C.UTF-8", TERM="xterm", NO_COLOR="")
        for columns, flags in itertools.product((40, 60, 80), ([], ["--vs", "sides=4"])):
            table = self.on_terminal(columns, "total()", *flags)
            self.assertLessEqual(max(map(len, table.splitlines())), columns)
        self.assertIn("█", table)
        self.assertTrue("".join(self.lines("total()")).isascii())
        self.set_environment(NO_COLOR="1")
        self.assertTrue(self.on_terminal(80, "total()").isascii())


class Files(OddsTest):
    def sheet(self, *words):
        self.lines(*words, "-o", "odds.csv")
        with open(self.folder / "odds.csv", newline="") as file:
            return list(csv.DictReader(file))

    def test_csv_is_exact_and_whole(self):
        rows = self.sheet("sum(30)")
        read = {int(r["value"]): Fraction(int(r["numerator"]), int(r["denominator"])) for r in rows}
        self.assertEqual(read, dice(30))
        self.assertAlmostEqual(float(rows[0]["probability"]) * 6**30, 1, places=12)
        last = self.sheet("share()")[-1]
        self.assertEqual((last["value"], last["probability"]), ("(error)", "0.25"))

    def test_csv_text_stays_text(self):
        rows = self.sheet("-1.0 / uniform(0, 1)", "--vs", "sides=2,bonus=1")
        self.assertEqual([row["value"] for row in rows], ["'-inf", "-1.0"])
        self.assertEqual(rows[0]["probability (sides=2,bonus=1)"], "0.5")

    def test_charts(self):
        self.lines("total() < 7", "--vs", "sides=4", "-o", "odds.svg")
        text = " ".join(ElementTree.parse(self.folder / "odds.svg").getroot().itertext())
        for label in ("total() < 7", "exact odds over ideal draws", "sides=4", "true"):
            self.assertIn(label, text)
        self.lines("total()", "--samples", 100, "-o", "odds.png")
        self.assertEqual((self.folder / "odds.png").read_bytes()[:4], b"\x89PNG")

    def test_a_failure_leaves_the_old_file(self):
        self.write("odds.csv", "old")
        self.unroll("odds", self.game, "1", "--given", "false", "-o", "odds.csv", code=1)
        self.assertEqual((self.folder / "odds.csv").read_text(), "old")
        self.refused("odds", self.game, "1", "-o", "nowhere/odds.csv", saying="nowhere/odds.csv")
