"""One function for each plot. Each gives None if the run has none of its figures."""

from __future__ import annotations

import itertools
from typing import Any, Callable, Sequence

from style import COLORS, INK, Sheet, label_plainly, line_style, mark
from summary import (MAIN_SHAPES, NAMES, Figure, Row, Summary, chain_length, count_text,
                     duration_text, peer_text, peers_of)

BESIDE = {"compact": "Orrery, ordinary", "forest": "Orrery, Hierarchy"}
PACED = {"paced-frame-spin": "The whole frame of spinning nodes",
         "paced-bare": "The bare update of a crowd"}


def draw_lines(panel: Any, figures: list[Figure], place: Callable[[Figure], int]) -> None:
    """Time per node, with a line for each peer. Those on several threads are dashed."""
    for who, threads in peers_of(figures):
        points = sorted((place(figure), figure.item_ns) for figure in figures
                        if figure.peer_key == (who, threads))
        panel.loglog(*zip(*points), label=peer_text(who, threads),
                     **line_style(who, dashed=threads > 1))
    label_plainly(panel.yaxis)


def draw_level(panel: Any, who: str, across: Sequence[float], height: float) -> None:
    panel.plot([across[0], across[-1]], [height, height], label=NAMES[who],
               **{**line_style(who, dashed=False), "marker": ""})


def filled(groups: dict[str, list[Figure]]) -> dict[str, list[Figure]]:
    return {title: figures for title, figures in groups.items() if figures}


def by_title(rows: list[Row]) -> list[list[Row]]:
    return [list(run) for _, run in itertools.groupby(rows, lambda row: row.title)]


def overview(summary: Summary) -> Sheet | None:
    frames = [rows for rows in by_title(summary.headline) if rows[-1].who != "stream"]
    if not frames:
        return None
    sheet = Sheet("Times as fast as a tuned plain loop", "On one thread, with the time of a frame. "
                  "Longer is faster.", len(frames), columns=2, panel_height=1.25, share_y=False)
    fastest = max(row.speed for rows in frames for row in rows)
    for panel, rows in zip(sheet.panels, frames):
        bars = panel.barh(range(len(rows)), [row.speed for row in rows], height=0.72,
                          color=[COLORS[row.who] for row in rows])
        panel.bar_label(bars, [f"{row.speed:.1f}×  ({duration_text(row.frame_ns)})"
                               for row in rows], padding=4)
        panel.set(title=rows[0].title, ylim=(2.6, -0.6), xlim=(0, 1.4 * fastest), xticks=[])
        panel.grid(visible=False)
        panel.spines["bottom"].set_visible(False)
        panel.tick_params(axis="y", length=0, labelcolor=INK)
        names = {**NAMES, "flat": "plain", "orrery": BESIDE.get(rows[0].who, "Orrery")}
        mark(panel.yaxis, range(len(rows)), [names[row.who] for row in rows])
    return sheet


def threads(summary: Summary) -> Sheet | None:
    frames = by_title([row for row in summary.headline if row.gains])
    if not frames:
        return None
    sheet = Sheet("Speed against threads", "Higher is faster. Past the caches, nothing can be "
                  "faster than memory alone.", len(frames), panel_height=2.7)
    for panel, rows in zip(sheet.panels, frames):
        for row in rows:
            counts, gains = zip((1, 1.0), *row.gains)
            who = "plain" if row.who == "flat" else row.who
            panel.loglog(counts, [row.speed * gain for gain in gains], label=NAMES[who],
                         **line_style(who, dashed=False))
            mark(panel.xaxis, counts, [str(count) for count in counts])
        panel.set(title=rows[0].title, xlabel="threads")
        label_plainly(panel.yaxis)
    sheet.label_rows("times one plain thread")
    return sheet


def paced(summary: Summary) -> Sheet | None:
    groups = filled({title: [figure for figure in summary.with_peers(work) if figure.threads > 1]
                     for work, title in PACED.items()})
    if not groups:
        return None
    sheet = Sheet("Gain from threads when they sleep between frames",
                  "8 ms pass between frames. Higher is faster; below 1, the threads do harm.",
                  len(groups), panel_height=3.1)
    for panel, (title, figures) in zip(sheet.panels, groups.items()):
        counts = [figure.nodes for figure in figures]
        panel.axhline(1, color=COLORS["stream"], linewidth=1)
        for rank, name in (("p50", "median"), ("p90", "90th percentile")):
            panel.semilogx(counts,
                           [1 / figure.counters[f"{rank}_of_baseline"] for figure in figures],
                           label=f"{name}, {figures[0].threads} threads",
                           **line_style("orrery", dashed=rank == "p90"))
        mark(panel.xaxis, counts, [count_text(nodes) for nodes in counts])
        panel.set(title=title, xlabel="nodes")
    sheet.label_rows("times as fast as one thread")
    return sheet


def long_game(summary: Summary) -> Sheet | None:
    game = max(summary.select(work="long-game"), key=lambda figure: figure.counters["frames"],
               default=None)
    if game is None:
        return None
    sheet = Sheet("Frame times through a long game",
                  f"{game.nodes:,} nodes, which all move, on one thread. Figures respawn, shots "
                  "stick in joints, and chunks stream in and out.", 1, panel_height=3.4)
    panel = sheet.panels[0]
    spell = game.counters["frames"] / 100
    minutes = [(place + 0.5) * spell / 3600 for place in range(100)]
    for counter, name in (("worst", f"worst of {spell:,.0f} frames"), ("median", "median")):
        panel.plot(minutes, [game.counters[f"{counter}:{place}"] / 1e6 for place in range(100)],
                   label=name, color=COLORS["orrery"], linewidth=2.4 if counter == "median" else 1,
                   alpha=1 if counter == "median" else 0.55)
    panel.set(xlabel="minutes at 60 frames a second", ylabel="milliseconds", ylim=(0, None),
              xlim=(0, 100 * spell / 3600))
    return sheet


def sizes(summary: Summary) -> Sheet | None:
    groups = filled({shape: summary.with_peers("update", shape=shape) for shape in MAIN_SHAPES})
    if len(groups) < 2:
        return None
    sheet = Sheet("Time per node against size",
                  "Every root moves. Lower is faster.",
                  len(groups), panel_height=4.3)
    for panel, (shape, figures) in zip(sheet.panels, groups.items()):
        draw_lines(panel, figures, lambda figure: figure.nodes)
        marked = [nodes for nodes in (256, 4096, 131_072, 1_048_576, 10_000_000)
                  if any(figure.nodes == nodes for figure in figures)] or [figures[0].nodes]
        mark(panel.xaxis, marked, [count_text(nodes) for nodes in marked])
        panel.set(title=shape, xlabel="nodes")
    sheet.label_rows("nanoseconds per node")
    return sheet


def shares(summary: Summary) -> Sheet | None:
    groups = filled({
        title: [figure for figure in summary.figures if figure.work.startswith(work)]
        for work, title in (("move-nodes:", "Any joints move, and take those below along"),
                            ("move-roots:", "Whole characters move"))})
    if not groups:
        return None
    nodes = next(iter(groups.values()))[0].nodes
    sheet = Sheet("Time of the update against the share that moves",
                  f"A crowd of {nodes:,} joints, on one thread. The peers always compute them all.",
                  len(groups))
    peers = [figure
             for figure in summary.with_peers("update", shape="crowd", nodes=nodes, threads=1)
             if figure.who != "orrery"]
    for panel, (title, figures) in zip(sheet.panels, groups.items()):
        panel.loglog([float(figure.work.partition(":")[2]) for figure in figures],
                     [figure.frame_ns / 1e6 for figure in figures], label="Orrery",
                     **line_style("orrery", dashed=False))
        marked = [0.01, 0.1, 1, 10, 100]
        for peer in peers:
            draw_level(panel, peer.who, marked, peer.frame_ns / 1e6)
        panel.set(title=title, xlabel="share that moves")
        mark(panel.xaxis, marked, [f"{share:g}%" for share in marked])
        label_plainly(panel.yaxis)
    sheet.label_rows("milliseconds")
    return sheet


def depths(summary: Summary) -> Sheet | None:
    chains = [figure for figure in summary.with_peers("update") if chain_length(figure.shape)]
    if not chains:
        return None
    nodes = max(figure.nodes for figure in chains)
    figures = [figure for figure in chains if figure.nodes == nodes]
    sheet = Sheet("Time per node against depth",
                  f"{nodes:,} nodes in chains of one length. Every root moves. Lower is faster.", 1,
                  panel_height=4.3)
    panel = sheet.panels[0]
    draw_lines(panel, figures, lambda figure: chain_length(figure.shape))
    lengths = sorted({chain_length(figure.shape) for figure in figures})
    mark(panel.xaxis, lengths, [f"{levels:,}" for levels in lengths])
    panel.set(xlabel="levels", ylabel="nanoseconds per node")
    return sheet
