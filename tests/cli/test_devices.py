"""`unroll devices` and --device, on PoCL. Answers are held to the CPU's and to brute force."""

import os
import re
import signal
import tempfile
import time
from collections import Counter
from fractions import Fraction

import toy
from harness import BINARY, JAVA_MULTIPLIER, CliTest, java_state
from toy import Toy

MOCK_FOLDER = str(BINARY.parent / "tests" / "mock_opencl")
DRIVER_LEAKS = "leak:libpocl\nleak:libLLVM\nleak:libclang-cpp\n"
MODEL = (
    toy.MODEL
    + """
u32 pair() { return next() + next(); }
double unit() { return next() / 4294967296.0; }
int hash(int x, int y) { seed(x * 1000 + y); return roll(5); }
"""
)
TOY_MULTIPLIER = 0x2C1B3C6D
FIVE_ROLLS = " && ".join(["roll(6) == 2"] * 5)
RARE = ["find", "toy.roll", "pair() == 123456789", "--seeds", "0..2^20"]
DIE = ["odds", "toy.roll", "roll(6)", "--seeds", "0..99999"]


def five_twos(generator):
    return all(generator.roll(6) == 2 for _ in range(5))


def pair(seed):
    generator = Toy(seed)
    return (generator.next() + generator.next()) % 2**32


def numbers(answer, key):
    return [int(solution[key]) for solution in answer["solutions"]]


def chances(answer):
    return {row["value"]: Fraction(row["probability"]) for row in answer["outcomes"]}


def shares(values):
    return {value: Fraction(count, len(values)) for value, count in Counter(values).items()}


def is_slime(world_seed, x, z):
    """For chunks so near that no int overflows, and a first draw that is not retried."""
    mixed = world_seed + x * x * 4987142 + x * 5947611 + z * z * 4392871 + z * 389711
    state = (mixed ^ 987234911 ^ JAVA_MULTIPLIER) * JAVA_MULTIPLIER + 11
    return (state % 2**48 >> 17) % 10 == 0


def slime_chunks(world_seed):
    near = range(-19, 20, 3)
    return [(x, z) for x in near for z in near if is_slime(world_seed, x, z)]


def slime_crack(world_seed, bits):
    seen = "\n".join(f"slime({x}, {z})" for x, z in slime_chunks(world_seed))
    return ["crack", "minecraft", "--saw", seen, "--unknown", f"world_seed=0..2^{bits}-1"]


class DeviceTest(CliTest):
    @classmethod
    def setUpClass(cls):
        cls.pocl_cache = tempfile.TemporaryDirectory()
        cls.addClassCleanup(cls.pocl_cache.cleanup)

    def setUp(self):
        super().setUp()
        self.write("toy.roll", MODEL)
        leaks = self.folder / self.write("leaks.txt", DRIVER_LEAKS)
        self.set_environment(
            OCL_ICD_VENDORS="pocl.icd",  # Whatever other drivers this machine has.
            POCL_CACHE_DIR=self.pocl_cache.name,
            LSAN_OPTIONS=f"suppressions={leaks}:print_suppressions=0",
        )

    def mock(self, fault, **settings):
        self.set_environment(LD_LIBRARY_PATH=MOCK_FOLDER, MOCK_FAULT=fault, **settings)

    def on_device(self, *words, device=0):
        """The device's answer, which must be the CPU's."""
        there = self.answer(*words, "--device", device)
        here = self.answer(*words)
        name = self.answer("devices")["devices"][device]["name"]
        self.assertEqual(there.pop("device"), name)
        here.pop("method", None)
        self.method = there.pop("method", None)
        self.assertEqual(there, here)
        return there

    def on_cpu_instead(self, *words, saying, device=0):
        self.assertRegex(
            self.unroll(*words, "--device", device).stderr, f"runs on the CPU.*{saying}"
        )
        answer = self.answer(*words, "--device", device)
        self.assertIsNone(answer["device"])
        return answer


class Choosing(DeviceTest):
    def test_devices_are_numbered_from_0(self):
        self.set_environment(POCL_DEVICES="pthread basic")
        devices = self.answer("devices")["devices"]
        self.assertEqual([(d["number"], d["kind"]) for d in devices], [(0, "cpu"), (1, "cpu")])
        self.assertEqual(devices[0]["platform"], "Portable Computing Language")
        self.assertTrue(devices[0]["floats"]["double"])
        self.assertIn(f"\n1  {devices[1]['name']}\n", self.unroll("devices").stdout)

    def test_with_no_driver_a_device_is_an_error(self):
        (self.folder / "vendors").mkdir()
        self.set_environment(OCL_ICD_VENDORS=str(self.folder / "vendors"))
        self.assertEqual(self.answer("devices")["devices"], [])
        self.assertIn("finds no device", self.unroll("devices").stderr)
        self.refused(*RARE, "--device", "gpu", saying="finds no device")
        self.refused(*DIE, "--device", 0, saying="finds no device")

    def test_with_no_loader_a_device_is_an_error(self):
        self.write("libOpenCL.so.1", "")
        self.set_environment(LD_LIBRARY_PATH=str(self.folder))
        self.assertIn("libOpenCL.so.1 cannot be loaded", self.unroll("devices").stderr)
        self.refused(*RARE, "--device", "gpu", saying="libOpenCL.so.1 cannot be loaded")
        self.assertIsNone(self.answer(*DIE, "--device", "cpu")["device"])

    def test_opencl_is_loaded_only_when_asked_for(self):
        self.set_environment(LD_DEBUG="files")
        self.assertIn("libOpenCL", self.unroll("devices").stderr)
        self.assertNotIn("libOpenCL", self.unroll(*DIE).stderr)
        self.assertNotIn("libOpenCL", self.unroll(*RARE, "--device", "cpu", code=1).stderr)

    def test_bad_names(self):
        self.refused(*RARE, "--device", "fast", saying="must be gpu, cpu or a number")
        self.refused(*RARE, "--device", "-1", saying="must be gpu, cpu or a number")
        self.refused(*RARE, "--device", 1, saying="there is no device 1; the last is 0")
        live = ["crack", "java", "--of", "nextInt(6)", "--live"]
        self.assertIn("--live", self.unroll(*live, "--device", 0, code=2).stderr)

    def test_gpu_takes_another_device_with_a_warning(self):
        self.assertIn("there is no GPU", self.unroll(*DIE, "--device", "gpu").stderr)
        self.assertEqual(self.unroll(*DIE, "--device", 0).stderr, "")

    def test_gpu_takes_the_gpu(self):
        self.mock("gpu", POCL_DEVICES="basic pthread")
        done = self.unroll(*RARE, "--device", "gpu", "--explain", code=1)
        self.assertIn("Device     Mock GPU\n", done.stdout)
        self.assertNotIn("warning", done.stderr)


class Searching(DeviceTest):
    def test_seeds(self):
        answer = self.on_device("find", "toy.roll", FIVE_ROLLS, "--seeds", "-9000..90000")
        expected = [seed for seed in range(-9000, 90001) if five_twos(Toy(seed))]
        self.assertEqual(numbers(answer, "seed"), expected)
        self.assertEqual((self.method, answer["complete"]), ("sweep", True))

    def test_a_tiny_range_uses_the_device_too(self):
        answer = self.on_device("find", "toy.roll", "roll(3) == 1", "--seeds", "5..24")
        self.assertEqual(numbers(answer, "seed"), [s for s in range(5, 25) if Toy(s).roll(3) == 1])

    def test_dense_matches_are_all_kept(self):
        words = ["find", "toy.roll", "roll(4) == 1", "--seeds", "0..299999"]
        expected = [seed for seed in range(300000) if Toy(seed).roll(4) == 1]
        self.assertEqual(numbers(self.on_device(*words, "--limit", 10**6), "seed"), expected)
        self.assertEqual(numbers(self.on_device(*words, "--limit", 7), "seed"), expected[:7])

    def test_common_matches_end_a_huge_search(self):
        answer = self.on_device("find", "java", "nextInt(2) == 0", "--seeds", "0..2^48")
        expected = [seed for seed in range(9999) if java_state(seed, 1) >> 47 == 0]
        self.assertEqual(numbers(answer, "seed"), expected[:100])

    def test_a_crowd_of_matches_that_no_estimate_foresaw(self):
        self.write("plain.roll", "param u32 p = 0;")
        words = ["find", "plain.roll", "p / 200000 == 150", "--unknown", "p=0..2^25"]
        self.mock("gpu")
        answer = self.on_device(*words, "--limit", 10**6)
        found = [solution["params"]["p"] for solution in answer["solutions"]]
        self.assertTrue(found == list(range(30000000, 30200000)))

    def test_seeds_and_advances(self):
        words = ["--seeds", "1..3", "--within", "0..29999"]
        answer = self.on_device("find", "toy.roll", FIVE_ROLLS, *words)
        expected = []
        for seed in (1, 2, 3):
            walker, copy = Toy(seed), Toy(seed)
            for advance in range(30000):
                copy.s = walker.s
                expected += [(seed, advance)] * five_twos(copy)
                walker.step()
        self.assertEqual(list(zip(numbers(answer, "seed"), numbers(answer, "advance"))), expected)

    def test_crack_seeds_and_params(self):
        truth = Toy(12345, bonus=1)
        seen = [truth.roll(10) for _ in range(4)]
        words = ["--saw", " ".join(map(str, seen)), "--seeds", "0..19999", "--unknown", "bonus"]
        answer = self.on_device("crack", "toy.roll", "--of", "roll(10)", *words)
        expected = [
            (bonus, seed)
            for bonus in range(-3, 4)
            for seed, generator in ((seed, Toy(seed, bonus=bonus)) for seed in range(20000))
            if all(generator.roll(10) == value for value in seen)
        ]
        self.assertIn((1, 12345), expected)
        found = [(s["params"]["bonus"], s["seed"]) for s in answer["solutions"]]
        self.assertEqual(found, expected)

    def test_floats(self):
        condition = "sqrt(unit()) * unit() > 0.97"
        answer = self.on_device("find", "toy.roll", condition, "--seeds", "0..49999")
        generators = map(Toy, range(50000))
        holds = [(g.next() / 2**32) ** 0.5 * (g.next() / 2**32) > 0.97 for g in generators]
        self.assertEqual(numbers(answer, "seed"), [seed for seed in range(50000) if holds[seed]])

    def test_low_bits(self):
        planted = 0x9E3779B97F
        answer = self.on_device(*slime_crack(planted, 40))
        self.assertEqual(self.method, "low-bits")
        found = [int(solution["params"]["world_seed"]) for solution in answer["solutions"]]
        self.assertIn(planted, found)
        for seed in found:
            self.assertTrue(all(is_slime(seed, x, z) for x, z in slime_chunks(planted)))

    def test_a_solver_needs_no_device(self):
        seen = " ".join(str(java_state(7, steps) >> 18) for steps in (1, 2, 3))
        words = ["crack", "java", "--of", "next(30)", "--saw", seen]
        answer = self.on_cpu_instead(*words, saying="needs no sweep")
        self.assertEqual([s["state"]["seed"] for s in answer["solutions"]], [str(java_state(7))])

    def test_what_a_device_cannot_compute_runs_on_the_cpu(self):
        words = ["find", "toy.roll", "sin(next()) > 0.9999", "--seeds", "0..9999"]
        answer = self.on_cpu_instead(*words, saying="sin")
        self.assertEqual(answer["solutions"], self.answer(*words)["solutions"])

    def test_a_card_with_many_lanes_and_no_doubles(self):
        self.mock("gpu")
        planted = 3000017
        condition = f"pair() == {pair(planted)}U && sqrt(unit()) >= 0"
        answer = self.on_device("find", "toy.roll", condition, "--seeds", "0..2^24")
        self.assertEqual(numbers(answer, "seed"), [planted])
        self.on_cpu_instead("odds", "toy.roll", "sqrt(unit())", "--seeds", "0..9", saying="double")

    def test_the_planner_knows_the_speed_of_a_device(self):
        def estimate():
            words = ["find", "toy.roll", FIVE_ROLLS, "--seeds", "all", "--within", "0..2^20"]
            words += ["--best", "s", "--explain", "--threads", 1, "--device", 0]
            answer = self.answer(*words, code=3)
            self.assertIn("would take", answer["error"]["message"])
            costs = answer["explain"]["costs"]
            return next(cost["seconds"] for cost in costs if cost["method"] == "sweep")

        on_pocl = estimate()
        self.mock("gpu")
        self.assertLess(estimate(), on_pocl / 10)

    def test_an_interrupted_search_goes_on_with_another_device(self):
        planted = [5, 2**31 - 5]
        condition = " || ".join(f"v == {pair(seed)}U" for seed in planted)
        self.write("two.roll", MODEL + f"bool fits() {{ u32 v = pair(); return {condition}; }}")
        words = ["find", "two.roll", "fits()", "--seeds", "0..2^31-1", "--journal", "log"]
        process = self.start(*words, "--device", 0)
        while not re.match(rb" *5\b", line := process.stdout.readline()):
            self.assertTrue(line)
        time.sleep(0.1)
        os.kill(process.pid, signal.SIGINT)
        self.assertEqual(process.wait(), 130)
        found = numbers(self.answer(*words), "seed")
        self.assertLessEqual(set(planted), set(found))
        self.assertEqual({pair(seed) for seed in found}, set(map(pair, planted)))


class Counting(DeviceTest):
    def test_odds(self):
        rolls = [Toy(seed).roll(6) for seed in range(100000)]
        self.assertEqual(chances(self.on_device(*DIE)), shares(rolls))

    def test_odds_with_wide_values_a_condition_and_errors(self):
        words = ["odds", "toy.roll", "60000 / roll(7)", "--given", "roll(2) == 0"]
        answer = self.on_device(*words, "--seed", 3, "--within", "0..19999")
        rolls, walker, copy = [], Toy(3), Toy(3)
        for _ in range(20000):
            copy.s = walker.s
            rolls += [copy.roll(7)] if copy.roll(2) == 0 else []
            walker.step()
        expected = shares([60000 // roll if roll else None for roll in rolls])
        self.assertEqual(Fraction(answer["error_mass"]), expected.pop(None))
        self.assertEqual(chances(answer), expected)

    def test_map(self):
        words = ["map", "toy.roll", "hash(x, y)", "--x", "-70..80", "--y", "-3..96", "--seed", 0]
        rows = [[Toy(x * 1000 + y).roll(5) for x in range(-70, 81)] for y in range(-3, 97)]
        self.assertEqual(self.on_device(*words, "--densest", "5x5")["rows"], rows)

    def test_ideal_odds_need_no_device(self):
        self.on_cpu_instead("odds", "java", "nextInt(6)", saying="needs no sweep")


class Refusing(DeviceTest):
    def assert_fails(self, *words, saying="is refused: it disagrees with the interpreter"):
        answer = self.answer(*words, "--device", 0, code=2)
        self.assertIn(saying, answer["error"]["message"])
        self.assertFalse(answer.get("complete") or answer.get("outcomes") or answer.get("rows"))

    def test_a_mock_with_no_fault_is_trusted(self):
        self.mock("none")
        answer = self.answer(*RARE, "--device", 0, code=1)
        self.assertTrue(answer["complete"] and answer["device"])

    def test_a_device_that_finds_nothing(self):
        self.mock("silent")
        self.assert_fails(*RARE)
        self.assert_fails(*slime_crack(0x9E3779B97F, 40))

    def test_a_device_that_garbles_inputs(self):
        self.mock("inputs")
        self.assert_fails(*RARE)
        self.assert_fails(*DIE)
        self.assert_fails("map", "toy.roll", "hash(x, y)", "--x", "0..99", "--y", "0..99")

    def test_a_device_that_miscompiles_the_model(self):
        self.mock("constant", MOCK_CONSTANT=f"{TOY_MULTIPLIER:x}")
        self.assert_fails(*RARE)
        self.assert_fails(*DIE)

    def test_a_driver_that_cannot_compile(self):
        self.mock("compiler")
        self.assert_fails(*RARE, saying="failed to compile a kernel")
        self.assert_fails(*DIE, saying="failed to compile a kernel")

    def test_a_device_that_is_lost_in_mid_search(self):
        self.mock("lost", MOCK_LAUNCHES="12")
        self.assert_fails(*RARE[:-1], "0..2^30", saying="failed to start a kernel")
        self.assert_fails(*DIE[:-1], "0..2^28", saying="failed to start a kernel")
