"""Completion for zsh."""

import re
from collections.abc import Iterator
from shlex import quote

from .table import Argument, Command, Table

ACTIONS = {
    "model": "_unroll_models",
    "command": "_unroll_commands",
    "file": "_files",
    "nothing": "()",
}

OPENING = """#compdef unroll
# Completion for unroll in zsh, generated from its options table.

_unroll_models() {
  _alternative 'models:model:_unroll_library' 'files:file:_files'
}
"""

DISPATCH = """if ((CURRENT == 2)); then
  if [[ $PREFIX == -* ]]; then compadd -- --help --version; else _unroll_commands; fi
  return
fi
shift words
((CURRENT--))
case $words[1] in"""


def escape(text: str) -> str:
    return re.sub(r"([][:\\])", r"\\\1", text)


def describer(name: str, summaries: dict[str, str]) -> str:
    rows = "".join(f"    {quote(f'{key}:{what}')}\n" for key, what in summaries.items())
    return f"_unroll_{name}() {{\n  local rows=(\n{rows}  )\n  _describe {name} rows\n}}\n"


def value_spec(argument: Argument) -> str:
    return f":{escape(argument.value or '')}:{ACTIONS[argument.offer]}"


def specs(command: Command) -> Iterator[str]:
    for option in command.options:
        joined = "=" if option.value and option.flag.startswith("--") else ""
        spec = f"{'*' if option.repeats else ''}{option.flag}{joined}[{escape(option.help)}]"
        yield spec + (value_spec(option) if option.value else "")
    for operand in command.operands:
        yield ("*" if operand.repeats else "") + value_spec(operand)


def case(command: Command) -> str:
    arguments = "".join(f" \\\n    {quote(spec)}" for spec in specs(command))
    return f"{command.name})\n  _arguments -S :{arguments}\n  ;;"


def script(table: Table) -> str:
    commands = describer("commands", {c.name: c.summary for c in table.commands})
    library = describer("library", table.models)
    return "\n".join([OPENING, commands, library, DISPATCH, *map(case, table.commands), "esac\n"])
