"""A hash of the package's source, which tells two versions of the code apart."""

import hashlib
from pathlib import Path


def _digest() -> str:
    running = hashlib.sha256()
    for path in sorted(Path(__file__).parent.parent.rglob("[!.]*.py"), key=Path.as_posix):
        running.update(path.name.encode() + path.read_bytes())
    return running.hexdigest()


# Taken now, as the files may be edited while a session goes on with the code that it has loaded.
CODE_DIGEST = _digest()
