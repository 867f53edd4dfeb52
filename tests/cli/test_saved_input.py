"""Each reader against each way of saving a file, and what we write against other readers."""

import csv
import io
import json
import os
import re
import subprocess
from xml.etree import ElementTree

from harness import BINARY, ROOT, CliTest

MODEL = """// The café's chest
enum Item { SWORD, SHIELD, POTION };
state u32 s;
param float t[2][2];
param int bonus = -1;
void seed(u32 x) { s = x; }
u32 next() { s = s * 1664525 + 1013904223; return s >> 16; }
int roll() { return (int)(next() % 100) - 50; }
float unit() { return next() / 65536.0f; }
Item loot() { return (Item)(next() % 3); }
int letter() { return 'a' + bonus; }
"""


def outputs(seed, count):
    for _ in range(count):
        seed = (seed * 1664525 + 1013904223) % 2**32
        yield seed >> 16


def rows(*columns):
    return "".join(",".join(map(str, row)) + "\n" for row in zip(*columns))


SEED = 77
ROLLS = [n % 100 - 50 for n in outputs(SEED, 12)]
UNITS = [f"{n / 65536:.3f}" for n in outputs(SEED, 12)]
LOOT = [["SWORD", "SHIELD", "POTION"][n % 3] for n in outputs(SEED, 12)]
SHEET = "Frame,Roll,Unit,Loot\n" + rows(range(12), ROLLS, UNITS, LOOT)
EVENTS = f"roll() == {ROLLS[0]}\nroll() == {ROLLS[1]}\nloot() == {LOOT[2]}\n"
DECK = [(4, "Jötun's Path"), (2, "Ebb, the Tide-Turner"), (12, "Forest")]
CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def typeset(text):
    text = re.sub(r'"([^"]*)"', "“\\1”", text)
    return text.replace("'", "’").replace(" ", "\u00a0").replace("-", "–")


def resave(text, delimiter=",", margin=0, filler=0, **options):
    """As a spreadsheet would: in rows of one length, with decimal commas beside semicolons."""
    table = list(csv.reader(io.StringIO(text)))
    width = max(map(len, table)) + filler
    out = io.StringIO()
    for row in table:
        if delimiter == ";":
            row = [re.sub(r"(\d)\.(\d)", r"\1,\2", cell) for cell in row]
        row = [""] * margin + row + [""] * (width - len(row))
        csv.writer(out, delimiter=delimiter, lineterminator="\n", **options).writerow(row)
    return out.getvalue()


def titled(text):
    return "Second try at the café\n\n" + text


def spaced(text):
    return text.replace("\n", "\n\n")


ENCODINGS = {
    "UTF-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16LE": lambda text: text.encode("utf-16-le"),
    "UTF-16BE": lambda text: text.encode("utf-16-be"),
    "UTF-16LE with a mark": lambda text: ("\ufeff" + text).encode("utf-16-le"),
    "UTF-16BE with a mark": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "minus signs": lambda text: text.replace("–", "−").encode(),
}
SHEETS = [
    lambda text: resave(text, ";"),
    lambda text: resave(text, "\t"),
    lambda text: resave(text, ",", filler=2),
    lambda text: resave(text, ",", quoting=csv.QUOTE_ALL),
    lambda text: re.sub(r'"(\d+)"', r"\1", resave(text, ";", quoting=csv.QUOTE_ALL)),
    lambda text: "sep=;\n" + resave(text, ";", margin=1, filler=1),
    lambda text: f"```\n{text}```\n",
]
LAYOUTS = [*SHEETS, titled, spaced, lambda text: resave(titled(spaced(text)), ";", filler=1)]


class Reading(CliTest):
    def setUp(self):
        super().setUp()
        self.write("m.roll", MODEL)

    def check(self, read, text, expected, layouts=()):
        """`read` takes a file's name and the options for running the binary."""
        (self.folder / "in").write_text(text, encoding="utf-8")
        self.assertEqual(read("in"), expected)
        forms = {name: encode(typeset(text)) for name, encode in ENCODINGS.items()}
        for layout in layouts:
            forms[layout(text)] = layout(text).replace("\n", "\r\n").encode("cp1252")
        for layout in layouts[-2:]:
            saved = typeset(layout(text)).replace("\n", "\r\n")
            forms[saved] = saved.encode("utf-16-be")
        for name, saved in forms.items():
            with self.subTest(name):
                (self.folder / "in").write_bytes(saved)
                self.assertEqual(read("in"), expected)
        self.assertEqual(read("-", stdin=text.replace("\n", "\r\n").encode("utf-16")), expected)

    def observed(self, *words):
        def read(file, **options):
            words_ = ["run", "m.roll", "--seed", SEED, "--against", file, *words]
            return int(self.answer(*words_, **options)["state"]["s"]) >> 16

        return read

    def test_events(self):
        last = list(outputs(SEED, 3))[-1]
        self.check(self.observed(), EVENTS, last, [*LAYOUTS, str.lower])

    def test_values_and_columns(self):
        last = list(outputs(SEED, 12))[-1]
        for name, values in {"roll": ROLLS, "unit": UNITS, "loot": LOOT}.items():
            with self.subTest(name):
                of = ["--of", f"{name}()"]
                layouts = [*LAYOUTS, str.lower]
                # One column has no semicolon to show that its commas are decimal.
                listed = [form for form in layouts if name != "unit" or form is not SHEETS[0]]
                self.check(self.observed(*of), rows(values), last, listed)
                self.check(self.observed(*of, "--column", name), SHEET, last, layouts)

    def test_models(self):
        def read(file, **options):
            return self.answer("run", file, "letter()", **options)["values"]

        self.check(read, MODEL, [ord("a") - 1], [spaced])

    def test_tables(self):
        def read(file, **options):
            return self.answer("run", "m.roll", "t", "--set", f"t=@{file}", **options)["values"]

        for text in ["0.5,-1.25\n2,3.5\n", "y\\x,0,1\n0,0.5,-1.25\n1,2,3.5\n"]:
            self.check(read, text, [[[0.5, -1.25], [2, 3.5]]], [*LAYOUTS, str.upper])

    def test_states(self):
        def read(file, **options):
            return self.answer("run", "m.roll", "s", "--state", f"@{file}", **options)["values"]

        self.check(read, '{\n  "s": "77"\n}\n', [77], [spaced])

    def test_decks(self):
        def read(file, **options):
            self.unroll("deck", file, "-o", "out.csv", **options)
            with open(self.folder / "out.csv", encoding="utf-8") as written:
                return [(int(row["Count"]), row["Name"]) for row in csv.DictReader(written)]

        cells = "".join(f'{count},"{name}"\n' for count, name in DECK)
        cards = "".join(f'<Cards Quantity="{count}" Name="{name}"/>\n' for count, name in DECK)
        self.check(read, "".join(f"{count} {name}\n" for count, name in DECK), DECK, [spaced])
        self.check(read, "".join(f'"{count} {name}"\n' for count, name in DECK), DECK, SHEETS)
        self.check(read, cells, DECK, SHEETS)
        self.check(read, "COUNT,name\n" + cells, DECK, LAYOUTS)
        self.check(read, f"<Deck>\n{cards}</Deck>\n", DECK, [spaced])

    def test_boards(self):
        def read(file, **options):
            answer = self.answer("combat", file, **options)
            sides = [answer["attacker"], answer["defender"]]
            return [
                (s["life"], [(c["label"], c["read_as"]) for c in s["creatures"]]) for s in sides
            ]

        board = 'attacker,life 6\n2,5/4,trample\n1,2/2,"blue, flying"\ndefender,9\n1,1/1\n'
        attackers = [(None, "5/4 trample")] * 2 + [(None, "2/2 blue, flying")]
        self.check(read, board, [(6, attackers), (9, [(None, "1/1")])], [*LAYOUTS, str.upper])

    def test_option_values(self):
        self.write("t – Bob’s.csv", "1,2\n3,4\n")
        self.write("in", SHEET.replace("Roll", "Bob's roll"))
        words = ["--set", "bonus\u00a0=\u00a0−7", "--set", "t=@t – Bob’s.csv"]
        answer = self.answer("run", "m.roll", "bonus\u00a0−\u00a0‘a’ + (int)t[1][0]", *words)
        self.assertEqual(answer["values"], [-7 - ord("a") + 3])
        self.observed("--of", "roll()", "--column", "BOB’S\u00a0ROLL")("in")

    def test_what_is_ambiguous_is_named(self):
        crack = ["crack", "m.roll", "--seeds", "0..99"]
        self.write("in", "roll() != 7\nunit() > 0,2\n")
        self.refused(*crack, "in", saying="0,2 is ambiguous")
        self.refused("odds", "m.roll", "next() < 1,000", saying="1,000 is ambiguous")
        self.refused("run", "m.roll", "t", "--set", "t[0][0]=0,5", saying="write 0.5")
        self.write("half.roll", "float half(float x) { return x * 0,5; }")
        self.refused("run", "half.roll", "half(1)", saying="0,5 is ambiguous")
        self.write("in", f"{ROLLS[0]},{ROLLS[1]}\n,{ROLLS[2]}\n")
        self.assertIn("different columns", self.unroll(*crack, "--of", "roll()", "in").stderr)

    def test_a_comma_drops_nothing_that_was_seen(self):
        crack = ["crack", "m.roll", "--seeds", "0..99", "--saw"]
        for event in ["roll() == 1, roll() == 2", "roll(),5", "loot(),SWORD", "!next(), roll()"]:
            self.refused(*crack, event, saying="would throw away")
        self.refused("crack", "java", "--saw", "nextBoolean(), nextInt(6) == 1", saying="comma")
        self.refused("find", "m.roll", "roll() > 1, roll() > 2", "--seeds", "0..9", saying="&&")
        self.write("in", f"roll(), roll() == {ROLLS[1]}\n")
        self.assertEqual(self.observed()("in"), list(outputs(SEED, 2))[-1])

    def test_one_column_of_formatted_numbers(self):
        numbers = list(outputs(SEED, 12))
        grouped = "".join(f"{n:,}\n".replace(",", "\u00a0") for n in numbers)
        shares = [f"{n / 655.36:.2f}\u00a0%".replace(".", ",") for n in numbers]
        columns = [("next()", grouped), ("unit()", "\n".join(shares))]
        for of, text in [*columns, ("unit()", "\n".join(UNITS).replace(".", ","))]:
            for heading, column in ("", 1), ("Roll\n", 1), ("Roll\n", "roll"):
                self.write("in", heading + text)
                self.assertEqual(self.observed("--of", of, "--column", column)("in"), numbers[-1])
        whole = ";".join(f"{n},0" for n in numbers)
        for of, text in (
            ("unit()", ";".join(shares)),
            ("unit()", "\t".join(shares)),
            ("next()", whole),
        ):
            self.write("in", text)
            self.assertEqual(self.observed("--of", of)("in"), numbers[-1])
        self.write("in", grouped)
        run = ["run", "m.roll", "--seed", SEED, "--against", "in", "--of", "next()"]
        self.assertIn("not thousands", self.unroll(*run, code=1).stderr)
        self.write("in", "1\u00a0234\n2\u00a0500\n")
        self.refused("run", "m.roll", "t", "--set", "t=@in", saying="1 234 is ambiguous")

    def test_a_letter_for_a_digit_is_pointed_out(self):
        self.write("in", f"O\n{ROLLS[0]}\n")
        run = ["run", "m.roll", "--seed", SEED, "--against", "in", "--of", "roll()"]
        self.assertIn("taken as a title", self.unroll(*run).stderr)

    def test_a_row_of_slips_is_no_title(self):
        self.write("open.roll", 'enum E { A, B };\nconst enum E t[][] = table("in");')
        for text in ["C,D\nA,B\n", "C,A\n\nA,B\n", "C\nA\n"]:
            self.write("in", text)
            self.refused("run", "open.roll", "t", saying="'C' is not a value")


NAMES = ["=1+A1", "+A", "-A", "@A", 'A "b", c; d', "<b>&amp; ]]>", "$(echo A) `b` 'c' \\"]
ESCAPES = "\033]0;x\033\\\033[2J\u009b2J"


class Writing(CliTest):
    def cells(self, name):
        with open(self.folder / name, encoding="utf-8", newline="") as written:
            return list(csv.reader(written, strict=True))

    def texts(self, name):
        return " ".join(ElementTree.parse(self.folder / name).getroot().itertext())

    def test_deck_exports(self):
        cards = "".join('1,"{}"\n'.format(name.replace('"', '""')) for name in NAMES)
        self.write("deck.csv", f"Count,Name\n{cards}1,B\uffff\033c\n")
        expected = [*NAMES, "B\ufffd\ufffdc"]
        self.unroll("deck", "deck.csv", "-o", "out.csv", "--format", "CSV")
        guarded = ["'" + name if name[0] in "=+-@" else name for name in expected]
        self.assertEqual([row[1] for row in self.cells("out.csv")[1:]], guarded)
        for file, tag, key in [("out.dek", "Cards", "Name"), ("out.cod", "card", "name")]:
            self.unroll("deck", "out.csv", "-o", file)
            cards = ElementTree.parse(self.folder / file).iter(tag)
            self.assertEqual([card.get(key) for card in cards], expected)

    def test_pictures(self):
        name = self.write("<a>&\"'\033\x01.roll", MODEL)
        self.write("<a>&\033.txt", "9 <b>&amp;\n9 Forest\n")
        for words, text in [
            (["odds", name, "roll() < 0 && 1", "--seeds", "0..9"], "roll() < 0 && 1"),
            (["map", name, "x < y & 1", "--x=0..30", "--y=0..30"], "<a>&\"'"),
            (["deck", "<a>&\033.txt", "--want", 'count("Forest") > 0 && 1 < 2'], "0 && 1 < 2"),
        ]:
            self.unroll(*words, "-o", "out.svg")
            self.assertIn(text, self.texts("out.svg"))

    def test_sheets_hold_no_formula(self):
        self.write("m.roll", MODEL)
        expr = "(x < 0 ? -1.0 : x) / (y + 0.0)"
        self.unroll("map", "m.roll", expr, "--x=-1..1", "--y=0..1", "-o", "map.csv")
        odds = ["odds", "m.roll", "(bonus + (int)next() % 3) / 0.0", "--seeds", "0..99"]
        self.unroll(*odds, "--vs", "bonus=-2,t[0][0]=1", "-o", "odds.csv")
        for name in ["map.csv", "odds.csv"]:
            table = self.cells(name)
            self.assertEqual({len(row) for row in table}, {len(table[0])})
            self.assertIn("'-inf", sum(table, []))
            for cell in sum(table, []):
                self.assertNotRegex(cell, r"^([=+@]|-(?![\d.e+-]+$))")
        self.write("back.roll", 'const double t[][] = table("map.csv");')
        self.assertEqual(self.answer("run", "back.roll", "t[0][0] < -1e308")["values"], [True])

    def test_replay_commands_run_in_sh(self):
        model = "param int n in 0..9 = 1;\nint f() { return 100 / (n - 3); }\n"
        path = f"{BINARY.parent}{os.pathsep}{os.environ['PATH']}"
        for name in [*NAMES, "a\nb", "~", "*", ESCAPES]:
            with self.subTest(name):
                self.write(f"{name}.roll", model)
                done = self.unroll("check", "--json", "--", f"{name}.roll", code=1)
                command = json.loads(done.stdout)["findings"][0]["replay"]
                self.assertNotRegex(command, CONTROLS)
                replayed = subprocess.run(
                    ["sh", "-c", command],
                    cwd=self.folder,
                    env={**os.environ, "PATH": path},
                    capture_output=True,
                    text=True,
                )
                self.assertIn("division by zero", replayed.stderr)

    def test_escape_codes_do_not_reach_the_terminal(self):
        card = json.loads(
            (ROOT / "examples/invented_cards.jsonl").read_text("utf-8").split("\n")[1]
        )
        card.update(name=f"A{ESCAPES}", oracle_text=f"B{ESCAPES}\a")
        self.write("cards.jsonl", json.dumps(card))
        model = self.write(f"{ESCAPES}.roll", f"// {ESCAPES}\n{MODEL}")
        for code, *words in [
            (0, "show", model),
            (0, "odds", model, f"roll() /* {ESCAPES} */", "--seeds", "0..9", "-o", model + ".csv"),
            (0, "find", model, "roll() < 0", "--seeds", "0..9", "--journal", ESCAPES),
            (0, "merge", ESCAPES),
            (2, "run", self.write(f"{ESCAPES}.bad", ESCAPES), "1"),
            (2, "run", model, "1", f"--{ESCAPES}"),
            (2, ESCAPES),
            (0, "deck", self.write("deck", f"About\nName {ESCAPES}\n\n4 A{ESCAPES}\n")),
            (0, "combat", self.write("board", f'attacker\n"A{ESCAPES}" 2/2\ndefender\n')),
            (0, "cards", "t:creature", "--cards", "cards.jsonl"),
        ]:
            for flags in [], ["--json"]:
                with self.subTest(words=words, flags=flags):
                    done = self.unroll(*words, *flags, code=code)
                    self.assertNotRegex(done.stdout + done.stderr, CONTROLS)
