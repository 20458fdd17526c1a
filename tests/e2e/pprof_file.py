"""Makes seeded random profiles in pprof's format, and reads the tables that pprof prints."""

import random
import re
from pathlib import Path

NAMES = ["main", "a", "b", "c", "lib.d", "lib.e", "lib.(*T).f", "g", "alloc", "walk"]


def varint(value: int) -> bytes:
    value %= 1 << 64
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + varint(value >> 7)


def message(*fields: tuple[int, int | bytes]) -> bytes:
    encoded = b""
    for number, value in fields:
        if isinstance(value, bytes):
            encoded += varint(number << 3 | 2) + varint(len(value)) + value
        else:
            encoded += varint(number << 3) + varint(value)
    return encoded


class RandomProgram:
    """Code with inlining, recursion and unsymbolized addresses, whose profiles can be merged."""

    def __init__(self, rng: random.Random, names: list[str] = NAMES, folder: str = "src") -> None:
        self.rng = rng
        self.strings = [""]
        self.tables = b""
        self.drop_frames = rng.choice(["", "", "", "alloc", "b|lib.*"])
        for index, binary in enumerate(["/bin/app", "/lib/libq.so"], 1):
            fields = [(1, index), (2, index << 20), (3, index + 1 << 20), (5, self.string(binary))]
            self.tables += message((3, message(*fields, (7, 1), (8, 1), (9, 1), (10, 1))))
        for index, name in enumerate(names, 1):
            file = self.string(f"{folder}/f{index % 3}.c")
            function = message((1, index), (2, self.string(name)), (4, file), (5, 10 * index))
            self.tables += message((5, function))
        self.locations = 3 * len(names)
        for index in range(1, self.locations + 1):
            functions = [
                rng.randint(1, len(names)) for _ in range(rng.choice([0, 1, 1, 1, 1, 2, 3]))
            ]
            if index <= len(names):
                functions = [index]
            lines = [(4, message((1, f), (2, 10 * f + rng.randint(1, 3)))) for f in functions]
            mapping = rng.choice([1, 1, 2]) if not functions else 1
            address = (mapping << 20) + 16 * index
            self.tables += message((4, message((1, index), (2, mapping), (3, address), *lines)))

    def string(self, text: str) -> int:
        if text not in self.strings:
            self.strings.append(text)
        return self.strings.index(text)

    def labels(self) -> list[tuple[int, bytes]]:
        rng, labels = self.rng, []
        if rng.random() < 0.6:
            labels.append(
                message((1, self.string("user")), (2, self.string(rng.choice(["ann", "bob"]))))
            )
        if rng.random() < 0.5:
            labels.append(message((1, self.string("bytes")), (3, rng.choice([16, 1024, 4096]))))
        if rng.random() < 0.3:
            wait = [(1, self.string("wait")), (3, rng.choice([1, 20, 3000]))]
            labels.append(message(*wait, (4, self.string("milliseconds"))))
        return [(3, label) for label in labels]

    def record(self, path: Path, samples: int = 40, negative: bool = False) -> Path:
        rng, body = self.rng, b""
        for name, unit in [("samples", "count"), ("cpu", "nanoseconds")]:
            body += message((1, message((1, self.string(name)), (2, self.string(unit)))))
        for index in range(samples):
            stack = [rng.randint(1, self.locations) for _ in range(rng.randint(0, 7))]
            if index < self.locations:
                stack.append(index + 1)
            sign = rng.choice([1, 1, 1, -1]) if negative else 1
            values = [(2, rng.randint(1, 5)), (2, sign * rng.randint(1, 900))]
            body += message((2, message(*[(1, at) for at in stack], *values, *self.labels())))
        period = message((1, self.string("cpu")), (2, self.string("nanoseconds")))
        body += message(
            (7, self.string(self.drop_frames)), (9, 10**18), (10, 10**9), (11, period)
        )
        body += message((12, 100), (13, self.string("a comment")))
        strings = message(*[(6, text.encode()) for text in self.strings])
        path.write_bytes(body + self.tables + strings)
        return path


EXACT = ["-symbolize=none", "-nodefraction=0", "-edgefraction=0", "-nodecount=0"]


def top_rows(text: str) -> list[tuple[str, str, str]]:
    """The name, flat and cum of each row of `-top`, in order."""
    rows = re.findall(r"^ *(\S+) +\S+% +\S+% +(\S+) +\S+%  (.*)$", text, re.MULTILINE)
    return [(name.strip(), flat, cum) for flat, cum, name in rows if flat != "flat"]
