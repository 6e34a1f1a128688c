"""A reconstruction as the dictionary from which LingPy builds a Wordlist."""

from cldfasr.reconstruction.history import History
from cldfasr.reconstruction.words import all_words

HEADER = [
    "doculect",
    "concept",
    "ipa",
    "tokens",
    "cogid",
    "cognacy",
    "reconstructed",
    "probability",
]


def wordlist_rows(history: History) -> dict[int, list]:
    """A form in several sets has a row for each. `cogid` numbers the classes."""
    words = all_words(history)
    forms, concepts = words.forms, history.lexicon.concepts
    sets: list[list[tuple[int, str]]] = [[] for _ in range(len(forms))]
    for form, k in zip(words.judgments.form.tolist(), words.observed_class.tolist(), strict=True):
        sets[form].append((k + 1, history.characters.class_label[k]))
    scores = history.states.score[words.state_rows].tolist()
    rows: list[list] = [list(HEADER)]
    for form, (node, concept) in enumerate(zip(forms.language, forms.concept, strict=True)):
        is_ancestral = form >= words.attested
        probability = (
            scores[form - words.attested]
            if is_ancestral and history.method.has_probabilities
            else ""
        )
        word = [history.nodes[node].id, concepts[concept].id, forms.form[form]]
        rows += [
            [*word, forms.segments[form].split(), cogid, name, is_ancestral, probability]
            for cogid, name in sets[form] or [(0, "")]
        ]
    return dict(enumerate(rows))
