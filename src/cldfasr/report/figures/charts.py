"""The PMI matrix, and the scores of methods against the baseline."""

from collections.abc import Sequence

import numpy as np
from matplotlib.colors import TwoSlopeNorm
from matplotlib.figure import Figure

from cldfasr.reconstruction.evaluation import Evaluation
from cldfasr.report import colours
from cldfasr.report.figures.canvas import NotebookFigure, short, styled
from cldfasr.sounds.transcription import SOUNDS

# Vowels, then consonants by place and manner, so that similar sounds form blocks.
_BY_KIND = "ieE3auo" + "pbfvwm" + "4n5N" + "8tdszcCjSZTy" + "lLr" + "kgqGxXh7!"


def pmi_figure(matrix: np.ndarray) -> Figure:
    order = [SOUNDS.index(sound) for sound in _BY_KIND]
    scale = TwoSlopeNorm(0, min(matrix.min(), -1), max(matrix.max(), 1))
    with styled(SOUNDS):
        figure = NotebookFigure(figsize=(7, 6), layout="constrained")
        axes = figure.add_subplot(title="PMI scores of ASJP sound classes", aspect="equal")
        places = np.arange(len(order))
        cells = matrix[np.ix_(order, order)]
        mesh = axes.pcolormesh(places, places, cells, cmap="RdBu", norm=scale)
        axes.set_xticks(places, list(_BY_KIND))
        axes.set_yticks(places, list(_BY_KIND))
        axes.invert_yaxis()
        axes.tick_params(length=0)
        figure.colorbar(mesh, shrink=0.7, label="PMI: above 0, likelier in related words")
    return figure


def evaluation_figure(
    gold: str, rows: Sequence[tuple[str, Evaluation]], baseline: Evaluation
) -> Figure:
    names = ["frequency baseline", *(short(name, 50) for name, _ in rows)]
    scores = [baseline, *(row for _, row in rows)]
    with styled([gold, *names]):
        figure = NotebookFigure(figsize=(6, 1.1 + 0.27 * len(names)), layout="constrained")
        axes = figure.add_subplot(title=f"Against {short(gold, 50)}", xlim=(0, 1))
        places, f = np.arange(len(names)), [row.f_score for row in scores]
        low, high = np.array([row.f_interval for row in scores]).T
        axes.barh(places, f, 0.7, color=[colours.OTHER] + [colours.CLASSES[4]] * len(rows))
        axes.hlines(places, low, high, color="black", lw=1)
        axes.axvline(f[0], color=colours.LINK, ls="--", lw=1)
        for place, row in enumerate(scores):
            text = f"F {row.f_score:.3f}   P {row.precision:.2f}   R {row.recall:.2f}"
            axes.text(1.01, place, text, va="center")
        axes.set_yticks(places, names)
        axes.set_xlabel("F-score, with its 95% interval. The dashed line is the baseline.")
        axes.invert_yaxis()
        axes.spines[["top", "right"]].set_visible(False)
    return figure
