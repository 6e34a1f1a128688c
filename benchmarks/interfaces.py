"""Every command, function and LingPy class on small, usual and large input, with peak memory.

Each runs in a process of its own, so the times include start-up, but not the first compilation.
"""

import sys
import tempfile
from pathlib import Path

from measure import CLDFBENCH, DATA, print_table, run_process

import cldfasr
from cldfasr.lexicon.load import load_lexicon

LARGE_LISTS = 1000
# For reconstruction: the wordlist, its gold language and its tree. For distances: the wordlist.
CODED = {
    "small": (cldfasr.EXAMPLE, "Latin", None),
    "usual": (DATA / "ielex", "Proto-Indo-European", DATA / "ielex/summary.nwk"),
    "large": (DATA / "abvd", "280", DATA / "abvd/summary.nwk"),
}
SPOKEN = {
    "small": cldfasr.EXAMPLE,
    "usual": DATA / "lexibank/walworthpolynesian",
    "large": DATA / "asjp",
}


def as_lingpy_file(source, path, most_languages=None):
    """LingPy's classes take files of its own."""
    lexicon = load_lexicon(source)
    lexicon = lexicon.with_languages(lexicon.language_ids[:most_languages])
    forms, numbers = lexicon.forms, {}
    cogid = {
        row: numbers.setdefault(name, len(numbers) + 1)
        for row, name in zip(lexicon.judgments.form, lexicon.judgments.cognateset, strict=True)
    }
    lines = ["ID\tDOCULECT\tCONCEPT\tIPA\tTOKENS\tCOGID"]
    for row in range(len(forms)):
        ids = lexicon.languages[forms.language[row]].id, lexicon.concepts[forms.concept[row]].id
        word = " ".join(forms.form[row].split()), forms.segments[row]
        lines.append("\t".join(map(str, [row + 1, *ids, *word, cogid.get(row, 0)])))
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


def calls(size, folder):
    """Words for a command, or Python code. Later ones read what earlier ones wrote."""
    coded, gold, tree = CODED[size]
    lists = as_lingpy_file(SPOKEN[size], folder / "lists.tsv", LARGE_LISTS)
    words = as_lingpy_file(coded, folder / "words.tsv")
    language = load_lexicon(lists).language_ids[1]
    options = ["--gold", gold, *(["--tree", tree] if tree else [])]
    keywords = f"gold={gold!r}, tree={tree and str(tree)!r}"
    history, distances, joined = (folder / name for name in ("history", "distances", "tree"))
    concept = load_lexicon(coded).concepts[0].id
    return {
        "`asr.check`": ["asr.check", coded, *options[2:]],
        "`asr.reconstruct`": ["asr.reconstruct", coded, *options, "--output", history],
        "`asr.reconstruct --method ml`": [
            "asr.reconstruct",
            coded,
            *options,
            "--method",
            "ml",
            "--output",
            folder / "ml",
        ],
        "`reconstruct()`": f"reconstruct({str(coded)!r}, {keywords})",
        "`ASR.reconstruct()`": f"ASR({str(words)!r}).reconstruct({keywords})",
        "`asr.evaluate`": ["asr.evaluate", coded, *options],
        "`asr.export`": ["asr.export", coded, "--output", folder / "export"],
        "`asr.phylogeny --write-only`": [
            "asr.phylogeny",
            coded,
            "--write-only",
            "--output",
            folder / "mb",
        ],
        "`asr.report`": ["asr.report", history],
        "`asr.plot concept`": [
            "asr.plot",
            "concept",
            history,
            "--concept",
            concept,
            "--output",
            folder / "a.pdf",
        ],
        "`asr.distances`": ["asr.distances", lists, "--output", distances],
        "`compute_distances()`": f"compute_distances({str(lists)!r})",
        "`PMI.compute_distances()`": f"PMI({str(lists)!r}).compute_distances()",
        "`asr.pmi`": ["asr.pmi", lists, "--output", folder / "pmi.json"],
        "`asr.tree`": ["asr.tree", lists, "--output", joined],
        "`infer_tree()`": f"infer_tree({str(lists)!r})",
        "`asr.compare`": ["asr.compare", joined, "--classification", joined / "tree.nwk"],
        "`asr.lookup`": ["asr.lookup", distances, language],
    }


def cost(call):
    python = [sys.executable, "-c", f"import cldfasr; cldfasr.{call}"]
    seconds, memory = run_process(python if isinstance(call, str) else [*CLDFBENCH, *call])
    return f"{seconds:.1f} s, {memory:,.0f} MB"


def main():
    table = {"`cldfbench -h`": [cost(["-h"]), "", ""]}
    for size in ["small", *CODED]:  # The first round compiles.
        with tempfile.TemporaryDirectory() as folder:
            costs = {name: cost(call) for name, call in calls(size, Path(folder)).items()}
        for name, figure in costs.items():
            table[name] = [*(table[name] if size != "small" else []), figure]
    print_table(
        ["Interface", "Small", "Usual", "Large"], [[name, *row] for name, row in table.items()]
    )


if __name__ == "__main__":
    main()
