"""Searches that take a while: the progress bar, Ctrl-C, and going on from a journal."""

import contextlib
import json
import os
import pty
import random
import re
import select
import signal
import subprocess
import time

from harness import TIMEOUT, CliTest
from toy import MODEL, seed_giving

BAR = rb"\[[#-]+\] +\d+%  [\d.]+ \w?/s  \d+ found  \S+ \w+ left"


def read_until(descriptor, pattern):
    """What arrives until `pattern` does, or else until the other end closes."""
    text = b""
    deadline = time.monotonic() + TIMEOUT
    while not (pattern and re.search(pattern, text)):
        if not select.select([descriptor], [], [], max(deadline - time.monotonic(), 0))[0]:
            raise TimeoutError(text[-200:])
        piece = b""
        with contextlib.suppress(OSError):  # How a terminal says that it has closed.
            piece = os.read(descriptor, 4096)
        if not piece:
            break
        text += piece
    return text


def on_screen(text):
    """The lines that a terminal is left showing."""
    lines = []
    for line in text.decode().split("\n"):
        shown = ""
        for piece in line.split("\r"):
            shown = piece + shown[len(piece) :]
        lines.append(shown.rstrip())
    return lines


class LongSearchTest(CliTest):
    def setUp(self):
        super().setUp()
        self.set_environment(NO_COLOR="1")
        self.write("toy.roll", MODEL)
        self.model = self.write("game.roll", 'use "toy.roll";')

    def endless(self):
        """A search whose only early match is its first candidate."""
        model = self.write("wide.roll", "state u64 s; u64 f() { return s * rotl(s, 23) + s; }")
        return ["find", model, "f() == 0", "--seeds", "0..2^56", "--force", "--threads", 1]

    def on_terminal(self, *words):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        process = self.start(*words, stdout=theirs, stderr=theirs)
        os.close(theirs)
        return process, ours

    def test_a_terminal_gets_a_bar_that_leaves_no_trace(self):
        process, terminal = self.on_terminal(*self.endless(), "--journal", "j")
        text = read_until(terminal, rb"(?s) 0\r\n.*" + BAR)
        self.assertRegex(text, BAR)
        process.send_signal(signal.SIGINT)
        text += read_until(terminal, None)
        self.assertEqual(process.wait(TIMEOUT), 130)
        hint = "hint: run the same command again to go on from the journal 'j'"
        lines = [line.strip() for line in on_screen(text)]
        self.assertEqual(lines, ["seed", "0", "unroll: error: interrupted", hint, ""])

    def test_a_pipe_gets_rows_as_they_are_found_and_no_bar(self):
        process = self.start(*self.endless())
        self.assertEqual(read_until(process.stdout.fileno(), rb" 0\n").split(), [b"seed", b"0"])
        time.sleep(0.7)  # Past the delay before a bar.
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.communicate(timeout=TIMEOUT)[1], b"unroll: error: interrupted\n")
        self.assertEqual(process.returncode, 130)

    def test_interrupted_json_is_whole(self):
        process = self.start(*self.endless(), "--json")
        text = read_until(process.stdout.fileno(), rb'"after"')
        for _ in range(100):
            process.send_signal(signal.SIGINT)
        answer = json.loads(text + process.communicate(timeout=TIMEOUT)[0])
        self.assertEqual([found["seed"] for found in answer["solutions"]], ["0"])
        self.assertEqual((answer["complete"], answer["error"]["kind"]), (False, "cancelled"))

    def kill_and_resume(self, words, last, below):
        """Stops the search at random moments, each later than the last, until it gets through."""
        choice = random.Random(last)
        words = [*words, "--seeds", f"0..{last}", "--journal", "j", "--limit", 9999]
        wait, codes = 0.01, []
        while 0 not in codes:
            process = self.start(
                *words, "--threads", choice.randint(1, 3), stdout=subprocess.DEVNULL
            )
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(choice.uniform(wait / 2, wait))
            process.send_signal(choice.choice([signal.SIGKILL, signal.SIGINT]))
            errors = process.communicate(timeout=TIMEOUT)[1]
            self.assertIn(process.returncode, (0, 130, -signal.SIGKILL, -signal.SIGINT), errors)
            codes.append(process.returncode)
            wait *= 1.5
        self.assertGreater(len(codes), 1)
        expected = sorted(seed for seed in map(seed_giving, range(below)) if 0 <= seed <= last)
        answer = self.answer(*words)
        self.assertEqual([found["seed"] for found in answer["solutions"]], expected)
        self.assertEqual((answer["count"], answer["complete"]), (len(expected), True))

    def test_find_goes_on_after_being_killed(self):
        self.kill_and_resume(["find", self.model, "next() < 3000"], 2**29 - 5, 3000)

    def test_crack_goes_on_after_being_killed(self):
        self.kill_and_resume(["crack", self.model, "--saw", "next() < 3000"], 2**29 - 7, 3000)

    def test_the_interpreter_goes_on_after_being_killed(self):
        self.set_environment(CC="/nonexistent")
        self.kill_and_resume(["find", self.model, "next() < 200000"], 300007, 200000)

    def test_only_a_scan_is_said_to_go_on_from_its_journal(self):
        source = "state u128 s; int f() { s = s * 0xDA942042E4DD58B5 + 1; return s >> 127; }"
        bits = " ".join(f"{random.Random(1).getrandbits(140):0140b}")
        words = ["crack", self.write("m.roll", source), "--of", "f()", "--saw", bits]
        process = self.start(*words, "--journal", "j", "--force", "--threads", 1)
        deadline = time.monotonic() + TIMEOUT
        while not (self.folder / "j").exists() and time.monotonic() < deadline:
            time.sleep(0.001)
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.communicate(timeout=TIMEOUT)[1], b"unroll: error: interrupted\n")

    def test_a_journal_of_another_search_is_refused_and_untouched(self):
        words = ["find", self.model, "roll(9) == 1", "--seeds", "0..99", "--journal", "j"]
        first = self.answer(*words)["solutions"]
        kept = (self.folder / "j").read_bytes()

        def check_refused(*other):
            self.refused(*other, saying="search")
            self.assertEqual((self.folder / "j").read_bytes(), kept)

        check_refused(*words[:2], "roll(9) == 2", *words[3:])
        check_refused(*words[:4], "0..100", *words[5:])
        for more in ["--set bonus=1", "--within 0..1", "--best next()", "--step next()"]:
            check_refused(*words, *more.split())
        self.write("toy.roll", MODEL.replace("1664525", "69069"))
        check_refused(*words)
        self.write("toy.roll", MODEL)
        self.assertEqual(self.answer(*words, "--threads", 3)["solutions"], first)

    def test_a_file_that_is_no_journal_is_untouched(self):
        words = ["find", self.model, "true", "--seeds", "0..9", "--journal", "toy.roll"]
        self.refused(*words, saying="journal")
        solved = ["crack", "java", "--saw", "12 x nextFloat() > 0.9f"]
        self.refused(*solved, *words[-2:], saying="journal")
        self.assertEqual((self.folder / "toy.roll").read_text(), MODEL)
