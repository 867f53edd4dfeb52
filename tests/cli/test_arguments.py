"""What all commands share: flags, help, diagnostics, streams and signals."""

import json
import os
import pty
import shlex
import shutil
import signal
import subprocess
import unittest

from harness import BINARY, ROOT, TIMEOUT, CliTest


class Flags(CliTest):
    def test_every_spelling_of_a_flag(self):
        for words in (["-n", "2"], ["-n2"], ["-n=2"], ["-n", "0b10"]):
            self.assertEqual(self.answer("run", "java", "7", *words)["values"], [7, 7])
        for words in (["--seed", "-5"], ["--seed=-5"]):
            state = self.answer("run", *words, "java", "0")["state"]
            self.assertEqual(state, {"seed": str((-5 ^ 0x5DEECE66D) % 2**48)})

    def test_an_expression_may_start_with_a_dash(self):
        self.assertEqual(self.answer("run", "java", "-5")["values"], [-5])
        self.assertEqual(self.answer("run", "java", "-nextInt(1)-1")["values"], [-1])
        model = self.write("m.roll", "int n = 4;")
        self.assertEqual(self.unroll("run", model, "--", "--n").stdout, "3\n")

    def test_mistakes(self):
        for words, saying in (
            ("crak java", "did you mean 'crack'"),
            ("run java 1 --sede 1", "did you mean --seed"),
            ("run java 1 --by 1", "run has no option --by"),
            ("run java 1 --seed", "--seed needs a value"),
            ("run java 1 -n 1 -n 2", "-n is given twice"),
            ("run java 1 -n -1", "-n is -1"),
            ("run java 1 + 2", "no use for the argument '+'"),
            ("run java 1 --radix 7", "2, 8, 10 or 16"),
            ("run", "needs MODEL"),
            ("run jaav 1", "java"),
            ("run zzzzzz 1", "'unroll list' shows"),
            ("run missing.roll 1", "missing.roll"),
            ("crack java --force=no", "--force takes no value"),
        ):
            with self.subTest(words):
                self.refused(*words.split(), saying=saying)

    def test_a_flag_that_the_command_lacks(self):
        for words, flag, hint in (
            ("find java true --seeds 0..9 -n 3", "-n", "did you mean --limit?"),
            ("find java -n3 true --seeds 0..9", "-n", "did you mean --limit?"),
            ("run java 1 --limit 3", "--limit", "did you mean -n?"),
            ("run java 1 \u2013seed 3", "\u2013seed", "did you mean --seed? Type it with plain"),
            ("run java -seed=3 1", "-seed", "did you mean --seed?"),
            ("combat board.txt -o x", "-o", "lists its options"),
            ("deck -v", "-v", "lists its options"),
            ("cards island -n 3", "-n", "did you mean --limit?"),
            ("cards island \u2014limit 3", "\u2014limit", "did you mean --limit?"),
        ):
            with self.subTest(words):
                error = self.answer(*words.split(), code=2)["error"]
                self.assertEqual(error["message"], f"{words.split()[0]} has no option {flag}")
                self.assertIn(hint, error["hint"])

    def test_a_dash_may_negate(self):
        self.assertEqual(
            self.answer("run", self.write("m.roll", "int k = 4;"), "-k")["values"], [-4]
        )
        cards = ("cards", "--cards", ROOT / "examples" / "invented_cards.jsonl", "warden")
        for words in (["-limit"], ["-c=r"], ["--", "-z"]):
            self.assertIn("Thicket Warden", self.unroll(*cards, *words).stdout)

    def test_a_range_without_its_dots(self):
        for words in (
            "find java true --seeds 0-1000",
            "find java true --seed 1 --within 0:1000",
            "map java x --y 0..1 --x 0-1000",
        ):
            self.refused(*words.split(), saying="write 0..1000")
        self.refused("find", "java", "true", "--seeds", "2024-12", saying="is not a date")

    def test_one_seed_is_warned_of(self):
        find = ("find", "java", "true", "--limit", 1, "--seeds")
        for seed in ("1000", "2^10-1"):
            self.assertIn(f"--seeds {seed} tries just that seed", self.unroll(*find, seed).stderr)
        for seeds in ("7..7", "0", "2024-01-01", "all"):
            self.assertEqual(self.unroll(*find, seeds).stderr, "")

    def test_a_file_without_its_at_sign(self):
        model = self.write("m.roll", "state int a; state int b; param int t[2];")
        self.refused("run", "java", "0", "--state", "now.json", saying="write @now.json")
        self.refused("run", model, "0", "--state", "now.json", saying="write @now.json")
        self.refused("run", model, "0", "--set", "t=t.csv", saying="write @t.csv")

    def test_words_may_have_capitals(self):
        model = self.write("m.roll", "state u8 s;")
        odds = self.answer("odds", model, "s < 64 == True", "--seeds", "ALL", "--device", "CPU")
        self.assertEqual(odds["over"], "all seeds")
        self.assertEqual(self.answer("run", model, "False")["values"], [False])

    def test_a_limit_is_at_least_one(self):
        model = self.write("m.roll", "state u8 s; param int p = 1 in 1..3; void step() { s++; }")
        crack = f"crack {model} --saw s>9"
        vary = f"map {model} x%p==0 --x 0..9 --y 0..9 --vary p=1..3"
        others = (
            f"find {model} s --all-states",
            f"jump {model} --cycles",
            "cards Island",
            "merge j",
        )
        for words in (crack, vary, *others):
            self.refused(*words.split(), "--limit", 0, saying="--limit is 0, but must lie in 1..")
        self.assertIn("The first follows;", self.unroll(*crack.split(), "--limit", 1).stdout)
        self.assertIn("This is the first of 3", self.unroll(*vary.split(), "--limit", 1).stdout)

    def test_flags_that_need_json(self):
        for words in ("odds java nextInt(2) --table", "map java x --x 0..1 --y 0..1 --drawing"):
            self.assertIn("applies only with --json", self.unroll(*words.split(), code=2).stderr)
            self.answer(*words.split())

    def test_json_survives_any_bytes(self):
        error = self.answer('a"\\\udcff\u00e9', code=2)["error"]
        self.assertIn('a"\\\ufffd\u00e9', error["message"])


class Help(CliTest):
    def test_version(self):
        version = self.answer("list")["version"]
        self.assertEqual(self.unroll("--version").stdout, f"unroll {version}\n")

    def test_every_command_has_help_whose_examples_run(self):
        shutil.copytree(ROOT / "examples", self.folder, dirs_exist_ok=True)
        (self.folder / "CIV.EXE").write_bytes(bytes(0x1C885) + b"\x0d" + bytes(13) + b"\x0b")
        (self.folder / "CIVIL0.SVE").write_bytes(bytes(range(16)))
        for command in self.answer("help")["commands"]:
            self.assertIn(command["summary"], self.unroll().stdout)
            usage = self.unroll(command["name"], "--help").stdout
            for option in command["options"]:
                self.assertIn(option["help"], usage)
            for example in command["examples"]:
                with self.subTest(example):
                    self.assertIn(example, usage)
                    if command["name"] == "serve":
                        continue  # It runs until it is stopped; test_serve.py runs these.
                    finds_bugs = command["name"] == "check"
                    self.unroll(*shlex.split(example.split(" > m")[0]), code=int(finds_bugs))

    def test_list_and_show(self):
        models = self.answer("list")["models"]
        files = sorted((ROOT / "library").glob("*.roll"), key=lambda path: path.stem)
        self.assertEqual([m["name"] for m in models], [path.stem for path in files])
        for model, path in zip(models, files):
            source = path.read_text(encoding="utf-8")
            self.assertTrue(source.startswith(f"// {model['summary']}\n"))
            self.assertEqual(self.unroll("show", path.stem).stdout, source)
            self.assertEqual(self.answer("show", path)["source"], source)

    def test_an_outline_lists_params_state_and_functions(self):
        self.write("part.roll", "state u32 s;\nint die() draws 1..6 { return ++s % 6 + 1; }\n")
        model = self.write(
            "game.roll",
            'use "part.roll";\nenum Side { LEFT, RIGHT };\n'
            "param int edge = -2 in -5..5; param u64 key; param Side side = RIGHT;\n"
            "param double luck = 0.5 in 0..1; param bool on = true; param u8 grid[2];\n"
            "int twice(int x) { return 2 * x; }\n",
        )
        outline = self.answer("show", model, "--outline")
        keys = ["name", "kind", "value", "ranged", "low", "high", "enumerators"]
        self.assertEqual(
            [[param.get(key) for key in keys] for param in outline["params"]],
            [
                ["edge", "integer", -2, True, "-5", "5", None],
                ["key", "integer", "0", False, "0", str(2**64 - 1), None],
                ["side", "enum", "RIGHT", False, None, None, ["LEFT", "RIGHT"]],
                ["luck", "float", 0.5, True, "0.0", "1.0", None],
                ["on", "bool", True, False, None, None, None],
                ["grid", "array", None, False, None, None, None],
            ],
        )
        self.assertEqual([variable["name"] for variable in outline["state"]], ["s"])
        functions = {f["name"]: (f["draws"], f["line"]) for f in outline["functions"]}
        self.assertEqual(functions, {"die": (True, None), "twice": (False, 5)})
        self.assertIn(" edge = -2 in -5..5\n", self.unroll("show", model, "--outline").stdout)

    def test_an_outline_says_whether_seeding_accumulates(self):
        start = (
            "state u32 s; u32 g, other = 1; u32 t[2];\n"
            "void set(u32 v) { g = v; } u32 get() { return g; } void bump(u32 a[]) { a[0]++; }\n"
        )
        bodies = {
            "s = v;": False,
            "g = v; s = v;": False,
            "g = v; s = g;": False,
            "g = v + other; g += 3; s = g;": False,
            "for (int i = 0; i < 2; i++) t[i] = v; set(v); s = get();": False,
            "g += v; s = g;": True,
            "s = g++;": True,
            "s = get(); set(v);": True,
            "if (v == 4) g = 0; s = g; g = v;": True,
            "v == 4 && (g = 1); s = g; g = v;": True,
            "t[0] = v; s = t[1]; t[1] = v;": True,
            "bump(t); s = t[0];": True,
            "static u32 calls; s = ++calls;": True,
        }
        for body, accumulates in bodies.items():
            with self.subTest(body):
                model = self.write("game.roll", f"{start}void seed(u32 v) {{ {body} }}\n")
                self.assertIs(
                    self.answer("show", model, "--outline")["seed_accumulates"], accumulates
                )

    def test_list_says_how_far_each_model_was_checked(self):
        printed = self.unroll("list").stdout
        self.assertLessEqual(max(map(len, printed.splitlines())), 100)
        wanted = []
        for model in self.answer("list")["models"]:
            with self.subTest(model["name"]):
                source = (ROOT / "library" / f"{model['name']}.roll").read_text(encoding="utf-8")
                comments = " ".join(source.replace("//", " ").split())
                self.assertTrue(model["checked_against"] or model["unverified"])
                wanted += [model["name"], model["summary"]]
                for key, label, shown in [
                    ("checked_against", "Checked against:", "Checked against:"),
                    ("unverified", "Unverified:", "UNVERIFIED:"),
                ]:
                    self.assertEqual(model[key] is not None, label in comments)
                    if model[key]:
                        self.assertIn(f"{label} {model[key]}", comments)
                        self.assertRegex(model[key], r"^[^\n]*\.$")
                        self.assertNotRegex(model[key], "Unverified:|Left out:")
                        wanted += [shown, model[key]]
        self.assertEqual(printed.split(), " ".join(wanted).split())


class Streams(CliTest):
    def test_a_diagnostic_points_at_its_place(self):
        model = self.write("m.roll", "int gold;\nint f() { return glod; }\n")
        done = self.unroll("run", model, "f()", code=2)
        lines = done.stderr.splitlines()
        self.assertTrue(lines[0].startswith("m.roll:2:18: error: "), lines[0])
        self.assertEqual(lines[2].index("^~~~"), lines[1].index("glod"))
        self.assertIn("gold", lines[3])
        self.assertEqual(done.stdout, "")
        error = self.answer("run", model, "f()", code=2)["error"]
        self.assertEqual(
            [error[key] for key in ("kind", "file", "line", "column")],
            ["input", "m.roll", 2, 18],
        )

    def test_colour_only_on_a_terminal_that_wants_it(self):
        self.assertNotIn("\033", self.unroll("nonsense", code=2).stderr)
        for no_colour, coloured in (("", True), ("1", False)):
            ours, theirs = pty.openpty()
            variables = {**os.environ, "TERM": "xterm", "NO_COLOR": no_colour}
            self.unroll("nonsense", code=2, stderr=theirs, env=variables)
            self.assertEqual(b"\033" in os.read(ours, 4096), coloured)
            os.close(ours)
            os.close(theirs)

    def test_standard_input(self):
        source = "int f() { return 3; }".encode("utf-16")
        self.assertEqual(self.answer("run", "-", "f()", stdin=source)["values"], [3])
        state = self.answer("run", "java", "0", "--state", "@-", stdin=b'{"seed": 9}')
        self.assertEqual(state["state"], {"seed": "9"})

    @unittest.skipUnless(os.path.exists("/dev/full"), "needs a full device")
    def test_a_failed_write_is_an_error(self):
        for words in ("--version", "run java 1", "run java 1 -n 1e15 --json"):
            with open("/dev/full", "wb") as full:
                done = self.unroll(*words.split(), code=2, stdout=full)
            self.assertIn("No space left", done.stderr)

    def test_ctrl_c_leaves_a_whole_document(self):
        with subprocess.Popen(
            [BINARY, "run", "java", "1", "-n", "1e15", "--json"],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            bufsize=0,
        ) as process:
            start = process.stdout.read(1)
            process.send_signal(signal.SIGINT)
            rest = process.communicate(timeout=TIMEOUT)[0]
        self.assertEqual(process.returncode, 130)
        self.assertEqual(json.loads(start + rest)["error"]["kind"], "cancelled")
