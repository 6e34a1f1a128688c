"""What both engines share: their settings, their folder, and the samples that they return."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import filelock
import numpy as np

from cldfasr._util.errors import InputError, check_at_least, no_effect
from cldfasr.characters.exports import write_taxa
from cldfasr.io.files import write_errors
from cldfasr.io.folder import replacing
from cldfasr.io.text import read_bytes
from cldfasr.phylogeny.convergence import Convergence
from cldfasr.trees.tree import Tree

MODEL = "model.nex"
LEAST_SAMPLES = 4


@dataclass(frozen=True, kw_only=True)
class Sampling:
    """None leaves the choice to the engine."""

    generations: int | None = None
    sample_every: int | None = None
    runs: int = 2
    chains: int | None = None  # of each run: one cold, the others heated
    time_limit: float | None = None  # in minutes
    prior_only: bool = False
    as_mrbayes: bool = False  # correct for unseen sets as if no cell were missing
    burnin: float = 0.25
    seed: int = 0

    def __post_init__(self) -> None:
        if self.runs < 2:
            raise InputError("Convergence is judged by comparing runs. Give --runs 2 or more.")
        if self.as_mrbayes and self.prior_only:
            raise no_effect("as_mrbayes", "the cognates, which --prior-only leaves out")
        check_at_least(0, burnin=self.burnin, seed=self.seed, time_limit=self.time_limit)
        check_at_least(
            1, generations=self.generations, sample_every=self.sample_every, chains=self.chains
        )

    def after_burnin(self, count: int) -> range:
        return range(
            int(self.burnin * count if self.burnin < 1 else min(self.burnin, count)), count
        )


def check_length(generations: int, sample_every: int) -> None:
    least = 2 * LEAST_SAMPLES * sample_every
    if not least <= generations < 2**31 - least:
        raise InputError(
            f"--generations must be from {least:,} to two billion. For a shorter run, "
            "lower --sample-every."
        )


@dataclass(frozen=True)
class Posterior:
    """Of all runs, without the burn-in. Ages are in the unit of the branch lengths."""

    trees: list[Tree]
    root_ages: np.ndarray
    generations: int
    convergence: Convergence
    notes: Sequence[str] = ()


def set_up(folder: Path, model: str, languages: Sequence[str], is_started: bool) -> None:
    """Write the model, unless chains have already worked on it."""
    path = folder / MODEL
    if path.exists() and read_bytes(path).split() == model.encode().split():
        return
    if is_started:
        raise other_run(folder)
    with replacing(folder) as staging:
        (staging / MODEL).write_text(model, encoding="ascii")
        write_taxa(staging, languages)


def other_run(folder: Path) -> InputError:
    return InputError(
        f"{folder} holds a run with other data, constraints, ages or chains, or of another "
        "version. Give the options that it was started with, or another folder."
    )


@contextlib.contextmanager
def exclusive(folder: Path) -> Iterator[None]:
    """The lock is in the folder, where a run on another machine of a cluster sees it."""
    lock = filelock.FileLock(folder / ".running.lock", timeout=0)
    with write_errors(folder):
        try:
            lock.acquire()
        except filelock.Timeout:
            raise InputError(
                f"Chains are already running in {folder}. Wait for them, or give another folder."
            ) from None
        except NotImplementedError:  # Some network file systems have no locks.
            pass
    try:
        yield
    finally:
        lock.release()
