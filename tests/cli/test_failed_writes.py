"""A write that fails is an error with its cause, and leaves every file as it was."""

import ctypes
import json
import os
import resource
import shutil
import signal

import toy
from harness import ROOT, CliTest

FIND = "find toy.roll roll(1000)==7 --seeds 0..99999 --limit 1000"
LIVE = "crack toy.roll --live --of roll(6) --seeds 0..999"
CARDS = "cards warden --cards invented_cards.jsonl"
MAP = "map toy.roll x*y%3 --x 0..30 --y 0..30"

PRINTERS = [
    "help",
    "crack --help",
    "list",
    "show minecraft",
    "run java nextInt(6) --seed 1 -n 1e15",
    "jump java --table 1 -n 200",
    "crack java --of nextDouble() --saw 0.7275636800328681,0.6832234717598454 --next 3",
    LIVE,
    FIND,
    "merge part.journal",
    "odds java nextInt(300)",
    "check gandhi",
    MAP,
    "patch game.roll game.bin --set rate=7 -o new.bin",
    CARDS,
    "deck splash.txt --hand -n 50",
    "combat board.txt",
]
NEVER_JSON = ["--version", "check gandhi --sarif"]

# Each takes the file's name as its last word.
WRITERS = {
    "odds java nextInt(6) -o": ["out.svg", "out.png", "out.csv"],
    f"{MAP} -o": ["out.svg", "out.png", "out.csv"],
    "deck splash.txt -o": ["out.txt", "out.cod"],
    'deck splash.txt --want count("Island")>1 -o': ["out.svg"],
    "patch game.roll game.bin --set rate=7 -o": ["out.bin", "out.ips"],
    "merge part.journal -o": ["out.journal"],
}


def size_limit(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def obey_permissions():
    """Takes from root, for the programs it starts, the right to write anywhere."""
    drop_from_bounding_set, override_permissions = 24, 1
    ctypes.CDLL(None).prctl(drop_from_bounding_set, override_permissions, 0, 0, 0)


class FailedWrites(CliTest):
    def setUp(self):
        super().setUp()
        for name in ("splash.txt", "board.txt", "invented_cards.jsonl"):
            shutil.copy(ROOT / "examples" / name, self.folder)
        self.write("toy.roll", toy.MODEL)
        self.write("game.roll", "param u8 rate = 65 at 2;")
        self.write("game.bin", "MZA and some more bytes")
        self.unroll(*FIND.split(), "--shard", "1/1", "--journal", "part.journal")
        self.out = self.folder / "out"
        self.out.mkdir()

    def files(self):
        return {path.name: path.read_text() for path in self.out.iterdir()}

    def check_printers(self, cause, open_output, **options):
        for command in [*PRINTERS, *(f"{each} --json" for each in PRINTERS), *NEVER_JSON]:
            with self.subTest(command), open_output() as output:
                done = self.unroll(*command.split(), code=2, stdin=b"1\n", stdout=output, **options)
                self.assertIn(f"cannot write to standard output: {cause}", done.stderr)

    def check_writers(self, cause, old=None, folder="out", **options):
        """Runs all that write a file. `old` is what the file holds before."""
        runs = [(name, command, "") for command, names in WRITERS.items() for name in names]
        for name, command, typed in [*runs, ("out.txt", LIVE, "1 2 3 4 5\nsave!")]:
            path = f"{folder}/{name}"
            with self.subTest(f"{command} {path}"):
                if old:
                    self.write(path, old)
                before = self.files()
                words = command.split() + ([] if typed else [path])
                done = self.unroll(*words, code=2, stdin=f"{typed} {path}\n".encode(), **options)
                self.assertRegex(done.stderr, f"cannot write '?{path}'?: ({cause})")
                self.assertEqual(self.files(), before)

    @staticmethod
    def closed_pipe():
        reader, writer = os.pipe()
        os.close(reader)
        return open(writer, "wb")

    def test_output_to_a_full_disk(self):
        self.check_printers("No space left", lambda: open("/dev/full", "wb"))

    def test_output_past_a_size_limit(self):
        for words in (["--version"], ["help"], ["run", "--help"], ["list"]):
            with open(self.out / "text", "wb") as output:
                done = self.unroll(*words, code=2, stdout=output, preexec_fn=size_limit(4))
            self.assertIn("standard output: File too large", done.stderr)

    def test_a_closed_pipe_is_an_error_where_its_signal_is_ignored(self):
        self.check_printers("Broken pipe", self.closed_pipe, restore_signals=False)

    def test_a_closed_pipe_otherwise_ends_it_quietly_as_head_expects(self):
        with self.closed_pipe() as output:
            done = self.unroll(*FIND.split(), code=-signal.SIGPIPE, stdout=output)
        self.assertEqual(done.stderr, "")

    def test_a_new_file_is_absent(self):
        self.check_writers("File too large", preexec_fn=size_limit(4))

    def test_an_old_file_is_untouched(self):
        self.check_writers("File too large", old="as it was", preexec_fn=size_limit(4))

    def test_a_missing_folder(self):
        self.check_writers("its folder does not exist|No such file", folder="out/missing")

    def test_a_read_only_folder(self):
        self.out.chmod(0o555)
        probe = self.start(*FIND.split(), "--journal", "out/j", preexec_fn=obey_permissions)
        errors = probe.communicate()[1].decode()
        if probe.returncode == 0 and os.geteuid() == 0:
            self.skipTest("root cannot give up its rights here")
        self.assertIn("journal out/j: Permission denied", errors)
        self.check_writers("Permission denied", preexec_fn=obey_permissions)

    def test_a_journal_that_was_cut_short_goes_on(self):
        expected = [seed for seed in range(100000) if toy.Toy(seed).roll(1000) == 7]
        whole = (self.folder / "part.journal").stat().st_size
        for size in (0, 20, whole // 2, whole - 40):
            words = (*FIND.split(), "--journal", f"out/{size}")
            done = self.unroll(*words, code=2, preexec_fn=size_limit(size))
            self.assertIn(f"journal out/{size}: File too large", done.stderr)
            self.assertEqual(
                [int(each["seed"]) for each in self.answer(*words)["solutions"]], expected
            )
        self.assertEqual(len(self.files()), 4)

    def test_a_cache_with_no_room_changes_no_answer(self):
        game = toy.Toy(54321)
        wanted = f"next() >> 4 == {game.next() >> 4} && roll(9999) == {game.roll(9999)}"
        temporary = self.folder / "temporary"
        temporary.mkdir()
        self.set_environment(XDG_CACHE_HOME=str(self.out), TMPDIR=str(temporary))
        full = {"preexec_fn": size_limit(100)}
        done = self.unroll("find", "toy.roll", wanted, "--seeds", "0..2^22", "--json", **full)
        self.assertEqual(
            [int(each["seed"]) for each in json.loads(done.stdout)["solutions"]], [54321]
        )
        self.assertIn("File too large", done.stderr)
        done = self.unroll(*CARDS.split(), **full)
        self.assertIn("Thicket Warden", done.stdout)
        self.assertIn("cannot be kept", done.stderr)
        self.assertEqual([*(self.out / "unroll").iterdir(), *temporary.iterdir()], [])
