"""Python loads this into every process of a recording, through PYTHONPATH.

It says what the process is called, and runs cProfile or tracemalloc if that is the profiler.
Samples in this file are left out of the recording. It must work in Python 3.6.
"""

import os
import sys

# Importing `typing` would slow the start of every process.
TYPE_CHECKING = False
if TYPE_CHECKING:
    import typing

HOOKS = os.path.dirname(os.path.abspath(__file__))
WORK = os.path.dirname(HOOKS)
DEEPEST_TRACEBACK = 32


def describe(part: str, **more: object) -> None:
    import json

    words = getattr(sys, "argv", [""])
    if words[0] == "-m":
        # The module's name is not in `sys.argv` yet.
        original = getattr(sys, "orig_argv", words)
        words = original[len(original) - len(words) :]
    name = "python " + os.path.basename(words[0])
    try:
        with open(os.path.join(WORK, "about", part + ".json"), "w") as file:
            json.dump({"process": name.strip(), **more}, file)
    except OSError:
        pass  # The recording is over.


def in_each_process(action: "typing.Callable[[], None]") -> None:
    action()
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=action)


def wait_for_py_spy() -> None:
    """py-spy can attach only once Python has started, and would miss the program's start."""
    import time

    open(os.path.join(WORK, "ready"), "w").close()
    while os.path.isdir(WORK) and not os.path.exists(os.path.join(WORK, "go")):
        time.sleep(0.005)


def at_every_end(save: "typing.Callable[[], None]") -> None:
    import atexit
    import signal

    # multiprocessing ends its workers in these two ways, and neither runs the `atexit` functions.
    def exit_at_once(status: int, real_exit: "typing.Callable[[int], None]" = os._exit) -> None:
        save()
        real_exit(status)

    def terminate(*_: object) -> None:
        save()
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        os.kill(os.getpid(), signal.SIGTERM)

    os._exit = exit_at_once
    signal.signal(signal.SIGTERM, terminate)
    atexit.register(save)


def run_cprofile() -> None:
    import cProfile
    import marshal
    import threading

    profiles = {}
    # From 3.12 on, one profiler sees every thread.
    is_per_thread = sys.version_info < (3, 12)

    def start_thread(*_: object) -> None:
        part = "%d-%d" % (os.getpid(), len(profiles))
        thread = threading.current_thread().name if is_per_thread else "all threads"
        describe(part, thread=thread, promisesProfile=True)
        profiles[part] = cProfile.Profile()
        profiles[part].enable()

    def start_process() -> None:
        for inherited in profiles.values():
            inherited.disable()
        profiles.clear()
        start_thread()

    def save() -> None:
        # A profile is forgotten only once it is saved, since SIGTERM may start this over.
        for part, profile in list(profiles.items()) if os.path.isdir(WORK) else []:
            profile.create_stats()
            with open(os.path.join(WORK, "parts", part + ".pstats"), "wb") as file:
                marshal.dump(profile.stats, file)
            profiles.pop(part, None)

    at_every_end(save)
    if is_per_thread:
        threading.setprofile(start_thread)
    in_each_process(start_process)


def functions_by_line(file: str) -> "typing.Dict[int, str]":
    import dis
    import warnings

    try:
        with open(file, "rb") as source, warnings.catch_warnings():
            warnings.simplefilter("ignore")
            codes = [compile(source.read(), file, "exec", dont_inherit=True)]
    except (OSError, SyntaxError, ValueError):
        return {}
    names = {}
    # Inner functions come later, but the line that defines one runs in the function around it.
    for code in codes:
        codes += [inner for inner in code.co_consts if isinstance(inner, type(code))]
        for _, line in dis.findlinestarts(code):
            if line != code.co_firstlineno or line not in names:
                names[line] = code.co_name
    return names


def run_tracemalloc() -> None:
    import tracemalloc

    def start_process() -> None:
        describe(str(os.getpid()), promisesProfile=True)
        # A forked child would count its parent's blocks again.
        tracemalloc.stop()
        tracemalloc.start(DEEPEST_TRACEBACK)

    def save() -> None:
        if not tracemalloc.is_tracing() or not os.path.isdir(WORK):
            return
        import gc

        gc.collect()
        snapshot = tracemalloc.take_snapshot()
        tracemalloc.stop()
        tracebacks = {trace.traceback for trace in snapshot.traces}
        places = {(frame.filename, frame.lineno) for frames in tracebacks for frame in frames}
        names = {file: functions_by_line(file) for file in {file for file, _ in places}}
        snapshot.functions = [
            (file, at, names[file][at]) for file, at in places if at in names[file]
        ]
        snapshot.dump(os.path.join(WORK, "parts", "%d.tracemalloc" % os.getpid()))

    at_every_end(save)
    in_each_process(start_process)


def load_hidden_sitecustomize() -> None:
    """This module is found before any of the same name that the installation has."""
    sys.path[:] = [folder for folder in sys.path if os.path.abspath(folder) != HOOKS]
    own = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError:
        sys.modules[__name__] = own


load_hidden_sitecustomize()
if os.environ.get("EMBERLINE_CPROFILE"):
    run_cprofile()
elif os.environ.get("EMBERLINE_TRACEMALLOC"):
    run_tracemalloc()
else:
    in_each_process(lambda: describe(str(os.getpid())))
    if os.environ.pop("EMBERLINE_WAIT", None):
        wait_for_py_spy()
