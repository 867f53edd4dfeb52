"""Compressed card data, made by Python's own gzip and zipfile."""

import gzip
import io
import os
import subprocess
import tempfile
import unittest
import zipfile
from pathlib import Path

RECORD = b'{"name": "Gale Heron", "type_line": "Creature"}\n'


def zipped(method):
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", method) as archive:
        archive.writestr("g/", "")
        archive.writestr("g/gale_heron.txt", "Name:Gale Heron\nTypes:Creature Bird\n")
    return out.getvalue()


class Archives(unittest.TestCase):
    def search(self, data):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "data")
            path.write_bytes(data)
            return subprocess.run(
                [os.environ["UNROLL"], "cards", "t:creature", "--cards", path],
                env={**os.environ, "XDG_CACHE_HOME": folder},
                capture_output=True,
                text=True,
            )

    def test_whole_archives_are_read_and_cut_ones_refused(self):
        for data in gzip.compress(RECORD), zipped(zipfile.ZIP_STORED), zipped(zipfile.ZIP_DEFLATED):
            self.assertIn("Gale Heron", self.search(data).stdout)
            cut = self.search(data[:-4])
            self.assertEqual(cut.returncode, 2)
            self.assertIn("cut off", cut.stderr)

    def test_a_damaged_member_is_refused(self):
        result = self.search(zipped(zipfile.ZIP_STORED).replace(b"Bird", b"Bard"))
        self.assertIn("cannot unzip", result.stderr)
