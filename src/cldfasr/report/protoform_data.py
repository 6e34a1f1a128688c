"""The proto-forms and sound laws in the page. Sets, nodes and concepts go by number."""

from collections import defaultdict
from typing import Any

from cldfasr.alignment.multiple import given_sites, own_alignments
from cldfasr.reconstruction.history import History
from cldfasr.reconstruction.protoforms.model import ProtoForm, ProtoForms, SoundLaw
from cldfasr.reconstruction.protoforms.sets import SetKey, is_numbered_by_concept, set_keys
from cldfasr.sounds.features import GAP, sounds_in

MOST_IRREGULAR = 2000


def protoform_data(history: History, found: ProtoForms) -> dict[str, Any]:
    lexicon = history.lexicon
    by_concept = is_numbered_by_concept(lexicon)
    node_of = {node.id: at for at, node in enumerate(history.nodes)}
    concept_of = {concept.id: at for at, concept in enumerate(lexicon.concepts)}
    forms: dict[SetKey, dict[str, list[ProtoForm]]] = defaultdict(dict)
    for row in found.forms:
        own = forms[row.concept * by_concept, row.cognateset].setdefault(row.language, [])
        if not own or own[0].concept == row.concept:
            own.append(row)
    number, reflexes = {key: at for at, key in enumerate(forms)}, _reflexes(history, by_concept)

    def set_of(concept: str, name: str) -> int | None:
        return number.get((concept * by_concept, name))

    def described(key: SetKey) -> dict[str, Any]:
        """The form shown is the one learned, or else the highest ancestor's."""
        own = forms[key]
        whose = next(x for x in (found.learned_from, found.ancestor, next(iter(own))) if x in own)
        (best, *rivals), others = own[whose], defaultdict(list)
        for language, rows in own.items():
            if language != whose and language in node_of:
                others[rows[0].alignment].append(node_of[language])
        return {
            "id": key[1],
            "concept": concept_of[best.concept],
            "node": None if whose == found.learned_from else node_of[whose],
            "basis": best.basis,
            "row": best.alignment,
            "sure": best.sound_probabilities,
            "probability": best.probability,
            "rivals": [(row.form, row.probability) for row in rivals],
            "ancestors": list(others.items()),
            "reflexes": reflexes.get(key, []),
        }

    def law(row: SoundLaw) -> list:
        examples = map(set_of, row.concepts.split(";"), row.cognatesets.split(";"))
        return [node_of[row.language], *row[1:6], [k for k in examples if k is not None]]

    return {
        "ancestor": node_of[found.ancestor],
        "learnedFrom": found.learned_name,
        "sets": list(map(described, forms)),
        "correspondences": list(map(law, found.correspondences)),
        "changes": list(map(law, found.changes)),
        "irregularCount": len(found.irregular),
        "irregular": [
            [node_of[x.language], k, x.segments, x.expected, x.breaks, x.surprise, x.loan]
            for x in found.irregular[:MOST_IRREGULAR]
            if (k := set_of(x.concept, x.cognateset)) is not None
        ],
        "contradicted": [
            [k, x.expected, x.probability]
            for x in found.contradicted
            if (k := set_of(x.concept, x.cognateset)) is not None
        ],
    }


def _reflexes(history: History, by_concept: bool) -> dict[SetKey, list[tuple[str, list[int]]]]:
    """The distinct rows of each set's alignment, the commonest first, with their languages."""
    lexicon, found = history.lexicon, dict[SetKey, list[tuple[str, list[int]]]]()
    tips = history.tip_of_language[lexicon.forms.language[lexicon.judgments.form]].tolist()
    speakers: dict[SetKey, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
    for key, row, tip in zip(
        set_keys(lexicon, by_concept), own_alignments(lexicon), tips, strict=True
    ):
        if sounds_in(row):
            speakers[key][row].add(tip)
    for key, own in speakers.items():
        sites, rows = given_sites(list(own)), defaultdict[str, set[int]](set)
        width = max((x[-1] + 1 for x in sites), default=0)
        for (row, who), places in zip(own.items(), sites, strict=False):
            sound_at = dict(zip(places, sounds_in(row), strict=True))
            rows[" ".join([sound_at.get(site, GAP) for site in range(width)])] |= who
        ranked = sorted(rows.items(), key=lambda item: (-len(item[1]), item[0]))
        found[key] = [(row, sorted(who)) for row, who in ranked]
    return found
