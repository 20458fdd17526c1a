#!/usr/bin/env python3
"""Runs clang-tidy on the named files or folders; by default on all the project's C++.

Nearly all of clang-tidy's time goes into library headers, so files that are compiled alike and
have no private name in common are checked as one.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
LARGEST_BATCH = 32
# A type, constant, alias or function that is declared at the start of a line.
DECLARATION = re.compile(
    r"^(?:(?:struct|class|enum class|enum|using) (\w+) "
    r"|(?!namespace)\w[\w:<>,*& ]*? [*&]?(\w+)(?: =|[({]))",
    re.MULTILINE,
)


@dataclass
class Batch:
    flags: list[str]
    family: str
    files: list[Path] = field(default_factory=list)
    names: set[str] = field(default_factory=set)


def flags_of(command: str) -> list[str]:
    """Without the compiler, its output and input, and the warnings that only g++ knows."""
    words = shlex.split(command)
    start = next(i for i, word in enumerate(words) if word.startswith("-"))
    return [*words[start : words.index("-o")], "-Wno-unknown-warning-option"]


def compiled_files() -> Iterator[tuple[Path, list[str]]]:
    """Each of the project's files with its flags. The build compiles them a folder at a time."""
    for entry in json.loads((ROOT / "build/compile_commands.json").read_text()):
        unit = Path(entry["file"])
        is_generated = unit.is_relative_to(ROOT / "build")
        files = re.findall(r'#include "(/.*\.cc)"', unit.read_text()) if is_generated else [unit]
        yield from ((Path(file), flags_of(entry["command"])) for file in files)


def make_batches(wanted: list[Path]) -> list[Batch]:
    batches: list[Batch] = []
    for file, flags in sorted(compiled_files()):
        if not any(map(file.is_relative_to, wanted)):
            continue
        text = file.read_text()
        names = {"".join(groups) for groups in DECLARATION.findall(text)}
        # Readers have private names that the headers of reports use too.
        family = str(file) if "#define " in text else str("readers" in file.parts)
        fitting = (
            batch
            for batch in batches
            if (batch.flags, batch.family) == (flags, family) and len(batch.files) < LARGEST_BATCH
            if not batch.names & names
        )
        if not (batch := next(fitting, None)):
            batches.append(batch := Batch(flags, family))
        batch.files.append(file)
        batch.names |= names
    return batches


def check(flags: list[str], files: list[Path]) -> str:
    """What clang-tidy objects to; empty if nothing."""
    with tempfile.NamedTemporaryFile("w", suffix=".cc") as joined:
        joined.writelines(f'#include "{file}"  // NOLINT(*-include)\n' for file in files)
        joined.flush()
        config = f"--config-file={ROOT / '.clang-tidy'}"
        command = ["clang-tidy-19", "--quiet", config, joined.name, "--", *flags]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    if "clang-diagnostic-error" in done.stdout and len(files) > 1:
        # Their names may clash after all.
        middle = len(files) // 2
        clash = next(
            (
                line
                for line in done.stdout.splitlines()
                if line.startswith("/") and "-diagnostic-error" in line
            ),
            "an error",
        )
        print(f"Splitting a batch because of {clash}", flush=True)
        return check(flags, files[:middle]) + check(flags, files[middle:])
    return "" if done.returncode == 0 else done.stdout or done.stderr


def main(paths: list[str]) -> int:
    batches = make_batches([Path(path).resolve() for path in paths] or [ROOT])
    # So that no core is left alone with a long one at the end.
    batches.sort(key=lambda batch: -len(batch.files))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        findings = list(pool.map(lambda batch: check(batch.flags, batch.files), batches))
    print("".join(findings), end="")
    count = sum(len(batch.files) for batch in batches)
    print(f"clang-tidy checked {count} files in {len(batches)} batches")
    return 1 if any(findings) or count == 0 else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
