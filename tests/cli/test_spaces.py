"""The flags that say what is unknown, in `find` and `crack`."""

import itertools
import random
from datetime import UTC, datetime, timedelta

from harness import CliTest
from toy import MODEL, Toy


def unix(*fields):
    return int(datetime(*fields, tzinfo=UTC).timestamp())


class RangeTest(CliTest):
    def words(self, kind, text):
        return ["find", self.write("m.roll", f"state {kind} s;"), "true", "--seeds", text]

    def ends(self, kind, text):
        """The least and greatest seeds of a range."""
        words = [*self.words(kind, text), "--limit", 1]
        answers = self.answer(*words), self.answer(*words, "--best", "s")
        return tuple(int(answer["solutions"][0]["seed"]) for answer in answers)

    def test_spellings_of_a_range(self):
        for kind, text, ends, has_note in [
            ("u8", "all", (0, 255), False),
            ("i8", "all", (-128, 127), False),
            ("u8", "7", (7, 7), False),
            ("u8", "2^3..2^8-1", (8, 255), False),
            ("u8", "3..2^8", (3, 255), True),
            ("i8", "-5..5", (-5, 5), False),
            ("i8", "0..2^7", (0, 127), True),
            ("i8", "-2^7..0x80", (-128, 127), True),
            ("i8", "0..0xff", (-128, 127), True),
            ("i8", "0..2^8", (-128, 127), True),
            ("i8", "0xf0..0xfe", (-16, -2), False),
            ("i8", "0xf0..0x100", (-16, -1), True),
            ("u64", "2^64-3..2^64", (2**64 - 3, 2**64 - 1), True),
        ]:
            with self.subTest(kind=kind, text=text):
                self.assertEqual(self.ends(kind, text), ends)
                notes = self.unroll(*self.words(kind, text)).stderr
                self.assertEqual(f"taken as {ends[0]}..{ends[1]}" in notes, has_note)

    def test_all_seeds_keep_to_the_only_state_variable(self):
        model = self.write("m.roll", "state u32 s in 5..9;")
        answer = self.answer("find", model, "true", "--seeds", "all")
        self.assertEqual([found["seed"] for found in answer["solutions"]], [5, 6, 7, 8, 9])

    def test_dates(self):
        for text, ends in [
            ("2024-02-29", (unix(2024, 2, 29), unix(2024, 3, 1) - 1)),
            ("1969-12-31..1970-01-01", (-86400, 86399)),
            ("2023-12-31T23:59..2024-01-01 00:01", (unix(2024, 1, 1) - 60, unix(2024, 1, 1) + 119)),
            ("2001-09-09T01:46:40Z..1000000005", (10**9, 10**9 + 5)),
            ("2024-05-01T02:00:00+02:00", (unix(2024, 5, 1),) * 2),
            ("2024-04-30T20:30:00-0330", (unix(2024, 5, 1),) * 2),
        ]:
            with self.subTest(text):
                self.assertEqual(self.ends("i64", text), ends)

    def test_random_moments_agree_with_python(self):
        choice = random.Random(3)
        for _ in range(40):
            seconds = choice.randrange(-(10**10), 10**11)
            text = (datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=seconds)).isoformat()
            answer = self.answer(*self.words("i64", text))
            self.assertEqual([found["seed"] for found in answer["solutions"]], [str(seconds)])

    def test_bad_ranges(self):
        for kind, text, saying in [
            ("u8", "9..3", "write 3..9"),
            ("u8", "0..257", "not within 0..255"),
            ("u8", "256..256", "not within 0..255"),
            ("u8", "-1..5", "-1 has the bits of 255"),
            ("i8", "0x70..0x90", "144 has the bits of -112"),
            ("i8", "-3..0xff", "not within -128..127"),
            ("i8", "0..200", "not within -128..127"),
            ("u8", "1..", "a number is missing"),
            ("u8", "some", "not a number"),
            ("i32", "2030-01-01..2040-01-01", "not within"),
            ("i64", "2024-03-02..2024-03-01", "runs backwards"),
            ("i64", "2023-02-29", "not a date"),
            ("i64", "2100-02-29", "not a date"),
            ("i64", "2024-13-01", "not a date"),
            ("i64", "2024-01-01T24:00", "not a date"),
            ("i64", "01/02/2024", "not a date"),
        ]:
            with self.subTest(kind=kind, text=text):
                self.refused(*self.words(kind, text), saying=saying)


class SpaceTest(CliTest):
    def setUp(self):
        super().setUp()
        self.model = self.write("toy.roll", MODEL)

    def test_a_product_is_sorted_by_params_then_seed_then_advance(self):
        space = itertools.product(range(-3, 4), range(-4, 9), range(2, 12))
        expected = [(b, s, a) for b, s, a in space if Toy(s, a, b).roll(16) == 5]
        flags = ["--within", "2..11", "--seeds", "-4..8", "--unknown", "bonus"]
        for words in (
            ["find", self.model, "roll(16) == 5"],
            ["crack", self.model, "--saw", "roll(16) == 5"],
        ):
            found = self.answer(*words, *flags)["solutions"]
            triples = [(s["params"]["bonus"], s["seed"], int(s["advance"])) for s in found]
            self.assertEqual(triples, expected)

    def test_the_seed_is_applied_anew_for_each_param(self):
        toy = Toy(11, bonus=-2)
        words = ["crack", self.model, "--of", "next()", "--saw", toy.next(), "--next", 1]
        words += ["--seed", 11, "--unknown", "bonus"]
        [found] = self.answer(*words)["solutions"]
        self.assertEqual((found["params"], found["next"]), ({"bonus": -2}, [toy.next()]))
        self.assertNotIn("seed", found)
        self.assertIn("params: bonus=-2\n", self.unroll(*words).stdout)

    def test_crack_prints_the_seed_and_the_advance(self):
        saw = ["crack", self.model, "--of", "next()", "--saw", Toy(-9, 77).next()]
        text = self.unroll(*saw, "--seeds", "-10..10", "--within", "0..99").stdout
        self.assertIn(f"seed:    -9\nadvance: 77\nbefore:  s={Toy(-9, 77).s}\n", text)
        [found] = self.answer(*saw, "--state", Toy(-9, 70).s, "--within", "0..99")["solutions"]
        self.assertEqual(found["advance"], "7")

    def test_elements_of_an_array(self):
        words = ["--set", "weights[0]=9", "--unknown", "weights[2]=0..20"]
        answer = self.answer("find", self.model, "weights[0] * weights[1] == weights[2]", *words)
        self.assertEqual([s["params"] for s in answer["solutions"]], [{"weights": [9, 2, 18]}])
        words = ["weights[0] + weights[1] + weights[2] == 1", "--unknown", "weights=0..1"]
        found = self.answer("find", self.model, *words)["solutions"]
        self.assertEqual([s["params"]["weights"] for s in found], [[0, 0, 1], [0, 1, 0], [1, 0, 0]])

    def test_all_states(self):
        model = self.write("m.roll", "state u8 a; state u8 b in 1..3;")
        found = self.answer("find", model, "a * b == 6", "--all-states")["solutions"]
        self.assertEqual(
            [(s["state"]["a"], s["state"]["b"]) for s in found], [(2, 3), (3, 2), (6, 1)]
        )

    def test_an_unset_start_is_pointed_out_only_where_it_matters(self):
        for condition, warns in [("next() != 0", True), ("(seed(4), next() != 0)", False)]:
            done = self.unroll("find", self.model, condition, "--unknown", "bonus")
            self.assertEqual("nothing has set the state" in done.stderr, warns)

    def test_conflicts(self):
        for words, saying in [
            ("--seeds 1..2 --seed 1", "--seed and --seeds cannot"),
            ("--seeds 1..2 --state 1", "--state and --seeds cannot"),
            ("--seeds 1..2 --all-states", "--seeds and --all-states cannot"),
            ("--all-states --seed 1", "--seed and --all-states cannot"),
            ("--seed 1", "nothing is left unknown"),
            ("--seed 1 --within 9..2", "runs backwards"),
            ("--seed 1 --within -2..9", "cannot be negative"),
            ("--unknown bonsu", "did you mean"),
            ("--unknown bonus=0..4", "4 is outside -3..3"),
            ("--unknown mode=HARD..EASY", "runs backwards"),
            ("--unknown bonus --set bonus=1", "given by --set"),
            ("--unknown weights --unknown weights[1]", "named twice"),
            ("--unknown weights[3]", "outside an array of 3"),
            ("--set bonus[0]=1", "not an array"),
            ("--set weights[0=1", "NAME=VALUE"),
            ("--set weights[0]x=1", "expected an index"),
            ("--set weights[1]=1 --set weights[1]=2", "set twice"),
        ]:
            with self.subTest(words):
                self.refused("crack", self.model, "--saw", "s == 1", *words.split(), saying=saying)

    def test_a_model_that_lacks_what_a_flag_needs(self):
        model = self.write("m.roll", "state u8 a; state u8 b;")
        self.refused("find", model, "a == b", "--seeds", "all", saying="no seed() for --seeds")
        self.refused("find", model, "a == b", "--within", "0..5", saying="what one step is")
