"""java.util.Random from its specification, so that no input or answer comes from unroll."""

MULTIPLIER = 0x5DEECE66D
INCREMENT = 11
STATES = 1 << 48


class JavaRandom:
    def __init__(self, state: int) -> None:
        self.state = state

    @classmethod
    def seeded(cls, seed: int) -> "JavaRandom":
        """As `new Random(seed)`."""
        return cls((seed ^ MULTIPLIER) % STATES)

    def next_bits(self, count: int) -> int:
        self.state = (self.state * MULTIPLIER + INCREMENT) % STATES
        return self.state >> (48 - count)

    def next_int(self, bound: int) -> int:
        bits = self.next_bits(31)
        if bound & (bound - 1) == 0:
            return bits * bound >> 31
        while bits - bits % bound + bound > 1 << 31:
            bits = self.next_bits(31)
        return bits % bound
