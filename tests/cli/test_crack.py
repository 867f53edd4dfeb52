"""`crack`, and the example program."""

import json
import subprocess

from harness import BINARY, ROOT, TIMEOUT, CliTest, java_bits, java_state

LAMPS = ROOT / "examples" / "lamps.txt"
LAMPS_SEED = 81985529216486
DROPPERS = ("crack", "minecraft", LAMPS, "--of", "dropper(8) == 7")

SMALL = """
state u16 s;
int next() draws 0..15 { s = s * 25173 + 13849; return s >> 12; }
"""


def next_lamps():
    lines = (ROOT / "examples" / "lamps_next.txt").read_text().splitlines()
    return [word == "1" for line in lines if line[0] != "#" for word in line.split()]


class Droppers(CliTest):
    def test_the_state_and_the_prediction(self):
        answer = self.answer(*DROPPERS, "--next", 256)
        self.assertEqual((answer["count"], answer["complete"]), (1, False))
        self.assertLess(answer["miss_chance"], 1e-6)
        (solution,) = answer["solutions"]
        self.assertEqual(solution["state"], {"seed": str(java_state(LAMPS_SEED))})
        self.assertEqual(solution["after"], {"seed": str(java_state(LAMPS_SEED, 2048))})
        self.assertEqual(solution["next"], next_lamps())

    def test_as_text(self):
        text = self.unroll(*DROPPERS, "--next", 256, "--explain", "--radix", 8).stdout
        self.assertIn("1 state fits. The search was not complete", text)
        self.assertIn(f"before: seed={oct(java_state(LAMPS_SEED))}\n", text)
        self.assertIn("48.0 unknown", text)
        rows = text.split("false):\n")[1].splitlines()
        cells = [cell == "1" for row in rows for cell in row.split(":")[1].split()]
        self.assertEqual(cells, next_lamps())

    def test_run_goes_on_from_the_answer(self):
        saved = self.write("answer.json", json.dumps(self.answer(*DROPPERS)))
        words = ("run", "minecraft", "dropper(8) == 7", "-n", 256)
        values = self.answer(*words, "--state", "@" + saved)["values"]
        self.assertEqual(values, next_lamps())

    def test_the_example_program(self):
        program = BINARY.with_name("predict")
        words = subprocess.check_output([program, LAMPS], timeout=TIMEOUT).split()
        self.assertEqual(words[1].decode(), f"{java_state(LAMPS_SEED)}:")
        self.assertEqual([word == b"true" for word in words[2:]], next_lamps()[:32])


class Crack(CliTest):
    def test_the_output_of_run_on_standard_input(self):
        seen = self.unroll("run", "java", "next(16)", "--seed", 9, "-n", 6).stdout
        words = ("crack", "java", "-", "--of", "next(16)", "--predict", "next(4)")
        (solution,) = self.answer(*words, stdin=seen.encode())["solutions"]
        self.assertEqual(solution["next"], java_bits(9, 4, 7)[6:])

    def test_limit_caps_the_list_but_not_the_count(self):
        fits = [s for s in range(2**16) if (s * 25173 + 13849) % 2**16 >> 12 == 3]
        words = ("crack", self.write("m.roll", SMALL), "--saw", "next() == 3")
        answer = self.answer(*words, "--limit", 5, "--threads", 1, "--all-states")
        self.assertEqual(answer["count"], len(fits))
        self.assertEqual([s["state"]["s"] for s in answer["solutions"]], fits[:5])
        self.assertIn("The first 100 follow", self.unroll(*words).stdout)

    def test_a_failure_keeps_the_keys(self):
        for saw, code, complete in (("1 2 61 3", 1, True), ("1", 3, False)):
            answer = self.answer("crack", "java", "--of", "next(4)", "--saw", saw, code=code)
            self.assertEqual(
                (answer["count"], answer["complete"], answer["solutions"]),
                (0, complete, []),
            )

    def test_mistakes(self):
        saw = ("crack", "java", "--saw", "next(1) == 1")
        self.refused("crack", "java", saying="needs observations")
        self.refused(*saw, "seen.txt", saying="together")
        self.refused(*saw, "--next", 1, saying="--predict")
        self.refused(*saw, "--predict", "step()", saying="one number")
        self.refused(*saw, "--column", "a", saying="only with --of")
        self.refused(*saw, "--threads", 0, saying="--threads")


class IdleBits(CliTest):
    def test_bits_merge_unless_a_function_can_stir_them_into_a_draw(self):
        model = "state u32 s; int r() draws 0..255 { s = s * 69069 + 1; return s >> 8 & 255; }"
        state, values = 123456789, []
        for _ in range(6):
            state = (state * 69069 + 1) % 2**32
            values.append(state >> 8 & 255)
        words = ["--of", "r()", "--saw", " ".join(map(str, values)), "--limit", 1]
        for more, count in ("", 1), ("void new_level() { s = s >> 16 | s << 16; }", 2**16):
            answer = self.answer("crack", self.write("m.roll", model + more), *words)
            self.assertEqual(answer["count"], count)


class Retries(CliTest):
    def test_a_small_state_with_many_fits_is_tried_whole(self):
        model = """state u32 s : 22;
        int byte() { s ^= s << 3; s ^= s >> 11; s ^= s << 4; return s >> 14; }
        int f() {
            int v = byte() % 32;
            for (int t = 0; t < 2 && v < 8; t++) v = v * 4 + (int)(byte() / 256.0f * 6);
            return v;
        }"""
        words = ["--of", "f()", "--saw", "? 16 11 22", "--limit", 1]
        answer = self.answer("crack", self.write("m.roll", model), *words)
        # The count is from the same code in C, over all 2^22 states.
        self.assertEqual((answer["count"], answer["complete"]), (267, True))
