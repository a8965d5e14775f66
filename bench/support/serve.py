"""Times the peers for bench/run.tcl and bench/first_use.tcl.

`serve.py find PEER...` prints those that this Python has. `serve.py serve PEER...` reads requests,

    peer file row warm timed operations memory name value name value ...

and answers each with "ok MILLISECONDS PEAK_BYTES", "failed REASON", or "fatal REASON" when the
process is of no further use. The peak is there only if `memory` is 1. The row is the function of
that name, with _ for -, in bench/rows/FILE.py.

`serve.py first PEER FILE ROW NAME VALUE ...` prints "ok FIRST WARM", the milliseconds of the row's
first run and of a later one, or "failed REASON".
"""

import contextlib
import functools
import importlib
import importlib.util
import os
import signal
import statistics
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from peer import Case, Library

BENCH = Path(__file__).resolve().parent.parent
MODULES = {"torch.compile": "torch", "npp": "cupy", "opencv": "cv2"}
MOST_RUNS = 200
SECONDS_FOR_A_ROW = 180


def is_installed(peer: str) -> bool:
    return all(importlib.util.find_spec(name) for name in ("numpy", MODULES.get(peer, peer)))


@functools.cache
def library_named(peer: str) -> "Library":
    from peer import open_library

    return open_library(peer)


def repeat(library: "Library", case: "Case", count: int, seconds: float) -> tuple[list[float], Any]:
    """The times of at least `count` runs and `seconds` seconds, and the last result."""
    times: list[float] = []
    result = None
    while len(times) < MOST_RUNS and (len(times) < count or sum(times) < seconds):
        start = time.perf_counter()
        result = case.run()
        library.drain()
        times.append(time.perf_counter() - start)
    return times, result


def case_of(library: "Library", file: str, row: str, words: list[str]) -> "Case":
    parameters = {
        name: int(value) if value.isdigit() else value
        for name, value in zip(words[::2], words[1::2])
    }
    make_case = getattr(importlib.import_module(f"rows.{file}"), row.replace("-", "_"))
    case: "Case" = make_case(library, **parameters)
    return case


def measure(library: "Library", request: list[str]) -> str:
    file, row, warm, timed, operations, memory, *words = request
    case = case_of(library, file, row, words)
    repeat(library, case, 1, 0)
    repeat(library, case, 1, float(warm))
    times, result = repeat(library, case, 5, float(timed))
    case.check(result)
    del result
    milliseconds = 1e3 * statistics.median(times) / int(operations)
    peak = library.peak_memory(case.run) if int(memory) else None
    return f"{milliseconds}" if peak is None else f"{milliseconds} {peak}"


def describe(error: Exception) -> str:
    return " ".join(f"{type(error).__name__}: {error}".split())[:400]


def answer(peer: str, request: list[str]) -> str:
    try:
        library = library_named(peer)
    except Exception as error:
        return f"failed {describe(error)}"
    try:
        reply = f"ok {measure(library, request)}"
    except Exception as error:
        reply = f"failed {describe(error)}"
    # A fault on the device fails every later call of the process.
    try:
        library.drain()
        library.release()
    except Exception as error:
        return f"fatal {describe(error)}"
    return reply


def first_use(peer: str, file: str, row: str, *words: str) -> str:
    signal.alarm(SECONDS_FOR_A_ROW)
    try:
        library = library_named(peer)
        case = case_of(library, file, row, list(words))
        # Starting the driver and loading the compiler are no part of a program's cost.
        library.compile(lambda x: (x**2 + 1).sum())(library.uniform((10**6,), "float32"))
        library.drain()
        (first, *later), result = repeat(library, case, 4, 0)
        case.check(result)
    except Exception as error:
        return f"failed {describe(error)}"
    return f"ok {1e3 * first} {1e3 * statistics.median(later)}"


def serve(peers: list[str]) -> None:
    # Whatever the libraries print must stay out of the replies.
    replies = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    # One kernel at a time is not worth the seconds that a pool of compilers takes to start.
    os.environ.setdefault("TORCHINDUCTOR_COMPILE_THREADS", "1")
    for peer in peers:
        with contextlib.suppress(Exception):
            library_named(peer)

    for line in sys.stdin:
        peer, *request = line.split()
        signal.alarm(SECONDS_FOR_A_ROW)
        print(answer(peer, request), file=replies)
        signal.alarm(0)


if __name__ == "__main__":
    sys.path.insert(0, str(BENCH))
    if sys.argv[1] == "find":
        print(*filter(is_installed, sys.argv[2:]))
    elif sys.argv[1] == "first":
        print(first_use(*sys.argv[2:]))
    else:
        serve(sys.argv[2:])
