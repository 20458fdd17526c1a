"""Writes .nettrace files of versions 4 and 6, for tests and benchmarks."""

import struct

RUNTIME = "Microsoft-Windows-DotNETRuntime"
# The provider, id, name and version of each type of event. A type's number is its place, from 1.
TYPES = {
    "sample": ("Microsoft-DotNETCore-SampleProfiler", 0, "", 0),
    "allocation": (RUNTIME, 10, "", 2),
    "method": (RUNTIME + "Rundown", 144, "", 2),
    "il_map": (RUNTIME + "Rundown", 150, "", 0),
    "module": (RUNTIME + "Rundown", 154, "", 2),
    "cpu": ("Universal.Events", 1, "cpu", 0),
    "mapping": ("Universal.System", 3, "ProcessMapping", 0),
    "symbol": ("Universal.System", 4, "ProcessSymbol", 0),
}
NUMBERS = {name: number for number, name in enumerate(TYPES, 1)}
RUNNING, WAITING = struct.pack("<I", 2), struct.pack("<I", 1)
KINDS = {"Trace": 1, "EventBlock": 2, "MetadataBlock": 3, "SPBlock": 4, "StackBlock": 5}


def varint(*values: int) -> bytes:
    data = bytearray()
    for value in values:
        while value >= 0x80:
            data.append(value & 0x7F | 0x80)
            value >>= 7
        data.append(value)
    return bytes(data)


def wide(text: str) -> bytes:
    return (text + "\0").encode("utf-16-le")


def counted(text: str) -> bytes:
    return varint(len(text.encode())) + text.encode()


def sized(data: bytes) -> bytes:
    return struct.pack("<H", len(data)) + data


def method(
    number: int, start: int, owner: str, name: str, token: int = 1, version: int = 0
) -> bytes:
    """A compiled body of 256 bytes, in module 1."""
    head = struct.pack("<QQQIII", number, 1, start, 256, 0x6000000 + token, 8)
    return head + wide(owner) + wide(name) + wide("") + struct.pack("<HQ", 0, version)


def il_map(number: int, native_by_il: dict[int, int], version: int = 0) -> bytes:
    count = len(native_by_il)
    layout = f"<QQBH{count}i{count}I"
    return struct.pack(layout, number, version, 0, count, *native_by_il, *native_by_il.values())


def module(path: str, pdb_id: bytes = bytes(16)) -> bytes:
    head = struct.pack("<QQII", 1, 1, 0, 0) + wide(path) + wide("") + bytes(2)
    return head + pdb_id + bytes(4) + wide(path.replace(".dll", ".pdb"))


def event(
    kind: str, payload: bytes, stack: int = 0, thread: int = 1, step: int = 0, lost: int = 0
) -> bytes:
    """A packed record. `step` is the time since the record before, in microseconds."""
    numbers = varint(NUMBERS[kind], lost, 1, 0, thread, stack, step, len(payload))
    return b"\x8f" + numbers + payload


class Nettrace:
    """`data` has what was written so far, and `size` its length together with any that was taken."""

    def __init__(self, version: int = 4, pointer: str = "Q") -> None:
        self.version, self.pointer = version, pointer
        self.data, self.size = bytearray(), 0
        clock = struct.pack(
            "<8hqqi", 2026, 1, 4, 1, 12, 0, 0, 0, 0, 1_000_000, struct.calcsize(pointer)
        )
        if version == 6:
            self.add(b"Nettrace" + struct.pack("<III", 0, 6, 0))
            self.block("Trace", clock + struct.pack("<i", 1) + counted("ProcessId") + counted("7"))
            self.block("MetadataBlock", bytes(2) + b"".join(map(self.type_6, TYPES)))
        else:
            self.add(b"Nettrace" + struct.pack("<I", 20) + b"!FastSerialization.1")
            self.block("Trace", clock + struct.pack("<iii", 7, 2, 1_000_000))
            self.records("MetadataBlock", b"".join(map(self.type_4, TYPES)))

    @staticmethod
    def type_4(kind: str) -> bytes:
        provider, number, name, version = TYPES[kind]
        row = struct.pack("<i", NUMBERS[kind]) + wide(provider) + struct.pack("<i", number)
        row += wide(name) + struct.pack("<qiii", 0, version, 5, 0)
        return b"\x80" + varint(0, len(row)) + row

    @staticmethod
    def type_6(kind: str) -> bytes:
        provider, number, name, version = TYPES[kind]
        row = varint(NUMBERS[kind]) + counted(provider) + varint(number) + counted(name)
        fields = struct.pack("<H", 1) + sized(counted("Value") + b"\x0a")
        return sized(row + fields + sized(b"\x03" + bytes(8) + bytes([9, version])))

    def add(self, data: bytes) -> None:
        self.data += data
        self.size += len(data)

    def block(self, name: str, content: bytes, kind: int = 0) -> None:
        if self.version == 6:
            return self.add(struct.pack("<I", len(content) | (kind or KINDS[name]) << 24) + content)
        self.add(b"\5\5\1" + struct.pack("<iii", 4, 4, len(name)) + name.encode() + b"\6")
        if name != "Trace":
            self.add(struct.pack("<i", len(content)))
            self.add(bytes(-self.size % 4))
        self.add(content + b"\6")

    def records(self, name: str, records: bytes, is_packed: bool = True) -> None:
        self.block(name, struct.pack("<HHqq", 20, is_packed, 0, 0) + records)

    def events(self, *records: bytes) -> None:
        self.records("EventBlock", b"".join(records))

    def stacks(self, *stacks: list[int]) -> None:
        """Numbers them from 1. Each has its addresses, leaf first."""
        packed = [struct.pack(f"<{len(stack)}{self.pointer}", *stack) for stack in stacks]
        rows = b"".join(struct.pack("<I", len(stack)) + stack for stack in packed)
        self.block("StackBlock", struct.pack("<II", 1, len(stacks)) + rows)

    def sequence_point(self) -> None:
        self.block("SPBlock", bytes(16 if self.version == 6 else 12))

    def thread(self, number: int, name: str, process: int, tid: int) -> None:
        facts = b"\1" + counted(name) + b"\2" + varint(process) + b"\3" + varint(tid)
        self.block("", sized(varint(number) + facts), kind=6)

    def take(self) -> bytes:
        data, self.data = bytes(self.data), bytearray()
        return data

    def end(self) -> bytes:
        return self.take() + (bytes(4) if self.version == 6 else b"\1")
