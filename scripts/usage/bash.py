"""Completion for bash."""

from string import Template

from .table import Command, Table


class Script(Template):
    delimiter = "@@"


SCRIPT = Script(
    r"""# Completion for unroll in bash, generated from its options table.

_unroll_words() {
  mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -W "$1" -- "$current")
}

_unroll_offer() {
  case $1 in
  command) _unroll_words "@@commands" ;;
  file) compopt -o default ;;
  model)
    compopt -o filenames -o default
    mapfile -t COMPREPLY < <(compgen -f -- "$current")
    _unroll_words "@@models"
    ;;
  esac
}

_unroll() {
  local current=$2 flags= rest=nothing operands=() count=0 i word
  local -A values=()
  COMPREPLY=()
  if ((COMP_CWORD == 1)); then
    _unroll_words "@@commands --help --version"
    return
  fi
  case ${COMP_WORDS[1]} in
@@cases
  esac

  # bash splits a word at = and :, so what follows those is no new operand.
  local pending=
  for ((i = 2; i < COMP_CWORD; i++)); do
    word=${COMP_WORDS[i]:-_}
    if [[ $word == [=:] ]]; then
      pending=${pending:-nothing}
    elif [[ $pending ]]; then
      pending=
    elif [[ $word == -[-a-z]* ]]; then
      pending=${values[$word]-}
    else
      count=$((count + 1))
    fi
  done
  if [[ ! $pending && $current == -* ]]; then
    _unroll_words "$flags"
  else
    _unroll_offer "${pending:-${operands[count]:-$rest}}"
  fi
}

complete -F _unroll unroll
"""
)


def case(command: Command) -> str:
    flags = " ".join(option.flag for option in command.options)
    values = " ".join(f"[{o.flag}]={o.offer}" for o in command.options if o.value)
    operands = " ".join(operand.offer for operand in command.operands)
    rest = "".join(f" rest={operand.offer}" for operand in command.operands if operand.repeats)
    return f'  {command.name}) flags="{flags}" values=({values}) operands=({operands}){rest} ;;'


def script(table: Table) -> str:
    return SCRIPT.substitute(
        commands=" ".join(command.name for command in table.commands),
        models=" ".join(table.models),
        cases="\n".join(map(case, table.commands)),
    )
