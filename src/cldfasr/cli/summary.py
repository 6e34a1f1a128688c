"""The few lines that say what a reconstruction found."""

import itertools
from collections.abc import Sequence

from cldfasr._util.terminal import aligned, printable
from cldfasr.results.reconstruction import Reconstruction, State
from cldfasr.trees.ancestors import Node, first_split, likely_roots
from cldfasr.trees.tree import Tree

SHOWN_CONCEPTS = 8
SHOWN_DOUBTS = 5
SHOWN_LINKS = 5


def summary(result: Reconstruction) -> str:
    history, characters = result.history, result.history.characters
    root = history.nodes[-1].name if history.nodes[-1].is_named else "the root"
    lines = [
        f"Data: {history.lexicon.origin.name}, {len(result.languages):,} languages, "
        f"{len(characters.coded_characters):,} concepts, "
        f"{characters.class_count:,} cognate classes",
        f"Trees: {history.tree_count:,}, with {len(result.ancestors):,} ancestors",
        *(f"  {printable(note)}" for note in result.notes),
        *root_lines(f"First split of {root}", history.tree, history.nodes),
        f"Method: {history.method.title}",
    ]
    if result.parameters:
        values = [f"{name.replace('_', ' ')} {_number(x)}" for name, x in result.parameters.items()]
        lines.append("  " + ", ".join(values))
    lines += _root_words(result, root)
    if history.method.writes_links:
        lines += _heaviest_links(result)
    if gold := result.scores:
        scores = gold.evaluation
        lines += [
            "",
            f"{history.nodes[gold.node].name} against the wordlist's {gold.gold}, "
            f"on {scores.concepts} concepts: "
            f"precision {scores.precision:.3f}, recall {scores.recall:.3f}, F {scores.f_score:.3f} "
            f"(95%: {scores.f_interval[0]:.3f}-{scores.f_interval[1]:.3f})",
        ]
    return "\n".join(lines)


def root_lines(title: str, tree: Tree, nodes: Sequence[Node]) -> list[str]:
    lines = [f"{title}: {first_split(tree, nodes)}"]
    if roots := likely_roots(tree, nodes):
        lines.append(f"  The probability of this root is {roots[0][1]:.2f}.")
        lines[-1] += " Its rivals:" * (len(roots) > 1)
        lines += [f"    {chance:.2f}  {split}" for split, chance in roots[1:]]
    return list(map(printable, lines))


def _root_words(result: Reconstruction, root: str) -> list[str]:
    names = {concept.id: concept.name for concept in result.history.lexicon.concepts}
    groups = itertools.groupby(result.states(), key=lambda state: state.concept)
    candidates = [states for _, group in groups if (states := list(group))[0].selected]
    doubtful = sorted(filter(_certainty_is_partial, candidates), key=_certainty)

    def row(states: list[State], shown: int) -> list[str]:
        return [names[states[0].concept], *(_described(state) for state in states[:shown])]

    starts = [
        row(s, min(sum(state.selected for state in s), 3)) for s in candidates[:SHOWN_CONCEPTS]
    ]
    what = "probability" if result.history.method.has_probabilities else "score"
    lines = [
        "",
        printable(f"The first words of {root} (form or typical reflex, set, {what}):"),
        *aligned(starts),
    ]
    if doubtful:
        lines += ["", "Least certain:", *aligned([row(s, 2) for s in doubtful[:SHOWN_DOUBTS]])]
    return lines


def _heaviest_links(result: Reconstruction) -> list[str]:
    names, links = {node.id: node.name for node in result.history.nodes}, result.links()
    rows = [[names[link.one], names[link.other], str(link.weight)] for link in links[:SHOWN_LINKS]]
    return ["", f"Lateral links, by weight ({len(links):,} in links.csv):", *aligned(rows)]


def _certainty_is_partial(states: Sequence[State]) -> bool:
    return len(states) > 1 or (states[0].probability or 1) < 0.99


def _certainty(states: Sequence[State]) -> float:
    """The best class's lead over the runner-up."""
    return states[0].score - (states[1].score if len(states) > 1 else 0)


def _described(state: State) -> str:
    score = f"{state.score + 0:.3g}" if state.probability is None else f"{state.probability:.2f}"
    return f"{state.form[:30]} [{state.cognateset}] {score}"


def _number(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.1f}" if abs(value) >= 1000 else f"{value:.4g}"
    return str(value)
