"""One function for each table. Each gives its rows, the headings first."""

from __future__ import annotations

from summary import (NAMES, Figure, Summary, chain_length, duration_text, peer_text, peers_of,
                     number_text, scene_text)

Rows = list[list[str]]

OURS = ("orrery", "compact", "forest")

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
CHARACTERS = {
    "animate": "One clip",
    "animate-mixed": "Up to 8 clips; a third blend or fade",
    "animate-timelines": "One clip with 46 timelines",
    "animate-step": "One clip of step keys",
    "animate-cubic": "One clip of cubic keys",
}
GAMEPLAY = {
    "animate-additive": "An additive layer on every joint",
    "animate-root-motion": "Root motion and events",
    "animate-ik": "Inverse kinematics for two feet and a head",
}
CHARACTER_COSTS = {
    "animate-playing": "`advance` and `update`, playing",
    "animate-finished": "The same, when the clips have finished",
    "animate-unseen": "`advance` alone, for compact instances",
}
SCENES = {
    "frame-spin": "Every node spins",
    "frame-locals": "All locals in, all worlds out",
}
UPDATES = {
    "frame-mirror": "The full update and its mirror",
    "frame-poses": "World poses for every link, and the update",
    "frame-inherit": "The full update, with an inherit flag on every leaf",
    "frame-snapshot": "Take a snapshot",
}
PACED = {
    "paced-frame-spin": "The whole frame of spinning nodes",
    "paced-bare": "The bare update of a crowd",
}
STRESS = {
    "stress-grow": "1,024 new nodes, with no reserve",
    "stress-starved": "One edit, after tidying was refused memory",
    "stress-aged": "The full update after long churn",
    "stress-snapshot": "A snapshot, when a million nodes have come and gone",
    "stress-changes": "The same for moving a figure and `changes`",
    "stress-tick": "The same for moving a figure and `end_tick`",
    "stress-ship:2000": "Move a ship of 2,000 parts among still props",
    "stress-ship:2100": "Move one of 2,100",
    "stress-ship:100": "Move that ship when 100 are left",
    "stress-reparent": "Reparent the whole scene under a small parent",
    "stress-chain": "The full update beside a chain of 5,000",
}
STREAMING = {
    "stream-in": "Graft a chunk, and update",
    "stream-out": "Destroy it, and update",
    "switch-off:50": "The full update with half the figures disabled",
    "switch-off:90": "The same with nine tenths",
    "switch-off:100": "The same with all",
    "switch-toggle": "Disable one figure and enable another",
    "end-frame:1": "Move 1% of the figures, update and `end_frame`",
    "end-frame:100": "The same for all",
    "move-before": "Move a figure to the front of its siblings",
}
NEW_FOREST = {"frame-new-forest": "Make a `Forest`, and compose it once"}
SAMPLING = {"sample": "Sample 64 rotation tracks, and update"}
FEATURES = {
    "load": "Create the scene, and update it for the first time",
    "write-worlds": "Write every world to a buffer, as 3x4",
    "write-worlds-4x4": "The same, as 4x4",
    "move-origin": "Move the origin under precise roots, and update",
    "interpolate": "Interpolate every node",
    "restore": "Restore a snapshot",
}


def in_order(summary: Summary, works: dict[str, str]) -> list[Figure]:
    return [figure for work in works
            for figure in sorted(summary.select(work=work),
                                 key=lambda figure: figure.nodes)
            if figure.who in OURS]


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
    rows = [["Work", "Scene", "Who", "Its ns", "Fastest peer", "Its ns"]]
    for work in (*CHARACTERS, *SCENES, "update", "rotate", "cold"):
        for ours in (figure for figure in summary.select(work=work) if figure.who in OURS):
            peers = [figure
                     for figure in summary.select(work=work, shape=ours.shape, nodes=ours.nodes)
                     if figure.who in NAMES and figure.who not in (*OURS, "stream")
                     and figure.threads <= ours.threads]
            best = min(peers, key=lambda figure: figure.item_ns, default=ours)
            if best.item_ns < ours.item_ns:
                rows.append([work, scene_text(ours.shape, ours.nodes), peer_text(*ours.peer_key),
                             number_text(ours.item_ns), peer_text(*best.peer_key),
                             number_text(best.item_ns)])
    return rows


def against_plain(summary: Summary, works: dict[str, str]) -> Rows:
    """Each cell has the time of a frame, and how many times as fast as `plain` that is."""
    def cell(figure: Figure | None, plain: Figure) -> str:
        if figure is None:
            return ""
        if figure is plain:
            return duration_text(plain.frame_ns)
        # These have another baseline, so their ratio is one of medians.
        ratio = (figure.frame_ns / plain.frame_ns if figure.work == "animate-timelines"
                 else figure.counters["of_baseline"])
        return f"{duration_text(figure.frame_ns)} ({number_text(1 / ratio)}×)"

    keys = peers_of([figure for work in works for figure in summary.with_peers(work)])
    return [["Work", "Scene"] + [peer_text(*key) for key in keys]] + [
        [works[work], scene_text(plain.shape, plain.nodes)]
        + [cell(summary.one(work=work, shape=plain.shape, who=who, threads=threads), plain)
           for who, threads in keys]
        for work in works for plain in summary.select(work=work, who="plain")]


def character_costs(summary: Summary) -> Rows:
    return [["Work", "Scene", "Frame", "Each character"]] + [
        [words, scene_text(figure.shape, figure.nodes), duration_text(figure.frame_ns),
         duration_text(figure.item_ns)]
        for work, words in CHARACTER_COSTS.items() for figure in summary.select(work=work)] + [
        ["Memory of compact instances and their anchors", scene_text(figure.shape, figure.nodes),
         "", f"{figure.counters['bytes_per_instance']:,.0f} bytes"]
        for figure in summary.select(work="animate-memory")]


def gameplay(summary: Summary) -> Rows:
    return [["One clip, and also", "Scene", "Who", "Frame", "Each character", "Over one clip"]] + [
        [GAMEPLAY[figure.work], scene_text(figure.shape, figure.nodes), NAMES[figure.who],
         duration_text(figure.frame_ns), duration_text(figure.item_ns), ratio_text(figure)]
        for figure in in_order(summary, GAMEPLAY)]


def paced(summary: Summary) -> Rows:
    def cells(figure: Figure, rank: str) -> list[str]:
        ratio = figure.counters.get(f"{rank}_of_baseline")
        return [duration_text(figure.counters[f"{rank}_ns"]),
                "" if ratio is None else number_text(1 / ratio)]

    return [["Work", "Nodes", "Threads", "Median", "Gain", "90%", "Gain"]] + [
        [PACED[figure.work], f"{figure.nodes:,}", str(figure.threads),
         *cells(figure, "p50"), *cells(figure, "p90")]
        for figure in in_order(summary, PACED)]


def projections(summary: Summary) -> Rows:
    rows = [["Frame", "Scene", "Who", "Cores", "Barriers", "Serial share", "Projected speed-up"]]
    for work, words in {**CHARACTERS, **SCENES, **UPDATES}.items():
        for figure in summary.select(work=f"serial-{work}"):
            barriers = figure.counters["barriers"]
            projected_ns = figure.counters["projected_ns"] + barriers * BARRIER_NS
            rows.append([words, scene_text(figure.shape, figure.nodes), NAMES[figure.who],
                         str(figure.threads), f"{barriers:.0f}",
                         f"{figure.counters['serial_share']:.1%}",
                         f"{figure.frame_ns / projected_ns:.1f}"])
    return rows


def schedules(summary: Summary) -> Rows:
    return [["Scene", "Cores", "Barriers", "Batches", "Serial nodes"]] + [
        [scene_text(schedule.shape, schedule.nodes), str(schedule.threads),
         f"{schedule.counters['barriers']:.0f}", f"{schedule.counters['batches']:.0f}",
         f"{schedule.counters['serial_share']:.2%}"]
        for schedule in summary.select(work="schedule")]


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
