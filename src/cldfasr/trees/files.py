"""Split a Newick or NEXUS file into its trees. Each is parsed only when it is asked for.

commonnexus takes 5.4 s to split a posterior of 1,000 trees (12 MB), and this takes 0.07 s.
"""

import gzip
import io
import re
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from cldfasr._util.errors import InputError
from cldfasr.io.datasets import check_unzipped_size, unzipped
from cldfasr.io.origin import file_name
from cldfasr.io.text import decode
from cldfasr.trees.newick import QUOTED, parse_newick, unquoted, without_comments
from cldfasr.trees.tree import Tree

_STATEMENT = re.compile(rf"""(?:[^;'"]++|{QUOTED}|['"])*+;?""")
_TREE = re.compile(rf"(u?)tree\s+(?:\*\s*)?({QUOTED}|[^=]*?)\s*(&[RU])?\s*=", re.IGNORECASE)
_WORD = re.compile(rf"{QUOTED}|[^\s,;]+")


@dataclass(frozen=True)
class TreeText:
    where: str
    name: str
    newick: str
    translate: Mapping[str, str] = field(default_factory=dict)
    rooted: bool | None = None

    def parse(self) -> Tree:
        tree = parse_newick(self.newick, self.where, self.name, self.translate)
        return tree if self.rooted is None else replace(tree, rooted=self.rooted)


def split_trees(content: bytes, name: str, member: str = "") -> tuple[list[TreeText], list[str]]:
    """The trees in a file's content, and notes for the user."""
    text = without_comments(decode(_unpacked(content, name, member), name)).strip()
    statements = [
        found[0].strip() for found in _STATEMENT.finditer(text) if found[0].strip(" \r\n;")
    ]
    is_nexus = re.search(r"^#nexus|^\s*begin\s+trees\s*;", text, re.IGNORECASE | re.MULTILINE)
    trees = list(_nexus_trees(statements, name) if is_nexus else _newick_trees(statements, name))
    notes = []
    last = trees[-1].newick if trees else ""
    is_whole = last.endswith(";") or last.count("(") == last.count(")") > 0
    if len(trees) > 1 and not is_whole:
        notes.append(f"{file_name(name)} breaks off in its last tree, which is left out.")
        trees.pop()
    if not trees:
        raise InputError(f"{name} holds no tree. Give a Newick file, or NEXUS with a TREES block.")
    return trees, notes


def _unpacked(content: bytes, name: str, member: str) -> bytes:
    if content.startswith(b"PK\x03\x04"):
        return unzipped(content, name, member)
    if not content.startswith(b"\x1f\x8b"):
        return content
    unpacked = io.BytesIO()
    try:
        with gzip.open(io.BytesIO(content)) as stream:
            while unpacked.write(stream.read(2**26)):
                check_unzipped_size(unpacked.tell(), name)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"Cannot unzip {name}: {error}. Zip the file again.") from None
    return unpacked.getvalue()


def _newick_trees(statements: list[str], name: str) -> Iterator[TreeText]:
    # A tree starts a line or a statement, so that a title above it is passed over. One tree a
    # line needs no semicolons.
    found = (re.search(r"^[ \t]*(&[RU]\s+)?\(", text, re.MULTILINE) for text in statements)
    texts = [start.string[start.start() :] for start in found if start]
    if len(texts) == 1 and re.search(r"\)[^(),\n]*\n\s*\(", texts[0]):
        texts = [line.strip() for line in texts[0].splitlines() if line.strip()]
    for number, text in enumerate(texts, start=1):
        yield TreeText(f"{name}, tree {number}", str(number), text)


def _nexus_trees(statements: list[str], name: str) -> Iterator[TreeText]:
    translate: dict[str, str] = {}
    for statement in statements:
        keyword = statement[:10].lower().split()[0]
        if keyword == "taxlabels":
            # Without a Translate command, trees may still call taxa by their numbers.
            taxa = [unquoted(word) for word in _WORD.findall(statement)[1:]]
            translate = {str(number): taxon for number, taxon in enumerate(taxa, start=1)}
            translate |= {taxon: taxon for taxon in taxa}
        elif keyword == "translate":
            words = [unquoted(word) for word in _WORD.findall(statement)[1:]]
            if len(words) % 2:
                raise InputError(
                    f"{name}: the Translate command does not consist of pairs. "
                    "Put quotation marks around names with spaces."
                )
            translate = dict(zip(words[::2], words[1::2], strict=True))
        elif head := _TREE.match(statement):
            title, newick = unquoted(head[2]), f"{head[3] or ''} {statement[head.end() :]}"
            rooted = False if head[1] else None
            yield TreeText(f"{name}, tree {title}", title, newick, translate, rooted)
