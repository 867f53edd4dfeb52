"""The man page, in roff."""

from collections.abc import Iterator

from .table import Argument, Command, Table

OPENING = r""".nh
.ad l
.SH NAME
unroll, unroll\-mpi \- exact answers about a game's luck
.SH SYNOPSIS
.B unroll
.I COMMAND
.RI [ ARGUMENTS ]
.RI [ OPTIONS ]
.br
.B unroll \-\-version
.br
.B mpirun unroll\-mpi
.I COMMAND
.RI [ ARGUMENTS ]
.RI [ OPTIONS ]
.SH DESCRIPTION
.B unroll
runs a model of a game's mechanic, written as the game's own C, Java or C#, and answers questions
about it.
Results go to standard output, and diagnostics to standard error.
.B unroll\-mpi
spreads a search over the processes of an MPI job."""

CLOSING = r""".SH EXIT STATUS
.TP
.B 0
Answered.
.TP
.B 1
No solution, a difference, findings, or a missing range.
.TP
.B 2
Bad or too large input, a model that stopped with an error, or a failed write.
.TP
.B 3
Gave up at a limit, the step budget included, or refused a search that would take too long.
.TP
.B 130
Interrupted.
.SH ENVIRONMENT
.TP
.B CC
The C compiler for a sweep's kernels, in place of cc, gcc or clang.
.TP
.B NO_COLOR
Turns colours off.
.TP
.B XDG_CACHE_HOME
Its folder unroll keeps kernels and card data.
The default is \(ti/.cache.
.SH SEE ALSO
The manual and the examples' files are in share/doc/unroll, under the prefix that unroll is
installed in."""

# Plain roff would print these as typographic marks, which a shell does not take.
ESCAPES = {"\\": r"\e", "-": r"\-", "'": r"\(aq", "`": r"\(ga", "^": r"\(ha", "~": r"\(ti"}


def escape(text: str) -> str:
    plain = (ESCAPES.get(c, c) if c.isascii() else rf"\[u{ord(c):04X}]" for c in text)
    return r"\&" + "".join(plain)


def bold(text: str) -> str:
    return rf"\fB{escape(text)}\fR"


def italic(text: str) -> str:
    return rf"\fI{escape(text)}\fR"


def option_form(option: Argument) -> str:
    return bold(option.flag) + (f" {italic(option.value)}" if option.value else "")


def operand_form(operand: Argument) -> str:
    form = italic(operand.value or "") + ("..." if operand.repeats else "")
    return form if operand.required else f"[{form}]"


def entry(term: str, meaning: str) -> str:
    return f".TP\n{term}\n{escape(meaning)}"


def section(command: Command) -> Iterator[str]:
    words = [bold(f"unroll {command.name}"), *map(operand_form, command.operands)]
    words += [option_form(option) for option in command.options if option.required]
    yield f".SS {command.name}\n{' '.join(words)} [{italic('OPTIONS')}]"
    yield f".PP\n{escape(command.summary)}."
    yield from (entry(italic(operand.value or ""), operand.help) for operand in command.operands)
    yield from (entry(option_form(option), option.help) for option in command.options)
    if command.examples:
        yield ".PP\nExamples:"
        yield from (f".IP \\(bu 2\n{escape('unroll ' + example)}" for example in command.examples)


def page(table: Table) -> str:
    parts = [f'.TH UNROLL 1 "" "unroll {table.version}" "User Commands"', OPENING, ".SH COMMANDS"]
    parts += [part for command in table.commands for part in section(command)]
    parts += [".SH MODELS", *(entry(bold(name), what) for name, what in table.models.items())]
    return "\n".join([*parts, CLOSING, ""])
