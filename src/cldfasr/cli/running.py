"""Run a command: progress on, and errors as short messages with an exit code."""

import argparse
import atexit
import contextlib
import functools
import gc
import io
import os
import sys
from collections.abc import Callable, Iterator

from cldfasr._util.errors import LESS_MEMORY, InputError
from cldfasr._util.terminal import printable

Run = Callable[[argparse.Namespace], int | None]


@contextlib.contextmanager
def _running(scheduler: str | None) -> Iterator[None]:
    atexit.register(gc.freeze)  # or the last collection would take as long as a small run
    # BLAS is not loaded yet, and then starts no threads at all.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from cldfasr._util.overheads import without_overheads

    with without_overheads():
        from cldfasr._util import parallel, progress

        with progress.shown(), parallel.job(scheduler):
            yield


def guarded(run: Run) -> Run:
    """cldfbench itself would exit with 0 after a usage error or Ctrl-C."""

    @functools.wraps(run)
    def guarded_run(args: argparse.Namespace) -> int:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")
        try:
            with _running(getattr(args, "scheduler", None)):
                code = run(args) or 0
                sys.stdout.flush()
                return code
        except InputError as error:
            print(*map(printable, f"Error: {error}".split("\n")), sep="\n", file=sys.stderr)
            return 1
        except MemoryError:
            print(f"Error: The memory ran out. {LESS_MEMORY}", file=sys.stderr)
            return 1
        except KeyboardInterrupt:
            print("Interrupted.", file=sys.stderr)
            return 130
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 141

    return guarded_run
