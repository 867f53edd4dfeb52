"""`jump`."""

import unittest

from harness import JAVA_MULTIPLIER, CliTest, java_state


class Jump(CliTest):
    def test_on_and_back(self):
        far = java_state(3, 1000)
        on = self.unroll("jump", "java", "--seed", 3, "--by", "1e3", "--radix", 16)
        self.assertEqual(on.stdout, f"seed={hex(far)}\n")
        back = self.answer("jump", "java", "--state", far, "--by", -1000)
        self.assertEqual(back["states"], [{"seed": str(java_state(3))}])

    def test_distance(self):
        words = ("jump", "java", "--state", java_state(3, 5), "--to")
        self.assertEqual(self.unroll(*words, java_state(3, 12)).stdout, "7\n")
        self.assertEqual(self.answer(*words, java_state(3))["distance"], str(2**48 - 5))

    def test_a_step_that_loses_information(self):
        model = self.write("m.roll", "state u8 s; void step() { s = s * 2; }")
        two = self.answer("jump", model, "--state", 4, "--by", -1)
        self.assertEqual(two["states"], [{"s": 2}, {"s": 130}])
        none = self.answer("jump", model, "--state", 5, "--by", -1, code=1)
        self.assertEqual(none["states"], [])
        never = self.answer("jump", model, "--state", 4, "--to", 5, code=1)
        self.assertIsNone(never["distance"])
        self.refused("jump", model, "--table", -1, saying="loses information")

    def test_table(self):
        for stride in (8, -8):
            rows = self.answer("jump", "java", "--table", stride, "-n", 3)["table"]
            steps = [int(row["steps"]) for row in rows]
            self.assertEqual(steps, [stride, 2 * stride, 3 * stride])
            for count, row in zip(steps, rows):
                state = int(row["multiplier"]) * java_state(1, 50) + int(row["increment"])
                self.assertEqual(state % 2**48, java_state(1, 50 + count))
        text = self.unroll("jump", "java", "--table", 1, "--radix", 8).stdout
        self.assertEqual(text.split()[-3:], ["1", oct(JAVA_MULTIPLIER), oct(11)])

    def test_a_step_from_the_command_line(self):
        words = ("jump", self.write("m.roll", "state u32 s;"), "--state", 1, "--by", 10)
        self.refused(*words, saying="--step")
        self.assertEqual(self.answer(*words, "--step", "s += 3")["states"], [{"s": 31}])

    def test_mistakes(self):
        self.refused("jump", "java", saying="exactly one")
        self.refused("jump", "java", "--by", 1, "--to", 1, saying="exactly one")
        self.refused("jump", "java", "--by", 1, "-n", 2, saying="only with --table")
        self.refused("jump", "java", "--table", "2^127", "-n", 2, saying="limit")
        model = self.write("m.roll", "state u8 a; state u8 b; void step() { a++; }")
        self.refused("jump", model, "--to", "a=1", saying="'b' is missing")


if __name__ == "__main__":
    unittest.main()
