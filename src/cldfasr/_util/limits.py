"""Limits of size, set well above real use, and the check that the memory is there."""

import contextlib
import warnings
from pathlib import Path

import psutil

from cldfasr._util.errors import LESS_MEMORY, InputError

MAX_LANGUAGES = 30_000
MAX_CONCEPTS = 10_000
MAX_FORMS_A_LIST = 20_000
MAX_TIPS = 500_000  # and so the depth of a tree
MAX_FILE_BYTES = 4 * 2**30  # also after unzipping

_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def check_limit(count: int, most: int, where: object, what: str, remedy: str) -> None:
    if count > most:
        raise InputError(f"{where} has {count:,} {what}, and the limit is {most:,}. {remedy}")


def require_memory(size: int, what: str) -> None:
    """Refuse before the work starts, rather than be killed in the middle of it."""
    if size > 2**26 and size > (free := free_memory()):
        raise InputError(
            f"{what} need about {size / 1e9:.1f} GB of memory, and {free / 1e9:.1f} GB are free. "
            + LESS_MEMORY
        )


def free_memory() -> int:
    """What the machine, the process's own limit (`ulimit -v`) and a container still allow."""
    process, room = psutil.Process(), [_free_on_machine()]
    if hasattr(psutil, "RLIMIT_AS") and (limit := process.rlimit(psutil.RLIMIT_AS)[0]) >= 0:
        room.append(limit - process.memory_info().vms)
    with contextlib.suppress(OSError, ValueError):
        room.append(int(_CONTAINER_LIMIT.read_text()) - process.memory_info().rss)
    return max(min(room), 0)


def _free_on_machine() -> int:
    memory = psutil.virtual_memory()
    if not psutil.LINUX:
        # macOS and Windows make swap space as they need it, so what is free now says little.
        return memory.total
    # In a sandbox, /proc may have no figures of swapping.
    with contextlib.suppress(OSError, RuntimeError), warnings.catch_warnings(action="ignore"):
        return memory.available + psutil.swap_memory().free
    return memory.available
