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

    parts = [
        "# Orrery's benchmarks",
        picture("overview", plots.overview(summary)),
        picture("threads", plots.threads(summary)),
        table(tables.headline(summary)),
        " ".join(summary.notes),
        "Times are by the wall clock. Each is the median of several short rounds, in which the "
        "cases of one scene take turns, and each ratio is the median of the ratios within a round. "
        "bench/README.md describes the cases and the peers.",
        section("Failures", "These cases gave a wrong result, or none.",
                "\n".join(f"- `{failure}`" for failure in summary.failures)),
        section("The machine and the run", "", table(tables.machine(summary))),
        section("Where Orrery is slower",
                "For each node, character or call, against peers with no more threads.",
                table(tables.losses(summary))),
        section("Sizes, depths, sleeping threads and sparse changes", "",
                *(picture(plot.__name__, plot(summary)) for plot in
                  (plots.sizes, plots.depths, plots.paced, plots.shares, plots.long_game))),
        section("Every case", "",
                *(f"### {group}\n\n{table(tables.cases(summary.select(group=group)))}"
                  for group in dict.fromkeys(figure.group for figure in summary.figures))),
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
    print(f"The report, with plots, is {folder / 'report.md'}")


if __name__ == "__main__":
    main()
