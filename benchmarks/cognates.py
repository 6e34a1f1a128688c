"""Cognate detection against expert sets: B-cubed F and CPU time, beside LingPy's SCA and LexStat.

Run as `python benchmarks/cognates.py`. LexStat takes most of the time; `--no-lexstat` skips it.
"""

import random
import sys
import time

import numpy as np
from measure import DATA, print_table

from cldfasr._util.quiet_lingpy import lingpy
from cldfasr.distances.detection import with_detected_cognates
from cldfasr.lexicon.load import load_lexicon
from cldfasr.lexicon.selection import proto_languages
from cldfasr.sounds.lists import transcribe

LANGUAGES = 12  # of each dataset, as LexStat's time grows with their square
DATASETS = {
    "Polynesian": ("lexibank/walworthpolynesian", "Austronesian"),
    "Alor-Pantar": ("lexibank/robinsonap", "Alor-Pantar"),
    "ABVD": ("abvd", "Austronesian"),
    "IELex": ("ielex", "Indo-European"),
}
THRESHOLDS = [-0.3, -0.2, -0.1, 0.0, 0.1, 0.2]
LINGPY_THRESHOLDS = {"sca": 0.45, "lexstat": 0.6}  # the usual ones for UPGMA


def sample(folder):
    """The forms of some attested languages that have one expert set and one readable word."""
    lexicon = load_lexicon(DATA / folder)
    ids = sorted(set(lexicon.language_ids) - set(proto_languages(lexicon)))
    lexicon = lexicon.with_languages(random.Random(0).sample(ids, LANGUAGES))
    is_single = np.array([len(words) == 1 for words in transcribe(lexicon, "ipa").words])
    sets = np.bincount(lexicon.judgments.form, minlength=len(lexicon.forms))
    lexicon = lexicon.with_forms(is_single & (sets == 1))
    return lexicon.with_forms(np.array([bool(tokens) for tokens in segments(lexicon)]))


def segments(lexicon):
    for form, given in zip(lexicon.forms.form, lexicon.forms.segments, strict=True):
        try:
            tokens = given.split() or lingpy.ipa2tokens(form.lower().replace(" ", "_"))
            lingpy.tokens2class(tokens, "sca")
        except (ValueError, IndexError):
            tokens = []
        yield tokens


def sets_of(lexicon):
    return lexicon.judgments.cognateset[np.argsort(lexicon.judgments.form)]


def b_cubed(lexicon, found):
    def sizes(*columns):
        keys = [repr(key) for key in zip(lexicon.forms.concept, *columns, strict=True)]
        _, group, counts = np.unique(keys, return_inverse=True, return_counts=True)
        return counts[group]

    expert = sets_of(lexicon)
    both = sizes(expert, found)
    precision, recall = (both / sizes(found)).mean(), (both / sizes(expert)).mean()
    return 2 * precision * recall / (precision + recall)


def by_pmi(lexicon, threshold=0.0):
    ids = lexicon.language_ids
    return sets_of(with_detected_cognates(lexicon, ids, None, "ipa", 1, threshold)[0])


def by_lingpy(lexicon, method):
    random.seed(0)
    forms = lexicon.forms
    cells = zip(forms.language, forms.concept, segments(lexicon), strict=True)
    rows = [[f"L{language}", f"C{concept}", tokens] for language, concept, tokens in cells]
    words = lingpy.LexStat(dict(enumerate([["doculect", "concept", "tokens"], *rows])))
    if method == "lexstat":
        words.get_scorer(runs=1000)
    words.cluster(method=method, threshold=LINGPY_THRESHOLDS[method], ref="found")
    return [words[row, "found"] for row in range(1, len(rows) + 1)]


def timed_row(name, detect, lexicons):
    scores, seconds = [], 0.0
    for lexicon in lexicons:
        start = time.process_time()
        found = detect(lexicon)
        seconds += time.process_time() - start
        scores.append(b_cubed(lexicon, found))
    return [name, *(f"{f:.3f}" for f in [*scores, np.mean(scores)]), f"{seconds:.1f} s"]


def learned_row(lexicons):
    """Each dataset with the threshold that is best on the other families."""
    scores = np.array([[b_cubed(x, by_pmi(x, t)) for t in THRESHOLDS] for x in lexicons])
    families = np.array([family for _, family in DATASETS.values()])
    best = [scores[families != family].mean(axis=0).argmax() for family in families]
    held_out = scores[np.arange(len(best)), best]
    cells = [f"{f:.3f} ({THRESHOLDS[at]})" for f, at in zip(held_out, best, strict=True)]
    return ["PMI, threshold learned on other families", *cells, f"{held_out.mean():.3f}", ""]


def main():
    lexicons = [sample(folder) for folder, _ in DATASETS.values()]
    learned = learned_row(lexicons)  # first, so that compiling is not timed
    rows = [timed_row("PMI", by_pmi, lexicons), learned]
    rows.append(timed_row("LingPy's SCA", lambda x: by_lingpy(x, "sca"), lexicons))
    if "--no-lexstat" not in sys.argv:
        rows.append(timed_row("LingPy's LexStat", lambda x: by_lingpy(x, "lexstat"), lexicons))
    print_table(["Method", *DATASETS, "Mean", "CPU time"], rows)


if __name__ == "__main__":
    main()
