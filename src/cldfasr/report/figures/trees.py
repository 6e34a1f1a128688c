"""The lateral network over its tree, and a distance tree folded into families."""

import math

from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, PathPatch
from matplotlib.path import Path

from cldfasr.report import colours
from cldfasr.report.figures.branches import Branches
from cldfasr.report.figures.canvas import sheet, short, styled
from cldfasr.report.history_view import HistoryView
from cldfasr.report.layout import MOST_ROWS
from cldfasr.report.tree_view import TreeView

_SPAN = 300


def network_figure(view: HistoryView, count: int | None) -> Figure:
    is_large = len(view.tree.tips) > MOST_ROWS
    links = view.heaviest_links(count or (10 if is_large else 20))
    ends = [node for link in links for node in link[:2]]
    opened = view.layout.opened_to(ends) if is_large else view.layout.opened()
    with styled(view.names):
        branches = Branches(view, opened, 260, 6)
        figure, axes = sheet(branches.after_names, branches.bottom + 16)
        branches.draw(axes)
        axes.text(4, 8, f"The {len(links)} heaviest lateral links, by {view.method}", size=10)
        x = branches.x | dict.fromkeys(branches.ends, branches.right - 2)
        weights = [len(classes) for *_, classes in links]
        for (one, other, _), weight in zip(links, weights, strict=True):
            (x1, y1), (x2, y2) = ((x[node], branches.y[node]) for node in (one, other))
            bend = max(2, (x1 + x2) / 2 - 18 - 0.7 * abs(y1 - y2)), (y1 + y2) / 2
            curve = Path([(x1, y1), bend, (x2, y2)], [Path.MOVETO, Path.CURVE3, Path.CURVE3])
            width = 2.6 * weight / weights[0]
            axes.add_patch(PathPatch(curve, fill=False, ec=colours.LINK, lw=width, alpha=0.6))
            axes.plot([x1, x2], [y1, y2], "o", color=colours.LINK, ms=3.5)
        keys = [
            Line2D([], [], color=colours.LINK, alpha=0.6, lw=2.6 * n / weights[0], label=str(n))
            for n in sorted({*weights[:1], *weights[-1:]})
        ]
        for key in keys:
            key.set_label(f"{key.get_label()} shared origins")
        axes.legend(handles=keys, loc="lower left", ncols=2, frameon=False, borderpad=0)
    return figure


def tree_figure(view: TreeView) -> Figure:
    """A folded tree has only the large families and the branches that join them."""
    opened, size = view.opened(), view.layout.size
    families = set(view.large_families()) - opened if size[-1] > MOST_ROWS else set()
    hidden = set(view.layout.rows(opened)) - opened - families if families else set()
    step = 4 if hidden else 0  # The branches between families are too short to see.
    with styled([*view.names, view.classified_by, *(family.name for family, _ in view.families)]):
        branches = Branches(view, opened, _SPAN, step, hidden=hidden)
        named = {node: view.family_at[node] for node in branches.ends if node in view.family_at}
        for node, family in named.items():
            branches.names[node] = f"{short(family.name)} ({size[node]:,})  F {family.f:.2f}"
        figure, axes = sheet(branches.after_names, branches.bottom + (20 if named else 0))
        branches.draw(axes, lambda v: colours.of_fit(named[v].f) if v in named else "#EEEEEE")
        title = f"{size[-1]:,} languages, method {view.method}"
        if hidden:
            title += f"; {sum(size[node] for node in hidden):,} outside these clades are not drawn"
        axes.text(4, 8, title, size=10)
        clear = {"fc": "white", "lw": 0, "pad": 0.4}
        for node in opened - {view.tree.root}:
            if not math.isnan(support := view.support[node]) and not hidden:
                place = branches.x[node] + 1.5, branches.y[node]
                axes.text(*place, f"{100 * support:.0f}", size=5.5, va="center", bbox=clear)
        if named:
            keys = [
                Patch(color=colour, label=f"F ≥ {least}" if least else "lower F")
                for least, colour in colours.FITS
            ]
            axes.legend(handles=keys, loc="lower left", ncols=3, frameon=False)
    return figure
