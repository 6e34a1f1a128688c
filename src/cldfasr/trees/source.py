"""Read trees from a file, a CLDF TreeTable or a Newick string."""

import base64
import hashlib
import re
import urllib.parse
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeAlias

import pycldf
from csvw.utils import is_url

from cldfasr._util.errors import InputError, some, suggestion
from cldfasr.io.answers import is_yes
from cldfasr.io.datasets import Described, fetch, located
from cldfasr.io.origin import Origin
from cldfasr.io.tables import Table
from cldfasr.lexicon.assemble import read_languages
from cldfasr.lexicon.model import Language
from cldfasr.trees import glottolog_release as release
from cldfasr.trees.files import TreeText, split_trees

# The last member stands for the tree objects of LingPy and of the newick package.
TreeSpec: TypeAlias = str | Path | pycldf.Dataset | Any


@dataclass(frozen=True)
class TreeSource:
    origin: Origin
    trees: list[TreeText]
    summary: TreeText | None = None  # where a TreeTable has one beside its sample
    taxa: Sequence[Language] = ()  # what a tree dataset knows about its tips
    unit: str = ""
    notes: list[str] = field(default_factory=list)
    listed: Mapping[str, TreeText] = field(default_factory=dict)  # a TreeTable's trees, by ID

    def named(self, name: str) -> "TreeSource":
        """Only the tree of this name; trees in Newick files are named 1, 2, ..."""
        trees = [*self.listed.values(), *self.trees, self.summary]
        by_name = {**self.listed, **{tree.name: tree for tree in trees if tree}}
        if name not in by_name:
            raise InputError(
                f"{self.origin.location} has no tree {name!r}. {suggestion(name, by_name)}"
            )
        return replace(
            self, trees=[by_name[name]], summary=None, notes=[] if self.listed else self.notes
        )

    def thinned(self, burnin: float = 0, max_trees: int | None = None) -> "TreeSource":
        """Without the burn-in (a share below 1, else a number), and evenly thinned."""
        if not burnin >= 0 or (max_trees is not None and max_trees < 1):
            raise InputError("The burn-in cannot be negative, and at least one tree is needed.")
        dropped = int(burnin * len(self.trees) if burnin < 1 else min(burnin, len(self.trees)))
        trees = self.trees[dropped:]
        if not trees:
            raise InputError(
                f"A burn-in of {burnin:g} leaves none of the {len(self.trees)} trees in "
                f"{self.origin.location}. Give a smaller number, or a share such as 0.25."
            )
        return replace(self, trees=spread(trees, max_trees or len(trees)))


def spread(items: Sequence, count: int) -> list:
    """At most `count` items at even steps, ending with the last."""
    count = min(count, len(items))
    return [items[step * len(items) // count - 1] for step in range(1, count + 1)]


def read_trees(spec: TreeSpec) -> TreeSource:
    if isinstance(spec, pycldf.Dataset):
        return _from_dataset(spec, str(spec.directory))
    if isinstance(spec, str) and spec == release.KEYWORD:
        origin = release.fetched()
        return _from_content(fetch(origin.location), origin)
    if not isinstance(spec, str | Path):
        spec = getattr(spec, "newick", None) or str(spec)
    if isinstance(spec, str) and re.match(r"\s*(\[&[RUru]\]\s*)?\([^,]*,", spec):
        return _from_content(spec.encode(), Origin("the Newick string", "tree"))
    with located(spec, "TreeTable") as found:
        if isinstance(found, str):
            return _from_content(fetch(found), Origin(found, Path(found).stem, files=(found,)))
        return _from_dataset(found, str(spec))


def _from_content(content: bytes, origin: Origin) -> TreeSource:
    trees, notes = split_trees(content, origin.location)
    return TreeSource(
        replace(origin, sha256=hashlib.sha256(content).hexdigest()), trees, notes=notes
    )


def _from_dataset(dataset: pycldf.Dataset, location: str) -> TreeSource:
    described = Described(dataset)
    table, media = described.table("TreeTable"), described.table("MediaTable")
    if not table or not media:
        raise InputError(f"{location} has no trees in a TreeTable. Give a tree file or dataset.")
    texts = _listed_trees(described, table, media)
    ids, kinds = table.optional("ID", term="id"), table.optional("Tree_Type", term="treeType")
    summaries, sample, untyped = (
        [row for row, kind in enumerate(kinds) if kind.lower() == wanted]
        for wanted in ("summary", "sample", "")
    )
    if sample:
        summaries += untyped
    elif len(untyped) > 1 or not summaries:
        sample = untyped
    used = [*summaries[:1], *sample]
    if not used:
        raise table.error(0, f"the Tree_Type {kinds[0]!r} is neither summary nor sample.")
    notes = []
    if others := sorted(set(range(len(texts))).difference(used)):
        notes.append(
            f"The tree dataset has further trees, which are not used: "
            f"{some(ids[row] or texts[row].name for row in others)}. --tree-name chooses one."
        )
    all_units = table.optional("Tree_Branch_Length_Unit", term="treeBranchLengthUnit")
    units = {all_units[row] for row in used}
    languages, bibliography = described.table("LanguageTable"), described.bibliography()
    origin = Origin(
        location,
        dataset.properties.get("rdf:ID", "trees"),
        described.digest.hexdigest(),
        tuple(described.files),
        described.credits,
        bibliography,
    )
    return TreeSource(
        origin,
        [texts[row] for row in sample or used],
        texts[summaries[0]] if sample and summaries else None,
        read_languages(languages) if languages else (),
        units.pop() if len(units) == 1 else "",
        notes,
        {id: text for id, text in zip(ids, texts, strict=True) if id},
    )


def _listed_trees(described: Described, table: Table, media: Table) -> list[TreeText]:
    row_of_file = media.index(media.required("ID", term="id"))
    references = table.required("Media_ID", term="mediaReference")
    file_rows = table.resolve(references, row_of_file, "media file").tolist()
    urls = media.optional("Download_URL", term="downloadUrl")
    members = media.optional("Path_In_Zip", term="pathInZip")
    in_file = {}
    for row in dict.fromkeys(file_rows):
        if not urls[row]:
            raise media.error(row, "the tree file has no Download_URL. Add one.")
        name, content = _media_content(described, urls[row])
        in_file[row] = {tree.name: tree for tree in split_trees(content, name, members[row])[0]}
    texts = []
    names = table.required("Name", term="name")
    rooted = table.optional("Tree_Is_Rooted", term="treeIsRooted")
    for row, (name, file) in enumerate(zip(names, file_rows, strict=True)):
        if name not in in_file[file]:
            raise table.error(
                row, f"{urls[file][:80]} has no tree named {name!r}. Correct the Name."
            )
        flag = is_yes(rooted[row]) if rooted[row] else None
        texts.append(replace(in_file[file][name], rooted=flag))
    return texts


def _media_content(described: Described, url: str) -> tuple[str, bytes]:
    parts = urllib.parse.urlparse(url)
    if parts.scheme == "data":
        kind, _, data = url.partition(",")
        name, content = "the tree in the MediaTable", urllib.parse.unquote_to_bytes(data)
        try:
            return name, base64.b64decode(content) if kind.endswith(";base64") else content
        except ValueError:
            raise InputError(f"Cannot decode {name}. Correct its data: URL.") from None
    if not is_url(url):
        folder, path = described.dataset.directory, parts.path.lstrip("/")
        is_remote = is_url(str(folder))
        url = (
            urllib.parse.urljoin(folder, path)
            if is_remote
            else str(folder / urllib.parse.unquote(path))
        )
    return url, described.content(url)
