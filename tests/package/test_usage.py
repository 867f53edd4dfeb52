"""The installed man page, through man, and the completions, each in its own shell."""

import os
import pty
import re
import select
import signal
import subprocess
import unittest

from installed import SCRATCH, ask, prefix, run

FOLDER = SCRATCH / "typing"
# What is typed after `unroll`, and what Tab must make of it.
COMPLETIONS = {
    "cra": "crack",
    "--vers": "--version",
    "help comb": "help combat",
    "crack galac": "crack galactic_empire",
    "crack my_": "crack my_game.roll",
    "crack --explain galac": "crack --explain galactic_empire",
    "crack --set a=1 --next 3 galac": "crack --set a=1 --next 3 galactic_empire",
    "crack java seen": "crack java seen.txt",
    "crack java galac": "crack java galac",
    "crack java --all-st": "crack java --all-states",
    "crack java --journal seen": "crack java --journal seen.txt",
    "crack --next galac": "crack --next galac",
    "run java --agai": "run java --against",
    "run java seen": "run java seen",
    "run java --all-st": "run java --all-st",
    "odds java 1 -o seen": "odds java 1 -o seen.txt",
    "merge a b seen": "merge a b seen.txt",
}


def setUpModule():
    FOLDER.mkdir()
    (FOLDER / "my_game.roll").touch()
    (FOLDER / "seen.txt").touch()


def flags_in_help(command):
    text = run(prefix() / "bin/unroll", command, "--help")
    return re.findall(r"^  (--?[a-z][\w-]*)", text, re.MULTILINE)


def command_names():
    return [command["name"] for command in ask("help")["commands"]]


class Shell:
    """An interactive shell on a terminal, in which `unroll` only prints its arguments."""

    def __init__(self, command, setup):
        self.pid, self.terminal = pty.fork()
        if self.pid == 0:
            os.chdir(FOLDER)
            names = {"PATH": os.environ["PATH"], "HOME": str(SCRATCH), "TERM": "dumb"}
            os.execvpe(command[0], command, names)
        self.enter(f'{setup}; unroll() {{ echo "<<$*>>"; }}; PS1="ready$((1 + 1))"')

    def enter(self, line):
        os.write(self.terminal, f"{line}\n".encode())
        output = ""
        while not re.search(r"\n.*ready2", output):
            if not select.select([self.terminal], [], [], 300)[0]:
                raise AssertionError(f"no prompt after {output!r}")
            output += os.read(self.terminal, 65536).decode(errors="replace")
        return output

    def complete(self, words):
        output = self.enter(f"unroll {words}\t")
        match = re.search("<<(.*)>>", output)
        return match[1] if match else output

    def close(self):
        os.kill(self.pid, signal.SIGKILL)
        os.waitpid(self.pid, 0)
        os.close(self.terminal)


class Completion(unittest.TestCase):
    maxDiff = None

    def check_tab(self, command, setup):
        shell = Shell(command, setup)
        self.addCleanup(shell.close)
        self.assertEqual({words: shell.complete(words) for words in COMPLETIONS}, COMPLETIONS)
        for name in command_names():
            self.assertEqual(shell.complete(f"{name} --hel"), f"{name} --help")

    def test_bash(self):
        script = prefix() / "share/bash-completion/completions/unroll"
        self.check_tab(["bash", "--norc", "-i"], f"source '{script}'")

    def test_zsh(self):
        folder = prefix() / "share/zsh/site-functions"
        self.check_tab(["zsh", "-fi"], f"fpath+=('{folder}'); autoload compinit; compinit -uD")

    def fish_offers(self, words):
        script = prefix() / "share/fish/vendor_completions.d/unroll.fish"
        code = ["-c", "source $argv[1]; complete -C $argv[2]", script, f"unroll {words}"]
        path = f"{prefix() / 'bin'}:{os.environ['PATH']}"
        output = run("fish", "--no-config", *code, cwd=FOLDER, HOME=SCRATCH, PATH=path)
        return [line.split("\t")[0] for line in output.splitlines()]

    def test_fish(self):
        for words, completed in COMPLETIONS.items():
            offers = [o for o in self.fish_offers(words) if o.startswith(words.split()[-1])]
            self.assertEqual(offers, [] if words == completed else completed.split()[-1:], words)
        for name in command_names():
            self.assertCountEqual(self.fish_offers(f"{name} -"), flags_in_help(name))


class ManPage(unittest.TestCase):
    def test_it_has_every_flag_example_and_model_and_no_warning(self):
        env = {**os.environ, "MANPATH": str(prefix() / "share/man"), "MANWIDTH": "200"}
        done = subprocess.run(
            ["man", "--warnings=w", "unroll"], env=env, capture_output=True, text=True, check=True
        )
        self.assertEqual(done.stderr, "")
        sections = dict(re.findall(r"^   (\w+)\n((?: {4}.*\n|\n)+)", done.stdout, re.MULTILINE))
        for command in ask("help")["commands"]:
            section = sections[command["name"]]
            for flag in flags_in_help(command["name"]):
                self.assertRegex(section, rf"(?m)^ +{flag}\s")
            for example in command["examples"]:
                self.assertIn(f"unroll {example}", section)
        for model in ask("list")["models"]:
            self.assertRegex(done.stdout, rf"(?m)^ +{model['name']}\s")
