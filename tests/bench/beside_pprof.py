"""Measures opening and querying one profile, beside `go tool pprof -top` on the same file.

Each figure is the median over new daemons. Exits with 1 if a target is missed.
"""

import argparse
import re
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from measuring import SCREEN, Session, Table, run_peer, run_pprof, support, timed

KEY_SECONDS = 0.05
Work = tuple[str, int, Callable[[], object]]


class Subjects:
    """What to filter by and look at, picked from the profile itself."""

    def __init__(self, file: Path, metric: str | None, workspace: Path) -> None:
        with Session(file, {}, workspace) as session:
            names = [m["name"] for m in session.opened["metrics"]]
            usual = "alloc_space" if "alloc_space" in names else session.opened["defaultMetric"]
            self.metric = metric or usual
            self.other_metric = next((name for name in names if name != self.metric), self.metric)
            session.view = {"metric": self.metric}
            top = session.ask("view/top", sort="total")
            # A function under which about a third of the cost lies.
            middle = min(top["rows"], key=lambda row: abs(row["total"] - top["total"] / 3))
            self.pattern, self.key = re.escape(middle["name"]), middle["key"]
            self.package = re.escape(middle["name"].rsplit(".", 1)[0])
            tags = session.ask("view/tags")["tags"]
            self.label = tags[0]["values"][0]["filter"] if tags else "none"
            self.label_key = tags[0]["key"] if tags else "none"
            hot = session.ask("view/top", {"granularity": "files"}, limit=2)["rows"]
        # Stand-ins for the hottest source files.
        self.files = [workspace / f"source{n}" for n in range(len(hot))]
        self.mappings = [{"from": r["file"], "to": str(f)} for r, f in zip(hot, self.files)]
        for path in self.files:
            path.write_text("".join(f"line {n}\n" for n in range(5000)))


def interactions(session: Session, of: Subjects) -> Iterator[Work]:
    def layout(view: dict[str, object], **params: object) -> Callable[[], object]:
        return lambda: session.ask("view/flame", view, **{**SCREEN, **params})

    def line_costs(path: Path) -> None:
        if not session.ask("source/lineCosts", uri=path.as_uri())["lines"]:
            print(f"No line of {path.name} has a cost, so its time says little", file=sys.stderr)

    settings = {"emberline": {"pathMappings": of.mappings}}
    session.daemon.notify("workspace/didChangeConfiguration", settings=settings)
    root = session.layout["rootWidth"]
    # What a zoom costs depends on how much there is to see.
    for tenth in range(10):
        yield "Zoom", 3600, layout({}, range={"start": root * tenth // 10, "width": root // 10})
    for first_row in (5, 20, 40):
        yield "Scroll", 3600, layout({}, firstRow=first_row)
    yield "Function table", 1500, lambda: session.ask("view/top", limit=100)
    yield "Search", 400, lambda: session.ask(
        "view/search", search={"text": of.package, "regex": True}
    )
    for path, work, target in zip(
        of.files, ("Line costs", "Line costs, one more file"), (400, 3000)
    ):
        yield work, target, lambda: line_costs(path)
    yield "Another metric", 2000, layout({"metric": of.other_metric})
    yield "Focus", 2000, layout({"focus": of.pattern})
    yield "Ignore", 2000, layout({"ignore": of.pattern})
    yield "Label filter", 2000, layout({"tagFocus": of.label})
    yield "Granularity", 700, layout({"granularity": "lines"})
    yield "Inversion", 700, layout({"invert": True})
    yield "Pivot, callees", 700, layout({}, pivot=of.key)
    yield "Pivot, callers", 700, layout({"invert": True}, pivot=of.key)
    yield "Hide", 700, layout({"hide": of.package})


def analyses(session: Session, of: Subjects) -> Iterator[Work]:
    for name, params in {
        "peek": {"pattern": of.pattern},
        "tree": {},
        "list": {"pattern": of.pattern},
        "graph": {},
        "tags": {},
        "traces": {},
        "raw": {},
    }.items():
        yield f"Report: {name}", 200, lambda: session.ask(f"view/{name}", **params)
    yield "Report: graph as a call tree", 200, lambda: session.ask("view/graph", callTree=True)
    for field, value in {
        "groups": [of.package],
        "groupBy": "package",
        "foldPercent": 1,
        "collapseRecursion": "all",
        "collapse": of.pattern,
        "onlyMyCode": True,
        "tagRoot": [of.label_key],
    }.items():
        yield f"Transform: {field}", 200, lambda: session.ask(
            "view/flame", {field: value}, **SCREEN
        )


def memory_while_filtering(session: Session, of: Subjects) -> list[float]:
    """The daemon's memory after each of 1,000 different filters."""
    sizes = []
    for n in range(1000):
        field = "hide" if n % 50 == 49 else ["focus", "ignore"][n % 2]
        session.ask("view/flame", {field: f"{of.pattern}|^{n}$"}, **SCREEN)
        sizes.append(session.megabytes("VmRSS"))
    return sizes


def typing(session: Session, of: Subjects) -> None:
    """Asks for a layout at each of 20 keys, and cancels the one before, as the editor does."""
    daemon, request = session.daemon, None
    for n in range(20):
        if request:
            time.sleep(KEY_SECONDS)
            daemon.notify("$/cancelRequest", id=request)
        view = {**session.view, "hide": of.package + "|^" + "x" * (n + 1)}
        request = daemon.start("view/flame", profile=session.opened["profile"], view=view, **SCREEN)
    daemon.result(request)


def other_profile(file: Path, of: Subjects, folder: Path) -> Path:
    """A profile of about the same size, in which the stacks of a third of the cost are new."""
    other = folder / "other.pb.gz"
    run_peer(support.BINARY, "export", f"-hide=^{of.pattern}$", "-o", other, file)
    return other


def measure(file: Path, metric: str | None, runs: int, workspace: Path) -> bool:
    subjects = Subjects(file, metric, workspace)
    second = other_profile(file, subjects, workspace)
    view = {"metric": subjects.metric}
    pprof = run_pprof(subjects.metric, file)
    print(f"P: go tool pprof -top takes {pprof.seconds:.2f} s and {pprof.megabytes:,.0f} MB")

    times: dict[tuple[str, int], list[float]] = defaultdict(list)
    other: dict[str, list[float]] = defaultdict(list)
    for _ in range(runs):
        other["gzip"].append(run_peer("gzip", "-dcf", file).seconds)
        with Session(file, view, workspace) as session:
            times["Start, open, first layout", 125].append(session.first_layout.seconds)
            other["open"].append(session.first_layout.megabytes)
            for work, target, request in interactions(session, subjects):
                times[work, target].append(timed(request))
            other["queries"].append(session.megabytes())
            spent = timed(lambda: typing(session, subjects)) - 19 * KEY_SECONDS
            times["Hide, from the last of 20 quick keys", 200].append(spent)
            for work, target, request in analyses(session, subjects):
                times[work, target].append(timed(request))
        with Session(file, view, workspace, base=[str(second)]) as compared:
            other["diff"].append(compared.first_layout.seconds)
        with Session(file, view, workspace, sources=[str(file), str(second)]) as merged:
            other["merge"].append(merged.first_layout.seconds)
    with Session(file, view, workspace) as session:
        sizes = memory_while_filtering(session, subjects)

    table = Table("Work", "Median", "Beside its peer", "Target")
    for (work, target), seconds in times.items():
        table.add_time(work, seconds, pprof.seconds, "P", target)
    zooms = times["Zoom", 3600]
    slowest = max(statistics.median(zooms[tenth::10]) for tenth in range(10))
    table.add_time("Zoom, the slowest tenth", [slowest], pprof.seconds, "P", 3600)
    median = {name: statistics.median(values) for name, values in other.items()}
    load = statistics.median(times["Start, open, first layout", 125])
    for work, seconds, peer, name, most in [
        ("Start, open, first layout", load, median["gzip"], "`gzip -dc`", 3),
        ("The same for a diff of two", median["diff"], load, "one load", 2.3),
        ("The same for a merge of two", median["merge"], load, "one load", 2.3),
    ]:
        cells = f"{seconds * 1000:,.0f} ms", f"{seconds / peer:.1f} × {name}", f"{most} ×"
        table.add(work, *cells, met=seconds <= most * peer)
    for work, name in [("to the first layout", "open"), ("with every interaction", "queries")]:
        share = pprof.megabytes / median[name]
        cells = f"{median[name]:,.0f} MB", f"pprof's / {share:.1f}", "pprof's / 13"
        table.add(f"Peak memory {work}", *cells, met=share >= 13)
    early, late = max(sizes[:200]), max(sizes[-200:])
    cells = f"{late:,.0f} MB", f"{late / early:.2f} × the first 200", "1.05 ×"
    table.add("Most memory in the last 200 of 1,000 filters", *cells, met=late <= 1.05 * early)
    size = session.first_layout_bytes / 1000
    table.add("Size of the first layout", f"{size:,.0f} kB", "", "500 kB", met=size < 500)
    return not table.missed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--metric", help="by default alloc_space, or else the profile's own")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        met = measure(options.file.resolve(), options.metric, options.runs, Path(folder).resolve())
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
