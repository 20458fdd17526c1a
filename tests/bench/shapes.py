"""Measures generated profiles of awkward shapes, at one and ten times their size, beside pprof.

The work is to start, open, lay out the flame graph and list the top functions. Exits with 1 if time
or memory grows more than twelvefold, or pprof is faster.
"""

import argparse
import random
import statistics
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

from measuring import Cost, Session, Table, run_pprof, timed
from pprof_file import message, varint

# A stack of function numbers from 1, root first, and its numeric labels.
Sample = tuple[list[int], list[int]]
Shape = tuple[int, Iterable[Sample]]
STRINGS = ["", "cpu", "nanoseconds", "request", "span", "user"]


def wide(scale: int, dice: random.Random) -> Shape:
    """At ten times, a million functions that are all called by one."""
    count = 100_000 * scale
    return count + 1, (([1, n + 2], []) for n in dice.sample(range(count), count))


def deep(scale: int, dice: random.Random) -> Shape:
    """At ten times, a hundred stacks of up to 100,000 frames."""
    depth = 10_000 * scale
    spine = dice.choices(range(1, 1001), k=depth)
    return 1000, ((spine[: depth - n * depth // 200] + [n + 1], []) for n in range(100))


def labelled(scale: int, dice: random.Random) -> Shape:
    """At ten times, half a million samples, nearly all with labels of their own."""
    stacks = [dice.choices(range(1, 501), k=8) for _ in range(1000)]
    count = 50_000 * scale
    return 500, (
        (dice.choice(stacks), [n + 1, dice.randint(1, count), n % 50 + 1]) for n in range(count)
    )


def bushy(scale: int, dice: random.Random) -> Shape:
    """At ten times, 300,000 samples of 20 frames."""

    def stack() -> list[int]:
        return [1 + 100 * depth + int(100 * dice.random() ** 12) for depth in range(20)]

    return 2000, ((stack(), []) for _ in range(30_000 * scale))


def write(path: Path, shape: Shape, dice: random.Random) -> Path:
    functions, samples = shape
    with path.open("wb") as out:
        out.write(message((1, message((1, 1), (2, 2))), (11, message((1, 1), (2, 2)))))
        for stack, labels in samples:
            fields = [(1, b"".join(map(varint, reversed(stack)))), (2, dice.randint(1, 1000))]
            fields += [(3, message((1, 3 + i), (3, number))) for i, number in enumerate(labels)]
            out.write(message((2, message(*fields))))
        for n in range(1, functions + 1):
            out.write(message((4, message((1, n), (4, message((1, n), (2, n % 500 + 1)))))))
            out.write(message((5, message((1, n), (2, len(STRINGS) + n - 1)))))
        for text in STRINGS + [f"example.com/pkg{n % 97}.Function{n}" for n in range(functions)]:
            out.write(message((6, text.encode())))
    return path


def our_cost(file: Path, base: list[Path], runs: int) -> Cost:
    costs = []
    for _ in range(runs):
        with Session(file, {}, file.parent, base=[str(path) for path in base]) as session:
            table = timed(lambda: session.ask("view/top", limit=100))
            costs.append(Cost(session.first_layout.seconds + table, session.megabytes()))
    return Cost(*(statistics.median(column) for column in zip(*(vars(c).values() for c in costs))))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    shapes: dict[str, Callable[[int, random.Random], Shape]]
    shapes = {"wide": wide, "deep": deep, "label-heavy": labelled, "diff": bushy}
    table = Table(
        "Shape", "At 1 ×", "At 10 ×", "Growth: time, memory", "pprof's time, at 1 × and 10 ×"
    )
    with tempfile.TemporaryDirectory() as name:
        for title, shape in shapes.items():
            dice, ours, leads = random.Random(9), [], []
            for scale in (1, 10):
                file = write(Path(name) / "new.pb", shape(scale, dice), dice)
                base = (
                    [write(Path(name) / "old.pb", shape(scale, dice), dice)]
                    if title == "diff"
                    else []
                )
                ours.append(our_cost(file, base, options.runs))
                pprof = run_pprof("cpu", *(f"-diff_base={path}" for path in base), file)
                leads.append(pprof.seconds / ours[-1].seconds)
            growth = ours[1].seconds / ours[0].seconds, ours[1].megabytes / ours[0].megabytes
            table.add(
                title,
                *(f"{cost.seconds * 1000:,.0f} ms, {cost.megabytes:,.0f} MB" for cost in ours),
                ", ".join(f"{factor:.1f} ×" for factor in growth),
                ", ".join(f"{lead:.1f} × ours" for lead in leads),
                met=max(growth) <= 12 and min(leads) > 1,
            )
    return 1 if table.missed else 0


if __name__ == "__main__":
    sys.exit(main())
