"""Output folders appear whole or not at all, and never at the cost of other files."""

import contextlib
import ctypes
import hashlib
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from filelock import FileLock

from cldfasr._util.errors import InputError

# Lists what we wrote. Only those files are ever replaced.
MANIFEST = ".cldfasr"
_AT_FDCWD, _RENAME_EXCHANGE = -100, 2


def check_writable(folder: str | Path, inputs: Iterable[str] = ()) -> None:
    """Raise if `replacing` would refuse. Commands ask before they start long work."""
    target = Path(folder).resolve()
    if target.exists() and not target.is_dir():
        raise InputError(f"{folder} is a file. Give a folder for the output.")
    if target.exists() and any(target.iterdir()) and not (target / MANIFEST).exists():
        raise InputError(f"{folder} holds files that cldfasr did not write. Give another folder.")
    if Path.cwd().resolve().is_relative_to(target):
        raise InputError(f"The output cannot replace the current folder. Give one below {folder}.")
    ours = _listed(target)
    for file in inputs:
        path = Path(file).resolve()
        if path.is_relative_to(target) and path.relative_to(target).parts[0] in ours:
            raise InputError(f"{folder} holds the input {file}. Give another folder.")


@contextlib.contextmanager
def replacing(folder: str | Path, inputs: Iterable[str] = ()) -> Iterator[Path]:
    """Yield an empty folder, which takes the place of `folder` if the block ends well.

    Files that the user has added to an earlier result are kept.
    """
    inputs = list(inputs)
    check_writable(folder, inputs)
    target = Path(folder).resolve()
    # With a fixed name, the next run clears away what a killed one has left.
    work = target.with_name(f".{target.name}.cldfasr-writing")
    staging, aside = work / "new", work / "old"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with _lock(target):
            _clear(work, aside, target)
            try:
                staging.mkdir(parents=True)
                yield staging
                names = sorted(path.name for path in staging.iterdir())
                (staging / MANIFEST).write_text("\n".join(names) + "\n", encoding="utf-8")
                check_writable(folder, inputs)
                _carry_over(target, staging)
                _swap(staging, target, aside)
            finally:
                _clear(work, aside, target)
    except OSError as error:
        raise InputError(
            f"Cannot write {folder}: {error.strerror or error}. Nothing was changed. "
            "Check the space and permissions there."
        ) from None


def _listed(folder: Path) -> set[str]:
    manifest = folder / MANIFEST
    names = manifest.read_text(encoding="utf-8").splitlines() if manifest.exists() else []
    return {MANIFEST, *names}


def _carry_over(target: Path, staging: Path) -> None:
    ours = _listed(target)
    for path in target.iterdir() if target.exists() else ():
        if path.name in ours:
            continue
        if (staging / path.name).exists():
            raise InputError(f"{path} was not written by cldfasr. Move it, or give another folder.")
        if path.is_dir() and not path.is_symlink():
            shutil.copytree(path, staging / path.name, symlinks=True)
        else:
            shutil.copy2(path, staging / path.name, follow_symlinks=False)


def _lock(target: Path) -> FileLock:
    """Runs into one folder write in turn. The lock file stays, so it is kept out of sight."""
    name = hashlib.sha256(os.fsencode(target) + os.fsencode(Path.home())).hexdigest()[:20]
    return FileLock(Path(tempfile.gettempdir()) / f"cldfasr-{name}.lock")


def _clear(work: Path, aside: Path, target: Path) -> None:
    if aside.exists() and not target.exists():
        os.rename(aside, target)
    shutil.rmtree(work, ignore_errors=True)


def _swap(staging: Path, target: Path, aside: Path) -> None:
    """In one step on Linux. Elsewhere in two, between which `_clear` restores the old folder."""
    if target.exists():
        exchange = (
            getattr(ctypes.CDLL(None), "renameat2", None) if sys.platform == "linux" else None
        )
        paths = (_AT_FDCWD, os.fsencode(staging), _AT_FDCWD, os.fsencode(target))
        if exchange and exchange(*paths, _RENAME_EXCHANGE) == 0:
            return
        os.rename(target, aside)
    os.rename(staging, target)
