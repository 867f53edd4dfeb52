"""`run`, with the start points and params that other commands share."""

import json

from harness import CliTest, java_bits, java_state

MANY = """
enum Item { NOTHING, SWORD };
struct Point { int x; double y; };
state int a;
state u8 bytes[2][2];
state struct Point at;
state u128 wide;
state enum Item item;
"""
MANY_STATE = {
    "a": -2,
    "bytes": [[1, 2], [3, 255]],
    "at": {"x": 5, "y": 0.1},
    "wide": str(2**128 - 1),
    "item": "SWORD",
}
MANY_TEXT = f"a=-2,bytes=[[1,2],[3,255]],at={{x=5,y=0.1}},wide={2**128 - 1},item=SWORD"


class Values(CliTest):
    def test_values_and_the_state_after(self):
        words = ("run", "java", "next(8)", "--seed", 42, "-n", 3)
        values, after = java_bits(42, 8, 3), java_state(42, 3)
        answer = self.answer(*words)
        self.assertEqual(answer["values"], values)
        self.assertEqual(answer["state"], {"seed": str(after)})
        self.assertEqual(
            self.unroll(*words, "--radix", 8).stdout.splitlines(),
            [*map(str, values), f"# state after: seed={oct(after)}"],
        )

    def test_json_types(self):
        for expr, value in (
            ("1L", "1"),
            ("1 < 2", True),
            ("0.1f", 0.1),
            ("1.0 / 0", "inf"),
            ("step()", None),
        ):
            self.assertEqual(self.answer("run", "java", expr)["values"], [value])
        self.assertEqual(self.answer("run", "java", "1", "-n", 0)["values"], [])

    def test_arrays_and_structs(self):
        words = ("--state", MANY_TEXT)
        model = self.write("m.roll", MANY)
        for name in ("bytes", "at"):
            values = self.answer("run", model, name, *words)["values"]
            self.assertEqual(values, [MANY_STATE[name]])

    def test_skip_both_ways(self):
        values = java_bits(7, 31, 12)
        on = self.answer("run", "java", "next(31)", "--seed", 7, "--skip", 10)
        self.assertEqual(on["values"], [values[10]])
        start = ("--state", java_state(7, 10))
        back = self.answer("run", "java", "next(31)", *start, "--skip", -8)
        self.assertEqual(back["values"], [values[2]])

    def test_skip_back_never_picks_among_states(self):
        model = self.write("m.roll", "state u8 s; void step() { s = s * 2; }")
        self.refused("run", model, "s", "--state", 4, "--skip", -1, saying="2 states")

    def test_values_before_a_stop_are_kept(self):
        model = self.write("m.roll", "int n = 3; int f() { return 6 / --n; }")
        answer = self.answer("run", model, "f()", "-n", 5, code=2)
        self.assertEqual(answer["values"], [3, 6])
        self.assertEqual(answer["error"]["kind"], "model")

    def test_budget(self):
        loop = "int f() { int n = 0; while (n < 999) n++; return n; }"
        model = self.write("m.roll", loop)
        self.assertEqual(self.answer("run", model, "f()")["values"], [999])
        self.refused("run", model, "f()", "--budget", 100, saying="budget", code=3)

    def test_scripted_draws(self):
        words = ("run", self.write("m.roll", ""), "uniform(-1, 6)", "-n", 2)
        self.assertEqual(self.answer(*words, "--draws", "-1, 6")["values"], [-1, 6])
        self.refused(*words, "--draws", "1", saying="ran out")
        self.assertIn("2 of the 3", self.unroll(*words, "--draws", "1,2,3").stderr)


class Start(CliTest):
    def test_a_printed_state_reads_back(self):
        words = ("run", self.write("m.roll", MANY), "a", "--state")
        answer = self.answer(*words, MANY_TEXT)
        self.assertEqual(answer["state"], MANY_STATE)
        forms = [
            json.dumps(MANY_STATE),
            "@" + self.write("state.json", json.dumps(MANY_STATE)),
            "@" + self.write("answer.json", json.dumps(answer)),
        ]
        for radix in (2, 8, 10, 16):
            printed = self.unroll(*words, MANY_TEXT, "--radix", radix).stdout
            forms.append(printed.split("after: ")[1].strip())
        for form in forms:
            self.assertEqual(self.answer(*words, form)["state"], MANY_STATE)

    def test_the_only_variable_needs_no_name(self):
        words = ("run", self.write("m.roll", "state int state[2];"), "0", "--state")
        for form in ("1,2", "[1, 2]", "state={1,2}", '{"state": [1, 2]}'):
            self.assertEqual(self.answer(*words, form)["state"], {"state": [1, 2]})

    def test_bad_states(self):
        words = ("run", self.write("m.roll", MANY), "a", "--state")
        for state, saying in (
            ("1", "NAME=VALUE"),
            ("wdie=1", "wide"),
            ("a=1,a=2", "twice"),
            ("bytes=[[1,2],[3]]", "2 values, not 1"),
            ("bytes=[[1,2],[3,256]]", "0..255"),
            ("at={y=1,x=2}", "'x'"),
            ('{"a": 1', "not JSON"),
            ('{"a": [1]}', "one value"),
            ('{"wide": 1e20}', "integer"),
            ('{"wide": 99999999999999999999}', "quotes"),
            ('{"at": {"x": 1, "z": 2}}', "'y' is missing"),
            ('{"version": "1", "states": [{"a": 1}, {"a": 2}]}', "2 states"),
        ):
            with self.subTest(state):
                self.refused(*words, state, saying=saying)
        self.refused("run", "java", "0", "--state", "2^48", saying=str(2**48 - 1))
        self.refused("run", "java", "0", "--state", 1, "--seed", 1, saying="together")

    def test_a_warning_for_state_that_nothing_has_set(self):
        source = "state int a; state int b; state int c = 0; void seed(int s) { a = s; }"
        model = self.write("m.roll", source)
        for words, unset in (
            ("a+b+c", "ab"),
            ("a+b+c --seed 0", "b"),
            ("a+b+c --state b=0", "a"),
            ("1", ""),
        ):
            stderr = self.unroll("run", model, *words.split()).stderr
            self.assertEqual("".join(v for v in "abc" if f"'{v}'" in stderr), unset)

    def test_a_warning_for_a_seed_that_leaves_the_range_of_the_state(self):
        source = "state int s in 1..2147483646; void step() { s = s * 16807L % 2147483647; }"
        model = self.write("m.roll", source)
        for words in (["run", model, "s"], ["find", model, "s < 9", "--within", "0..9"]):
            stderr = self.unroll(*words, "--seed", 0).stderr
            self.assertIn("puts 0 in the state 's', outside its 1..2147483646", stderr)
            self.assertEqual(self.unroll(*words, "--seed", 1).stderr, "")

    def test_params(self):
        source = "param int a = 1 in 1..9; param int b = 2; int sum = a + b;"
        words = ("run", self.write("m.roll", source), "sum", "--set")
        self.assertEqual(self.answer(*words, "a=9", "--set", "b=-4")["values"], [5])
        self.refused(*words, "a=10", saying="1..9")
        self.refused(*words, "sum=1", saying="sum")


class Against(CliTest):
    def test_all_fit(self):
        values = java_bits(5, 8, 6)
        seen = self.write("seen.txt", f"{values[0]} ?\nskip 3\n{values[5]}\n")
        for form in (["--of", "next(8)"], ["next(8)"]):
            answer = self.answer("run", "java", *form, "--seed", 5, "--against", seen)
            self.assertIsNone(answer["first_difference"])
            self.assertEqual(answer["state"], {"seed": str(java_state(5, 6))})

    def test_the_first_difference(self):
        values = java_bits(5, 8, 3)
        rows = f"n,roll\n1,{values[0]}\n2,{values[1] ^ 1}\n3,{values[2] ^ 1}\n"
        words = ("run", "java", "--seed", 5, "--against", self.write("seen.csv", rows))
        words += ("--of", "next(8)", "--column", "roll")
        answer = self.answer(*words, code=1)
        self.assertEqual((answer["first_difference"], answer["got"]), (3, values[1]))
        self.assertIn("seen.csv:3:", self.unroll(*words, code=1).stderr)

    def test_options_that_do_not_apply(self):
        self.refused("run", "java", "1", "--of", "1", saying="only with --against")
        self.refused("run", "java", "--against", "x", "-n", 2, saying="together")
        self.refused("run", "java", saying="needs an expression")
