"""Judges results against their targets and writes them as Markdown."""

from dataclasses import dataclass
from typing import Optional

from bench.measure import Cost

HEADER = (
    "| Work | unroll | Memory | Beside | Its time | Its memory | Ratio | Target | Met |\n"
    "|---|--:|--:|---|--:|--:|--:|---|---|"
)


@dataclass(frozen=True)
class Target:
    ratio: Optional[float] = None  # At least this many times faster than the peer.
    seconds: Optional[float] = None
    megabytes: Optional[float] = None

    def __str__(self) -> str:
        limits = (("{:g}×", self.ratio), ("< {:g} s", self.seconds), ("< {:g} MB", self.megabytes))
        return ", ".join(form.format(limit) for form, limit in limits if limit is not None)


@dataclass(frozen=True)
class Row:
    work: str
    ours: Cost
    peer_name: str
    peer: Optional[Cost]
    target: Target

    @property
    def ratio(self) -> float:
        return self.peer.seconds / self.ours.seconds if self.peer else 0

    @property
    def met(self) -> bool:
        target = self.target
        return (
            not self.ours.cut_short
            and (target.ratio is None or self.ratio >= target.ratio)
            and (target.seconds is None or self.ours.seconds < target.seconds)
            and (target.megabytes is None or self.ours.megabytes < target.megabytes)
        )

    def __str__(self) -> str:
        cells = [self.work, *cost_cells(self.ours), self.peer_name]
        cells += cost_cells(self.peer) if self.peer else ["", ""]
        ratio = ""
        if self.peer and not self.ours.cut_short:
            ratio = f"{over(self.peer)}{rounded(self.ratio)}×"
        cells += [ratio, str(self.target), "yes" if self.met else "**no**"]
        return f"| {' | '.join(cells)} |"


def rounded(number: float) -> str:
    """Three significant figures."""
    return f"{float(f'{number:.3g}'):,.12g}"


def duration(seconds: float) -> str:
    for unit, length in (("days", 86400), ("h", 3600), ("s", 1)):
        if seconds >= length:
            return f"{rounded(seconds / length)} {unit}"
    return f"{rounded(seconds * 1000)} ms"


def over(cost: Cost) -> str:
    return "> " if cost.cut_short else ""


def cost_cells(cost: Cost) -> list[str]:
    return [over(cost) + duration(cost.seconds), f"{rounded(cost.megabytes)} MB"]
