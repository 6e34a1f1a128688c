"""A reconstruction as a CLDF Wordlist."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from cldfasr.io.origin import Origin
from cldfasr.io.tables import text_array
from cldfasr.io.writer import Column, Writer, decimal_column, flag_column, row_numbers
from cldfasr.lexicon.write import form_columns, write_cognates, write_concepts
from cldfasr.reconstruction.causes import Errors
from cldfasr.reconstruction.history import History
from cldfasr.reconstruction.lateral import Links
from cldfasr.reconstruction.states import Events, States
from cldfasr.results.errors import write_errors
from cldfasr.results.languages import write_languages
from cldfasr.results.network import write_links
from cldfasr.results.words import Words, all_words
from cldfasr.trees.newick import format_newick


def write_history(
    writer: Writer,
    history: History,
    origins: Sequence[Origin],
    run: Mapping[str, object],
    unit: str,
    lateral: Links | None = None,
    graphml: bool = False,
    errors: Errors | None = None,
) -> Path:
    lexicon, tree = history.lexicon, history.forest.summary
    node_ids = text_array(write_languages(writer, lexicon.languages, tree, history.nodes))
    concept_ids, words = write_concepts(writer, lexicon), all_words(history)
    writer.table("forms.csv", _forms(words, node_ids, concept_ids, origins[0]), "FormTable")
    write_cognates(writer, words.forms, words.judgments, origins[0])

    def classes_at_nodes(rows: States | Events) -> list[Column]:
        concept = history.characters.class_concept[rows.of_class]
        return [
            row_numbers(len(concept)),
            Column("Language_ID", node_ids[rows.node], "languageReference"),
            Column("Parameter_ID", concept_ids[concept], "parameterReference"),
            Column("Cognateset_ID", history.characters.class_set[rows.of_class]),
        ]

    about = "Cognate classes at the ancestors"
    writer.table("states.csv", classes_at_nodes(history.states) + _scores(history), about=about)
    kinds = Column("Event", text_array(["loss", "gain"])[history.events.is_gain.astype(int)])
    about = "Gains and losses on the branch that leads to the language"
    writer.table("events.csv", [*classes_at_nodes(history.events), kinds], about=about)
    if lateral is not None:
        write_links(writer, history, lateral, graphml)
    if errors is not None:
        write_errors(writer, history, errors)
    writer.trees(format_newick(tree, list(node_ids)), unit=unit)
    title = f"Ancestral words reconstructed from {origins[0].name}"
    return writer.finish("Wordlist", title, origins, run)


def _scores(history: History) -> list[Column]:
    states = history.states
    scores, blank = (states.score + 0.0).tolist(), [None] * len(states.score)
    probabilities, others = (scores, blank) if history.is_probability else (blank, scores)
    return [
        decimal_column("Probability", probabilities, places=7),
        flag_column("Selected", states.selected, "The method's choice for the concept"),
        flag_column("Present", states.present, "Selected, or more likely there than not"),
        decimal_column("Score", others, "" if history.is_probability else history.score_meaning, 4),
    ]


def _forms(
    words: Words, node_ids: np.ndarray, concept_ids: np.ndarray, origin: Origin
) -> list[Column]:
    forms, blank = words.forms, [""] * words.attested
    sets = [""] * len(forms)
    for form, name in zip(words.judgments.form.tolist(), words.judgments.cognateset, strict=True):
        sets[form] = f"{sets[form]}, {name}" if sets[form] else name
    is_reflex = words.reflexes >= 0
    return [
        *form_columns(forms, node_ids, concept_ids, origin),
        Column("Cognacy", sets, description="The form's cognate sets"),
        Column("Cogid", words.cogids().tolist(), "", "integer", description="For LingPy"),
        Column(
            "Form_Type",
            ["attested"] * words.attested + np.where(is_reflex, "reflex", "root").tolist(),
            description="An ancestor has the set's root form, or else a typical reflex",
        ),
        Column(
            "Reflex_ID",
            [*blank, *np.where(is_reflex, forms.id[words.reflexes], "")],
            description="The attested form that stands in for the ancestor's",
            references="forms.csv",
        ),
    ]
