"""Output folders appear whole or not at all, and never at the cost of other files."""

import contextlib
import hashlib
import os
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from filelock import FileLock

from cldfasr._util.errors import InputError
from cldfasr.io.draft import Draft
from cldfasr.io.files import replace_file, write_errors, write_whole
from cldfasr.io.keeping import shared_mode, unused
from cldfasr.io.manifest import MANIFEST, Manifest, file_digest

# What file managers, editors and version control leave in a folder that looks empty.
_STRAY = re.compile(
    r"\.DS_Store|\._.*|\.localized|Icon\r|(eh)?thumbs\.db|desktop\.ini|\.directory|\.gitkeep"
    r"|\.ipynb_checkpoints|~\$.*|\.~lock\..*",
    re.IGNORECASE,
)

_drafts: dict[Path, Draft] = {}  # those being written, by their folder


def check_writable(folder: str | Path, inputs: Iterable[str] = ()) -> None:
    """Raise if `replacing` would refuse. Commands ask before they start long work."""
    target, names = Path(folder).resolve(), []
    with write_errors(folder):
        if target.is_file():
            raise InputError(f"{folder} is a file. Give a folder for the output.")
        with contextlib.suppress(FileNotFoundError):
            names = os.listdir(target)
        ours = Manifest.read(target)
    if MANIFEST not in names and not all(map(_STRAY.fullmatch, names)):
        raise InputError(f"{folder} holds files that cldfasr did not write. Give another folder.")
    if Path.cwd().resolve().is_relative_to(target):
        raise InputError(f"The output cannot replace the current folder. Give one below {folder}.")
    if not os.access(target, os.W_OK) and target.exists():
        raise InputError(f"{folder} is read-only. Allow writing to it, or give another folder.")
    _check_inputs(folder, inputs, ours)


@contextlib.contextmanager
def replacing(folder: str | Path, inputs: Iterable[str] = ()) -> Iterator[Path]:
    """Yield an empty folder, which takes the place of `folder` if the block ends well.

    The permissions stay, and so do the files that the user has added or changed: see `Draft`.
    """
    target, inputs = Path(folder).resolve(), list(inputs)
    # With a fixed name, the next run clears away what a killed one has left.
    work = target.with_name(f".{target.name}.cldfasr-writing")
    staging, aside = work / "new", work / "old"

    def clear() -> None:
        if aside.exists() and staging.exists():  # stopped between the two renamings below
            os.rename(aside, unused(target))
        if aside.exists():
            for inner, _, _ in os.walk(aside):
                with contextlib.suppress(OSError):
                    os.chmod(inner, 0o700)  # A read-only subfolder could not be emptied.
        shutil.rmtree(work, ignore_errors=True)

    with write_errors(folder), _lock(target):
        clear()
        check_writable(folder, inputs)
        try:
            work.mkdir(mode=0o700, parents=True)
            staging.mkdir()
            draft = _drafts[staging] = Draft(staging, target)
            yield staging
            draft.list_files()
            check_writable(folder, inputs)
            _check_inputs(folder, inputs, draft.manifest)
            if target.exists():
                draft.take_over()
                os.rename(target, aside)
            os.rename(staging, target)
        finally:
            _drafts.pop(staging, None)
            clear()
    draft.report(Path(folder))


def draft_in(staging: Path) -> Draft:
    """Of a folder that `replacing` has yielded. Any other folder replaces nothing."""
    return _drafts.get(staging) or Draft(staging, staging / "nothing")


def write_into(folder: str | Path, name: str, content: bytes) -> Path:
    """Write one more file of a finished result, or write it anew, and list it as ours."""
    target, path = Path(folder).resolve(), Path(folder) / name
    with write_errors(path), _lock(target):
        if not (target / MANIFEST).exists():
            write_whole(path, content)
            return path
        manifest = Manifest.read(target)
        allowed = shared_mode(target / file for file in manifest.files)
        manifest.files[name] = replace_file(path, content, manifest.files.get(name, ""), allowed)
        replace_file(target / MANIFEST, manifest.as_bytes(), file_digest(target / MANIFEST))
    return path


def _check_inputs(folder: str | Path, inputs: Iterable[str], replaced: Manifest) -> None:
    target = Path(folder).resolve()
    for file in inputs:
        path = Path(file).resolve()
        if target in path.parents and replaced.lists(path.relative_to(target)):
            raise InputError(f"{folder} holds the input {file}. Give another folder.")


def _lock(target: Path) -> FileLock:
    """Runs into one folder write in turn. The lock file stays, so it is kept out of sight."""
    name = hashlib.sha256(os.fsencode(target) + os.fsencode(Path.home())).hexdigest()[:20]
    return FileLock(Path(tempfile.gettempdir()) / f"cldfasr-{name}.lock")
