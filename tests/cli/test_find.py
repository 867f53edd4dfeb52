"""`unroll find`, against brute force."""

from harness import CliTest
from toy import MODEL, Toy, seed_giving


class FindTest(CliTest):
    def setUp(self):
        super().setUp()
        self.model = self.write("toy.roll", MODEL)

    def find(self, *words, **options):
        return self.answer("find", self.model, *words, **options)

    def test_frames_have_their_states_and_columns(self):
        expected = []
        for advance in range(5, 401):
            toy = Toy(7, advance)
            before = toy.s
            if toy.roll(20) == 0:
                solution = {"advance": str(advance), "state": {"s": before}, "after": {"s": toy.s}}
                expected.append({**solution, "show": [toy.roll(6), toy.roll(2) == 1]})
        shows = ["--show", "roll(6)", "--show", "roll(2) == 1"]
        answer = self.find("roll(20) == 0", "--seed", 7, "--within", "5..400", *shows)
        self.assertEqual(answer["solutions"], expected)
        self.assertEqual((answer["count"], answer["complete"]), (len(expected), True))

    def test_columns_see_the_globals_of_their_own_match(self):
        """With more matches in a stretch than the workers keep notes for."""
        source = "u32 last; u32 pad[20]; bool odd() { last = next(); return last & 1; }"
        model = self.write("m.roll", MODEL + source)
        toy = Toy(7)
        expected = [[str(at), value] for at in range(60000) if (value := toy.next()) & 1]
        words = ["odd()", "--seed", 7, "--within", "0..59999", "--show", "last", "--limit", 60000]
        found = self.answer("find", model, *words)["solutions"]
        self.assertEqual([[each["advance"], *each["show"]] for each in found], expected)

    def test_limit_ends_the_search(self):
        expected = [seed for seed in range(-500, 501) if Toy(seed).roll(10) == 3][:7]
        words = ["roll(10) == 3", "--seeds", "-500..500", "--limit", 7]
        answer = self.find(*words)
        self.assertEqual([found["seed"] for found in answer["solutions"]], expected)
        self.assertEqual((answer["count"], answer["complete"]), (7, False))
        self.assertIn("--limit finds more", self.unroll("find", self.model, *words).stdout)

    def test_best_ranks_everything_and_ties_keep_their_order(self):
        toys = {seed: Toy(seed) for seed in range(2000)}
        scores = {seed: toy.roll(50) - 25 for seed, toy in toys.items() if toy.roll(4) == 0}
        ranked = sorted(scores.items(), key=lambda item: -item[1])
        words = ["--seeds", "0..1999", "--best", "roll(50) - 25", "--limit", 30]
        answer = self.find("roll(4) == 0", *words)
        self.assertEqual([(s["seed"], s["best"]) for s in answer["solutions"]], ranked[:30])
        self.assertEqual((answer["count"], answer["complete"]), (len(ranked), True))

    def test_an_integer_condition_holds_unless_it_is_zero(self):
        answer = self.find("roll(3) - 1", "--seeds", "0..50")
        expected = [seed for seed in range(51) if Toy(seed).roll(3) != 1]
        self.assertEqual([found["seed"] for found in answer["solutions"]], expected)

    def test_the_table_is_aligned(self):
        words = ["--seeds", "-150..150", "--unknown", "mode", "--show", "next()"]
        text = self.unroll("find", self.model, "roll(30) == mode", *words).stdout
        table, verdict = text.split("\n\n")
        rows = [["mode", "seed", "next()"]]
        for mode, name in enumerate(["EASY", "NORMAL", "HARD"]):
            toys = {seed: Toy(seed) for seed in range(-150, 151)}
            rows += [[name, str(n), str(t.next())] for n, t in toys.items() if t.roll(30) == mode]
        self.assertEqual(table.split("\n"), [f"{a:>6}  {b:>4}  {c:>10}" for a, b, c in rows])
        self.assertEqual(verdict, f"{len(rows) - 1} matches. The search was complete.\n")

    def test_no_match(self):
        answer = self.find("roll(6) == 6", "--seeds", "0..99", code=1)
        self.assertEqual((answer["count"], answer["complete"], answer["solutions"]), (0, True, []))

    def test_the_order_is_the_same_on_any_number_of_threads(self):
        expected = sorted(seed for seed in map(seed_giving, range(40000)) if 0 <= seed <= 3000001)
        for threads in (1, 2, 7):
            answer = self.find("next() < 40000", "--seeds", "0..3000001", "--threads", threads)
            self.assertEqual([found["seed"] for found in answer["solutions"]], expected)

    def test_without_a_compiler_it_says_so_once_and_interprets(self):
        self.set_environment(CC="/nonexistent")
        seeds = sorted(seed for seed in map(seed_giving, range(40000)) if 0 <= seed <= 2**21)
        words = ["find", self.model, "next() < 40000", "--seeds", "0..2^21"]
        done = self.unroll(*words)
        self.assertEqual(
            done.stdout.split()[: len(seeds) + 2], ["seed", *map(str, seeds), str(len(seeds))]
        )
        self.assertEqual(done.stderr.count("warning:"), 1)
        self.assertIn("compiler", done.stderr)

    def spinning(self):
        """A model in which one roll in twenty never ends."""
        spin = "bool spin() { int r = roll(20); while (r == 1) {} return r == 0; }"
        return ["find", self.write("spin.roll", MODEL + spin), "spin()"]

    def test_threads_do_not_change_when_the_budget_ends_a_search(self):
        expected = [seed for seed in range(20_000) if Toy(seed).roll(20) == 0]
        for threads in 1, 8:
            words = [*self.spinning(), "--budget", 100_000, "--threads", threads]
            for last, limit in (19_999, 9999), (2**30, 5):
                answer = self.answer(*words, "--seeds", f"0..{last}", "--limit", limit)
                self.assertEqual([s["seed"] for s in answer["solutions"]], expected[:limit])
                self.assertFalse(answer["complete"])

    def test_matches_before_giving_up_on_the_budget_are_listed(self):
        words = [*self.spinning(), "--seeds", "0..2^30", "--budget", 2e6, "--limit", 1e6]
        answer = self.answer(*words, "--threads", 1, code=3)
        self.assertIn("too many candidates", answer["error"]["hint"])
        found = [solution["seed"] for solution in answer["solutions"]]
        self.assertEqual(found, [s for s in range(found[-1] + 1) if Toy(s).roll(20) == 0])

    def test_the_sweep_takes_over_where_common_matches_start_late(self):
        model = "state u64 s; bool late() { return s >> 26 && (s * s ^ s >> 7) % 3 == 0; }"
        words = ["late()", "--seeds", "0..2^60"]
        answer = self.answer("find", self.write("late.roll", model), *words)
        expected = [s for s in range(2**26, 2**26 + 999) if (s * s ^ s >> 7) % 3 == 0]
        self.assertEqual([int(s["seed"]) for s in answer["solutions"]], expected[:100])
        self.assertEqual(answer["method"], "sweep")

    def test_a_hopeless_search_is_refused(self):
        words = ["next() == 1 && next() == 2", "--seeds", "all", "--within", "0..2^48"]
        model = self.write("wild.roll", MODEL.replace("s * 1664525", "rotl(s * s, 7)"))
        self.refused("find", model, *words, "--best", "next()", saying="--force", code=3)

    def test_explain(self):
        words = ["roll(6) == 0", "--seeds", "0..255", "--explain"]
        self.assertEqual(self.find(*words)["explain"]["bits_unknown"], 8)
        self.assertIn("8.0 unknown", self.unroll("find", self.model, *words).stdout)

    def test_bad_questions(self):
        for words, saying in [
            (["true"], "needs to know what to search"),
            (["--seeds", "1..2"], "needs COND"),
            (["1.5", "--seeds", "1..2"], "must be true or false"),
            (["step()", "--seeds", "1..2"], "must be true or false"),
            (["true", "--seeds", "1..2", "--show", "weights"], "a column must be one number"),
            (["true", "--seeds", "1..2", "--best", "step()"], "a score must be one number"),
            (["true", "--seeds", "1..2", "--limit", 0], "--limit is 0"),
            (["true", "--seeds", "1..2", "--journal", "-"], "a real file"),
        ]:
            with self.subTest(words):
                self.refused("find", self.model, *words, saying=saying)
