"""One concept on the tree, by one method or by several side by side."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Wedge

from cldfasr.report import colours
from cldfasr.report.figures.branches import ROW, Branches
from cldfasr.report.figures.canvas import sheet, short, styled, width_of
from cldfasr.report.history_view import UNCODED, HistoryView, Story
from cldfasr.report.layout import MOST_ROWS

_PIE = 4.6
_MOST_WORDS = 3

Chip = tuple[str, str]  # text and colour


def concept_figure(stories: Sequence[tuple[HistoryView, Story]]) -> Figure:
    """A class has the same colour in every panel."""
    first = stories[0][1]
    sets = list(dict.fromkeys(name for _, story in stories for name in story.sets))
    colour_of = {name: colours.of_class(rank) for rank, name in enumerate(sets)}
    texts = [t for v, s in stories for t in (*v.names, *s.words.text, *s.sets, s.concept.name)]
    with styled(texts):
        panels, left = [], 0.0
        for view, story in stories:
            panels.append(_Panel(view, story, [colour_of[name] for name in story.sets], left))
            left = panels[-1].right + 12
        legend = [
            (f"{short(label, 16)} [{short(name, 16)}]", colour_of[name])
            for label, name in zip(first.labels[: len(colours.CLASSES)], first.sets, strict=False)
        ]
        legend += [("other classes", colours.OTHER)] * (len(sets) > len(colours.CLASSES))
        lines = _wrapped(legend, left - 20)
        bottom = max(panel.branches.bottom for panel in panels) + 4
        figure, axes = sheet(left, bottom + (ROW + 1) * (len(lines) + 1))
        for panel in panels:
            panel.draw(axes)
        for number, line in enumerate(lines):
            _draw_chips(axes, line, 6, bottom + (ROW + 1) * number)
        key = "Pies: probabilities, or else the selected classes.  ▲ gain  ◆ loan  ▼ loss"
        axes.text(4, bottom + (ROW + 1) * len(lines), key, va="center", size=7, color=colours.LINE)
    return figure


class _Panel:
    def __init__(self, view: HistoryView, story: Story, colour: list[str], left: float) -> None:
        self.view, self.story, self.colour, self.left = view, story, colour, left
        span = 110 if len(view.tree.tips) <= MOST_ROWS else 50
        self.branches = Branches(view, view.layout.opened(), span, 15, left)
        self.chips = {node: self._words(node) for node in self.branches.ends}
        self.words_at = self.branches.after_names
        self.right = self.words_at + max(_width(chips) for chips in self.chips.values())

    def draw(self, axes: Axes) -> None:
        title = f"‘{short(self.story.concept.name, 40)}’, by {self.view.method}"
        axes.text(self.left + 4, 8, title, va="center", size=10)
        self.branches.draw(axes)
        for node, chips in self.chips.items():
            _draw_chips(axes, chips, self.words_at, self.branches.y[node])
        for node, y in self.branches.y.items():
            is_inner = bool(self.view.layout.children[node])
            if is_inner:
                self._draw_pie(axes, node, (self.branches.x[node], y))
            self._draw_events(axes, node, self.branches.x[node] - 2.5 - _PIE * is_inner, y)

    def _words(self, node: int) -> list[Chip]:
        """A language's words, or a folded clade's commonest classes with their counts."""
        tree, words = self.view.tree, self.story.words
        is_below = tree.is_tip[words.node] & (tree.first[node] <= words.node) & (words.node <= node)
        columns = (c[is_below].tolist() for c in (words.of_class, words.node, words.text))
        rows = list(zip(*columns, strict=True))
        if tree.is_tip[node]:
            rows.sort(key=lambda row: row[0] == UNCODED)
            chips = [(short(t, 18), "#FFF" if k == UNCODED else self.colour[k]) for k, _, t in rows]
        else:
            sizes = Counter(k for k, _ in dict.fromkeys(r[:2] for r in rows) if k != UNCODED)
            chips = []
            for k, size in sizes.most_common():
                text = Counter(row[2] for row in rows if row[0] == k).most_common(1)[0][0]
                chips.append((f"{short(text, 18)} ×{size}", self.colour[k]))
        more = len(chips) - _MOST_WORDS
        return chips[:_MOST_WORDS] + [(f"+{more}", "#FFF")] * (more > 0)

    def _draw_pie(self, axes: Axes, node: int, centre: tuple[float, float]) -> None:
        states = self.story.states
        rows = states.node == node
        weights = (states.score if self.view.is_probability else 1.0 * states.selected)[rows]
        # Probabilities of synonyms can add up to more than 1.
        angles = np.append(0, weights.cumsum()) * 360 / max(1, weights.sum()) - 90
        axes.add_patch(Circle(centre, _PIE, fc="white", zorder=3))
        for k, start, end in zip(states.of_class[rows], angles, angles[1:], strict=False):
            if end > start:
                axes.add_patch(Wedge(centre, _PIE, start, end, fc=self.colour[k], zorder=4))
        axes.add_patch(Circle(centre, _PIE, fill=False, ec="#333", lw=0.5, zorder=5))

    def _draw_events(self, axes: Axes, node: int, x: float, y: float) -> None:
        events = self.story.events
        for is_gain, marker, offset in [(True, "^", -3.2), (False, "v", 3.2)]:
            rows = np.flatnonzero((events.node == node) & (events.is_gain == is_gain))
            loans_first = sorted(rows, key=lambda row: not events.is_loan[row])
            for place, row in reversed(list(enumerate(loans_first[:3]))):
                shape, size = ("D", 3.6) if events.is_loan[row] else (marker, 4.2)
                style = {"mfc": self.colour[events.of_class[row]], "mec": "#333", "mew": 0.3}
                axes.plot(x - 2.2 * place, y + offset, shape, ms=size, zorder=6)[0].set(**style)


def _width(chips: Sequence[Chip]) -> float:
    return sum(width_of(text) + 7 for text, _ in chips)


def _wrapped(chips: Sequence[Chip], width: float) -> list[list[Chip]]:
    lines: list[list[Chip]] = [[]]
    for chip in chips:
        if lines[-1] and _width([*lines[-1], chip]) > width:
            lines.append([])
        lines[-1].append(chip)
    return lines


def _draw_chips(axes: Axes, chips: Sequence[Chip], x: float, y: float) -> None:
    for text, colour in chips:
        right = x + width_of(text) + 2.5
        axes.fill_between([x - 2, right], y - 5.6, y + 5.6, fc=colour, lw=0)
        axes.text(x, y + 2.8, text, color="white" if colour in colours.DARK else "black")
        x += _width([(text, colour)])
