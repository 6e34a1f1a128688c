"""What a wordlist and its trees hold, before a long run."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from cldfasr._util.errors import some
from cldfasr.api.evidence import Evidence
from cldfasr.api.options import Options
from cldfasr.characters.matrix import Characters
from cldfasr.lexicon.load import Source, load_lexicon
from cldfasr.lexicon.model import Lexicon
from cldfasr.lexicon.reading import Reading
from cldfasr.lexicon.selection import language_finder, proto_languages
from cldfasr.trees.given import read_given
from cldfasr.trees.source import TreeSpec


@dataclass(frozen=True)
class Check:
    coverage: dict[str, float]  # by language ID: the share of the concepts that it has
    synonym_share: float  # of the filled cells, those with several forms
    singletons: int  # classes found in one language only
    on_tree: list[str] | None  # the IDs of the languages that the tree has
    lines: list[str]

    def __str__(self) -> str:
        return "\n".join(self.lines)


def check(source: Source, tree: TreeSpec | None = None, **options: Any) -> Check:
    """Read and match as `reconstruct` would, and count. Nothing is inferred or written."""
    chosen = Options(**options)
    whole = chosen.of_words(load_lexicon(source, Reading(chosen.ref)))
    protos = set() if chosen.keep_proto else set(proto_languages(whole))
    usable = [id for id in chosen.chosen_languages(whole) if id not in protos]
    lexicon = whole.with_languages(usable)
    forms, characters = lexicon.forms, Characters.of(lexicon)
    counts = np.zeros((len(lexicon.concepts), len(usable)), dtype=int)
    np.add.at(counts, (forms.concept, forms.language), 1)
    filled = characters.known if len(lexicon.judgments) else counts > 0
    shares = filled.sum(axis=0) / max(len(filled), 1)
    synonyms = float((counts > 1).sum() / max((counts > 0).sum(), 1))
    singletons = int((np.bincount(characters.pair_class) == 1).sum())
    lines = [
        f"{whole.origin.name}: {len(usable):,} languages, {len(lexicon.concepts):,} concepts, "
        f"{len(forms):,} forms, of which {forms.loan.sum():,} are flagged as loans",
        *([f"  Proto-languages, not counted: {some(_names(whole, protos))}"] if protos else []),
        *_coverage_lines(lexicon, filled, shares),
        f"Synonyms: {synonyms:.0%} of the filled cells have several forms, "
        f"up to {counts.max(initial=0)}",
        *_cognate_lines(lexicon, characters, singletons),
    ]
    on_tree = None
    if tree is not None or chosen.sample is not None or whole.origin.has_trees:
        own = source if tree is None and chosen.sample is None else tree
        given = read_given(own, Evidence(whole, language_finder(whole), usable, None), chosen)
        tips = set(given.trees[0].tip_labels)
        on_tree = [id for id in usable if id in tips]
        lengths = "with" if given.trees[0].has_lengths else "without"
        lines.append(
            f"Trees: {len(given.sample) or 1:,}, {lengths} branch lengths, and with "
            f"{len(on_tree):,} of the {len(usable):,} languages"
        )
        lines += [f"  {note}" for note in given.notes]
        if absent := _names(whole, set(usable) - tips):
            lines.append(f"  Languages without a tip ({len(absent)}): {some(absent, 20)}.")
    return Check(
        dict(zip(usable, shares.tolist(), strict=True)), synonyms, singletons, on_tree, lines
    )


def _names(lexicon: Lexicon, ids: set[str]) -> list[str]:
    return [language.name for language in lexicon.languages if language.id in ids]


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
