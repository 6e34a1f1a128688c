"""What all of an ancestor's descendants have, it has."""

import numpy as np
import pytest
from builders import random_lexicon, random_tree, seeds
from hypothesis import given

from cldfasr import reconstruct
from cldfasr.characters.blocks import blocks
from cldfasr.characters.cognates import cognate_characters
from cldfasr.lexicon.cells import NOT_CODED_MARKS
from cldfasr.reconstruction.unanimity import unanimous
from cldfasr.trees.forest import Forest


def shared_classes(tree, characters):
    """For each ancestor, the classes of all its languages that have a word, if four or more do."""
    matrix, place = characters.binary_matrix(), {x: i for i, x in enumerate(characters.languages)}
    below = [matrix[[place[id] for id in tree.members(node)]] for node in tree.inner]
    return np.array([((rows == 1).sum(axis=0) >= 4) & (rows != 0).all(axis=0) for rows in below])


@given(seeds)
def test_unanimity_follows_its_definition(rng):
    tree = random_tree(rng, 9)
    characters = cognate_characters(random_lexicon(rng, tree.tip_labels, 8, letters="ab"))
    forest = Forest(tree, [tree], characters.languages)
    found = np.hstack([unanimous(forest, characters, block) for block in blocks(characters, 5)])
    assert (found == shared_classes(tree, characters)).all()


LEXIBANK = "crossandean dravlex dunnaslian iecor liusinitic mixtecansubgrouping"
LEXIBANK += " peirosaustroasiatic robinsonap savelyevturkic utoaztecan walworthpolynesian"


@pytest.mark.parametrize(
    "name", ["bcd", "ielex", "abvd", *(f"lexibank/{name}" for name in LEXIBANK.split())]
)
def test_published_data_by_default(data, name):
    history = reconstruct(data / name, max_trees=3).history
    tree, characters, states = history.tree, history.characters, history.states
    lacking = shared_classes(tree, characters)
    selected = states.of_class[states.selected]
    lacking[np.searchsorted(tree.inner, states.node[states.selected]), selected] = False
    assert set(characters.class_label[lacking.any(axis=0)]) <= history.lexicon.parallel_loans
    placeholders = NOT_CODED_MARKS | ({"0"} if name != "lexibank/dunnaslian" else set())
    assert not set(characters.class_label[selected]) & placeholders
