"""What outlives the replacement of a file: who may read it, and the user's version of it."""

import contextlib
import functools
import itertools
import operator
import os
import shutil
import stat
from collections.abc import Iterable
from pathlib import Path

from cldfasr._util import progress

# What a kept file is called: we know that it was changed, or we cannot know.
EDITED, EARLIER = "edited", "earlier"


class KeptFileWarning(UserWarning):
    """A file was in the way of the output, and now has another name."""


def report_kept(names: str, kind: str, place: str | Path) -> None:
    reason = {
        EDITED: "changed since the last run; the new output lacks those changes",
        EARLIER: "cldfasr cannot tell whether that holds work of yours; if not, delete it",
    }
    message = f"Kept in {place}: {names} ({reason[kind]})."
    progress.warn(message, KeptFileWarning)


def unused(path: Path) -> Path:
    """The path, or else the first of name-2.csv, name-3.csv, ... that is free."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
    return next(x for x in itertools.chain([path], numbered) if not os.path.lexists(x))


def duplicate(source: Path, target: Path) -> None:
    """As a hard link where there are such: it takes no time, and keeps owner and permissions."""
    if source.is_symlink():
        target.symlink_to(source.readlink())
        return
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)
        copy_access(source, target)


def copy_access(old: Path, new: Path) -> None:
    """Give `new` the owner, group, mode and access lists of `old`, but keep its time."""
    before, own = old.stat(), new.stat()
    # Only root may give a file away, and some file systems have no permissions at all.
    for owner in [(-1, before.st_gid), (before.st_uid, -1)] if hasattr(os, "chown") else []:
        with contextlib.suppress(OSError):
            os.chown(new, *owner)
    with contextlib.suppress(OSError):
        shutil.copystat(old, new)
        os.utime(new, ns=(own.st_atime_ns, own.st_mtime_ns))
    if new.stat().st_gid != before.st_gid:
        restrict(new, ~stat.S_IRWXG | (before.st_mode & stat.S_IRWXO) << 3)


def restrict(path: Path, allowed: int) -> None:
    """Take from group and others the permissions that are not among those allowed."""
    with contextlib.suppress(OSError):
        path.chmod(stat.S_IMODE(path.stat().st_mode) & (allowed | stat.S_IRWXU))


def shared_mode(paths: Iterable[Path]) -> int:
    """The permissions that all these files give. A new one beside them gets no others."""
    return functools.reduce(operator.and_, (x.stat().st_mode for x in paths if x.is_file()), 0o777)
