"""Runs clang-tidy over a build's sources, a whole target at a time.

Usage: tidy.py BUILD_FOLDER [PATH...]

Most of clang-tidy's time goes on headers, so files that are compiled alike are included into one
unit and share that cost. Each unit ends with a planted fault: if clang-tidy does not report it,
then it is not looking into included files, and the run fails.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent.parent
FOLDERS = ("lib", "demo", "bench", "tests")
PLANTED = "PlantedFault"
# C++ includes the C API's headers too, and they cannot take its advice.
ADVICE_FOR_CPP = re.compile(r"\S*\.h:\d+:\d+: error: .*\[modernize-")


@dataclass(frozen=True)
class Unit:
    flags: tuple[str, ...]
    files: tuple[Path, ...]


def sources_of(file: Path) -> list[Path]:
    """The file itself, or those that it includes if it belongs to one of CMake's unity builds."""
    if file.parent.name != "Unity":
        return [file.resolve()]
    return [Path(name).resolve() for name in re.findall(r'#include "(.*)"', file.read_text())]


def read_units(build: Path, paths: list[Path]) -> list[Unit]:
    """Groups the files under `paths` by their target and flags."""
    groups: dict[tuple[str, tuple[str, ...]], list[Path]] = defaultdict(list)
    seen = set()
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        output = words.index("-o")
        target = words[output + 1].split(".dir/")[0]
        for file in sources_of(Path(entry["file"])):
            if file in seen or not any(file.is_relative_to(path) for path in paths):
                continue
            seen.add(file)
            # The macros of Highway's dispatch would reach the files after it.
            alone = "\n#define HWY_" in file.read_text(encoding="utf-8")
            groups[str(file) if alone else target, tuple(words[1:output])].append(file)
    return [Unit(flags, tuple(files)) for (_, flags), files in groups.items()]


def analyser_options(unit: Unit) -> list[str]:
    """The static analyser would take seconds a function, and in a test never get past Catch2."""
    if unit.files[0].is_relative_to(ROOT / "tests"):
        return ["--checks=-clang-analyzer-*"]
    return [f"--extra-arg={word}"
            for word in ("-Xclang", "-analyzer-config", "-Xclang", "max-nodes=10000")]


def compiler_flags(unit: Unit) -> list[str]:
    """Outside lib/, skips templates that nothing uses, as most in other libraries' headers are."""
    in_library = unit.files[0].is_relative_to(ROOT / "lib")
    return [*unit.flags, "-Wno-error", *([] if in_library else ["-fdelayed-template-parsing"])]


def run_tidy(unit: Unit, build: Path) -> tuple[int, str]:
    with TemporaryDirectory(dir=build) as folder:
        suffix = unit.files[0].suffix
        planted = Path(folder, f"planted{suffix}")
        planted.write_text(f"extern int {PLANTED};\n")
        # By this name the static analyser knows to look into included sources.
        source = Path(folder, f"UnifiedSource{suffix}")
        source.write_text("".join(f'#include "{file}"  // NOLINT(bugprone-suspicious-include)\n'
                                  for file in (*unit.files, planted)))
        ours = f"^{re.escape(str(ROOT))}/({'|'.join(FOLDERS)}|{build.relative_to(ROOT)})/"
        result = subprocess.run(
            ["clang-tidy", "--quiet", f"--config-file={ROOT}/.clang-tidy", *analyser_options(unit),
             f"--header-filter={ours}", str(source), "--", *compiler_flags(unit)],
            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    return result.returncode, result.stdout


def check(unit: Unit, build: Path) -> list[str]:
    """Returns the findings, each with its notes."""
    status, output = run_tidy(unit, build)
    if "[clang-diagnostic-error]" in output and len(unit.files) > 1:
        # File-local names may clash, which is no fault of the files.
        print(f"tidy: splitting the unit of {unit.files[0].relative_to(ROOT)}", file=sys.stderr)
        middle = len(unit.files) // 2
        return [finding for files in (unit.files[:middle], unit.files[middle:])
                for finding in check(Unit(unit.flags, files), build)]

    reports = re.split(r"^(?=(?:\S.*:\d+:\d+: )?error: )", output, flags=re.MULTILINE)[1:]
    findings = [report for report in reports if PLANTED not in report]
    if status < 0 or not reports or (findings == reports and "diagnostic-error" not in output):
        findings.append(f"clang-tidy did not check the unit of {unit.files[0]}:\n{output}")
    return [finding for finding in findings if not ADVICE_FOR_CPP.match(finding)]


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    paths = [Path(path).resolve() for path in sys.argv[2:]] or [ROOT / folder for folder in FOLDERS]
    units = read_units(build, paths)
    units.sort(key=lambda unit: sum(file.stat().st_size for file in unit.files), reverse=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = pool.map(lambda unit: check(unit, build), units)
        findings = sorted({finding for result in results for finding in result})
    print("".join(findings), end="")

    checked = {file for unit in units for file in unit.files}
    sources = {file for path in paths for end in ("c", "cpp") for file in path.rglob(f"*.{end}")}
    for file in sorted(sources - checked):
        print(f"tidy: not checked, as this build leaves it out: {file.relative_to(ROOT)}")
    print(f"tidy: {len(checked)} files in {len(units)} units, {len(findings)} findings")
    return 1 if findings else 0


if __name__ == "__main__":
    sys.exit(main())
