"""What -o and --journal share: they spare every input, and -o says what it wrote."""

import os

from harness import CliTest

MAP = ("map", "m.roll", "x", "--x", "0..1", "--y", "0..1")
ODDS = ("odds", "m.roll", "roll()", "--seed", 1, "--within", "0..9")
MODEL = """use "part.csv";
const int fixed[][] = table("fixed.csv");
param int t[2];
state u8 s;
int roll() draws 0..3 { return ++s % 4; }
"""


class OutputFiles(CliTest):
    def setUp(self):
        super().setUp()
        self.write("m.roll", MODEL)
        self.write("part.csv", "int part;\n")
        self.write("fixed.csv", "1,2\n3,4\n")
        self.write("set.csv", "1,2\n")

    def spares(self, name, *words):
        before = (self.folder / name).read_bytes()
        self.refused(*words, saying="would overwrite")
        self.assertEqual((self.folder / name).read_bytes(), before)

    def test_a_models_files_are_spared(self):
        os.symlink("m.roll", self.folder / "link.csv")
        for command in (MAP, ODDS):
            for name in ("link.csv", "part.csv", "fixed.csv", "set.csv"):
                with self.subTest(command=command[0], name=name):
                    self.spares(name, *command, "--set", "t=@set.csv", "-o", f"./{name}")

    def test_a_state_is_spared(self):
        name = self.write("state.csv", '{"s": 1}')
        self.spares(name, *MAP, "--state", f"@{name}", "-o", name)

    def test_patch_spares_what_the_model_uses(self):
        self.write("game.roll", 'use "part.csv";\nparam u8 rate = 97 at 0;\n')
        words = ("patch", "game.roll", self.write("game.bin", "a"), "--set", "rate=1")
        self.spares("part.csv", *words, "-o", "part.csv")

    def test_a_folder_of_cards_is_spared(self):
        (self.folder / "cards").mkdir()
        script = self.write("cards/elk.txt", "Name:Elk\nManaCost:G\nTypes:Creature\nPT:1/1\n")
        words = ("deck", self.write("d.txt", "9 Elk\n"), "--cards", "cards", "-o")
        self.spares(script, *words, script)
        self.unroll(*words, self.write("cards.txt", ""))

    def test_a_journal_spares_an_empty_input(self):
        self.write("part.csv", "")
        self.spares("part.csv", *ODDS, "--journal", "part.csv")

    def test_a_new_journal_is_spared(self):
        self.unroll(*ODDS, "--journal", "new.csv", "-o", "./new.csv", code=2)
        self.unroll("merge", "new.csv")

    def test_the_file_is_reported_alike(self):
        for command in (MAP, ODDS, ("deck", self.write("d.txt", "9 Island\n"))):
            with self.subTest(command[0]):
                printed = self.unroll(*command, "-o", "out.csv").stdout
                self.assertEqual(printed.splitlines()[-1], "wrote out.csv")
                self.assertEqual(self.answer(*command, "-o", "out.csv")["written"], "out.csv")
