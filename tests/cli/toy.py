"""A small nonlinear generator, as a model and again in Python, for answers by brute force."""

MODEL = """
state u32 s;
param int bonus = 0 in -3..3;
param u8 weights[3] = {1, 2, 3};
enum Mode { EASY, NORMAL, HARD };
param Mode mode = NORMAL;
void seed(int n) { s = (u32)n * 3 + (u32)bonus; }
void step() { s = s * 1664525 + 1013904223; }
u32 next() { step(); u32 x = (s ^ s >> 15) * 0x2c1b3c6d; return x ^ x >> 13; }
int roll(u32 sides) { return next() % sides; }
"""


class Toy:
    def __init__(self, seed, advance=0, bonus=0):
        self.s = (seed * 3 + bonus) % 2**32
        for _ in range(advance):
            self.step()

    def step(self):
        self.s = (self.s * 1664525 + 1013904223) % 2**32

    def next(self):
        self.step()
        x = (self.s ^ self.s >> 15) * 0x2C1B3C6D % 2**32
        return x ^ x >> 13

    def roll(self, sides):
        return self.next() % sides


def seed_giving(value):
    """The one int seed whose first next() is `value`, by undoing each operation."""
    x = value ^ value >> 13 ^ value >> 26
    x = x * pow(0x2C1B3C6D, -1, 2**32) % 2**32
    s = (x ^ x >> 15 ^ x >> 30) - 1013904223
    return (s * pow(1664525 * 3, -1, 2**32) + 2**31) % 2**32 - 2**31
