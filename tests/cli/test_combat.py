"""`unroll combat` and its board reader. The cards are invented; results follow from the rules."""

import json

from harness import CliTest


def card(name, size, text, colours="", kind="Creature — Beast"):
    power, toughness = size.split("/")
    face = {"name": name, "type_line": kind, "oracle_text": text, "colors": list(colours)}
    return {**face, "layout": "normal", "cmc": 2, "power": power, "toughness": toughness}


CARDS = [
    card("Dusk Heron", "3/2", "Flying, vigilance (It stays untapped, and alert.)", "U"),
    card("Wing Tutor", "2/2", "Other birds have flying, reach, and menace.\n{1}: Gain trample."),
    card("Orla, Reach of Dawn", "2/1", "Haste, ward {2}\nProtection from black and from red", "W"),
    card(
        "Prism Ox", "4/4", "Protection from white, from blue, and from green\nProtection from Oxen"
    ),
    card("Keen Pupil", "1/1", "Level up {2}\nLEVEL 2+\n3/3\nFirst strike"),
    card("Heap Eater", "*/1+*", "Trample\nIts size is that of the heap."),
    card("Small Spark", "/", "It stings.", "R", "Instant"),
    {
        "name": "Dull Grub // Bright Moth",
        "layout": "transform",
        "cmc": 1,
        "type_line": "Creature — Insect // Creature — Insect",
        "card_faces": [
            card("Dull Grub", "1/1", "Reach", "G"),
            card("Bright Moth", "3/3", "Flying"),
        ],
    },
]


class CombatTest(CliTest):
    def board(self, text):
        return self.write("b.txt", text)

    def solve(self, text, *options, **more):
        return self.answer("combat", self.board(text), *options, **more)

    def with_cards(self):
        return "--cards", self.write("cards.json", json.dumps(CARDS))

    def read(self, line, *options):
        answer = self.solve(f"attacker\n{line}\ndefender\n", *options)
        creatures = [(c["name"], c["read_as"]) for c in answer["attacker"]["creatures"]]
        return creatures, [rule["text"] for rule in answer["not_modelled"]]

    def test_spellings_of_a_creature(self):
        for line, count, words in [
            ("2x 6/4 trample", 2, "6/4 trample"),
            ("3 1/1", 3, "1/1"),
            ("x3 1/1", 3, "1/1"),
            ("2 × 2 / 3 First-Strike, LIFELINK # a note", 2, "2/3 first strike, lifelink"),
            ("2X1/1\tdoublestrike", 2, "1/1 double strike"),
            ("- flying 3/1 (tapped)", 1, "3/1 flying"),
            ("defender 0/4", 1, "0/4 defender"),
            ("1/1 green pro-red", 1, "1/1 green, protection from red"),
            (
                "1/1 protection from red and blue",
                1,
                "1/1 protection from blue, protection from red",
            ),
            ('2/2 reach "Old #1"', 1, "2/2 reach"),
        ]:
            with self.subTest(line):
                self.assertEqual([c[1] for c in self.read(line)[0]], [words] * count)

    def test_labels_and_namesakes(self):
        creatures, _ = self.read('2 Bear 2/2\n1/1 "Red Imp"')
        self.assertEqual(creatures, [("Bear #1", "2/2"), ("Bear #2", "2/2"), ("Red Imp", "1/1")])
        for label in ("Bear", "Tapped Bear", "flyng", "Bear x2"):
            board = self.board(f"attacker\n{label} 2/2\ndefender\n")
            self.assertEqual("only a label" in self.unroll("combat", board).stderr, label != "Bear")

    def test_a_count_after_a_label_is_warned_of(self):
        for line in ("Ogre;2;5/4", "Ogre,2,5/4", "Ogre\t2\t5/4", "Ogre 2 5/4", "Ogre ×2 5/4"):
            board = self.board(f"attacker\n{line}\ndefender life 9\n")
            self.assertIn("a count begins the line", self.unroll("combat", board).stderr, line)
        for line in ("R2D2 5/4", "T-800 5/4", '"Ogre 2" 5/4', "2;Ogre;5/4"):
            board = self.board(f"attacker\n{line}\ndefender life 9\n")
            self.assertEqual(self.unroll("combat", board).stderr, "", line)

    def test_headings(self):
        for heading, life in [("attacker", 20), ("Attacker: life 7", 7), ("ATTACKER (3 life)", 3)]:
            self.assertEqual(self.solve(f"defender\n{heading}\n")["attacker"]["life"], life)

    def test_bad_lines_are_refused_with_their_place(self):
        for line, saying in [
            ("2/2 Flyng", "did you mean 'flying'?"),
            ("2/2 frist strike", "did you mean 'first strike'?"),
            ("2/0", "toughness is 0"),
            ("-1/2", "power is -1"),
            ("99999999999/1", "power is 99999999999"),
            ("33x 1/1", "the count is 33"),
            ("2/2 protection from elves", "protection must be from"),
            ("2/2 protection from red, blue", "may be the creature's colour"),
            ("2/2 sick attacking", "cannot be attacking"),
            ("attacker life 3", "has a heading already"),
            ("defender life 0", "life is 0"),
            ("defender life 1.5", "life is 1.5"),
            ("Dusk Heron", "--cards FILE"),
        ]:
            with self.subTest(line):
                board = self.board(f"attacker\n{line}\ndefender\n")
                self.refused("combat", board, saying=saying)
                self.assertEqual(self.answer("combat", board, code=2)["error"]["line"], 2)
        self.refused("combat", self.board("2/2\n"), saying="expected 'attacker'")
        self.refused("combat", self.board("attacker\n2/2\n"), saying="'defender life 20'")
        self.refused("combat", self.board("attacker\n32x 1/1\n2/2\n"), saying="more than 32")

    def test_cards_have_only_their_own_keywords(self):
        cards = self.with_cards()
        for line, words, rules in [
            ("dusk heron, tapped", "3/2 blue, flying, vigilance", 0),
            ("Dusk Heron 5/4 lifelink", "5/4 blue, flying, vigilance, lifelink", 0),
            ("Wing Tutor", "2/2", 2),
            ("Orla, Reach of Dawn", "2/1 white, protection from black, protection from red", 1),
            (
                "Prism Ox",
                "4/4 protection from white, protection from blue, protection from green",
                1,
            ),
            ("Keen Pupil", "1/1", 4),
            ("Heap Eater 2/3", "2/3 trample", 1),
            ("Dull Grub", "1/1 green, reach", 1),
        ]:
            with self.subTest(line):
                creatures, listed = self.read(line, *cards)
                self.assertEqual((creatures[0][1], len(listed)), (words, rules))

    def test_bad_names(self):
        for line, saying in [
            ("Dusk Hreon tapped", "did you mean 'Dusk Heron'?"),
            ("Dusk Heron tappd", "did you mean 'tapped'?"),
            ("Heap Eater", "its size must be given"),
            ("Small Spark", "is not a creature"),
        ]:
            board = self.board(f"attacker\n{line}\ndefender\n")
            self.refused("combat", board, *self.with_cards(), saying=saying)

    def test_what_is_not_modelled_is_printed(self):
        board = self.board("attacker\nImp 1/1 toxic 2, hexproof\ndefender\n")
        printed = self.unroll("combat", board).stdout
        self.assertIn("Imp (line 2): toxic 2\n  Imp (line 2): hexproof\n", printed)

    def test_sickness_and_haste(self):
        for words, turns in [("", 1), ("sick", 2), ("tapped", 2), ("sick haste", 1)]:
            answer = self.solve(f"attacker\n2/2 {words}\ndefender life 2\n", "--turns", 2)
            self.assertEqual(answer["wins_in"], turns)

    def test_race_or_hold(self):
        race = self.solve("attacker life 9\n3/1 flying\ndefender life 9\n4/4\n", "--turns", 3)
        self.assertEqual((race["wins_in"], race["loses_in"], race["plan"]), (3, None, "race"))
        self.assertEqual([clash["turn"] for clash in race["line"]], [1, 1, 2, 2, 3])
        hold = self.solve("attacker life 4\n3/5 flying\ndefender life 9\n4/4\n", "--turns", 3)
        self.assertEqual((hold["wins_in"], hold["loses_in"], hold["plan"]), (None, None, "hold"))
        lost = self.solve("attacker life 4\n1/1\ndefender\n4/4 flying\n", "--turns", 2)
        self.assertEqual(lost["loses_in"], 1)

    def test_a_double_striker_may_wound_one_blocker_and_spare_another(self):
        """It kills the 0/2 over both steps, and then tramples over the 2/1."""
        text = "attacker\n1/9 trample, double strike\ndefender life 1\n0/2\n2/1\n"
        self.assertEqual(self.solve(text, "--turns", 2)["wins_in"], 2)

    def test_blocks(self):
        text = "attacker\nOgre 4/4 attacking\nImp 1/1 attacking\nBat 3/1 flying\n"
        text += "defender life 4\nPage 1/1\n"
        answer = self.solve(text, "--blocks")
        attacks = {a["creature"]: a["blockers"] for a in answer["line"][0]["attacks"]}
        self.assertEqual((answer["wins_in"], attacks), (None, {"Ogre": ["Page"], "Imp": []}))
        self.assertEqual(self.solve(text.replace(" attacking", ""), "--blocks")["wins_in"], 1)
        self.assertIn("only with --blocks", self.unroll("combat", self.board(text)).stderr)
        self.refused("combat", self.board("attacker\ndefender\n"), "--blocks", saying="nothing to")

    def test_time_runs_out(self):
        side = "".join(f"{1 + i % 5}/{1 + i // 3}\n" for i in range(16))
        options = "--turns", 20, "--timeout", 0.01
        answer = self.solve(f"attacker\n{side}defender\n{side}", *options, code=3)
        self.assertFalse(answer["complete"])
        self.assertIn("best so far", answer["error"]["message"])
