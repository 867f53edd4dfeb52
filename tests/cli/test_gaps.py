"""Gaps of unknown length and --errors, against java.util.Random's documented formulas."""

import random

from harness import CliTest, java_bits, java_state

SEED = 2024
ROLLS = java_bits(SEED, 6, 400)
OF = ("--of", "nextInt(64)")


def line(values):
    return " ".join(map(str, values)) + "\n"


class GapTest(CliTest):
    def crack(self, text, *words, **options):
        return self.answer("crack", "java", *OF, "--saw", text, *words, **options)

    def test_the_length_is_found(self):
        text = line(ROLLS[:4]) + "skip 0..300\n" + line(ROLLS[104:114])
        (solution,) = self.crack(text, "--next", 3)["solutions"]
        self.assertEqual((solution["gaps"], solution["gap_lines"]), ([100], [2]))
        self.assertEqual(solution["state"], {"seed": str(java_state(SEED))})
        self.assertEqual(solution["next"], ROLLS[114:117])
        self.assertIn(
            "100 steps on line 2", self.unroll("crack", "java", *OF, "--saw", text).stdout
        )

    def test_a_gap_too_long_to_walk(self):
        text = line(ROLLS[:8]) + "skip 0..1e12\n" + line(ROLLS[300:309])
        self.assertEqual([s["gaps"] for s in self.crack(text)["solutions"]], [[292]])

    def test_each_length_of_a_last_gap_is_a_solution(self):
        solutions = self.crack(line(ROLLS[:12]) + "skip 1..3")["solutions"]
        self.assertEqual(
            [(s["gaps"], s["after"]["seed"]) for s in solutions],
            [([n], str(java_state(SEED, 12 + n))) for n in (1, 2, 3)],
        )

    def test_a_first_gap(self):
        text = "skip 2..300\n" + line(ROLLS[50:62])
        (solution,) = self.crack(text)["solutions"]
        self.assertEqual(solution["gaps"], [2])
        self.assertEqual(solution["state"], {"seed": str(java_state(SEED, 48))})
        (solution,) = self.crack(text, "--seeds", "0..1000000")["solutions"]
        self.assertEqual((int(solution["seed"]), solution["gaps"]), (SEED, [50]))

    def test_wrong_entries_are_named(self):
        text = line(ROLLS[:9]) + line([ROLLS[9] ^ 1, *ROLLS[10:14], 99, *ROLLS[15:20]])
        (solution,) = self.crack(text, "--errors", 2)["solutions"]
        self.assertEqual(solution["wrong"], [10, 15])
        self.assertEqual(
            solution["corrections"][1], {"entry": 15, "line": 2, "saw": "99", "got": ROLLS[14]}
        )
        words = ("crack", "java", *OF, "--saw", text)
        self.assertIn(
            f"entry 15 on line 2 says `99`, but the game gave {ROLLS[14]}",
            self.unroll(*words, "--errors", 2).stdout,
        )
        self.refused(*words, saying="--errors 1 allows", code=1)
        self.refused(*words, "--errors", 1, saying="--errors 2 allows", code=1)

    def test_a_mersenne_twister_with_a_wrong_value(self):
        twister = random.Random(5)
        values = [twister.getrandbits(32) for _ in range(1300)]
        values[3] ^= 4
        seen = self.write("seen.txt", line(values))
        words = ("crack", "python", seen, "--of", "getrandbits(32)", "--errors", 1, "--next", 1)
        (solution,) = self.answer(*words)["solutions"]
        self.assertEqual(solution["wrong"], [4])
        self.assertEqual(int(solution["next"][0]), twister.getrandbits(32))

    def test_refusals_count_the_cost(self):
        words = ("crack", "java", *OF, "--saw")
        self.refused(*words, line(ROLLS[:7]), "--errors", 2, saying="for the errors", code=3)
        few = line(ROLLS[:3]) + "skip 0..9999\n" + line(ROLLS[3:6])
        self.refused(*words, few, saying="36.0 bits, less 13.3 for the gaps", code=3)
        long = line(ROLLS[:20]) + "skip 0..1e14\n" + line(ROLLS[20:40])
        self.refused(*words, long, "--errors", 1, saying="narrower gaps", code=3)
        self.refused(*words, long, "--journal", "j", saying="--journal cannot")
        self.refused(*words, long, "--errors", 65, saying="64")

    def test_replaying(self):
        words = ("run", "java", "--seed", SEED, *OF, "--against")
        self.write("seen.txt", line(ROLLS[:2]) + "skip 0..300\n" + line(ROLLS[52:57]))
        answer = self.answer(*words, "seen.txt")
        self.assertEqual((answer["gaps"], answer["ends"]), ([50], 1))
        self.assertEqual(answer["state"], {"seed": str(java_state(SEED, 57))})
        self.write("bad.txt", "skip 0..300\n" + line(ROLLS[52:57]) + line([ROLLS[57] ^ 1]))
        answer = self.answer(*words, "bad.txt", code=1)
        self.assertEqual((answer["first_difference"], answer["got"]), (3, ROLLS[57]))
        self.write("wide.txt", "skip 0..1e12\n" + line(ROLLS[52:57]))
        self.refused(*words, "wide.txt", saying="this gap has over", code=3)
