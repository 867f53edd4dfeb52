"""Runs the real binary, named by $UNROLL, in a fresh folder for each test."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from unittest import mock

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("UNROLL", ROOT / "build" / "unroll")).resolve()
TIMEOUT = 300

JAVA_MULTIPLIER = 0x5DEECE66D


def java_state(seed, steps=0):
    """java.util.Random's state, by the formulas in its documentation."""
    state = (seed ^ JAVA_MULTIPLIER) % 2**48
    for _ in range(steps):
        state = (state * JAVA_MULTIPLIER + 11) % 2**48
    return state


def java_bits(seed, bits, count):
    return [java_state(seed, i + 1) >> (48 - bits) for i in range(count)]


def refuse_constant(name):
    raise ValueError(f"{name} is not JSON")


class CliTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.set_environment(XDG_CACHE_HOME=str(self.folder / "cache"))

    def set_environment(self, **variables):
        patch = mock.patch.dict(os.environ, variables)
        patch.start()
        self.addCleanup(patch.stop)

    def start(self, *words, **options):
        """A running process, which ends with the test at the latest."""
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        process = subprocess.Popen(
            [BINARY, *map(str, words)], cwd=self.folder, **{**streams, **options}
        )
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def write(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8")
        return name

    def unroll(self, *words, code=0, stdin=b"", **options):
        """Checks the exit code, and gives the finished process with its output as text."""
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        done = subprocess.run(
            [BINARY, *map(str, words)],
            cwd=self.folder,
            input=stdin,
            timeout=TIMEOUT,
            **{**streams, **options},
        )
        done.stdout = (done.stdout or b"").decode()
        done.stderr = (done.stderr or b"").decode(errors="replace")
        self.assertEqual(done.returncode, code, f"{words}: {done.stderr}")
        return done

    def answer(self, *words, **options):
        """The JSON document, which has `error` exactly when the command fails."""
        done = self.unroll(*words, "--json", **options)
        answer = json.loads(done.stdout, parse_constant=refuse_constant)
        self.assertIn("version", answer)
        self.assertEqual("error" in answer, done.returncode != 0)
        return answer

    def refused(self, *words, saying, code=2):
        """Checks that both stderr and the JSON's error hold `saying`."""
        self.assertIn(saying, self.unroll(*words, code=code).stderr)
        error = self.answer(*words, code=code)["error"]
        self.assertIn(saying, f"{error['message']} {error.get('hint')}")
