"""Figures without pyplot's global state: their fonts, their text and their files."""

import contextlib
import io
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.textpath import text_to_path

from cldfasr._util.errors import some
from cldfasr._util.terminal import printable
from cldfasr.io.files import write_whole

SIZE = 8  # points
_OWN_FONT = "DejaVu Sans"  # comes with matplotlib, and has IPA
_PREFERRED = ("Noto Sans CJK", "PingFang", "Microsoft YaHei", "Noto Sans")
# Without dates, the same figure is the same bytes.
_METADATA: dict[str, dict[str, Any]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}


class NotebookFigure(Figure):
    def _repr_png_(self) -> bytes:
        return rendered(self, "png", dpi=110)


@contextlib.contextmanager
def styled(texts: Iterable[str]) -> Iterator[None]:
    """With fonts for these texts, which are never read as formulas."""
    settings: dict[Any, Any] = {"text.parse_math": False, "text.usetex": False, "font.size": SIZE}
    with matplotlib.rc_context(settings | {"font.family": _fonts_for("".join(texts))}):
        yield


def _fonts_for(text: str) -> list[str]:
    """Matplotlib's own font, then installed ones for the characters that it lacks."""
    missing, names = {c for c in printable(text) if not c.isspace()}, list[str]()

    def rank(font: Any) -> tuple[list[bool], str]:
        later = [not font.name.startswith(name) for name in _PREFERRED]
        return [font.name != _OWN_FONT, *later, " SC" not in font.name], font.name

    regular = [
        f for f in font_manager.fontManager.ttflist if (f.style, f.weight) == ("normal", 400)
    ]
    for font in sorted(regular, key=rank):
        if names and not missing:
            break
        if font.name.startswith("Last Resort") or not Path(font.fname).exists():
            continue
        has = font_manager.get_font(font.fname).get_char_index
        if (found := {c for c in missing if has(ord(c))}) or not names:
            names.append(font.name)
            missing -= found
    if missing:
        warnings.warn(
            f"No installed font has {some(sorted(missing))}. Install one, such as Noto Sans CJK, "
            f"and delete matplotlib's list of fonts in {matplotlib.get_cachedir()}.",
            stacklevel=2,
        )
    return names


def sheet(width: float, height: float) -> tuple[Figure, Axes]:
    """A bare figure whose coordinates are points from its top left corner."""
    figure = NotebookFigure(figsize=(width / 72, height / 72))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
    axes.set_axis_off()
    return figure, axes


def short(text: str, most: int = 30) -> str:
    return printable(text if len(text) <= most else text[: most - 1] + "…")


def width_of(text: str, size: float = SIZE) -> float:
    font = font_manager.FontProperties(size=size)
    return text_to_path.get_text_width_height_descent(text, font, False)[0] if text.strip() else 0


def rendered(figure: Figure, format: str, dpi: int = 200) -> bytes:
    stream = io.BytesIO()
    with matplotlib.rc_context({"svg.hashsalt": "cldfasr"}):
        figure.savefig(
            stream, format=format, dpi=dpi, bbox_inches="tight", metadata=_METADATA.get(format)
        )
    return stream.getvalue()


def save(figure: Figure, path: str | Path) -> None:
    write_whole(path, rendered(figure, Path(path).suffix[1:].lower()))
