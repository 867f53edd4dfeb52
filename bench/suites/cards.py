"""Imports a large file of invented cards and searches it, beside Python's json."""

import json
import sys
import tempfile
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from bench import card_file, cards_plain
from bench.measure import Bench, BenchError, Check, Cost, Side, median
from bench.table import Row, Target

CARDS = 35_000
IMPORTS = 3
IMPORT_ROW = f"import {CARDS:,} cards"
QUERY_ROWS = ("a later search", "a later name")


def counts(expected: int) -> Check:
    def check(output: str) -> None:
        found = json.loads(output)["count"]
        if found != expected:
            raise BenchError(f"found {found} cards, not {expected}")

    return check


def baseline(bench: Bench, path: Path) -> tuple[Cost, int]:
    """Its cost, and the number of cards that the search must find."""
    outputs: list[str] = []
    side = bench.peer([sys.executable, cards_plain.__file__, str(path)], "", outputs.append)
    return bench.once(side), int(outputs[0])


def search(bench: Bench, words: list[str], expected: int) -> Side:
    return bench.unroll(["cards", *words, "--json"], "", counts(expected))


def add_options(parser: ArgumentParser) -> None:
    pass


def run(bench: Bench, options: Namespace) -> Iterator[Row]:
    if not any(map(bench.wants, (IMPORT_ROW, *QUERY_ROWS))):
        return
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "cards.json")
        card_file.write(path, card_file.invent(CARDS))
        peer, expected = baseline(bench, path)
        imports = []
        for attempt in range(min(IMPORTS, bench.repeats)):
            bench = replace(bench, cache=Path(folder, f"cache{attempt}"))
            words = [cards_plain.SEARCH, "--cards", str(path)]
            imports.append(bench.once(search(bench, words, expected)))
        if bench.wants(IMPORT_ROW):
            work = f"{IMPORT_ROW}, {path.stat().st_size / 1e6:.0f} MB"
            target = Target(seconds=10, megabytes=100)
            yield Row(work, median(imports), "Python's json", peer, target)
        queries = ((cards_plain.SEARCH, expected), (card_file.name_of(CARDS // 2), 1))
        for work, (query, count) in zip(QUERY_ROWS, queries):
            if bench.wants(work):
                (ours,) = bench.compare(search(bench, [query], count))
                yield Row(work, ours, "Python's json", peer, Target(seconds=0.02))
