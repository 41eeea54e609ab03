"""Times every method, reader, export, layout, project and protein job beside its floor. See docs/speed.md."""

import argparse
import gc
import math
import subprocess
import sys
import tempfile
import threading
import time
from functools import cache, partial
from pathlib import Path

from harness import print_header, print_row
from netinfer import Cancelled, InputError, Monitor
from netinfer.compute.memory import make_room
from sweep_jobs import SECTIONS

SIZES = ("small", "usual", "large")
ROUTES = ("api", "command", "window")
LIMIT_SECONDS = 60
BARE_START = "import numpy, polars, scipy.sparse"


def milliseconds(seconds):
    return f"{1000 * seconds:,.0f}" if seconds >= 0.01 else f"{1000 * seconds:.1f}"


def elapsed(work, clock):
    start = clock()
    work()
    return clock() - start


@cache
def floor_seconds(floor, clock):
    seconds = elapsed(floor, clock)
    return min(seconds, elapsed(floor, clock)) if seconds < 0.1 else seconds


def through_api(job, clock, limit):
    cancel = threading.Event()
    timer = threading.Timer(limit, cancel.set)
    timer.start()
    try:
        seconds = elapsed(partial(job.api, Monitor(cancel=cancel)), clock)
    finally:
        timer.cancel()
    ratio = seconds / floor_seconds(job.floor, clock)
    return f"{milliseconds(seconds)} ({ratio:,.{int(ratio < 10)}f}×)"


def python(*arguments, limit=None):
    start, command = time.perf_counter(), [sys.executable, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False, timeout=limit)
    if done.returncode:
        raise (InputError if done.returncode == 2 else RuntimeError)(done.stderr.strip()[-300:])
    return milliseconds(time.perf_counter() - start)


def through_command(job, limit):
    return python("-m", "netinfer", *job.command, limit=limit) if job.command else "–"


def through_window(job, window, limit):
    seconds, stall = window.run(job.window(window), limit)
    return f"{milliseconds(seconds)} [{1000 * stall:.0f}]"


def attempt(name, work, limit):
    """A job that cannot run gets a word in the table, and its reason on standard error."""
    try:
        return work()
    except (Cancelled, subprocess.TimeoutExpired):
        return f"over {milliseconds(limit)}"
    except Exception as error:
        print(f"{name}: {error!r}", file=sys.stderr)
        return "refused" if isinstance(error, InputError) else "failed"


def warm_up(make):
    """Loading compiled loops and libraries counts for the command line only."""
    make().api(Monitor())


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", help=f"sections ({', '.join(SECTIONS)}) or parts of jobs' names")
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=SIZES)
    parser.add_argument("--routes", nargs="+", choices=ROUTES, default=ROUTES)
    parser.add_argument("--full", action="store_true", help="every size through every route, with no time limit")
    parser.add_argument("--limit", type=float, default=LIMIT_SECONDS, help="seconds after which an API call is stopped")
    parser.add_argument("--cpu", action="store_true", help="time the API in CPU seconds, for a busy machine")
    return parser.parse_args()


def sweep(options, root):
    columns = [
        (route, size)
        for route in options.routes
        for size in options.sizes
        if options.full or route == "api" or size == "usual"
    ]
    makers = {
        name: {size: partial(make, root / size, count) for size, count in zip(SIZES, counts, strict=True)}
        for section, (counts, jobs) in SECTIONS.items()
        for name, make in jobs.items()
        if not options.jobs or section in options.jobs or any(part in name for part in options.jobs)
    }
    for size in SIZES:
        (root / size).mkdir()
    cells = {}

    def measure(route, time_job, limit):
        for name, make in makers.items():
            if route == "api":
                attempt(name, partial(warm_up, make["small"]), limit)
            for size in (size for size in SIZES if (route, size) in columns):
                make_room(math.inf)  # empties the caches, so that no job gains from an earlier one
                cells[name, route, size] = attempt(name, lambda build=make[size]: time_job(build(), limit=limit), limit)
                print(f"{name}, {route}, {size}: {cells[name, route, size]}", file=sys.stderr, flush=True)

    clock = time.process_time if options.cpu else time.perf_counter
    limit = 86_400 if options.full else options.limit
    gc.collect()
    gc.freeze()
    if "api" in options.routes:
        measure("api", partial(through_api, clock=clock), limit)
    if "command" in options.routes:
        measure("command", through_command, 2 * limit)
    if "window" in options.routes:  # last, since a window changes how the process collects garbage
        from sweep_window import Window

        window = Window()
        measure("window", partial(through_window, window=window), 2 * limit)
        window.close()

    print_header("Milliseconds (× floor) [longest stall]", *(f"{route}, {size}" for route, size in columns))
    for name in makers:
        print_row(name, *(cells[name, route, size] for route, size in columns))
    if "command" in options.routes:
        print(f'\nThe floor of a command, `python -c "{BARE_START}"`, takes {python("-c", BARE_START)} ms.')


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        sweep(parse_arguments(), Path(folder))
