"""Checks that the manual's samples are quoted from the examples, and that its links resolve."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SAMPLE = re.compile(r"^ *```(?:cpp|c\+\+|c|python)\n(.*?)^ *```", re.MULTILINE | re.DOTALL)
CODE = re.compile(r"```.*?```|`[^`\n]*`", re.DOTALL)
LINK = re.compile(r"\]\((?![a-z]+:)([^)#\s]+)")


def lines(code: str) -> str:
    """The code without its indentation, in a form that can match whole lines only."""
    return "\n" + "".join(line.strip() + "\n" for line in code.splitlines())


def faults(page: Path, examples: list[str]) -> list[str]:
    text = page.read_text(encoding="utf-8")
    name = page.relative_to(ROOT)
    found = []
    for sample in SAMPLE.finditer(text):
        if not any(lines(sample[1]) in example for example in examples):
            line = text.count("\n", 0, sample.start()) + 1
            found.append(f"{name}:{line}: the sample is not a run of lines in demo/examples/")
    for link in LINK.findall(CODE.sub("", text)):
        if not (page.parent / link).exists():
            found.append(f"{name}: the link to {link} leads nowhere")
    return found


def main() -> int:
    folder = ROOT / "demo/examples"
    compiled = re.findall(r"orrery_add_example\((\w+)", (folder / "CMakeLists.txt").read_text())
    names = [*(f"{name}.cpp" for name in compiled), "c_api.c", "c_api.py"]
    examples = [lines((folder / name).read_text(encoding="utf-8")) for name in names]
    pages = sorted([*ROOT.glob("README.md"), *ROOT.glob("docs/**/*.md")])
    found = [fault for page in pages for fault in faults(page, examples)]
    print("\n".join([*found, f"{len(pages)} pages, {len(found)} faults"]))
    return 1 if found or not pages else 0


if __name__ == "__main__":
    sys.exit(main())
