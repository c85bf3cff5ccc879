"""The look that all the plots share."""

from __future__ import annotations

import math
from pathlib import Path
from typing import Any, Sequence

import matplotlib
from matplotlib import ticker
from matplotlib.figure import Figure as Canvas

INK = "#1f2430"
FAINT = "#667085"

COLORS = {
    "orrery": "#e8590c",
    "compact": "#a63a00",
    "forest": "#c2255c",
    "glm": "#1c6fd1",
    "plain": "#1c6fd1",
    "stream": "#98a2b3",
    "flat": "#1c6fd1",
    "flat-tbb": "#1c6fd1",
    "pointer": "#12917a",
    "ogre": "#7c4dcc",
    "osg": "#a8860f",
}

matplotlib.rcParams.update({
    "font.size": 9.5,
    "text.color": INK,
    "axes.axisbelow": True,
    "axes.edgecolor": "#c4cad4",
    "axes.grid": True,
    "axes.labelcolor": FAINT,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10.5,
    "grid.color": "#eceef2",
    "legend.frameon": False,
    "legend.handlelength": 2.6,
    "xtick.color": "#c4cad4",
    "ytick.color": "#c4cad4",
    "xtick.labelcolor": FAINT,
    "ytick.labelcolor": FAINT,
    "svg.hashsalt": "orrery",  # The same figures give the same file.
})


def line_style(who: str, dashed: bool) -> dict[str, Any]:
    """Orrery stands out, and the limit that memory sets stays in the background."""
    ours = who in ("orrery", "compact", "forest")
    return {
        "color": COLORS[who],
        "linestyle": (0, (3, 1.5)) if dashed else "-",
        "linewidth": 2.4 if ours else 1.4,
        "zorder": 4 if ours else 2 if who == "stream" else 3,
        "marker": "o",
        "markersize": 4 if ours else 2.5,
    }


def label_plainly(axis: Any) -> None:
    """Marks a logarithmic axis with 1, 2, 5, 10 and so on."""
    axis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5), numticks=30))
    axis.set_major_formatter(ticker.FuncFormatter(lambda value, _: f"{value:,g}"))
    axis.set_minor_locator(ticker.NullLocator())


def mark(axis: Any, places: Sequence[float], labels: Sequence[str]) -> None:
    axis.set_ticks(places, labels)
    axis.set_minor_locator(ticker.NullLocator())


class Sheet:
    """A titled grid of panels, with one legend for all of them underneath."""

    WIDTH = 10.5

    def __init__(self, title: str, subtitle: str, panels: int, columns: int = 3,
                 panel_height: float = 3.7, share_y: bool = True) -> None:
        self.title = title
        self.columns = min(columns, panels)
        rows = math.ceil(panels / self.columns)
        self.height = 1.2 + rows * panel_height
        self.canvas = Canvas(figsize=(self.WIDTH, self.height), facecolor="white")
        grid = self.canvas.subplots(rows, self.columns, sharey=share_y, squeeze=False)
        self.panels: list[Any] = list(grid.flat)
        for spare in self.panels[panels:]:
            spare.set_visible(False)
        self.canvas.text(0.018, 1 - 0.36 / self.height, title, size=14, weight="bold")
        self.canvas.text(0.018, 1 - 0.60 / self.height, subtitle, color=FAINT)

    def label_rows(self, text: str) -> None:
        for panel in self.panels[::self.columns]:
            panel.set_ylabel(text)

    def save(self, path: Path) -> None:
        lines: dict[str, Any] = {}
        for panel in self.panels:
            handles, labels = panel.get_legend_handles_labels()
            lines.update(zip(labels, handles))
        legend_height = 0.0
        if lines:
            columns = len(lines) if len(lines) <= 7 else 5
            self.canvas.legend(lines.values(), lines.keys(), loc="lower center", ncol=columns)
            legend_height = 0.1 + 0.21 * math.ceil(len(lines) / columns)
        self.canvas.tight_layout(
            rect=(0.005, legend_height / self.height, 0.995, 1 - 0.65 / self.height))
        self.canvas.savefig(path, metadata={"Date": None, "Creator": None})
