"""Usage, from the project's root: python3 -m scripts.usage UNROLL FOLDER"""

import sys
from pathlib import Path

from . import bash, fish, man, zsh
from .table import read_table


def main(program: str, folder: str) -> None:
    table = read_table(program)
    files = {
        "unroll.1": man.page(table),
        "unroll-mpi.1": ".so man1/unroll.1\n",
        "unroll.bash": bash.script(table),
        "_unroll": zsh.script(table),
        "unroll.fish": fish.script(table),
    }
    for name, text in files.items():
        Path(folder, name).write_text(text, encoding="utf-8")


if len(sys.argv) != 3:
    sys.exit(__doc__)
main(*sys.argv[1:])
