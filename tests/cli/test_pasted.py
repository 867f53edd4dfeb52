"""`find` and `crack` on generators as users paste them, against Python."""

import random

from harness import CliTest

TWISTER = """
state u32 mt[624];
state int mti;
u32 next() draws 0..0xFFFFFFFFu {
    static u32 mag01[2] = {0, 0x9908B0DFu};
    if (mti >= 624) {
        %s
        for (int k = 0; k < 624; k++) {
            u32 y = (mt[k] & 0x80000000u) | (mt[(k + 1) %% 624] & 0x7FFFFFFFu);
            mt[k] = mt[(k + 397) %% 624] ^ (y >> 1) ^ mag01[y & 1];
        }
        mti = 0;
    }
    u32 y = mt[mti++];
    y ^= y >> 11;
    y ^= (y << 7) & 0x9D2C5680u;
    y ^= (y << 15) & 0xEFC60000u;
    return y ^ (y >> 18);
}
"""

RING = """
state u64 s[16];
state int p;
u64 next() draws 0..0xFFFFFFFFFFFFFFFFu {
    u64 a = s[p], b = s[p = (p + 1) & 15];
    b ^= b << 31;
    return s[p] = b ^ a ^ (b >> 11) ^ (a >> 30);
}
"""

XORSHIFT = """
state u32 s : 18;
int next() { s ^= s << 5; s ^= s >> 7; s ^= s << 3; return s >> 2; }
int below(int n) { int v, tries = 0; do v = next() & 7; while (v >= n && ++tries < 20); return v; }
"""


def xorshift(s):
    while True:
        s ^= s << 5 & 0x3FFFF
        s ^= s >> 7
        s ^= s << 3 & 0x3FFFF
        yield s >> 2


def below_five(s):
    tries = 0
    for value in xorshift(s):
        tries += 1
        if value & 7 < 5 or tries == 20:
            tries = 0
            yield value & 7


def quadratic(s):
    while True:
        s = (s * s * 6 + s * 3 + 1) % 2**18
        yield s >> 2


def first(count, values):
    return [next(values) for _ in range(count)]


class UndeclaredIndex(CliTest):
    def words(self, model, values):
        seen = self.write("seen.txt", " ".join(map(str, values)))
        return ("crack", self.write("model.roll", model), seen, "--of", "next()", "--next", 3)

    def check_predicts(self, model, values):
        answer = self.answer(*self.words(model, values[:-3]))
        self.assertEqual((answer["count"], answer["complete"]), (1, True))
        self.assertEqual([int(value) for value in answer["solutions"][0]["next"]], values[-3:])

    def twister_values(self):
        twister = random.Random(1)
        return [twister.getrandbits(32) for _ in range(750)][50:]

    def test_a_twister(self):
        self.check_predicts(TWISTER % "", self.twister_values())

    def test_a_ring(self):
        source = random.Random(2)
        words = [source.getrandbits(64) for _ in range(16)]
        for _ in range(20):
            a, b = words[-1], words[-16]
            b ^= b << 31 & 2**64 - 1
            words.append(b ^ a ^ b >> 11 ^ a >> 30)
        self.check_predicts(RING, words[16:])

    def test_one_that_means_something_past_the_end_must_be_declared(self):
        model = TWISTER % "if (mti == 625) mt[5] = 1;"
        self.refused(*self.words(model, self.twister_values()), saying="`mti in 0..624`", code=3)


class ManyWays(CliTest):
    def check_states(self, generator, seen, *words):
        model = self.write("model.roll", XORSHIFT)
        answer = self.answer(words[0], model, *words[1:], "--all-states")
        fitting = [s for s in range(2**18) if all(a == b for a, b in zip(seen, generator(s)))]
        self.assertTrue(answer["complete"])
        self.assertEqual([found["state"]["s"] for found in answer["solutions"]], fitting)

    def test_a_long_chain_of_conditions(self):
        seen = first(8, xorshift(176451))
        self.check_states(xorshift, seen, "find", " && ".join(f"next() == {v}" for v in seen))

    def test_chains_of_rare_conditions_without_structure(self):
        model = "state u32 s : 18; int next() { s = s * s * 6 + s * 3 + 1; return s >> 2; }"
        self.write("model.roll", model)
        for count in (4, 30):
            seen = first(count, quadratic(99999))
            condition = " && ".join(f"next() == {value}" for value in seen)
            answer = self.answer("find", "model.roll", condition, "--all-states")
            fitting = [s for s in range(2**18) if all(a == b for a, b in zip(seen, quadratic(s)))]
            self.assertEqual([found["state"]["s"] for found in answer["solutions"]], fitting)

    def test_common_retries_in_a_small_state(self):
        seen = first(24, below_five(70796))
        text = " ".join(map(str, seen))
        self.check_states(below_five, seen, "crack", "--of", "below(5)", "--saw", text)
