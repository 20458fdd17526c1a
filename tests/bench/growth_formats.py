"""Writes one imaginary profile in every format. Its samples, stacks and functions all grow with `size`."""

import json
import marshal
import pickle
import random
import struct
import tracemalloc
from collections import Counter
from collections.abc import Callable

from measuring import support
from nettrace_file import RUNNING, Nettrace, event, method
from pprof_file import message, varint

# Function numbers from 1, root first.
Stack = tuple[int, ...]
Stacks = list[Stack]


def stacks_of(size: int) -> Stacks:
    """Each function is the leaf of one stack, and is called by the one with a third of its number."""
    stacks: Stacks = [(1,), (1, 2)]
    for n in range(3, size + 1):
        stacks.append((*stacks[n // 3 - 1][-5:], n))
    random.Random(1).shuffle(stacks)
    return stacks


def tree_of(stacks: Stacks) -> Counter[Stack]:
    """The total of each call path, in preorder."""
    totals = Counter(stack[:depth] for stack in stacks for depth in range(1, len(stack) + 1))
    return Counter(dict(sorted(totals.items())))


def numbered(stacks: Stacks, first: int) -> dict[Stack, int]:
    return {path: number for number, path in enumerate(tree_of(stacks), first)}


def numbers(stacks: Stacks) -> range:
    return range(1, len(stacks) + 1)


def each(stacks: Stacks, record: str, frame: str, between: str = "", order: int = -1) -> str:
    """`record` has `{0}` for a stack's frames and `{1}` for its index. The leaf is first by default."""
    chains = (between.join(frame.format(n) for n in stack[::order]) for stack in stacks)
    return "".join(record.format(chain, index) for index, chain in enumerate(chains, 1))


def pprof(stacks: Stacks, comments: int = 0, name: str = "f{}") -> bytes:
    parts = [message((1, message((1, 1), (2, 2))))]
    parts += [message((2, message((1, b"".join(map(varint, s[::-1]))), (2, 1)))) for s in stacks]
    count = max(map(max, stacks))
    for n in range(1, count + 1):
        parts.append(
            message(
                (4, message((1, n), (4, message((1, n), (2, n))))), (5, message((1, n), (2, n + 2)))
            )
        )
    strings = ["", "samples", "count", *map(name.format, range(1, count + 1))]
    return b"".join(
        [*parts, *(message((6, text.encode())) for text in strings), message((13, 3)) * comments]
    )


def otlp(stacks: Stacks) -> bytes:
    samples = b"".join(message((2, message((1, n), (4, b"\1")))) for n in numbers(stacks))
    tables = [message((2, b""), (3, b""), (7, b""), (5, b""))]
    for n, stack in enumerate(stacks, 1):
        chain = message((1, b"".join(map(varint, stack[::-1]))))
        tables.append(
            message(
                (2, message((3, message((1, n))))),
                (3, message((1, n))),
                (7, chain),
                (5, b"f%d" % n),
            )
        )
    return message((1, message((2, message((2, samples))))), (2, b"".join(tables)))


def simpleperf(stacks: Stacks) -> bytes:
    records = [message((5, message((1, b"cpu-clock"))))]
    for time, stack in enumerate(stacks):
        frames = [(3, message((3, n - 1))) for n in stack[::-1]]
        records.append(message((1, message((1, time), (2, time % 99), (4, 1), *frames))))
    records.append(message((3, b"".join(message((3, b"f%d" % n)) for n in numbers(stacks)))))
    return b"SIMPLEPERF\1\0" + b"".join(struct.pack("<I", len(r)) + r for r in [*records, b""])


def art(stacks: Stacks) -> bytes:
    methods = "".join(f"{4 * n:#x}\tp.C{n}\tf\t()V\tC.java\n" for n in numbers(stacks))
    actions = [a for s in stacks for a in [*(4 * n for n in s), *(4 * n + 1 for n in s[::-1])]]
    records = b"".join(struct.pack("<HII", 1, action, time) for time, action in enumerate(actions))
    return (
        f"*version\n2\n*methods\n{methods}*end\n".encode() + b"SLOW\2\0\x20\0" + bytes(24) + records
    )


def nettrace(stacks: Stacks) -> bytes:
    trace = Nettrace()
    trace.stacks(*([256 * n + 1 for n in stack[::-1]] for stack in stacks))
    trace.events(*(event("sample", RUNNING, n, step=1000) for n in numbers(stacks)))
    trace.events(*(event("method", method(n, 256 * n, "App", f"F{n}")) for n in numbers(stacks)))
    return trace.end()


def jlprof(stacks: Stacks) -> bytes:
    words = [n for stack in stacks for n in (*stack[::-1], 0)]
    parts = [
        b"JLPROF\1\0"
        + struct.pack(f"<IBq{len(words)}Qq", 0x01020304, 1, len(words), *words, len(stacks))
    ]
    for n in numbers(stacks):
        name = b"f%d" % n
        parts.append(
            struct.pack(
                f"<Qii{len(name)}si4sq??", n, 1, len(name), name, 4, b"a.jl", n, False, False
            )
        )
    return b"".join(parts)


def gperftools(stacks: Stacks) -> bytes:
    records = [word for s in stacks for word in (1, len(s), *(16 * n for n in s[::-1]))]
    return struct.pack(f"<{len(records) + 8}Q", 0, 3, 0, 1000, 0, *records, 0, 1, 0)


def snapshot(stacks: Stacks) -> bytes:
    traces = [(0, 8, tuple(("a.py", n) for n in stack[::-1]), len(stack)) for stack in stacks]
    return pickle.dumps(tracemalloc.Snapshot(traces, 9), pickle.HIGHEST_PROTOCOL)


def pstats(callees: dict[int, list[int]]) -> bytes:
    """Each function takes a second by itself, and each call adds a third of a second."""
    keys = {n: ("a.py", n, f"f{n}") for n in callees}
    callers: dict[int, dict[object, object]] = {n: {} for n in callees}
    for n, called in callees.items():
        for callee in called:
            callers[callee][keys[n]] = (1, 1, 0.1, 1 / 3)
    return marshal.dumps(
        {keys[n]: (1, 1, 1.0, 1 + len(callees[n]) / 3, callers[n]) for n in callees}
    )


def callgrind(callees: dict[int, list[int]]) -> str:
    calls = {
        n: "".join(f"cfn=f{c}\ncalls=1 1\n2 {300 + c % 500}\n" for c in to)
        for n, to in callees.items()
    }
    return "events: Ir\nfl=a.c\n" + "".join(f"fn=f{n}\n1 1000\n{calls[n]}" for n in callees)


def callees_in(stacks: Stacks) -> dict[int, list[int]]:
    return {n: [c for c in range(3 * n, 3 * n + 3) if c <= len(stacks)] for n in numbers(stacks)}


def cpuprofile(stacks: Stacks) -> str:
    ids = numbered(stacks, 2)
    nodes = [{"id": 1, "callFrame": {"functionName": "(root)"}}] + [
        {
            "id": number,
            "parent": ids.get(path[:-1], 1),
            "callFrame": {"functionName": f"f{path[-1]}", "url": "a.js", "lineNumber": path[-1]},
        }
        for path, number in ids.items()
    ]
    times = {"startTime": 0, "endTime": len(stacks) + 1, "timeDeltas": [1] * len(stacks)}
    return json.dumps({"nodes": nodes, "samples": [ids[stack] for stack in stacks], **times})


def firefox(stacks: Stacks) -> str:
    ids, indexes = numbered(stacks, 0), list(range(len(stacks)))
    thread = {
        "stringArray": [f"f{n}" for n in numbers(stacks)],
        "funcTable": {"name": indexes},
        "frameTable": {"func": indexes},
        "stackTable": {"frame": [p[-1] - 1 for p in ids], "prefix": [ids.get(p[:-1]) for p in ids]},
        "samples": {"stack": [ids[stack] for stack in stacks], "time": indexes},
    }
    return json.dumps({"meta": {"interval": 1}, "threads": [thread]})


def speedscope(stacks: Stacks) -> str:
    frames = [{"name": f"f{n}"} for n in range(len(stacks) + 1)]
    profile = {"type": "sampled", "unit": "none", "samples": stacks, "weights": [1] * len(stacks)}
    return json.dumps({"shared": {"frames": frames}, "profiles": [profile]})


def chrome_trace(stacks: Stacks) -> str:
    spans = [
        (f"f{n}", 20 * at + depth, 19 - 2 * depth)
        for at, s in enumerate(stacks)
        for depth, n in enumerate(s)
    ]
    return json.dumps(
        [{"ph": "X", "name": name, "tid": 1, "ts": ts, "dur": dur} for name, ts, dur in spans]
    )


def dhat(stacks: Stacks) -> str:
    points = [{"tb": 9, "tbk": 1, "gb": 9, "eb": 0, "fs": stack[::-1]} for stack in stacks]
    frames = [f"{n:#x}: f{n} (a.c:{n})" for n in range(len(stacks) + 1)]
    return json.dumps({"dhatFileVersion": 2, "mode": "heap", "pps": points, "ftbl": frames})


def stackprof(stacks: Stacks) -> str:
    frames = {n: {"name": f"A#f{n}", "file": "a.rb", "lines": {n: [1, 1]}} for n in numbers(stacks)}
    raw = [number for stack in stacks for number in (len(stack), *stack, 1)]
    return json.dumps({"mode": "cpu", "frames": frames, "raw": raw})


def heaptrack(stacks: Stacks) -> str:
    ids = numbered(stacks, 1)
    lines = ["v 10400 3", "X a"]
    lines += [f"s {len(str(n)) + 1:x} f{n}\ni {n:x} 0 {n:x}" for n in numbers(stacks)]
    lines += [f"t {path[-1]:x} {ids.get(path[:-1], 0):x}" for path in ids]
    lines += [f"a 10 {ids[stack]:x}\n+ {n:x}\nc {n:x}" for n, stack in enumerate(stacks)]
    return "\n".join(lines) + "\n"


def massif(stacks: Stacks) -> str:
    tree = tree_of([stack[::-1] for stack in stacks])
    fans = Counter(path[:-1] for path in tree)
    rows = [
        f"{' ' * len(p)}n{fans[p]}: {total} {p[-1]:#x}: f{p[-1]} (a.c:7)\n"
        for p, total in tree.items()
    ]
    head = f"desc: -\ncmd: a\ntime_unit: i\nsnapshot=0\nmem_heap_B={len(stacks)}\nheap_tree=peak\n"
    return f"{head}n{fans[()]}: {len(stacks)} (heap)\n{''.join(rows)}"


def julia_tree(stacks: Stacks) -> str:
    rows = [
        f" ╎{' ' * (len(p) - 1)}{total} /a.jl:{p[-1]}  f{p[-1]}(x)\n"
        for p, total in tree_of(stacks).items()
    ]
    head = "Overhead ╎ [+additional indent] Count File:Line  Function\n=====\n"
    return f"{head}{''.join(rows)}Total snapshots: {len(stacks)}.\n"


def mac_sample(stacks: Stacks) -> str:
    rows = [
        f"    {'  ' * len(p)}{total} f{p[-1]}  (in a) + 1  [0x1]\n"
        for p, total in tree_of(stacks).items()
    ]
    return f"Call graph:\n    {len(stacks)} Thread_1\n{''.join(rows)}\nBinary Images:\n"


def xml(root: str, rows: str) -> str:
    return f"<{root}>{rows}</{root}>\n"


# By the names in the table of formats.cc, and then by those of the kinds of JSON.
WRITERS: dict[str, Callable[[Stacks], str | bytes]] = {
    # A recording is any number of chunks, so this one grows only in its samples.
    "JFR": lambda s: (support.TESTDATA / "java-jfr/recording.jfr").read_bytes() * (len(s) // 2000),
    ".NET trace": nettrace,
    "simpleperf": simpleperf,
    "ART trace": art,
    "Julia .jlprof": jlprof,
    "pstats": lambda s: pstats(callees_in(s)),
    "tracemalloc": snapshot,
    "heaptrack": heaptrack,
    "jemalloc": lambda s: "heap_v2/100\n  t*: 2: 200 [4: 400]\n"
    + each(s, "@{}\n  t*: 2: 200 [4: 400]\n", " {:#x}"),
    "massif": massif,
    "gperftools CPU": gperftools,
    "pprof text": lambda s: f"goroutine profile: total {len(s)}\n" + each(s, "1 @{}\n\n", " {:#x}"),
    "pprof": pprof,
    "OTLP": otlp,
    "PerfView": lambda s: xml(
        "StackSource", xml("Samples", each(s, "<Sample>{}</Sample>", "a!f{}\n"))
    ),
    "xctrace": lambda s: xml(
        "trace-query-result",
        each(s, "<row><weight>1</weight><backtrace>{}</backtrace></row>\n", '<frame name="f{}"/>'),
    ),
    "macOS sample": mac_sample,
    "Java thread dump": lambda s: "Full thread dump X:\n"
    + each(s, '"t{1}"\n{0}', "\tat p.A.f{0}(A.java:{0})\n")
    + "JNI global refs\n",
    "bpftrace": lambda s: each(s, "@[\n{}]: 1\n", "    f{}+1\n"),
    "DTrace": lambda s: each(s, "\n{}    1\n", "    a`f{}+0x1\n"),
    "Julia tree": julia_tree,
    "callgrind": lambda s: callgrind(callees_in(s)),
    "Austin": lambda s: "# austin: 3.7.0\n# mode: wall\n"
    + each(s, "P7;T0:8{} 9\n", ";a.py:f{0}:{0}", order=1)
    + "# duration: 900000000\n",
    "perf script": lambda s: each(s, "a 7 {1}.0: 1 cycles:\n{0}\n", "\t{0:x} f{0}+0x1 (/a)\n"),
    "folded stacks": lambda s: each(s, "{} 1\n", "f{0} (a.py:{0})", ";", order=1),
    "JSON, V8": cpuprofile,
    "JSON, Firefox": firefox,
    "JSON, speedscope": speedscope,
    "JSON, Chrome trace": chrome_trace,
    "JSON, DHAT": dhat,
    "JSON, stackprof": stackprof,
}
