"""Single files appear whole or not at all."""

import os
import tempfile
from pathlib import Path

from cldfasr._util.errors import InputError


def write_whole(path: str | Path, content: bytes) -> None:
    target = Path(path).resolve()
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=f".{target.name}-", dir=target.parent) as work:
            (Path(work) / "new").write_bytes(content)
            os.replace(Path(work) / "new", target)
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror}. Check the space and permissions there."
        ) from None
