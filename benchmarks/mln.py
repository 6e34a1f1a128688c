"""MLN beside LingPy's PhyBo, in one run, in CPU time on one thread. Needs the benchmark data.

PhyBo takes minutes on IELex, so it gets every tenth concept and its time is multiplied by ten.
That is too low, since one of its steps is quadratic. With --full it gets them all.
"""

import os
import sys
import tempfile
import time
from contextlib import redirect_stderr
from io import StringIO
from pathlib import Path

from measure import CLDFBENCH, DATA, print_table, run_process
from phybo_files import plain_phybo, write_for_phybo

import cldfasr

GOLD = {"bcd": "OldChinese", "ielex": "Proto-Indo-European", "abvd": "280"}
STEP = {"bcd": 1, "ielex": 1 if "--full" in sys.argv else 10}


def cpu_time(function, *arguments, **keywords):
    start = time.process_time()
    function(*arguments, **keywords)
    return time.process_time() - start


def command_cost(words):
    """CPU seconds, start-up included, and peak memory."""
    start = sum(os.times()[2:4])
    _, memory = run_process(words, OPENBLAS_NUM_THREADS="1")
    return sum(os.times()[2:4]) - start, memory


def mln(name, **options):
    """From the files to the lateral links."""
    tree = DATA / name / "summary.nwk"
    result = cldfasr.reconstruct(DATA / name, tree, "mln", gold=GOLD[name], workers=1, **options)
    result.links()
    return result


def subclass(history, folder):
    phybo = cldfasr.PhyBo(*write_for_phybo(history, folder))
    phybo.analyze(full_analysis=False)
    phybo.get_MLN(phybo.best_model)


def phybo_time(name, history, folder):
    concepts = [concept.id for concept in history.lexicon.concepts][:: STEP[name]]
    part = mln(name, concepts=concepts).history
    with redirect_stderr(StringIO()):
        return STEP[name] * cpu_time(plain_phybo, part, folder)


def row(name, folder):
    result, files = mln(name), DATA / name
    ours = min(cpu_time(mln, name) for _ in range(3))
    words = [*CLDFBENCH, "asr.reconstruct", files, "--method", "mln", "--gold", GOLD[name]]
    words += ["--tree", files / "summary.nwk", "--workers", 1, "--output", folder / "result"]
    command, _ = min(command_cost(words) for _ in range(2))
    sample, memory = command_cost([*words, "--sample", files / "sample.nwk"])
    times = [ours, command, None]
    theirs = None
    if name in STEP:
        times[2] = cpu_time(subclass, result.history, folder)
        theirs = phybo_time(name, result.history, folder)

    def beside(seconds):
        return f"{seconds:.2f} s" + (f" ({theirs / seconds:.0f}x)" if theirs else "")

    return [
        name,
        "{gain}:{loss}".format(**result.parameters),
        f"{result.evaluation.f_score:.3f}",
        f"{theirs:.0f} s" if theirs else "",
        *(beside(seconds) if seconds else "" for seconds in times),
        f"{sample:.1f} s, {memory:.0f} MB",
    ]


if __name__ == "__main__":
    assert cldfasr.PhyBo  # so that neither side is timed importing LingPy
    header = ["Data", "Weights", "F", "PhyBo", "Function", "Command", "`cldfasr.PhyBo`"]
    with tempfile.TemporaryDirectory() as scratch:
        print_table([*header, "Command, 100 trees"], [row(name, Path(scratch)) for name in GOLD])
