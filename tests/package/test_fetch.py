"""unroll inside another project. FetchContent clones, so this tests the last commit."""

import json
from pathlib import Path

from installed import ROOT, Case, run


class Fetch(Case):
    def test_a_parent_gets_the_library_alone_and_keeps_its_settings(self):
        commit = run("git", "rev-parse", "HEAD", cwd=ROOT).strip()
        source = [f"-DURL={ROOT.as_uri()}", f"-DTAG={commit}"]
        settings = [
            "-DCMAKE_BUILD_TYPE=",
            "-DCMAKE_C_FLAGS=-O0",
            "-DCMAKE_EXPORT_COMPILE_COMMANDS=1",
        ]
        folder = self.build_consumer("fetched", *source, *settings)
        self.assert_predicts(folder / "predict", False)

        cache = (folder / "CMakeCache.txt").read_text()
        self.assertRegex(cache, r"(?m)^CMAKE_BUILD_TYPE:\w+=$")
        self.assertNotRegex(cache, r"(?m)^(NPM|MPI_\w+|CMOCKA|ZLIB_LIBRARY):")
        for unit in json.loads((folder / "compile_commands.json").read_text()):
            if Path(unit["file"]).name == "predict.c":
                self.assertNotRegex(unit["command"], r" -(W|f|D|O[^0]|std)")
            else:
                self.assertIn("/libunroll.dir/", unit["command"])
