"""Measures how fast, and in how much memory, the streaming readers load generated files.

Each file is loaded uncompressed, beside `gzip -dc` on the same data. Exits with 1 if a target is
missed: twice gzip's time, 48 bytes a sample, and twelve times the time for ten times the input.
"""

import argparse
import itertools
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests/e2e"))
import nettrace_file as nettrace  # noqa: E402

BINARY = Path(os.environ.get("EMBERLINE", ROOT / "build/bin/emberline"))
MEGABYTE = 1_000_000
FUNCTIONS = 5_000
STACKS = 20_000
# A run shorter than this is repeated, and its best time kept.
STEADY_SECONDS = 1.5

Stack = tuple[int, ...]


class Program:
    """An imaginary program: its functions, and stacks of which a few are hot."""

    def __init__(self) -> None:
        self.random = random.Random(6)
        words = ["parse", "index", "merge", "render", "token", "cache", "flush", "score", "walk"]
        self.names = [f"{'_'.join(self.random.sample(words, 2))}{n}" for n in range(FUNCTIONS)]
        self.files = [f"/srv/app/{words[n % len(words)]}/unit{n // 20}" for n in range(FUNCTIONS)]
        self.stacks: list[Stack] = [(0,)]
        while len(self.stacks) < STACKS:
            base = self.random.choice(self.stacks)
            kept = base[: min(self.random.randint((len(base) + 1) // 2, len(base)), 36)]
            calls = self.random.choices(range(FUNCTIONS), k=self.random.randint(1, 8))
            self.stacks.append(kept + tuple(calls))
        self.random.shuffle(self.stacks)

    def draw(self, count: int, drawn: int) -> list[int]:
        """Every stack comes once first, so that files of all sizes have the same ones."""
        if drawn < STACKS:
            return list(range(drawn, drawn + count))
        return [int(STACKS * self.random.random() ** 3) for _ in range(count)]


def write_records(out: TextIO, size: int, program: Program, record: Callable[[int], str]) -> int:
    count = written = 0
    while written < size:
        written += out.write("".join(map(record, program.draw(1000, count))))
        count += 1000
    return count


def write_folded(out: TextIO, size: int) -> int:
    program = Program()
    frames = [f"{name} ({program.files[n]}.py:{n % 400})" for n, name in enumerate(program.names)]
    lines = [";".join(frames[n] for n in stack) for stack in program.stacks]
    return write_records(out, size, program, lambda n: f"{lines[n]} {n % 97 + 1}\n")


def write_perf(out: TextIO, size: int) -> int:
    program = Program()
    frames = [
        f"\t{0x401000 + 176 * n:16x} app::{name}+{n % 170:#x} (/srv/app/bin/server)\n"
        for n, name in enumerate(program.names)
    ]
    chains = ["".join(frames[n] for n in reversed(stack)) for stack in program.stacks]
    now = 1000.0

    def record(n: int) -> str:
        nonlocal now
        now += 0.00025
        period = program.random.randrange(200_000, 300_000)
        header = f"worker {n % 8} {4100 + n % 8:5} [{n % 4:03}] {now:12.6f}: {period:10} cycles: "
        return f"{header}\n{chains[n]}\n"

    return write_records(out, size, program, record)


def write_cpuprofile(out: TextIO, size: int) -> int:
    program = Program()
    ids: dict[Stack, int] = {(): 1}
    children: dict[Stack, list[int]] = {(): []}
    for stack in program.stacks[: STACKS // 4]:
        for depth in range(1, len(stack) + 1):
            if stack[:depth] not in ids:
                ids[stack[:depth]] = len(ids) + 1
                children[stack[:depth]] = []
                children[stack[: depth - 1]].append(len(ids))

    def node(stack: Stack) -> str:
        if not stack:
            return f'{{"id":1,"callFrame":{{"functionName":"(root)"}},"children":{children[()]}}}'
        n = stack[-1]
        ticks = ",".join(f'{{"line":{n % 400 + k},"ticks":{k}}}' for k in (1, 2, 5))
        return (
            f'{{"id":{ids[stack]},"callFrame":{{"functionName":"{program.names[n]}",'
            f'"scriptId":"{n // 20}","url":"file://{program.files[n]}.js","lineNumber":{n % 400},'
            f'"columnNumber":4}},"hitCount":8,"children":{children[stack]},'
            f'"positionTicks":[{ticks}]}}'
        )

    head = out.write(f'{{"nodes":[{",".join(map(node, ids))}],"startTime":0,"samples":[')
    leaves = [f"{ids[program.stacks[n // 4]]}," for n in range(STACKS)]
    count = write_records(out, (size - head) * 53 // 100, program, leaves.__getitem__)
    out.write('1],"timeDeltas":[')
    # One sample in a thousand is out of order, as V8's are.
    deltas = [f"{delta}," for delta in range(900, 1300)] * 2 + ["-40,"]
    for _ in range(count // 1000):
        out.write("".join(program.random.choices(deltas, k=1000)))
    out.write(f'1000],"endTime":{count * 1100}}}')
    return count + 1


def write_xctrace(out: TextIO, size: int) -> int:
    """As in real exports, each row has a new time and a new backtrace of known frames."""
    program = Program()
    ids = itertools.count(20)
    frame_ids: dict[int, int] = {}
    chains: dict[int, str] = {}
    now = 0
    others = (
        '<thread id="2" fmt="main  0x84c1 (app, pid: 7)"><tid id="3" fmt="0x84c1">33985</tid>'
        '<process id="4" fmt="app (7)"/></thread><core id="7" fmt="CPU 3 (P Core)">3</core>'
        '<thread-state id="8" fmt="Running">Running</thread-state>'
        '<weight id="9" fmt="1.00 ms">1000000</weight>'
    )

    def frame(n: int) -> str:
        if n in frame_ids:
            return f'<frame ref="{frame_ids[n]}"/>'
        frame_ids[n] = next(ids)
        return (
            f'<frame id="{frame_ids[n]}" name="App.{program.names[n]}()" addr="{0x1000 + 176 * n:#x}">'
            f'<source line="{n % 400 + 1}"><path id="{next(ids)}">{program.files[n]}.swift</path>'
            "</source></frame>"
        )

    def record(n: int) -> str:
        nonlocal now, others
        now += program.random.randrange(990_000, 1_010_000)
        clock = f"{now // 60_000_000_000:02}:{now // 1_000_000 % 60_000 / 1000:06.3f}.{now // 1000 % 1000:03}"
        start = f'<row><sample-time id="{next(ids)}" fmt="{clock}">{now}</sample-time>{others}'
        others = '<thread ref="2"/><process ref="4"/><core ref="7"/><thread-state ref="8"/><weight ref="9"/>'
        start += f'<backtrace id="{next(ids)}">'
        chain = chains.get(n) or "".join(map(frame, reversed(program.stacks[n])))
        if "name=" not in chain:
            chains[n] = chain
        return f"{start}{chain}</backtrace></row>\n"

    out.write('<?xml version="1.0"?>\n<trace-query-result>\n<node><schema name="time-profile"/>')
    count = write_records(out, size, program, record)
    out.write("</node></trace-query-result>\n")
    return count


def write_nettrace(out: TextIO, size: int) -> int:
    """Four threads are sampled. As the runtime does, it writes stacks anew after each sequence point."""
    program = Program()
    addresses = [[0x7F00_0000_0000 + 256 * n + 17 for n in reversed(s)] for s in program.stacks]
    trace = nettrace.Nettrace()
    count = 0
    while trace.size < size:
        drawn = program.draw(1000, count)
        numbers = {stack: number for number, stack in enumerate(dict.fromkeys(drawn), 1)}
        trace.stacks(*(addresses[stack] for stack in numbers))
        steps = program.random.choices(range(200, 400), k=len(drawn))
        first = nettrace.event("sample", nettrace.RUNNING, 1, step=count * 400)
        # Later records repeat only the thread, the stack and the time.
        rest = [
            b"\x0c" + nettrace.varint(16290 + i % 4, numbers[stack], step) + nettrace.RUNNING
            for i, (stack, step) in enumerate(zip(drawn[1:], steps))
        ]
        trace.events(first, *rest)
        trace.sequence_point()
        out.buffer.write(trace.take())
        count += len(drawn)
    for n, name in enumerate(program.names):
        body = nettrace.method(n, 0x7F00_0000_0000 + 256 * n, f"App.Unit{n // 20}", name)
        trace.events(nettrace.event("method", body))
    out.buffer.write(trace.end())
    return count


WRITERS: dict[str, Callable[[TextIO, int], int]] = {
    "folded": write_folded,
    "perf": write_perf,
    "cpuprofile": write_cpuprofile,
    "nettrace": write_nettrace,
    "xctrace": write_xctrace,
}


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    memory: int


def run(*command: str | Path) -> Cost:
    """The best of a few runs. GNU time reports the peak: a child of Python inherits Python's."""
    costs: list[Cost] = []
    while len(costs) < 2 or sum(cost.wall for cost in costs) < STEADY_SECONDS:
        with tempfile.NamedTemporaryFile("r") as report:
            started = time.perf_counter()
            timed = ["time", "--format=%U %S %M", f"--output={report.name}", *map(str, command)]
            subprocess.run(timed, stdout=subprocess.DEVNULL, check=True)
            wall = time.perf_counter() - started
            user, system, kilobytes = report.read().split()
        costs.append(Cost(wall, float(user) + float(system), int(kilobytes) * 1024))
    return Cost(min(c.wall for c in costs), min(c.cpu for c in costs), costs[0].memory)


def measure(name: str, megabytes: int, folder: Path) -> bool:
    file = folder / name
    loads: list[tuple[int, Cost]] = []
    for size in (megabytes * MEGABYTE // 10, megabytes * MEGABYTE):
        with file.open("w") as out:
            samples = WRITERS[name](out, size)
        loads.append((samples, run(BINARY, "info", file)))
    (few, small), (many, large) = loads
    subprocess.run(["gzip", file], check=True)
    gzip = run("gzip", "-dc", f"{file}.gz")
    Path(f"{file}.gz").unlink()

    # Both sizes have the same stacks and names, so the difference is what the samples take.
    per_sample = (large.memory - small.memory) / (many - few)
    speed, growth = large.wall / gzip.wall, large.wall / small.wall
    print(
        f"| {name} | {many:,} | {large.wall:.2f} s | {gzip.wall:.2f} s | {speed:.2f} "
        f"| {large.cpu / gzip.cpu:.2f} | {large.memory / MEGABYTE:,.0f} MB | {per_sample:.1f} "
        f"| {growth:.1f} | {large.cpu / small.cpu:.1f} |",
        flush=True,
    )
    return speed <= 2 and per_sample <= 48 and growth <= 12


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=500, help="the larger file's size")
    parser.add_argument("--format", choices=WRITERS, action="append", help="by default, all")
    arguments = parser.parse_args()
    print(
        f"| {arguments.megabytes} MB of | Samples | Load | gzip -dc | Ratio | In CPU time | Peak "
        "| Bytes a sample | Time for 10x | In CPU time |"
    )
    print("|---" * 10 + "|")
    with tempfile.TemporaryDirectory() as folder:
        names = arguments.format or WRITERS
        met = [measure(name, arguments.megabytes, Path(folder)) for name in names]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
