"""`unroll map`. Every expected value is worked out here, square by square."""

import csv
import fcntl
import os
import pty
import re
import struct
import termios
import xml.etree.ElementTree as xml
from collections import Counter

from harness import CliTest, java_bits

MODEL = """
enum Land { SEA, PLAIN, HILL };
param int a = 3 in 0..99;
param int b = 5;
param float f = 1;
state u32 s;
int x = 1000;
int twice = 2 * a;
int visits;
void seed(u32 n) { s = n + a; }
int mix(int x, int y) { return (a * x * x + b * y + x * y) & 7; }
Land land(int x, int y) { return (Land)(mix(x, y) % 3); }
"""


def mix(x, y, a=3, b=5):
    return (a * x * x + b * y + x * y) & 7


def grid(cell, xs, ys):
    return [[cell(x, y) for x in xs] for y in ys]


def counts(rows):
    tally = Counter(value for row in rows for value in row)
    return [{"value": value, "count": tally[value]} for value in sorted(tally)]


def ask(expr, xs, ys, *more):
    return ("map", "m.roll", expr, "--x", f"{xs[0]}..{xs[-1]}", "--y", f"{ys[0]}..{ys[-1]}", *more)


XS, YS = range(-7, 14), range(-3, 6)
MARKS = grid(lambda x, y: mix(x, y) == 0, XS, YS)


class MapTest(CliTest):
    def setUp(self):
        super().setUp()
        self.write("m.roll", MODEL)


class Values(MapTest):
    def test_rows_and_counts_of_each_type(self):
        for expr, cell in {
            "mix(x, y) == 0": lambda x, y: mix(x, y) == 0,
            "x - 2 * y": lambda x, y: x - 2 * y,
            "x / 4.0 + y": lambda x, y: x / 4 + y,
        }.items():
            answer = self.answer(*ask(expr, XS, YS))
            self.assertEqual(answer["rows"], grid(cell, XS, YS))
            self.assertEqual(answer["counts"], counts(answer["rows"]))

    def test_enums_are_names_and_wide_integers_strings(self):
        names = grid(lambda x, y: ["SEA", "PLAIN", "HILL"][mix(x, y) % 3], XS, YS)
        self.assertEqual(self.answer(*ask("land(x, y)", XS, YS))["rows"], names)
        far = range(2**63 - 3, 2**63)
        self.assertEqual(self.answer(*ask("x", far, [0]))["rows"], [[str(x) for x in far]])

    def test_each_square_starts_afresh_from_the_start_point(self):
        words = ask("++visits + ++s + x", XS, YS, "--seed", 10, "--set", "a=4", "--threads", 2)
        self.assertEqual(self.answer(*words)["rows"], grid(lambda x, y: 16 + x, XS, YS))

    def test_warns_only_of_state_that_matters(self):
        self.assertIn("nothing has set", self.unroll(*ask("s + x", XS, YS)).stderr)
        words = ("map", "java", "(setSeed(x + y), next(8))", "--x", "0..3", "--y", "5")
        self.assertEqual(self.unroll(*words).stderr, "")
        self.assertEqual(
            self.answer(*words)["rows"], [[java_bits(x + 5, 8, 1)[0] for x in range(4)]]
        )

    def test_count_gives_no_rows(self):
        answer = self.answer(*ask("mix(x, y) == 0", XS, YS, "--count", "--layer", "x"))
        self.assertEqual(answer["counts"], counts(MARKS))
        self.assertEqual(answer["layers"][0]["counts"], counts(grid(lambda x, y: x, XS, YS)))
        self.assertNotIn("rows", answer)

    def test_a_grid_too_large_to_hold_is_counted(self):
        done = self.unroll(*ask("x < y", range(4097), range(4096)))
        self.assertIn("only counted", done.stderr)
        self.assertRegex(done.stdout, rf"true +{4095 * 4096 // 2} ")

    def test_pattern(self):
        words = ask("x % 4 == 0 && y % 6 == 0", range(40), range(36))
        pattern = self.answer(*words)["pattern"]
        self.assertEqual(pattern["repeats"], [{"x": 4, "y": 0}, {"x": 0, "y": 6}])
        figures = [pattern[key] for key in ("marked", "empty_rows", "empty_columns")]
        self.assertEqual(figures, [60, 30, 30])
        self.assertIn(pattern["description"], self.unroll(*words).stdout)

    def test_densest(self):
        def marks(left, top):
            return sum(mix(left + i, top + j) == 0 for i in range(3) for j in range(2))

        words = ask("mix(x, y) == 0", XS, YS, "--densest", "3x2", "--limit", 4)
        windows = self.answer(*words)["densest"]
        free = [(x, y) for x in XS[:-2] for y in YS[:-1]]
        self.assertEqual(len(windows), 4)
        for window in windows:
            left, top = window["x"], window["y"]
            self.assertIn((left, top), free)
            self.assertEqual(window["count"], marks(left, top))
            self.assertEqual(window["count"], max(marks(*place) for place in free))
            free = [(x, y) for x, y in free if abs(x - left) >= 3 or abs(y - top) >= 2]
        self.assertIn(f"--x {left}..{left + 2} --y {top}..{top + 1}", self.unroll(*words).stdout)


class Variants(MapTest):
    def test_ranks_and_gives_the_flags(self):
        words = ask("mix(x, y) == 0", XS, YS, "--vary=a=0..4", "--vary=b=-1..2", "--rank=density")
        marked = {
            (a, b): sum(mix(x, y, a, b) == 0 for x in XS for y in YS)
            for a in range(5)
            for b in range(-1, 3)
        }
        for sign, more in ((1, []), (-1, ["--reverse"])):
            variants = self.answer(*words, *more)["variants"]
            found = {(v["params"]["a"], v["params"]["b"]): v["pattern"]["marked"] for v in variants}
            self.assertEqual(found, marked)
            ranks = [1 + sum(sign * m > sign * n for m in marked.values()) for n in found.values()]
            self.assertEqual([v["rank"] for v in variants], ranks)
            self.assertEqual(ranks, sorted(ranks))
        best = variants[0]
        again = self.answer(*ask("mix(x, y) == 0", XS, YS, *best["flags"].split()))
        self.assertEqual(again["pattern"], best["pattern"])
        self.assertIn("first 10 of 20 variants", self.unroll(*words).stdout)

    def test_globals_and_the_seed_follow_the_param(self):
        words = ask("x < twice + s", range(50), [0], "--vary", "a=1..3", "--seed", 7)
        found = {v["params"]["a"]: v["pattern"]["marked"] for v in self.answer(*words)["variants"]}
        self.assertEqual(found, {a: 3 * a + 7 for a in (1, 2, 3)})

    def test_a_param_that_was_read_from_a_file_may_vary(self):
        self.write("m.roll", "param u8 a = 1 at 0; param u8 b = 1 at 1;")
        self.write("game.bin", "\x07\x09")
        words = ask("x < a + b", range(50), [0], "--read", "game.bin", "--vary", "a=1..2")
        found = {v["params"]["a"]: v["pattern"]["marked"] for v in self.answer(*words)["variants"]}
        self.assertEqual(found, {1: 10, 2: 11})

    def test_the_axes_have_two_dashes_in_help_and_errors(self):
        usage = self.unroll("map", "--help").stdout
        for flag in ("--x A..B", "--y A..B", "-o OUT"):
            self.assertIn(f"\n  {flag}", usage)
        self.assertIn(
            "--y", self.answer("map", "m.roll", "x", "--x", "0..3", code=2)["error"]["message"]
        )

    def test_help_lists_every_measure(self):
        error = self.answer(*ask("x", XS, YS, "--vary", "a=0..1", "--rank", "nice"), code=2)[
            "error"
        ]
        usage = re.search("--rank .*", self.unroll("map", "--help").stdout)[0]
        for measure in error["hint"].removeprefix("--rank takes ").split(", "):
            self.assertIn(measure, usage)


class Files(MapTest):
    def test_csv(self):
        self.unroll(*ask("land(x, y)", XS, YS, "-o", "m.csv"))
        with open(self.folder / "m.csv", newline="") as file:
            heading, *rows = csv.reader(file)
        self.assertEqual(heading, ["y\\x", *map(str, XS)])
        names = ["SEA", "PLAIN", "HILL"]
        self.assertEqual(rows, [[str(y), *(names[mix(x, y) % 3] for x in XS)] for y in YS])

    def test_pictures_are_labelled(self):
        self.unroll(*ask("x < y", XS, YS, "-o", "m.PNG"))
        self.assertEqual((self.folder / "m.PNG").read_bytes()[:4], b"\x89PNG")
        for more, label in ((["--densest", "2x2"], "true"), (["--vary", "a=77..78"], "78")):
            self.unroll(*ask("x < y", XS, YS, "--set=b=9", "--layer=x == 3", "-o", "m.svg", *more))
            texts = "|".join(xml.parse(self.folder / "m.svg").getroot().itertext())
            for text in ("x < y", "x == 3", "b=9", label):
                self.assertIn(text, texts)

    def test_a_failure_leaves_the_old_file(self):
        self.write("m.csv", "old")
        self.refused(*ask("x / y", XS, YS, "-o", "m.csv"), saying="x = -7, y = 0")
        self.assertEqual((self.folder / "m.csv").read_text(), "old")

    def test_too_large_is_refused_before_any_square(self):
        for side, more in (
            (5000, ["-o", "m.png"]),
            (5000, ["-o", "m.csv"]),
            (2000, ["-o", "m.svg"]),
            (1000, ["-o", "m.png", "--vary", "a=0..99"]),
        ):
            self.refused(*ask("1 / x", range(side), range(side), *more), saying="squares")
        self.assertEqual(list(self.folder.glob("m.*")), [self.folder / "m.roll"])


class Refusals(MapTest):
    def test_options(self):
        for more, saying in {
            "-o m.jpg": ".svg, .png or .csv",
            "-o m.csv --layer x": "one grid",
            "-o m.png --count": "--count",
            "--layer x " * 5: "at most 4 layers",
            "--layer (u128)x": "up to 64 bits",
            "--limit 3": "--densest or --vary",
            "--rank density": "--vary",
            "--densest 3": "such as 16x16",
            "--densest 0x3": "from 1 to",
            "--densest 3x10": "height must be from 1 to the map's, 9",
            "--vary a": "NAME=A..B",
            "--vary a=0..100": "outside 0..99",
            "--vary f=0..1": "not an integer",
            "--vary a=0..1 --set a=1": "--set",
            "--vary a=0..1 --vary a=2..3": "twice",
            "--vary a=0..1,b=0..1,f=0..1": "at most two",
            "--vary a=0..63 --vary b=0..64": "more than 4096 variants",
            "--vary a=0..1 --layer x": "contact sheet",
        }.items():
            with self.subTest(more):
                self.refused(*ask("x", XS, YS, *more.split()), saying=saying)

    def test_ranges(self):
        self.refused(*ask("x", [3, 1], YS), saying="backwards")
        self.refused(*ask("x", [0, 2**32], YS), saying="at most 4294967295")
        self.refused(*ask("x", [2**63, 2**63], YS), saying="must lie within")

    def test_an_error_names_its_variant(self):
        self.refused(*ask("x / b", XS, YS, "--vary", "b=-1..1"), saying="with --set b=0")


class Terminal(MapTest):
    def on_terminal(self, columns, lines, words, **variables):
        usual = {"LC_ALL": "C.UTF-8", "TERM": "xterm", "NO_COLOR": "", "COLORTERM": ""}
        self.set_environment(**{**usual, **variables})
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", lines, columns, 0, 0))
        self.start(*words, stdout=theirs)
        os.close(theirs)
        shown = b""
        try:
            while piece := os.read(ours, 65536):
                shown += piece
        except OSError:  # The other end has closed.
            pass
        return shown.decode().replace("\r", "")

    @staticmethod
    def halves(line):
        """The upper and the lower colour of each coloured character."""
        front = back = None
        upper, lower = [], []
        for code, character in re.findall(r"\033\[([\d;]*)m|(.)", line):
            if code:
                front = code[3:] if code[:2] == "38" else front if code != "0" else None
                back = code[3:] if code[:2] == "48" else back if code[:2] == "38" else None
            elif back or front:
                upper.append(front if character == "▀" else back)
                lower.append(back)
        return upper, lower

    def test_a_pipe_gets_characters_axes_and_layers(self):
        lines = self.unroll(*ask("mix(x, y) == 0", XS, YS, "--layer", "x == y")).stdout.split("\n")
        cells = grid(lambda x, y: "@" if x == y else ".#"[mix(x, y) == 0], XS, YS)
        self.assertEqual(lines[3:12], [f"{y:3} {''.join(row)}" for y, row in zip(YS, cells)])
        self.assertEqual(lines[2].index("10"), 4 + XS.index(10))
        overlap = sum(mix(y, y) == 0 for y in YS)
        self.assertRegex(lines[15], rf"@  x == y +9 .* {overlap} on marked")

    def test_colours_match_the_legend(self):
        words = ask("mix(x, y) == 0", XS, YS)
        for columns, depth in ((80, "truecolor"), (30, ""), (len(XS), "")):
            lines = self.on_terminal(columns, 24, words, COLORTERM=depth).split("\n")
            drawn = [self.halves(line) for line in lines[3 : lines.index("", 3)]]
            legend = next(line for line in lines if " true " in line)
            true = self.halves(legend)[0][0]
            self.assertEqual(true[0], "2" if depth else "5")
            if columns == 80:
                rows = [upper[::2] for upper, _ in drawn]
            else:
                rows = [half for pair in drawn for half in pair][: len(YS)]
            self.assertEqual([[colour == true for colour in row] for row in rows], MARKS)

    def test_a_wide_map_is_cut_into_strips(self):
        words = ask("mix(x, y) == 0", XS, YS)
        shown = self.on_terminal(15, 24, words, NO_COLOR="1")
        self.assertNotIn("\033", shown)
        for y, row in zip(YS, MARKS):
            pieces = re.findall(rf"^{y:3} ([.#]{{1,11}})$", shown, re.M)
            self.assertEqual([c == "#" for c in "".join(pieces)], row)

    def test_a_far_wider_one_is_not_drawn(self):
        shown = self.on_terminal(80, 24, ask("x < y", range(400), YS), NO_COLOR="1")
        self.assertIn("too many for this terminal", shown)
        self.assertNotIn("....", shown)
