"""The work whose growth is measured, other than reading each format.

A scene prepares its files for a scale of 1 or 10. It then yields named pieces of work for a daemon
whose workspace is its folder.
"""

import random
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from growth_formats import Stacks, callgrind, chrome_trace, pprof, pstats, stacks_of
from measuring import SCREEN, support

Work = Iterator[tuple[str, Callable[[], object]]]
Scene = Callable[[support.Daemon, Path, int], Work]


def write(file: Path, content: str | bytes) -> Path:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content.encode() if isinstance(content, str) else content)
    return file


def python_program(folder: Path, stacks: Stacks, prefix: str = "f") -> tuple[Path, str]:
    """Function n has lines 3n-2 to 3n of one file. Returns the profile, and that file's URI."""
    text = "".join(
        f"def {prefix}{n}():\n    x = {n}\n    go(x)\n" for n in range(1, len(stacks) + 1)
    )
    lines = [";".join(f"f{n} (big.py:{3 * n})" for n in stack) + " 1\n" for stack in stacks]
    return write(folder / "a.folded", "".join(lines)), write(folder / "big.py", text).as_uri()


def every_method(daemon: support.Daemon, folder: Path, scale: int) -> Work:
    stacks = stacks_of(3400 * scale)
    file, uri = python_program(folder, stacks)
    profile = daemon.open(file)
    timed = daemon.open(write(folder / "a.json", chrome_trace(stacks)))
    compared = daemon.open(file, base=[str(file)])
    series = daemon.open(
        *[
            write(
                folder / f"{n}.heap",
                "heap profile: 1: 8 [1: 8] @ heapprofile\n"
                + "".join(f"{n}: {8 * n} [{n}: {8 * n}] @ {s[-1]:#x}\n" for s in stacks),
            )
            for n in (1, 2, 3)
        ],
        series=True,
    )
    key = daemon.call("view/top", profile=profile, view={}, limit=1)["rows"][0]["key"]
    box, search = {"at": {"depth": 1, "offset": 0}}, {"search": {"text": "f1"}}
    document = {"textDocument": {"uri": uri}}
    lines = {"start": {"line": 0, "character": 0}, "end": {"line": 50, "character": 0}}
    views: dict[str, dict[str, object]] = {
        **{
            f"view/{name}": {}
            for name in "top children hotPath graph tree tags traces raw idle summary".split()
        },
        "view/flame": SCREEN,
        "view/box": box,
        "view/search": search,
        "view/row": {"key": key},
        "view/peek": {"pattern": "f1"},
        "view/list": {"pattern": "f1"},
        "view/leaks": {"profile": series},
        "view/changes": {"profile": compared},
        "view/timeline": {"profile": timed, "width": 1600},
        "view/chart": {"profile": timed, **SCREEN},
        "view/chartBox": {"profile": timed, **box},
        "view/chartSearch": {"profile": timed, **search},
        "view/export": {"format": "weblist", "pattern": "f1", "output": str(folder / "out.html")},
        "source/lineCosts": {"uri": uri},
        "source/locate": box,
    }
    others: dict[str, dict[str, object]] = {
        **{
            name: {"profile": profile}
            for name in ("profile/info", "source/ownFiles", "source/missingFiles")
        },
        "annotations/set": {"profile": profile, "view": {}},
        "annotations/file": {"uri": uri},
        "annotations/hotLines": {},
        "annotations/callPath": {"uri": uri, "line": 3},
        "textDocument/hover": {**document, "position": {"line": 2, "character": 0}},
        "textDocument/codeLens": document,
        "textDocument/inlayHint": {**document, "range": lines},
        "source/setRevision": {"profile": profile},
        "profile/close": {"profile": profile},
    }
    for name, params in views.items():
        yield name, partial(daemon.call, name, **{"profile": profile, "view": {}, **params})
    for name, params in others.items():
        yield name, partial(daemon.call, name, **params)


def cycles(daemon: support.Daemon, folder: Path, scale: int) -> Work:
    dice, functions = random.Random(2), range(1, 2000 * scale + 1)
    graphs = {
        "each function calls three at random": {n: dice.sample(functions, 3) for n in functions},
        "a ring of calls": {n: [n % len(functions) + 1] for n in functions},
    }
    for shape, graph in graphs.items():
        for writer in (pstats, callgrind):
            yield f"{writer.__name__}: {shape}", partial(
                daemon.open, write(folder / "a", writer(graph))
            )


def recursion(daemon: support.Daemon, folder: Path, scale: int) -> Work:
    depth = 3000 * scale
    spans = [f'{{"ph":"X","name":"f","ts":{n},"dur":{2 * (depth - n)}}}' for n in range(depth)]
    profile = daemon.open(write(folder / "a.json", f"[{','.join(spans)}]"))
    ask = partial(daemon.call, profile=profile, view={"invert": True})
    yield "A recursion, inverted: its graph", partial(ask, "view/flame", **SCREEN)
    yield "A recursion, inverted: its hot path", partial(ask, "view/hotPath")


def other_names(daemon: support.Daemon, folder: Path, scale: int) -> Work:
    file, uri = python_program(folder, stacks_of(1000 * scale), prefix="g")
    daemon.open(file)
    yield "Lenses of functions that the file lacks", partial(
        daemon.call, "textDocument/codeLens", textDocument={"uri": uri}
    )


def finding(daemon: support.Daemon, folder: Path, recorded: list[str]) -> Callable[[], object]:
    file = write(
        folder / "a.folded", "".join(f"main;f{n} ({path}:1) 1\n" for n, path in enumerate(recorded))
    )
    return lambda: daemon.call("source/missingFiles", profile=daemon.open(file))


def sandboxes(daemon: support.Daemon, folder: Path, scale: int) -> Work:
    paths = [f"/build/{n}/{write(folder / f'src/u{n}.c', '').name}" for n in range(500 * scale)]
    yield "Finding sources, each built in a folder of its own", finding(daemon, folder, paths)


def links(daemon: support.Daemon, folder: Path, scale: int) -> Work:
    store = folder.with_name(folder.name + "-store")
    for n in range(300 * scale):
        (folder / f"p{n}").symlink_to(write(store / f"p{n}/u{n}.c", "").parent)
    yield "Finding sources behind links", finding(
        daemon, folder, [f"/b/p{n}/u{n}.c" for n in range(300 * scale)]
    )


def monorepo(daemon: support.Daemon, folder: Path, scale: int) -> Work:
    for n in range(300 * scale):
        write(folder / f"packages/p{n}/src/index.ts", "")
    for what, name in [("", "p"), (" of other packages", "q")]:
        paths = [f"/b/packages/{name}{n}/src/index.ts" for n in range(300 * scale)]
        yield f"Finding many src/index.ts{what}", finding(daemon, folder, paths)


def searching_again(daemon: support.Daemon, folder: Path, scale: int) -> Work:
    """The workspace and the number of changes both grow, so a whole walk for each would show."""
    files = [write(folder / f"p{n}/src/index.ts", "") for n in range(1000 * scale)]
    file = write(folder / "a.folded", "main;f (/b/gone/index.ts:1) 1\n")
    missing = partial(daemon.call, "source/missingFiles", profile=daemon.open(file))

    def change_settings() -> None:
        for n in range(3 * scale):
            settings = {"emberline": {"trimPath": [f"/t{n}"]}}
            daemon.notify("workspace/didChangeConfiguration", settings=settings)
        missing()

    def open_namesakes() -> None:
        for one in files[: 3 * scale]:
            document = {"uri": one.as_uri(), "languageId": "typescript", "version": 1, "text": ""}
            daemon.notify("textDocument/didOpen", textDocument=document)
            missing()

    missing()
    yield "Changing a path setting again and again", change_settings
    yield "Opening namesakes of a missing file", open_namesakes


def long_texts(daemon: support.Daemon, folder: Path, scale: int) -> Work:
    """The file hardly grows, so the daemon should soon refuse what it would repeat."""

    def refused(method: str, **params: object) -> None:
        try:
            daemon.call(method, **params)
        except support.RpcError as error:
            if error.code != 1002:
                raise

    name = "f{}" + "x" * 100_000
    file = write(folder / "a.pb", pprof([(1,)], comments=3000 * scale, name=name))
    yield "Comments that name one long string", partial(
        refused, "profile/open", sources=[str(file)]
    )
    profile = daemon.open(write(folder / "b.pb", pprof([(1, 2) * 1500 * scale], name=name)))
    deepest = {"at": {"depth": 3000 * scale, "offset": 0}}
    for method, params in {"view/traces": {}, "view/box": deepest, "view/hotPath": {}}.items():
        yield f"{method} on a deep stack of long names", partial(
            refused, method, profile=profile, view={}, **params
        )


def idling(daemon: support.Daemon, folder: Path, scale: int) -> Work:
    files = [write(folder / f"{n}.folded", f"main;f{n} 1\n") for n in range(1000 * scale)]
    yield "Merging many inputs", partial(daemon.open, *files)
    yield "Watching them for six seconds", partial(time.sleep, 6)


SCENES: list[Scene] = [
    every_method,
    cycles,
    recursion,
    other_names,
    sandboxes,
    links,
    monorepo,
    searching_again,
    long_texts,
    idling,
]
# What these cost does not depend on a profile's size, or is that of another program.
NOT_MEASURED = {
    "source/inferMapping",
    "source/recordedText",
    "daemon/memory",
    "record/processes",
    "view/disassembly",
    "symbols/fetch",
    "pyroscope/labels",
}
