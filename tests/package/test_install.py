"""The installed tree, as a user and a programmer meet it."""

import re

from installed import ROOT, SCRATCH, Case, libdir, prefix, run


class Install(Case):
    def test_the_program_cracks_the_droppers(self):
        self.assert_cracks(prefix())

    def test_the_program_needs_no_shared_libunroll(self):
        self.assertNotIn("libunroll", run("readelf", "-d", prefix() / "bin/unroll"))

    def test_the_shared_library_exports_exactly_the_headers_functions(self):
        headers = "".join(path.read_text() for path in (prefix() / "include/unroll").iterdir())
        declared = re.findall(r"^(?!typedef)\w[^(\n]*\b(ur_\w+)\(", headers, re.MULTILINE)
        symbols = run("nm", "--dynamic", "--defined-only", libdir() / "libunroll.so")
        self.assertIn("ur_query_ask", declared)
        self.assertCountEqual([line.split()[-1] for line in symbols.splitlines()], declared)

    def compile_with_pkg_config(self, name, *options):
        words = ["pkg-config", "--cflags", "--libs", *options, "unroll"]
        flags = run(*words, PKG_CONFIG_PATH=libdir() / "pkgconfig").split()
        if "--static" in options:
            flags[flags.index("-lunroll")] = "-l:libunroll.a"
        run("cc", ROOT / "examples/predict.c", "-o", name, *flags)
        return SCRATCH / name

    def test_pkg_config_links_the_shared_library(self):
        self.assert_predicts(self.compile_with_pkg_config("shared"), True, LD_LIBRARY_PATH=libdir())

    def test_pkg_config_links_the_static_library(self):
        self.assert_predicts(self.compile_with_pkg_config("static", "--static"), False)

    def test_find_package_gives_both_libraries(self):
        folder = self.build_consumer("found", f"-DCMAKE_PREFIX_PATH={prefix()}")
        self.assert_predicts(folder / "predict", True)
        self.assert_predicts(folder / "predict_static", False)
