"""--shard and merge: the parts of a search add up to the whole, and say so when they do not."""

import hashlib
import json
import os
import shutil
import subprocess
import time
from collections import Counter
from fractions import Fraction

from harness import BINARY, ROOT, TIMEOUT, CliTest, java_bits, java_state
from toy import MODEL, Toy, seed_giving

FIND = ("find", "toy.roll", "roll(50) == 7", "--seeds", "-1000..8999")
FOUND = [seed for seed in range(-1000, 9000) if Toy(seed).roll(50) == 7]
ODDS = ("odds", "toy.roll", "roll(6)", "--seeds", "1..6000")

# Runs each job at once, as Slurm would later: from a copy of the script, with its output in a file.
SBATCH = """#!/usr/bin/env python3
import os, shutil, subprocess, sys
words, flags = sys.argv[1:], {}
while words[0].startswith("--"):
    name, _, value = words.pop(0).partition("=")
    flags[name] = value
assert "--array" in flags or flags["--dependency"] == "afterany:77"
first, last = map(int, flags.get("--array", "0-0").split("-"))
script = shutil.copy(words[0], "./spooled")
for task in range(first, last + 1):
    variables = {**os.environ, "SLURM_ARRAY_TASK_ID": str(task), "SLURM_CPUS_PER_TASK": "2"}
    if str(task) != os.environ.get("LOST_TASK"):
        with open(flags["--output"].replace("%a", str(task)), "w") as log:
            job = subprocess.run([script, *words[1:]], env=variables, stdout=log, stderr=log)
            print("exit", job.returncode, file=log)
print("77;cluster")
"""


def seeds(answer):
    return [int(found["seed"]) for found in answer["solutions"]]


def states(answer):
    return [int(found["state"]["seed"]) for found in answer["solutions"]]


def rolls(candidates):
    return Counter(Toy(seed).roll(6) for seed in candidates)


def shares(counts):
    return {value: Fraction(count, counts.total()) for value, count in counts.items()}


def chances(answer):
    return {row["value"]: Fraction(row["probability"]) for row in answer["outcomes"]}


def counts_of(merged):
    return {row["value"]: int(row["count"]) for row in merged["counts"]}


def sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()


class ShardCase(CliTest):
    def setUp(self):
        super().setUp()
        self.write("toy.roll", MODEL)

    def shards(self, words, count, only=None):
        """Runs shards, each of which must succeed and claim no more than itself."""
        answers = []
        for index in only or range(1, count + 1):
            flags = ("--shard", f"{index}/{count}", "--journal", f"{index}-{count}")
            answer = self.answer(*words, *flags, "--threads", 1 + index % 3)
            self.assertFalse(answer["complete"])
            self.assertEqual((answer["shard"]["index"], answer["shard"]["of"]), (index, count))
            answers.append(answer)
        return answers

    def merge(self, *names, code=0):
        return self.answer("merge", *names, "-o", "all", "--limit", 9999, code=code)

    def merge_all(self, count, code=0):
        return self.merge(*(f"{index}-{count}" for index in range(count, 0, -1)), code=code)

    def with_no_search(self, words, code=0):
        answer = self.answer(*words, "--journal", "all", "--explain", code=code)
        self.assertEqual(answer["explain"]["candidates"], 0)
        return answer

    def append_record(self, name, record):
        """With its check, as docs/journal.md gives it."""
        text = (self.folder / name).read_text()
        check = sha256(text.splitlines()[1].split()[1] + sha256(record + " "))[:16]
        self.write(name, f"{text}{record} {check}\n")

    def drop_records(self, name):
        lines = (self.folder / name).read_text().splitlines(keepends=True)
        self.write(name, "".join(x for x in lines if x.split()[0] not in ("done", "counted")))

    def kill_at_first_record(self, words, name, kind):
        process = self.start(*words, "--journal", name, "--threads", 1, stdout=subprocess.DEVNULL)
        path, deadline = self.folder / name, time.monotonic() + TIMEOUT
        while not (path.exists() and f"\n{kind} " in path.read_text()):
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.001)
        process.kill()
        process.wait(TIMEOUT)


class FindTest(ShardCase):
    def test_shards_in_order_are_the_whole(self):
        words = (*FIND, "--limit", 9999)
        for count in (1, 3, 7):
            answers = self.shards(words, count)
            self.assertEqual([seed for answer in answers for seed in seeds(answer)], FOUND)
            self.assertTrue(all(answer["shard"]["complete"] for answer in answers))
            merged = self.merge_all(count)
            self.assertEqual((seeds(merged), merged["missing"]), (FOUND, []))
            self.assertTrue(merged["complete"])
            whole = self.with_no_search(words)
            self.assertEqual(whole["solutions"], self.answer(*words)["solutions"])
            self.assertTrue(whole["complete"])
        self.assertEqual(answers[0]["shard"]["range"], "seed=-1000 to seed=428")

    def test_a_product_is_told_in_the_users_terms(self):
        words = ("find", "toy.roll", "roll(9) == 0", "--seeds", "5..9", "--within", "2..8")
        words += ("--unknown", "mode", "--unknown", "weights[1]=4..5")
        expected = [
            {"params": {"weights[1]": weight, "mode": mode}, "seed": seed, "advance": str(advance)}
            for weight in (4, 5)
            for mode in ("EASY", "NORMAL", "HARD")
            for seed in range(5, 10)
            for advance in range(2, 9)
            if Toy(seed, advance).roll(9) == 0
        ]
        self.shards(words, 4)
        self.assertEqual(self.merge_all(4)["solutions"], expected)
        text = self.unroll("merge", "1-4", "2-4", "3-4", code=1).stdout
        self.assertIn("to weights[1]=5 mode=HARD seed=9 advance=8, in shard 4/4", text)

    def test_kernels_start_and_end_anywhere(self):
        words = ("find", "toy.roll", "next() < 900", "--seeds", "3..2^28-6", "--limit", 999)
        answers = self.shards(words, 3)
        expected = sorted(s for s in map(seed_giving, range(900)) if 3 <= s <= 2**28 - 6)
        self.assertEqual([seed for answer in answers for seed in seeds(answer)], expected)

    def test_a_limit_leaves_ranges_that_the_answer_does_not_need(self):
        words = (*FIND, "--limit", 4)
        self.assertFalse(any(answer["shard"]["complete"] for answer in self.shards(words, 2)[:1]))
        merged = self.merge_all(2, code=1)
        self.assertEqual(seeds(merged)[: merged["settled"]], FOUND[: merged["settled"]])
        self.assertGreaterEqual(merged["settled"], 4)
        self.assertEqual(seeds(self.with_no_search(words)), FOUND[:4])
        self.assertEqual(seeds(self.answer(*FIND, "--limit", 9999, "--journal", "all")), FOUND)

    def test_the_best_are_ranked_over_all_shards(self):
        def score(seed):
            toy = Toy(seed)
            toy.next()
            return -toy.roll(30)

        words = (*FIND, "--best", "roll(30)", "--limit", 12)
        self.shards(words, 5)
        self.assertEqual(self.merge_all(5)["count"], len(FOUND))
        self.assertEqual(seeds(self.with_no_search(words)), sorted(FOUND, key=score)[:12])

    def test_an_empty_shard_is_neither_failure_nor_proof(self):
        words = ("find", "toy.roll", "next() == 1", "--seeds", "1..3")
        answers = self.shards(words, 5)
        self.assertEqual(["range" in answer["shard"] for answer in answers], [1, 1, 1, 0, 0])
        self.assertIn("only shard 2/5: seed=2.", self.unroll(*words, "--shard", "2/5").stdout)
        self.assertEqual(self.merge_all(5)["count"], 0)
        self.assertTrue(self.with_no_search(words, code=1)["complete"])

    def test_only_what_is_missing_is_searched(self):
        self.set_environment(CC="/nonexistent")
        words = (*FIND, "--limit", 9999)
        self.shards(words, 10, only=[2, 5, 6, 9])
        merged = self.merge("2-10", "5-10", "6-10", "9-10", code=1)
        self.assertFalse(merged["complete"])
        missing = [(x["first"]["seed"], x["last"]["seed"], *x["shards"]) for x in merged["missing"]]
        self.assertEqual(
            missing,
            [
                (1000 * first - 2000, 1000 * last - 1001, {"first": first, "last": last, "of": 10})
                for first, last in [(1, 1), (3, 4), (7, 8), (10, 10)]
            ],
        )
        whole = self.answer(*words, "--journal", "all", "--explain")
        self.assertEqual((seeds(whole), whole["explain"]["candidates"]), (FOUND, 6000))
        self.assertTrue(self.answer("merge", "all")["complete"])
        part = self.with_no_search((*words, "--shard", "2/4"))
        self.assertEqual(seeds(part), [seed for seed in FOUND if 1500 <= seed < 4000])

    def test_a_killed_shard_is_reported_and_goes_on(self):
        self.set_environment(CC="/nonexistent")
        words = ("find", "toy.roll", "next() < 40000", "--seeds", "0..5999999")
        self.shards(words, 2, only=[1])
        self.kill_at_first_record((*words, "--shard", "2/2"), "2-2", "done")
        (missing,) = self.merge_all(2, code=1)["missing"]
        self.assertGreater(missing["first"]["seed"], 3000000)
        self.assertEqual(missing["shards"], [{"first": 2, "last": 2, "of": 2}])
        self.shards(words, 2, only=[2])
        expected = sorted(s for s in map(seed_giving, range(40000)) if 0 <= s < 6000000)
        self.assertEqual(seeds(self.merge_all(2)), expected)

    def test_the_cost_is_that_of_what_is_left_to_do(self):
        model = self.write("wide.roll", "state u128 s; u128 f() { return s * rotl(s, 23) + s; }")
        words = ("find", model, "f() == 0", "--seeds", "0..2^56-1", "--best", "s")
        self.refused(*words, "--shard", "1/2", "--journal", "j", saying="would take", code=3)
        self.assertFalse((self.folder / "j").exists())
        words = (*words[:4], "0..2^50-1", *words[5:])
        self.assertEqual(seeds(*self.shards(words, 2**31, only=[1])), [0])
        self.append_record(f"1-{2**31}", f"done {2**19} {2**50 - 100} 0")
        self.assertTrue(self.answer(*words, "--journal", f"1-{2**31}")["complete"])

    def test_a_candidate_that_never_ends_is_carried_through(self):
        model = self.write("m.roll", "state u8 s; bool f() { while (s == 9) {} return s == 2; }")
        words = ("find", model, "f()", "--all-states", "--budget", 1000)
        answers = self.shards(words, 32, only=[1, 2])
        self.assertEqual([answer["shard"]["complete"] for answer in answers], [True, False])
        self.shards(words, 16, only=range(2, 17))
        merged = self.merge("1-32", "2-32", *(f"{i}-16" for i in range(2, 17)))
        self.assertEqual((merged["complete"], merged["unfinished"]), (False, True))
        self.assertFalse(self.with_no_search(words)["complete"])


class CrackTest(ShardCase):
    def test_a_sweep(self):
        words = ("crack", "toy.roll", "--of", "next()", "--seeds", "0..2^27")
        toy = Toy(99999999)
        answers = self.shards((*words, "--saw", toy.next()), 3)
        self.assertEqual([seeds(answer) for answer in answers], [[], [], [99999999]])
        self.assertEqual(seeds(self.merge_all(3)), [99999999])

    def test_a_solver_keeps_what_lies_in_the_shard(self):
        first, second = java_bits(5, 22, 2)
        words = ("crack", "java", "--of", "next(22)", "--saw", f"{first} {second}")
        whole = self.answer(*words)
        self.assertIn(java_state(5), states(whole))
        answers = self.shards(words, 4)
        self.assertEqual({answer["method"] for answer in answers}, {"lattice"})
        for index, answer in enumerate(answers):
            self.assertEqual(states(answer), [s for s in states(whole) if s >> 46 == index])
        self.assertEqual(states(self.merge_all(4)), states(whole))
        self.assertEqual(self.with_no_search(words)["solutions"], whole["solutions"])

    def test_a_solver_agrees_with_brute_force(self):
        source = "state u32 s : 20; int f() { s = s * 69069 + 1; return s >> 14; }"
        words = ("crack", self.write("m.roll", source), "--of", "f()", "--saw", "9 40")
        after = [(s * 69069 + 1) % 2**20 for s in range(2**20)]
        expected = [s for s, t in enumerate(after) if (t >> 14, after[t] >> 14) == (9, 40)]
        self.shards(words, 2)
        self.shards(words, 999, only=[7])
        merged = self.merge("1-2", "2-2", "7-999")
        self.assertEqual([found["state"]["s"] for found in merged["solutions"]], expected)

    def test_a_chance_of_a_miss_is_carried_through(self):
        saw = " ".join(str(bits % 6) for bits in java_bits(5, 31, 30))
        words = ("crack", "java", "--of", "nextInt(6)", "--saw", saw)
        whole = self.answer(*words)
        self.assertFalse(any(answer["shard"]["complete"] for answer in self.shards(words, 2)))
        for answer in (self.merge_all(2), self.with_no_search(words)):
            self.assertEqual((states(answer), answer["complete"]), ([java_state(5)], False))
            self.assertEqual(answer["miss_chance"], whole["miss_chance"])
        flags = ("--exhaustive", "--explain")
        again = self.answer(*words, *flags, "--journal", "all")
        self.assertGreater(again["explain"]["candidates"], 0)
        self.assertEqual(self.answer("merge", "all")["complete"], again["complete"])

    def test_only_the_whole_blames_an_entry(self):
        for saw in ("1 2 3 4 5 1 2 3 4 5 1 2", "1 9"):
            words = ("crack", "toy.roll", "--of", "roll(6)", "--saw", saw, "--seeds", "0..999")
            self.assertEqual([answer["count"] for answer in self.shards(words, 2)], [0, 0])
            self.assertTrue(self.merge_all(2)["complete"])
            error = self.answer(*words, "--journal", "all", code=1)["error"]
            self.assertEqual(error, self.answer(*words, code=1)["error"])
            for name in ("1-2", "2-2"):
                (self.folder / name).unlink()

    def test_2_to_the_128_candidates_can_be_cut_up(self):
        source = "state u128 s; u128 f() { return s = s * 5 + 1; }"
        words = ("crack", self.write("m.roll", source), "--of", "f()", "--saw", 2**128 - 4)
        ends = [int(answer["shard"]["last_number"]) for answer in self.shards(words, 4)]
        self.assertEqual(ends, [i * 2**126 - 1 for i in range(1, 5)])
        self.assertEqual(self.merge_all(4)["solutions"], [{"state": {"s": str(2**128 - 1)}}])

    def test_what_cannot_be_cut_up_is_refused(self):
        words = ("crack", "java", "--of", "next(32)", "--shard", "1/2", "--saw")
        self.refused(*words, "1 2 3 4", "--errors", 1, saying="--shard cannot")
        self.refused(*words, "1\nskip 0..9\n2 3", saying="--shard cannot")
        self.refused(*words, "1 2", "--live", saying="--shard")
        model = self.write("m.roll", "state u64 s[3]; u64 f() { return s[0]; }")
        self.refused("find", model, "f() == 1", "--all-states", *words[4:6], saying="2^128")
        for shard in ("0/4", "5/4", "1", "1/0", "-1/4", "a/b", "1/2/3", "1/2^32", "/"):
            self.refused(*FIND, "--shard", shard, saying="I from 1 to N")


class OddsTest(ShardCase):
    def test_shards_add_up(self):
        for index, answer in enumerate(self.shards(ODDS, 3)):
            part = range(2000 * index + 1, 2000 * index + 2001)
            self.assertEqual(chances(answer), shares(rolls(part)))
            self.assertIn(f"shard {index + 1}/3 only", answer["over"])
        self.assertEqual(counts_of(self.merge_all(3)), rolls(range(1, 6001)))
        kept = (self.folder / "all").read_bytes()
        self.assertEqual(self.answer(*ODDS, "--journal", "all"), self.answer(*ODDS))
        self.assertEqual((self.folder / "all").read_bytes(), kept)
        self.refused(*ODDS, "--journal", "all", "--shard", "1/3", saying="outside this shard")
        for other in (("--given", "true"), ("--set", "bonus=1")):
            self.refused(*ODDS, *other, "--journal", "all", saying="different search")

    def test_recorded_counts_are_not_counted_again(self):
        self.shards(ODDS, 2, only=[2])
        self.drop_records("2-2")
        self.append_record("2-2", "counted 3000 5999 0 0 0 77 3000")
        expected = shares(rolls(range(1, 3001)) + Counter({77: 3000}))
        self.assertEqual(chances(self.answer(*ODDS, "--journal", "2-2")), expected)

    def test_kernels_start_and_end_anywhere(self):
        for space in (("--seeds", "3..2^26"), ("--seed", 1, "--within", "5..2^25")):
            words = ("odds", "toy.roll", "roll(6)", *space)
            self.shards(words, 3)
            self.assertEqual(
                shares(Counter(counts_of(self.merge_all(3)))), chances(self.answer(*words))
            )
            for index in (1, 2, 3):
                (self.folder / f"{index}-3").unlink()

    def test_conditions_errors_and_empty_shards(self):
        source = "state u8 s in 0..5; float f() { return 12 / (s - 4) * 0.5f; }"
        words = ("odds", self.write("m.roll", source), "f()", "--given", "s > 1", "--all-states")
        answers = self.shards(words, 8)
        self.assertEqual([answer["given"] for answer in answers], list("00111100"))
        self.assertIn("only shard 1/8", self.unroll(*words, "--shard", "1/8").stdout)
        merged = self.merge_all(8)
        self.assertEqual(list(counts_of(merged).items()), [(-6, 1), (-3, 1), (6, 1)])
        self.assertEqual((merged["excluded"], merged["stopped"]), ("2", "1"))
        self.assertEqual(self.answer(*words, "--journal", "all"), self.answer(*words))

    def test_overlaps_count_once_and_must_agree(self):
        self.shards(ODDS, 2)
        self.shards(ODDS, 3)
        names = ("1-2", "2-2", "1-3", "2-3", "3-3")
        self.assertEqual(counts_of(self.merge(*names, "1-2")), rolls(range(1, 6001)))
        (missing,) = self.merge("1-2", "3-3", "2-3", code=1)["missing"]
        self.assertEqual(missing["range"], "seed=3001 to seed=4000")
        answer = self.answer(*ODDS, "--journal", "all")
        self.assertEqual(chances(answer), shares(rolls(range(1, 6001))))
        self.drop_records("2-3")
        self.append_record("2-3", "counted 2000 3999 0 0 0 1 2000")
        self.refused("merge", *names, saying="disagree")

    def test_a_killed_count_goes_on(self):
        words = ("odds", "toy.roll", "next() < 50000", "--seeds", "0..7999999")
        hits = sum(0 <= seed_giving(value) < 8000000 for value in range(50000))
        self.set_environment(CC="/nonexistent")
        self.kill_at_first_record(words, "j", "counted")
        self.assertGreater(int(self.answer("merge", "j", code=1)["counted"]), 0)
        self.assertEqual(
            chances(self.answer(*words, "--journal", "j"))[True], Fraction(hits, 8000000)
        )
        self.assertEqual(counts_of(self.answer("merge", "j"))[True], hits)

    def test_what_has_no_one_count_is_refused(self):
        for flag in (("--shard", "1/2"), ("--journal", "j")):
            self.refused(*ODDS[:3], *flag, saying="needs a search space")
            self.refused(*ODDS, "--samples", 9, *flag, saying="--samples")
            self.refused(*ODDS, "--vs", "bonus=1", *flag, saying="--vs")
        self.refused(*ODDS, "--both", "--shard", "1/2", saying="--both")
        whole = ("odds", "java", "nextInt(8)", "--all-states", "--threads", 1, "--journal", "j")
        self.refused(*whole, "--shard", "1/2", saying="closed form", code=3)
        self.assertFalse((self.folder / "j").exists())


class MergeTest(ShardCase):
    def setUp(self):
        super().setUp()
        self.words = (*FIND, "--limit", 9999)
        self.shards(self.words, 2)

    def test_overlaps_count_once_and_must_agree(self):
        self.shards(self.words, 3)
        self.assertEqual(seeds(self.merge("1-2", "1-2", "2-3", "3-3")), FOUND)
        self.drop_records("1-3")
        self.append_record("1-3", "done 0 3333 0")
        self.refused("merge", "1-2", "1-3", saying=f"1-3 and 1-2 disagree about seed={FOUND[0]}")

    def test_a_journal_may_be_torn_anywhere(self):
        text = (self.folder / "2-2").read_bytes()
        for length in range(0, len(text) - 1, 37):
            (self.folder / "2-2").write_bytes(text[:length])
            merged = self.merge("2-2", "1-2", code=1)
            (missing,) = merged["missing"]
            self.assertEqual(seeds(merged), [s for s in FOUND if s < missing["first"]["seed"]])
            self.assertEqual((self.folder / "2-2").read_bytes(), text[:length])

    def test_other_files_are_refused_by_name_and_nothing_is_written(self):
        self.unroll(*self.words, "--set", "bonus=1", "--journal", "other")
        self.write("empty", "")
        for names, saying in [
            (("1-2", "other"), "other is the journal of a different search from 1-2"),
            (("1-2", "toy.roll"), "toy.roll is not an unroll journal"),
            (("1-2", "absent"), "cannot read the journal absent"),
            (("1-2", "."), "cannot read the journal ."),
            (("empty",), "none of these files"),
        ]:
            self.refused("merge", *names, "-o", "all", saying=saying)
        self.assertFalse((self.folder / "all").exists())
        self.refused("merge", "1-2", "2-2", "-o", "./2-2", saying="would overwrite the input")


class Version1Test(ShardCase):
    """The journals were written by a release that had only version 1."""

    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "tests" / "cli" / "version1", self.folder, dirs_exist_ok=True)

    def test_a_finished_search_is_not_done_again(self):
        words = ("crack", "toy.roll", "--of", "roll(20)", "--saw", "3 4", "--seeds", "0..999")
        words += ("--unknown", "bonus")
        self.refused("merge", "crack.journal", saying="run its search again")
        shutil.copy(self.folder / "crack.journal", self.folder / "all")
        self.assertEqual(self.with_no_search(words)["solutions"], self.answer(*words)["solutions"])
        self.assertTrue((self.folder / "all").read_text().startswith("unroll journal 2\n"))
        self.assertEqual(self.answer("merge", "all")["count"], 30)

    def test_an_unfinished_one_goes_on_and_merges_with_shards(self):
        self.set_environment(CC="/nonexistent")
        words = ("find", "toy.roll", "roll(500) == 7", "--seeds", "0..99999", "--limit", 999)
        self.shards(words, 2, only=[2])
        (missing,) = self.merge("find.journal", "2-2", code=1)["missing"]
        self.assertEqual(missing["range"], "seed=1008 to seed=49999")
        answer = self.answer(*words, "--journal", "find.journal", "--explain")
        self.assertEqual(seeds(answer), [s for s in range(100000) if Toy(s).roll(500) == 7])
        self.assertEqual(answer["explain"]["candidates"], 100000 - 1008)


class SlurmTest(ShardCase):
    def submit(self, *words):
        (self.folder / self.write("sbatch", SBATCH)).chmod(0o755)
        self.set_environment(PATH=f"{self.folder}:{os.environ['PATH']}", UNROLL=str(BINARY))
        command = [ROOT / "examples" / "search.slurm", "my run", "4", *words, "--json"]
        subprocess.run(command, cwd=self.folder, check=True, timeout=TIMEOUT, capture_output=True)
        run = self.folder / "my run"
        for log in run.glob("*.log"):
            self.assertTrue(log.read_text().endswith("exit 0\n"), log.read_text())
        return json.loads((run / "answer.txt").read_text()), (run / "merge.log").read_text()

    def test_a_lost_task_is_named_and_made_good(self):
        self.set_environment(LOST_TASK="3")
        answer, log = self.submit(*FIND, "--limit", "9999")
        self.assertIn("missing: seed=4000 to seed=6499, in shard 3/4", log)
        self.assertEqual((seeds(answer), answer["complete"]), (FOUND, True))
        self.set_environment(LOST_TASK="")
        self.assertIn("The search is complete.", self.submit(*FIND, "--limit", "9999")[1])

    def test_odds(self):
        self.assertEqual(chances(self.submit(*ODDS)[0]), shares(rolls(range(1, 6001))))
