"""The branches, triangles and names of a tree on a sheet."""

import math
from collections.abc import Callable, Collection

from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import Polygon

from cldfasr.report import colours
from cldfasr.report.figures.canvas import short, width_of
from cldfasr.report.view import View

ROW = 13.0
TOP = 26.0  # leaves room for a title
_TRIANGLE = 20.0
_SMALL = 6.5


class Branches:
    """The tree's height is drawn `span` points long, and each branch `step` points longer.

    A triangle reaches the mean depth of its tips.
    """

    def __init__(
        self,
        view: View,
        opened: Collection[int],
        span: float,
        step: float,
        left: float = 0,
        hidden: Collection[int] = (),
    ) -> None:
        self.view, layout = view, view.layout
        rows = layout.rows(opened, hidden)
        self.y = {node: TOP + ROW * row for node, row in rows.items()}
        self.x = {v: left + 8 + span * layout.depth[v] + step * layout.level[v] for v in rows}
        self.ends = {node: self.x[node] for node in rows if node not in opened}
        for node in filter(layout.children.__getitem__, self.ends):
            self.ends[node] += max(_TRIANGLE, span * (layout.reach[node] - layout.depth[node]))
        self.ancestors = {v: short(view.names[v]) for v in view.named if v in opened and v in rows}
        self.before_ancestors = max(self.ends.values()) + 6
        widths = (width_of(name, _SMALL) for name in self.ancestors.values())
        self.right = self.before_ancestors + max(widths, default=0)
        self.bottom = TOP + ROW * (len(self.ends) + 1)  # below the scale bar
        self.span, self.step, self.left = span, step, left
        self.names = {node: self._name(node) for node in self.ends}

    @property
    def after_names(self) -> float:
        return self.right + 3 + max(map(width_of, self.names.values())) + 8

    def draw(self, axes: Axes, fill: Callable[[int], str] = lambda _: "#EEEEEE") -> None:
        x, y, tree = self.x, self.y, self.view.tree
        above = {node: int(tree.parent[node]) for node in y if node != tree.root}
        lines = [[(x[p], y[p]), (x[p], y[v]), (x[v], y[v])] for v, p in above.items()]
        axes.add_collection(LineCollection(lines, colors=colours.LINE, linewidths=0.7, zorder=1))
        leaders = [[(end, y[v]), (self.right, y[v])] for v, end in self.ends.items()]
        axes.add_collection(LineCollection(leaders, colors="#AAA", linewidths=0.4, linestyles=":"))
        for node, name in self.ancestors.items():
            at, colour = self.before_ancestors, colours.CLASSES[0]
            axes.plot([x[node], at - 2], [y[node]] * 2, color=colour, lw=0.4, ls=":", zorder=0)
            axes.text(at, y[node], name, va="center", size=_SMALL, color=colour)
        for node, end in self.ends.items():
            axes.text(self.right + 3, y[node], self.names[node], va="center")
            if (size := self.view.layout.size[node]) > 1:
                half = min(ROW / 2 - 0.5, 1.5 + 0.5 * math.log2(size))
                corners = [(x[node], y[node]), (end, y[node] - half), (end, y[node] + half)]
                axes.add_patch(Polygon(corners, fc=fill(node), ec=colours.LINE, lw=0.5, zorder=2))
        self._draw_scale(axes)

    def _draw_scale(self, axes: Axes) -> None:
        """The bar is as long as a branch of that length is drawn."""
        if scale := self.view.scale():
            start, y = self.left + 8, self.bottom - ROW
            end = start + self.span * scale[0] + self.step
            axes.plot([start, end], [y, y], color="black", lw=1)
            text = scale[1] + " (short branches are drawn longer)" * (self.step > 0)
            axes.text(end + 4, y, text, va="center", size=7)

    def _name(self, node: int) -> str:
        size = self.view.layout.size[node]
        return short(self.view.nodes[node].short_name) + (f" ({size:,})" if size > 1 else "")
