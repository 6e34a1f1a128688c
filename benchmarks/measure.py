"""Timing and tables for the benchmark scripts."""

import os
import platform
import subprocess
import sys
import time
from pathlib import Path

# The benchmarks look inside a run with the helpers of the tests.
sys.path.append(str(Path(__file__).parents[1] / "tests"))

DATA = Path(os.environ.get("CLDFASR_DATA", Path(__file__).parents[2] / "shared" / "data"))
CLDFBENCH = [sys.executable, "-m", "cldfbench"]


def best_time(function, repeats=3):
    """The least wall time of several calls, in seconds."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return min(times)


def run_process(words, repeats=1, **environment):
    """The least wall time of a command in seconds, and its peak memory in MB."""
    peaks = []

    def run():
        # GNU time, because a child forked from here would start at this process's own peak.
        done = subprocess.run(
            ["/usr/bin/time", "-f", "%M", *map(str, words)],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            env=os.environ | environment,
        )
        if done.returncode:
            sys.exit(done.stderr)
        peaks.append(int(done.stderr.split()[-1]) / 1024)

    return best_time(run, repeats), max(peaks)


def print_table(header, rows):
    """Print Markdown, under a line about the machine."""
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    for row in [header, ["---"] * len(header), *rows]:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
