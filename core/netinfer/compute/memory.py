"""How much memory is left, how much a value holds, and making room."""

import gc
import math
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from types import FunctionType, ModuleType

import numpy as np
import psutil

from netinfer.errors import InputError

GB = 1e9
CEILING = "NETINFER_MEMORY_GB"
_FOR_CONCURRENT_FITS = 3 * GB
_WITHOUT_ARRAYS = str, int, float, type, ModuleType
_MANY = 1000  # so many texts are IDs, which are slow to walk through

_releases: list[Callable[[], None]] = []


def available_bytes() -> float:
    """What this process can still take: of the machine's memory, of its container's, and under the user's ceiling."""
    under_ceiling = _ceiling() - psutil.Process().memory_info().rss
    return max(0.0, min(float(psutil.virtual_memory().available), float(under_ceiling), *_left_in_control_groups()))


def _ceiling() -> float:
    text = os.environ.get(CEILING) or "inf"
    with suppress(ValueError):
        if float(text) > 0:
            return float(text) * GB
    raise InputError(f"The environment variable {CEILING} must be a number of gigabytes, such as 4, not '{text}'.")


def _left_in_control_groups() -> Iterator[float]:
    """Containers and cluster jobs on Linux are killed at a limit that psutil does not see."""
    with suppress(OSError):
        own = Path(Path("/proc/self/cgroup").read_text().rpartition("0::/")[2].strip())
        for group in (Path("/sys/fs/cgroup", name) for name in (own, *own.parents)):
            with suppress(OSError, ValueError):  # the limit is absent, or is the word "max"
                limit = int((group / "memory.max").read_text())
                yield limit - int(dict(map(str.split, (group / "memory.stat").read_text().splitlines()))["anon"])


def when_short(release: Callable[[], None]) -> Callable[[], None]:
    """Register a function that empties a cache."""
    _releases.append(release)
    return release


def make_room(needed: float) -> bool:
    """Empty caches until this many bytes are available, and say whether they are."""
    for release in _releases:
        if available_bytes() >= needed:
            return True
        release()
    return available_bytes() >= needed


def fits_at_once(peak_bytes: float) -> int:
    """How many fits of this size may run together. It is never less than one."""
    return max(1, math.floor(min(available_bytes(), _FOR_CONCURRENT_FITS) / max(peak_bytes, 1)))


def footprint(value: object, *shared: object) -> int:
    """The bytes of the arrays that a value keeps alive, other than by way of the ``shared`` objects."""
    seen, waiting, total = set(map(id, shared)), [value], 0
    while waiting:
        item = waiting.pop()
        if id(item) in seen or isinstance(item, _WITHOUT_ARRAYS):
            continue
        seen.add(id(item))
        if isinstance(item, np.ndarray):
            total += item.nbytes * (not isinstance(item.base, np.ndarray))
            waiting.append(item.base)
        elif isinstance(item, FunctionType):  # not its globals
            waiting += item.__closure__ or ()
        elif not (isinstance(item, tuple | dict) and len(item) > _MANY and isinstance(next(iter(item)), str)):
            waiting += gc.get_referents(item)
    return total
