"""Checks that #include lines point one way through the folders of src/.

Usage, from the project's root: check_includes.py FILE...
"""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Optional

# A folder may include itself, those before it, and include/unroll/.
ENGINE = (
    "base cluster lang eval term stream observe solve sweep search chart odds check map patch "
    "cards api"
).split()
# These see only themselves, include/unroll/ and the headers given here.
FRONT_ENDS: dict[str, list[Path]] = {
    "serve": [],
    "cli": [Path("src/serve/serve.h")],
    "mpi": [Path("src/cli/cli.h"), Path("src/cli/front.h")],
}

INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')


def folder_of(path: Path) -> Optional[str]:
    """The folder of src/ that holds `path`, at any depth."""
    return path.parts[1] if path.parts[0] == "src" else None


def resolve(name: str, includer: Path) -> Optional[Path]:
    """The project's file that an #include names; None for a system header."""
    for base in (includer.parent, Path("include"), Path("src")):
        if (base / name).is_file():
            return Path(os.path.relpath(base / name))
    return None


def may_include(folder: Optional[str], header: Path) -> bool:
    if header.parts[0] == "include":
        return True
    if folder is None:
        return False
    if header in FRONT_ENDS.get(folder, []):
        return True
    visible = ENGINE[: ENGINE.index(folder) + 1] if folder in ENGINE else [folder]
    return folder_of(header) in visible


def faults(path: Path) -> Iterator[str]:
    if path.parts[0] not in ("src", "include", "examples"):
        return
    folder = folder_of(path)
    if folder is not None and folder not in [*ENGINE, *FRONT_ENDS]:
        yield f"{path}: src/{folder} has no place in the order; add it to scripts/check_includes.py"
        return
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        match = INCLUDE.match(line)
        header = resolve(match[1], path) if match else None
        if header and not may_include(folder, header):
            yield f"{path}:{number}: {path.parent} may not include {header}"


def main(names: list[str]) -> int:
    found = [fault for name in names for fault in faults(Path(os.path.relpath(name)))]
    for fault in found:
        print(fault, file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
