"""The HTML report of a result."""

from pathlib import Path

from cldfasr._util.errors import InputError
from cldfasr._util.garbage import collected_rarely
from cldfasr.io.files import write_whole
from cldfasr.io.folder import write_into
from cldfasr.io.text import read_bytes
from cldfasr.io.writer import Writer
from cldfasr.report.history_view import HistoryView
from cldfasr.report.page import REPORT, SIGNATURE, page
from cldfasr.report.tree_view import TreeView
from cldfasr.results.stored import Stored
from cldfasr.trees.expert import classifying_columns
from cldfasr.trees.source import TreeSpec


def write_report(
    result: str | Path, output: str | Path | None = None, classification: TreeSpec | None = None
) -> Path:
    """Make the report of a stored result, by default in its folder, and return its path.

    `classification` names the families of a distance tree, as for `compare_tree`. By default they
    come from the columns of the languages.
    """
    stored = Stored(result)
    stored.require("asr.reconstruct", "asr.tree")
    path = Path(output or stored.folder / REPORT)
    if path.exists() and (path.is_dir() or SIGNATURE not in read_bytes(path)[:999]):
        raise InputError(f"{path} exists and is no report of cldfasr. Give another --output.")
    if path.resolve() == (stored.folder / REPORT).resolve():
        write_into(stored.folder, REPORT, _page(stored, classification))
    else:
        write_whole(path, _page(stored, classification))
    return path


def add_report(writer: Writer) -> None:
    """To a result that has just been finished."""
    (writer.folder / REPORT).write_bytes(_page(Stored(writer.folder, writer.cells), None))


def tree_view(stored: Stored, classification: TreeSpec | None = None) -> TreeView:
    from cldfasr.api.compare import expected_tree

    stored.require("asr.tree")
    languages = [stored.languages[tip] for tip in stored.tree.tips.tolist()]
    chosen = classification or ",".join(classifying_columns(languages))
    if not chosen:
        return TreeView(stored, None, "")
    is_named = isinstance(chosen, str | Path) and "(" not in str(chosen)
    name = Path(str(chosen)).name if is_named else "the tree given"
    return TreeView(stored, expected_tree(chosen, languages, []), name)


def history_view(stored: Stored) -> HistoryView:
    stored.require("asr.reconstruct")
    return HistoryView(stored)


@collected_rarely()
def _page(stored: Stored, classification: TreeSpec | None) -> bytes:
    if stored.command == "asr.tree":
        return page(tree_view(stored, classification)).encode()
    if classification is not None:
        raise InputError("--classification has no effect here. It needs a result of asr.tree.")
    return page(history_view(stored)).encode()
