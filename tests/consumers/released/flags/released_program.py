"""Runs a program as a user's script would. Never edited: see ../README.md.

Usage: python3 NAME_flags.py PROGRAM [UNITTEST_OPTION...]
"""

import os
import subprocess
import sys
import unittest
from pathlib import Path
from tempfile import TemporaryDirectory

TANK = str(Path(__file__).resolve().parent.parent / "tank.gltf")

# Without these the demo renders off screen, and opens no window on the user's desktop.
DISPLAY_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")


def spellings(flag: str, value: str) -> list[list[str]]:
    return [[flag, value], [f"{flag}={value}"]]


class ProgramTest(unittest.TestCase):
    """Each test runs the program in an empty folder of its own, `self.folder`."""

    def setUp(self) -> None:
        folder = TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def execute(self, *arguments: str, status: int = 0) -> subprocess.CompletedProcess[str]:
        """Fails the test unless the program exits with `status`."""
        environment = {name: value for name, value in os.environ.items()
                       if name not in DISPLAY_VARIABLES}
        result = subprocess.run([Path(sys.argv[1]).resolve(), *arguments], cwd=self.folder,
                                env=environment, capture_output=True, encoding="utf-8", check=False)
        self.assertEqual(result.returncode, status, f"{arguments}\n{result.stdout}{result.stderr}")
        return result

    def output(self, *arguments: str) -> str:
        return self.execute(*arguments).stdout

    def check_help_lists(self, *words: str) -> None:
        for flag in ("--help", "-h"):
            text = self.output(flag)
            for word in words:
                self.assertIn(word, text)

    def check_version(self, program: str) -> None:
        self.assertRegex(self.output("--version"), rf"^{program} \d+\.\d+\.\d+")

    def check_refusal(self, *arguments: str, status: int, naming: str) -> None:
        self.assertIn(naming, self.execute(*arguments, status=status).stderr)


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    unittest.main(argv=[sys.argv[0], *sys.argv[2:]])
