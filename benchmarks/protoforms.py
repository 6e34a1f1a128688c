"""Proto-forms against those of experts, beside the medoid and lingrex.

    python benchmarks/protoforms.py daughters|learned|speed [DATASET ...]
    python benchmarks/protoforms.py simulated [FAMILIES]

The sets and the scores are made here from the files, and cldfasr is called as a user calls it.
"""

import argparse
import csv
import logging
import sys
import tempfile
from collections import defaultdict
from functools import partial
from pathlib import Path

import numpy as np
from measure import CLDFBENCH, DATA, best_time, print_table, run_process
from rapidfuzz.distance import Levenshtein

FAMILIES = {
    "wangbai": ("protoforms/wangbai.tsv", "ProtoBai"),
    "hillburmish": ("protoforms/hillburmish.tsv", "ProtoBurmish"),
    "yanglalo": ("protoforms/yanglalo.tsv", "ProtoLalo"),
    "carvalhopurus": ("protoforms/carvalhopurus.tsv", "ProtoPurus"),
    "meloniromance": ("protoforms/meloniromance.tsv", "Latin"),
    "walworthpolynesian": ("lexibank/walworthpolynesian", "Polynesian"),
    "robinsonap": ("lexibank/robinsonap", "protoalorpantar"),
}
LINGPY_FILES = [name for name, (path, _) in FAMILIES.items() if path.endswith(".tsv")]
HEADER = "ID\tDOCULECT\tCONCEPT\tFORM\tTOKENS\tCOGIDS"
BINS = (0, 0.2, 0.4, 0.6, 0.8, 1.01)


def ned(one, other):
    return Levenshtein.normalized_distance(one, other)


def sounds(segments, tones=True):
    found = [x for item in segments.split() for x in item.rpartition("/")[2].split(".")]
    return [x for x in found if x not in "+_" and (tones or x[0] not in "⁰¹²³⁴⁵⁶⁷⁸⁹")]


def rows_of(file, delimiter=","):
    with open(file, encoding="utf-8", newline="") as stream:
        quoting = csv.QUOTE_MINIMAL if delimiter == "," else csv.QUOTE_NONE
        return list(csv.DictReader(stream, delimiter=delimiter, quoting=quoting))


def judgments(path):
    """The set, language and segments of each."""
    if path.suffix == ".tsv":
        for row in rows_of(path, "\t"):
            for name, part in zip(row["COGIDS"].split(), row["TOKENS"].split("+"), strict=False):
                yield name, row["DOCULECT"], part
        return
    forms = {row["ID"]: row for row in rows_of(path / "cldf" / "forms.csv")}
    for row in rows_of(path / "cldf" / "cognates.csv"):
        form = forms[row["Form_ID"]]
        yield row["Cognateset_ID"], form["Language_ID"], form["Segments"]


def scored_sets(name):
    """Those with the proto-language and two reflexes: its form, and the first of each language."""
    path, proto = FAMILIES[name]
    sets = defaultdict(dict)
    for cognateset, language, segments in judgments(DATA / path):
        sets[cognateset].setdefault(language, segments)
    return {k: (x.pop(proto), x) for k, x in sets.items() if proto in x and len(x) > 2 and k != "0"}


def medoid(reflexes):
    words = [sounds(word, tones=False) for word in reflexes.values()]
    return min(words, key=lambda word: sum(ned(word, other) for other in words))


def is_held_out(cognateset):
    return int(cognateset) % 3 == 0


def without_held_out(name, folder):
    """A copy of a LingPy file in which the proto-language lacks the morphemes to be predicted."""
    path, proto = FAMILIES[name]
    lines = [HEADER]
    for row in rows_of(DATA / path, "\t"):
        parts = list(zip(row["COGIDS"].split(), row["TOKENS"].split("+"), strict=False))
        parts = [x for x in parts if row["DOCULECT"] != proto or not is_held_out(x[0])]
        if parts:
            tokens = " + ".join(part.strip() for _, part in parts)
            cells = [row["ID"], row["DOCULECT"], row["CONCEPT"], tokens.replace(" ", ""), tokens]
            lines.append("\t".join([*cells, " ".join(k for k, _ in parts)]))
    return written(Path(folder) / f"{name}.tsv", lines)


def for_lingrex(name, folder):
    """A LingPy file of the scored sets that are not held out, with one morpheme in a row."""
    lines = [HEADER]
    for k, (gold, reflexes) in scored_sets(name).items():
        for language, word in {**reflexes, FAMILIES[name][1]: gold}.items():
            if not is_held_out(k):
                form, tokens = "".join(sounds(word)), " ".join(sounds(word))
                lines.append(f"{len(lines)}\t{language}\t{k}\t{form}\t{tokens}\t{k}")
    return written(Path(folder) / "training.tsv", lines)


def written(file, lines):
    file.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return file


def by_lingrex(name, file, sets):
    from lingrex.reconstruct import PatternReconstructor, transform_alignment
    from sklearn.svm import SVC

    logging.disable(logging.CRITICAL)

    def coded(*arguments, **keywords):
        return transform_alignment(*arguments, **keywords, prosody=True, startend=True)

    model = PatternReconstructor(str(file), FAMILIES[name][1], ref="cogids", fuzzy=True)
    model.fit(clf=SVC(kernel="linear"), onehot=True, func=coded)
    return {
        k: model.predict(list(map(sounds, reflexes.values())), list(reflexes), onehot=True)
        for k, (_, reflexes) in sets.items()
    }


def by_command(source, language_id, *options):
    """The best form of each set in this language, with its probability, from protoforms.csv."""
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "result"
        run_process([*CLDFBENCH, "asr.protoforms", source, *options, "--output", output])
        return {
            row["Cognateset_ID"]: (row["Segments"], float(row["Probability"] or 1))
            for row in rows_of(output / "protoforms.csv")
            if row["Language_ID"] == language_id and row["Rank"] == "1"
        }


def compared(found, sets, tones):
    """For each set, the distance of the best form and its probability. A missing form counts 1."""
    best = [(found.get(k, ("", 0.0)), gold) for k, (gold, _) in sets.items()]
    return np.array([(ned(sounds(x, tones), sounds(gold, tones)), p) for (x, p), gold in best])


def print_scores(header, rows, scores):
    means = np.mean([row[2:] for row in rows], axis=0)
    cells = [[*row[:2], *(f"{x:.3f}" for x in row[2:])] for row in [*rows, ["Mean", "", *means]]]
    print_table(["Data", "Sets", *header, "NED", "Exact", "Mean probability"], cells)
    # Each family weighs the same, or Romance would be all that counts.
    weight = np.concatenate([np.full(len(x), 1 / len(x)) for x in scores])
    distance, stated = np.concatenate(scores).T
    bins, lines = np.digitize(stated, BINS) - 1, []
    for at in np.unique(bins):
        own = bins == at
        means = (np.average(x[own], weights=weight[own]) for x in (stated, distance == 0))
        lines.append([f"from {BINS[at]}", own.sum(), *(f"{x:.2f}" for x in means)])
    print()
    print_table(["Probability", "Forms", "Mean probability", "Exact"], lines)


def summed_up(scores):
    return scores[:, 0].mean(), (scores[:, 0] == 0).mean(), scores[:, 1].mean()


def daughters(names):
    rows, scores = [], []
    for name in names or FAMILIES:
        (path, proto), sets = FAMILIES[name], scored_sets(name)
        baseline = np.mean([ned(medoid(x), sounds(gold, False)) for gold, x in sets.values()])
        scores.append(compared(by_command(DATA / path, "root", "--gold", proto), sets, False))
        rows.append([name, len(sets), baseline, *summed_up(scores[-1])])
    print_scores(["Medoid NED"], rows, scores)


def held_out_sets(name):
    return {k: x for k, x in scored_sets(name).items() if is_held_out(k)}


def learned(names):
    rows, scores = [], []
    for name in names or LINGPY_FILES:
        proto, sets = FAMILIES[name][1], held_out_sets(name)
        with tempfile.TemporaryDirectory() as folder:
            file = without_held_out(name, folder)
            found = by_command(file, proto, "--learn-from", proto)
        scores.append(compared(found, sets, True))
        rows.append([name, len(sets), *summed_up(scores[-1])])
    print_scores([], rows, scores)


def simulated(seeds):
    """A change is found if its branch, its sounds and its context are all right."""
    from sound_laws import NEWICK, family, found_changes

    import cldfasr

    counts = np.zeros(3, int)
    for seed in range(int(seeds[0]) if seeds else 30):
        rows, laws = family(seed)
        found = found_changes(cldfasr.protoforms(rows, NEWICK, "sankoff", gold="Proto"))
        true = {(tips, *law) for tips, law in laws.items()}
        counts += len(true), len(true & found), len(found - true)
    print_table(["Changes", "Found", "Listed and not simulated"], [counts])


def timed(*functions):
    """Their least wall times. They take turns, so that a slow spell of the machine meets all."""
    rounds = []
    while len(rounds) < 7 and np.sum(rounds) < 20:
        rounds.append([best_time(function, 1) for function in functions])
    return np.min(rounds, axis=0)


def lingrex_alone(name, training):
    by_lingrex(name, training, held_out_sets(name))


def speed(names):
    """cldfasr gets all sets and makes its whole result. lingrex gets the sets that are scored."""
    import cldfasr

    rows = []
    for name in (x for x in names or LINGPY_FILES if x != "abvd"):
        proto, sets = FAMILIES[name][1], held_out_sets(name)
        with tempfile.TemporaryDirectory() as folder:
            file, training = without_held_out(name, folder), for_lingrex(name, folder)
            found, ours = {}, partial(cldfasr.protoforms, file, learn_from=proto)
            theirs = partial(by_lingrex, name, training, sets)
            peer, *own = timed(lambda: found.update(theirs()), ours, partial(ours, workers=1))  # noqa: B023
            script = f"import protoforms; protoforms.lingrex_alone({name!r}, {str(training)!r})"
            script = (
                f"import sys; sys.path.append({str(Path(__file__).resolve().parent)!r}); {script}"
            )
            options = "--learn-from", proto, "--output", Path(folder) / "result"
            commands = (
                [sys.executable, "-c", script],
                [*CLDFBENCH, "asr.protoforms", file, *options],
            )
            started = [run_process(words)[0] for words in commands]
        scores = compared({k: (" ".join(x), 1) for k, x in found.items()}, sets, True)
        times = [f"{peer:.2f}", *(f"{x:.2f} ({peer / x:.1f}x)" for x in own), f"{started[0]:.1f}"]
        times.append(f"{started[1]:.1f} ({started[0] / started[1]:.1f}x)")
        rows.append([name, f"{summed_up(scores)[0]:.3f}", *times])
    header = ["lingrex, s", "The function", "On one core", "A lingrex script", "The command"]
    print_table(["Data", "lingrex NED", *header], rows)
    if "abvd" in names or not names:
        with tempfile.TemporaryDirectory() as folder:
            command = [*CLDFBENCH, "asr.protoforms", DATA / "abvd", "--output", f"{folder}/result"]
            print("\nAll of ABVD: {:.0f} s, {:.0f} MB".format(*run_process(command)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=["daughters", "learned", "simulated", "speed"])
    parser.add_argument("datasets", nargs="*", help="only these, for a short run")
    args = parser.parse_args()
    globals()[args.task](args.datasets)
