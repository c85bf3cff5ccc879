"""One function for each table. Each gives its rows, the headings first."""

from __future__ import annotations

from summary import NAMES, Figure, Summary, duration_text, number_text, peer_text

Rows = list[list[str]]

OURS = ("orrery", "compact", "forest")


def machine(summary: Summary) -> Rows:
    return [["", ""]] + [[name, f"`{value}`" if name == "Command" else value]
                         for name, value in summary.facts.items()]


def headline(summary: Summary) -> Rows:
    counts = sorted({threads for row in summary.headline for threads, _ in row.gains})
    return [["Frame", "Who", "On one thread", "Times as fast as plain", "Fit in 1 ms",
             *(f"Gain on {threads}" for threads in counts)]] + [
        [row.title, NAMES[row.who], duration_text(row.frame_ns),
         number_text(row.speed) + (", slower" if row.speed < 0.95 else ""),
         number_text(row.items_per_ms),
         *(number_text(dict(row.gains)[threads]) if threads in dict(row.gains) else ""
           for threads in counts)]
        for row in summary.headline]


def losses(summary: Summary) -> Rows:
    rows = [["Work", "Scene", "Who", "Its ns", "Fastest peer", "Its ns"]]
    for ours in (figure for figure in summary.figures if figure.who in OURS):
        peers = [figure
                 for figure in summary.select(work=ours.work, shape=ours.shape, nodes=ours.nodes)
                 if figure.who in NAMES and figure.who not in (*OURS, "stream")
                 and figure.threads <= ours.threads]
        best = min(peers, key=lambda figure: figure.item_ns, default=ours)
        if best.item_ns < 0.95 * ours.item_ns:
            rows.append([ours.work, f"{ours.shape}/{ours.nodes}", peer_text(*ours.peer_key),
                         number_text(ours.item_ns), peer_text(*best.peer_key),
                         number_text(best.item_ns)])
    return rows


def cases(figures: list[Figure]) -> Rows:
    def other_counters(figure: Figure) -> str:
        return ", ".join(f"{name} {number_text(value)}" for name, value in figure.counters.items()
                         if not any(part in name for part in ("ns_per_", ":", "of_baseline")))

    return [["Work", "Scene", "Who", "Threads", "Frame", "ns each", "Over the baseline",
             "Baseline", "Other counters"]] + [
        [figure.work, f"{figure.shape}/{figure.nodes}", figure.who, str(figure.threads),
         duration_text(figure.frame_ns), number_text(figure.item_ns),
         number_text(figure.counters["of_baseline"]) if "of_baseline" in figure.counters else "",
         figure.baseline, other_counters(figure)]
        for figure in figures]
