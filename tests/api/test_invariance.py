"""The order of the rows, a repeated row, an empty concept and the sets' names change nothing."""

import pytest
from builders import random_tree, read_csv, seeds, write_csv
from hypothesis import Phase, given, settings

from cldfasr import reconstruct
from cldfasr.reconstruction.methods import METHODS
from cldfasr.trees.newick import format_newick

each_method = pytest.mark.parametrize("method", METHODS, ids=lambda method: method.title)
STEMS = ["pata", "kilu", "somo", "reni"]


def random_rows(rng, languages):
    """Few concepts and sets, so that there are many ties; with synonyms, loans and compounds."""
    return [
        {
            "Language": language,
            "Concept": f"c{concept}",
            "Form": STEMS[name] + rng.choice(["", "", "n", "-kilu"]),
            "Cognacy": f"c{concept}s{name}",
            "Loan": "yes" * (rng.random() < 0.1),
        }
        for concept in range(8)
        for language in languages
        for name in rng.choice(3, rng.choice([concept < 4, 1, 1, 1, 2]), replace=False)
    ]


def disturbed(rng, rows):
    """Also returns the sets' old names."""
    names = sorted({row["Cognacy"] for row in rows})
    new = dict(zip(names, (f"z{n}" for n in rng.permutation(len(names))), strict=True))
    rows = [row | {"Cognacy": new[row["Cognacy"]]} for row in rows]
    rows += [rows[rng.integers(len(rows))], rows[0] | {"Concept": "c", "Form": "", "Cognacy": ""}]
    return [rows[at] for at in rng.permutation(len(rows))], {b: a for a, b in new.items()}


def findings(result, old=None):
    return {
        (node.id, x.concept, old[x.cognateset] if old else x.cognateset, x.form): x.score
        for node in result.ancestors
        for x in result.selected(node.id)
    }


@each_method
@settings(max_examples=6)
@given(seeds)
def test_random_wordlists(tmp_path_factory, method, rng):
    tree, folder = random_tree(rng, 7), tmp_path_factory.mktemp("order")
    rows = random_rows(rng, tree.tip_labels)
    others, old = disturbed(rng, rows)
    paths = write_csv(folder / "one.csv", rows), write_csv(folder / "other.csv", others)
    for given_tree in (None, "[&R]" + format_newick(tree)):
        options = {"tree": given_tree, "method": method.name, "coding": method.coding or "binary"}
        one, other = (reconstruct(path, **options) for path in paths)
        assert findings(other, old) == pytest.approx(findings(one), abs=1e-5)


@pytest.mark.parametrize("name", ["dravlex", "savelyevturkic"])
@settings(max_examples=1, phases=[Phase.generate])
@given(seeds)
def test_published_data(data, tmp_path_factory, name, rng):
    source, folder = data / "lexibank" / name / "cldf", tmp_path_factory.mktemp("order")
    forms = {row["ID"]: row for row in read_csv(source / "forms.csv")}
    rows = [
        {key: forms[row["Form_ID"]][key] for key in ("Language_ID", "Form", "Segments", "Loan")}
        | {"Concept": forms[row["Form_ID"]]["Parameter_ID"], "Cognacy": f"s{row['Cognateset_ID']}"}
        for row in read_csv(source / "cognates.csv")
    ]
    others, old = disturbed(rng, rows)
    one = reconstruct(write_csv(folder / "one.csv", rows))
    other = reconstruct(write_csv(folder / "other.csv", others))
    assert findings(other, old) == pytest.approx(findings(one), abs=1e-5)
