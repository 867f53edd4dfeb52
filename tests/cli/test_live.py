"""`crack --live`, through a pipe and a terminal. Expected figures come from brute force."""

import fcntl
import os
import pty
import select
import termios
import time
from collections import Counter

import toy
from harness import TIMEOUT, CliTest, java_bits

SEEDS = range(3000)
DICE = ("crack", "toy.roll", "--live", "--of", "roll(6)", "--seeds", "0..2999")
# A sweep of 2^64 states: only Ctrl-C ends it.
ENDLESS = """
state u64 s;
u64 next() { s = (s ^ s >> 29) * 0xbf58476d1ce4e5b9 + 1; return s ^ s * s >> 7; }
"""


def rolls(seed, count):
    game = toy.Toy(seed)
    return [game.roll(6) for _ in range(count)]


STREAMS = [rolls(seed, 30) for seed in SEEDS]
TRUTH = STREAMS[1234]


def next_values(seen):
    """What each seed that fits gives next. An entry is a value, or a set of values."""
    allowed = [{entry} if isinstance(entry, int) else entry for entry in seen]
    fits = (s for s in STREAMS if all(v in a for v, a in zip(s, allowed)))
    return Counter(stream[len(seen)] for stream in fits)


def typed(*lines):
    return "".join(f"{line}\n" for line in lines).encode()


class LiveTest(CliTest):
    def setUp(self):
        super().setUp()
        self.write("toy.roll", toy.MODEL)


class Pipe(LiveTest):
    def records(self, *lines, words=DICE, code=0):
        return self.answer(*words, stdin=typed(*lines), code=code)["records"]

    def check(self, record, seen):
        expected = next_values(seen)
        total = sum(expected.values())
        self.assertEqual(record["count"], total)
        self.assertTrue(record["complete"])
        counts = [(share["value"], share["count"]) for share in record["likeliest"]]
        self.assertEqual(counts, sorted(expected.items(), key=lambda p: (-p[1], p[0])))
        for share in record["likeliest"]:
            self.assertAlmostEqual(share["share"], share["count"] / total, places=5)

    def test_counts_and_shares_after_each_entry(self):
        records = self.records(*TRUTH[:12])
        self.assertEqual([r["entry"] for r in records], list(range(1, 13)))
        for count, record in enumerate(records, 1):
            self.check(record, TRUTH[:count])
            self.assertEqual(record["method"] == "filter", count > 1)
        self.assertEqual(records[-1]["status"], "locked")
        self.assertEqual(records[-1]["next"], TRUTH[12:22])
        self.assertTrue(records[-1]["as_predicted"])

    def test_unseen_values_ranges_and_skips(self):
        faces = set(range(6))
        records = self.records("1..4 ?", "", "# a note", "skip 1", "!2")
        self.assertEqual([r["text"] for r in records], ["1..4", "?", "skip 1", "!2"])
        self.check(records[-1], [{1, 2, 3, 4}, faces, faces, faces - {2}])

    def test_undo_brings_candidates_back(self):
        records = self.records(*TRUTH[:5], "undo", "undo 2", 0, "undo 3", 5)
        self.check(records[5], TRUTH[:4])
        self.assertEqual(records[6]["removed"], [str(v) for v in TRUTH[2:4]])
        self.check(records[6], TRUTH[:2])
        self.check(records[7], TRUTH[:2] + [0])
        self.assertEqual(records[8]["status"], "empty")
        self.check(records[9], [5])

    def test_a_line_that_cannot_be_read_adds_nothing(self):
        lines = ["undo", 3, "4 fiev", "undo 2", "fix 1", "fix 1 2 2", "5\0 1", 1]
        records = self.records(*lines)
        self.assertEqual([r["action"] for r in records].count("reject"), 6)
        self.check(records[-1], [3, 1])
        errors = self.unroll(*DICE, stdin=typed(*lines)).stderr
        self.assertIn("<stdin>:3:3: error: 'fiev'", errors)

    def test_an_entry_that_nothing_fits_is_named_and_undone(self):
        wrong = (TRUTH[10] + 1) % 6
        records = self.records(*TRUTH[:10], wrong, TRUTH[11], "undo 2")
        self.assertEqual(records[10]["predicted"], TRUTH[10])
        self.assertFalse(records[10]["as_predicted"])
        self.assertEqual([r.get("culprit") for r in records[9:]], [None, 11, 11, None])
        self.check(records[-1], TRUTH[:10])
        self.unroll(*DICE, stdin=typed(*TRUTH[:10], wrong), code=1)

    def test_fix_changes_an_early_entry(self):
        records = self.records((TRUTH[0] + 1) % 6, *TRUTH[1:12], f"fix 1 {TRUTH[0]}")
        self.assertEqual(records[-2]["status"], "failed")
        self.check(records[-1], TRUTH[:12])

    def test_a_gap_after_locking_on(self):
        lines = typed(*TRUTH[:10], "skip 0..5", *TRUTH[13:20])
        answer = self.answer(*DICE, stdin=lines)
        shares = {s["value"]: s["count"] for s in answer["records"][10]["likeliest"]}
        self.assertEqual(shares, Counter(TRUTH[10:16]))
        self.assertEqual([s["gaps"] for s in answer["solutions"]], [[3]])

    def test_events_and_what_is_saved(self):
        words = ("crack", "toy.roll", "--seeds", "0..2999", "--predict", "roll(6)")
        lines = ["roll(6) > 2", "2 x roll(6) < 4 # twice", "nope()", "save seen.txt"]
        live = (*words, "--live", "--saw", "roll(6)")
        expected = [set(range(6)), {3, 4, 5}, {0, 1, 2, 3}, {0, 1, 2, 3}]
        self.check(self.records(*lines, words=live)[3], expected)
        count = sum(next_values(expected).values())
        self.assertEqual(self.answer(*words, "seen.txt")["count"], count)

    def test_save_spares_a_file_from_elsewhere(self):
        path = self.folder / self.write("old.txt", "mine")
        done = self.unroll(*DICE, stdin=typed("1 2", "save old.txt"), code=2)
        self.assertIn("cannot write 'old.txt'", done.stderr)
        self.assertEqual(path.read_text(), "mine")
        self.unroll(*DICE, stdin=typed("1 2", "save! old.txt", 3, "save old.txt"))
        self.assertEqual(path.read_text(), "1\n2\n3\n")

    def test_advances_and_params(self):
        space = ("--seed", 7, "--within", "0..500", "--unknown", "bonus")
        game = toy.Toy(7, advance=321, bonus=-2)
        lines = typed(*(game.roll(6) for _ in range(10)))
        [found] = self.answer(*DICE[:5], *space, stdin=lines)["solutions"]
        self.assertEqual((found["advance"], found["params"]), ("321", {"bonus": -2}))

    def test_bits_left_until_the_state_is_found(self):
        values = java_bits(42, 8, 20)
        words = ("crack", "java", "--live", "--of", "nextInt(256)")
        records = self.records(*values[:10], words=words)
        self.assertEqual([r["status"] for r in records[:3]], ["open"] * 3)
        self.assertEqual([r["bits_left"] for r in records[:3]], [40, 32, 24])
        self.assertEqual(records[-1]["next"], values[10:])

    def test_an_event_that_sees_merged_bits(self):
        model = "state u16 s; int bit() { s = s * 5 + 1; return s >> 7 & 1; }"
        words = ("crack", self.write("low.roll", model), "--live")
        records = self.records("bit() == 1", "s >= 0x8000", words=words)
        self.assertEqual([r["count"] for r in records], [2**7, 2**14])

    def test_the_end_of_input(self):
        self.assertEqual(self.records(code=3), [])
        self.check(self.answer(*DICE, stdin=b"3\r\n1")["records"][-1], [3, 1])
        self.assertEqual(len(self.records(3, "quit", 1)), 1)


class Terminal(LiveTest):
    def open(self, *words):
        self.set_environment(TERM="xterm")
        self.terminal, end = pty.openpty()
        self.addCleanup(os.close, self.terminal)
        self.screen = ""
        self.process = self.start(
            *words,
            stdin=end,
            stdout=end,
            stderr=end,
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )
        os.close(end)
        self.expect("1> ")

    def expect(self, text):
        deadline = time.monotonic() + TIMEOUT
        while text not in self.screen:
            self.assertLess(time.monotonic(), deadline, self.screen)
            if select.select([self.terminal], [], [], 1)[0]:
                self.screen += os.read(self.terminal, 4096).decode()
        self.screen = self.screen.split(text, 1)[1]

    def press(self, keys, *expected):
        """Waits until the editor has taken the terminal over, as a person would."""
        deadline = time.monotonic() + TIMEOUT
        while termios.tcgetattr(self.terminal)[3] & termios.ICANON:
            self.assertLess(time.monotonic(), deadline, "libedit did not start")
            time.sleep(0.005)
        time.sleep(0.02)
        os.write(self.terminal, keys.encode())
        for text in expected:
            self.expect(text)

    def left(self, *seen):
        return f"{sum(next_values(seen).values())} candidates"

    def test_editing_history_and_leaving(self):
        self.open(*DICE)
        self.press("2\x013 \r", self.left(3, 2), "3> ")  # Ctrl-A goes to the start.
        self.press("undo 2\r", "Took back entry 2: 2", "1> ")
        self.press("\x1b[A\x1b[A\r", self.left(3, 2), "3> ")
        self.press("\x04", "not saved", "3 2")
        self.assertEqual(self.process.wait(TIMEOUT), 0)

    def test_ctrl_c_ends_a_search_or_a_line_but_not_the_session(self):
        self.open("crack", self.write("e.roll", ENDLESS), "--live", "--of", "next()")
        self.press("12345\r", "`go` runs it now", "2> ")
        self.press("go\r", "found")
        os.write(self.terminal, b"list\r\x03")  # What is typed ahead survives.
        for text in ("cancelled", "1:  12345\r", "2> "):
            self.expect(text)
        self.press("678", "678")
        self.press("\x03", "Ctrl-D leaves", "2> ")
        self.press("list\r", "1:  12345\r", "2> ")
        self.press("quit\r", "not saved")
        self.assertEqual(self.process.wait(TIMEOUT), 130)
