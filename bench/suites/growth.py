"""Runs each job at a usual size and at ten times that, to show how its cost grows."""

import hashlib
import json
import subprocess
import tempfile
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from bench.java_random import JavaRandom
from bench.measure import Bench, BenchError, Check, Cost, keep_going
from bench.table import cost_cells, rounded

HEADER = (
    "| Work | Size | Time | Memory | Time at 10× | Memory at 10× | Growth | Met |\n"
    "|---|--:|--:|--:|--:|--:|--:|---|"
)
MOST_GROWTH = 20  # Linear work grows 10 times, or a little more out of cache; quadratic 100.
SEED = 42
ROLL = "nextInt(64)"


@dataclass(frozen=True)
class Job:
    words: list[str]
    check: Check
    stdin: str = ""
    status: int = 0


# Makes the job of a size, with any files in the folder.
Maker = Callable[[int, Path], Job]


@dataclass(frozen=True)
class Growth:
    work: str
    size: int
    usual: Cost
    tenfold: Cost

    @property
    def ratio(self) -> float:
        return self.tenfold.seconds / self.usual.seconds

    @property
    def met(self) -> bool:
        lean = self.tenfold.megabytes < MOST_GROWTH * self.usual.megabytes
        return lean and self.ratio < MOST_GROWTH and not self.tenfold.cut_short

    def __str__(self) -> str:
        cells = [self.work, f"{self.size:,}", *cost_cells(self.usual), *cost_cells(self.tenfold)]
        cells += [f"{rounded(self.ratio)}×", "yes" if self.met else "**no**"]
        return f"| {' | '.join(cells)} |"


def gives(pick: Callable[[Any], Any], expected: Any) -> Check:
    """Checks a part of the JSON answer."""

    def check(output: str) -> None:
        found = pick(json.loads(output))
        if found != expected:
            raise BenchError(f"gave {str(found)[:80]}, not {str(expected)[:80]}")

    return check


def only_solution(answer: Any) -> Any:
    if answer["count"] != 1:
        raise BenchError(f"found {answer['count']} solutions, not 1")
    return answer["solutions"][0]


def rolls(count: int) -> list[int]:
    generator = JavaRandom.seeded(SEED)
    return [generator.next_int(64) for _ in range(count)]


def lines(items: Any) -> str:
    return "".join(f"{item}\n" for item in items)


def write(path: Path, text: str) -> str:
    path.write_text(text)
    return str(path)


def crack_job(words: list[str], stdin: str) -> Job:
    state = [str(JavaRandom.seeded(SEED).state)]
    check = gives(lambda answer: list(only_solution(answer)["state"].values()), state)
    return Job(["crack", *words, "-", "--json"], check, stdin)


def droppers(count: int, _: Path) -> Job:
    generator = JavaRandom.seeded(SEED)
    seen = []
    for _event in range(count):
        slot = max(i for i in range(8) if generator.next_int(i + 1) == 0)
        seen.append(f"dropper(8) {'==' if slot == 7 else '!='} 7")
    return crack_job(["minecraft"], lines(seen))


def run_values(count: int, _: Path, as_json: bool) -> Job:
    words = ["run", "java", ROLL, "--seed", str(SEED), "-n", str(count)]
    if as_json:
        return Job([*words, "--json"], gives(lambda answer: answer["values"], rolls(count)))
    expected = lines(rolls(count))

    def check(output: str) -> None:
        if output.partition("#")[0] != expected:  # The state follows, as a comment.
            raise BenchError("gave other values")

    return Job(words, check)


def crack_values(count: int, _: Path) -> Job:
    return crack_job(["java", "--of", ROLL], lines(rolls(count)))


def crack_events(count: int, _: Path) -> Job:
    return crack_job(["java"], lines(f"{ROLL} == {value}" for value in rolls(count)))


def crack_column(count: int, _: Path) -> Job:
    rows = lines(f"{i},{value},x" for i, value in enumerate(rolls(count)))
    return crack_job(["java", "--of", ROLL, "--column", "roll"], f"turn,roll,note\n{rows}")


def crack_gaps(count: int, _: Path) -> Job:
    values = rolls(20 * count + 20)
    runs = (lines(values[i : i + 19]) for i in range(0, len(values), 20))
    return crack_job(["java", "--of", ROLL], "skip 0..3\n".join(runs))


def predict(count: int, _: Path) -> Job:
    values = rolls(20 + count)
    job = crack_job(["java", "--of", ROLL, "--next", str(count)], lines(values[:20]))
    return replace(job, check=gives(lambda answer: only_solution(answer)["next"], values[20:]))


def against(count: int, _: Path) -> Job:
    values = rolls(count)
    values[-1] ^= 1
    words = ["run", "java", "--seed", str(SEED), "--of", ROLL, "--against", "-", "--json"]
    return Job(words, gives(lambda answer: answer["first_difference"], count), lines(values), 1)


def find_seeds(count: int, _: Path) -> Job:
    words = ["find", "java", "nextInt(64) >= 0", "--seeds", "all", "--limit", str(count), "--json"]
    return Job(words, gives(lambda answer: len(answer["solutions"]), count))


# Each of these models has about `size` lines, and its f() gives nextInt(64) + size.


def many_functions(size: int) -> str:
    groups = range(0, size, 100)
    text = lines(f"int f{i}(int x) {{ return x + 1; }}" for i in range(size))
    for group in groups:
        calls = " ".join(f"x = f{i}(x);" for i in range(group, group + 100))
        text += f"int g{group}(int x) {{ {calls} return x; }}\n"
    calls = " ".join(f"x = g{group}(x);" for group in groups)
    return f"{text}int f() {{ int x = {ROLL}; {calls} return x; }}\n"


def long_function(size: int) -> str:
    body = lines(f"if (x >= {i}) x += 1;" for i in range(size))
    return f"int f() {{ int x = {ROLL};\n{body}return x; }}\n"


def many_locals(size: int) -> str:
    body = lines(f"int v{i + 1} = v{i} + 1;" for i in range(size))
    return f"int f() {{ int v0 = {ROLL};\n{body}return v{size}; }}\n"


def many_globals(size: int) -> str:
    names = lines(f"int v{i};" for i in range(size + 1))
    body = " ".join(f"v{i + 1} = v{i} + 1;" for i in range(size))
    return f"{names}int f() {{ v0 = {ROLL}; {body} return v{size}; }}\n"


def ask_model(command: str, shape: Callable[[int], str], size: int, folder: Path) -> Job:
    model = write(folder / f"model{size}.roll", f"use java;\n{shape(size)}")
    values = [value + size for value in rolls(12)]
    if command == "crack":
        return crack_job([model, "--of", "f()"], lines(values))
    words = [command, model, "f()", "--json"]
    if command == "run":
        words += ["--seed", str(SEED), "-n", "12"]
        return Job(words, gives(lambda answer: answer["values"], values))
    if command == "odds":
        uniform = [{"value": size + i, "probability": "1/64"} for i in range(64)]
        return Job(words, gives(chances, uniform))
    return Job(words, gives(lambda answer: answer["findings"] + answer["undecided"], []))


def chances(answer: Any) -> list[Any]:
    return [{key: row[key] for key in ("value", "probability")} for row in answer["outcomes"]]


def deck(count: int, _: Path) -> Job:
    words = ["deck", "-", "--want", 'count("Card 0") >= 1', "--turn", "1", "--json"]
    check = gives(lambda answer: answer["probability"], f"7/{count}")
    return Job(words, check, lines(f"1 Card {i}" for i in range(count)))


def sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def journal(unroll: str, count: int, folder: Path) -> Job:
    """Merges records that come last first, with a match in each and a hole after it."""
    path = folder / f"{count}.journal"
    search = ["find", "java", "false", "--seeds", f"0..{4 * count}", "--journal", str(path)]
    subprocess.run([unroll, *search], capture_output=True)
    head = [line for line in path.read_text().splitlines() if not line.startswith("done")]
    name = head[1].removeprefix("search ")
    records = (f"done {4 * i} {4 * i + 1} 0 {4 * i} " for i in reversed(range(count)))
    write(path, lines(head) + lines(line + sha256(name + sha256(line))[:16] for line in records))
    return Job(["merge", str(path), "--json"], gives(lambda answer: answer["count"], count), "", 1)


def jobs(bench: Bench) -> Iterator[tuple[str, int, Maker]]:
    yield "crack, droppers", 256, droppers
    yield "crack, values", 100_000, crack_values
    yield "crack, a column", 100_000, crack_column
    yield "crack, lines of events", 100_000, crack_events
    yield "crack, gaps", 100, crack_gaps
    yield "crack --next", 100_000, predict
    yield "run -n", 100_000, partial(run_values, as_json=False)
    yield "run -n --json", 100_000, partial(run_values, as_json=True)
    yield "run --against", 100_000, against
    yield "find --limit", 10_000, find_seeds
    for shape in (many_functions, long_function, many_locals, many_globals):
        for command in ("run", "crack", "odds", "check"):
            work = f"{command}, {shape.__name__.replace('_', ' ')}"
            yield work, 1000, partial(ask_model, command, shape)
    yield "deck, different cards", 1000, deck
    yield "merge, records", 10_000, partial(journal, bench.program("unroll"))


def measure(bench: Bench, item: tuple[str, int, Maker]) -> Growth:
    work, size, make = item
    with tempfile.TemporaryDirectory() as folder:
        if make is deck:  # Card data that the user has imported must not count.
            bench = replace(bench, cache=Path(folder))
        sides = [
            replace(bench.unroll(job.words, job.stdin, job.check), statuses=(job.status,))
            for job in (make(size, Path(folder)), make(10 * size, Path(folder)))
        ]
        return Growth(work, size, *bench.compare(*sides))


def add_options(parser: ArgumentParser) -> None:
    parser.set_defaults(repeats=1, peer_repeats=0)


def run(bench: Bench, options: Namespace) -> Iterator[Growth]:
    wanted = (item for item in jobs(bench) if bench.wants(item[0]))
    return keep_going(partial(measure, bench), wanted)
