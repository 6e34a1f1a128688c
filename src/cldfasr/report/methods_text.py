"""A run in prose, with its references, for the methods section of a paper."""

from collections.abc import Mapping
from typing import Any

from cldfasr.distances.detection import DETECTION_METHOD
from cldfasr.distances.methods import MEASURES
from cldfasr.io.provenance import CITATION, Run
from cldfasr.phylogeny.forests import ROOTING_RULES
from cldfasr.phylogeny.methods import TREE_METHODS
from cldfasr.report.history_view import HistoryView
from cldfasr.report.protoform_text import protoform_sentences
from cldfasr.report.references import REFERENCES
from cldfasr.report.tree_view import TreeView
from cldfasr.trees.ancestors import likely_roots

# A run records only the options that differ from their defaults. Those without a sentence, such as
# the name of a sheet, are in the table of settings alone.
_ABOUT_THE_DATA = {
    "clade": "The analysis was restricted to the clade of {}.",
    "exclude_languages": "Of the languages, we left out {}.",
    "exclude_concepts": "Of the concepts, we left out {}.",
    "loans": "Forms marked as loans were left out.",
    "doubtful": "Doubtful cognate judgments were left out.",
    "keep_proto": "Proto-languages in the dataset were treated as attested.",
    "min_items": "A language needed words for at least {} concepts.",
    "min_shared": "Two languages needed at least {} concepts in common.",
}
_ABOUT_THE_METHOD = {
    "ascertainment": "The likelihood was corrected for characters that cannot be observed.",
    "costs": "The costs of changes between classes were set individually.",
    "subfamilies": "Sub-families were those of the dataset’s column ‘{}’.",
}
# What a run decided about its trees is in its notes, which have these phrases.
_ABOUT_THE_TREES = {
    "shares of cognates (MVR)": "Languages were joined by minimum variance reduction "
    "(Gascuel 2000) on their shares of cognates.",
    "the forms and the cognates": "Languages were joined by minimum variance reduction "
    "(Gascuel 2000) on the similarity of their words and their shares of cognates.",
    "keeping the groups of": "The subgroups of an existing classification served as constraints.",
    "keeps the groups of": "The subgroups of an existing classification served as constraints.",
    "whose ages are used": "The ages of ancient languages were taken into account.",
    "by resampling concepts": "The sample was made by resampling the concepts.",
    "a Bayesian sample under a relaxed clock": "The trees were sampled from their posterior "
    "distribution under a relaxed birth-death clock (Jäger & List 2018).",
    "Branch lengths were fitted": "Branch lengths were fitted to the cognate data.",
    **{f"Rooted {rule}": f"The root was placed {rule}." for _, rule in ROOTING_RULES.values()},
}


def methods_text(view: HistoryView | TreeView) -> tuple[str, list[str]]:
    """The paragraph and its references."""
    sentences = _tree(view) if isinstance(view, TreeView) else _reconstruction(view)
    paragraph = " ".join(
        [
            *sentences,
            *_roots(view),
            f"We used cldfasr {view.run.version}, and the results are a CLDF dataset "
            "(Forkel et al. 2018).",
        ]
    )
    credits = [str(origin.properties.get(CITATION, "")) for origin in view.run.origins]
    cited = [text for key, text in REFERENCES.items() if key in paragraph]
    return paragraph, sorted({*cited, *filter(None, credits)})


def settings(view: HistoryView | TreeView) -> list[tuple[str, str, str]]:
    """The name, value and kind of each option that was set, and of each parameter."""
    parameters = view.history.parameters if isinstance(view, HistoryView) else {}
    return [
        (name.replace("_", " "), setting_text(value), kind)
        for kind, values in [("option", view.run.options), ("parameter", parameters)]
        for name, value in values.items()
    ]


def setting_text(value: Any) -> str:
    """
    >>> [setting_text(value) for value in (["a", "b", "c"], False, 2 / 3)]
    ['a, b and c', 'no', '0.66667']
    """
    if isinstance(value, list):
        *first, last = list(map(setting_text, value)) or [""]
        return f"{', '.join(first)} and {last}" if first else last
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:.5g}" if isinstance(value, float) else str(value)


def _reconstruction(view: HistoryView) -> list[str]:
    history, run, characters = view.history, view.run, view.history.characters
    sentences = [
        f"We reconstructed which cognate classes the ancestors of {len(view.tree.tips):,} "
        "languages used for each concept (Jäger & List 2018).",
        f"The data, from ‘{run.origins[0].name}’, comprise {characters.class_count:,} classes for "
        f"{len(characters.coded_characters):,} concepts.",
        *_of_options(_ABOUT_THE_DATA, run),
    ]
    if DETECTION_METHOD in history.lexicon.judgments.method[:1]:
        sentences.append(
            "Cognates were detected automatically, by clustering the PMI scores of aligned words "
            "(Jäger 2013) with average linkage."
        )
    sentences += _trees_used(run, history.tree_count)
    prose = history.method.prose.format(coding=history.method.coding)
    sentences += [
        f"The classes were reconstructed with {prose}.",
        *_of_options(_ABOUT_THE_METHOD, run),
    ]
    if {"gain", "loss"} <= set(history.parameters):
        gain, loss = (setting_text(history.parameters[name]) for name in ("gain", "loss"))
        sentences.append(f"Gains and losses were weighted {gain}:{loss}.")
    sentences += protoform_sentences(view.protoforms)
    if view.scores:
        found, ancestor = view.scores.evaluation, view.nodes[view.scores.node]
        name = (
            ancestor.name
            if ancestor.is_named
            else f"the {ancestor.name[0].lower()}{ancestor.name[1:]}"
        )
        sentences.append(
            f"We held out the dataset’s {view.scores.gold} as a gold standard, and compared our "
            f"reconstruction of {name} with it on {found.concepts:,} concepts. Precision was "
            f"{found.precision:.3f}, recall {found.recall:.3f} and the F-score {found.f_score:.3f} "
            f"(95% bootstrap interval {found.f_interval[0]:.3f}–{found.f_interval[1]:.3f})."
        )
    return sentences


def _trees_used(run: Run, count: int) -> list[str]:
    trees = "a single tree" if count == 1 else f"a sample of {count:,} trees"
    given = setting_text([f"‘{origin.name}’" for origin in run.origins[1:]])
    # A classification is among the origins even where it only names the ancestors.
    is_given = given and not any(note.startswith("No tree was given") for note in run.notes)
    basis = f"based on {given}" if is_given else "inferred from the same data"
    sentences = [f"The analysis ran on {trees}, {basis}."]
    if burnin := run.options.get("burnin"):
        share = f"{100 * burnin:g}%" if burnin < 1 else f"{burnin:,.0f}"
        sentences.append(f"The first {share} of the source’s trees were discarded as burn-in.")
    return sentences + _how_made(run)


def _how_made(run: Run) -> list[str]:
    notes = " ".join(run.notes)
    sentences = [text for phrase, text in _ABOUT_THE_TREES.items() if phrase in notes]
    return sentences + _of_options({"outgroup": "The outgroup, {}, served to place the root."}, run)


def _tree(view: TreeView) -> list[str]:
    measuring, run = view.matrix.measuring, view.run
    measure = MEASURES[measuring.measure]
    sentences = [
        f"We inferred a tree of {len(view.tree.tips):,} languages from their words for "
        f"{len(view.matrix.lexicon.concepts):,} concepts in ‘{run.origins[0].name}’.",
        *_of_options(_ABOUT_THE_DATA, run),
        f"Distances were measured by {measure.prose}.",
    ]
    if measure.has_scores:
        scores = "trained anew" if measuring.own_scores else "the published ones"
        sentences.append(f"The PMI scores were {scores}.")
    sentences += [f"The tree was built by {TREE_METHODS[view.method].prose}.", *_how_made(run)]
    support = "Support values are from {} resamplings of the concepts."
    return sentences + _of_options({"bootstrap": support}, run)


def _roots(view: HistoryView | TreeView) -> list[str]:
    roots = [f"‘{split}’ ({chance:.2f})" for split, chance in likely_roots(view.tree, view.nodes)]
    best = [f"The first split, with its probability, was {root}." for root in roots[:1]]
    return best + [f"The next most probable: {setting_text(roots[1:])}."] * (len(roots) > 1)


def _of_options(sentences: Mapping[str, str], run: Run) -> list[str]:
    return [
        sentence.format(setting_text(run.options[name]))
        for name, sentence in sentences.items()
        if name in run.options
    ]
