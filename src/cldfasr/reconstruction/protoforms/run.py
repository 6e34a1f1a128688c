"""Add proto-forms to a finished reconstruction of the cognate classes."""

from dataclasses import replace
from itertools import groupby

import numpy as np

from cldfasr.alignment.multiple import written_rows
from cldfasr.lexicon.model import Lexicon
from cldfasr.lexicon.morphemes import coded_segments
from cldfasr.lexicon.selection import Selected
from cldfasr.phylogeny.inference import WordsOnTrees
from cldfasr.reconstruction.gold import Gold
from cldfasr.reconstruction.history import History
from cldfasr.reconstruction.protoforms import ancestors
from cldfasr.reconstruction.protoforms.guesses import Spelling
from cldfasr.reconstruction.protoforms.lessons import Lessons, lessons
from cldfasr.reconstruction.protoforms.model import (
    AS_IF,
    GIVEN,
    PREDICTED,
    Contradiction,
    ProtoForm,
    ProtoForms,
)
from cldfasr.reconstruction.protoforms.regularity import Regularity
from cldfasr.reconstruction.protoforms.sets import AlignedSets, aligned_sets, is_numbered_by_concept
from cldfasr.reconstruction.protoforms.teacher import Teacher, form_scores, forms_by_set
from cldfasr.reconstruction.typical import COMPUTED, AncestralWords
from cldfasr.sounds.segmenting import with_segments

Forms = dict[tuple[int, int], list[Spelling]]  # by node and set


def with_protoforms(
    history: History,
    selected: Selected,
    data: WordsOnTrees,
    teacher: Teacher | None,
    gold: Gold | None,
    seed: int,
    workers: int | None,
) -> tuple[History, ProtoForms, list[str]]:
    """The history gains segments, alignments and starred forms. The last are notes."""
    (lexicon, notes), tree = with_segments(history.lexicon), history.tree
    sets = aligned_sets(lexicon, by_concept := is_numbered_by_concept(lexicon))
    concepts, ids = ancestors.main_concepts(history, sets), [node.id for node in history.nodes]
    learned = teacher and lessons(teacher, lexicon, sets, by_concept, seed, workers)
    taught = teacher.stands_for(selected, data) if teacher else None
    top = taught if taught is not None else gold.node if gold else tree.root
    known = None
    if learned and taught is not None:
        known = taught, [x for k in range(len(sets)) for x in learned.forms[k][0].alignment.split()]

    places = ancestors.places(history, sets, concepts, top)
    tops = [
        ancestors.Place(v, "", k)
        for v in {top, gold.node if gold else top}
        for k in range(len(sets))
    ]
    descent = ancestors.descend(history, sets, [*places, *tops], known)
    pairs = sorted({(place.node, place.of_set) for place in [*places, *tops]})
    nodes, of_set = np.array(pairs).T
    forms: Forms = dict(zip(pairs, ancestors.spellings(descent, of_set, nodes), strict=True))
    if learned and taught is not None:
        forms |= {(taught, k): found for k, found in learned.forms.items()}

    sets = descent.evidence.sets
    proto = [x for k in range(len(sets)) for x in forms[top, k][0].alignment.split()]
    regularity = Regularity(sets, concepts, np.array([sets.inventory.number[x] for x in proto]))
    is_old = np.zeros(len(sets), bool)
    is_old[[x.of_set for x, basis in places.items() if x.node == top and basis != AS_IF]] = True
    is_old[list(learned.is_given) if learned and taught is not None else []] = True
    correspondences, irregular = regularity.correspondences(lexicon, is_old)

    rows = [
        ProtoForm(ids[place.node], place.concept, sets.keys[place.of_set][1], *form, rank, basis)
        for place, basis in sorted(places.items(), key=lambda x: (-x[0].node, *x[0][1:]))
        for rank, form in enumerate(forms[place.node, place.of_set], 1)
    ]
    changes = regularity.changes(descent, ids)
    found = ProtoForms(rows, correspondences, changes, irregular, [], ids[top])
    if teacher and learned:
        found = _with_lessons(found, teacher, learned, sets, concepts)
        notes += [learned.note, _role(teacher, history, taught)]
    if gold and selected.gold:
        words = forms_by_set(selected.lexicon.with_languages([selected.gold]), by_concept)
        best = [forms[gold.node, k][0].segments for k in range(len(sets))]
        found = replace(found, scores=form_scores(sets, best, words))
    starred = _starred(history, sets, forms)
    return replace(history, lexicon=_aligned(lexicon, sets), stored_words=starred), found, notes


def _with_lessons(
    found: ProtoForms, teacher: Teacher, learned: Lessons, sets: AlignedSets, concepts: list[str]
) -> ProtoForms:
    own, basis = teacher.language, (PREDICTED, GIVEN)
    where = {k: (concepts[k], sets.keys[k][1]) for k in learned.forms}
    rows = [
        ProtoForm._make((own.id, *where[k], *form, rank, basis[k in learned.is_given]))
        for k in sorted(where, key=lambda k: (concepts[k], k))
        for rank, form in enumerate(learned.forms[k], 1)
    ]
    doubted = [
        Contradiction(
            own.id, *where[k], learned.forms[k][0].segments, guess.segments, guess.probability
        )
        for k, guess in learned.contradicted.items()
    ]
    doubted.sort(key=lambda row: -row.probability)
    found = replace(found, learned_from=own.id, learned_name=own.name)
    return replace(found, forms=rows + found.forms, contradicted=doubted)


def _role(teacher: Teacher, history: History, node: int | None) -> str:
    name = teacher.language.name
    if node is None:
        return f"{name} is not taken for an ancestor. If it is one, add --node root."
    return (
        f"{name} stands for {history.nodes[node].name}, which gets its forms (--node changes that)."
    )


def _starred(history: History, sets: AlignedSets, forms: Forms) -> AncestralWords:
    """The wordlist's own root forms stay, and so do the reflexes of sets without sounds."""
    words = AncestralWords(*(column.copy() for column in history.selected_words))
    for row, place in enumerate(ancestors.selected_places(history, sets)):
        if place.of_set >= 0 and words.reflex[row] >= 0:
            words.segments[row] = segments = forms[place.node, place.of_set][0].segments
            words.form[row], words.reflex[row] = "*" + segments.replace(" ", ""), COMPUTED
    return words


def _aligned(lexicon: Lexicon, sets: AlignedSets) -> Lexicon:
    """The sets that the wordlist aligns keep its rows."""
    judgments, of_set = lexicon.judgments, sets.set_of_judgment
    rows = np.flatnonzero((of_set >= 0) & ~sets.is_given[of_set])
    # A judgment with a slice is of one morpheme.
    pairs = zip(coded_segments(lexicon, rows), judgments.segment_slice[rows], strict=True)
    texts = [text.replace("+", "") if part else text for text, part in pairs]
    entries = list(zip(sets.word_of_judgment[rows].tolist(), texts, strict=True))
    start, sites, written = sets.words.start.tolist(), sets.sites.tolist(), dict[tuple, str]()
    set_of_word = sets.words.set_of_word().tolist()
    for _, group in groupby(sorted(set(entries)), key=lambda entry: set_of_word[entry[0]]):
        own = list(group)
        found = written_rows([(text, sites[start[word] : start[word + 1]]) for word, text in own])
        written.update(zip(own, found, strict=True))
    alignment = judgments.alignment.copy()
    alignment[rows] = [written[entry] for entry in entries]
    return replace(lexicon, judgments=replace(judgments, alignment=alignment))
