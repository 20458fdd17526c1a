#!/usr/bin/env python3
"""Checks the daemon in a package: scripts/check_release.py TARGET FILE.vsix

Where this machine can run it, directly, under qemu or under Wine, it must find the sample's hot
line. It must also be for the right processor, and need no library that its system lacks.
"""

import hashlib
import platform
import re
import struct
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
HOT_LINE = re.compile(r"^ +500ms +740ms +58:.*smallest\(", re.MULTILINE)
FORMATS = {
    "darwin-arm64": "Mach-O arm64",
    "darwin-x64": "Mach-O 64-bit x86-64",
    "linux-arm64": "elf64-littleaarch64",
    "linux-x64": "elf64-x86-64",
    "win32-arm64": "COFF-ARM64",
    "win32-x64": "COFF-x86-64",
}
# The libraries that come with each system.
LIBRARIES = {
    "darwin": r"/usr/lib/libSystem\.B\.dylib",
    "linux": r"(?!)",
    "win32": r"(api-ms-win-[\w-]+|advapi32|bcrypt|crypt32|iphlpapi|kernel32|mswsock|ntdll|secur32"
    r"|user32|winhttp|ws2_32)\.dll",
}


def require(holds: object, problem: str) -> None:
    if not holds:
        sys.exit(f"check_release.py: {problem}")


def output_of(*command: object, folder: Path | None = None) -> str:
    words = [str(word) for word in command]
    return subprocess.run(words, cwd=folder, stdout=subprocess.PIPE, text=True, check=True).stdout


def check_headers(target: str, program: Path) -> None:
    facts = output_of("llvm-readobj-19", "--needed-libs", program)
    require(f"Format: {FORMATS[target]}\n" in facts, f"it is not {FORMATS[target]}: {facts}")
    for library in facts.partition("NeededLibraries [")[2].partition("]")[0].split():
        allowed = LIBRARIES[target.partition("-")[0]]
        require(re.fullmatch(allowed, library, re.IGNORECASE), f"it needs {library}")


def check_signature(image: bytes) -> None:
    """A Mac with Apple's processor kills a program unless its signature has each page's hash."""
    signature_command, directory_magic, sha256 = 0x1D, 0xFADE0C02, 2
    at, start = 32, 0
    for _ in range(struct.unpack_from("<I", image, 16)[0]):
        command, size, offset = struct.unpack_from("<3I", image, at)
        start = offset if command == signature_command else start
        at += size
    require(start, "it is not signed")
    # The first part of a signature is the directory of hashes.
    directory = start + struct.unpack_from(">I", image, start + 16)[0]
    magic, hashes, count, end, kind, shift = struct.unpack_from(">I12xI8x2IxBxB", image, directory)
    require((magic, kind, end) == (directory_magic, sha256, start), "its signature is malformed")
    pages = [image[at : min(at + (1 << shift), end)] for at in range(0, end, 1 << shift)]
    expected = b"".join(hashlib.sha256(page).digest() for page in pages)
    require(image[directory + hashes :][: 32 * count] == expected, "its signature is out of date")


def launcher_for(target: str) -> list[object] | None:
    """What comes before the program in a command, or None if nothing here can run it."""
    system, _, processor = target.partition("-")
    machine = {"x64": "x86_64", "arm64": "aarch64"}[processor]
    if system == "linux":
        return [] if machine == platform.machine() else [f"qemu-{machine}"]
    return [ROOT / "scripts/wine"] if system == "win32" and machine == platform.machine() else None


def main(named_target: str, package: str) -> None:
    target = named_target.replace("alpine", "linux")
    with tempfile.TemporaryDirectory() as scratch, zipfile.ZipFile(package) as archive:
        archive.extractall(scratch)
        manifest = archive.read("extension.vsixmanifest").decode()
        require(f'TargetPlatform="{named_target}"' in manifest, "it is for another target")
        extension = Path(scratch, "extension")
        (program,) = (extension / "bin").iterdir()
        mode = archive.getinfo(f"extension/bin/{program.name}").external_attr >> 16
        require(mode & 0o111, "the daemon is not executable")
        program.chmod(mode)
        check_headers(target, program)
        if target == "darwin-arm64":
            check_signature(program.read_bytes())
        launcher = launcher_for(target)
        if launcher is not None:
            command = [*launcher, program, "list", r"index\.distance$", "before.cpu.pb.gz"]
            listing = output_of(*command, folder=extension / "sample")
            require(HOT_LINE.search(listing), f"it misses the sample's hot line:\n{listing}")
    print(f"Checked {named_target}" + (", but did not run it." if launcher is None else "."))


if __name__ == "__main__":
    main(*sys.argv[1:])
