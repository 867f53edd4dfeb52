"""Installs the build that $UNROLL_BUILD names, once, in a temporary folder."""

import atexit
import functools
import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("UNROLL_BUILD", ROOT / "build")).resolve()
SCRATCH = Path(tempfile.mkdtemp(prefix="unroll-package-"))
atexit.register(shutil.rmtree, SCRATCH)
os.environ["XDG_CACHE_HOME"] = str(SCRATCH / "cache")


def run(*command, cwd=SCRATCH, **environment):
    """The output of a command that must succeed."""
    env = {**os.environ, **{name: str(value) for name, value in environment.items()}}
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    if done.returncode != 0:
        raise AssertionError(f"{command} gave {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


@functools.cache
def prefix():
    """Moved after the install, so that any path written into a file is wrong."""
    run("cmake", "--install", BUILD, "--prefix", SCRATCH / "first")
    return (SCRATCH / "first").rename(SCRATCH / "moved")


@functools.cache
def libdir():
    return next(prefix().rglob("libunroll.a")).parent


def ask(command):
    return json.loads(run(prefix() / "bin/unroll", command, "--json"))


def next_lamps():
    """What Java's own generator gave after examples/lamps.txt."""
    lines = (ROOT / "examples/lamps_next.txt").read_text().splitlines()
    return [word == "1" for line in lines if not line.startswith("#") for word in line.split()]


class Case(unittest.TestCase):
    def assert_cracks(self, tree):
        lamps = tree / "share/doc/unroll/examples/lamps.txt"
        words = ["crack", "minecraft", lamps, "--of", "dropper(8) == 7", "--next", "256", "--json"]
        (solution,) = json.loads(run(tree / "bin/unroll", *words))["solutions"]
        self.assertEqual(solution["next"], next_lamps())

    def assert_predicts(self, program, is_shared, **environment):
        """Checks a build of examples/predict.c."""
        words = run(program, ROOT / "examples/lamps.txt", **environment).split()[2:]
        self.assertEqual([word == "true" for word in words], next_lamps()[:32])
        self.assertEqual("[libunroll.so.0]" in run("readelf", "-d", program), is_shared)

    def build_consumer(self, name, *options):
        folder = SCRATCH / name
        source = f"-DSOURCE={ROOT / 'examples/predict.c'}"
        run("cmake", "-S", ROOT / "tests/package/consumer", "-B", folder, source, *options)
        run("cmake", "--build", folder, "--parallel", str(os.cpu_count()))
        return folder
