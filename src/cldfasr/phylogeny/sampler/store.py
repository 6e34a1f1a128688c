"""The checkpoint of all runs: one file of arrays, which is replaced whole."""

import io
import json
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np

from cldfasr._util.errors import InputError
from cldfasr.io.folder import write_into
from cldfasr.io.text import read_bytes
from cldfasr.phylogeny.posterior import other_run
from cldfasr.phylogeny.sampler.chain import Chain
from cldfasr.phylogeny.sampler.nodes import NODE

CHECKPOINT = "checkpoint.npz"
_ARRAYS = [field.name for field in fields(Chain) if field.name != "rng"]


@dataclass(frozen=True)
class Progress:
    cycle: int  # that all runs have reached; below 0 while they are tuned
    chains: list[Chain]
    samples: list[np.ndarray]


def save(folder: Path, progress: Progress, settings: Mapping[str, object]) -> None:
    states = [chain.rng.bit_generator.state for chain in progress.chains]
    about = json.dumps({"settings": settings, "cycle": progress.cycle, "random": states})
    arrays = {f"samples{run}": samples for run, samples in enumerate(progress.samples)}
    for run, chain in enumerate(progress.chains):
        arrays |= {f"{name}{run}": getattr(chain, name) for name in _ARRAYS}
    np.savez(content := io.BytesIO(), about=about, **arrays)  # type: ignore[arg-type]
    write_into(folder, CHECKPOINT, content.getvalue())


def load(folder: Path, settings: Mapping[str, object]) -> Progress | None:
    if not (path := folder / CHECKPOINT).exists():
        return None
    content, chains = io.BytesIO(read_bytes(path)), []
    try:
        with np.load(content) as file:
            about = json.loads(str(file["about"]))
            is_same = about["settings"] == settings  # Another version has other arrays.
            for run, state in enumerate(about["random"] * is_same):
                own = {name: file[f"{name}{run}"][()] for name in _ARRAYS}
                # The file forgets the records' alignment, and kernels would be compiled anew.
                own["nodes"] = own["nodes"].astype(NODE)
                chains.append(Chain(rng=np.random.default_rng(), **own))
                chains[-1].rng.bit_generator.state = state
            samples = [file[f"samples{run}"] for run in range(len(chains))]
    except (ValueError, KeyError, EOFError, zipfile.BadZipFile):
        raise InputError(f"{path} is damaged. Copy it again, or delete it to start anew.") from None
    if not is_same:
        raise other_run(folder)
    return Progress(about["cycle"], chains, samples)
