"""The options table, as `unroll help --json` and `unroll list --json` give it."""

import json
import subprocess
from dataclasses import dataclass
from typing import Any, Optional

# What a shell can offer for a value, by the value's name in the help.
OFFERS = {"MODEL": "model", "COMMAND": "command", "FILE": "file", "OUT": "file", "JOURNAL": "file"}


@dataclass(frozen=True)
class Argument:
    name: str
    value: Optional[str]  # None for a switch.
    help: str
    required: bool
    repeats: bool

    @property
    def flag(self) -> str:
        is_word = len(self.name) > 1 or self.name in "xy"  # As src/cli/help.c spells it.
        return f"--{self.name}" if is_word else f"-{self.name}"

    @property
    def offer(self) -> str:
        return OFFERS.get(self.value or "", "nothing")


@dataclass(frozen=True)
class Command:
    name: str
    summary: str
    operands: list[Argument]
    options: list[Argument]
    examples: list[str]


@dataclass(frozen=True)
class Table:
    version: str
    commands: list[Command]
    models: dict[str, str]  # Each name's summary.


def ask(program: str, command: str) -> Any:
    return json.loads(subprocess.check_output([program, command, "--json"]))


def read_arguments(rows: list[dict[str, Any]]) -> list[Argument]:
    return [Argument(r["name"], r["value"], r["help"], r["required"], r["repeats"]) for r in rows]


def read_command(row: dict[str, Any]) -> Command:
    operands, options = read_arguments(row["operands"]), read_arguments(row["options"])
    return Command(row["name"], row["summary"], operands, options, row["examples"])


def read_table(program: str) -> Table:
    described = ask(program, "help")
    models = {row["name"]: row["summary"] for row in ask(program, "list")["models"]}
    return Table(described["version"], [read_command(c) for c in described["commands"]], models)
