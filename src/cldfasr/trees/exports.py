"""Trees as other programs read them."""

from collections.abc import Sequence

from cldfasr.characters.exports import safe_names
from cldfasr.trees.newick import format_newick
from cldfasr.trees.tree import Tree


def nexus_trees(trees: Sequence[Tree], languages: Sequence[str]) -> str:
    """With a Translate command, which BayesTraits needs. commonnexus overflows on deep trees."""
    number_of = {id: str(number) for number, id in enumerate(languages, start=1)}
    pairs = (f"{number} {name}" for number, name in enumerate(safe_names(languages), start=1))
    lines = ["#NEXUS", "begin trees;", "translate", ",\n".join(pairs) + ";"]
    for number, tree in enumerate(trees, start=1):
        nodes = zip(tree.labels, tree.is_tip, strict=True)
        labels = [number_of[label] if is_tip else "" for label, is_tip in nodes]
        lines.append(f"tree tree_{number} = [&R] {format_newick(tree, labels)}")
    return "\n".join([*lines, "end;", ""])
