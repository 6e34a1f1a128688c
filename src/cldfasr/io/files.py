"""Single files appear whole or not at all, and never at the cost of the user's version."""

import contextlib
import hashlib
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

import platformdirs

from cldfasr._util.errors import InputError
from cldfasr.io.keeping import (
    EARLIER,
    EDITED,
    copy_access,
    duplicate,
    report_kept,
    restrict,
    unused,
)
from cldfasr.io.manifest import file_digest


def write_whole(path: str | Path, content: bytes) -> None:
    """A file in its place is kept as name.edited.pdf, unless it is just as we wrote it."""
    target = Path(path).resolve()
    # A figure has no manifest beside it, so its hash is noted in the user's cache.
    name = hashlib.sha256(os.fsencode(target)).hexdigest()
    record, written = platformdirs.user_cache_path("cldfasr") / "written" / name, ""
    with contextlib.suppress(OSError):
        written = record.read_text(encoding="ascii", errors="replace")
    with write_errors(path):
        target.parent.mkdir(parents=True, exist_ok=True)
        digest = replace_file(target, content, written)
    with contextlib.suppress(OSError):
        record.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        record.write_text(digest, encoding="ascii")


def replace_file(target: Path, content: bytes, written: str, allowed: int = 0o777) -> str:
    """`written` is the hash of what we last wrote there, if it is known. Returns the new one."""
    digest = hashlib.sha256(content).hexdigest()
    # The temporary folder is closed to others.
    with tempfile.TemporaryDirectory(prefix=f".{target.name}-", dir=target.parent) as work:
        new = Path(work) / "new"
        new.write_bytes(content)
        restrict(new, allowed)
        if target.is_file():
            copy_access(target, new)
            if file_digest(target) not in (written, digest):
                kind = EDITED if written else EARLIER
                kept = unused(target.with_name(f"{target.stem}.{kind}{target.suffix}"))
                duplicate(target, kept)
                report_kept(target.name, kind, kept)
        os.replace(new, target)
    return digest


@contextlib.contextmanager
def write_errors(path: str | Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror or error}. Nothing was changed. "
            "Check the space and permissions there."
        ) from None
