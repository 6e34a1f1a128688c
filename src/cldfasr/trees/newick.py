"""Newick, read and written without recursion.

>>> tree = parse_newick("[&R] ((a:1,'b c':[&rate=2]1e0)0.98:1,d:2);")
>>> format_newick(tree)
"((a:1,'b c':1):1,d:2);"
"""

import math
import re
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from cldfasr._util.errors import InputError
from cldfasr._util.limits import MAX_TIPS, check_limit
from cldfasr.trees.tree import Tree

# A quotation mark opens a label only at its start: O'odham is often left unquoted.
QUOTED = r"""'(?<![^\s(),:;=\]]')[^'\n]*(?:''[^'\n]*)*'|"(?<![^\s(),:;=\]]")[^"\n]*\""""
_QUOTED_OR_COMMENT = re.compile(rf"\[(?:[^\[\]]*\])?|{QUOTED}")
_TOKEN = re.compile(rf"[(),;]|:[^(),;]*|{QUOTED}|[^\s(),:;][^(),:;]*")
_BRACKET = re.compile(r"[\[\]]")
_NEEDS_QUOTES = re.compile(r"""[\s()\[\],:;'"]""")
_SUPPORT = re.compile(r"[\d.]+([eE][-+]?\d+)?%?(/[\d.]+)*")


def without_comments(text: str) -> str:
    """Remove comments, nested ones too, but keep [&R] and [&U] as the words &R and &U."""
    pieces, position = [], 0
    while match := _QUOTED_OR_COMMENT.search(text, position):
        pieces.append(text[position : match.start()])
        position = match.end()
        if match[0][0] != "[":
            pieces.append(match[0])
        elif match[0] == "[":
            position = _comment_end(text, position)
        elif len(match[0]) == 4 and match[0].upper() in ("[&R]", "[&U]"):
            pieces.append(f" {match[0][1:3].upper()} ")
    return "".join([*pieces, text[position:]])


def _comment_end(text: str, position: int) -> int:
    depth = 1
    for bracket in _BRACKET.finditer(text, position):
        depth += 1 if bracket[0] == "[" else -1
        if not depth:
            return bracket.end()
    return len(text)


def unquoted(label: str) -> str:
    if len(label) > 1 and label[0] == label[-1] and label[0] in "'\"":
        return label[1:-1].replace("''", "'")
    return label.strip()


def parse_newick(
    text: str, where: str = "The tree", name: str = "", translate: Mapping[str, str] | None = None
) -> Tree:
    """One tree. Numbers on inner nodes are support values, not labels, and are dropped."""
    text = (without_comments(text) if "[" in text else text).strip()
    rooted = {"&R": True, "&U": False}.get(text[:2])
    text = text if rooted is None else text[2:].lstrip()
    check_limit(text.count(",") + 1, MAX_TIPS, where, "tips", "Use a part of the tree.")
    check_limit(text.count("("), MAX_TIPS, where, "inner nodes", "Use a part of the tree.")
    tokens = _TOKEN.findall(text)
    try:
        parent, length, labels = _nodes(tokens)
    except _Malformed as error:
        problem, position = error.args
        context = "".join(tokens[max(position - 4, 0) : position + 3])[:80]
        raise InputError(f"{where}: {problem} at {context!r}. Correct the Newick there.") from None
    is_inner = set(parent)
    for node, label in enumerate(labels):
        if node in is_inner:
            labels[node] = "" if label and _SUPPORT.fullmatch(label) else label
        elif translate:
            labels[node] = translate.get(label, label)
    length[-1] = 0.0
    tree = Tree(np.array(parent, dtype=np.int32), np.array(length), labels, rooted, name)
    _check_tips(tree, where)
    return tree


class _Malformed(Exception):
    """A problem, and the index of the token where it shows."""


def _nodes(tokens: Sequence[str]) -> tuple[list[int], list[float], list[str]]:
    """Parents, lengths and labels. Nodes close in postorder, which is the order of a Tree."""
    parent: list[int] = []
    length: list[float] = []
    labels: list[str] = []
    open_children: list[list[int]] = []
    in_node = False
    for position, token in enumerate(tokens):
        kind = token[0]
        if kind == "(" and not in_node:
            open_children.append([])
        elif kind not in "(),:;" and not in_node:
            parent.append(-1)
            length.append(math.nan)
            labels.append(unquoted(token))
            in_node = True
        elif not in_node:
            raise _Malformed("a tip has no name", position)
        elif kind in ",)":
            if not open_children:
                raise _Malformed(f"{kind!r} stands outside all brackets", position)
            open_children[-1].append(len(parent) - 1)
            in_node = kind == ")"
            if in_node:
                for child in open_children.pop():
                    parent[child] = len(parent)
                parent.append(-1)
                length.append(math.nan)
                labels.append("")
        elif kind == ":":
            length[-1] = _length(token[1:], position)
        elif kind == ";" and position == len(tokens) - 1:
            break
        elif kind not in "(;" and tokens[position - 1] == ")":
            labels[-1] = unquoted(token)
        else:
            raise _Malformed("a comma is missing, or a name needs quotation marks", position)
    if open_children or not parent:
        raise _Malformed("the tree ends before its brackets close", len(tokens))
    return parent, length, labels


def _length(text: str, position: int) -> float:
    try:
        length = float(text) if text.strip() else math.nan
    except ValueError:
        length = math.inf
    if abs(length) > 1e100:
        raise _Malformed(f"{text.strip()[:30]!r} is not a branch length", position)
    return length


def _check_tips(tree: Tree, where: str) -> None:
    seen = set()
    for label in tree.tip_labels:
        if label in seen:
            raise InputError(f"{where}: the tip {label!r} occurs twice. Rename or remove one.")
        seen.add(label)


def format_newick(tree: Tree, labels: Sequence[str] | None = None) -> str:
    opened = np.bincount(tree.first[tree.inner], minlength=len(tree)).tolist()
    is_tip, length = tree.is_tip.tolist(), tree.length.tolist()
    pieces = []
    for node, label in enumerate(tree.labels if labels is None else labels):
        pieces.append(("," if node else "") + "(" * opened[node] if is_tip[node] else ")")
        pieces.append(quoted(label))
        if node != tree.root and not math.isnan(length[node]):
            pieces.append(f":{length[node]:.10g}")
    return "".join(pieces) + ";"


def quoted(label: str) -> str:
    return "'" + label.replace("'", "''") + "'" if _NEEDS_QUOTES.search(label) else label


def label_safe(ids: Sequence[str], reserved: Collection[str] = ()) -> list[str]:
    """IDs that can stand in a CLDF tree, which allows no quoted labels. Most stay as they are.

    >>> label_safe(["Old Norse", "Old_Norse", "root"], reserved=["root"])
    ['Old_Norse_2', 'Old_Norse', 'root_2']
    """
    taken, safe = {*ids, *reserved}, []
    for id in ids:
        stem = new = re.sub(r"""[\s()\[\],:;'"]+""", "_", id)
        number = 1
        while (new != id or id in reserved) and new in taken:
            number += 1
            new = f"{stem}_{number}"
        taken.add(new)
        safe.append(new)
    return safe
