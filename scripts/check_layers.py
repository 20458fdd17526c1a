#!/usr/bin/env python3
"""Checks that each C++ folder includes only itself and the folders before it.

The order is that of the table of folders in docs/architecture.md. Only `core/platform` may use the
operating system directly. An argument names another root to check, for this script's own test.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

PLATFORM = "core/platform"
INCLUDE = re.compile(r'^\s*#\s*include "((?:core|protocol|daemon|tests)/[^"]+)"')
# <elf.h> is not among them: it describes a file format.
SYSTEM_USE = re.compile(
    r"#\s*include <(sys/|arpa/|net|linux/|mach/|(unistd|fcntl|signal|malloc|nss|poll|spawn|dirent"
    r"|pwd|dlfcn|pthread|windows|io)\.h|csignal)|\bgetenv\(|\b(__linux__|__GLIBC__|_WIN32|__APPLE__)\b"
)


def read_order(root: Path) -> list[str]:
    text = (root / "docs/architecture.md").read_text(encoding="utf-8")
    return re.findall(r"^\| `((?:core|protocol|daemon)[\w/.]*)` \|", text, re.MULTILINE)


def layer_of(path: str, order: list[str]) -> str | None:
    return next((layer for layer in order if f"{path}/".startswith(f"{layer}/")), None)


def find_problems(root: Path) -> Iterator[str]:
    order = read_order(root)
    for layer in order:
        if not (root / layer).exists():
            yield f"docs/architecture.md lists {layer}, which does not exist"
    files = (file for top in ("core", "protocol", "daemon") for file in (root / top).rglob("*"))
    for file in sorted(file for file in files if file.suffix in (".h", ".cc")):
        name = file.relative_to(root).as_posix()
        own = layer_of(name, order)
        if own is None:
            yield f"{name}: its folder is not in the table of docs/architecture.md"
            continue
        allowed = order[: order.index(own) + 1]
        for number, line in enumerate(file.read_text(encoding="utf-8").splitlines(), 1):
            included = INCLUDE.match(line)
            if included and layer_of(included[1], allowed) is None:
                yield f"{name}:{number}: {included[1]} is not in a folder that comes before {own}"
            if own != PLATFORM and SYSTEM_USE.search(line):
                yield f"{name}:{number}: only {PLATFORM} may use the operating system directly"


if __name__ == "__main__":
    problems = list(find_problems(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[1]))
    sys.exit("\n".join(problems) or None)
