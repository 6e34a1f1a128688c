"""The tree sampler: its speed beside MrBayes and BEAST 2, and whether it is right.

python benchmarks/sampler.py [speed|agreement|gaps|large|validity ...] [--scale 0.1] [--work FOLDER]

`--scale` shortens all runs of fixed length. With `--work`, the peers' runs are kept and used again.
Times are CPU times, with start-up and burn-in.
"""

import argparse
import json
import math
import os
import shutil
import string
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from measure import CLDFBENCH, DATA, print_table

import cldfasr
from cldfasr.characters.cognates import cognate_characters
from cldfasr.characters.exports import safe_names
from cldfasr.lexicon.load import load_lexicon
from cldfasr.lexicon.selection import Selection
from cldfasr.phylogeny import mrbayes
from cldfasr.phylogeny.convergence import effective_size
from cldfasr.phylogeny.posterior import MODEL, Sampling
from cldfasr.phylogeny.priors import Priors
from cldfasr.phylogeny.sampler.plan import WARM_UP, Plan
from cldfasr.trees.clades import clade_keys

# The folder, the gold language, and the steps of each run: ours, MrBayes's and BEAST's.
DATASETS = {
    "BCD": ("bcd", "OldChinese", 700_000, 2_500_000, 4_000_000),
    "dravlex": ("lexibank/dravlex", None, 600_000, 8_000_000, 4_000_000),
    "IELex": ("ielex", "Proto-Indo-European", 600_000, 160_000, 600_000),
}
# With the languages to leave out: ancient ones, and those with many gaps.
WHOLE_LISTS = {
    "bcd": "OldChinese",
    "lexibank/dravlex": "Kuwi,Ollari_Gadba,Parji",
    "lexibank/dunnaslian": None,
    "lexibank/walworthpolynesian": None,
}
GLOTTOLOG = DATA / "glottolog" / "classification.nex"


def timed(words, folder):
    """CPU seconds, wall seconds and peak MB of a command, unless it has run in this folder."""
    if not (record := folder / "times.json").exists():
        folder.mkdir(parents=True, exist_ok=True)
        timer = ["/usr/bin/time", "-f", "[%U, %S, %e, %M]", "-o", folder / "times"]
        done = subprocess.run([*timer, *map(str, words)], cwd=folder, capture_output=True)
        assert not done.returncode, done.stderr.decode()
        (folder / "times").rename(record)
    user, system, wall, memory = json.loads(record.read_text())
    return user + system, wall, memory / 1024


def phylogeny(path, gold, *options):
    words = [*CLDFBENCH, "asr.phylogeny", DATA / path, "--output", "out", *options]
    return words + ["--gold", gold] * bool(gold)


def traces(*files):
    """For each name, runs by samples, without the first quarter."""
    rows = [[x.split() for x in f.read_text().splitlines() if x[0] not in "#["] for f in files]
    values = np.array([own[1 + len(own) // 4 :] for own in rows], float).transpose(2, 0, 1)
    # The engines take the prior's density over different variables.
    return {name: x for name, x in zip(rows[0][0][1:], values[1:], strict=True) if name != "LnPr"}


def ours(name, work, scale):
    path, gold, steps, *_ = DATASETS[name]
    shutil.rmtree(folder := work / f"{name}-native", ignore_errors=True)
    seconds = timed(phylogeny(path, gold, "--generations", int(steps * scale)), folder)[0]
    return traces(*sorted(folder.glob("out/chains/run*.log"))), seconds


def by_mrbayes(name, work, scale, mended=None):
    """With one chain a run: heated ones give no samples."""
    path, gold, _, steps, _ = DATASETS[name]
    folder = work / f"{name}-{'mended' if mended else 'mrbayes'}"
    if not folder.exists():
        options = {"generations": int(steps * scale), "chains": 1}
        cldfasr.sample_trees(DATA / path, folder, gold=gold, write_only=True, **options)
        if mended:
            model = folder / "mrbayes" / MODEL
            model.write_text(model.read_text().replace("lset ", partition(coded(name)) + "lset "))
    seconds = timed([mended or "mb", mrbayes.SCRIPT], folder / "mrbayes")[0]
    for file in folder.glob("mrbayes/*.p"):  # Parameters that partitions share have this suffix.
        file.write_text(file.read_text().replace("{all}", ""))
    return traces(*sorted(folder.glob("mrbayes/*.p"))), seconds


def partition(characters):
    """MrBayes's commands for a partition by the languages that are missing."""
    kinds = np.unique(characters.binary_matrix() < 0, axis=1, return_inverse=True)[1]
    sets = [" ".join(map(str, np.flatnonzero(kinds == x) + 1)) for x in np.unique(kinds)]
    return f"partition gaps = {len(sets)}: {', '.join(sets)};\nset partition=gaps;\n"


def by_beast(name, work, scale):
    characters, steps = coded(name), int(DATASETS[name][4] * scale)
    rows = zip(safe_names(characters.languages), characters.binary_matrix(), strict=True)
    line = '<sequence taxon="{}" totalcount="2" value="0{}"/>'
    sequences = "\n".join(line.format(id, "".join("01?"[x] for x in row)) for id, row in rows)
    sizes = {"steps": steps, "every": steps // 2000, "branches": 2 * len(characters.languages) - 2}
    template = string.Template(Path(__file__).with_name("beast.xml").read_text())
    (folder := work / f"{name}-beast").mkdir(exist_ok=True)
    (folder / "run.xml").write_text(template.substitute(sequences=sequences, **sizes))
    words = ["beast2-mcmc", "-beagle", "-beagle_SSE", "-overwrite", "-seed", 1, "run.xml"]
    seconds = timed(words, folder)[0]
    return traces(folder / "trace.log"), seconds


def coded(name):
    path, gold, *_ = DATASETS[name]
    return cognate_characters(Selection().of(load_lexicon(DATA / path), gold).used)


def speed(work, scale):
    rows = []
    for name in DATASETS:
        rates = []
        for engine, run in [("cldfasr", ours), ("MrBayes", by_mrbayes), ("BEAST 2", by_beast)]:
            found, seconds = run(name, work, scale)
            ess, slowest = min((sum(map(effective_size, x)), key) for key, x in found.items())
            rates.append(ess / seconds)
            figures = f"{seconds:.0f}", f"{ess:.0f} ({slowest})", f"{rates[-1]:.3g}"
            rows.append([name, engine, *figures, f"{rates[0] / rates[-1]:.0f}"])
    print_table(["Data", "Program", "CPU s", "Least ESS", "ESS a second", "Ours / this"], rows)


def own_runs(characters, cycles, as_mrbayes=False):
    """The traces and clades of two runs."""
    plan = Plan.of(characters, Priors([], {}), Sampling(as_mrbayes=as_mrbayes))
    chains = plan.chains(np.ones((len(characters.languages),) * 2))
    runs = [plan.advanced(range(-WARM_UP, cycles), chain)[1] for chain in chains]
    runs = [run[len(run) // 10 :] for run in runs]
    return plan.recorder.traces(runs), plan.recorder.clades(np.concatenate(runs))


def support_gaps(one, other):
    """For each clade. Each sample is trees by the keys of their clades."""
    clades = np.unique(np.append(one, other))
    shares = [
        np.bincount(np.searchsorted(clades, x.ravel()), None, len(clades)) / len(x)
        for x in (one, other)
    ]
    return np.abs(shares[0] - shares[1])


def agreement(work, scale):
    """Of the defaults with MrBayes, of `--as-mrbayes` with it, and of the defaults with a MrBayes
    that was built with mrbayes_missing.sed, if MENDED_MRBAYES names one."""
    rows, mended = [], os.environ.get("MENDED_MRBAYES")
    pairs = [("BCD", False, None), ("dravlex", False, None), ("dravlex", True, None)]
    for name, as_mrbayes, program in pairs + [("dravlex", False, mended)] * bool(mended):
        theirs, characters = by_mrbayes(name, work, scale, program)[0], coded(name)
        language_of = dict(zip(safe_names(characters.languages), characters.languages, strict=True))
        folder = work / f"{name}-{'mended' if program else 'mrbayes'}" / "mrbayes"
        found = mrbayes.read_posterior(folder, Sampling(), language_of)
        own, own_clades = own_runs(characters, int(8000 * scale), as_mrbayes)
        scores = {}
        for key in own.keys() & theirs.keys() - {"LnL"}:
            error = math.sqrt(
                sum(x.var() / sum(map(effective_size, x)) for x in (own[key], theirs[key]))
            )
            scores[key] = abs(own[key].mean() - theirs[key].mean()) / error
        clades = np.array([clade_keys(tree)[tree.inner[:-1]] for tree in found.trees])
        worst, gap = max(scores, key=scores.get), support_gaps(own_clades, clades).max()
        engines = "--as-mrbayes" if as_mrbayes else "default", "mended" if program else "3.2.7"
        figures = f"{gap:.3f}", f"{scores[worst]:.1f} ({worst})"
        rows.append([name, *engines, *figures, f"{found.convergence.split_deviation:.4f}"])
    header = ["Greatest gap in support", "In a mean, standard errors", "MrBayes's split deviation"]
    print_table(["Data", "Ours", "MrBayes", *header], rows)


def gaps(_, scale):
    """Three languages lose 40% of their concepts, as in dravlex. Which correction then comes
    nearer to the trees of the whole list?"""
    rows, rng, cycles = [], np.random.default_rng(0), int(1500 * scale)
    for path, without in WHOLE_LISTS.items():
        lexicon = Selection(exclude_languages=without).of(load_lexicon(DATA / path), None).used
        whole, clades = own_runs(cognate_characters(lexicon), cycles)
        found = []
        for _ in range(4):
            is_lost = rng.random((len(lexicon.languages), len(lexicon.concepts))) < 0.4
            is_lost[rng.permutation(len(is_lost))[3:]] = False
            part = lexicon.with_forms(~is_lost[lexicon.forms.language, lexicon.forms.concept])
            runs = [own_runs(cognate_characters(part), cycles, x) for x in (False, True)]
            length = [own["TL"].mean() / whole["TL"].mean() - 1 for own, _ in runs]
            found.append([*(support_gaps(x, clades).sum() / 2 for _, x in runs), *length])
        rows.append([path, *(f"{x:.3f}" for x in np.mean(found, axis=0))])
    header = ["Clades changed", "With --as-mrbayes", "Change in TL", "With --as-mrbayes"]
    print_table(["Data", *header], rows)


def large(work, _):
    """Until they converge. No gold language takes part in the trees that it scores."""
    rows = []
    ancient = {"112": "Roman", "302": "North Germanic", "105": "Indic"}  # with their descendants
    without = ["--exclude-languages", ",".join(ancient)]
    for name, path, golds, options in [
        ("IE-CoR, dated", "lexibank/iecor", {}, []),
        ("IE-CoR, without Latin, Old Icelandic, Vedic", "lexibank/iecor", ancient, without),
        ("ABVD, Glottolog's clades", "abvd", {"280": "root"}, ["--constraints", GLOTTOLOG]),
    ]:
        folder = work / f"large-{len(rows)}"
        cpu, wall, memory = timed(phylogeny(path, None, *options), folder)
        result = cldfasr.load(folder / "out")
        scored = [
            cldfasr.reconstruct(DATA / path, folder / "out", gold=gold, node=node)
            for gold, node in golds.items()
        ]
        f = ", ".join(f"{x.evaluation.f_score:.3f}" for x in scored)
        tests, root = result.convergence, "{:.4g} ({:.4g} to {:.4g})".format(*result.ages["root"])
        figures = f"{tests.least_ess[0]:.0f}", f"{tests.split_deviation:.4f}", root, f
        rows.append([name, tests.converged, *(f"{x:.0f}" for x in (cpu, wall, memory)), *figures])
    header = ["Converged", "CPU s", "Wall s", "MB", "Least ESS", "Split deviation", "Root", "F"]
    print_table(["Data", *header], rows)


def validity(_, scale):
    from dated_trees import CASES, MOVES, calibration, drifts

    rows = []
    for name, known in CASES.items():
        for classes in (0, 20):
            found = drifts(known, MOVES, int(4000 * scale), classes, rounds=400)
            scores = [f"{np.abs(scores).max():.1f}" for scores, _ in found.values()]
            rows.append([name, 2 * classes, *scores])
    print("The greatest drift of 31 figures under each move, in standard errors:")
    print_table(["Prior", "Classes", *MOVES], rows)
    ranks, clades = calibration(CASES["dated tips and clades"], int(400 * scale), 40, 600)
    rows = [
        [f"root in the {x:.0%} interval", len(ranks), x, f"{np.mean(abs(ranks - 0.5) < x / 2):.3f}"]
        for x in (0.5, 0.95)
    ]
    for low, high in [(0, 0.05), (0.05, 0.5), (0.5, 0.95), (0.95, 1)]:
        own = clades[(low < clades[:, 0]) & (clades[:, 0] <= high)]
        rows.append([f"clades of support {low} to {high}", len(own), *own.mean(axis=0).round(3)])
    print_table(["Simulated truth", "Cases", "Expected", "Found"], rows)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (speed, agreement, gaps, large, validity)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--scale", type=float, default=1.0)
    parser.add_argument("--work", type=Path)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        (work := (args.work or Path(temporary)).resolve()).mkdir(exist_ok=True)
        for part in args.parts:
            parts[part](work, args.scale)
