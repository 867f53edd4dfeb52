"""The searches of the sweep suite, each with a planted answer."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

from bench import generators


class Sizes(NamedTuple):
    """Each side tries 2^this candidates, which takes it about a second."""

    ours: int
    peer: int
    baseline: int

    @property
    def planted(self) -> int:
        """The last candidate that every side tries: untwister stops at its first match."""
        return (1 << min(self)) - 1


@dataclass(frozen=True)
class Search:
    name: str
    arguments: list[str]  # For unroll, with LAST for the last candidate.
    observations: str  # unroll's standard input.
    answer_at: tuple[str, ...]  # The keys that lead from a solution to its candidate.
    work: str  # The same search for a peer, in the form that docs/speed.md gives.
    numbers: list[int]
    fits: Callable[[int], bool]
    sizes: Sizes
    peer: str
    ratio: float


class Generator(NamedTuple):
    model: str
    call: str
    outputs: Callable[[int], Iterator[int]]


GENERATORS = {
    "php": Generator("php", "mt_rand()", generators.php),
    "php62": Generator("php", "mt_rand(0, 61)", generators.php62),
    "mt19937": Generator("mt19937", "next()", generators.mt19937),
    "glibc": Generator("glibc", "rand()", generators.glibc),
}


def seeds(name: str, work: str, length: int, sizes: Sizes, peer: str, ratio: float) -> Search:
    model, call, outputs = GENERATORS[work]
    seen = list(islice(outputs(sizes.planted), length))
    return Search(
        name=name,
        arguments=["crack", model, "-", "--of", call, "--seeds", "0..LAST"],
        observations=" ".join(map(str, seen)) + "\n",
        answer_at=("seed",),
        work=work,
        numbers=seen,
        fits=lambda seed: list(islice(outputs(seed), length)) == seen,
        sizes=sizes,
        peer=peer,
        ratio=ratio,
    )


def slime_chunks(sizes: Sizes) -> Search:
    nearby = ((x, z) for z in count(-8) for x in range(-8, 8))
    chunks = list(islice((at for at in nearby if generators.has_slimes(sizes.planted, *at)), 15))
    model = str(Path(__file__).with_name("slime.roll"))
    return Search(
        name="15 slime chunks",
        # Solving the low bits first assumes no retry, so --exhaustive leaves this to the sweep.
        arguments=[
            *("crack", model, "-", "--seed", "0", "--unknown", "world_seed=0..LAST"),
            "--exhaustive",
        ],
        observations="".join(f"slime({x}, {z})\n" for x, z in chunks),
        answer_at=("params", "world_seed"),
        work="slime",
        numbers=[coordinate for at in chunks for coordinate in at],
        fits=lambda seed: all(generators.has_slimes(seed, *at) for at in chunks),
        sizes=sizes,
        peer="cubiomes",
        ratio=3,
    )


def shiny_frames(name: str, sizes: Sizes, choosy: bool) -> Search:
    """A choosy search also asks for the planted frame's nature and Speed IV."""
    seed, trainer = 0x5A0, 12345
    wanted = generators.method1(seed, sizes.planted)
    secret = wanted.shiny_id ^ trainer
    traits = f" && (int) nature(pid) == {wanted.nature} && iv(SPEED) == {wanted.speed}"

    def fits(frame: int) -> bool:
        found = generators.method1(seed, frame)
        return found.shiny_id ^ wanted.shiny_id < 8 and (not choosy or found[1:] == wanted[1:])

    return Search(
        name=name,
        arguments=[
            *("find", "pokemon_gen3", "shiny(method1())" + (traits if choosy else "")),
            *("--set", f"trainer_id={trainer}", "--set", f"secret_id={secret}"),
            *("--seed", str(seed), "--within", "0..LAST", "--limit", "1000000"),
        ],
        observations="",
        answer_at=("advance",),
        work="shiny",
        numbers=[seed, trainer, secret, *(wanted[1:] if choosy else ())],
        fits=fits,
        sizes=sizes,
        peer="PokeFinder",
        ratio=100,
    )


def searches(most_bits: int = 32) -> list[Search]:
    """No side tries more than 2^most_bits candidates."""

    def sizes(*bits: int) -> Sizes:
        return Sizes(*(min(each, most_bits) for each in bits))

    return [
        seeds("PHP first output", "php", 1, sizes(25, 25, 20), "php_mt_seed", 1.1),
        seeds("PHP ranged outputs", "php62", 8, sizes(25, 25, 20), "php_mt_seed", 1.4),
        seeds("mt19937", "mt19937", 8, sizes(25, 18, 20), "untwister", 100),
        seeds("glibc", "glibc", 8, sizes(27, 21, 21), "untwister", 100),
        slime_chunks(sizes(30, 28, 28)),
        shiny_frames("shiny frames, all", sizes(30, 24, 29), choosy=False),
        shiny_frames("shiny frames, one nature and IV", sizes(32, 24, 29), choosy=True),
    ]
