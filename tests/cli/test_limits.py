"""Each limit of docs/limits.md, from both sides, under a cap on memory and CPU time."""

import json
import resource
from collections.abc import Callable
from typing import NamedTuple, Optional

from harness import BINARY, CliTest

CPU_SECONDS = 120  # A sanitized build needs a few seconds for the slowest case.
MEMORY_BYTES = 2 << 30
IS_SANITIZED = any(name in BINARY.read_bytes() for name in (b"__asan_init", b"__tsan_init"))
FAR = 100_000  # Deep enough to overflow the stack of a parser that does not count.


def cap():
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS, CPU_SECONDS))
    if not IS_SANITIZED:  # Sanitizers reserve terabytes of address space.
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))


def each(form, count, between=""):
    """`form` for i from 0 and j from 1."""
    return between.join(
        form.replace("{i}", str(i)).replace("{j}", str(i + 1)) for i in range(count)
    )


def returning(expr):
    return f"int x = 1; int a[2] = {{0, 1}}; int f() {{ return {expr}; }}"


def doing(statements):
    return f"int x = 1; int f() {{ {statements} return 1; }}"


def after(declarations):
    return f"{declarations}\nint f() {{ return 1; }}"


class Limit(NamedTuple):
    """Text of size `within` is taken, and of each size in `past` refused, `saying` this."""

    name: str
    text: Callable[[int], str]
    within: Optional[int]
    past: tuple[int, ...]
    saying: str


DEEP = "600 levels of syntax, and 1000"

# In each, f() gives 1.
MODELS = [
    Limit("parentheses", lambda n: returning("(" * n + "1" + ")" * n), 199, (200, FAR), "200"),
    Limit("blocks", lambda n: doing("{" * n + "}" * n), 199, (200, FAR), "200"),
    Limit("indices", lambda n: returning("a[" * n + "1" + "]" * n), 190, (200, FAR), "200"),
    Limit("initialisers", lambda n: after(f"int b[1] = {'{' * n}1{'}' * n};"), 1, (201,), "200"),
    Limit("signs", lambda n: returning("- - " * n + "x"), 250, (600, FAR), DEEP),
    Limit("casts", lambda n: returning("(int)(long)" * n + "x"), 250, (600, FAR), DEEP),
    Limit("products", lambda n: returning("x" + " * x" * n), 950, (1001, FAR), DEEP),
    Limit("conjunctions", lambda n: returning("x" + " && x" * n), 450, (1001, FAR), DEEP),
    Limit("commas", lambda n: returning("x = 1, " * n + "x"), 450, (FAR,), DEEP),
    Limit("assignments", lambda n: returning("x = " * n + "1"), 500, (1001, FAR), DEEP),
    Limit("choices", lambda n: returning("!x ? 0 : " * n + "1"), 500, (1001, FAR), DEEP),
    Limit("else if", lambda n: doing("if (!x) x++; else " * n + ";"), 550, (601, FAR), DEEP),
    Limit("loops", lambda n: doing("while (!x) " * n + ";"), 300, (601, FAR), DEEP),
    Limit("labels", lambda n: doing(each("l{i}: ", n) + ";"), 500, (FAR,), DEEP),
    Limit(
        "calls",
        lambda n: each("int g{i}() { return g{j}(); }\n", n)
        + f"int g{n}() {{ return 1; }} int f() {{ return g0(); }}",
        240,
        (250, FAR),
        DEEP,
    ),
    Limit("dimensions", lambda n: after(f"int b{'[1]' * n};"), 32, (33, FAR), "32"),
    Limit(
        "typedefs",
        lambda n: after("typedef int t0;" + each("typedef t{i} t{j}[1];", n)),
        32,
        (33,),
        "32",
    ),
    Limit(
        "structs",
        lambda n: after("struct s0 { int a; };" + each("struct s{j} { struct s{i} a; };", n - 1)),
        32,
        (33,),
        "32",
    ),
    Limit(
        "fields", lambda n: after(f"struct s {{{each('int a{i};', n)}}};"), 4096, (4097,), "4096"
    ),
    Limit(
        "an array", lambda n: after(f"int b[{n}];"), 4_000_000, (2**22 + 1, 2**62), "4194304"
    ),
    Limit("a state", lambda n: after(f"state int b[{n}][{n}];"), 100, (2049, 2**16), "4194304"),
    Limit("variables", lambda n: after(each("int b{i}[65536];", n)), 63, (65,), "4194304"),
    Limit(
        "arguments", lambda n: after(f"void g({each('int a{i}', n, ',')}) {{}}"), 32, (33,), "32"
    ),
    Limit(
        "overloads",
        lambda n: after(each("struct s{i} { int a; }; void g(struct s{i} a) {}", n)),
        64,
        (65,),
        "64",
    ),
    Limit("gotos", lambda n: doing("if (!x) goto end;" * n + "end:;"), 1000, (1001,), "1000"),
    Limit("instances", lambda n: after(each("use msvc as m{i};", n)), 63, (64,), "64"),
    Limit(
        "nested macros",
        lambda n: "#define M0 1\n" + each("#define M{j} M{i}\n", n - 1) + returning(f"M{n - 1}"),
        64,
        (65,),
        "64",
    ),
    Limit(
        "doubling macros",
        lambda n: "#define M0 ;\n" + each("#define M{j} M{i} M{i}\n", n) + doing(f"M{n}"),
        10,
        (60,),
        "4194304",
    ),
    Limit("#if", lambda n: after("#if 1\n" * n + "#endif\n" * n), 64, (65,), "64"),
    Limit("tokens", lambda n: doing(";" * n), FAR, (2**22 + 1,), "4194304"),
    Limit("a decimal", lambda n: after(f"double d = 0.{'1' * (n - 2)};"), 400, (401,), "400"),
    Limit("an integer", lambda n: after(f"u128 d = {2**n - 1};"), 128, (129,), "128"),
]

# Each is what `1` gave.
VALUES = [
    Limit("repeats", lambda n: f"{n} x 1", 4_000_000, (4_000_001, 2**64), "4000000"),
    Limit("entries", lambda n: "1 " * n, FAR, (4_000_001,), "4000000"),
    Limit("an integer", lambda n: "9" * n, None, (40, FAR), "128"),
]

DECKS = [
    Limit("copies", lambda n: f"{n} Island", 10_000, (10_001, 2**70), "10000"),
    Limit("lines", lambda n: each("1 Card {i}\n", n), 10_000, (10_001,), "10000"),
    Limit("a name", lambda n: "60 " + "a" * n, 500, (501, FAR), "500"),
]

ISLANDS = 'count("Island")'
WANTS = [
    Limit("depth", lambda n: "(" * n + ISLANDS + " > 0" + ")" * n, 90, (101, 10_000), "100"),
    Limit("negations", lambda n: "!" * n + f"({ISLANDS} > 0)", 90, (101, 10_000), "100"),
    Limit("parts", lambda n: each(ISLANDS + " > {i}", n, " || "), 50, (257,), "256"),
    Limit("groups", lambda n: each('count("Card {i}")', n, " + ") + " > 0", 64, (65,), "64"),
]

DEFENDER = "defender life 20\n"
BOARDS = [
    Limit("copies", lambda n: f"attacker\n{n}x 1/1\n{DEFENDER}", 32, (33, 2**70), "32"),
    Limit("lines", lambda n: "attacker\n" + "1/1\n" * n + DEFENDER, 32, (33,), "32"),
    Limit("power", lambda n: f"attacker\n{n}/1\n{DEFENDER}", 9999, (10_000,), "9999"),
    Limit("life", lambda n: f"attacker life {n}\n1/1\n{DEFENDER}", 999_999, (10**6,), "999999"),
]

RUN = ("run", "java", "1", "--seed", 1)
CRACK = ("crack", "msvc", "--of", "rand()", "--saw", "41 18467 6334")
FIND = ("find", "msvc", "true", "--seeds", "0..3")
MAP = ("map", "msvc", "x > y", "--seed", 1, "--x", "0..3", "--y", "0..3")
DECK = ("deck", "deck.txt")
WANT = (*DECK, "--want", f"{ISLANDS} > 0")

# The command, its option, the most that this takes, and whether that is cheap to run.
COUNTS = [
    (RUN, "-n", 2**64 - 1, False),
    (RUN, "--budget", 2**63 - 1, True),
    (CRACK, "--next", 10**6, False),
    (CRACK, "--errors", 64, False),
    (CRACK, "--limit", 10**7, True),
    (FIND, "--limit", 10**7, True),
    (FIND, "--threads", 1024, True),
    (("odds", "dice", "uniform(1, 6)"), "--samples", 10**12, False),
    (("jump", "msvc", "--cycles"), "--limit", 2**20, True),
    (("check", "msvc", "1"), "--timeout", 10**6, True),
    ((*MAP, "--densest", "2x2"), "--limit", 1000, True),
    (WANT, "--turn", 100, True),
    ((*DECK, "--hand"), "-n", 10_000, False),
    (("combat", "board.txt"), "--turns", 20, True),
    (("combat", "board.txt"), "--timeout", 10**6, True),
]

# The command, the exit code and part of the message.
REFUSALS = [
    ((*FIND, "--shard", f"1/{2**32}"), 2, "4294967295"),
    ((*RUN, "--skip", 2**128), 2, "128"),
    (("merge", *["a"] * 65537), 2, "65536"),
    ((*MAP, *["--layer", "x"] * 5), 2, "at most 4"),
    ((*MAP[:5], "--x", "0..4096", "--y", "0..4095", "-o", "m.csv"), 2, "16777216"),
    ((*MAP[:5], "--x", "0..1024", "--y", "0..1023", "-o", "m.svg"), 2, "1024 by 1024"),
    (("map", "params.roll", "p", *MAP[5:], "--vary", "p=0..4096"), 2, "4096"),
    (("odds", "params.roll", "p", *["--vs", "p=1"] * 8), 2, "at most 7"),
    ((*WANT, "--vary", "Island=0..101"), 2, "101"),
    (("cards", "(" * 65 + "t:land" + ")" * 65), 2, "64"),
    (("run", "params.roll", "forever()"), 3, "budget"),
    (("find", "params.roll", "forever()", "--unknown", "p", "--budget", 1000), 3, "budget"),
    (("crack", "java", "--saw", "nextInt(2) == 1"), 3, "too few observations"),
    (("find", "java", "nextDouble() < 2", "--all-states", "--best", "nextInt()"), 3, "--force"),
]


class LimitTest(CliTest):
    def capped(self, *words, code=0, saying="", stdin=b""):
        done = self.unroll(*words, code=code, stdin=stdin, preexec_fn=cap)
        # The first line is the message. Those after it may quote the input, and so any number.
        message = done.stderr.partition("error: ")[2].splitlines() or [""]
        hints = [line for line in message[1:] if "hint:" in line]
        self.assertIn(saying, " ".join([message[0], *hints]))
        return done.stdout

    def try_limits(self, limits, command, answer=""):
        """`command` gives the words that read a text."""
        for limit in limits:
            if limit.within:
                with self.subTest(limit.name, size=limit.within):
                    self.assertIn(answer, self.capped(*command(limit.text(limit.within))))
            for size in limit.past:
                with self.subTest(limit.name, size=size):
                    self.capped(*command(limit.text(size)), code=2, saying=limit.saying)


class Models(LimitTest):
    def test_sizes_and_depths(self):
        self.try_limits(MODELS, lambda text: ("run", self.write("m.roll", text), "f()"), "1\n")

    def test_every_engine_takes_the_deepest_models(self):
        deepest = [limit for limit in MODELS if limit.saying in (DEEP, "200", "1000")]
        for limit in deepest:
            model = self.write("m.roll", "use msvc;\n" + limit.text(limit.within))
            with self.subTest(limit.name):
                odds = self.capped("odds", model, "f() + uniform(0, 1)")
                self.assertIn("1/2", odds)
                self.capped("check", model, "uniform(0, 1) / f()")
                seen = ("--of", "rand() * f()", "--saw", "41 18467 6334")
                self.assertIn("seed", self.capped("crack", model, *seen, "--seeds", "0..1000"))

    def test_check_finds_the_dead_branches_among_hundreds(self):
        # The last three lines never run. A test inside one of them is not at fault.
        tests = each("if (r == {i}) x++; else x--;\n", 302) + "if (r > 400) { if (r) x++; }\n"
        text = f"int f() {{ int x = 0, r = uniform(0, 299); {tests} return x; }}"
        answer = self.capped("check", self.write("m.roll", text), "--json", code=1)
        findings = [(found["kind"], found["line"]) for found in json.loads(answer)["findings"]]
        self.assertEqual(findings, [("unreachable", line) for line in (301, 302, 303)])

    def test_a_chain_of_files(self):
        for i in range(65):
            self.write(f"{i}.roll", f'use "{i + 1}.roll";' if i < 64 else after(""))
        self.assertEqual(self.capped("run", "1.roll", "f()"), "1\n")
        self.capped("run", "0.roll", "f()", code=2, saying="64 files")

    def test_instances_that_double(self):
        for i in range(40):
            self.write(f"{i}.roll", f'use "{i + 1}.roll" as a; use "{i + 1}.roll" as b;')
        self.write("40.roll", "")
        self.capped("run", "0.roll", "1", code=2, saying="64 files")

    def test_calls_that_double(self):
        calls = each("int g{j}() { return g{i}() | g{i}(); }\n", 60)
        model = self.write("m.roll", "use msvc; int g0() { return rand(); }\n" + calls)
        self.capped("run", model, "g60()", "--seed", 1, "--budget", FAR, code=3, saying="budget")

    def test_a_table(self):
        self.write("t.csv", ("1," * 2047 + "1\n") * 2049)
        model = self.write("m.roll", 'const int t[][] = table("t.csv");')
        self.capped("run", model, "1", code=2, saying="4194304")


class Files(LimitTest):
    def test_observations(self):
        against = ("run", "java", "--seed", 1, "--of", "1", "--against")
        self.try_limits(VALUES, lambda text: (*against, self.write("seen.txt", text)))

    def test_decks(self):
        self.try_limits(DECKS, lambda text: ("deck", self.write("deck.txt", text)))

    def test_wants(self):
        self.write("deck.txt", "20 Island\n" + each("1 Card {i}\n", 65))
        self.try_limits(WANTS, lambda text: (*DECK, "--want", text))

    def test_boards(self):
        self.try_limits(BOARDS, lambda text: ("combat", self.write("board.txt", text)))

    def test_card_data(self):
        self.write("cards.json", '[{"name": "A", "other": ' + "[" * FAR)
        self.capped("cards", "A", "--cards", "cards.json", "--once", code=2, saying="64")

    def test_too_large_a_file(self):
        with open(self.folder / "large", "wb") as file:
            file.truncate((64 << 20) + 1)
        for words in [
            ("run", "./large", "1"),
            ("run", "java", "1", "--state", "@large"),
            ("crack", "java", "large"),
            ("deck", "large"),
            ("combat", "large"),
        ]:
            with self.subTest(words):
                self.capped(*words, code=2, saying="64 MiB")

    def test_too_large_an_input(self):
        self.capped("crack", "java", "-", stdin=b"\n" * (65 << 20), code=2, saying="64 MiB")


class Options(LimitTest):
    def setUp(self):
        super().setUp()
        self.write("deck.txt", "200 Island\n")
        self.write("board.txt", f"attacker\n1/1\n{DEFENDER}")
        self.write("params.roll", "param int p = 0 in 0..9999; bool forever() { for (;;); }")

    def test_counts(self):
        for words, option, most, is_cheap in COUNTS:
            with self.subTest(words[0], option=option):
                if is_cheap:
                    self.capped(*words, option, most)
                self.capped(*words, option, most + 1, code=2, saying=str(most))

    def test_a_find_whose_matches_are_too_rare_ends(self):
        # The first ten states match, so the estimate from a sample is far too hopeful.
        rare = "seed < 10 || nextDouble() * nextDouble() == 0.3"
        words = ("find", "java", rare, "--all-states", "--limit", 10_000, "--threads", 1, "--json")
        answer = json.loads(self.capped(*words, code=3, saying="rarer than expected"))
        self.assertFalse(answer["complete"])
        states = [int(solution["state"]["seed"]) for solution in answer["solutions"]]
        self.assertEqual(states, list(range(10)))

    def test_refusals(self):
        for words, code, saying in REFUSALS:
            with self.subTest(words[:8]):
                self.capped(*words, code=code, saying=saying)
