"""A History as the tables of a CLDF Wordlist, and back."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from cldfasr.characters.cognates import cognate_characters
from cldfasr.characters.matrix import Characters
from cldfasr.io.row_ids import row_ids, text_keys
from cldfasr.io.tables import Table, blank_array, text_array
from cldfasr.io.writer import Column, Writer, decimal_column, flag_column, id_column
from cldfasr.lexicon.model import Lexicon
from cldfasr.lexicon.write import form_columns, write_cognates, write_cognatesets, write_concepts
from cldfasr.reconstruction.causes import ERROR_KINDS, Errors
from cldfasr.reconstruction.history import History
from cldfasr.reconstruction.methods import find_method
from cldfasr.reconstruction.states import PLACES, Events, States
from cldfasr.reconstruction.typical import COMPUTED, AncestralWords
from cldfasr.reconstruction.words import WordsAtNodes, all_words
from cldfasr.results.base import Stored
from cldfasr.results.tree_tables import node_ids, read_tree, write_tree

_EVENTS = ("loss", "gain")
_FORM_TYPES = text_array(["reflex", "computed", "root"])  # by the reflex: any, COMPUTED or -1
_GOLD_FORM = "The gold language's forms in a missed class, or else all that it has for the concept"

_COGID_DIGITS = 9  # so that programs with 32-bit integers can read them


class _Places:
    """Classes at nodes, as the first columns of a table."""

    def __init__(self, history: History) -> None:
        self.nodes = node_ids(history.tree, history.nodes)
        self.concepts, self.sets = history.class_ids(np.arange(history.characters.class_count))
        self.cogids = row_ids(self.concepts, self.sets, digits=_COGID_DIGITS)
        self._keys = [text_keys(x) for x in (self.nodes, self.concepts, self.sets)]

    def keys(self, nodes: np.ndarray, classes: np.ndarray) -> list[np.ndarray]:
        return [own[at] for own, at in zip(self._keys, (nodes, classes, classes), strict=True)]

    def columns(self, nodes: np.ndarray, classes: np.ndarray) -> list[Column]:
        return [
            id_column(*self.keys(nodes, classes)),
            Column("Language_ID", self.nodes[nodes], "languageReference"),
            Column("Parameter_ID", self.concepts[classes], "parameterReference"),
            Column("Cognateset_ID", self.sets[classes]),
        ]


def write_history(writer: Writer, history: History, unit: str) -> None:
    lexicon, states, events = history.lexicon, history.states, history.events
    write_tree(writer, lexicon.languages, history.tree, history.nodes, unit=unit)
    places, concept_ids = _Places(history), write_concepts(writer, lexicon)
    words = _identified(all_words(history), history, places)
    columns = form_columns(words.forms, places.nodes, concept_ids, lexicon.origin)
    writer.table("forms.csv", columns + _about_forms(words, places.cogids), "FormTable")
    write_cognates(writer, words.forms, words.judgments, lexicon.origin)
    write_cognatesets(writer, lexicon)
    columns = places.columns(states.node, states.of_class) + _scores(history)
    writer.table("states.csv", columns, about="Cognate classes at the ancestors")
    columns = [
        *places.columns(events.node, events.of_class),
        Column("Event", text_array(_EVENTS)[events.is_gain.astype(int)]),
        flag_column("Loan", events.is_loan, "The class was gained by borrowing"),
    ]
    about = "Gains and losses on the branch that leads to the language"
    writer.table("events.csv", columns, about=about)


def write_errors(writer: Writer, history: History, node: int, errors: Errors) -> None:
    columns = [
        *_Places(history).columns(np.full(len(errors.of_class), node), errors.of_class),
        Column("Error", text_array(ERROR_KINDS)[errors.is_miss.astype(int)]),
        Column("Causes", [";".join(causes) for causes in errors.causes], separator=";"),
        Column("Gold_Form", errors.gold_forms, description=_GOLD_FORM),
    ]
    about = "Where the classes selected for the ancestor differ from those of the gold language"
    writer.table("errors.csv", columns, about=about)


def _identified(words: WordsAtNodes, history: History, places: _Places) -> WordsAtNodes:
    """An ancestor's form and its judgment get one ID, which no attested one has."""
    forms, states, rows = history.lexicon.forms, history.states, words.state_rows
    attested = forms.id, history.lexicon.judgments.identified(forms).id
    keys = places.keys(states.node[rows], states.of_class[rows])
    new = text_array(row_ids(*keys, taken=np.concatenate(attested).tolist()))
    form_ids, judgment_ids = (np.append(own, new) for own in attested)
    forms, judgments = replace(words.forms, id=form_ids), replace(words.judgments, id=judgment_ids)
    return replace(words, forms=forms, judgments=judgments)


def _scores(history: History) -> list[Column]:
    states, is_probability = history.states, history.method.has_probabilities
    scores, blank = states.score + 0.0, np.full(len(states.score), np.nan)
    probabilities, others = (scores, blank) if is_probability else (blank, scores)
    return [
        decimal_column("Probability", probabilities, places=PLACES),
        flag_column("Selected", states.selected, "The method's choice for the concept"),
        flag_column("Present", states.present, "Selected, or more likely there than not"),
        decimal_column("Score", others, "" if is_probability else history.score_meaning, PLACES),
    ]


def _about_forms(words: WordsAtNodes, cogids: list[str]) -> list[Column]:
    sets, judged = blank_array(len(words.forms)), words.judgments
    is_alone = np.bincount(judged.form)[judged.form] == 1
    sets[judged.form[is_alone]] = judged.cognateset[is_alone]
    for form, name in zip(judged.form[~is_alone], judged.cognateset[~is_alone], strict=True):
        sets[form] = f"{sets[form]}, {name}" if sets[form] else name
    is_reflex = words.reflexes >= 0
    reflex_ids = np.where(is_reflex, words.forms.id[words.reflexes], "")
    numbers = text_array(["0", *cogids])[words.cogids()]
    return [
        Column("Cognacy", sets, description="The form's cognate sets"),
        Column("Cogid", numbers, "", "integer", description="For LingPy"),
        Column(
            "Form_Type",
            ["attested"] * words.attested + _FORM_TYPES[np.minimum(words.reflexes, 0)].tolist(),
            description="An ancestor has the set's root form, a computed one, or a typical reflex",
        ),
        Column(
            "Reflex_ID",
            np.append(blank_array(words.attested), reflex_ids),
            description="The attested form that stands in for the ancestor's",
            references="forms.csv",
        ),
    ]


def read_history(stored: Stored) -> History:
    tree, nodes, node_of = read_tree(stored)
    lexicon, facts = stored.lexicon, stored.facts
    characters = cognate_characters(lexicon)
    method = find_method(facts["method"], facts.get("coding", "binary"))
    class_of = _class_numbers(lexicon, characters)

    table = stored.table("states.csv")
    scores = np.array(table.numbers("Probability" if method.has_probabilities else "Score"))
    flags = table.flags("Selected"), table.flags("Present")
    states = States(*_places(table, node_of, class_of), scores, *flags).in_order(characters)
    table = stored.table("events.csv")
    kinds = _kinds(table, "Event", _EVENTS), table.flags("Loan")
    events = Events(*_places(table, node_of, class_of), *kinds).in_order()

    (schema,) = (x["tableSchema"] for x in stored.metadata["tables"] if x["url"] == "states.csv")
    about = {column["name"]: column.get("dc:description") for column in schema["columns"]}
    how = method, facts["parameters"], about.get("Score") or "probability"
    words = _stored_words(stored, states, node_of, class_of)
    return History(lexicon, characters, tree, nodes, facts["trees"], *how, states, events, words)


def read_errors(stored: Stored, history: History) -> Errors:
    table, node_of = stored.table("errors.csv"), read_tree(stored)[2]
    classes = _places(table, node_of, _class_numbers(history.lexicon, history.characters))[1]
    causes = [cell.split(";") if cell else [] for cell in table.optional("Causes")]
    return Errors(classes, _kinds(table, "Error", ERROR_KINDS), causes, table.optional("Gold_Form"))


def _class_name(concept: str, cognateset: str) -> str:
    return f"{cognateset} of {concept}"


def _class_numbers(lexicon: Lexicon, characters: Characters) -> dict[str, int]:
    concepts = (lexicon.concepts[concept].id for concept in characters.class_character.tolist())
    return {name: k for k, name in enumerate(map(_class_name, concepts, characters.class_label))}


def _places(
    table: Table, node_of: dict[str, int], class_of: dict[str, int]
) -> tuple[np.ndarray, np.ndarray]:
    names = map(_class_name, table.required("Parameter_ID"), table.required("Cognateset_ID"))
    nodes = table.resolve(table.required("Language_ID"), node_of, "language")
    return nodes, table.resolve(list(names), class_of, "cognate set")


def _kinds(table: Table, column: str, kinds: tuple[str, str]) -> np.ndarray:
    return table.resolve(table.required(column), {kinds[0]: 0, kinds[1]: 1}, column.lower()) > 0


def _stored_words(
    stored: Stored, states: States, node_of: Mapping[str, int], class_of: Mapping[str, int]
) -> AncestralWords:
    """Those of the selected states, as they were written or have been corrected since."""
    words, rows = stored.all_words, stored.all_words.judgments.form
    nodes = np.array([node_of.get(id, -1) for id in words.language_ids])[words.forms.language[rows]]
    concepts = text_array(concept.id for concept in words.concepts)[words.forms.concept[rows]]
    classes = map(class_of.get, map(_class_name, concepts, words.judgments.cognateset))
    row_of = dict(zip(zip(nodes.tolist(), classes, strict=True), rows.tolist(), strict=True))
    wanted = (column[states.selected].tolist() for column in (states.node, states.of_class))
    try:
        found = np.array([row_of[key] for key in zip(*wanted, strict=True)], dtype=int)
    except KeyError:
        raise stored.changed("states.csv", "a selected class has no form in forms.csv") from None
    table, attested = stored.table("forms.csv"), stored.lexicon.forms.id
    reflex_of = dict(zip(table.required("ID"), table.optional("Reflex_ID"), strict=True))
    place = dict(zip(attested, range(len(attested)), strict=True))
    reflexes = np.array([place.get(reflex_of[id], -1) for id in words.forms.id[found]], dtype=int)
    type_of = dict(zip(table.required("ID"), table.optional("Form_Type"), strict=True))
    reflexes[[type_of[id] == _FORM_TYPES[COMPUTED] for id in words.forms.id[found]]] = COMPUTED
    return AncestralWords(words.forms.form[found], words.forms.segments[found], reflexes)
