"""unroll-mpi under a real mpirun, on loopback."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from collections import Counter
from fractions import Fraction
from pathlib import Path

from harness import BINARY, ROOT, TIMEOUT, CliTest
from toy import MODEL, Toy, seed_giving

sys.path.append(str(ROOT))
from bench.mpirun import mpirun, prepare, unprivileged  # noqa: E402

# Slow enough on the interpreter that a space which Python can go through is worth a cluster.
GAME = """
use "toy.roll";
int idle(int turns) { int sum = 0; for (int i = 0; i < turns; i++) sum += i; return sum; }
int slow(u32 sides) { idle(60); return roll(sides); }
int risky(u32 sides) { int r = slow(sides); if (r == 1) idle(1000000); return 60 / r; }
"""
SEEDS = range(100_000)
# So small a budget rules kernels out.
SLOWLY = ["--seeds", f"0..{SEEDS[-1]}", "--budget", 5000]
# A sweep of some seconds, whose matches are known by undoing the generator.
LONG = ["find", "toy.roll", "next() < 60", "--seeds", "all", "--unknown", "bonus=0..3"]
LONG += ["--limit", 999, "--threads", 1, "--journal", "j", "--json"]
ENDLESS = ["find", "wide.roll", "f() == 0", "--seeds", "0..2^56", "--force"]


def long_matches():
    third = pow(3, -1, 2**32)
    return sorted(
        ((seed_giving(value) - bonus * third + 2**31) % 2**32 - 2**31, bonus)
        for value in range(60)
        for bonus in range(4)
    )


def ranks_of(launcher):
    """The process of each rank."""
    ranks = {}
    for task in Path(f"/proc/{launcher.pid}/task").iterdir():
        for child in (task / "children").read_text().split():
            for entry in Path(f"/proc/{child}/environ").read_bytes().split(b"\0"):
                if entry.startswith(b"OMPI_COMM_WORLD_RANK="):
                    ranks[int(entry.partition(b"=")[2])] = int(child)
    return ranks


class ClusterTest(CliTest):
    def setUp(self):
        super().setUp()
        prepare(self.folder, BINARY, BINARY.with_name("unroll-mpi"))
        leaks = shutil.copy(Path(__file__).with_name("mpi_leaks.txt"), self.folder)
        options = f"suppressions={leaks}:print_suppressions=0:fast_unwind_on_malloc=0"
        self.set_environment(LSAN_OPTIONS=options)
        self.write("toy.roll", MODEL)
        self.write("game.roll", GAME)
        self.write("wide.roll", "state u64 s; u64 f() { return s * rotl(s, 23) + s; }")
        (self.folder / "elsewhere").mkdir()

    def launch(self, words, workers=2, before_worker=()):
        """The workers run in a folder that has none of the files."""
        program = [str(self.folder / "unroll-mpi"), *map(str, words)]
        command = [*mpirun(self.folder), "-n", "1", *program]
        if workers:
            command += [":", "-n", str(workers), "--wdir", str(self.folder / "elsewhere")]
            command += [*before_worker, *program]
        return self.begin(command)

    def begin(self, command):
        pipes = {name: subprocess.PIPE for name in ("stdin", "stdout", "stderr")}
        process = self.enterContext(subprocess.Popen(command, text=True, **pipes))
        self.addCleanup(process.terminate)
        return process

    def alone(self, words, program="unroll"):
        command = [*unprivileged(self.folder), "LSAN_OPTIONS=", f"./{program}"]
        return self.begin([*command, *map(str, words)])

    def outcome(self, process, stdin=""):
        output, errors = process.communicate(stdin, timeout=TIMEOUT)
        return process.returncode, output, errors

    def same(self, *words, code=0, stdin="", workers=2):
        """What a cluster prints, which must be what one machine does."""
        got = self.outcome(self.launch(words, workers), stdin)
        self.assertEqual(got, self.outcome(self.alone([*words, "--threads", 1]), stdin))
        self.assertEqual(got[0], code, got[2])
        return got[1]

    def test_find_lists_matches_in_order_up_to_the_limit(self):
        words = ["find", "game.roll", "slow(7) == 2", *SLOWLY, "--show", "roll(100)"]
        lines = self.same(*words, "--limit", 12000).splitlines()
        toys = [(seed, Toy(seed)) for seed in SEEDS]
        rows = [[str(seed), str(toy.roll(100))] for seed, toy in toys if toy.roll(7) == 2]
        self.assertEqual([line.split() for line in lines[1:-2]], rows[:12000])

    def test_best_ranks_dense_matches(self):
        words = ["find", "game.roll", "slow(4) > 0", *SLOWLY, "--best", "roll(5000)", "--json"]
        answer = json.loads(self.same(*words))
        toys = [(seed, Toy(seed)) for seed in SEEDS]
        ranked = sorted((-toy.roll(5000), seed) for seed, toy in toys if toy.roll(4))
        self.assertEqual([(-s["best"], s["seed"]) for s in answer["solutions"]], ranked[:100])
        self.assertEqual(answer["count"], len(ranked))

    def test_find_over_advances(self):
        words = ["find", "game.roll", "slow(500) == 3", "--seed", 9, "--within", "0..99999"]
        answer = json.loads(self.same(*words, "--budget", 5000, "--limit", 999, "--json"))
        toy = Toy(9)
        expected = [(str(at), toy.s) for at in SEEDS if toy.roll(500) == 3]
        self.assertEqual([(s["advance"], s["after"]["s"]) for s in answer["solutions"]], expected)

    def test_crack_reads_standard_input_and_blames_an_entry(self):
        words = ["crack", "game.roll", "-", "--of", "slow(100)", *SLOWLY, "--json"]
        toys = [Toy(seed) for seed in SEEDS]
        rolls = [f"{toy.roll(100)} {toy.roll(100)}" for toy in toys]
        answer = json.loads(self.same(*words, stdin=rolls[77777]))
        expected = [seed for seed in SEEDS if rolls[seed] == rolls[77777]]
        self.assertEqual([found["seed"] for found in answer["solutions"]], expected)
        answer = json.loads(self.same(*words, stdin=f"{rolls[77777]}\n1\n1\n1\n1", code=1))
        self.assertEqual((answer["count"], answer["complete"]), (0, True))

    def test_candidates_that_use_up_the_budget_are_reported(self):
        words = ["find", "game.roll", "risky(3000) == 30", *SLOWLY, "--json"]
        answer = json.loads(self.same(*words))
        expected = [seed for seed in SEEDS if Toy(seed).roll(3000) == 2]
        self.assertEqual([found["seed"] for found in answer["solutions"]], expected)
        self.assertFalse(answer["complete"])

    def test_odds_count_every_candidate_of_each_case(self):
        words = ["odds", "game.roll", "slow(6)", *SLOWLY, "--given", "roll(3) > 0"]
        answer = json.loads(self.same(*words, "--vs", "bonus=1", "--json"))
        toys = [Toy(seed) for seed in SEEDS]
        counts = Counter(toy.roll(6) for toy in toys if toy.roll(3))
        expected = {value: Fraction(n, sum(counts.values())) for value, n in counts.items()}
        got = {row["value"]: Fraction(row["probability"]) for row in answer["outcomes"]}
        self.assertEqual(got, expected)

    def test_odds_draw_the_same_table_and_tell_of_the_same_stop(self):
        self.assertIn("30", self.same("odds", "game.roll", "60 / slow(4)", *SLOWLY))

    def test_a_shard_is_spread_too(self):
        words = ["find", "game.roll", "slow(900) == 2", *SLOWLY, "--shard", "2/2", "--json"]
        found = [solution["seed"] for solution in json.loads(self.same(*words))["solutions"]]
        self.assertEqual(found, [seed for seed in SEEDS[50_000:] if Toy(seed).roll(900) == 2])

    def test_odds_go_on_from_a_journal_with_holes(self):
        words = ["odds", "game.roll", "slow(6)", *SLOWLY, "--journal", "j", "--json"]
        for shard in ("2/5", "4/5"):
            self.assertEqual(self.outcome(self.launch([*words, "--shard", shard], 1))[0], 0)
        counts = Counter(Toy(seed).roll(6) for seed in SEEDS)
        rows = json.loads(self.same(*words))["outcomes"]
        got = {row["value"]: Fraction(row["probability"]) * len(SEEDS) for row in rows}
        self.assertEqual(got, counts)

    def test_rank_0_alone_answers_what_is_not_spread(self):
        self.assertEqual(self.same("find", "toy.roll", "nonsense()", "--seeds", "all", code=2), "")
        got = self.outcome(self.launch(["run", "toy.roll", "next()", "--seed", 5, "-n", 1]))
        self.assertEqual((got[0], got[1].split()[0]), (0, str(Toy(5).next())))

    def test_one_rank_and_no_mpirun(self):
        words = ["find", "toy.roll", f"next() == {Toy(42).next()}", "--seeds", "0..99"]
        output = self.same(*words, workers=0)
        self.assertEqual(output.split()[:2], ["seed", "42"])
        self.assertEqual(self.outcome(self.alone(words, "unroll-mpi")), (0, output, ""))

    def test_a_host_with_no_compiler_joins_in_and_is_named(self):
        bare = ["env", "CC=/no/compiler", f"XDG_CACHE_HOME={self.folder}/bare"]
        code, output, errors = self.outcome(self.launch(LONG, 1, bare))
        self.check_long(code, output, errors)
        self.assertIn("warning: rank 1: ", errors)

    def test_a_host_that_lacks_the_device_ends_the_search_and_is_named(self):
        # Tracing each allocation as far as Open MPI needs makes the driver's compiler take minutes.
        self.set_environment(OCL_ICD_VENDORS="pocl.icd", LSAN_OPTIONS="detect_leaks=0")
        bare = ["env", f"OCL_ICD_VENDORS={self.folder}/elsewhere"]
        code, _, errors = self.outcome(self.launch([*ENDLESS, "--device", 0], 1, bare))
        self.assertEqual(code, 2, errors)
        self.assertIn("error: rank 1: OpenCL finds no device", errors)

    def check_long(self, code, output, errors):
        self.assertEqual(code, 0, errors)
        answer = json.loads(output)
        found = [(s["seed"], s["params"]["bonus"]) for s in answer["solutions"]]
        self.assertEqual(sorted(found), long_matches())
        self.assertEqual(len(found), answer["count"])
        self.assertTrue(answer["complete"])

    def journalled(self):
        """The stretches on record."""
        with contextlib.suppress(FileNotFoundError):
            lines = (self.folder / "j").read_text().split("\n")[:-1]
            return [tuple(map(int, line.split()[1:3])) for line in lines if line[:5] == "done "]
        return []

    def done(self):
        return sum(last - first + 1 for first, last in self.journalled())

    def wait_until(self, holds, launcher):
        deadline = time.monotonic() + TIMEOUT
        while not holds():
            self.assertIsNone(launcher.poll())
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)

    def kill_in_mid_search(self, victim, workers):
        before = self.done()
        launcher = self.launch(LONG, workers)
        self.wait_until(lambda: self.done() > before + 2**28, launcher)
        os.kill(ranks_of(launcher)[victim], signal.SIGKILL)
        self.assertNotEqual(self.outcome(launcher)[0], 0)
        self.assertLess(self.done(), 2**34)

    def test_the_same_command_goes_on_after_ranks_are_killed(self):
        self.kill_in_mid_search(victim=0, workers=1)
        self.kill_in_mid_search(victim=1, workers=2)
        shutil.copy(self.folder / "j", self.folder / "saved")
        self.check_long(*self.outcome(self.launch(LONG, workers=3)))
        self.assertEqual(self.done(), 2**34)
        shutil.copyfile(self.folder / "saved", self.folder / "j")
        self.check_long(*self.outcome(self.alone(LONG)))

    def test_ranges_past_a_stalled_worker_are_journalled_and_ctrl_c_ends_the_job(self):
        self.set_environment(OMPI_MCA_odls_base_sigkill_timeout="3")  # For a busy machine.
        launcher = self.launch([*ENDLESS, "--journal", "j"], workers=1)

        def has_hole():
            return self.journalled() and max(self.journalled())[1] + 1 > self.done()

        self.wait_until(has_hole, launcher)
        worker = ranks_of(launcher)[1]
        os.kill(worker, signal.SIGSTOP)
        before = self.done()
        self.wait_until(lambda: self.done() > 2 * before and has_hole(), launcher)
        launcher.send_signal(signal.SIGINT)
        code, output, errors = self.outcome(launcher)
        self.assertNotEqual(code, 0)
        self.assertEqual(output.split(), ["seed", "0"])
        self.assertIn("go on from the journal 'j'", errors)
