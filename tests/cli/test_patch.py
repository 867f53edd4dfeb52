"""`unroll patch` and --read. Expected bytes come from Python's struct."""

import os
import struct

from harness import CliTest

EOF_OFFSET = int.from_bytes(b"EOF", "big")

GAME = """
param u16 seed = 0 at 6 of "SVE";
param u8 rate = 13 in 1..20 at 2 of "EXE";
param u8 bonus = 11 at 4 of "game.exe";
param int players = 2;
int total = seed + rate;
"""
EXE = b"MZ\x0d\x00\x0b\r\n\x1a\xff"
SAVE = b"\xff\xfe\r\n\x00\x1a\x39\x30end"  # Its seed is 12345; a reader of text would spoil it.

TYPES = """
enum Item { SWORD, SHIELD = 300 };
param i16 small = -2 at 1;
param u32 word = 0x01020304 at 3 big;
param i64 wide = -5 at 7;
param enum Item item = SWORD at 15;
param bool flag = true at 19;
param float chance = 0.25f at 20;
param double scale = 1.5 at 24 big;
param u16 table[2][2] = {{1, 2}, {3, 4}} at 32 big;
param u128 key = 1 at 40;
"""


def packed(small, word, wide, item, flag, chance, scale, table, key):
    fields = [("<h", small), (">I", word), ("<q", wide), ("<i", item), ("?", flag)]
    fields += [("<f", chance), (">d", scale), *((">H", cell) for cell in table)]
    return b"<" + b"".join(struct.pack(*field) for field in fields) + key.to_bytes(16, "little")


DEFAULTS = packed(-2, 0x01020304, -5, 0, True, 0.25, 1.5, [1, 2, 3, 4], 1)
CHANGED = packed(
    -300, 0xA0B0C0D0, -(2**40), 300, False, 0.1, -1e100, [1, 2, 515, 4], 2**127 + 9
)
SETTINGS = (
    "small=-300,word=0xA0B0C0D0,wide=-1099511627776,item=SHIELD,flag=false,chance=0.1,"
    f"scale=-1e100,table[1][0]=515,key={2**127 + 9}"
)


def apply_ips(patch, original):
    assert patch[:5] == b"PATCH"
    result, at = bytearray(original), 5
    while patch[at : at + 3] != b"EOF":
        offset = int.from_bytes(patch[at : at + 3], "big")
        size = int.from_bytes(patch[at + 3 : at + 5], "big")
        assert size > 0
        result[offset : offset + size] = patch[at + 5 : at + 5 + size]
        at += 5 + size
    assert at + 3 == len(patch)
    return bytes(result)


class GameFiles(CliTest):
    def setUp(self):
        super().setUp()
        self.write("m.roll", GAME)
        self.put("GAME.EXE", EXE)
        self.put("a.sve", SAVE)

    def put(self, name, content):
        (self.folder / name).write_bytes(content)
        return name

    def get(self, name):
        return (self.folder / name).read_bytes()

    def not_patched(self, *words, saying, out="out"):
        before = sorted(os.listdir(self.folder))
        self.refused("patch", *words, "-o", out, saying=saying)
        self.assertEqual(sorted(os.listdir(self.folder)), before)


class Patch(GameFiles):
    def test_a_copy_differs_only_in_what_was_set(self):
        words = ("patch", "m.roll", "GAME.EXE", "--set", "rate=7,bonus=11", "-o", "new.exe")
        change = {"param": "rate", "offset": 2, "size": 1, "old": 13, "new": 7}
        self.assertEqual(self.answer(*words)["changes"], [change])
        self.assertEqual(self.get("new.exe"), EXE.replace(b"\x0d", b"\x07", 1))
        self.assertEqual(self.get("GAME.EXE"), EXE)
        self.assertRegex(self.unroll(*words).stdout, r"0x2 +rate +13 +7\nwrote new.exe\n")

    def test_every_type_in_either_byte_order(self):
        words = ("patch", self.write("t.roll", TYPES), self.put("t", DEFAULTS), "--set", SETTINGS)
        changes = {c["param"]: c for c in self.answer(*words, "-o", "new")["changes"]}
        self.assertEqual(self.get("new"), CHANGED)
        self.assertEqual(changes["table[1][0]"]["offset"], 36)
        self.assertEqual((changes["item"]["old"], changes["item"]["new"]), ("SWORD", "SHIELD"))
        self.assertEqual(self.answer(*words, "-o", "new.IPS")["format"], "ips")
        self.assertEqual(apply_ips(self.get("new.IPS"), DEFAULTS), CHANGED)

    def test_every_place_must_hold_its_default(self):
        self.put("GAME.EXE", EXE.replace(b"\x0b", b"\x0c"))
        words = ("m.roll", "GAME.EXE", "--set", "rate=7")
        self.not_patched(*words, saying="GAME.EXE holds 12 at 0x4, where bonus should be 11")
        self.unroll("patch", *words, "--force", "-o", "out")
        self.assertEqual(self.get("out")[:5], b"MZ\x07\x00\x0c")

    def test_a_save_is_patched_only_knowingly(self):
        words = ("m.roll", "a.sve", "--set", "seed=258")
        self.not_patched(*words, saying="add --read a.sve")
        self.not_patched(*words, "--read", "GAME.EXE", saying="holds 12345")
        answer = self.answer("patch", *words, "--read", "./a.sve", "-o", "b.sve")
        self.assertEqual(answer["changes"][0]["old"], 12345)
        self.assertEqual(self.get("b.sve"), SAVE[:6] + b"\x02\x01end")

    def test_params_are_copied_from_another_file(self):
        self.put("blank.sve", bytes(8))
        self.unroll("patch", "m.roll", "blank.sve", "--read", "a.sve", "-o", "b.sve")
        self.assertEqual(self.get("b.sve"), bytes(6) + SAVE[6:8])

    def test_what_cannot_be_patched(self):
        self.put("short.sve", bytes(7))
        self.put("gameexe", EXE)
        self.put("endgame.exe", EXE)
        for file, setting, saying in (
            ("GAME.EXE", "players=3", "players has no place in a file"),
            ("GAME.EXE", "seed=3", 'seed lies in a file of the kind "SVE", not in GAME.EXE'),
            ("endgame.exe", "bonus=3", 'of the kind "game.exe"'),
            ("GAME.EXE", "rate=13", "nothing to change: GAME.EXE already holds"),
            ("GAME.EXE", "rate=21", "outside 1..20"),
            ("short.sve", "seed=1", "ends at 0x7, but seed takes 2 bytes at 0x6"),
            ("gameexe", "rate=1", 'must be "SVE" or "EXE" or "game.exe"'),
            ("absent.exe", "rate=1", "cannot read absent.exe"),
        ):
            with self.subTest(saying):
                self.not_patched("m.roll", file, "--set", setting, "--force", saying=saying)
        self.not_patched("m.roll", "GAME.EXE", saying="nothing to change")
        self.not_patched("java", "GAME.EXE", saying="no param of java has a place")
        words = ("m.roll", "GAME.EXE", "--set", "rate=1")
        self.not_patched(*words, out="absent/out", saying="its folder does not exist")

    def test_bad_places(self):
        for model, saying in (
            ("param u8 a at 3; param u16 b[2] at 0;", "b and a overlap at 0x3"),
            ("param u32 a at 0xffffffffffffffff;", "too short"),
        ):
            self.write("bad.roll", model)
            self.not_patched("bad.roll", "GAME.EXE", "--set", "a=1", "--force", saying=saying)

    def test_no_input_is_overwritten(self):
        (self.folder / "soft").symlink_to("GAME.EXE")
        (self.folder / "hard.ips").hardlink_to(self.folder / "GAME.EXE")
        words = ("m.roll", "GAME.EXE", "--set", "rate=7", "--read", "a.sve", "--force")
        for out in ("GAME.EXE", "./GAME.EXE", "soft", "hard.ips", "a.sve", "m.roll"):
            self.not_patched(*words, out=out, saying="would overwrite the input")
        self.write("any.roll", "param u8 rate = 13 at 2;")
        with open(self.folder / "GAME.EXE", "rb") as file:
            words = ("patch", "any.roll", "-", "--set", "rate=7", "-o", "GAME.EXE")
            self.assertIn(b"would overwrite", self.start(*words, stdin=file).communicate()[1])
        self.assertEqual((self.get("GAME.EXE"), self.get("a.sve")), (EXE, SAVE))

    def test_a_copy_has_the_permissions_of_the_input(self):
        (self.folder / "GAME.EXE").chmod(0o750)
        self.put("old", b"stale")
        for out, mode in (("new", 0o750), ("old", 0o750), ("p.ips", None)):
            self.unroll("patch", "m.roll", "GAME.EXE", "--set", "rate=7", "-o", out)
            usual = (self.folder / "m.roll").stat().st_mode
            self.assertEqual((self.folder / out).stat().st_mode & 0o777, mode or usual & 0o777)

    def test_a_file_past_the_limit_is_never_copied_short(self):
        os.truncate(self.folder / "GAME.EXE", 2**26 + 1)
        words = ("patch", "m.roll", "GAME.EXE", "--set", "rate=7", "-o")
        self.assertIn("too large to copy", self.unroll(*words, "out", code=2).stderr)
        self.unroll(*words, "p.ips")
        self.assertEqual(self.get("p.ips"), b"PATCH\0\0\x02\0\x01\x07EOF")


class Ips(GameFiles):
    def test_no_record_starts_at_the_offset_that_spells_eof(self):
        original = b"\x55" * (EOF_OFFSET + 8)
        self.write("e.roll", f"param u16 a = 0x5555 at {EOF_OFFSET};")
        self.unroll("patch", "e.roll", self.put("rom", original), "--set", "a=258", "-o", "p.ips")
        expected = original[:EOF_OFFSET] + b"\x02\x01" + original[EOF_OFFSET + 2 :]
        self.assertTrue(apply_ips(self.get("p.ips"), original) == expected)

    def test_a_long_change_is_split_even_where_the_split_spells_eof(self):
        start, size = EOF_OFFSET - 0xFFFF, 160_000
        self.write("e.roll", f"param u64 table[{size // 8}] at {start};")
        original = bytes(start + size)
        wanted = bytes(start) + bytes(1 + i % 251 for i in range(size))
        files = (self.put("rom", original), "--read", self.put("mod", wanted))
        self.unroll("patch", "e.roll", *files, "-o", "p.ips")
        self.assertTrue(apply_ips(self.get("p.ips"), original) == wanted)
        self.assertEqual(len(self.get("p.ips")), len("PATCHEOF") + 3 * 5 + size + 1)

    def test_the_reach_is_16_mib(self):
        self.write("e.roll", "param u8 last at 0xFFFFFF, past at 0x1000000;")
        os.truncate(self.folder / self.put("rom", b""), 2**24 + 1)
        self.unroll("patch", "e.roll", "rom", "--set", "last=9", "-o", "p.ips")
        self.assertEqual(self.get("p.ips"), b"PATCH\xff\xff\xff\0\x01\x09EOF")
        self.not_patched("e.roll", "rom", "--set", "past=9", out="q.ips", saying="first 16 MiB")


class Read(GameFiles):
    def value(self, *words, **options):
        return self.answer("run", *words, **options)["values"][0]

    def test_each_kind_of_file_supplies_its_own_params(self):
        self.put("GAME.EXE", b"MZ\x05\x00\x06")
        both = ("--read", "a.sve", "--read", self.folder / "GAME.EXE")
        self.assertEqual(self.value("m.roll", "total", "--read", "a.sve"), 12345 + 13)
        self.assertEqual(self.value("m.roll", "total + bonus", *both), 12345 + 5 + 6)
        self.assertEqual(self.value("m.roll", "total", "--set", "seed=1", *both), 1 + 5)

    def test_every_type_from_standard_input(self):
        self.write("t.roll", TYPES)
        claim = (
            "small == -300 && word == 0xA0B0C0D0 && wide == -(1L << 40) && item == SHIELD && !flag"
            " && chance == 0.1f && scale == -1e100 && table[1][0] == 515 && key >> 126 == 2"
        )
        self.assertIs(self.value("t.roll", claim, "--read", "-", stdin=CHANGED), True)

    def test_bad_files(self):
        for name, content, saying in (
            ("b.exe", b"MZ\x15", "b.exe holds 21 at 0x2, outside 1..20, the range of rate"),
            ("b.sve", b"", "b.sve is too short"),
            ("b.map", SAVE, "b.map is no kind of file that m.roll knows"),
            ("b.sve", bytes(8), "seed is 0 in b.sve, but 12345 in a file read before it"),
        ):
            files = ("--read", "a.sve", "--read", self.put(name, content))
            self.refused("run", "m.roll", "total", *files, saying=saying)
        self.assertEqual(self.value("m.roll", "rate", "--read", "b.exe", "--set", "rate=2"), 2)
        self.write("f.roll", "param bool flag at 0;")
        self.refused("run", "f.roll", "flag", "--read", "a.sve", saying="255 at 0x0, outside false")

    def test_check_holds_what_was_read_fixed(self):
        self.write("c.roll", "param u8 n = 1 in 0..20 at 2; int share() { return 100 / n; }")
        self.assertEqual(self.answer("check", "c.roll", "--read", "GAME.EXE")["findings"], [])
        self.assertTrue(self.answer("check", "c.roll", code=1)["findings"])

    def test_unknown_wins_and_a_journal_belongs_to_the_values(self):
        words = ("find", "m.roll", "seed % 20 == rate", "--unknown", "rate", "--read", "GAME.EXE")
        words += ("--journal", "j", "--read")
        for save in ("a.sve", self.put("same.sve", SAVE + b"more")):
            solutions = self.answer(*words, save)["solutions"]
            self.assertEqual([s["params"] for s in solutions], [{"rate": 12345 % 20}])
        self.put("a.sve", bytes(range(8)))
        self.refused(*words, "a.sve", saying="a different search")

    def test_every_command_that_sets_params_reads_them(self):
        for command in self.answer("help")["commands"]:
            names = {option["name"] for option in command["options"]}
            self.assertEqual("read" in names, "set" in names, command["name"])
