"""Whole commands at the usual size and at ten times that: languages, trees, and lists."""

import csv
import re
import tempfile
from pathlib import Path

import numpy as np
from measure import CLDFBENCH, DATA, print_table, run_process

from cldfasr.lexicon.load import load_lexicon
from cldfasr.sounds.transcription import SOUNDS


def write_rows(path, rows):
    with open(path, "w", newline="", encoding="utf-8") as stream:
        csv.writer(stream).writerows([["Language_ID", "Parameter_ID", "Form", "Cognacy"], *rows])
    return path


def copies_of_abvd(folder, count):
    """Sister families that share their commonest classes, so that classes grow with languages."""
    lexicon, tree = load_lexicon(DATA / "abvd"), (DATA / "abvd/summary.nwk").read_text().strip()
    forms, ids = lexicon.forms, lexicon.language_ids
    rows = [
        [f"{ids[forms.language[row]]}x{copy}", forms.concept[row], forms.form[row], own_set]
        for copy in range(count)
        for row, name in zip(lexicon.judgments.form, lexicon.judgments.cognateset, strict=True)
        for own_set in [name if re.search(r"-[12]$", name) else f"{name}x{copy}"]
    ]
    trees = [re.sub(r"([(,]\d+):", rf"\1x{copy}:", tree.rstrip(";")) for copy in range(count)]
    (folder / f"{count}.nwk").write_text(f"({':1,'.join(trees)}:1);" if count > 1 else trees[0])
    return write_rows(folder / f"{count}.csv", rows), folder / f"{count}.nwk"


def more_asjp(folder, count):
    """ASJP's lists, and dialects of them in which every other word has changed a sound."""
    forms, random = load_lexicon(DATA / "asjp").forms, np.random.default_rng(0)
    real, rows = forms.language.max() + 1, []
    for copy in range(-(-count // real)):
        changes = zip(
            random.random(len(forms)), random.choice(list(SOUNDS), len(forms)), strict=True
        )
        for language, concept, form, (at, sound) in zip(
            forms.language, forms.concept, forms.form, changes, strict=True
        ):
            place = int(2 * at * len(form))
            if copy and place < len(form):
                form = form[:place] + sound + form[place + 1 :]
            if copy * real + language < count:
                rows.append([copy * real + language, concept, form, ""])
    return write_rows(folder / f"lists{count}.csv", rows)


def main(folder):
    def grown(work, sizes, arguments):
        runs = [
            run_process([*CLDFBENCH, *arguments(size), "--output", folder / "out"])
            for size in sizes
        ]
        cells = [
            f"{size:,}: {t:.1f} s, {mb:,.0f} MB" for size, (t, mb) in zip(sizes, runs, strict=True)
        ]
        return [work, *cells, f"{runs[1][0] / runs[0][0]:.1f}", f"{runs[1][1] / runs[0][1]:.1f}"]

    wordlists = {396 * count: copies_of_abvd(folder, count) for count in (1, 10)}
    gray = [DATA / "abvd", "--tree", DATA / "phlorest/gray_et_al2009", "--max-trees"]
    run_process([*CLDFBENCH, "asr.reconstruct", "--example", "--output", folder / "out"])
    rows = [
        grown(
            "`asr.reconstruct`, languages",
            list(wordlists),
            lambda n: ["asr.reconstruct", wordlists[n][0], "--tree", wordlists[n][1]],
        ),
        grown("`asr.reconstruct`, trees", [100, 1000], lambda n: ["asr.reconstruct", *gray, n]),
        grown("`asr.tree`, lists", [2000, 20_000], lambda n: ["asr.tree", more_asjp(folder, n)]),
    ]
    print_table(["Command", "Usual", "Ten times", "Time ratio", "Memory ratio"], rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
