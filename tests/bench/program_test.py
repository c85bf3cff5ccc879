"""Checks orrery-bench from outside: program_test.py ORRERY_BENCH AWKWARD_SUMMARY"""

import json
import math
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).parents[2] / "bench" / "report"))
from summary import Summary  # noqa: E402

BENCH, AWKWARD_SUMMARY = sys.argv[1:3]
TANK = Path(__file__).parents[2] / "demo" / "pose" / "tank.gltf"
ONE_CASE = "--benchmark_filter=^load/crowd/256/"


def read_strictly(path: Path) -> Any:
    """Refuses NaN and Infinity, which Python's parser otherwise allows, and bad UTF-8."""
    def refuse(word: str) -> None:
        raise ValueError(f"{word} is not JSON")
    return json.loads(path.read_bytes().decode("utf-8"), parse_constant=refuse)


class ProgramTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def bench(self, *words: str, status: int = 0) -> str:
        done = subprocess.run([BENCH, *words], cwd=self.folder, capture_output=True,
                              encoding="utf-8", errors="replace", check=False)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stderr if status else done.stdout

    def test_the_summary_is_json_whatever_it_holds(self) -> None:
        path = self.folder / "summary.json"
        subprocess.run([AWKWARD_SUMMARY, path], check=True)
        summary = read_strictly(path)
        text = '"q" \\ \n\t\x01 \xe9 \ufffd \ufffd'
        self.assertEqual(summary["facts"], [["File", text]])
        self.assertEqual(summary["failures"], [text])
        self.assertEqual(summary["figures"][0]["counters"],
                         {"ns_per_frame": 0.5, "nan": None, "negative": None, "of_baseline": None})
        for_report = Summary.read(path)
        self.assertTrue(math.isnan(for_report.figures[0].counters["of_baseline"]))

    def test_the_last_of_a_repeated_option_wins_and_numbers_are_decimal(self) -> None:
        words = ["--rounds=3", "--rounds", "1", "--max-nodes=0256", ONE_CASE]
        self.bench("--out=first", *words, "--out", "second")
        self.assertEqual([path.name for path in self.folder.iterdir()], ["second"])
        facts = dict(read_strictly(self.folder / "second" / "summary.json")["facts"])
        self.assertEqual(facts["Rounds"], "1")
        self.assertEqual(facts["Command"], " ".join(["orrery-bench", *words]))

    @unittest.skipUnless(sys.platform == "linux", "an argument must be text on this system")
    def test_an_argument_that_is_not_utf8_leaves_the_summary_valid(self) -> None:
        self.bench("--rounds=1", "--max-nodes=256", ONE_CASE + '|"caf\udce9"')
        facts = dict(read_strictly(self.folder / "bench-results" / "summary.json")["facts"])
        self.assertTrue(facts["Command"].endswith('|"caf\ufffd"'), facts["Command"])

    def test_other_options_reach_google_benchmark(self) -> None:
        listed = self.bench("--benchmark_list_tests", "--max-nodes=256", "--v=0", ONE_CASE)
        self.assertIn("load/crowd/256/orrery/threads:1", listed)
        self.assertEqual(list(self.folder.iterdir()), [])
        printed = self.bench("--benchmark_format=json", "--rounds=1", "--max-nodes=256", ONE_CASE)
        self.assertIn("benchmarks", json.loads(printed))

    @unittest.skipIf("ORRERY_WITHOUT_GLTF" in os.environ, "this build has no orrery::gltf")
    def test_each_character_with_a_clip_adds_a_crowd(self) -> None:
        shutil.copy(TANK, self.folder)
        name = json.loads(TANK.read_text(encoding="utf-8"))["animations"][0]["name"]
        self.bench("--character=tank.gltf:0", "--character=absent.gltf", "--character",
                   f"tank.gltf:{name}", "--character=tank.gltf", "--rounds=1", "--max-nodes=256",
                   "--benchmark_filter=^animate/gltf.*/orrery/threads:1")
        figures = read_strictly(self.folder / "bench-results" / "summary.json")["figures"]
        self.assertEqual({figure["shape"] for figure in figures},
                         {"gltf:tank:0", f"gltf:tank:{name}", "gltf"})
        self.assertIn("no animation 99 among:\n  0 aim",
                      self.bench("--character=tank.gltf:99", status=2))
        self.assertIn("absent.gltf", self.bench("--character=absent.gltf:0", status=1))

    def test_the_default_run_ends_on_one_screen_and_a_later_one_is_compared_with_it(self) -> None:
        quick = ("--max-nodes=256", "--rounds=1", "--benchmark_min_time=0.0001")
        screen = self.bench(*quick).split("\n\n")[-1].splitlines()
        self.assertLessEqual(len(screen), 23)
        for word in ("Game", "Galaxy", "Your own arrays", "Bare update", "Gameplay"):
            self.assertIn(word, "".join(screen))

        path = self.folder / "bench-results" / "summary.json"
        summary = read_strictly(path)
        summary["figures"] = summary["figures"][:1]
        summary["figures"][0]["time"] = dict.fromkeys(("low", "median", "high"), 1e-3)
        del summary["figures"][0]["ratio"]
        path.write_text(json.dumps(summary), encoding="utf-8")
        self.assertRegex(self.bench(*quick, "--compare=bench-results"),
                         r"have: 1\..*\n +game/humanoid/4/compact/threads:1 +\d+ times the time")

    def test_a_comparison_with_no_summary_is_refused_before_the_run(self) -> None:
        (self.folder / "notes.json").write_text("{}", encoding="utf-8")
        for name, words in (("absent", "cannot read absent"), ("notes.json", "not a summary")):
            self.assertIn(words, self.bench(f"--compare={name}", status=1))
        self.assertFalse((self.folder / "bench-results").exists())

    def test_the_help_has_both_kinds_of_option(self) -> None:
        for word in ("-h", "--help"):
            self.assertRegex(self.bench(word), "(?s)--max-nodes.*--benchmark_min_time")
        self.assertRegex(self.bench("--version"), r"^orrery-bench \d+\.\d+\.\d+\n$")

    def test_a_bad_option_is_named(self) -> None:
        for word in ("--rounds=0", "--rounds=2x", "--max-nodes=255", "--max-nodes=" + "9" * 30,
                     "--out=", "--character=", "--fool", "--benchmark_fool=1", "stray"):
            with self.subTest(word):
                self.assertIn(word.split("=")[0],
                              self.bench(word, "--benchmark_list_tests", status=2))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
