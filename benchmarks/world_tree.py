"""Trees by `auto` and `paper` against expert classifications, and what each part of `auto` adds.

Run as `python benchmarks/world_tree.py`. With `--time`, it times both commands on ASJP instead.
"""

import sys
import tempfile
from collections import Counter

import numpy as np
from measure import CLDFBENCH, DATA, print_table, run_process

import cldfasr
from cldfasr.distances.additive import additive, bigram_term
from cldfasr.distances.bigram import bigram
from cldfasr.distances.lists import ListRules
from cldfasr.distances.measures import measured
from cldfasr.distances.pairs import Pairs
from cldfasr.lexicon.load import load_lexicon
from cldfasr.lexicon.selection import Selection
from cldfasr.phylogeny.averaging import average_tree
from cldfasr.phylogeny.from_distances import averaged, merged
from cldfasr.phylogeny.joining import join
from cldfasr.trees.families import family_scores, split_paths, tree_of_paths
from cldfasr.trees.quartets import quartet_distance

ASJP = DATA / "asjp" / "cldf"
SAMPLES, SAMPLE_SIZE = 6, 1000
SMALL = {
    "Polynesian": DATA / "lexibank/walworthpolynesian",
    "Alor-Pantar": DATA / "lexibank/robinsonap",
    "Sinitic": DATA / "lexibank/liusinitic",
    "ABVD": DATA / "abvd",
    "IELex": DATA / "ielex",
}


def world_trees(lists):
    ids = lists.lexicon.language_ids
    found, order = measured(lists, "pmi", will_reweight=True), np.argsort(ids)
    yield "`paper`", merged(found, order).tree(None)
    values = found.evidence.similarities(np.ones(len(lists.lexicon.concepts)))
    bigrams = bigram_term(bigram(Pairs(lists.sounds, lists.sounds)))
    for name, similarities in [("Logarithms", values), ("With bigrams", values + bigrams)]:
        distances, variances = additive(similarities)
        yield name, join(distances, ids, "mvr", variances)
    joining = averaged(found, order)
    for seed, name in enumerate(["Averaged: `auto`", "The same with other random weights"]):
        yield name, average_tree(joining.varied_trees(None, seed), joining.labels)


def classifications(languages):
    """Glottolog, its two halves, WALS and Ethnologue. By size, families go to each half in turn."""
    glottolog, wals, ethnologue = (
        split_paths({x.id: x.columns[f"classification_{source}"] for x in languages})
        for source in ("glottolog", "wals", "ethnologue")
    )
    sizes = Counter((path or [""])[0] for path in glottolog.values())
    families = sorted(sizes, key=lambda family: (-sizes[family], family))
    halves = [
        {id: path for id, path in glottolog.items() if path and path[0] in half}
        for half in (set(families[0::2]), set(families[1::2]))
    ]
    return [tree_of_paths(paths) for paths in (glottolog, *halves, wals, ethnologue)]


def world_row(name, tree, expected):
    scores = [quartet_distance(tree.pruned(x.tip_labels), x).distance for x in expected]
    large = family_scores(tree.pruned(expected[0].tip_labels), expected[0])
    large = [family for family in large if family.size >= 10]
    counts = []
    for part in expected[:3]:
        found = [family.f >= 0.95 for family in large if family.name in part.labels]
        counts.append(f"{sum(found)} of {len(found)}")
    cells = [f"{gqd:.4f}; {count}" for gqd, count in zip(scores, counts, strict=False)]
    return [name, *cells, *(f"{gqd:.4f}" for gqd in scores[3:])]


def sample_row(name, lexicon, expected):
    """One tree of all lists is one draw of luck, so also compare on samples of a half."""
    scores, random = [], np.random.default_rng(0)
    for _ in range(SAMPLES):
        ids = random.choice(expected.tip_labels, SAMPLE_SIZE, replace=False).tolist()
        auto = cldfasr.infer_tree(lexicon.with_languages(ids))
        trees = cldfasr.infer_tree(auto.distances, "paper").tree, auto.tree
        scores.append([quartet_distance(tree, expected.pruned(ids)).distance for tree in trees])
    wins = sum(auto < paper for paper, auto in scores)
    return [name, *(f"{gqd:.4f}" for gqd in np.mean(scores, axis=0)), f"{wins} of {SAMPLES}"]


def small_row(method):
    glottolog = DATA / "glottolog" / "classification.nex"
    trees = (cldfasr.infer_tree(source, method) for source in SMALL.values())
    return [f"`{method}`", *(f"{cldfasr.compare_tree(x, glottolog).gqd:.3f}" for x in trees)]


def time_row(method):
    with tempfile.TemporaryDirectory() as folder:
        command = [*CLDFBENCH, "asr.tree", "--method", method, "--output", f"{folder}/tree"]
        run_process([*command, "--example"])  # compiles
        seconds, memory = run_process([*command, ASJP])
    return [f"`{method}`", f"{seconds:.0f} s", f"{memory:,.0f} MB"]


def main():
    if "--time" in sys.argv:
        return print_table(["Method", "Time", "Memory"], map(time_row, ("paper", "auto")))
    print_table(["GQD to Glottolog", *SMALL], map(small_row, ("paper", "auto")))
    lists = ListRules().lists(load_lexicon(ASJP), Selection())
    expected = classifications(lists.lexicon.languages)
    halves = zip(["Tuning half", "Other half"], expected[1:], strict=False)
    rows = (sample_row(name, lists.lexicon, half) for name, half in halves)
    print_table(["Samples of", "`paper`", "`auto`", "`auto` is better in"], rows)
    header = ["Tree", "Glottolog", "Tuning half", "Other half", "WALS", "Ethnologue"]
    return print_table(header, (world_row(*named, expected) for named in world_trees(lists)))


if __name__ == "__main__":
    main()
