"""The few lines that say what was found of the ancestors' sounds."""

from cldfasr._util.terminal import aligned, printable
from cldfasr.reconstruction.protoforms.model import PREDICTED, SELECTED, ProtoForms, SoundLaw
from cldfasr.results.reconstruction import Reconstruction

SHOWN = 6


def protoform_summary(result: Reconstruction, found: ProtoForms) -> str:
    names = {node.id: node.name for node in result.history.nodes}
    concepts = {concept.id: concept.name for concept in result.history.lexicon.concepts}
    whose, basis = (
        (found.learned_from, PREDICTED) if found.learned_from else (found.ancestor, SELECTED)
    )
    best = [x for x in found.forms if (x.language, x.basis, x.rank) == (whose, basis, 1)]
    title = f"{len(best):,} forms predicted for {found.learned_name}"
    title = title if found.learned_from else f"{len(best):,} forms of {names[found.ancestor]}"
    forms = sorted(best, key=lambda row: -row.probability)
    changes = sorted((x for x in found.changes if x.old != x.new), key=lambda law: -law.examples)
    sections = {
        f"{title} in protoforms.csv, the surest first (set, probability)": [
            [concepts[x.concept], f"*{x.form} [{x.cognateset}] {x.probability:.2f}"]
            for x in forms[:SHOWN]
        ],
        f"{len(changes):,} changes in sound_changes.csv, the best attested first": [
            [names[x.language], _law(x), f"{x.examples} of {x.cases}"] for x in changes[:SHOWN]
        ],
        f"{len(found.irregular):,} words in irregular.csv break the laws in correspondences.csv": [
            [names[x.language], concepts[x.concept], x.segments.replace(" ", ""), x.breaks[:60]]
            for x in found.irregular[:SHOWN]
        ],
        f"{len(found.contradicted):,} forms of {found.learned_name} in contradicted.csv": [
            [concepts[x.concept], f"{x.segments} [{x.cognateset}]", f"expected {x.expected}"]
            for x in found.contradicted[:SHOWN]
        ],
    }
    blocks = [[printable(f"{text}:"), *aligned(rows)] for text, rows in sections.items() if rows]
    if (scores := found.scores) and result.scores:
        line = (
            f"The forms against {result.scores.gold}, on {scores.sets:,} sets and without tones: "
            f"mean normalized edit distance {scores.ned:.3f}, {scores.exact:.0%} exactly right"
        )
        blocks.append([printable(line)])
    return "\n\n".join(map("\n".join, blocks))


def _law(law: SoundLaw) -> str:
    change = f"{law.old} > {law.new}".replace("-", "∅")
    return f"{change} / {law.context}" if law.context else change
