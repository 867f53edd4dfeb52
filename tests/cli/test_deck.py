"""`unroll deck`, on invented cards. Expected chances are hypergeometric sums made here."""

import itertools
import json
import math
import os
import shutil
from collections import Counter
from fractions import Fraction

from harness import ROOT, CliTest

DECK = "splash.txt"
DATA = ("--cards", "invented_cards.jsonl")
SPLASH = 'count("Island") >= 1 && count("Ebbing Whisper") >= 1'
COUNTS = {
    "Forest": 12,
    "Island": 5,
    "Ebbing Whisper": 3,
    "Mossback Cub": 8,
    "Thicket Warden": 7,
    "Elder Oakhorn": 5,
}


def chance(groups, seen, holds, library=40):
    """That `seen` cards hold numbers of each disjoint group for which `holds` is true."""
    rest = library - sum(groups)
    ways = sum(
        math.prod(map(math.comb, groups, drawn)) * math.comb(rest, seen - sum(drawn))
        for drawn in itertools.product(*(range(size + 1) for size in groups))
        if sum(drawn) <= seen and holds(*drawn)
    )
    return Fraction(ways, math.comb(library, seen))


def splash(seen, islands=5):
    return chance([islands, 3], seen, lambda island, spell: island and spell)


def whisper_on_curve(islands=5, seen=8):
    """{1}{U} on turn 2, with 17 lands."""
    groups = [3, islands, 17 - islands]
    return chance(groups, seen, lambda spell, blue, green: spell and blue and blue + green >= 2)


def column(rows, key="probability"):
    return [row[key] for row in rows]


def named(rows, name):
    return next(row for row in rows if row["name"] == name)


class DeckTest(CliTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "examples", self.folder, dirs_exist_ok=True)

    def deck(self, *words):
        return self.answer("deck", DECK, *words)

    def text(self, *words):
        return self.unroll("deck", DECK, *words).stdout


class Overview(DeckTest):
    def test_the_commander_is_not_in_the_library(self):
        text = "Commander\n1 Elder Oakhorn\n\nDeck\n30 Forest\n\nSideboard\n2 Island\n"
        answer = self.answer("deck", "-", stdin=text.encode())
        self.assertEqual((answer["main"], answer["sideboard"]), (30, 2))
        self.assertEqual(answer["commanders"], ["Elder Oakhorn"])
        self.assertEqual(column(answer["cards"], "name"), ["Forest"])
        self.assertEqual(column(answer["entries"], "zone"), ["commander", "main", "sideboard"])
        self.assertEqual(column(answer["entries"], "count"), [1, 30, 2])
        self.assertIsNone(answer["entries"][0]["card"])
        self.assertEqual(answer["entries"][1]["card"]["produces"], "G")

    def test_each_card_has_its_chance_by_each_turn(self):
        for words, first in ((), 7), (("--on-draw",), 8):
            for card in self.deck("--turn", 9, *words)["cards"]:
                expected = [chance([COUNTS[card["name"]]], first + i, bool) for i in range(9)]
                self.assertEqual(column(card["by_turn"]), list(map(str, expected)))
        self.assertIn("turn 9", self.text("--turn", 9))

    def test_without_card_data_it_says_how_to_get_the_rest(self):
        self.assertIn("--cards FILE", self.text())
        answer = self.deck()
        self.assertNotIn("casting", answer)
        self.assertEqual(answer["types"][-1], {"type": "unknown", "cards": 23})

    def test_colours_types_and_curve(self):
        answer = self.deck(*DATA)
        colours = [tuple(row.values()) for row in answer["colours"]]
        self.assertEqual(colours, [("blue", 3, 5), ("green", 20, 12)])
        types = [tuple(row.values()) for row in answer["types"]]
        self.assertEqual(types, [("Creature", 20), ("Instant", 3), ("Land", 17)])
        self.assertEqual(column(answer["curve"], "cards"), [0, 8, 3, 7, 0, 5])

    def test_a_land_that_searches_counts_for_the_colours_it_finds(self):
        text = "Sacrifice it: Search your library for an Island card."
        card = {"name": "Tide Map", "type_line": "Land", "cmc": 0, "oracle_text": text}
        self.write("map.jsonl", json.dumps(card))
        self.write(DECK, "4 Tide Map\n5 Island\n6 Forest\n")
        self.assertEqual(column(self.deck("--cards", "map.jsonl")["colours"], "lands"), [9, 6])
        self.assertIn("no known spells", self.text())

    def test_casting_on_curve(self):
        answer = self.deck(*DATA)
        spell = named(answer["casting"], "Ebbing Whisper")
        self.assertEqual(spell["cast"]["probability"], str(whisper_on_curve()))
        payable = whisper_on_curve() / chance([3], 8, bool)
        self.assertEqual(spell["payable"]["probability"], str(payable))
        self.assertIn(answer["not_modelled"], " ".join(self.text().split()))
        self.assertIn(f"{float(payable):.2%}", self.text())

    def test_an_unknown_card_is_named_and_stays_in_the_deck(self):
        self.write(DECK, "20 Forest\n4 Mosback Cub\n")
        answer = self.deck(*DATA)
        self.assertEqual(answer["main"], 24)
        (card,) = answer["unknown"]
        self.assertEqual((card["line"], card["nearest"]), (2, "Mossback Cub"))
        done = self.unroll("deck", DECK)
        self.assertIn(f"{DECK}:2:3: warning: unknown card 'Mosback Cub'", done.stderr)
        self.assertIn("did you mean 'Mossback Cub'?", done.stderr)
        self.assertIn("Unknown to the card data: 1 of", done.stdout)
        self.assertNotIn("nearest", done.stdout)

    def test_a_misspelt_type_is_named_even_if_the_query_matches(self):
        done = self.unroll("deck", DECK, *DATA, "--want", 'count("-t:creatrue") >= 1')
        self.assertIn("no card in the data has the type 'creatrue'", done.stderr)
        self.assertIn("did you mean 'creature'?", done.stderr)
        done = self.unroll("deck", DECK, "--want", 'count("-t:creature") >= 1')
        self.assertEqual(done.stderr, "")


class Wants(DeckTest):
    def test_one_turn(self):
        self.assertEqual(self.deck("--want", SPLASH, "--turn", 7)["probability"], str(splash(13)))
        answer = self.deck("--want", SPLASH, "--turn", 7, "--on-draw")
        self.assertEqual(answer["probability"], str(splash(14)))
        self.assertIn(f"61.01% ({splash(13)})", self.text("--want", SPLASH, "--turn", 7))

    def test_a_table_by_turn(self):
        answer = self.deck("--want", SPLASH)
        self.assertNotIn("probability", answer)
        self.assertEqual(column(answer["by_turn"]), [str(splash(7 + i)) for i in range(10)])
        self.assertRegex(self.text("--want", SPLASH), rf"7 +13 +#+ +61.01% +{splash(13)}\n")

    def test_overlapping_queries_are_spelt_out(self):
        want = 'count("t:land") >= 3 && count("Island") >= 1'
        answer = self.deck(*DATA, "--want", want, "--turn", 3)
        expected = chance([5, 12], 9, lambda blue, green: blue and blue + green >= 3)
        self.assertEqual(answer["probability"], str(expected))
        self.assertIn('"t:land" is 17 cards: Forest; Island\n', self.text("--want", want))

    def test_mulligans(self):
        # One Island is wanted and kept, so the bottom never costs anything.
        island = 'count("Island") >= 1'
        words = ("--want", island, "--keep", island, "--down-to", 6, "--turn", 1)
        answer, hit = self.deck(*words), chance([5], 7, bool)
        self.assertEqual(column(answer["mulligans"]), [str(hit), str(1 - hit)])
        self.assertEqual(answer["probability"], str(1 - (1 - hit) ** 2))
        self.assertIn(answer["bottom"], " ".join(self.text(*words).split()))
        sizes = self.deck("--keep", island)["mulligans"]
        self.assertEqual(column(sizes), list(map(str, [hit, (1 - hit) * hit, (1 - hit) ** 2])))

    def test_varying_a_count(self):
        words = ("--want", SPLASH, "--vary", "island=3..9")
        variants = self.deck(*words, "--turn", 7)["variants"]
        self.assertEqual(column(variants), [str(splash(13, n)) for n in range(3, 10)])
        self.assertEqual(set(column(variants, "main")), {40})
        self.assertEqual(variants[-1]["trades"], [{"name": "Forest", "count": 8}])
        self.assertRegex(self.text(*words), rf"9 +40 +8 Forest +{float(splash(7, 9)):.2%}")

    def test_varying_a_count_for_casting(self):
        spell = named(self.deck(*DATA, "--vary", "Island=0..9")["casting"], "Ebbing Whisper")
        found = column(column(spell["by_variant"], "cast"))
        self.assertEqual(found, [str(whisper_on_curve(n)) for n in range(10)])
        spell = named(self.deck("--vary", "Ebbing Whisper=0..3")["casting"], "Ebbing Whisper")
        self.assertIsNone(spell["by_variant"][0])
        self.assertEqual(spell["by_variant"][3]["cast"]["probability"], str(whisper_on_curve()))

    def test_bad_requests(self):
        for words, saying in [
            (("--turn", 0), "must lie in 1..100"),
            (("--seed", 1), "applies only with --hand"),
            (("--down-to", 6), "applies only with --keep"),
            (("--vary", "Island"), "name and its counts"),
            (("--vary", "Iland=1..2"), "Island"),
            (("--vary", "Island=-1..2"), "must lie in 0.."),
            (("--vary", "Island=0..500"), "at most 101"),
            (("--vary", "Island=1..2"), "card data"),
            (("--vary", "Island=1..2", "--keep", SPLASH), "applies only with --want"),
        ]:
            with self.subTest(words):
                self.refused("deck", DECK, *words, saying=saying)


class Hands(DeckTest):
    def test_a_seed_deals_the_same_hands_from_the_whole_deck(self):
        words = ("--hand", "-n", 3, "--turn", 34, "--seed")
        hands = self.deck(*words, 7)["hands"]
        self.assertEqual(hands, self.deck(*words, 7)["hands"])
        self.assertNotEqual(hands, self.deck(*words, 8)["hands"])
        self.assertEqual([Counter(hand["hand"] + hand["draws"]) for hand in hands], [COUNTS] * 3)
        self.assertIn("; ".join(hands[2]["hand"]), self.text(*words, 7))

    def test_hands_follow_the_conditions(self):
        words = ("--hand", "-n", 40, "--keep", 'count("Island") >= 1', "--want", SPLASH)
        hands = self.deck(*words)["hands"]
        self.assertEqual(set(column(hands, "mulligans")), {0, 1, 2})
        for hand in hands:
            self.assertEqual(len(hand["hand"]), 7 - len(hand["bottom"]))
            self.assertTrue(hand["mulligans"] == 2 or "Island" in hand["hand"])
            held = set(hand["hand"] + hand["draws"])
            self.assertEqual(hand["wanted"], {"Island", "Ebbing Whisper"} <= held)


class Files(DeckTest):
    def test_each_format_reads_back(self):
        endings = [(f"out.{ending}",) for ending in ("txt", "dek", "DCK", "cod", "csv")]
        formats = [("out", "--format", name) for name in ("mtgo", "xmage")]
        seen = set()
        for words in endings + formats:
            self.assertEqual(self.deck("-o", *words)["written"], words[0])
            answer = self.answer("deck", words[0])
            self.assertEqual({card["name"]: card["count"] for card in answer["cards"]}, COUNTS)
            seen.add(answer["format"])
        self.assertEqual(len(seen), 7)

    def test_charts(self):
        self.deck(*DATA, "-o", "curve.png")
        self.assertEqual((self.folder / "curve.png").read_bytes()[:4], b"\x89PNG")
        for words, saying in [
            ((), "Mana curve"),
            (("--want", SPLASH, "--turn", 7), "61"),
            (("--want", SPLASH, "--vary", "Island=3..9"), "by turn 10"),
        ]:
            self.deck(*words, "-o", "chart.svg")
            self.assertIn(saying, (self.folder / "chart.svg").read_text(encoding="utf-8"))

    def test_a_refusal_leaves_no_file(self):
        for words, saying in [
            (("-o", "out.png"), "card data"),
            (("-o", "out.doc"), "needs --format"),
            (("-o", "out.txt", "--format", "papyrus"), "papyrus"),
            (("-o", "out.png", "--hand"), "does not go with a chart"),
            (("-o", "out.png", "--vary", "Island=1..2"), "needs --want"),
        ]:
            with self.subTest(words):
                self.refused("deck", DECK, *words, saying=saying)
                self.assertEqual(list(self.folder.glob("out*")), [])

    def test_a_terminal_s_colour_codes_are_no_part_of_a_line(self):
        self.write("pasted.txt", "About\n\033[1;31mName Tide\033[0m\n\nDeck\n40 Island\n")
        self.assertEqual(self.answer("deck", "pasted.txt")["main"], 40)

    def test_no_input_is_overwritten(self):
        os.symlink(DECK, self.folder / "link.txt")
        self.deck(*DATA)
        for name in (DECK, "./" + DECK, "link.txt", DATA[1]):
            before = (self.folder / name).read_bytes()
            self.refused("deck", DECK, "-o", name, "--format", "mtgo", saying="would overwrite")
            self.assertEqual((self.folder / name).read_bytes(), before)

    def test_card_data_given_once_is_not_remembered(self):
        self.write("own.jsonl", '{"name": "Attic Cub", "type_line": "Creature", "cmc": 1}\n')
        self.answer("cards", "Attic Cub", "--cards", "own.jsonl")
        self.assertEqual(self.answer("cards", "Mossback Cub", *DATA, "--once")["count"], 1)
        self.assertEqual(self.answer("cards", "Cub")["cards"][0]["name"], "Attic Cub")
        self.refused("deck", DECK, "--once", saying="--once applies only with --cards")
