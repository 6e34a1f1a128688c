"""A dated tree over an axis of time, with a bar for the interval of each age."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from cldfasr.report import colours
from cldfasr.report.figures.branches import ROW, TOP
from cldfasr.report.figures.canvas import sheet, short, styled, width_of
from cldfasr.report.layout import Layout
from cldfasr.trees.ancestors import Node
from cldfasr.trees.dates import YEARS
from cldfasr.trees.tree import Tree

_LEFT, _SPAN = 20, 400
_SMALL = 5.5
_SURE = 0.995  # A support that would be written as 100 is left out.


def dated_figure(tree: Tree, nodes: Sequence[Node], unit: str) -> Figure:
    """All languages are drawn, as a folded clade would hide its ages."""
    age, lower, upper = np.array([node.age for node in nodes]).T
    y = TOP + ROW * np.array([row for _, row in sorted(Layout.of(tree).unfolded().items())])
    names, bottom = {v: short(nodes[v].name) for v in tree.tips}, y.max() + ROW

    def x(ages: Any) -> Any:
        return _LEFT + _SPAN * (1 - ages / upper.max())

    at, above = x(age), tree.parent
    with styled(node.name for node in nodes):
        figure, axes = sheet(_LEFT + _SPAN + 8 + max(map(width_of, names.values())), bottom + 30)
        axes.text(4, 8, "Median ages, their 95% intervals, and supports under 100%", size=10)
        for tick in MaxNLocator(8).tick_values(0, upper.max()):
            if 0 <= tick <= upper.max():
                axes.plot([x(tick)] * 2, [TOP - ROW / 2, bottom], color="#E4E4E4", lw=0.5, zorder=0)
                axes.text(x(tick), bottom + 3, f"{tick:,g}", ha="center", va="top", size=7)
        what = "Years before the present" if unit == YEARS else "Expected changes to the present"
        axes.text(_LEFT + _SPAN / 2, bottom + 16, what, ha="center", va="top")
        bars = np.array([[x(upper), y], [x(lower), y]]).transpose(2, 0, 1)
        shown, colour = list(bars[upper > lower]), colours.CLASSES[4]
        axes.add_collection(
            LineCollection(shown, colors=colour, linewidths=4, alpha=0.55, zorder=1)
        )
        corners = np.array([[at[above], y[above]], [at[above], y], [at, y]]).transpose(2, 0, 1)
        axes.add_collection(LineCollection(list(corners[:-1]), colors=colours.LINE, linewidths=0.7))
        for v, name in names.items():
            axes.text(x(lower[v]) + 3, y[v], name, va="center")
        for v in tree.inner:
            node = nodes[v]
            if node.support is not None and node.support < _SURE:
                axes.text(at[v] + 1.5, y[v], f"{100 * node.support:.0f}", size=_SMALL, va="center")
            if node.is_named:
                place, name = (at[v] - 1.5, y[v] - 3), short(node.short_name)
                axes.text(*place, name, size=_SMALL, color=colours.CLASSES[0], ha="right")
    return figure
