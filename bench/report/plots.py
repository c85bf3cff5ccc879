"""One function for each plot. Each gives None if the run has none of its figures."""

from __future__ import annotations

from typing import Any, Callable, Sequence

from style import COLORS, INK, Sheet, label_plainly, line_style, mark
from summary import (MAIN_SHAPES, NAMES, Figure, Summary, chain_length, count_text,
                     duration_text, peer_text, peers_of, number_text, scene_text)
from tables import PACED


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


def draw_bars(sheet: Sheet, groups: dict[str, list[Figure]],
              row_text: Callable[[Figure], str]) -> None:
    """Throughput, with a panel for each group, and rows in the first one's order."""
    rows = list(dict.fromkeys(
        row_text(figure) for figures in groups.values()
        for figure in sorted(figures, key=lambda figure: figure.item_ns)))
    for panel, (title, figures) in zip(sheet.panels, groups.items()):
        rates = [1000 / figure.item_ns for figure in figures]
        bars = panel.barh([rows.index(row_text(figure)) for figure in figures], rates, height=0.68,
                          color=[COLORS[figure.who.partition(":")[0]] for figure in figures])
        panel.bar_label(bars, [number_text(rate) for rate in rates], padding=4)
        panel.set(title=title, xlabel="million nodes per second", ylim=(len(rows) - 0.5, -0.6))
        panel.margins(x=0.18)
        panel.grid(axis="y", visible=False)
        panel.tick_params(axis="y", length=0, labelcolor=INK)
        mark(panel.yaxis, range(len(rows)), rows)


def filled(groups: dict[str, list[Figure]]) -> dict[str, list[Figure]]:
    return {title: figures for title, figures in groups.items() if figures}


def draw_frames(panel: Any, figures: list[Figure], rows: int) -> None:
    """Speed against `plain`, which comes last. Each bar also gives the time of a frame."""
    figures = sorted(figures, key=lambda figure: (figure.who == "plain", figure.who != "compact",
                                                  -figure.threads))
    speeds = [1 / figure.counters.get("of_baseline", 1) for figure in figures]
    places = range(rows - len(figures), rows)
    bars = panel.barh(places, speeds, height=0.68, color=[COLORS[figure.who] for figure in figures])
    panel.bar_label(bars, [f"{speed:.1f}×  ({duration_text(figure.frame_ns)})"
                           for speed, figure in zip(speeds, figures)], padding=4)
    panel.set(xlabel="times as fast as plain", ylim=(rows - 0.5, -0.6))
    panel.grid(axis="y", visible=False)
    panel.tick_params(axis="y", length=0, labelcolor=INK)
    mark(panel.yaxis, places, [peer_text(*figure.peer_key) for figure in figures])


def overview(summary: Summary) -> Sheet | None:
    """The characters are those of the first glTF file, or else the humanoid."""
    shapes = [figure.shape for figure in summary.select(work="animate", who="plain")]
    shape = next((shape for shape in shapes if shape != "humanoid"), "humanoid")
    groups = filled({
        "{:,} characters, from the clip to skin palettes": summary.with_peers("animate",
                                                                              shape=shape),
        "{:,} spinning nodes, from the time to matrices": summary.with_peers("frame-spin")})
    if not groups:
        return None
    sheet = Sheet("Whole frames", "plain is a tuned glm loop that does the same job on one thread. "
                  "Longer is faster.", len(groups), panel_height=2.5, share_y=False)
    for panel, (title, figures) in zip(sheet.panels, groups.items()):
        draw_frames(panel, figures, max(map(len, groups.values())))
        panel.set_title(title.format(figures[0].nodes), loc="right", fontsize=10)
    widest = max(panel.get_xlim()[1] for panel in sheet.panels)
    for panel in sheet.panels:
        panel.set_xlim(0, 1.42 * widest)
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


def update(summary: Summary) -> Sheet | None:
    nodes = summary.standard_nodes()
    groups = filled({
        title: [figure for figure in summary.with_peers(work, shape="crowd", nodes=nodes)
                if figure.who != "stream"]
        for work, title in (("update", "Move every root, and update"),
                            ("rotate", "Write every rotation, and update"))})
    if not groups:
        return None
    sheet = Sheet(f"A crowd of {nodes:,} joints", "Longer is faster.", len(groups),
                  panel_height=2.9)
    draw_bars(sheet, groups, lambda figure: peer_text(*figure.peer_key))
    return sheet


def sizes(summary: Summary) -> Sheet | None:
    groups = filled({shape: summary.with_peers("update", shape=shape) for shape in MAIN_SHAPES})
    if not groups:
        return None
    sheet = Sheet("Time per node against size",
                  "Every root moves. Lower is faster; stream only reads and writes the bytes.",
                  len(groups), panel_height=4.3)
    for panel, (shape, figures) in zip(sheet.panels, groups.items()):
        draw_lines(panel, figures, lambda figure: figure.nodes)
        marked = [nodes for nodes in (256, 4096, 131_072, 1_048_576, 10_000_000)
                  if any(figure.nodes == nodes for figure in figures)] or [figures[0].nodes]
        mark(panel.xaxis, marked, [count_text(nodes) for nodes in marked])
        panel.set(title=shape, xlabel="nodes")
    sheet.label_rows("nanoseconds per node")
    return sheet


def draw_speed_ups(panel: Any, figures: list[Figure]) -> None:
    counts = sorted({figure.threads for figure in figures})
    for who in (who for who in NAMES if who != "flat"):
        own = [figure for figure in figures
               if figure.who == who or (who, figure.who) == ("flat-tbb", "flat")]
        points = sorted((figure.threads, 1 / figure.counters.get("of_baseline", 1))
                        for figure in own)
        if len(points) > 1 or (points and (who == "orrery" or len(counts) == 1)):
            panel.plot(*zip(*points), label=NAMES[who], **line_style(who, dashed=False))
        elif points:
            draw_level(panel, own[0].who, counts, points[0][1])
    panel.set(xscale="log", yscale="log", xlabel="threads")
    label_plainly(panel.yaxis)
    mark(panel.xaxis, counts, [str(count) for count in counts])


def threads(summary: Summary) -> Sheet | None:
    groups = filled({
        scene_text(shape, nodes): [
            figure for figure in summary.select(work="update", shape=shape, nodes=nodes)
            if figure.who == "flat" or "of_baseline" in figure.counters]
        for nodes in (summary.standard_nodes(), 2_097_152) for shape in MAIN_SHAPES})
    if not groups:
        return None
    sheet = Sheet("Speed-up against threads",
                  "Every root moves. Higher is faster; a peer without threads is a level line.",
                  len(groups), panel_height=3.1)
    for panel, (title, figures) in zip(sheet.panels, groups.items()):
        draw_speed_ups(panel, figures)
        panel.set_title(title)
    sheet.label_rows("times as fast as flat")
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


def instruction_sets(summary: Summary) -> Sheet | None:
    nodes = summary.standard_nodes()
    groups = filled({
        shape: [figure
                for figure in summary.select(work="update", shape=shape, nodes=nodes, threads=1)
                if figure.who != "orrery"]
        for shape in MAIN_SHAPES})
    if not any(figure.who.startswith("orrery:") for figure in summary.figures) or not groups:
        return None
    sheet = Sheet("Speed of each instruction set",
                  f"{nodes:,} nodes, on one thread. Every root moves. Longer is faster.",
                  len(groups), panel_height=2.9)
    draw_bars(sheet, groups,
              lambda figure: NAMES.get(figure.who, figure.who.replace("orrery:", "Orrery, ")))
    return sheet
