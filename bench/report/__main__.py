"""Makes report.md and its plots from the summary.json that orrery-bench wrote in a folder."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

import tables
from summary import Summary

try:
    import plots
    from style import Sheet
except ModuleNotFoundError as missing:
    sys.exit(f"report: {missing}; on Debian and Ubuntu, install python3-matplotlib")


def table(rows: tables.Rows) -> str:
    """Columns of numbers stand to the right. Empty if there are only headings."""
    if len(rows) < 2:
        return ""
    rule = ["--:" if all(cell[:1] in "0123456789" for cell in column) else "---"
            for column in zip(*rows[1:])]
    return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |"
                     for row in [rows[0], rule, *rows[1:]])


def section(title: str, text: str, *contents: str) -> str:
    """Empty if the run has nothing to put in it."""
    if not any(contents):
        return ""
    return "\n\n".join(part for part in (f"## {title}", text, *contents) if part)


def report(summary: Summary, folder: Path) -> str:
    def picture(name: str, sheet: Sheet | None) -> str:
        path = folder / f"{name}.svg"
        path.unlink(missing_ok=True)
        if sheet is None:
            return ""
        sheet.save(path)
        return f"![{sheet.title}]({path.name})"

    verdicts = [target.verdict for target in summary.targets]
    parts = [
        "# Orrery's benchmarks",
        "Times are by the wall clock. Each is the median of several short rounds, in which the "
        "cases of one scene take turns, and each ratio is the median of the ratios within a round.",
        picture("overview", plots.overview(summary)),
        section("Failures", "These cases gave a wrong result, or none.",
                "\n".join(f"- `{failure}`" for failure in summary.failures)),
        section("The machine and the run", "", table(tables.machine(summary))),
        section("Targets",
                ", ".join(f"{verdicts.count(word)} {word}"
                          for word in ("met", "missed", "not measured"))
                + ". Where a limit lies between the quartiles, another run may judge otherwise.",
                table(tables.targets(summary))),
        section("Where a peer is faster",
                "Per node or character, against peers with no more threads.",
                table(tables.losses(summary))),
        section("Whole frames of characters",
                "A frame is `advance`, `update` and `write_palettes` as 3x4. Each character stands "
                "under its own anchor, at its own phase. In brackets: times as fast as `plain`.",
                table(tables.against_plain(summary, tables.CHARACTERS)),
                table(tables.gameplay(summary)), table(tables.character_costs(summary))),
        section("Whole frames of scenes",
                "Every local changes, and every world is written as 3x4. In brackets: times as "
                "fast as `plain`.", table(tables.against_plain(summary, tables.SCENES)),
                table(tables.frames(summary, tables.NEW_FOREST, "Over composing alone"))),
        section("Mirrors, physics poses, inherit flags and snapshots",
                "`ragdolls:N` is chains of N links, each link with a leaf.",
                table(tables.frames(summary, tables.UPDATES, "Over the full update on 1 thread"))),
        section("Paced frames",
                "The caller sleeps for 8 ms before each frame, so the workers must be woken, as in "
                "a game. A gain is over one thread.",
                picture("paced", plots.paced(summary)), table(tables.paced(summary))),
        section("Projection for 16 and 64 cores",
                "Each frame is planned for that many cores and run on one. Its serial share is the "
                "time spent outside the executor, and a barrier is a call of the executor. The "
                "speed-up over one thread is **projected, not measured**: Amdahl's law, with each "
                "call's time shared equally among its tasks and "
                f"{tables.BARRIER_NS / 1000:g} µs for each barrier. It leaves out uneven tasks, "
                "and memory bandwidth, which will hold a scene that is larger than the caches well "
                "below it.", table(tables.projections(summary))),
        section("The bare update",
                "Every root moves, and every world is computed. The table is in nanoseconds per "
                "node. `stream` computes nothing: it reads 44 bytes and writes 48 for each node.",
                picture("update", plots.update(summary)),
                picture("sizes", plots.sizes(summary)),
                picture("threads", plots.threads(summary)),
                picture("depths", plots.depths(summary)),
                picture("instruction_sets", plots.instruction_sets(summary)),
                table(tables.with_peers(summary, "update"))),
        section("Writing locals",
                "Every rotation is written, and the scene updated; in nanoseconds per node.",
                table(tables.with_peers(summary, "rotate"))),
        section("Cold caches",
                "The full update after other work has filled the caches; in nanoseconds per node.",
                table(tables.with_peers(summary, "cold"))),
        section("The update's schedule", "As planned for 16 and for 64 cores.",
                table(tables.schedules(summary))),
        section("Sparse changes and structural edits",
                "On one thread, with other nodes in each frame. The table's times include the "
                "edits and the update.",
                picture("shares", plots.shares(summary)), table(tables.edits(summary))),
        section("Frame times under churn", "300 frames in a row from a fresh scene, on one thread.",
                table(tables.churn(summary))),
        section("Hitches, cliffs and decay",
                "The baseline is the scene's full update; or else its fresh state, the ship of "
                "2,000 parts, or one thread. bench/README.md describes the cases.",
                picture("long_game", plots.long_game(summary)),
                table(tables.frames(summary, tables.STRESS, "Over the baseline"))),
        section("Streaming, switches and last frame's worlds", "",
                table(tables.frames(summary, tables.STREAMING, "Over the full update"))),
        section("Memory",
                "All that the hierarchy holds from its allocator after `reserve`, a load and full "
                "updates, with `changes()` read.", table(tables.memory(summary))),
        section("Sampling rotations",
                "No palettes are written. Each character of 64 joints is at its own phase of a "
                "2-second clip at 30 Hz.",
                table(tables.frames(summary, tables.SAMPLING, "Over flat's bare update"))),
        section("Loading, output, large worlds, interpolation and rollback",
                "The baseline is the full update; for restoring, it is a `memcpy` of as many bytes "
                "as a copy of the hierarchy allocates.",
                table(tables.frames(summary, tables.FEATURES, "Over the baseline"))),
    ]
    return "\n\n".join(part for part in parts if part) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(prog="report", description=__doc__)
    parser.add_argument("folder", type=Path, help="the --out of orrery-bench")
    folder: Path = parser.parse_args().folder
    source = folder / "summary.json"
    try:
        summary = Summary.read(source)
    except OSError as error:
        sys.exit(f"report: cannot read {source}: {error.strerror}")
    except (ValueError, KeyError, TypeError) as error:
        sys.exit(f"report: {source} is not from this orrery-bench: {error!r}")
    try:
        (folder / "report.md").write_text(report(summary, folder), encoding="utf-8")
    except OSError as error:
        sys.exit(f"report: cannot write to {folder}: {error.strerror}")
    print(f"The report is {folder / 'report.md'}")


if __name__ == "__main__":
    main()
