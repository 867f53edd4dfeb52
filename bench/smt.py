"""Writes the solvers suite's problems in SMT-LIB, as bit vectors with no floats and no retries."""

import re
from collections.abc import Sequence

from bench.java_random import INCREMENT, MULTIPLIER, STATES
from bench.measure import BenchError


def bits(value: int, width: int) -> str:
    return f"(_ bv{value} {width})"


def top(term: str, width: int, count: int) -> str:
    return f"((_ extract {width - 1} {width - count}) {term})"


def xor_shifted(term: str, width: int, left_by: int) -> str:
    """A negative count shifts right."""
    shift = "bvshl" if left_by > 0 else "bvlshr"
    return f"(bvxor {term} ({shift} {term} {bits(abs(left_by), width)}))"


def define(name: str, width: int, term: str) -> str:
    """Not define-fun: Z3 is slow to expand a long chain of those."""
    return f"(declare-const {name} (_ BitVec {width})) (assert (= {name} {term}))"


def script(unknowns: int, width: int, lines: Sequence[str]) -> str:
    """Asks for one solution, in the unknowns s0, s1 and so on."""
    names = [f"s{i}" for i in range(unknowns)]
    head = ["(set-logic QF_BV)", *(f"(declare-const {name} (_ BitVec {width}))" for name in names)]
    return "\n".join([*head, *lines, "(check-sat)", f"(get-value ({' '.join(names)}))", ""])


def read_solution(output: str) -> list[int]:
    if not output.startswith("sat"):
        raise BenchError(f"expected sat, not {output[:80]!r}")
    return [int(digits, 16) for digits in re.findall(r"#x([0-9a-f]+)", output)]


def java(seen: Sequence[int], bound: int, stride: int) -> str:
    """Each state is one multiply and add from the first, however far apart they are."""
    lines, multiplier, increment = [], 1, 0
    for i, value in enumerate(seen):
        for _ in range(stride if i else 1):
            multiplier = multiplier * MULTIPLIER % STATES
            increment = (increment * MULTIPLIER + INCREMENT) % STATES
        state = f"(bvadd (bvmul s0 {bits(multiplier, 48)}) {bits(increment, 48)})"
        if bound & (bound - 1) == 0:
            width = bound.bit_length() - 1
            result = top(state, 48, width)
        else:
            width = 31
            result = f"(bvurem {top(state, 48, width)} {bits(bound, width)})"
        lines.append(f"(assert (= {result} {bits(value, width)}))")
    return script(1, 48, lines)


def v8(fractions: Sequence[range]) -> str:
    """Where the 52 bits of each value of one batch lie, in the order that they were made."""
    lines = []
    for i, allowed in enumerate(fractions):
        if i >= 2:
            lines.append(define(f"t{i}", 64, xor_shifted(f"s{i - 2}", 64, 23)))
            word = f"(bvxor {xor_shifted(f't{i}', 64, -17)} {xor_shifted(f's{i - 1}', 64, -26)})"
            lines.append(define(f"s{i}", 64, word))
        fraction, low, high = top(f"s{i}", 64, 52), allowed[0], allowed[-1]
        # The leading bits that both ends share are stated outright.
        shared = 52 - (low ^ high).bit_length()
        if shared:
            leading = bits(low >> (52 - shared), shared)
            lines.append(f"(assert (= {top(f's{i}', 64, shared)} {leading}))")
        if low != high:
            lines.append(f"(assert (bvule {bits(low, 52)} {fraction}))")
            lines.append(f"(assert (bvule {fraction} {bits(high, 52)}))")
    return script(2, 64, lines)


def blinks(rolls: Sequence[int]) -> str:
    """The low four bits of each output of xorshift128 are 0, 1, or (given as 2) anything else."""
    lines = []
    for i, roll in enumerate(rolls, 4):
        lines.append(define(f"t{i}", 32, xor_shifted(f"s{i - 4}", 32, 11)))
        word = f"(bvxor {xor_shifted(f't{i}', 32, -8)} {xor_shifted(f's{i - 1}', 32, -19)})"
        lines.append(define(f"s{i}", 32, word))
        relation = "=" if roll < 2 else "bvuge"
        lines.append(f"(assert ({relation} ((_ extract 3 0) s{i}) {bits(roll, 4)}))")
    return script(4, 32, lines)
