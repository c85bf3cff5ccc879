"""One function for each table. Each gives its rows, the headings first."""

from __future__ import annotations

import math

from summary import (NAMES, Figure, Summary, chain_length, duration_text, peer_text, peers_of,
                     number_text, scene_text)

Rows = list[list[str]]

# What the projection takes one barrier to cost.
BARRIER_NS = 5000

EDITS = {
    "idle": "Nothing",
    "move-leaves": "Move 1,000 random leaves",
    "reparent-leaves": "Reparent 1,000 random leaves",
    "reparent-keep-world": "The same, keeping their worlds",
    "create-leaves": "Create 1,000 leaves",
    "destroy-leaves": "Destroy 1,000 leaves",
    "reparent-characters": "Put 16 characters under a joint",
    "clone-characters": "Clone 16 characters",
    "destroy-characters": "Destroy 16 characters",
    "create-siblings": "Create 1,000 children of one node",
    "destroy-siblings": "Destroy 1,000 children of one node",
    "churned-update": "Move every root, after 300 frames of reparenting",
}
CHURN = {
    "churn-reparent": "Reparent 1,000 random leaves",
    "churn-respawn": "Destroy and create 1,000 random leaves",
}
ANIMATIONS = {
    "sample": "One clip of rotations, without palettes",
}
FEATURES = {
    "load": "Create the scene, and update it for the first time",
    "write-worlds": "Write every world to a buffer",
    "move-origin": "Move the origin under precise roots, and update",
    "interpolate": "Interpolate every node",
    "restore": "Restore a snapshot",
}


def in_order(summary: Summary, works: dict[str, str]) -> list[Figure]:
    return [figure for work in works
            for figure in sorted(summary.select(work=work, who="orrery"),
                                 key=lambda figure: figure.nodes)]


def ratio_text(figure: Figure) -> str:
    ratio = figure.counters.get("of_baseline")
    return "" if ratio is None else number_text(ratio)


def machine(summary: Summary) -> Rows:
    return [["", ""]] + [[name, f"`{value}`" if name == "Command" else value]
                         for name, value in summary.facts.items()]


def targets(summary: Summary) -> Rows:
    rows = [["Work", "Target", "Measured", "Quartiles", "Verdict"]]
    for target in summary.targets:
        low, median, high = map(number_text, target.quartiles) if target.quartiles else [""] * 3
        rows.append([
            target.title + (f" ({target.note})" if target.note else ""),
            f"{'≤' if target.bound == 'at most' else '≥'} {target.limit:g}",
            median,
            "" if low == high else f"{low} to {high}",
            "**missed**" if target.verdict == "missed" else target.verdict,
        ])
    return rows


def with_peers(summary: Summary, work: str) -> Rows:
    figures = summary.with_peers(work)
    peer_keys = peers_of(figures)
    times = {(figure.shape, figure.nodes, figure.peer_key): number_text(figure.item_ns)
             for figure in figures}
    scenes = sorted({(figure.shape, figure.nodes) for figure in figures},
                    key=lambda scene: (chain_length(scene[0]), scene))
    return [["Scene"] + [peer_text(*key) for key in peer_keys]] + [
        [scene_text(*scene)] + [times.get((*scene, key), "") for key in peer_keys]
        for scene in scenes]


def losses(summary: Summary) -> Rows:
    rows = [["Work", "Scene", "Threads", "Orrery, ns", "Fastest peer", "Its ns"]]
    for work in ("update", "rotate", "cold"):
        for ours in summary.select(work=work, who="orrery"):
            peers = [figure
                     for figure in summary.select(work=work, shape=ours.shape, nodes=ours.nodes)
                     if figure.who in NAMES and figure.who not in ("orrery", "stream")
                     and figure.threads <= ours.threads]
            best = min(peers, key=lambda figure: figure.item_ns, default=ours)
            if best.item_ns < ours.item_ns:
                rows.append([work, scene_text(ours.shape, ours.nodes), str(ours.threads),
                             number_text(ours.item_ns), peer_text(*best.peer_key),
                             number_text(best.item_ns)])
    return rows


def projected_speed_up(schedule: Figure, serial_ns: float) -> float:
    """Amdahl's law, with batches of equal size dealt out whole between two barriers."""
    barriers = schedule.counters["barriers"]
    serial = schedule.counters["serial_share"]
    batches = max(1.0, schedule.counters["batches"] / max(1.0, barriers))
    parallel = (1 - serial) * math.ceil(batches / schedule.threads) / batches
    return 1 / (serial + min(parallel, 1 - serial) + barriers * BARRIER_NS / serial_ns)


def projections(summary: Summary) -> Rows:
    rows = [["Scene", "Cores", "Barriers", "Batches", "Serial share", "Projected speed-up"]]
    for schedule in summary.select(work="schedule"):
        alone = summary.one(work="update", shape=schedule.shape, nodes=schedule.nodes, who="orrery",
                            threads=1) or schedule
        rows.append([scene_text(schedule.shape, schedule.nodes), str(schedule.threads),
                     f"{schedule.counters['barriers']:.0f}", f"{schedule.counters['batches']:.0f}",
                     f"{schedule.counters['serial_share']:.2%}",
                     f"{projected_speed_up(schedule, alone.frame_ns):.1f}"])
    return rows


def edits(summary: Summary) -> Rows:
    return [["Before the update", "Scene", "Frame", "Each", "Of the full update"]] + [
        [EDITS[figure.work], scene_text(figure.shape, figure.nodes), duration_text(figure.frame_ns),
         duration_text(figure.item_ns), ratio_text(figure)]
        for figure in in_order(summary, EDITS)]


def churn(summary: Summary) -> Rows:
    rows = [["Each frame", "Scene", "Median", "90%", "99%", "Worst", "Full update"]]
    for figure in in_order(summary, CHURN):
        full = summary.one(work="update", shape=figure.shape, nodes=figure.nodes, who="orrery",
                           threads=1)
        rows.append([CHURN[figure.work], scene_text(figure.shape, figure.nodes)]
                    + [duration_text(figure.counters[f"{rank}_ns"])
                       for rank in ("p50", "p90", "p99", "max")]
                    + [duration_text(full.frame_ns) if full else ""])
    return rows


def memory(summary: Summary) -> Rows:
    kinds = {"memory": "", "memory-ticks": ", with interpolation"}
    return [["Scene", "Bytes per node", "At the peak"]] + [
        [scene_text(figure.shape, figure.nodes) + kinds[figure.work],
         f"{figure.counters['bytes_per_node']:.1f}",
         f"{figure.counters['peak_bytes_per_node']:.1f}"]
        for figure in in_order(summary, kinds)]


def frames(summary: Summary, works: dict[str, str], baseline: str) -> Rows:
    return [["Work", "Scene", "Threads", "Frame", "ns per node", baseline]] + [
        [works[figure.work], scene_text(figure.shape, figure.nodes), str(figure.threads),
         duration_text(figure.frame_ns), number_text(figure.item_ns), ratio_text(figure)]
        for figure in in_order(summary, works)]
