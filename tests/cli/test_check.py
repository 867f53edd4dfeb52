"""`unroll check`: its output, its replays, and the kinds unreachable, bias and order."""

import json
import os
import random
import re
import subprocess
from collections import Counter
from fractions import Fraction

from harness import BINARY, TIMEOUT, CliTest

GENERATOR = """
state u32 s;
u32 next() wraps { s = s * 69069 + 1; return s; }
int b() draws 0..255 { return next() >> 24; }
int w() draws 0..32767 { return next() >> 17; }
"""


class Checking(CliTest):
    def findings(self, text, *words, kind=None, name="m.roll"):
        self.write(name, GENERATOR + text)
        with self.start("check", name, *words, "--json") as process:
            answer = json.loads(process.communicate(timeout=TIMEOUT)[0])
        self.assertEqual(answer.get("undecided"), [], f"{text}: {answer}")
        self.assertEqual(process.returncode, int(bool(answer["findings"])))
        return [each for each in answer["findings"] if kind in (None, each["kind"])]

    def only(self, text, *words, **options):
        findings = self.findings(text, *words, **options)
        self.assertEqual(len(findings), 1, f"{text}: {findings}")
        return findings[0]

    def paste(self, finding):
        """Runs the replay in a shell, as a user would."""
        return subprocess.run(
            'unroll() { "$UNROLL" "$@"; }; ' + finding["replay"],
            shell=True,
            cwd=self.folder,
            env={**os.environ, "UNROLL": str(BINARY)},
            capture_output=True,
            text=True,
            timeout=TIMEOUT,
        )

    def replayed(self, finding):
        done = self.paste(finding)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return int(done.stdout.split()[0])

    def sort(self, kind, reported, quiet):
        for text in reported:
            with self.subTest(text):
                self.only(text, kind=kind)
        for text in quiet:
            with self.subTest(text):
                self.assertEqual(self.findings(text, kind=kind), [])


class Command(Checking):
    def test_text_is_a_diagnostic_and_a_summary(self):
        self.write("m.roll", GENERATOR + "int f() { return b() % 100; }\n")
        lines = self.unroll("check", "m.roll", "f()", code=1).stdout.splitlines()
        self.assertTrue(lines[0].startswith("m.roll:6:18: bias: 0 is 50% likelier than 99"))
        self.assertEqual(lines[1:3], ["  int f() { return b() % 100; }", " " * 19 + "^~~~~~~~~"])
        self.assertRegex(lines[-1], r"found 1, proved \d+ impossible, gave up on 0")

    def test_replays_stop_where_the_finding_says(self):
        for text, saying in [
            ("param int gold = 9 in 0..9; int f() { return w() % gold; }", "zero"),
            ("const int t[3] = {1, 2, 3}; int f() { return t[b() >> 6]; }", "index 3"),
            ("void f() { assert(b() < 255); }", "assert"),
            ("state int t[2] in 0..9; int f() { return 5 / (t[0] + t[1] - 7); }", "zero"),
        ]:
            with self.subTest(text):
                done = self.paste(self.only(text, "f()"))
                self.assertEqual(done.returncode, 2)
                self.assertIn(saying, done.stderr.splitlines()[0])

    def test_a_negative_shift_count_keeps_its_sign(self):
        finding = self.only("param int n = 0 in -1..5; u64 f() { return (u64)1 << n; }", "f()")
        self.assertIn("shift is -1, outside", finding["message"])

    def test_replays_keep_text_as_text(self):
        for name in ["it's here.roll", "$(touch x) `touch x`;*.roll"]:
            finding = self.only("", "-(b() % 100) + '$'", name=name)
            self.assertEqual(self.replayed(finding), ord("$"))
            self.assertIsNone(finding["function"])
        self.assertFalse((self.folder / "x").exists())

    def test_set_fixes_a_param(self):
        text = "param int n = 4 in 1..99; int f() { return b() % n; }"
        self.assertEqual(self.findings(text, "--set", "n=64"), [])
        self.assertIn("--set n=50", self.only(text, "--set", "n=50")["replay"])

    def test_a_replay_leaves_other_params_alone(self):
        finding = self.only("param int n = 4 in 1..9; int f() { return b() % 100; }")
        self.assertEqual(finding["replay"], "unroll run m.roll 'f()' --draws 0")

    def test_the_library_has_only_its_known_bugs(self):
        known = {"galactic_empire", "gandhi", "tetris_nes"}
        for model in self.answer("list")["models"]:
            with self.subTest(model["name"]):
                self.unroll("check", model["name"], code=int(model["name"] in known))

    def test_an_open_question_exits_3(self):
        self.write("m.roll", "int f() { int i = 0; while (uniform(0, 1)) i++; return i; }")
        answer = self.answer("check", "m.roll", code=3)
        self.assertEqual(answer["findings"], [])
        self.assertEqual([each["kind"] for each in answer["undecided"]], ["wraparound"])

    def test_long_fights_are_decided(self):
        for body in [
            "int hp = 20; while (hp > 0) { if (b() % 2) hp -= 3; } return hp;",
            "int hp = 25; for (;;) { hp -= b() % 8; if (hp <= 0) return hp; }",
            "int score = 0; for (;;) { score += b() % 32; if (score >= 100) return score; }",
        ]:
            with self.subTest(body):
                self.assertEqual(self.findings(f"int f() {{ {body} }}"), [])

    def test_a_late_wrap_is_never_proved_impossible(self):
        for body in [
            "i8 hp = 0; for (;;) { hp -= b() % 2; if (hp > 0) return hp; }",
            "i8 score = 0; for (;;) { score += b() % 4; if (score > 125) return score; }",
        ]:
            self.write("m.roll", GENERATOR + f"int f() {{ {body} }}")
            with self.subTest(body), self.start("check", "m.roll", "f()", "--json") as process:
                answer = json.loads(process.communicate(timeout=TIMEOUT)[0])
                kinds = [each["kind"] for each in answer["findings"] + answer["undecided"]]
                self.assertIn("wraparound", kinds)

    def test_a_float_that_does_not_fit_is_no_bias(self):
        finding = self.only("int f() { return b() * 1e7; }")
        self.assertEqual(finding["kind"], "wraparound")

    def test_bad_options(self):
        self.refused("check", "gandhi", "--timeout", "0", saying="must be above 0")
        self.refused("check", "gandhi", "nothing()", saying="nothing")
        self.assertIn(
            "together", self.unroll("check", "gandhi", "--sarif", "--json", code=2).stderr
        )

    def test_sarif(self):
        self.write("my game.roll", GENERATOR + "int f() { return b() % 100; }")
        log = json.loads(self.unroll("check", "my game.roll", "--sarif", code=1).stdout)
        self.assertEqual(log["version"], "2.1.0")
        (result,) = log["runs"][0]["results"]
        self.assertIn(
            result["ruleId"], [r["id"] for r in log["runs"][0]["tool"]["driver"]["rules"]]
        )
        place = result["locations"][0]["physicalLocation"]
        self.assertEqual(place["artifactLocation"]["uri"], "my%20game.roll")
        self.assertEqual(place["region"], {"startLine": 6, "startColumn": 18, "endColumn": 27})


class Unreachable(Checking):
    def test_galactic_empire(self):
        findings = self.answer("check", "galactic_empire", code=1)["findings"]
        self.assertEqual([(f["function"], f["replay"]) for f in findings], [("objects", None)])
        self.assertIn("is always below maxplanets", findings[0]["message"])

    def test_what_is_reported(self):
        top = "param int maxLevel = 6 in 1..50; "
        tier = "int tier(int r) { if (r >= 100) return 3; return 1; } "
        self.sort(
            "unreachable",
            [
                top + "int f() { return w() % maxLevel; }",
                top + "int f() { int r = w() >> 2; return r % maxLevel; }",
                top + "int g; void f() { g = w() % maxLevel; }",
                tier + "int f() { return tier(w() % 100); }",
                "int f() { switch (w() % 3) { case 3: return 7; default: return 1; } }",
                "int f() { return b() > 255 ? 1 : 2; }",
                "enum C {A, B, Z}; enum C f() { return (enum C)(w() % Z); }",
                "int d(int n) yields 1..n { return w() % n; } int f() { return d(6); }",
            ],
            [
                top + "int f() { int x = w() % maxLevel; return x + 1; }",
                top + "bool f() { return w() % maxLevel == 0; }",
                top + "int f() yields 0..maxLevel - 1 { return w() % maxLevel; }",
                tier + "int f() { return tier(w() % 100); } int g() { return tier(b()); }",
                "enum C {A, B, C_COUNT}; enum C f() { return (enum C)(w() % C_COUNT); }",
                "int g; int f() yields 0..1 { if (g) return 1; g = 1; return 0; }",
                "param int hard = 0; int f() { if (hard) return 1; return 2; }",
            ],
        )
        self.assertEqual(self.findings(tier, "tier(w() % 100)"), [])

    def test_promises_agree_with_brute_force(self):
        choose = random.Random(1)
        for _ in range(40):
            k, c, extra = choose.choice([1, 1, 2]), choose.randrange(2), choose.randrange(3)
            body = f"b() % (n + {extra}) * {k} / {choose.choice([1, k, 2])} + {c}"
            gaps = {
                (n, value)
                for n in range(1, 8)
                for value in set(range(c, n + 1)) - set(outcomes(body, n))
            }
            text = f"param int n = 3 in 1..7; int f() yields {c}..n {{ return {body}; }}"
            findings = self.findings(text, "f()", kind="unreachable")
            self.assertEqual(len(findings), int(bool(gaps)), text)
            for finding in findings:
                named = re.search(r"n = (\d+),.* give (\d+)", finding["message"])
                self.assertIn(tuple(map(int, named.groups())), gaps, text)


def outcomes(body, n):
    """Python and C agree on these operators, for numbers that are not negative."""
    code = compile(body.replace("b()", "x").replace("/", "//"), "body", "eval")
    return Counter(eval(code, {"x": x, "n": n}) for x in range(256))


class Bias(Checking):
    def test_what_is_reported(self):
        n = "param int n = 6 in 1..100; "
        self.sort(
            "bias",
            [
                "int f() { int r; do r = b(); while (r > 200); return r % 100; }",
                "int f() { int r = w(); if (r < 150) return r % 100; return 0; }",
                "int f() { return (int)(w() / 32767.0 * 6); }",
                "int f() { return (int)round(w() / 32768.0 * 5); }",
                "int f() { return w() / (32767 / 6); }",
                "int f() { return (next() >> 24) % 100; }",
                n + "int g() { return b() % n; } int f() { if (n == 4) g(); return g(); }",
                "int f() { int high = w(); return (high << 15 | w()) % 1000000000; }",
            ],
            [
                "int f() { int r; do r = b(); while (r >= 200); return r % 100; }",
                "int f() { int r = b(); if (r >= 200) return -1; return r % 100; }",
                n + "int f() { int r, v; do { r = b(); v = r % n; } while (r - v + n > 256);"
                " return v; }",
                n + "int f() { int m = b() * n; while ((m & 255) < 256 % n) m = b() * n;"
                " return m >> 8; }",
                n + "int f() { return (int)(w() / 32768.0 * n); }",
                "int f() { return (b() + b()) / 100; }",
                "int f() { return (w() % 6 + 1) / 2; }",
            ],
        )

    def test_ratios_agree_with_brute_force(self):
        choose = random.Random(2)
        shapes = ["b() % n", "b() * n >> 8", "b() * n / 255", "b() / n", "(b() + 9) % (n * 2)"]
        for _ in range(60):
            body, low = choose.choice(shapes), choose.choice([1, 2, 4, 16, 63, 128, 200])
            settings = range(low, low + choose.choice([1, 1, 2, 3]))
            counts = {n: outcomes(body, n) for n in settings}
            worst = {n: Fraction(max(c.values()), min(c.values())) for n, c in counts.items()}
            text = f"param int n = {low} in {low}..{settings[-1]}; int f() {{ return {body}; }}"
            findings = self.findings(text, "f()", kind="bias")
            self.assertEqual(len(findings), int(max(worst.values()) > Fraction(101, 100)), text)
            for finding in findings:
                pattern = r"(?:with n = (\d+), )?(\d+) is .* (\d+) \(a ratio of exactly (\S+)\)"
                n, likelier, rarer, ratio = re.match(pattern, finding["message"]).groups(low)
                seen = counts[int(n)]
                self.assertEqual(Fraction(ratio), worst[int(n)], text)
                self.assertEqual(Fraction(ratio), Fraction(seen[int(likelier)], seen[int(rarer)]))
                self.assertEqual(self.replayed(finding), int(likelier))


class Order(Checking):
    def test_what_is_reported(self):
        self.sort(
            "order",
            [
                "int g(int x, int y) { return x * 256 + y; } int f() { return g(b(), b()); }",
                "int t[4]; void f() { t[b() & 3] = b(); }",
                "int t[4]; void f() { t[b() & 3] += b(); }",
                "u32 f() { return s ^ next(); }",
                "int f() { if (s == 123456789) return b() - b(); return 0; }",
            ],
            [
                "int f() { return b() % 4 + 1 + b() % 4 + 1 + b() % 4; }",
                "int f() { return abs(b() - b()); }",
                "int f() { return b() > 9 && b() < 9 || (b(), w()) > 9 ? b() : w(); }",
                "int f() { int x = b(); return x - b(); }",
            ],
        )

    def test_java_and_csharp_fix_the_order(self):
        for model, draw in [("java", "nextInt(6)"), ("dotnet", "Next(6)")]:
            self.assertEqual(self.answer("check", model, f"{draw} - {draw}")["findings"], [])

    def test_both_orders_agree_with_brute_force(self):
        choose = random.Random(3)
        for _ in range(40):
            left, right = (choose.choice(["% 4", "% 4", "& 3", ">> 6"]) for _ in range(2))
            form = f"({{}} {left}) {choose.choice('+*-^<')} ({{}} {right})"
            matters = any(
                eval(form.format(x, y)) != eval(form.format(y, x))
                for x in range(0, 256, 31)
                for y in range(0, 256, 29)
            )
            findings = self.findings("", form.format("b()", "b()"), kind="order")
            self.assertEqual(len(findings), int(matters), form)
            for finding in findings:
                first = (int(re.search(r"s=(\d+)", finding["replay"])[1]) * 69069 + 1) % 2**32
                x, y = first >> 24, (first * 69069 + 1) % 2**32 >> 24
                said = re.search(r"is (\S+), but right to left, (\S+)$", finding["message"])
                wanted = [eval(form.format(x, y)), eval(form.format(y, x))]
                self.assertEqual(list(map(json.loads, said.groups())), wanted, form)
                self.assertEqual(json.loads(self.paste(finding).stdout.split()[0]), wanted[0])
