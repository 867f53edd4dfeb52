"""Tests the benchmark harness and the include check. Usage: check_tools.py BUILD_FOLDER"""

import json
import subprocess
import sys
import tempfile
import unittest
from dataclasses import replace
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT))

from bench import xorshift  # noqa: E402
from bench.catalogue import GENERATORS  # noqa: E402
from bench.java_random import JavaRandom  # noqa: E402
from bench.measure import Bench, BenchError, Cost, median, read_numbers  # noqa: E402
from bench.puzzles import blinks, dice, java_state, v8  # noqa: E402
from bench.searches import searches  # noqa: E402
from bench.suites import crack, generators, odds, solvers, sweep  # noqa: E402
from bench.suites import map as maps  # noqa: E402
from bench.table import Row, Target  # noqa: E402

BENCH = Bench(
    Path(sys.argv[1]), repeats=1, peer_repeats=2, cpu_limit=60, peer_cpu_limit=60, only=""
)


def run_python(code, bench=BENCH):
    return bench.compare(bench.peer([sys.executable, "-c", code], "", lambda output: None))[0]


class Measuring(unittest.TestCase):
    def test_counts_the_childs_memory_and_not_its_own(self):
        ballast = b"x" * 200_000_000
        self.assertLess(run_python("pass").megabytes, len(ballast) / 2e6)
        self.assertGreater(run_python("b'x' * 100_000_000").megabytes, 100)

    def test_the_sides_take_turns_and_every_run_is_checked(self):
        for repeats, order in (((3, 3), "ababab"), ((6, 2), "aabaaaba")):
            outputs = []
            sides = [BENCH.peer(["cat"], name, outputs.append) for name in "ab"]
            BENCH.compare(*(replace(side, repeats=n) for side, n in zip(sides, repeats)))
            self.assertEqual("".join(outputs), order)

    def test_a_median_is_a_bound_when_half_the_runs_were_cut_short(self):
        quick, cut = Cost(1, 5), Cost(9, 7, True)
        self.assertEqual(median([quick, cut, quick]), Cost(1, 7))
        self.assertEqual(median([quick, cut]), Cost(5, 7, True))

    def test_the_clock_counts_waiting(self):
        by_clock = replace(BENCH, by_clock=True, peer_repeats=1)
        self.assertGreaterEqual(
            by_clock.once(by_clock.peer(["sleep", "0.1"], "", len)).seconds, 0.1
        )

    def test_a_side_may_time_itself(self):
        def run(code):
            side = BENCH.peer([sys.executable, "-c", code], "", seen.append)
            return BENCH.once(replace(side, times_itself=True))

        seen = []
        self.assertEqual(run("print(12.5); print('rest')").seconds, 12.5)
        self.assertEqual(seen, ["rest\n"])
        with self.assertRaisesRegex(BenchError, "expected seconds"):
            run("print('rest')")

    def test_a_failed_run_has_no_time(self):
        with self.assertRaisesRegex(BenchError, "status 1: why$"):
            run_python("raise SystemExit('why')")

    def test_an_endless_run_is_cut_short(self):
        self.assertTrue(run_python("while True: pass", replace(BENCH, peer_cpu_limit=1)).cut_short)


class Table(unittest.TestCase):
    ROW = Row("work", Cost(0.01234, 8), "peer", Cost(60, 400, True), Target(300, 1, 50))

    def test_prints_a_peer_that_was_cut_short_as_a_bound(self):
        self.assertEqual(
            str(self.ROW),
            "| work | 12.3 ms | 8 MB | peer | > 60 s | 400 MB | > 4,860× "
            "| 300×, < 1 s, < 50 MB | yes |",
        )

    def test_each_limit_can_be_missed(self):
        for target in (Target(ratio=5000), Target(seconds=0.01), Target(megabytes=8)):
            self.assertFalse(replace(self.ROW, target=target).met, target)
        self.assertFalse(replace(self.ROW, ours=Cost(0.01, 8, True)).met)


class CrackSuite(unittest.TestCase):
    def test_draws_as_a_jvm_does(self):
        # OpenJDK 17's jshell, after `var r = new Random(42)`: r.nextInt(n) for each n.
        random = JavaRandom.seeded(42)
        bounds = [8, 7, 1, 100] + [2**30 + 1] * 4
        expected = [5, 5, 0, 84, 662969970, 595021505, 196118093, 969067502]
        self.assertEqual([random.next_int(n) for n in bounds], expected)

    def test_the_scan_finds_each_known_state(self):
        for problem in crack.problems():
            outputs = []
            scan = [BENCH.program("bench/bench_scan"), str(problem.known_state - 500), "1000"]
            BENCH.once(BENCH.peer(scan, problem.draws, outputs.append))
            self.assertEqual(read_numbers(outputs[0]), [problem.known_state], problem.name)

    def test_rejects_wrong_states(self):
        eyes = crack.twelve_eyes()
        state = eyes.known_state
        for states, message in (
            ([], "is missing"),
            ([state], "found 1 states, not 298"),
            ([state] * 298, "listed twice"),
            ([state, state + 1], "does not fit"),
        ):
            with self.assertRaisesRegex(BenchError, message):
                eyes.check_states(states)

    def test_rejects_wrong_predictions_and_incomplete_searches(self):
        problem = crack.droppers(1)

        def check(predictions, complete):
            solution = {"state": {"seed": str(problem.known_state)}, "next": predictions}
            problem.check_unroll(json.dumps({"complete": complete, "solutions": [solution]}))

        check(problem.predictions, True)
        with self.assertRaisesRegex(BenchError, "predictions"):
            check([False] * 256, True)
        with self.assertRaisesRegex(BenchError, "left out too much"):
            check(problem.predictions, False)


class SweepSuite(unittest.TestCase):
    def test_the_loops_find_each_planted_answer(self):
        for search in searches(most_bits=15):
            referee = sweep.Referee(search)
            BENCH.once(sweep.scaled_peer(BENCH, referee, sweep.baseline(BENCH), 15))
            self.assertIn(2**15 - 1, referee.matches, search.name)

    def test_rejects_wrong_matches(self):
        search = replace(searches()[0], fits=lambda match: match % 2 == 1)
        planted = search.sizes.planted
        referee = sweep.Referee(search)
        referee.check([3, planted], planted + 1)
        referee.check([3, planted, planted + 2], planted + 3)
        for found, message in (
            ([3], "planted answer"),
            ([3, 3, planted], "listed twice"),
            ([3, 4, planted], "4 does not fit"),
            ([3, planted, planted + 4], "does not fit"),
            ([planted], "only one of two runs found 3"),
            ([3, 5, planted], "only one of two runs found 5"),
        ):
            with self.assertRaisesRegex(BenchError, message):
                referee.check(found, planted + 1)
        with self.assertRaisesRegex(BenchError, "not complete"):
            referee.check_unroll(json.dumps({"complete": False}), planted + 1)


class MapSuite(unittest.TestCase):
    def test_unroll_and_the_loop_agree(self):
        area = maps.Area(-70, -20, 131, 45)
        bench = replace(BENCH, peer_repeats=1)
        self.assertIn("131 × 45", maps.counted(bench, area, None).work)
        self.assertIn("densest", maps.densest(bench, area).work)

    def test_rejects_a_second_answer(self):
        referee = maps.Referee()
        referee.check([7])
        with self.assertRaisesRegex(BenchError, "an earlier run"):
            referee.check([8])


class SolversSuite(unittest.TestCase):
    def test_xorshift128_gives_marsaglias_values(self):
        # The first outputs from the words that his "Xorshift RNGs" starts with.
        outputs = xorshift.xorshift128([123456789, 362436069, 521288629, 88675123])
        self.assertEqual([next(outputs) for _ in range(3)], [3701687786, 458299110, 2500872618])

    def test_unroll_and_the_python_copies_agree(self):
        for puzzle in (dice(16, 16, 13, stride=1000), v8(5), blinks(480)):
            self.assertFalse(BENCH.once(solvers.unroll(BENCH, puzzle)).cut_short, puzzle.name)

    def test_rejects_wrong_answers(self):
        puzzle, state = dice(14, 16, 13), java_state(16)["seed"]
        puzzle.check_latticg(f"{state}")
        puzzle.check_z3(f"sat ((s0 #x{state:012x}))")
        answer = {"count": 1, "complete": False, "solutions": [{"state": {"seed": state}}]}
        for check, output, message in (
            (puzzle.check_latticg, "", "planted answer is missing"),
            (puzzle.check_latticg, f"{state} {state + 1}", "does not fit"),
            (puzzle.check_z3, f"sat ((s0 #x{state + 1:012x}))", "does not fit"),
            (puzzle.check_z3, "unsat", "expected sat"),
            (puzzle.check_unroll, json.dumps(answer), "left out too much"),
            (puzzle.check_unroll, json.dumps({**answer, "count": 2}), "too many"),
        ):
            with self.assertRaisesRegex(BenchError, message):
                check(output)

    def test_asks_a_ratio_of_the_fastest_peer_that_finished(self):
        puzzle, ours, cut = dice(14, 16, 13), Cost(0.1, 1), Cost(2, 1, True)
        row = solvers.beside_fastest(puzzle, ours, {"A": cut, "B": Cost(1, 1)})
        self.assertEqual((row.peer_name, row.met), ("B (A: > 2 s)", False))
        self.assertTrue(solvers.beside_fastest(puzzle, ours, {"A": cut}).met)


class GeneratorsSuite(unittest.TestCase):
    def test_finds_the_least_that_suffices(self):
        for enough in range(3, 66):
            found = generators.least(
                lambda n: generators.Need(n, "", None) if n >= enough else None, 2, 64
            )
            self.assertEqual(found and found.observations, enough if enough <= 64 else None)

    def test_leaves_out_only_models_with_no_generator_of_their_own(self):
        library = {path.stem for path in (ROOT / "library").glob("*.roll")}
        listed = {generator.model for generator in GENERATORS}
        games = {"civ1", "dice", "galactic_empire", "gandhi", "minecraft", "pokemon_traits"}
        self.assertEqual(library ^ listed, games | {"splitmix_mixer"})


class OddsSuite(unittest.TestCase):
    def test_unroll_and_plain_python_agree(self):
        for problem in odds.PROBLEMS:
            row = odds.measure_odds(replace(BENCH, peer_repeats=1), problem, None)
            self.assertFalse(row.ours.cut_short)

    def test_rejects_other_fractions(self):
        with self.assertRaisesRegex(BenchError, "fractions differ"):
            odds.measure_odds(BENCH, replace(odds.PROBLEMS[0], expr="keep_lowest(4, 6, 3)"), None)

    def test_rejects_other_findings_and_open_questions(self):
        def check(kinds, undecided):
            answer = {"findings": [{"kind": kind} for kind in kinds], "undecided": undecided}
            odds.Audit("", [], {"bias"}).check(json.dumps(answer))

        check(["bias"], [])
        for kinds, undecided in ([], []), (["bias", "index"], []), (["bias"], [{}]):
            with self.assertRaises(BenchError):
                check(kinds, undecided)


class Includes(unittest.TestCase):
    def complaint(self, path, line):
        files = {"include/unroll/a.h": "", "src/base/a.h": "", "src/term/a.h": "", path: line}
        with tempfile.TemporaryDirectory() as project:
            for name, text in files.items():
                Path(project, name).parent.mkdir(parents=True, exist_ok=True)
                Path(project, name).write_text(text)
            command = [sys.executable, ROOT / "scripts/check_includes.py", path]
            done = subprocess.run(command, cwd=project, capture_output=True, text=True)
        self.assertEqual(done.returncode, 1 if done.stderr else 0)
        return done.stderr

    def test_allows_earlier_folders(self):
        for path, line in (
            ("src/solve/lattice/b.c", '#include "term/a.h"'),
            ("src/term/b.c", '#include "a.h"'),
            ("src/cli/b.c", "#include <unroll/a.h>"),
            ("src/base/b.c", "#include <stdio.h>"),
        ):
            self.assertEqual(self.complaint(path, line), "")

    def test_names_an_include_that_points_the_wrong_way(self):
        for path, line in (
            ("src/lang/b.c", '#include "term/a.h"'),
            ("src/base/b.c", '#include "../term/a.h"'),
            ("src/cli/b.c", "#include <base/a.h>"),
            ("include/unroll/b.h", '#include "base/a.h"'),
            ("examples/b.c", '#include "base/a.h"'),
        ):
            self.assertRegex(self.complaint(path, line), f"^{path}:1: .* may not include src/")

    def test_a_new_folder_needs_a_place(self):
        self.assertIn("no place in the order", self.complaint("src/new/b.c", ""))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
