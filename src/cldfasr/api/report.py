"""The HTML report of a stored result."""

from pathlib import Path

from cldfasr._util.errors import InputError, no_effect
from cldfasr.io.files import write_whole
from cldfasr.io.folder import write_into
from cldfasr.io.text import read_bytes
from cldfasr.report.page import REPORT, SIGNATURE, page
from cldfasr.results.base import Stored
from cldfasr.results.reconstruction import Reconstruction
from cldfasr.results.tree import DistanceTree
from cldfasr.trees.source import TreeSpec


def write_report(
    result: str | Path, output: str | Path | None = None, classification: TreeSpec | None = None
) -> Path:
    """Make the report of a stored result, by default in its folder, and return its path.

    `classification` names the families of a distance tree, as for `compare_tree`. By default they
    come from the columns of the languages.
    """
    stored = Stored.at(result, Reconstruction.command, DistanceTree.command)
    path = Path(output or stored.folder / REPORT)
    if path.exists() and (path.is_dir() or SIGNATURE not in read_bytes(path)[:999]):
        raise InputError(f"{path} exists and is no report of cldfasr. Give another --output.")
    if stored.command == DistanceTree.command:
        content = page(DistanceTree.from_stored(stored).view(classification))
    elif classification is not None:
        raise no_effect("classification", "a result of asr.tree")
    else:
        content = page(Reconstruction.from_stored(stored).view)
    if path.resolve() == (stored.folder / REPORT).resolve():
        return write_into(stored.folder, REPORT, content)
    write_whole(path, content)
    return path
