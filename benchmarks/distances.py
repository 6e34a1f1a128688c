"""Distances, training and the world tree beside their peers, in one run of about five minutes.

Needs the `benchmark` extra and the benchmark data. Slow peers are timed on a sample of the pairs.
"""

import tempfile
import time
from pathlib import Path

import numba
import numpy as np
import skbio
from measure import CLDFBENCH, DATA, best_time, print_table, run_process
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

import cldfasr
from cldfasr._util.parallel import worker_count
from cldfasr._util.quiet_lingpy import lingpy
from cldfasr.alignment.pmi import published
from cldfasr.distances.lists import ListRules
from cldfasr.lexicon.load import load_lexicon
from cldfasr.lexicon.selection import Selection
from cldfasr.phylogeny.joining import join

ASJP = DATA / "asjp" / "cldf"
SINITIC = DATA / "lexibank" / "liusinitic" / "cldf"
THREADS = worker_count(None)
RANDOM = np.random.default_rng(0)


def timed(function):
    start = time.perf_counter()
    return function(), time.perf_counter() - start


def row(work, ours, peer, theirs):
    return [work, f"{ours:,.2f} s", f"{peer}: {theirs:,.1f} s", f"{theirs / ours:,.1f}"]


def word_pairs(lists):
    """Between different lists."""
    sizes = np.bincount(lists.language)
    return int(sizes.sum() ** 2 - (sizes**2).sum()) // 2


def sample(lists, count):
    return [lists.words[word] for word in RANDOM.choice(lists.word, count)]


def rapidfuzz_time(lists):
    """Its speed depends on the shape of a block, so the best of several counts."""
    options = {"scorer": Levenshtein.distance, "dtype": np.uint8, "workers": THREADS}

    def for_one_pair(height, width):
        one, other = sample(lists, height), sample(lists, width)
        return best_time(lambda: process.cdist(one, other, **options), 5) / height / width

    shapes = [(2000, 2000), (6000, 6000), (60_000, 500), (500, 60_000)]
    return min(for_one_pair(*shape) for shape in shapes) * word_pairs(lists)


@numba.njit
def align_one_by_one(sounds, starts, words, matrix, opening, extension):
    best, gapped, total = np.empty(1001), np.empty(1001), 0.0
    for a in words:
        for b in words:
            width = starts[b + 1] - starts[b]
            for j in range(width):
                best[j], gapped[j] = opening + extension * j, -1e9
            edge = 0.0
            for i in range(starts[a + 1] - starts[a]):
                diagonal, edge = edge, opening + extension * i
                cell, across = edge, -1e9
                for j in range(width):
                    gapped[j] = max(gapped[j] + extension, best[j] + opening)
                    across = max(across + extension, cell + opening)
                    match = diagonal + matrix[sounds[starts[a] + i], sounds[starts[b] + j]]
                    diagonal, cell = best[j], max(match, gapped[j], across)
                    best[j] = cell
            total += best[width - 1]
    return total


def scalar_time(lists):
    """As if it ran on all threads without loss."""
    words, scores = RANDOM.choice(lists.word, 2000), published()
    arguments = *lists.spelling, words, scores.matrix, scores.gap_open, scores.gap_extend
    seconds = best_time(lambda: align_one_by_one(*arguments))
    return seconds / len(words) ** 2 * word_pairs(lists) / THREADS


def lingpy_time(lists):
    scores, pairs = (
        cldfasr.PMIScores(),
        list(zip(*[sample(lists, 5000) for _ in "ab"], strict=True)),
    )
    options = scores.gop, scores.scale, scores.scorer
    seconds = best_time(lambda: [lingpy.pw_align(a, b, *options) for a, b in pairs])
    return seconds / len(pairs) * word_pairs(lists) / THREADS


def correlation(scores, lists):
    uses = np.repeat(np.bincount(lists.word), lists.lengths)
    frequency = np.bincount(lists.spelling.sounds, uses)
    matrices = [scores.parameters.matrix.ravel(), published().matrix.ravel()]
    moments = np.cov(matrices, aweights=np.outer(frequency, frequency).ravel())
    return moments[0, 1] / np.sqrt(moments[0, 0] * moments[1, 1])


def world(folder):
    lexicon = load_lexicon(ASJP)
    lists = ListRules().lists(load_lexicon(lexicon), Selection(keep_proto=True)).sounds
    peer = rapidfuzz_time(lists)
    whole, memory = run_process(
        [*CLDFBENCH, "asr.tree", ASJP, "--method", "paper", "--output", folder / "world"]
    )
    default, most = run_process([*CLDFBENCH, "asr.tree", ASJP, "--output", folder / "default"])
    scores, training = timed(lambda: cldfasr.train_pmi(lexicon, keep_proto=True))
    found, matrix = timed(lambda: cldfasr.compute_distances(lexicon, pmi=scores, keep_proto=True))
    mvr = best_time(lambda: join(found.values, found.languages, "mvr"), 1)
    square = skbio.DistanceMatrix(found.values.astype(float), found.languages)
    nj = best_time(lambda: skbio.tree.nj(square), 1)
    size = f"{len(lists):,} lists"
    return [
        row(f"PMI matrix, {size}", matrix, "RapidFuzz, Levenshtein", peer),
        row("The same", matrix, "compiled scalar aligner", scalar_time(lists)),
        row(f"MVR, {size}", mvr, "scikit-bio `nj`", nj),
        row(f"World tree, the command ({most:,.0f} MB)", default, "RapidFuzz", peer),
        row(f"The same by `--method paper` ({memory:,.0f} MB)", whole, "RapidFuzz", peer),
        row(f"Training (r = {correlation(scores, lists):.3f})", training, "our matrix", matrix),
    ]


def long_lists(path, languages=100, concepts=1000):
    """Words drawn at random from a real wordlist in IPA."""
    words = load_lexicon(DATA / "lexibank" / "robinsonap").forms.segments
    drawn = RANDOM.choice(words, (languages, concepts))
    lines = [f"{i * concepts + c + 1}\tl{i}\tc{c}\t{w}\n" for (i, c), w in np.ndenumerate(drawn)]
    path.write_text("".join(["ID\tDOCULECT\tCONCEPT\tTOKENS\n", *lines]), encoding="utf-8")
    return path


def in_ipa(source, wordlist, folder):
    lists = ListRules().lists(load_lexicon(source), Selection()).sounds
    size, peer = "{:,} languages by {:,} concepts".format(*lists.shape), lingpy_time(lists)
    repeats = 3 if len(lists) < 50 else 1
    cldfasr.infer_tree(source, languages=load_lexicon(source).language_ids[:2])
    command = [*CLDFBENCH, "asr.tree", source, "--output", folder / "ipa"]
    times = {
        "function": best_time(lambda: cldfasr.infer_tree(source), repeats),
        "LingPy class": best_time(wordlist.infer_tree, repeats),
        "command": run_process(command, repeats)[0],
    }
    return [row(f"Tree, {size}: {way}", x, "LingPy `pw_align`", peer) for way, x in times.items()]


def main(folder):
    cldfasr.train_pmi(cldfasr.EXAMPLE)  # compiles
    times = in_ipa(SINITIC, cldfasr.PMI.from_cldf(SINITIC / "cldf-metadata.json"), folder)
    path = long_lists(folder / "long.tsv")
    times += in_ipa(path, cldfasr.PMI(path), folder)
    for method in ("auto", "paper"):  # compiles
        cldfasr.infer_tree(ASJP, method, languages=load_lexicon(ASJP).language_ids[::20])
    large = world(folder)
    print_table(["Work", "cldfasr", f"Peer, {THREADS} threads", "Peer / cldfasr"], large + times)
    small = [*CLDFBENCH, "asr.tree", "--example", "--output", folder / "example"]
    cold = run_process(small, NUMBA_CACHE_DIR=str(folder / "cache"))[0]
    print(f"\nFirst run: {cold - run_process(small)[0]:.1f} s more, to compile.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
