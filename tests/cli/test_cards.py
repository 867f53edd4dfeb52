"""`unroll cards`, on invented cards."""

import json
import operator
import random

from harness import CliTest


def card(name, cost, value, type_line, text="", size=None, **more):
    colours = [letter for letter in "WUBRG" if letter in cost]
    record = {"name": name, "layout": "normal", "mana_cost": cost, "cmc": value}
    record |= {"type_line": type_line, "oracle_text": text, "keywords": []}
    record |= {"colors": colours, "color_identity": colours}
    if size:
        record["power"], record["toughness"] = size.split("/")
    return record | more


HALVES = [
    card("Hither", "{R}", 1, "Instant", "Hither stings."),
    card("Yon", "{2}{U}", 3, "Instant"),
]
# fmt: off
CARDS = [
    card("Moth", "{W}", 1, "Creature — Insect", "Flying (It dodges the wingless.)", "1/1",
         keywords=["Flying"]),
    card("Mothwing Orc", "{2}{B}{R}", 4, "Creature — Orc Pirate",
         "Double strike\nWhen Mothwing Orc sneezes, draw a card.", "4/2",
         keywords=["Double strike"]),
    card("Éolith, Tide's Clerk", "{W/U}{W}{U}", 3, "Legendary Creature — Rat",
         "Éolith can't sneeze.", "*/1+*"),
    card("Rite of Salt: Now or Never", "{X}{U}{U}", 2, "Sorcery", "Draw a card for each moth."),
    card("Tin Colossus", "{10}", 10, "Artifact Creature — Golem",
         "When this creature sneezes, it rusts.", "9/12"),
    card("Fen Crossing", "", 0, "Land", "{T}: Add {B}, {G} or {C}.", color_identity=["B", "G"],
         produced_mana=["B", "G", "C"]),
    card("Hither // Yon", "{R} // {2}{U}", 4, "Instant // Instant", layout="split",
         card_faces=HALVES),
]
# fmt: on
BASICS = "t:basic"
SIGNS = {"=": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le}
SIGNS |= {">": operator.gt, ">=": operator.ge}


class CardsTest(CliTest):
    def load(self, cards):
        self.write("cards.json", json.dumps(cards))
        self.unroll("cards", "Island", "--cards", "cards.json")

    def names(self, *words):
        return [found["name"] for found in self.answer("cards", *words)["cards"]]

    def check(self, cases):
        """Each search must find just the cards whose names start with these words."""
        self.load(CARDS)
        for query, expected in cases.items():
            with self.subTest(query):
                code = 0 if expected else 1
                answer = self.answer("cards", f"({query}) -{BASICS}", code=code)
                found = {entry["name"].split()[0].rstrip(",") for entry in answer["cards"]}
                self.assertEqual(found, set(expected.split()))
                self.assertEqual(answer["count"], len(found))

    def test_names(self):
        self.check(
            {
                "MOTH": "Moth Mothwing",
                "orc moth": "Mothwing",
                '"orc moth"': "",
                "“wing orc”": "Mothwing",
                "'wing orc'": "Mothwing",
                "!moth": "Moth",
                '!"mothwing orc"': "Mothwing",
                "!yon": "Hither",
                "eolith tides": "Éolith",
                "name:éOL tide’s": "Éolith",
                '"salt: now or"': "Rite",
            }
        )

    def test_types_text_and_keywords(self):
        self.check(
            {
                "t:orc": "Mothwing",
                "TYPE:rat": "Éolith",
                "t:legend": "Éolith",
                't:"artifact creature"': "Tin",
                'o:"draw a card"': "Mothwing Rite",
                'oracle:"when ~ sneezes"': "Mothwing Tin",
                'o:"~ can’t"': "Éolith",
                'o:"~ stings"': "Hither",
                "o:{t}:": "Fen",
                "o:wingless": "",
                "fo:wingless": "Moth",
                "kw:flying": "Moth",
                'keyword:"Double Strike"': "Mothwing",
                "kw:strike": "",
            }
        )

    def test_colours(self):
        self.check(
            {
                "c:w": "Moth Éolith",
                "c=white": "Moth",
                "color:azorius": "Éolith",
                "c:c": "Tin Fen",
                "c:m": "Mothwing Éolith Hither",
                "c!=m": "Moth Rite Tin Fen",
                "c:1": "Moth Rite",
                "id:wu": "Moth Éolith Rite Tin",
                "id:c": "Tin",
                "id>=golgari": "Fen",
                "produces:gc": "Fen",
                "produces=g": "",
            }
        )

    def test_numbers_and_costs(self):
        self.check(
            {
                "mv:4": "Mothwing Hither",
                "cmc>4.5": "Tin",
                "mv:odd": "Moth Éolith",
                "pow<1": "Éolith",
                "tou=1": "Moth Éolith",
                "pow=*": "Éolith",
                "pow!=4": "Moth Éolith Tin",
                "pow>tou": "Mothwing",
                "pow=mv": "Moth Mothwing",
                "pt>=6": "Mothwing Tin",
                "m:uu": "Rite",
                "m:{u/w}": "Éolith",
                "m:2": "Mothwing Tin Hither",
                "m=10": "Tin",
                "m={2}{U}": "Hither",
                "m<3rb": "Mothwing Hither",
            }
        )

    def test_and_binds_tighter_than_or(self):
        self.check(
            {
                "t:land or c:w mv=1": "Fen Moth",
                "(t:land OR c:w) AND mv=1": "Moth",
                "-(t:creature or c:u)": "Fen",
                "-(-t:land)": "Fen",
            }
        )

    def test_random_searches_agree_with_python(self):
        rng = random.Random(7)
        cards = []
        for i in range(200):
            cost = "".join(f"{{{c}}}" for c in rng.sample("WUBRG", rng.randrange(5)))
            cards.append(card(f"Imp {i:03}", cost, rng.randrange(6), "Creature"))
        self.load(cards)

        def search(depth):
            sign, compare = rng.choice(list(SIGNS.items()))
            kind = rng.randrange(5 if depth else 2)
            if kind == 0:
                n = rng.randrange(6)
                return f"mv{sign}{n}", lambda c: compare(c["cmc"], n)
            if kind == 1:
                some = rng.sample("WUBRG", rng.randint(1, 3))
                return f"c{sign}{''.join(some)}", lambda c: compare(set(c["colors"]), set(some))
            (a, first), (b, second) = search(depth - 1), search(depth - 1)
            return (
                (f"({a} or {b})", lambda c: first(c) or second(c)),
                (f"({a} {b})", lambda c: first(c) and second(c)),
                (f"(-{a})", lambda c: not first(c)),
            )[kind - 2]

        for _ in range(60):
            query, holds = search(3)
            found = [c for c in cards if holds(c)]
            expected = [c["name"] for c in sorted(found, key=lambda c: -c["cmc"])[:7]]
            options = "--sort", "mv", "--reverse", "--limit", 7
            answer = self.answer("cards", "imp", query, *options, code=0 if found else 1)
            self.assertEqual(answer["count"], len(found), query)
            self.assertEqual([c["name"] for c in answer["cards"]], expected, query)

    def test_sorting_by_type_takes_in_the_cards_past_the_limit(self):
        self.load(CARDS)
        cards = self.answer("cards", "mv>=0")["cards"]
        for flags in (), ("--reverse",):
            expected = sorted(cards, key=lambda card: card["type_line"], reverse=bool(flags))
            answer = self.answer("cards", "mv>=0", "--sort", "type", "--limit", 3, *flags)
            self.assertEqual(answer["cards"], expected[:3])

    def test_mistakes_are_named_at_their_place(self):
        self.load(CARDS)
        for query, column, saying in (
            ("moth tpye:orc", 6, "did you mean 'type'?"),
            ("r:rare", 1, "'r' is not supported"),
            ("c:purple", 3, "not a colour"),
            ("c:gren", 3, "did you mean 'green'?"),
            ("c:wc", 3, "both coloured and colourless"),
            ("mv>=three", 5, "expected a number"),
            ("mv >= 3", 4, "without spaces"),
            ("t: orc", 2, "expected a value"),
            ("t>orc", 2, "cannot be compared"),
            ("m:2{Q}", 4, "mana symbol"),
            ("o:/^draw/", 3, "regular expressions"),
            ('o:"draw', 3, "never closed"),
            ("a (b or c", 3, "never closed"),
            ("a) b", 2, "never opened"),
            ("moth or", 8, "expected something"),
            ("t:orc || t:rat", 7, "write 'or'"),
            ("!t:orc", 1, "write '-'"),
            ("", 1, "expected something"),
            ("(" * 9999, 65, "nested"),
        ):
            with self.subTest(query[:20]):
                error = self.answer("cards", query, code=2)["error"]
                self.assertIn(saying, f"{error['message']} {error.get('hint')}")
                self.assertEqual(error["column"], column)
        self.refused("cards", "moth", "--sort", "powr", saying="did you mean 'pow")

    def test_an_exact_name_wins_and_is_shown_in_full(self):
        self.load(CARDS)
        shown = "Moth  {W}\nCreature — Insect\nFlying (It dodges the wingless.)\n1/1\n"
        self.assertEqual(self.unroll("cards", "moth").stdout, shown)
        self.assertEqual(self.names('"moth"'), ["Moth", "Mothwing Orc"])
        self.assertEqual(self.names(*CARDS[3]["name"].split()), [CARDS[3]["name"]])

    def test_table(self):
        self.load(CARDS)
        self.assertEqual(
            self.unroll("cards", "t:creature", "-t:orc", "--sort", "pow", "--limit", 2).stdout,
            "name                  cost         pow  tou  type\n"
            "Éolith, Tide's Clerk  {W/U}{W}{U}    *  1+*  Legendary Creature — Rat\n"
            "Moth                  {W}            1    1  Creature — Insect\n"
            "2 of 3 cards; --limit lists more\n",
        )
        self.assertIn("1 of 4 cards", self.unroll("cards", "t:creature", "--limit", 1).stdout)

    def test_no_match_gives_the_nearest_name(self):
        self.load(CARDS)
        for query in ("Tin Colosus", '!"tin colosus"'):
            self.refused("cards", query, saying="did you mean 'Tin Colossus'?", code=1)

    def test_a_word_that_no_card_has_gets_a_warning(self):
        self.load(CARDS)
        warnings = self.unroll("cards", "t:orc or t:creture or -kw:flyng").stderr
        self.assertEqual(warnings.count("warning"), 2)
        self.assertIn("did you mean 'creature'?", warnings)
        self.assertIn("did you mean 'flying'?", warnings)

    def test_without_card_data_only_basic_lands_are_known(self):
        island = self.answer("cards", "island")["cards"][0]
        self.assertEqual((island["colours"], island["produces"]), ("", "U"))
        self.refused("cards", "t:land", saying="--cards FILE")
        self.refused("cards", "Moth", saying="needs card data")
        self.refused("cards", "Moth", "--cards", "absent.json", saying="absent.json")


class CardData(CliTest):
    def test_a_fault_has_its_place(self):
        for text, line, column in (
            ("4 Island", 1, 1),
            ('[\n{"name":"A","type_line":"Land"},\n{"na', 3, 5),
            ('{"name":"É" "b"}', 1, 13),
        ):
            words = ("cards", "Island", "--cards", self.write("bad.json", text))
            self.assertRegex(
                self.unroll(*words, code=2).stderr, f"^bad.json:{line}:{column}: error"
            )
            error = self.answer(*words, code=2)["error"]
            self.assertEqual(
                [error[key] for key in ("file", "line", "column")], ["bad.json", line, column]
            )

    def test_once_does_not_miss_the_cache(self):
        words, data = ("cards", "Moth", "--cards", "/dev/stdin"), json.dumps(CARDS).encode()
        self.assertIn("cannot be kept", self.unroll(*words, stdin=data).stderr)
        self.assertEqual(self.unroll(*words, "--once", stdin=data).stderr, "")
