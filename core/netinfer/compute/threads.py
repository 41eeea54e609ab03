"""Compiled loops, and the threads that run them.

numba's own ``parallel=True`` can abort the process when two threads enter it, so loops are serial and free the GIL.
"""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ContextDecorator, contextmanager
from functools import cache
from typing import Any, TypeVar, cast

import numba
from threadpoolctl import OpenBLASController, ThreadpoolController

from netinfer.progress import Monitor

Function = TypeVar("Function", bound=Callable[..., Any])
Item = TypeVar("Item")
Result = TypeVar("Result")

WORTH_THREADS = 1e8
"""So many multiplications in a dense product repay starting threads."""


def compiled(function: Function) -> Function:
    """Compile a loop. Sums may be reordered to use vector instructions; NaN and infinity keep their meaning."""
    flags = {"reassoc", "contract", "nsz", "arcp"}
    return cast(Function, numba.njit(nogil=True, cache=True, fastmath=flags, error_model="numpy")(function))


def thread_count() -> int:
    """The cores that this process may use, or fewer if ``OMP_NUM_THREADS`` says so."""
    cores = int(numba.config.NUMBA_DEFAULT_NUM_THREADS)
    limit = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, min(cores, int(limit))) if limit.isdigit() else cores


@cache
def _blas_libraries() -> list[Any]:
    import scipy.linalg  # noqa: F401 (it has a BLAS of its own, which is found only once it is loaded)

    return list(ThreadpoolController().select(user_api="blas").lib_controllers)


def _set_blas_threads(counts: Sequence[int]) -> None:
    """threadpoolctl silently ignores all threads but the first that set a limit, unless told to forget that one."""
    OpenBLASController.clear_controlling_thread(force=True)
    for library, count in zip(_blas_libraries(), counts, strict=True):
        library.set_num_threads(count)
    OpenBLASController.clear_controlling_thread()


class _OneBlasThread(ContextDecorator):
    """The limit is the whole process's, so it is lifted only when the last of its users is done."""

    def __init__(self) -> None:
        self._lock, self._users = threading.Lock(), 0
        self._usual: list[int] = []

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._usual = [library.num_threads for library in _blas_libraries()]
                _set_blas_threads([1] * len(self._usual))
            self._users += 1

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                _set_blas_threads(self._usual)


one_blas_thread = _OneBlasThread()
"""For loops over small matrices, where BLAS threads mostly wait for each other, and badly so on a busy machine."""


class _Worker(threading.local):
    busy = False
    monitors: tuple[Monitor, ...] = ()


_worker = _Worker()


def checkpoint() -> None:
    """Raise if any job that led here was cancelled. It serves models and algebra, which have no monitor."""
    for monitor in _worker.monitors:
        monitor.check()


@contextmanager
def heeding(*monitors: Monitor) -> Iterator[None]:
    """Make `checkpoint` heed these too, on this thread and on those that it starts by `in_threads`."""
    before = _worker.monitors
    _worker.monitors = tuple({id(monitor): monitor for monitor in (*before, *monitors)}.values())
    try:
        yield
    finally:
        _worker.monitors = before


def in_threads(work: Callable[[Item], Result], items: Sequence[Item], monitor: Monitor) -> list[Result]:
    """Map ``work`` over the items on all cores, in order. Called from such work, it stays on its own thread."""
    outer = _worker.monitors

    def watched(item: Item) -> Result:
        with heeding(*outer, monitor):
            checkpoint()
            return work(item)

    if len(items) < 2 or _worker.busy:
        return [watched(item) for item, _ in monitor.each(items)]
    results = []
    with (
        one_blas_thread,
        ThreadPoolExecutor(thread_count(), initializer=setattr, initargs=(_worker, "busy", True)) as pool,
    ):
        for result in pool.map(watched, items):
            results.append(result)
            monitor.step(len(results) / len(items))
    return results
