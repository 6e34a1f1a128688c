"""A folder in which MrBayes works: start or resume its chains, and read what they sampled."""

import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import IO

import numpy as np

from cldfasr._util.errors import InputError, some
from cldfasr._util.progress import track
from cldfasr.io.files import write_errors
from cldfasr.io.folder import write_into
from cldfasr.io.keeping import EARLIER, report_kept, unused
from cldfasr.io.text import read_bytes
from cldfasr.phylogeny.convergence import Convergence
from cldfasr.phylogeny.mrbayes_model import block
from cldfasr.phylogeny.posterior import (
    LEAST_SAMPLES,
    MODEL,
    Posterior,
    Sampling,
    check_length,
    exclusive,
)
from cldfasr.phylogeny.priors import YEARS_PER_UNIT
from cldfasr.trees.files import split_trees
from cldfasr.trees.source import spread
from cldfasr.trees.tree import Tree

SCRIPT, LOG = "run.nex", "mrbayes.log"
MOST_TREES_READ = 5000  # of each run
_STEM = "chain"
_CHECKPOINT_EVERY = 4  # samples


@dataclass(frozen=True, kw_only=True)
class Chains:
    generations: int = 2_000_000
    sample_every: int = 500
    runs: int = 2
    chains: int = 4  # of each run: one cold, the others heated
    prior_only: bool = False

    @staticmethod
    def of(sampling: Sampling) -> "Chains":
        given = {field.name: getattr(sampling, field.name) for field in fields(Chains)}
        chains = Chains(**{name: value for name, value in given.items() if value})
        check_length(chains.generations, chains.sample_every)
        return chains

    @property
    def step(self) -> int:
        """The generations from one checkpoint to the next. MrBayes wants at least 100."""
        return max(_CHECKPOINT_EVERY, -(-100 // self.sample_every)) * self.sample_every

    @property
    def end(self) -> int:
        """The generations, rounded up so that the run ends on a checkpoint."""
        return -(-self.generations // self.step) * self.step

    def command(self) -> str:
        return (
            f"mcmcp nruns={self.runs} nchains={self.chains} samplefreq={self.sample_every} "
            f"printfreq={self.step} checkfreq={self.step} diagnfreq={25 * self.step} "
            f"filename={_STEM}{' data=no' * self.prior_only}"
        )


def find_program(command: str) -> list[str]:
    words = [command] if shutil.which(command) else _words(command)
    if not words or not shutil.which(words[0]):
        raise InputError(
            f"MrBayes ({command}) was not found. Install it with `sudo apt install mrbayes` "
            "(Debian, Ubuntu) or from https://github.com/NBISweden/MrBayes, or give its path with "
            "--mb. To run it on another machine, use --write-only."
        )
    # It runs in another folder.
    return [os.path.abspath(x) if os.path.dirname(x) and os.path.exists(x) else x for x in words]


def _words(command: str) -> list[str]:
    try:
        # shlex would drop the backslashes of a Windows path. Windows takes slashes too.
        return shlex.split(command.replace(os.sep, "/"))
    except ValueError:  # an open quotation mark
        return []


def checkpoint(folder: Path) -> tuple[int, Path | None]:
    """The generation that the chains have safely reached, and the file that holds it."""
    for path in (folder / f"{_STEM}.ckp", folder / f"{_STEM}.ckp~"):
        text = read_bytes(path).decode("ascii", "replace") if path.exists() else ""
        found = re.search(r"\[generation: (\d+)\]", text)
        if found and "begin mrbayes" in text and text.rstrip().endswith("end;"):
            return int(found[1]), path
    return 0, None


def has_samples(folder: Path) -> bool:
    return any(folder.glob(f"{_STEM}.*"))


def write_script(folder: Path, chains: Chains, seed: int) -> None:
    """The file to give to `mb`: it goes on from the checkpoint, if there is one."""
    done, path = checkpoint(folder)
    if path and path.suffix != ".ckp":
        shutil.copyfile(path, path.with_suffix(".ckp"))
    # Seeds must be positive, and a resumed run must not repeat its random numbers.
    seed = (seed + done) % (2**31 - 2) + 1
    commands = [
        f"set autoclose=yes nowarnings={'yes' if done else 'no'} seed={seed} swapseed={seed}",
        f"execute {MODEL}",
        f"mcmc ngen={chains.end} append={'yes' if done else 'no'}",
    ]
    write_into(folder, SCRIPT, ("#NEXUS\n" + block(commands)).encode("ascii"))


def run(folder: Path, program: list[str], chains: Chains, seed: int) -> None:
    with exclusive(folder), (folder / LOG).open("a", encoding="utf-8") as log:
        done, _ = checkpoint(folder)
        if not done:
            _set_samples_aside(folder)
        write_script(folder, chains, seed)
        pipes = {
            "stdin": subprocess.DEVNULL,
            "stdout": subprocess.PIPE,
            "stderr": subprocess.STDOUT,
        }
        with subprocess.Popen([*program, SCRIPT], cwd=folder, **pipes) as process:  # type: ignore[call-overload]
            steps, lines = (chains.end - done) // chains.step, []  # type: ignore[var-annotated]
            try:
                for _ in track(_steps(process.stdout, log, lines, done), "MrBayes", steps):
                    pass
            except BaseException:
                process.kill()
                raise
    if process.returncode or checkpoint(folder)[0] < chains.end:
        errors = [n for n, line in enumerate(lines) if "error" in line.lower()]
        said = " ".join(lines[max(errors[0] - 2, 0) : errors[0] + 1] if errors else lines[-2:])
        raise InputError(
            f"MrBayes stopped early (exit code {process.returncode}): {said[:400]}\n"
            f"See {folder / LOG}. The same command goes on from the last checkpoint."
        )


def _steps(output: Iterable[bytes], log: IO[str], tail: list[str], done: int) -> Iterator[int]:
    """Yield each generation reported. All output goes to the log, and its end to `tail`."""
    for raw in output:
        line = raw.decode("ascii", "replace")
        log.write(line)
        log.flush()
        if line.strip():
            tail[:] = [*tail[-40:], line.strip()]
        if (found := re.match(r"\s*(\d+) -- [\[(]", line)) and int(found[1]) > done:
            yield int(found[1])


def _set_samples_aside(folder: Path) -> None:
    """Without a checkpoint MrBayes starts anew. Days of sampling may have been copied here."""
    if samples := sorted(folder.glob(f"{_STEM}.*")):
        with write_errors(folder):
            (place := unused(folder / EARLIER)).mkdir()
            for path in samples:
                path.rename(place / path.name)
        report_kept(some(path.name for path in samples), EARLIER, place)


def read_posterior(folder: Path, sampling: Sampling, language_of: Mapping[str, str]) -> Posterior:
    """The runs may be unfinished: each is read as far as all have come."""
    stems = [folder / f"{_STEM}.run{number}" for number in range(1, sampling.runs + 1)]
    tables = [_parameters(Path(f"{stem}.p")) for stem in stems]
    texts = [split_trees(read_bytes(f"{stem}.t"), f"{stem}.t")[0] for stem in stems]
    count = min(*map(len, texts), *(len(table["Gen"]) for table in tables))
    if len(kept := sampling.after_burnin(count)) < LEAST_SAMPLES:
        raise InputError(
            f"{folder} has only {len(kept)} samples a run after the burn-in. Let MrBayes run "
            "longer, or lower --burnin."
        )
    runs, root_ages, rows = [], [], spread(kept, MOST_TREES_READ)
    for own, table in zip(texts, tables, strict=True):
        # MrBayes writes a branch as its time by the clock's rate.
        is_dated = "clockrate" in table
        scale = YEARS_PER_UNIT / table["clockrate"] if is_dated else np.ones(len(table["TH"]))
        read = track(rows, "Reading trees")
        runs.append([_renamed(own[row].parse(), language_of, scale[row]) for row in read])
        root_ages.append((table["TH"] * scale)[rows])
    traces = {name: np.array([table[name][kept] for table in tables]) for name in tables[0]}
    generations, trees = int(traces.pop("Gen")[0, -1]), [tree for run in runs for tree in run]
    return Posterior(trees, np.concatenate(root_ages), generations, Convergence.of(runs, traces))


def _parameters(path: Path) -> dict[str, np.ndarray]:
    """The file has an ID, a header, and rows of which the last may be unfinished."""
    lines = read_bytes(path).decode("ascii", "replace").split("\n")[1:-1]
    try:
        values = np.array([line.split() for line in lines[1:]], dtype=float)
        columns = dict(zip(lines[0].split(), values.T, strict=True))
        return {name: columns[name] for name in ("Gen", "TH")} | columns
    except (ValueError, IndexError, KeyError):
        raise InputError(
            f"{path} is not a table of MrBayes's samples. Copy the whole file again."
        ) from None


def _renamed(tree: Tree, language_of: Mapping[str, str], scale: float) -> Tree:
    if set(tree.tip_labels) != set(language_of):
        raise InputError(f"MrBayes's trees are not of the languages in {MODEL}. Use a new folder.")
    labels = [language_of.get(label, "") for label in tree.labels]
    return replace(tree, labels=labels, length=tree.length * scale, rooted=True)
