"""`jump`."""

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


class Cycles(CliTest):
    def test_a_walk_lists_the_longest_first(self):
        # Squaring modulo 23 has the cycles 2 4 16 3 9 12 6 13 8 18, 0 and 1.
        model = self.write("m.roll", "state u8 s in 0..22; void step() { s = s * s % 23; }")
        answer = self.answer("jump", model, "--cycles", "--limit", 2, "--state", 5)
        self.assertEqual(
            answer["cycles"], [{"length": 10, "state": {"s": 2}}, {"length": 1, "state": {"s": 0}}]
        )
        self.assertEqual(answer["lengths"], [{"length": 10, "count": 1}, {"length": 1, "count": 2}])
        totals = [answer[key] for key in ("method", "count", "off_cycle", "period", "tail")]
        self.assertEqual(totals, ["walk", 3, 11, 10, 1])
        text = self.unroll("jump", model, "--cycles").stdout
        self.assertIn("3 cycles; 11 of 23 states on none", text)

    def test_long_periods_by_algebra(self):
        self.assertEqual(
            self.answer("jump", "java", "--cycles")["cycles"][0]["length"], str(2**48)
        )
        model = self.write("m.roll", "state u128 s; void step() { s = s * 5 + 1; }")
        self.assertIn("2^128  s=0", self.unroll("jump", model, "--cycles").stdout)
        hill = self.answer("jump", "wind_waker", "--cycles")  # As Wichmann and Hill corrected it.
        self.assertEqual(hill["lengths"], [{"length": "6953607871644", "count": 4}])
        twister = self.unroll("jump", "python", "--cycles", "--seed", 1)
        self.assertIn("2^19937 - 1", twister.stdout)

    def test_algebra_agrees_with_a_walk(self):
        for state, step in (
            ("u16 s", "s * 3"),
            ("i16 s", "s * 7 + 5"),
            ("u16 s", "s >> 1 ^ (s & 1) * 0xB400"),
            ("u16 s in 1..65535", "s >> 1 ^ (s & 1) * 0xB400"),
            ("u16 s", "(s * 6 + 1) % 3000"),
            ("int s in 1..1023", "s * 5 % 1024"),
            ("int s in 1..1000", "s * 2 % 1001"),
        ):
            model = self.write("m.roll", f"state {state}; void step() {{ s = {step}; }}")
            words = ("jump", model, "--cycles", "--state", 1000)
            algebra, walk = self.answer(*words), self.answer(*words, "--exhaustive")
            self.assertEqual((algebra["method"], walk["method"]), ("algebra", "walk"))
            for key in ("lengths", "state_count", "off_cycle", "period", "tail", "complete"):
                self.assertEqual(algebra[key], walk[key], (step, key))

    def test_states_that_are_left_out_are_reported(self):
        for text in (
            "state u8 s in 0..9; void step() { s = s * s; }",
            "state int s; void step() { s = s * 171 % 30269; }",
        ):
            model = self.write("m.roll", text)
            self.assertFalse(self.answer("jump", model, "--cycles")["complete"])
            self.assertIn("not counted", self.unroll("jump", model, "--cycles").stderr)

    def test_refusals(self):
        model = self.write("m.roll", "state u64 s; void step() { s = s * s + (s >> 9); }")
        self.refused("jump", model, "--cycles", saying="too many to walk", code=3)
        self.refused("jump", model, "--state", 1, "--by=-1", saying="over 2^32 states", code=3)
        model = self.write("m.roll", "state u8 s; u8 g; void step() { s += g++; }")
        self.refused("jump", model, "--cycles", saying="'g'", code=3)
        self.refused("jump", "java", "--by", 1, "--limit", 2, saying="only with --cycles")

    def test_a_rewind_follows_paths_out_of_the_declared_range(self):
        step = "void step() { s = s * s + (s >> 3); }"
        model = self.write("m.roll", f"state u32 s : 21 in 0..1100000; {step}")

        def twice(s):
            for _ in range(2):
                s = (s * s + (s >> 3)) % 2**21
            return s

        target = next(twice(s) for s in range(1400, 1448) if twice(s) <= 1100000)
        answer = self.answer("jump", model, "--state", target, "--by=-2")
        self.assertEqual(answer["states"], [{"s": s} for s in range(1100001) if twice(s) == target])
