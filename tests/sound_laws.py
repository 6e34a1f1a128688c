"""Families simulated by regular sound changes, for the tests and the benchmarks."""

import random
import re

VOWELS, CONSONANTS = "aeiou", "ptkbdgmnslrw"
NEWICK = "(((A:1,B:1):1,(C:1,D:1):1):1,((E:1,F:1):1,(G:1,H:1):1):1);"
BRANCHES = [
    "ABCD",
    "EFGH",
    "AB",
    "CD",
    "EF",
    "GH",
    *"ABCDEFGH",
]  # by their tips, from the root down
# Old sound, new sound and context, as cldfasr writes them.
LAWS = [
    ("p", "f", ""), ("k", "tʃ", "_ front V"), ("t", "d", "V _ V"), ("s", "h", "# _"),
    ("n", "-", "_ #"), ("o", "u", ""), ("g", "ɣ", "V _ V"), ("w", "v", ""), ("l", "r", ""),
    ("a", "ə", "_ #"), ("b", "p", ""), ("t", "s", "_ i"), ("e", "i", "_ nasal"), ("k", "ʔ", "_ #"),
    ("d", "r", "V _ V"), ("m", "n", "_ #"), ("s", "ʃ", "_ front V"), ("u", "y", ""),
]  # fmt: skip
_MEMBERS = {"V": "[aeiouəy]", "front V": "[eiy]", "nasal": "[mn]", "": ".*"}


def changed(word, law):
    old, new, context = law
    sides = (context or "_").split("_")
    left, right = (_MEMBERS.get(side.strip(), side.strip()) for side in sides)
    padded = ["#", *word, "#"]
    found = [
        new if x == old and re.fullmatch(left, before) and re.fullmatch(right, after) else x
        for before, x, after in zip(padded, word, padded[2:], strict=False)
    ]
    return [x for x in found if x != "-"]


def family(seed, sets=300, missing=0.15):
    """The rows of a wordlist with the language Proto, and the law of each branch.

    No two laws touch the same sound, so that each can be told from the others.
    """
    draw, laws = random.Random(seed), {}
    unused = draw.sample(LAWS, len(LAWS))
    for branch in BRANCHES:
        line = [law for other, law in laws.items() if set(branch) <= set(other)]
        taken = {sound for law in line for sound in law[:2]}
        if law := next((law for law in unused if not taken & set(law[:2])), None):
            laws[branch] = unused.pop(unused.index(law))
    rows = []
    for k in range(1, sets + 1):
        shape = draw.choice(["CVCV", "CVCVC", "CVC", "CVCVCV"])
        proto = [draw.choice(CONSONANTS if x == "C" else VOWELS) for x in shape]
        rows.append(row("Proto", k, proto))
        for tip in "ABCDEFGH":
            word = proto
            for law in (law for branch, law in laws.items() if tip in branch):
                word = changed(word, law)
            if draw.random() > missing:
                rows.append(row(tip, k, word))
    return rows, laws


def row(language, k, word):
    cells = {"Form": "".join(word), "Segments": " ".join(word), "Cognateset_ID": str(k)}
    return {"Language": language, "Concept": f"c{k}", **cells}


def found_changes(result):
    """Branch, old sound, new sound and context of each change that a result lists."""
    tips = {node.id: "".join(sorted(result.members(node.id))) for node in result.ancestors}
    laws = (law for law in result.protoforms.changes if law.old != law.new)
    return {(tips.get(x.language, x.language), x.old, x.new, x.context) for x in laws}
