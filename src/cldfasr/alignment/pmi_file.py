"""PMI parameters as JSON, with a row of scores on each line."""

import json
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from cldfasr._util.errors import InputError
from cldfasr.alignment.pmi import PMIParameters
from cldfasr.io.files import write_whole
from cldfasr.io.origin import without_paths
from cldfasr.io.text import decode, read_bytes
from cldfasr.sounds.transcription import SOUNDS

FORMAT = "cldfasr PMI parameters"
FORMAT_VERSION = 1
MAX_SCORE = 100


def as_json(parameters: PMIParameters) -> dict[str, object]:
    return {
        "format": FORMAT,
        "version": FORMAT_VERSION,
        "gap_open": parameters.gap_open,
        "gap_extend": parameters.gap_extend,
        "sounds": list(SOUNDS),
        "scores": dict(zip(SOUNDS, parameters.matrix.tolist(), strict=True)),
    }


def check_replaceable(path: str | Path) -> None:
    """Only an earlier file of parameters is ever replaced, and it is kept if it was edited."""
    if Path(path).exists() and (
        Path(path).is_dir() or FORMAT.encode() not in read_bytes(path)[:99]
    ):
        raise InputError(f"{path} exists and is no file of PMI parameters. Give another file name.")


def write_parameters(
    path: str | Path, parameters: PMIParameters, about: Mapping[str, object]
) -> None:
    check_replaceable(path)
    content = as_json(parameters) | without_paths(about)
    del content["scores"]
    head = [f"  {json.dumps(key)}: {json.dumps(x)},\n" for key, x in content.items()]
    rows = [
        f'    "{sound}": [{", ".join(f"{score:10.6f}" for score in row)}]'
        for sound, row in zip(SOUNDS, parameters.matrix.tolist(), strict=True)
    ]
    text = "{\n" + "".join(head) + '  "scores": {\n' + ",\n".join(rows) + "\n  }\n}\n"
    write_whole(path, text.encode())


def read_parameters(path: str | Path) -> PMIParameters:
    text = decode(read_bytes(path), str(path))
    try:
        content = json.loads(text)
        if content["format"] != FORMAT:
            raise ValueError("its format is another")
        is_newer = content["version"] > FORMAT_VERSION
        parameters = None if is_newer else from_json(content)
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        problem = f"it lacks {error}" if isinstance(error, KeyError) else str(error)
        raise InputError(
            f"{path} is no valid file of PMI parameters: {problem}. Write one with asr.pmi."
        ) from None
    if parameters is None:
        raise InputError(f"{path} was written by a later release. Upgrade cldfasr.")
    return parameters


def from_json(content: Mapping) -> PMIParameters:
    rows = [dict(zip(content["sounds"], content["scores"][a], strict=False)) for a in SOUNDS]
    matrix = np.array([[row[b] for b in SOUNDS] for row in rows], dtype=float)
    gap_open, gap_extend = float(content["gap_open"]), float(content["gap_extend"])
    if not (np.abs(matrix) <= MAX_SCORE).all():
        raise ValueError(f"scores must be numbers between -{MAX_SCORE} and {MAX_SCORE}")
    for a, b in np.argwhere(matrix != matrix.T):
        raise ValueError(f"{SOUNDS[a]}/{SOUNDS[b]} and {SOUNDS[b]}/{SOUNDS[a]} must score the same")
    if not -MAX_SCORE <= gap_open <= gap_extend <= 0:
        raise ValueError(f"it needs -{MAX_SCORE} <= gap_open <= gap_extend <= 0")
    return PMIParameters(matrix, gap_open, gap_extend)
