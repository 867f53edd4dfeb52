"""Completion for fish."""

from collections.abc import Iterator

from .table import Argument, Command, Table

OPENING = """# Completion for unroll in fish, generated from its options table.

function __unroll_is_command
    set -l words (commandline -opc)
    test "$words[2]" = "$argv[1]"
end

# Whether the cursor is at operand number $argv[1]; the other arguments are the flags with a value.
function __unroll_at_operand
    set -l words (commandline -opc)
    set -l number 1
    set -l is_value false
    for word in $words[3..]
        if $is_value
            set is_value false
        else if contains -- $word $argv[2..]
            set is_value true
        else if not string match -qr -- '^-[-a-z]' $word
            set number (math $number + 1)
        end
    end
    test $is_value = false -a $number -eq $argv[1]
end
"""

OFFERS = {
    "model": " -F -a '(__unroll_models)'",
    "command": " -f -a '(__unroll_commands)'",
    "file": " -F",
    "nothing": " -f",
}

FIRST_WORD = """complete -c unroll -f
complete -c unroll -n "__unroll_is_command ''" -a '(__unroll_commands)'
complete -c unroll -n "__unroll_is_command ''" -l help -d 'describe the commands'
complete -c unroll -n "__unroll_is_command ''" -l version -d 'print the version'"""


def quote(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"


def lister(name: str, summaries: dict[str, str]) -> str:
    rows = "".join(f" \\\n        {key} {quote(what)}" for key, what in summaries.items())
    return f"function __unroll_{name}\n    printf '%s\\t%s\\n'{rows}\nend\n"


def option_rule(option: Argument) -> str:
    kind = "-l" if option.flag.startswith("--") else "-s"
    value = f" -r{OFFERS[option.offer]}" if option.value else ""
    return f"{kind} {option.name}{value} -d {quote(option.help)}"


def rules(command: Command) -> Iterator[str]:
    start = f"complete -c unroll -n '__unroll_is_command {command.name}"
    flags = " ".join(option.flag for option in command.options if option.value)
    for option in command.options:
        yield f"{start}' {option_rule(option)}"
    for number, operand in enumerate(command.operands, 1):
        place = "" if operand.repeats else f"; and __unroll_at_operand {number} {flags}"
        if operand.offer != "nothing":
            yield f"{start}{place}'{OFFERS[operand.offer]}"


def script(table: Table) -> str:
    commands = lister("commands", {c.name: c.summary for c in table.commands})
    lines = [rule for command in table.commands for rule in rules(command)]
    return "\n".join([OPENING, commands, lister("models", table.models), FIRST_WORD, *lines, ""])
