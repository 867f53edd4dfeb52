"""Starts real mpirun jobs that stay on this machine, and never as root."""

import os
import pwd
import shutil
from pathlib import Path

SETTINGS = {
    "plm": "isolated",  # It starts no process on another host.
    "pml": "ob1",
    "btl": "self,tcp",
    "osc": "pt2pt",
    "orte_default_dash_host": "localhost",
    "btl_tcp_if_include": "lo",
    "oob_tcp_if_include": "lo",
}


def prepare(folder: Path, *programs: Path) -> None:
    """Makes `folder` the job's own, with copies of the programs, which may lie out of its reach."""
    for program in programs:
        shutil.copy(program, folder)
    if os.geteuid() == 0:
        nobody = pwd.getpwnam("nobody")
        os.chown(folder, nobody.pw_uid, nobody.pw_gid)


def unprivileged(folder: Path) -> list[str]:
    """What goes before a command to run it in a prepared folder."""
    places = [f"{name}={folder}" for name in ("HOME", "TMPDIR", "XDG_CACHE_HOME")]
    words = ["env", f"--chdir={folder}", *places]
    if os.geteuid() != 0:
        return words
    nobody = pwd.getpwnam("nobody")
    user = [f"--reuid={nobody.pw_uid}", f"--regid={nobody.pw_gid}", "--clear-groups"]
    return ["setpriv", *user, *words]


def mpirun(folder: Path) -> list[str]:
    """What goes before -n."""
    settings = [word for setting in SETTINGS.items() for word in ("--mca", *setting)]
    return [*unprivileged(folder), "mpirun", "--quiet", "--oversubscribe", *settings]
