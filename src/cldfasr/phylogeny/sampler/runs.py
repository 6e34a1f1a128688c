"""Independent runs side by side, until they agree, reach their length or run out of time."""

import functools
import math
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from cldfasr._util.errors import InputError
from cldfasr._util.parallel import run_anywhere
from cldfasr._util.progress import announce, status
from cldfasr.io.folder import write_into
from cldfasr.phylogeny.convergence import MAX_SPLIT_DEVIATION, MIN_ESS, Convergence
from cldfasr.phylogeny.posterior import LEAST_SAMPLES, Posterior
from cldfasr.phylogeny.sampler import store
from cldfasr.phylogeny.sampler.plan import WARM_UP, Plan
from cldfasr.phylogeny.sampler.store import Progress
from cldfasr.trees.source import spread

TIME_LIMIT = 60  # minutes
MOST_TREES = 1000  # of each run, for the summary
_BLOCK_SECONDS = 2  # Ctrl-C waits for a block.
_SAVING_SECONDS = 30


def sample(
    plan: Plan, folder: Path, distances: Callable[[], np.ndarray], workers: int | None
) -> Posterior:
    """`distances` are those of the tree to start from, if the folder has no checkpoint."""
    limit = plan.sampling.time_limit
    if limit is None:
        limit = math.inf if plan.sampling.generations else TIME_LIMIT
    if progress := store.load(folder, plan.settings):
        announce(f"The runs go on from generation {max(plan.generation(progress.cycle), 0):,}.")
    else:
        empty = [np.zeros(0, plan.recorder.dtype)] * plan.sampling.runs
        progress = Progress(-WARM_UP, plan.chains(distances()), empty)
    if not plan.sampling.generations:
        announce(f"Sampling until the runs agree, for at most {limit:g} minutes. Ctrl-C pauses it.")
    runs = _Runs(plan, folder, progress, workers, time.monotonic() + 60 * limit)
    try:
        with status("Sampling") as show:
            is_finished = runs.finish(show)
    finally:
        runs.save()
    notes = [] if is_finished else [f"The time limit of {limit:g} minutes ended the runs."]
    if not (convergence := runs.convergence()):
        remedy = "Repeat the command to go on." if notes else "Give more --generations."
        said = [*notes, f"They have under {LEAST_SAMPLES} samples after the burn-in.", remedy]
        raise InputError(" ".join(said))
    kept = [sample for run in runs.kept() for sample in spread(run, MOST_TREES)]  # type: ignore[arg-type]
    trees, root_ages = list(map(plan.recorder.tree, kept)), np.array([x["age"][-1] for x in kept])
    return Posterior(trees, root_ages, plan.generation(runs.progress.cycle), convergence, notes)


class _Runs:
    def __init__(
        self, plan: Plan, folder: Path, progress: Progress, workers: int | None, deadline: float
    ) -> None:
        self.plan, self.folder, self.progress = plan, folder, progress
        self.workers, self.deadline = workers, deadline
        self._saved, self._saved_at = progress.cycle, time.monotonic()
        self._tested: tuple[int, Convergence | None] = 0, None

    def finish(self, show: Callable[[str], None]) -> bool:
        """False if the time runs out."""
        count = 1
        while True:
            cycle = self.progress.cycle
            if cycle == self.plan.next_stop(cycle):
                convergence = self.convergence()
                if self.plan.sampling.generations or (convergence and convergence.converged):
                    return True
            if (began := time.monotonic()) >= self.deadline:
                return False
            cycles = range(cycle, min(cycle + count, self.plan.next_stop(cycle + 1)))
            self._advance(cycles)
            pace = max(time.monotonic() - began, 1e-3) / len(cycles)
            count = min(math.ceil(_BLOCK_SECONDS / pace), 10 * count)
            show(self._standing(pace))
            if time.monotonic() - self._saved_at >= _SAVING_SECONDS:
                self.save()

    def _advance(self, cycles: range) -> None:
        step = functools.partial(self.plan.advanced, cycles)
        spacing = self.plan.spacing(cycles.stop)
        chains, new = zip(*run_anywhere(step, self.progress.chains, self.workers), strict=True)
        samples = [
            np.concatenate([old[old["generation"] % spacing == 0], more])
            for old, more in zip(self.progress.samples, new, strict=True)
        ]
        self.progress = Progress(cycles.stop, list(chains), samples)

    def save(self) -> None:
        if self.progress.cycle != self._saved:
            store.save(self.folder, self.progress, self.plan.settings)
            for run, samples in enumerate(self.progress.samples, start=1):
                write_into(self.folder, f"run{run}.log", self.plan.recorder.log(samples))
        self._saved, self._saved_at = self.progress.cycle, time.monotonic()

    def kept(self) -> list[np.ndarray]:
        """A burn-in that is a number counts the samples as they were drawn."""
        plan, drawn = self.plan, max(self.progress.cycle, 0) // self.plan.cycles_a_sample
        last_dropped = plan.sampling.after_burnin(drawn).start * plan.interval
        first = np.searchsorted(self.progress.samples[0]["generation"], last_dropped, "right")
        return [samples[first:] for samples in self.progress.samples]

    def convergence(self) -> Convergence | None:
        kept, recorder = self.kept(), self.plan.recorder
        if self._tested[0] != self.progress.cycle and len(kept[0]) >= LEAST_SAMPLES:
            found = Convergence.of_clades(list(map(recorder.clades, kept)), recorder.traces(kept))
            self._tested = self.progress.cycle, found
        return self._tested[1]

    def _standing(self, pace: float) -> str:
        """The ESS grows in step with the cycles, and the deviation falls with their root."""
        plan, cycle, kept = self.plan, self.progress.cycle, self.kept()
        text, needed = "warming up", [float(cycle)]
        if len(kept[0]) >= LEAST_SAMPLES:
            ess = Convergence.of_clades([], plan.recorder.traces(kept)).least_ess[0]
            text = f"generation {plan.generation(cycle):,}, least ESS {ess:.0f}"
            needed.append(cycle * MIN_ESS / max(ess, 1))
        at, tested = self._tested
        if tested:
            text += f", split deviation {tested.split_deviation:.4f}"
            needed.append(at * (tested.split_deviation / MAX_SPLIT_DEVIATION) ** 2)
        end = plan.next_stop(cycle if plan.sampling.generations else int(max(needed)))
        left = max(min((end - cycle) * pace, self.deadline - time.monotonic()), 0)
        return f"{text}, about {left / 60:.1f} min left"
