"""What all figures share: the style, measured labels, and files that are the same on every run.

A figure is exactly as large as its plotting area. Labels hang outside it, at measured distances
in points, and the saved page is cut around them, so no label can be clipped.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import matplotlib.style
import seaborn as sns
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Bbox

from lexprobe.runtime.files import staged

POINTS_PER_INCH = 72
FONT = "DejaVu Sans"  # Ships with matplotlib, so every machine draws the same glyphs.
FONT_SIZE = 7
LINE = 9.4  # The least distance in points between two labels' centres.
PAD = 4
DPI = 300
MAX_LABEL = 44
INK, MUTED, RULE = "#1a1a1a", "#555555", "#dddddd"


@contextmanager
def journal_style(labels: Iterable[str]) -> Iterator[None]:
    """Our style, whatever the user's matplotlibrc says, with fonts that cover `labels`."""
    sizes = ["font.size", "axes.labelsize", "axes.titlesize", "legend.fontsize"]
    sizes += ["legend.title_fontsize", "xtick.labelsize", "ytick.labelsize"]
    ours = dict.fromkeys(sizes, FONT_SIZE) | {
        "font.family": _fonts_for(labels),
        "text.parse_math": False,
        "text.hinting": "none",  # Hinting would make labels wider in PNG than in PDF.
        "text.color": INK,
        "pdf.fonttype": 42,
        "axes.linewidth": 0.6,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "xtick.major.width": 0.6,
        "ytick.major.width": 0.6,
        "xtick.major.size": 2.5,
        "ytick.major.size": 2.5,
        "grid.color": RULE,
        "grid.linewidth": 0.5,
        "legend.frameon": False,
    }
    with matplotlib.style.context(["default", sns.axes_style("ticks"), ours]):
        yield


def _fonts_for(labels: Iterable[str]) -> list[str]:
    """Our font, then installed ones for the characters that it lacks (Chinese, say)."""
    lacking = {ord(char) for label in labels for char in label if not char.isspace()}
    lacking -= font_manager.get_font(font_manager.findfont(FONT)).get_charmap().keys()
    families = [FONT]
    for font in sorted(font_manager.fontManager.ttflist, key=lambda font: (font.name, font.fname)):
        regular = (font.weight, font.style, font.stretch) == (400, "normal", "normal")
        if lacking and regular and "Last Resort" not in font.name:
            covered = lacking & font_manager.get_font(font.fname).get_charmap().keys()
            families += [font.name] if covered else []
            lacking -= covered
    return families


def plotting_area(width: float, height: float) -> tuple[Figure, Axes]:
    """A figure filled by one set of axes, `width` by `height` points."""
    figure = Figure(figsize=(width / POINTS_PER_INCH, height / POINTS_PER_INCH), dpi=DPI)
    return figure, figure.add_axes((0, 0, 1, 1))


def widest(labels: Iterable[str]) -> float:
    """The width of the longest label, in points."""
    font = font_manager.FontProperties()
    measure = text_to_path.get_text_width_height_descent
    return max((measure(label, font, False)[0] for label in set(labels) if label), default=0.0)


def compact(models: Iterable[str]) -> tuple[list[str], list[str]]:
    """Labels such as `grid (2, ppmi)` for sweeps whose names are too long, and notes on them."""
    names = list(models)
    long = {name.partition("~")[0] for name in names if len(name) > MAX_LABEL}
    labels = []
    notes: dict[str, str] = {}
    for name in names:
        entry, settings = name.partition("~")[0], re.findall(r"~(\w+)=([^~]*)", name)
        if entry not in long or not settings:
            labels.append(name)
            continue
        keys, values = (", ".join(side) for side in zip(*settings, strict=True))
        labels.append(f"{entry} ({values})")
        notes[entry] = max(notes.get(entry, ""), f"In brackets after {entry}: {keys}.", key=len)
    return labels, list(notes.values())


def shorten(names: Sequence[str]) -> list[str]:
    """One-line labels. A long name loses its middle, but for what tells it from the others."""
    lines = {name: " ".join(name.split()) for name in names}
    half, quarter = MAX_LABEL // 2, MAX_LABEL // 4
    alike = defaultdict(list)
    for line in set(lines.values()):
        alike[line if len(line) <= MAX_LABEL else f"{line[:half]}…{line[1 - half :]}"].append(line)
    labels: dict[str, str] = {}
    for label, group in alike.items():
        differ = (at for at, chars in enumerate(zip(*group, strict=False)) if len(set(chars)) > 1)
        start = max(quarter, next(differ, 0) - quarter)
        cut = [f"{line[:quarter]}…{line[start : start + half]}…{line[-quarter:]}" for line in group]
        chosen = [label] if len(group) == 1 else cut if len(set(cut)) == len(cut) else group
        labels.update(zip(group, chosen, strict=True))
    uses = Counter(labels.values())
    return [
        labels[line] if uses[labels[line]] == 1 else line for line in map(lines.__getitem__, names)
    ]


def footnote(figure: Figure, lines: Sequence[str]) -> None:
    """Small print below all that is drawn so far."""
    if lines:
        box = page(figure, margin=0)
        x = box.x0 / figure.get_figwidth()
        y = (box.y0 - 2 * PAD / POINTS_PER_INCH) / figure.get_figheight()
        figure.text(x, y, "\n".join(lines), va="top", color=MUTED)


def notice(text: str) -> Figure:
    """Stands in for a figure that these ratings cannot give."""
    figure, axes = plotting_area(240, 40)
    axes.set_axis_off()
    axes.text(0.5, 0.5, text, ha="center", va="center", color=MUTED)
    return figure


def page(figure: Figure, margin: float = PAD) -> Bbox:
    """The box around all that is drawn, in inches."""
    return figure.get_tightbbox().padded(margin / POINTS_PER_INCH)


def save(figure: Figure, stem: Path) -> None:
    """Write `stem`.pdf and .png, with no date or version in them."""
    box = page(figure)
    stamps = {"pdf": ["Creator", "Producer", "CreationDate"], "png": ["Software"]}
    for suffix, keys in stamps.items():
        with staged(stem.with_suffix(f".{suffix}")) as draft:
            figure.savefig(draft, dpi=DPI, bbox_inches=box, metadata=dict.fromkeys(keys))
