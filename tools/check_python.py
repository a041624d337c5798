"""Say whether SeqLab can be installed with this Python, before pip spends minutes on finding out.

It is written for old Pythons too, since those are what it has to refuse.
"""

import platform
import sys

VERSION = (3, 15)
MACHINES = {"Linux": ("x86_64", "aarch64"), "Darwin": ("arm64",), "Windows": ("amd64",)}
OLDEST = {"Linux": (2, 28), "Darwin": (14,)}  # of glibc, and of macOS


def obstacle(version: "tuple[int, ...]", system: str, machine: str, release: str) -> str:
    """Why not, or nothing. `release` is the version of glibc on Linux, and of the system on a Mac."""
    if version != VERSION:
        return (
            f"SeqLab needs Python {VERSION[0]}.{VERSION[1]}, and this is {version[0]}.{version[1]}. "
            f"Install it, then run: make run PYTHON=python{VERSION[0]}.{VERSION[1]}"
        )
    numbers = tuple(int(part) for part in release.split(".") if part.isdigit())
    if machine.lower() not in MACHINES.get(system, ()) or numbers < OLDEST.get(system, ()):
        return (
            f"torch has no build for this computer ({system} {release} on {machine}). SeqLab runs on Linux "
            "with glibc 2.28 or later, on macOS 14 or later with Apple silicon, and on Windows with an Intel "
            "or AMD processor. On any other, open a SeqLab that someone serves."
        )
    return ""


if __name__ == "__main__":
    release = platform.mac_ver()[0] or platform.libc_ver()[1]
    sys.exit(obstacle(sys.version_info[:2], platform.system(), platform.machine(), release) or 0)
