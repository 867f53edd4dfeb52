"""Measures unroll beside a peer or a baseline, and prints a Markdown table.

Exits with 0 if every target is met, 1 if one is missed, and 2 if a run fails or is wrong.
"""

import argparse
import importlib
import os
import pkgutil
import platform
import re
import sys
from pathlib import Path

from bench import suites
from bench.measure import Bench, BenchError
from bench.table import HEADER


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be 1 or more")
    return int(text)


def add_common_options(parser: argparse.ArgumentParser) -> None:
    build = Path(__file__).resolve().parent.parent / "build"
    parser.add_argument("--build", type=Path, default=build, metavar="DIR", help="CMake's folder")
    parser.add_argument(
        "-k", "--only", default="", metavar="TEXT", help="rows whose name holds TEXT"
    )
    for flag, default, meaning in (
        ("--repeats", 11, "runs of unroll for each row"),
        ("--peer-repeats", 3, "runs of the peer or baseline for each row"),
        ("--cpu-limit", 60, "seconds after which unroll is cut short"),
        ("--peer-cpu-limit", 60, "seconds after which a peer or baseline is cut short"),
    ):
        parser.add_argument(
            flag,
            type=positive,
            default=default,
            metavar="N",
            help=f"{meaning} (default %(default)s)",
        )


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python3 -m bench", description=__doc__)
    commands = parser.add_subparsers(title="suites", dest="name", required=True)
    for module in pkgutil.iter_modules(suites.__path__):
        suite = importlib.import_module(f"{suites.__name__}.{module.name}")
        command = commands.add_parser(module.name, help=suite.__doc__, description=suite.__doc__)
        command.set_defaults(run=suite.run, header=getattr(suite, "HEADER", HEADER))
        add_common_options(command)
        suite.add_options(command)
    return parser.parse_args()


def hardware() -> str:
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores"


def main() -> int:
    options = parse_options()
    bench = Bench(
        options.build.resolve(),
        options.repeats,
        options.peer_repeats,
        options.cpu_limit,
        options.peer_cpu_limit,
        options.only,
    )
    runs = f"Medians of {bench.repeats} runs, and {bench.peer_repeats} of each peer."
    print(f"{hardware()}. {runs if bench.peer_repeats else 'Single runs.'}")
    print(f"\n{options.header}", flush=True)
    verdicts = []
    try:
        for row in options.run(bench, options):
            print(row, flush=True)
            verdicts.append(row.met)
        if not verdicts:
            raise BenchError(f"no row's name holds '{bench.only}'")
    except BenchError as error:
        print(f"bench: {error}", file=sys.stderr)
        return 2
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
