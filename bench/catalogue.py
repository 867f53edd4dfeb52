"""The library's generators, and what the generators suite watches of each."""

from typing import NamedTuple


class Generator(NamedTuple):
    model: str
    state_bits: int
    step: str
    output: str  # Its main function.
    output_bits: int
    die: str  # Six sides, as its API rolls them, or else by a remainder.
    seeded: bool = True  # Whether it has a seed().


LCG = "LCG"
LINEAR = "linear over GF(2)"
TWISTER = "Mersenne Twister"


def scrambled(model: str, state_bits: int, output_bits: int, scrambler: str) -> Generator:
    step = f"linear, then `{scrambler}`"
    return Generator(model, state_bits, step, "next()", output_bits, "next() % 6")


GENERATORS = [
    Generator("borland", 32, LCG, "rand()", 15, "rand() % 6"),
    Generator("delphi", 32, LCG, "Random()", 32, "Random(6)"),
    Generator("dotnet", 1705, "lagged subtraction", "Next()", 31, "Next(6)"),
    Generator("drand48", 48, LCG, "drand48()", 48, "lrand48() % 6"),
    Generator("gamemaker", 512, "WELL512, linear", "random(1)", 32, "irandom(5)"),
    Generator("glibc", 992, "lagged addition", "rand()", 31, "rand() % 6"),
    Generator("godot", 64, "LCG, then permuted", "randi()", 32, "randi_range(1, 6)"),
    Generator("java", 48, LCG, "nextInt()", 32, "nextInt(6)"),
    Generator("lua54", 256, "linear, then `**`", "random()", 53, "random(6)"),
    Generator("luajit", 223, LINEAR, "random()", 52, "random(6)"),
    Generator("mario64", 16, "shifts and XOR", "random_u16()", 16, "random_u16() % 6"),
    Generator("minecraft_xoroshiro", 128, "linear, then `++`", "nextLong()", 64, "nextInt(6)"),
    Generator("minstd", 31, "LCG, prime modulus", "next()", 31, "next() % 6"),
    Generator("msvc", 32, LCG, "rand()", 15, "rand() % 6"),
    Generator("mt19937", 19937, TWISTER, "next()", 32, "next() % 6"),
    Generator("musl", 64, LCG, "rand()", 31, "rand() % 6"),
    Generator("pcg32", 64, "LCG, then permuted", "next()", 32, "next(6)"),
    Generator("php", 19937, TWISTER, "mt_rand()", 31, "mt_rand(1, 6)"),
    Generator("pokemon_bdsp", 128, "linear, then `+`", "next32()", 32, "next(6)"),
    Generator("pokemon_gamecube", 32, LCG, "next()", 16, "next() % 6"),
    Generator("pokemon_gen3", 32, LCG, "next()", 16, "next() % 6"),
    Generator("pokemon_gen4", 32, LCG, "next()", 16, "next() % 6"),
    Generator("pokemon_gen5", 64, LCG, "next()", 32, "next(6)"),
    Generator("pokemon_gen8", 128, "linear, then `+`", "next()", 64, "next(6)"),
    Generator("python", 19937, TWISTER, "random()", 53, "randint(1, 6)"),
    Generator("splitmix64", 64, "counter, then mixed", "next()", 64, "next() % 6"),
    Generator("taus88", 88, LINEAR, "next()", 32, "next() % 6"),
    Generator("tetris_nes", 16, LINEAR, "next_byte()", 8, "next_byte() % 6"),
    Generator("unity", 128, LINEAR, "Random.value()", 23, "Random.Range(1, 7)"),
    Generator("v8", 128, LINEAR, "random()", 52, "(int) (random() * 6)"),
    Generator("wind_waker", 45, "three LCGs, summed", "cM_rnd()", 23, "(int) cM_rndF(6)", False),
    scrambled("xoroshiro64star", 64, 32, "*"),
    scrambled("xoroshiro64starstar", 64, 32, "**"),
    scrambled("xoroshiro128plus", 128, 64, "+"),
    scrambled("xoroshiro128plusplus", 128, 64, "++"),
    scrambled("xoroshiro128starstar", 128, 64, "**"),
    scrambled("xoshiro128plus", 128, 32, "+"),
    scrambled("xoshiro128plusplus", 128, 32, "++"),
    scrambled("xoshiro128starstar", 128, 32, "**"),
    scrambled("xoshiro256plus", 256, 64, "+"),
    scrambled("xoshiro256plusplus", 256, 64, "++"),
    scrambled("xoshiro256starstar", 256, 64, "**"),
]
