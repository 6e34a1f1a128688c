import gzip
import zipfile
from dataclasses import replace

import dendropy
import numpy as np
import pytest
from builders import clades, random_tree, seeds
from hypothesis import given, settings
from hypothesis import strategies as st

from cldfasr import InputError
from cldfasr.trees.files import split_trees
from cldfasr.trees.newick import format_newick, parse_newick
from cldfasr.trees.source import read_trees


def trees_in(text):
    return [tree.parse() for tree in split_trees(text.encode(), "file")[0]]


@given(seeds, st.lists(st.text("ab '(),:;[]_é\"", min_size=1), min_size=6, max_size=6, unique=True))
def test_any_labels_survive_writing_and_reading(rng, names):
    tree = random_tree(rng, 6)
    tree = replace(tree, labels=[label and names[int(label[1:])] for label in tree.labels])
    (read,) = trees_in(format_newick(tree))
    assert (read.labels, read.parent.tolist()) == (tree.labels, tree.parent.tolist())
    assert read.length == pytest.approx(tree.length)


@pytest.mark.parametrize(
    "text",
    [
        "((A:1,B:2):3,C:4);",
        "\ufeffMy tree (final)\r\n\r\n( (A : 1,\r\n B:2.0) : 3,\tC:4e0 )",
        "[&R] ((A[&a={1,2},b='x;']:1,B:[&r=[nested; (one)]]2)0.95:3,'C':4)100/98:0.0;\n\n",
        "#NEXUS\nbegin taxa; taxlabels A B C; end;\nbegin trees; tree t = ((1:1,2:2):3,3:4); end;",
        "#nexus [it's]\nBEGIN TREES;\n Translate 1 C, 2 'B',\n 3 A\n;\n"
        "TREE * 'a=b' [&lnP=-1] = [&R] ((3:1,2:2):3,1:4);\nEND;",
    ],
)
def test_spellings_of_one_tree(text):
    assert [format_newick(tree) for tree in trees_in(text)] == ["((A:1,B:2):3,C:4);"]


def test_unquoted_apostrophes_and_spaces():
    assert parse_newick("(O'odham:1,K'iche' Maya:1);").tip_labels == ["O'odham", "K'iche' Maya"]


def test_rooting_flags():
    text = "#NEXUS\nbegin trees; tree a=[&U](A,B); tree b=[&r](A,B); utree c=(A,B); tree d=(A,B);"
    assert [tree.rooted for tree in trees_in(text)] == [False, True, False, None]


def test_a_file_cut_off_in_mid_run_loses_its_last_tree():
    for tail in ["((A:1,B:1):1,C", "((A:1,B:1):1,C:1)", ""]:
        text = f"#NEXUS\nbegin trees;\ntree a = ((A,B),C);\ntree b = ((A,C),B);\ntree c = {tail}"
        trees, notes = split_trees(text.encode(), "run.t")
        assert len(trees) == 2 + tail.endswith(")")
        assert len(notes) == 3 - len(trees)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("((A,B),C;", "brackets close"),
        ("(A,B));", "outside all brackets"),
        ("(A,,B);", "no name"),
        ("(A:x,B);", "not a branch length"),
        ("(A:1,5,B:0,5);", "occurs twice"),
        ("(A (old),B);", "quotation marks"),
        ("just words", "holds no tree"),
    ],
)
def test_errors_name_the_file_and_the_cause(text, message):
    with pytest.raises(InputError, match=f"file.*{message}"):
        trees_in(text)


PIECES = [
    "(",
    ")",
    ",",
    ":",
    ";",
    "'",
    '"',
    "[",
    "]",
    "A",
    "1",
    " ",
    "\n",
    "=",
    "[&R]",
    "-e",
    "nan",
]
PIECES += ["#NEXUS\n", "tree t = ", "translate ", "taxlabels ", "(A,B)", "\x00", "\x1c"]


@settings(max_examples=600)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_any_text_gives_trees_or_our_error(text):
    try:
        trees = trees_in(text)
    except InputError as error:
        assert "file" in str(error)
    else:
        assert all((tree.parent[:-1] > np.arange(len(tree) - 1)).all() for tree in trees)


def test_zipped_samples_with_burnin(tmp_path):
    text = "".join(f"(A:{n},B:1);\n" for n in range(1, 11))
    with zipfile.ZipFile(tmp_path / "trees.zip", "w") as archive:
        archive.writestr("run.trees", text)
        archive.writestr("__MACOSX/._run.trees", "")
    (tmp_path / "trees.gz").write_bytes(gzip.compress(text.encode()))
    for name in ("trees.zip", "trees.gz"):
        source = read_trees(tmp_path / name)
        assert [t.name for t in source.thinned(0.7).trees] == ["8", "9", "10"]
        assert [t.name for t in source.thinned(4, max_trees=2).trees] == ["7", "10"]
        with pytest.raises(InputError, match="leaves none"):
            source.thinned(25)


def test_a_beast_file_reads_as_in_dendropy(data):
    path = data / "ielex/raw/ielex.mcc.tre"
    theirs = dendropy.Tree.get(path=path, schema="nexus", preserve_underscores=True)
    ours = read_trees(path).trees[0].parse()
    below = (node.leaf_nodes() for node in theirs.internal_nodes())
    assert clades(ours) == {frozenset(leaf.taxon.label for leaf in leaves) for leaves in below}
    assert ours.length.sum() == pytest.approx(theirs.length())
