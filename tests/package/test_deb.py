"""The Debian packages, unpacked in a folder. scripts/try-minimal-debian installs them for real."""

import re

from installed import BUILD, SCRATCH, Case, run


def relations(package, field):
    return set(re.findall(r"(?:^|[,|] )([^ ,\n]+)", run("dpkg-deb", "--field", package, field)))


def package_of(soname):
    path = run("cc", f"-print-file-name={soname}").strip()
    real = run("realpath", "-e", path).strip().split("/")
    return run("dpkg-query", "--search", f"*/{real[-2]}/{real[-1]}").split(":")[0]


class Deb(Case):
    @classmethod
    def setUpClass(cls):
        run("cpack", "-B", SCRATCH / "debs", cwd=BUILD)
        (cls.package,) = (SCRATCH / "debs").glob("unroll_*.deb")
        run("dpkg-deb", "--extract", cls.package, "unpacked")
        cls.usr = SCRATCH / "unpacked/usr"

    def test_its_program_cracks_the_droppers(self):
        self.assert_cracks(self.usr)

    def test_apt_can_meet_its_dependencies(self):
        packages = sorted(self.package.parent.glob("*.deb"))
        self.assertIn("unroll", run("apt-get", "install", "--simulate", "--reinstall", *packages))

    def test_every_library_that_the_program_names_is_a_dependency(self):
        program = (self.usr / "bin/unroll").read_bytes().decode("latin-1")
        sonames = set(re.findall(r"(?<=\0)lib[\w.-]+\.so[.\d]*(?=\0)", program))
        self.assertGreater(len(sonames), 10)
        sonames -= {"libOpenCL.so.1", "libedit.so.0"}  # Optional; another system's name.
        needed = {package_of(soname) for soname in sonames} | {"fonts-dejavu-core", "gcc"}
        self.assertEqual(needed - relations(self.package, "Depends"), set())

    def test_mpi_and_opencl_are_only_suggested(self):
        forced = relations(self.package, "Depends") | relations(self.package, "Recommends")
        self.assertNotRegex(" ".join(forced), "mpi|opencl")
        self.assertRegex(" ".join(sorted(relations(self.package, "Suggests"))), "opencl.*mpi")

    def test_its_files_are_where_debian_looks(self):
        for name in (
            "man/man1/unroll.1.gz",
            "zsh/vendor-completions/_unroll",
            "doc/unroll/copyright",
        ):
            self.assertTrue((self.usr / "share" / name).is_file(), name)
