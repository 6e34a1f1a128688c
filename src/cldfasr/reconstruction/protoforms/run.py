"""Add proto-forms to a finished reconstruction of the cognate classes."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from cldfasr._util.errors import no_effect
from cldfasr._util.runs import as_rows, runs_of
from cldfasr.io.tables import blank_array, text_array
from cldfasr.lexicon.selection import Selected
from cldfasr.phylogeny.inference import WordsOnTrees
from cldfasr.reconstruction.gold import Gold
from cldfasr.reconstruction.history import History
from cldfasr.reconstruction.protoforms import ancestors
from cldfasr.reconstruction.protoforms.guesses import Spellings
from cldfasr.reconstruction.protoforms.lessons import Lessons, lessons
from cldfasr.reconstruction.protoforms.model import (
    AS_IF,
    BASES,
    GIVEN,
    PREDICTED,
    Contradiction,
    ProtoForm,
    ProtoForms,
)
from cldfasr.reconstruction.protoforms.places import all_places, main_concepts, selected_places
from cldfasr.reconstruction.protoforms.regularity import Regularity
from cldfasr.reconstruction.protoforms.sets import AlignedSets, aligned_sets, is_numbered_by_concept
from cldfasr.reconstruction.protoforms.teacher import Teacher, form_scores, forms_by_set
from cldfasr.reconstruction.protoforms.written import with_alignments
from cldfasr.reconstruction.typical import COMPUTED, AncestralWords
from cldfasr.sounds.segmenting import with_segments


def with_protoforms(
    history: History,
    selected: Selected,
    data: WordsOnTrees,
    teacher: Teacher | None,
    gold: Gold | None,
    keep_alignments: bool,
    seed: int,
    workers: int | None,
) -> tuple[History, ProtoForms, list[str]]:
    """The history gains segments, alignments and starred forms. The last are notes."""
    (lexicon, notes), tree = with_segments(history.lexicon), history.tree
    if keep_alignments and not any(lexicon.judgments.alignment):
        raise no_effect("keep_alignments", "a wordlist with alignments")
    how = (by_concept := is_numbered_by_concept(lexicon)), keep_alignments
    sets = aligned_sets(lexicon, *how)
    learned = teacher and lessons(teacher, lexicon, sets, *how, seed, workers)
    taught = teacher.stands_for(selected, data) if teacher else None
    top = taught if taught is not None else gold.node if gold else tree.root
    known = None
    if learned and taught is not None:
        known = taught, " ".join(learned.forms.best.alignment).split()

    concepts, every = main_concepts(history, sets), np.arange(len(sets))
    places = all_places(history, sets, concepts, top)
    tops = [node * len(sets) + every for node in (top, gold.node if gold else top)]
    keys = np.unique(np.concatenate([places.node * len(sets) + places.of_set, *tops]))
    nodes, of_set = np.divmod(keys, len(sets))
    descent = ancestors.descend(tree, sets, (of_set, nodes), known, workers)
    forms = ancestors.spellings(descent, of_set, nodes)
    if learned and taught is not None:
        chosen = np.where(nodes == taught, len(keys) + of_set, np.arange(len(keys)))
        forms = forms.followed_by(learned.forms).take(chosen)

    def forms_at(nodes: np.ndarray | int, of_set: np.ndarray) -> Spellings:
        return forms.take(np.searchsorted(keys, nodes * len(sets) + of_set))

    sets, ids = descent.evidence.sets, text_array(node.id for node in history.nodes)
    concept_ids = text_array(concept.id for concept in lexicon.concepts)
    names = np.array([concept_ids[concepts], [name for _, name in sets.keys]], dtype=object)
    regularity = Regularity(sets, names, " ".join(forms_at(top, every).best.alignment).split())
    is_old = np.isin(
        every, places.of_set[(places.node == top) & (places.basis != BASES.index(AS_IF))]
    )
    if learned and taught is not None:
        is_old |= learned.is_given
    correspondences, irregular = regularity.correspondences(lexicon, is_old)

    where = ids[places.node], concept_ids[places.concept], names[1, places.of_set]
    rows = _rows(where, forms_at(places.node, places.of_set), places.basis)
    changes = regularity.changes(descent, ids.tolist())
    found = ProtoForms(rows, correspondences, changes, irregular, [], ids[top])
    lexicon, of_alignments = with_alignments(lexicon, sets)
    notes += of_alignments
    if teacher and learned:
        found = _with_lessons(found, teacher, learned, names)
        notes += [learned.note, _role(teacher, history, taught)]
    if gold and selected.gold:
        words = forms_by_set(selected.lexicon.with_languages([selected.gold]), by_concept)
        best = forms_at(gold.node, every).best.segments.tolist()
        found = replace(found, scores=form_scores(sets, best, words))
    starred = _starred(history, sets, forms_at)
    return replace(history, lexicon=lexicon, stored_words=starred), found, notes


def _rows(where: Sequence[np.ndarray], forms: Spellings, basis: np.ndarray) -> list[ProtoForm]:
    """`where` has the language, the concept and the set of each form."""
    form, rank = runs_of(np.diff(forms.start))
    columns = *(x[form] for x in where), *forms[1:], rank + 1, text_array(BASES)[basis[form]]
    return as_rows(ProtoForm, *(column.tolist() for column in columns))


def _with_lessons(
    found: ProtoForms, teacher: Teacher, learned: Lessons, names: np.ndarray
) -> ProtoForms:
    """`names` are the concept and the ID of each set."""
    own, order = teacher.language, np.argsort(learned.of_set)
    where = np.vstack([text_array([own.id] * len(order)), names[:, learned.of_set]])
    order = order[np.argsort(where[1, order].astype(str), stable=True)]
    basis = np.where(learned.is_given, BASES.index(GIVEN), BASES.index(PREDICTED))
    rows = _rows([*where[:, order]], learned.forms.take(order), basis[order])
    order = np.flatnonzero(learned.is_contradicted)
    order = order[np.argsort(-learned.unseen.probability[order], stable=True)]
    columns = *where, learned.forms.best.segments, *learned.unseen[1:3]
    doubted = as_rows(Contradiction, *(column[order].tolist() for column in columns))
    found = replace(found, learned_from=own.id, learned_name=own.name)
    return replace(found, forms=rows + found.forms, contradicted=doubted)


def _role(teacher: Teacher, history: History, node: int | None) -> str:
    name = teacher.language.name
    if node is None:
        return f"{name} is not taken for an ancestor. If it is one, add --node root."
    return (
        f"{name} stands for {history.nodes[node].name}, which gets its forms (--node changes that)."
    )


def _starred(
    history: History, sets: AlignedSets, forms_at: Callable[[np.ndarray, np.ndarray], Spellings]
) -> AncestralWords:
    """The wordlist's own root forms stay, and so do the reflexes of sets without sounds."""
    places = selected_places(history, sets)
    count, is_spoken = len(places.node), places.of_set >= 0
    words = AncestralWords(blank_array(count), blank_array(count), np.zeros(count, dtype=int))
    if len(rows := np.flatnonzero(~is_spoken | bool(history.lexicon.root_forms))):
        typical = history.typical_words(np.flatnonzero(history.states.selected)[rows])
        words.form[rows], words.segments[rows], words.reflex[rows] = typical
    rows = np.flatnonzero(is_spoken & (words.reflex >= 0))
    words.segments[rows] = segments = forms_at(places.node[rows], places.of_set[rows]).best.segments
    words.form[rows] = text_array(["*" + text.replace(" ", "") for text in segments.tolist()])
    words.reflex[rows] = COMPUTED
    return words
