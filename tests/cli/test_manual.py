"""Runs the commands that the manual shows, and follows its links.

ARCHITECTURE.md, under "The manual", says how to write a page for this test.
"""

import difflib
import os
import re
import shutil
import subprocess
import unittest

from harness import BINARY, ROOT, TIMEOUT, CliTest
from manual_pages import anchors, blocks, links, shows

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
UNROLL = re.compile(r"(build/)?unroll ")
# No example may install anything, or start a server.
HARMLESS = re.compile(r"(build/)?unroll (?!serve)|(cat|printf|gcc) |\./")


def read(page):
    return page.read_text(encoding="utf-8")


def write_stand_in_game(folder):
    """Civilization's files, holding only the values that the `civ1` model reads."""
    for name, x_mul in ("CIV.EXE", 13), ("OTHER.EXE", 139):
        (folder / name).write_bytes(bytes(0x1C885) + bytes([x_mul, *bytes(13), 11]))
    (folder / "CIVIL0.SVE").write_bytes(bytes(6) + (15303).to_bytes(2, "little"))


class Examples(CliTest):
    """Has a test for each page. Its blocks share a folder, and run from the top down."""

    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "examples", self.folder / "examples")
        write_stand_in_game(self.folder)
        (self.folder / "build").mkdir()
        (self.folder / "build" / "unroll").symlink_to(BINARY)
        self.set_environment(PATH=f"{self.folder / 'build'}:{os.environ['PATH']}")

    def shell(self, command):
        self.assertRegex(command, f"^(?:{HARMLESS.pattern})", "mark it <!-- not run: REASON -->")
        return subprocess.run(
            ["bash", "-o", "pipefail", "-c", command],
            cwd=self.folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=TIMEOUT,
        )

    def check_output(self, command, shown):
        done = self.shell(command)
        if not shows(shown, done.stdout):
            sides = shown.splitlines(), done.stdout.splitlines()
            self.fail("\n".join(difflib.unified_diff(*sides, "shown", "printed", lineterm="")))
        self.assertEqual(done.returncode != 0, "error: " in shown, f"exit {done.returncode}")

    def check_block(self, block):
        if block.language == "console":
            for command, shown in block.transcript():
                with self.subTest(command):
                    self.check_output(command, shown)
        elif block.language == "sh":
            for command in filter(UNROLL.match, block.lines):
                with self.subTest(command):
                    done = self.shell(command)
                    self.assertEqual(done.returncode, 0, done.stdout)
        else:
            self.assertNotRegex(block.text, r"(?m)^\$ ", "make it a console block")

    def check_page(self, page):
        for block in blocks(read(page)):
            if block.file_name:
                self.write(block.file_name, block.text)
            if block.is_run:
                self.check_block(block)


for each in PAGES:
    if blocks(read(each)):
        name = re.sub(r"\W", "_", str(each.relative_to(ROOT).with_suffix("")))
        setattr(Examples, f"test_{name}", lambda self, page=each: self.check_page(page))


class Contents(CliTest):
    def test_links_lead_somewhere(self):
        for page in PAGES:
            for path, anchor in links(read(page)):
                with self.subTest(page=page.name, link=f"{path}#{anchor}"):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(read(target)))

    def test_the_readme_links_every_page(self):
        readme = ROOT / "README.md"
        linked = {ROOT / path for path, _ in links(read(readme))}
        self.assertEqual(set(PAGES) - linked, {readme})

    def test_every_command_has_a_page_with_its_options(self):
        folder = ROOT / "docs" / "commands"
        for command in self.answer("help")["commands"]:
            text = read(folder / "common.md") + read(folder / f"{command['name']}.md")
            for option in command["options"]:
                with self.subTest(command=command["name"], option=option["name"]):
                    self.assertTrue(re.search(f"`--?{option['name']}[ `]", text))


class Reading(unittest.TestCase):
    def test_output_must_match_but_for_an_ellipsis(self):
        for shown, printed, fits in (
            ("a.c\n", "a.c\n", True),
            ("a.c\n", "abc\n", False),
            ("2 ...#\n", "2 .#.#\n", False),
            ("a\n", "a\nb\n", False),
            ("", "a\n", False),
            ("a\n...\nd\n", "a\nb\nc\nd\n", True),
            ("a\n...\nd\n", "a\nb\n", False),
            ("in ... s\n", "in 0.3 s\n", True),
            ("in ... s\n", "in 0.3\nmore s\n", False),
        ):
            self.assertEqual(shows(shown, printed), fits, (shown, printed))

    def test_blocks(self):
        model, session, skipped, no_reason = blocks(
            "```c\n// m.roll\nint x;\n```\n\n```console\n$ a \\\n  b\n1\n$ c\n```\n"
            "<!-- not run: slow -->\n```sh\nd\n```\n<!-- not run: -->\n```sh\ne\n```\n"
        )
        self.assertEqual((model.file_name, session.file_name), ("m.roll", None))
        self.assertEqual(list(session.transcript()), [("a \\\n  b", "1\n"), ("c", "")])
        self.assertEqual((skipped.is_run, no_reason.is_run), (False, True))

    def test_links_and_anchors(self):
        page = "# `a` and GF(2)\n[b](b.md#c) [d](#d) [e](https://e) `f[0](1)`\n## D\n## D\n"
        self.assertEqual(links(page), [("b.md", "c"), ("", "d")])
        self.assertEqual(anchors(page), ["a-and-gf2", "d", "d-1"])
