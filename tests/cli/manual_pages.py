"""Reads the manual's Markdown: its fenced blocks, their commands, its links and its anchors."""

import re
from dataclasses import dataclass

FENCE = re.compile(r"^(?:<!-- ([^\n]*) -->\n+)?```(\w*)\n(.*?)^```$", re.M | re.S)
OWN_NAME = re.compile(r"(?://|#) (\w+\.\w+)\n")
ELLIPSIS = re.compile(r"(?<= )\.\.\.(?=\s)")  # A word of its own, unlike the dots of a map.
LINK = re.compile(r"\]\(([^)\s]+)\)")


@dataclass
class Block:
    note: str  # The HTML comment above it.
    language: str
    text: str

    @property
    def is_run(self):
        return not re.match(r"not run: \S", self.note)

    @property
    def file_name(self):
        """From `<!-- file: NAME -->`, or a first line that is a comment with only a name."""
        named = re.fullmatch(r"file: (\S+)", self.note) or OWN_NAME.match(self.text)
        return named[1] if named else None

    @property
    def lines(self):
        return self.text.replace("\\\n", "").splitlines()

    def transcript(self):
        """Each command of a console block, with the output shown under it."""
        before, *parts = re.split(r"^\$ ((?:.*\\\n)*.*)\n", self.text, flags=re.M)
        if before:
            raise ValueError(f"a console block must start with a command: {before}")
        return zip(parts[::2], parts[1::2])


def blocks(page):
    return [Block(*found) for found in FENCE.findall(page)]


def shows(shown, printed):
    """A line of `...` stands for any lines, and the word `...` for any text in its line."""
    pattern = "".join(
        r"(?:.*\n)*" if line == "...\n" else ".*".join(map(re.escape, ELLIPSIS.split(line)))
        for line in shown.splitlines(keepends=True)
    )
    return re.fullmatch(pattern, printed) is not None


def links(page):
    """The relative ones, as (path, anchor); either may be empty."""
    prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", page))
    return [link.partition("#")[::2] for link in LINK.findall(prose) if ":" not in link]


def anchors(page):
    """As GitHub makes them from the headings."""
    found = []
    for heading in re.findall(r"^#+ (.*)", FENCE.sub("", page), re.M):
        slug = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
        names = (f"{slug}-{n}" if n else slug for n in range(len(found) + 1))
        found.append(next(name for name in names if name not in found))
    return found
