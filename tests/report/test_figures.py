import itertools
import warnings

import pytest
from builders import lexicon_of
from matplotlib import font_manager
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.patches import PathPatch, Wedge

import cldfasr


def texts(figure):
    return [text.get_text() for text in figure.axes[0].texts]


def assert_readable(figure):
    renderer = FigureCanvasAgg(figure).get_renderer()
    boxes = [(t.get_text(), t.get_window_extent(renderer)) for t in figure.axes[0].texts]
    for (one, a), (other, b) in itertools.combinations(boxes, 2):
        assert not a.padded(-1).overlaps(b.padded(-1)), (one, other)


@pytest.mark.parametrize(
    ("suffix", "start"), [("svg", b"<?xml"), ("pdf", b"%PDF"), ("PNG", b"\x89PNG")]
)
def test_stored_and_fresh_results_give_the_same_file(command, result, tmp_path, suffix, start):
    one, other = tmp_path / f"one.{suffix}", tmp_path / f"other.{suffix}"
    result.plot_concept("eat", one)
    folder = result.to_cldf(tmp_path / "out").parent
    assert command("asr.plot", "concept", folder, "--concept", "EAT", "--output", other)[0] == 0
    assert one.read_bytes() == other.read_bytes() and one.read_bytes().startswith(start)


def test_pies_show_the_probabilities(result):
    figure = result.plot_concept("head")
    shares = [(p.theta2 - p.theta1) / 360 for p in figure.axes[0].patches if isinstance(p, Wedge)]
    expected = []
    for ancestor in result.ancestors:
        chances = [state.probability for state in result.states(ancestor.id, "head")]
        expected += [chance / max(1, sum(chances)) for chance in chances]
    assert sorted(shares) == pytest.approx(sorted(expected), abs=1e-5)


def test_labels_do_not_overlap(result):
    other = cldfasr.reconstruct(cldfasr.EXAMPLE, method="mln", gold="Latin")
    both = result.plot_concept("head", beside=other)
    assert texts(both).count("Spanish") == 2 and "‘head’, by mln" in texts(both)
    network = other.plot_network(links=3)
    assert sum(isinstance(patch, PathPatch) for patch in network.axes[0].patches) == 3
    tree = cldfasr.infer_tree(cldfasr.EXAMPLE, bootstrap=5)
    assert set(tree.languages) <= set(texts(tree.plot()))
    for figure in (both, network, tree.plot(), result.plot_evaluation()):
        assert_readable(figure)


def test_loans_names_and_the_scale_show(cases):
    result = cldfasr.reconstruct(cases / "old-loan.csv", cases / "tree.nwk")
    (loan,) = [event for event in result.events() if event.loan]
    markers = [line.get_marker() for line in result.plot_concept(loan.concept).axes[0].lines]
    assert markers.count("D") == 1
    lexicon = lexicon_of({"eat": dict.fromkeys("ABC", "a")})
    result = cldfasr.reconstruct(lexicon, "((A:5,B:5)Hill:5,C:10);", "frequency")
    for figure in (result.plot_concept("eat"), result.plot_network()):
        assert {"Proto-Hill", "2 (short branches are drawn longer)"} <= set(texts(figure))


def test_charts_hold_the_numbers(result):
    table = cldfasr.evaluate(cldfasr.EXAMPLE, "Latin")
    widths = [bar.get_width() for bar in table.plot().axes[0].patches]
    assert widths == [row.evaluation.f_score for row in table.rows]
    own = [bar.get_width() for bar in result.plot_evaluation().axes[0].patches]
    assert own == [widths[0], result.evaluation.f_score]
    scores = cldfasr.PMIScores()
    axes = scores.plot().axes[0]
    sounds = [label.get_text() for label in axes.get_xticklabels()]
    cells = axes.collections[0].get_array().ravel().tolist()
    assert len(set(sounds)) == 41 and cells == [scores.scorer[a, b] for a in sounds for b in sounds]
    assert "<td>sankoff</td>" in table._repr_html_()


def test_ipa_han_and_dollars_render(tmp_path):
    if not any("CJK" in font.name for font in font_manager.fontManager.ttflist):
        pytest.skip("no font with Han characters is installed")
    words = ["食", "ʈʂʰɨ˥", r"$\x$", "吃"]
    lexicon = lexicon_of({"eat": {f"L{n}": [word] for n, word in enumerate(words)}})
    result = cldfasr.reconstruct(lexicon, "((L0:1,L1:1):1,(L2:1,L3:1):1);", "frequency")
    with warnings.catch_warnings():
        warnings.simplefilter("error", UserWarning)  # as matplotlib gives for a missing glyph
        for suffix in ("png", "pdf", "svg"):
            figure = result.plot_concept("eat", tmp_path / f"eat.{suffix}")
    assert {f"eat-{word}" for word in words} <= set(texts(figure))


def test_refusals(command, tmp_path):
    folder, output = tmp_path / "out", ["--output", tmp_path / "figure.svg"]
    cldfasr.reconstruct(cldfasr.EXAMPLE, method="frequency").to_cldf(folder)
    for words, message in [
        (["concept", folder, *output], "with --concept"),
        (["concept", folder, "--concept", "watr", *output], "Did you mean water"),
        (["tree", folder, *output], "Give one of asr.tree"),
        (["evaluation", folder, *output], "Reconstruct with --gold"),
        (["network", *output], "takes one result"),
        (["network", folder, "--output", folder / "forms.csv"], "End it in .svg"),
    ]:
        code, _, errors = command("asr.plot", *words)
        assert code == 1 and message in errors
    assert not output[1].exists()


def test_results_are_tables_in_a_notebook():
    lexicon = lexicon_of({"<i>": {"<b>": "a", "B": "a", "C": "b"}, "c": dict.fromkeys("BC", "a")})
    result = cldfasr.reconstruct(lexicon, method="frequency")
    tree = cldfasr.infer_tree(lexicon, measure="cognate")
    for each in (result, tree, tree.distances, tree.distances.nearest("B")):
        page = each._repr_html_()
        assert "<table>" in page and "&lt;" in page and "<i>" not in page
        assert page.count("<b>") == 1  # the title's
