"""What a wordlist and its trees hold, before a long run."""

from dataclasses import dataclass

import numpy as np

from cldfasr._util.errors import some
from cldfasr._util.terminal import aligned
from cldfasr.characters.cognates import cognate_characters
from cldfasr.characters.matrix import Characters
from cldfasr.lexicon.model import Lexicon
from cldfasr.lexicon.selection import Selected
from cldfasr.phylogeny.inference import WordsOnTrees
from cldfasr.trees.ancestors import first_split

_SHOWN_CONCEPTS, _SHOWN_WORDS = 3, 3


@dataclass(frozen=True)
class Check:
    coverage: dict[str, float]  # by language ID: the share of the concepts that it has
    synonym_share: float  # of the filled cells, those with several forms
    singletons: int  # classes found in one language only
    on_tree: list[str] | None  # the IDs of the languages that the tree has
    lines: list[str]

    def __str__(self) -> str:
        return "\n".join(self.lines)

    @classmethod
    def of(cls, selected: Selected, data: WordsOnTrees | None = None) -> "Check":
        lexicon, usable = selected.used, selected.ids
        forms, characters = lexicon.forms, cognate_characters(lexicon)
        counts = np.zeros((len(lexicon.concepts), len(usable)), dtype=int)
        np.add.at(counts, (forms.concept, forms.language), 1)
        filled = characters.known if len(lexicon.judgments) else counts > 0
        shares = filled.sum(axis=0) / max(len(filled), 1)
        synonyms = float((counts > 1).sum() / max((counts > 0).sum(), 1))
        singletons = int((np.bincount(characters.pair_class) == 1).sum())
        lines = [
            f"{lexicon.origin.name}: {len(usable):,} languages, "
            f"{len(lexicon.concepts):,} concepts, {len(forms):,} forms, "
            f"of which {forms.loan.sum():,} are flagged as loans",
            *(f"  {note}" for note in selected.notes),
            *_preview(lexicon),
            *_coverage_lines(lexicon, filled, shares),
            f"Synonyms: {synonyms:.0%} of the filled cells have several forms, "
            f"up to {counts.max(initial=0)}",
            *_cognate_lines(lexicon, characters, singletons),
            *(_tree_lines(data, selected) if data else ()),
        ]
        coverage = dict(zip(usable, shares.tolist(), strict=True))
        return cls(
            coverage, synonyms, singletons, data.lexicon.language_ids if data else None, lines
        )


def _preview(lexicon: Lexicon) -> list[str]:
    """The first languages' words for the first concepts, as they were understood."""
    forms, judgments = lexicon.forms, lexicon.judgments
    concepts = np.unique(forms.concept)[:_SHOWN_CONCEPTS]
    rows = [["Language", "Concept", "Form", "Sets", "Loan"]]
    for concept in concepts.tolist():
        own = np.flatnonzero(forms.concept == concept)
        for row in own[np.argsort(forms.language[own], kind="stable")][:_SHOWN_WORDS]:
            sets = ", ".join(judgments.cognateset[judgments.form == row])
            names = lexicon.languages[forms.language[row]].name, lexicon.concepts[concept].name
            rows.append(
                [
                    *(text[:30] for text in (*names, forms.form[row], sets)),
                    "yes" * int(forms.loan[row]),
                ]
            )
    return [
        f"Languages: {some(language.name for language in lexicon.languages)}",
        f"Concepts: {some(concept.name for concept in lexicon.concepts)}",
        "The first words were read as:",
        *aligned(rows),
    ]


def _tree_lines(data: WordsOnTrees, selected: Selected) -> list[str]:
    tree, count = data.forest.summary, len(data.forest.languages)
    named = [data.nodes[v].name for v in tree.inner[::-1] if data.nodes[v].is_named]
    return [
        f"Trees: {len(data.forest.sample):,}, with {count:,} of {len(selected.ids):,} languages",
        *(f"  {note}" for note in data.notes if note not in selected.notes),
        f"  The root's first split: {first_split(tree, data.nodes)}",
        *([f"  Named ancestors: {some(named, 20)}"] if named else []),
    ]


def _coverage_lines(lexicon: Lexicon, filled: np.ndarray, shares: np.ndarray) -> list[str]:
    what = "a coded form" if len(lexicon.judgments) else "a form"
    lines = [f"Coverage: {filled.sum() / max(filled.size, 1):.0%} of the cells have {what}"]
    if short := [i for i in np.argsort(shares, kind="stable") if shares[i] < 0.5]:
        names = (f"{lexicon.languages[i].name} ({shares[i]:.0%})" for i in short)
        lines.append(f"  Languages with under half of the concepts ({len(short)}): {some(names)}")
    if rare := [lexicon.concepts[i].name for i in np.flatnonzero(filled.sum(axis=1) < 2)]:
        lines.append(f"  Concepts in fewer than two languages ({len(rare)}): {some(rare)}")
    return lines


def _cognate_lines(lexicon: Lexicon, characters: Characters, singletons: int) -> list[str]:
    if not characters.class_count:
        return ["Cognates: none are coded"]
    sets = np.bincount(lexicon.judgments.form, minlength=len(lexicon.forms))
    return [
        f"Cognates: {characters.class_count:,} classes, of which {singletons:,} are singletons; "
        f"up to {np.diff(characters.class_start).max()} in a concept",
        f"  Forms without a set: {(sets == 0).sum():,}; in several sets: {(sets > 1).sum():,}; "
        f"doubtful judgments: {lexicon.judgments.doubt.sum():,}",
    ]
