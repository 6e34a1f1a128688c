"""The first steps of `reconstruct`, for tests and benchmarks that look inside a run."""

from dataclasses import fields

from cldfasr.distances.detection import Detection
from cldfasr.lexicon.load import load_lexicon
from cldfasr.lexicon.selection import Selection
from cldfasr.phylogeny.inference import words_on_trees
from cldfasr.reconstruction.gold import Gold
from cldfasr.trees.given import TreeChoice


def _taken(kind, options):
    return kind(**{f.name: options.pop(f.name) for f in fields(kind) if f.name in options})


def coded(source, gold=None, **options):
    selected = _taken(Selection, options).of(load_lexicon(source), gold)
    return Detection(**options).coded(selected, None)


def with_gold(source, tree=None, follow_groups=False, node=None, **options):
    choice = _taken(TreeChoice, options := options | {"tree": tree})
    selected = coded(source, **options)
    data = words_on_trees(selected, choice, source, follow_groups)
    return data, Gold.of(selected, data, node)


def on_trees(source, tree=None, **options):
    return with_gold(source, tree, **options)[0]
