"""A language that is held out, and how a reconstruction compares with it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from cldfasr._util.errors import InputError
from cldfasr._util.progress import track
from cldfasr.lexicon.model import Lexicon
from cldfasr.lexicon.selection import Names, Selected
from cldfasr.phylogeny.inference import WordsOnTrees
from cldfasr.reconstruction.causes import Errors, errors_at
from cldfasr.reconstruction.evaluation import Evaluation, gold_classes, score
from cldfasr.reconstruction.history import History, run_method
from cldfasr.reconstruction.methods import METHODS, MethodSettings
from cldfasr.trees.ancestors import find_node


@dataclass(frozen=True, eq=False)
class Gold:
    name: str
    node: int  # of the summary tree
    classes: np.ndarray  # true for each class that the gold language has
    words: Lexicon  # of the gold language alone

    @classmethod
    def of(cls, selected: Selected, data: WordsOnTrees, node: Names = None) -> "Gold | None":
        """Without `node`, it stands for the group that has its name or code, or else the root."""
        if selected.gold is None:
            if node:
                raise InputError("--node says which ancestor to score. Give --gold with it.")
            return None
        words, tree = selected.lexicon.with_languages([selected.gold]), data.forest.summary
        language, on_tree = words.languages[0], set(tree.tip_labels)
        for name in (language.id, language.name, language.glottocode):
            group = data.groups.named(name)
            # A single language's code is no ancestor of the lists that share it.
            if not node and group and group.is_ancestor and len(group.members & on_tree) > 1:
                node = name
        at = find_node(node, tree, data.nodes, data.groups) if node else tree.root
        return cls(language.name, at, gold_classes(words, data.lexicon, data.characters), words)

    def evaluation(self, history: History, seed: int = 0) -> Evaluation:
        states = history.states
        selected = states.of_class[states.selected & (states.node == self.node)]
        return score(selected, self.classes, history.characters, seed)

    def scores(self, history: History, seed: int) -> "GoldScores":
        found = self.evaluation(history, seed), self._baseline(history, seed)
        errors = errors_at(history, self.node, self.classes, self.words)
        return GoldScores(self.name, self.node, *found, errors)

    def _baseline(self, history: History, seed: int) -> Evaluation:
        """Of the classes found in most of the ancestor's descendants."""
        characters = history.characters
        tips = history.tip_of_language[characters.pair_language]
        below = characters.pair_class[(history.tree.first[self.node] <= tips) & (tips <= self.node)]
        counts = np.bincount(below, minlength=characters.class_count)
        most = np.ones(characters.character_count, dtype=int)
        np.maximum.at(most, characters.class_character, counts)
        selected = np.flatnonzero(counts == most[characters.class_character])
        return score(selected, self.classes, characters, seed)


@dataclass(frozen=True, eq=False)
class GoldScores:
    gold: str
    node: int
    evaluation: Evaluation
    baseline: Evaluation
    errors: Errors


@dataclass(frozen=True)
class MethodScore:
    method: str
    coding: str  # "" for a method that has only one
    trees: str  # "summary" or "sample"; "inferred" for a method's own; "" for a baseline
    evaluation: Evaluation


def scores_of_all_methods(
    trees_for: Callable[[bool], tuple[WordsOnTrees, Gold]],
    settings: MethodSettings,
    seed: int,
    workers: int | None,
) -> Iterator[MethodScore]:
    """`trees_for` gives the data for the methods that follow groups, or for the others."""
    for method in track(METHODS, "Methods"):
        data, gold = trees_for(method.follows_groups and trees_for(False)[0].is_inferred)
        on = {"summary": replace(data, forest=data.forest.of_summary())}
        if method.is_baseline:
            on = {"": on["summary"]}
        elif method.follows_groups and data.is_inferred:
            on = {"inferred": data}
        elif data.forest.is_sample:
            on["sample"] = data
        for trees, each in on.items():
            evaluation = gold.evaluation(run_method(each, method, settings, workers), seed)
            yield MethodScore(method.name, method.coding, trees, evaluation)
